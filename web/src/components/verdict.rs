//! Under the editor: the verdict as a sentence, what it covers, and progress while there is none.

use super::editor::{faults, go_to};
use super::findings::Findings;
use super::optimiser;
use crate::compiler::Compiled;
use crate::focus::use_focus;
use crate::pipeline::{Activity, Failure, Pipeline, Run, Status, use_pipeline};
use crate::state::{Job, Language, Store, configure, use_store};
use crate::words::counted;
use std::rc::Rc;
use unspool_core::{Diagnostic, Error, Position, Progress, Stage, Verdict};
use yew::prelude::*;

struct Message {
    /// The value of `data-verdict`.
    verdict: String,
    badge: &'static str,
    sentence: String,
    more: Html,
}

#[component]
pub fn VerdictPanel() -> Html {
    let (store, pipeline) = (use_store(), use_pipeline());
    let is_out_of_sight = |at: &Position| pipeline.status != Status::Done || at.file.index() != store.shown_file;
    let error = faults(&store.job, &pipeline).into_iter().next().filter(is_out_of_sight);
    let focus = use_focus();
    let Message { verdict, badge, sentence, more } = match (&pipeline.status, &pipeline.run) {
        (Status::Working(activity), _) => working(*activity),
        (Status::Failed(failure), _) => failed(failure, &store, &pipeline),
        (Status::Done, Some(run)) => done(run),
        (Status::Cancelled | Status::Done, _) => Message {
            verdict: Verdict::Unknown.to_string(),
            badge: "? Unknown",
            sentence: "The check was cancelled.".into(),
            more: html! {},
        },
    };
    html! {
        <div class="verdict">
            <p role="status" aria-busy={(verdict == "running").to_string()} data-verdict={verdict}>
                <span class="badge">{badge}</span>{" "}{with_code(&sentence)}
            </p>
            if let Some(position) = error { <div class="choices">{go_to(position, &store.job, &focus)}</div> }
            {more}
        </div>
    }
}

fn working(activity: Activity) -> Message {
    let mut more = html! {};
    let sentence = match activity {
        Activity::Starting => "Starting…".into(),
        Activity::Compiling => "Compiling with clang…".into(),
        Activity::Downloading { done, total } => {
            more = html! { <progress aria-label="Download" value={done.to_string()} max={total.to_string()} /> };
            format!("Fetching clang, which is needed only once: {} of {} MB", done / 1_000_000, total / 1_000_000)
        }
        Activity::Checking(Progress { stage, done, .. }) => match stage {
            Stage::Parse => "Reading the IR…".into(),
            Stage::Encode => format!("Unrolling and rewriting: {}", counted(done as usize, "term")),
            Stage::BitBlast => format!("Building the circuit: {}", counted(done as usize, "gate")),
            Stage::Solve => format!("Solving: {} learned", counted(done as usize, "clause")),
            _ => format!("Replaying the counterexample: {}", counted(done as usize, "step")),
        },
    };
    Message { verdict: "running".into(), badge: "Checking", sentence, more }
}

fn failed(failure: &Failure, store: &Store, pipeline: &Pipeline) -> Message {
    let retry = html! { <button onclick={pipeline.check.reform(drop)}>{"Try again"}</button> };
    let (sentence, more) = match failure {
        Failure::Field(problem) => (format!("{problem}. There is no verdict until that is mended."), html! {}),
        Failure::Download(cause) => {
            (format!("The C compiler could not be fetched ({cause}). LLVM IR and the examples work without it."), retry)
        }
        Failure::CompilerCrashed(cause) => {
            (format!("Clang broke down ({cause}). An expression may be too long or too deeply nested."), html! {})
        }
        Failure::Superseded => ("Clang was needed for another program before it had finished.".into(), retry),
        Failure::Compile(compiled) => {
            let first = compiled.errors().next().map(|error| sentence_of(&placed(error, &store.job)));
            let all =
                (compiled.diagnostics.len() > 1).then(|| diagnostics("All messages from clang", compiled, &store.job));
            (first.unwrap_or_default(), all.unwrap_or_default())
        }
        Failure::Rejected(Error::NoEntry { message, candidates }) if !candidates.is_empty() => {
            let choose = configure(store, |job, name| job.options.entry = Some(name));
            let button = |name: &String| {
                let (choose, chosen) = (choose.clone(), name.clone());
                html! { <button onclick={move |_| choose.emit(chosen.clone())}><code>{name}</code></button> }
            };
            let buttons = candidates.iter().map(button);
            (
                sentence_of(message),
                html! { <>
                    <div class="choices" role="group" aria-label="Start from">{for buttons}</div>
                    if store.job.language == Language::C { <div class="choices">{optimiser::start(store, candidates)}</div> }
                </> },
            )
        }
        Failure::Rejected(Error::Parse(error)) if !store.job.files.is_empty() => {
            (format!("In {}, {error}", store.job.file(error.file.index()).name), html! {})
        }
        Failure::Rejected(error) => (sentence_of(&error.to_string()), html! {}),
        Failure::Died(died) => (died.0.clone(), retry),
    };
    // The function that is compared may have been deleted.
    let is_comparing = !store.job.options.compare.is_empty() && store.exercise.is_none();
    let more = html! { <>{more} if is_comparing { <div class="choices">{optimiser::stop(store)}</div> }</> };
    Message { verdict: "error".into(), badge: "! Error", sentence, more }
}

fn placed(Diagnostic { file, line, message, .. }: &Diagnostic, job: &Job) -> String {
    match line {
        0 => message.clone(),
        _ if *file == job.file_name() && job.files.is_empty() => format!("line {line}: {message}"),
        _ => format!("in {}, line {line}: {message}", file.trim_start_matches("./")),
    }
}

pub(super) fn diagnostics(title: &str, compiled: &Compiled, job: &Job) -> Html {
    html! {
        <details open=true>
            <summary>{format!("{title} ({})", compiled.diagnostics.len())}</summary>
            <ul>
                for it in &compiled.diagnostics { <li>{sentence_of(&format!("{}, {}", it.severity, placed(it, job)))}</li> }
            </ul>
        </details>
    }
}

pub fn sentence_of(message: &str) -> String {
    let mut characters = message.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Text between backticks becomes code.
pub fn with_code(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{part}</code> }
        } else {
            html! { {part} }
        }
    };
    if text.matches('`').count().is_multiple_of(2) {
        text.split('`').enumerate().map(part).collect()
    } else {
        html! { {text} }
    }
}

fn done(run: &Rc<Run>) -> Message {
    let report = &run.summary.report;
    let badge = match report.verdict {
        Verdict::Safe if report.model.is_some() => "Unsat",
        Verdict::Unsafe if report.model.is_some() => "Sat",
        Verdict::Safe if report.unsound => "? Safe",
        Verdict::Safe => "✓ Safe",
        Verdict::Unsafe => "✕ Unsafe",
        Verdict::Bounded => "≤ Bounded",
        Verdict::Unknown => "? Unknown",
    };
    let more = html! { <Findings run={run} /> };
    Message { verdict: report.verdict.to_string(), badge, sentence: report.summary.clone(), more }
}
