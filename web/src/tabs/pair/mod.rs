//! The Pair tab: two functions side by side, stepped together on an input that tells them apart.

mod repairs;

use super::trace::{Inputs, keys};
use super::{Spec, Tab};
use crate::components::controls::text_of;
use crate::components::{coloured, optimiser, sentence_of, with_code};
use crate::focus::{Focused, use_current_line, use_focus};
use crate::pipeline::{use_answer, use_pipeline};
use crate::state::{Language, adjust, use_store};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::Verdict;
use unspool_core::view::{Deed, FunctionLine, Motion, PairOf, SideBySide};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Pair,
    name: "Pair",
    about: "May the function on the right stand for the one on the left? \
            If not, both are run on an input that shows it, and you can step them together.",
    size: |summary| {
        match summary.report.verdict {
            Verdict::Unsafe => "differs",
            Verdict::Unknown => "unknown",
            _ => "agrees",
        }
        .into()
    },
    view: || html! { <Pair /> },
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    /// With none, that of the first difference.
    pub step: Option<usize>,
}

#[component]
fn Pair() -> Html {
    let (store, pipeline, focus) = (use_store(), use_pipeline(), use_focus());
    let trace = store.views.trace.run.clone();
    let (overview, shown) = (use_answer(Some(trace.clone())), use_answer(Some(PairOf(trace.clone()))));
    let runs = shown.as_ref().map(|it| &it.runs).filter(|it| !it.rows.is_empty());
    let (last, difference) = runs.map_or((0, 0), |it| (it.rows.len() - 1, it.first_difference));
    let step = store.views.pair.step.unwrap_or(difference).min(last);
    use_current_line(runs.and_then(|it| it.rows[step].iter().flatten().last()).map(|deed| deed.ir_line));
    use_effect_with((step, shown.is_some()), |_| crate::glue::reveal_all(".pair .row.chosen"));

    let (Some(run), Some(shown)) = (&pipeline.run, &shown) else { return html! {} };
    let Some(names) = &run.summary.report.compared else { return html! {} };
    let go = adjust(&store, move |views, motion| {
        let step = views.pair.step.unwrap_or(difference).min(last);
        views.pair.step = Some(match motion {
            Motion::To(step) => step as usize,
            Motion::Into | Motion::Over => step + 1,
            Motion::Back | Motion::BackOver => step.saturating_sub(1),
            Motion::Out | Motion::End => last,
        });
    });
    let overview = overview.as_deref().and_then(|it| it.as_ref().ok());
    let done = runs.map_or(&[][..], |it| &it.rows[..=step]);
    html! {
        <div class="down debugger pair" tabindex="-1" onkeydown={keys(go.clone())}>
            if run.job.options.compare.len() == 1 { <div class="toolbar">{optimiser(&store, &run.summary.functions)}</div> }
            if let Some((overview, runs)) = overview.zip(runs) {
                <Inputs {trace} overview={Rc::new(overview.clone())} go={go.reform(|_| Motion::To(0))} />
                {controls(runs, step, &go)}
                <p class={classes!("ending", (overview.failed && step >= difference).then_some("failed"))} aria-live="polite">
                    if step == difference && step < last { <b>{"First difference. "}</b> }
                    {with_code(&if step == last { overview.ending.clone() } else { told(names, &runs.rows[step]) })}
                    if step == last && runs.is_cut { {" The steps before this one are left out."} }
                </p>
            }
            <div class="across">
                for side in 0..2 { {function(&names[side], &shown.functions[side], done, side, &focus)} }
            </div>
            if run.summary.report.verdict == Verdict::Unsafe && run.job.language == Language::Ir {
                <repairs::Repairs run={run} />
            }
        </div>
    }
}

fn controls(runs: &SideBySide, step: usize, go: &Callback<Motion>) -> Html {
    let buttons = [
        ("Start", Motion::To(0)),
        ("Back", Motion::Back),
        ("Next", Motion::Into),
        ("First difference", Motion::To(runs.first_difference as u32)),
        ("End", Motion::End),
    ];
    html! {
        <div class="toolbar stepper">
            <div class="segmented" role="group" aria-label="Step">
                for (name, motion) in buttons { <button onclick={go.reform(move |_| motion)}>{name}</button> }
            </div>
            <input
                type="range" aria-label="Step of both" min="0" max={(runs.rows.len() - 1).to_string()}
                value={step.to_string()} oninput={go.reform(|event| Motion::To(text_of(event).parse().unwrap_or(0)))}
            />
            <span class="faint count">{format!("Step {} of {}", step + 1, runs.rows.len())}</span>
        </div>
    }
}

/// As in "%r = 3" or "returns 3".
fn spell(Deed { name, value, .. }: &Deed) -> String {
    format!("{name}{}{value}", if value.is_empty() || name == "returns" { " " } else { " = " })
}

fn told(names: &[String; 2], row: &[Option<Deed>; 2]) -> String {
    let told = names.iter().zip(row).filter_map(|(name, deed)| {
        let deed = deed.as_ref()?;
        let cause = deed.cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
        Some(format!("in `{name}`, `{}`{cause}", spell(deed)))
    });
    sentence_of(&(told.collect::<Vec<_>>().join("; ") + "."))
}

/// Each line has the last value that it has given in the rows that are done.
fn function(name: &str, lines: &[FunctionLine], done: &[[Option<Deed>; 2]], side: usize, focus: &Focused) -> Html {
    let deeds = || done.iter().rev().filter_map(|row| row[side].as_ref());
    let row = |line: &FunctionLine| {
        let deed = deeds().find(|deed| deed.line == line.number);
        let is_current = deeds().next().is_some_and(|deed| deed.line == line.number);
        let cells = html! { <>
            <span class="number">{line.number}</span>
            <span class="text">{coloured(&line.tokens)}</span>
            if let Some(deed) = deed { <span class={classes!("aside", deed.is_poison.then_some("poison"))}>{spell(deed)}</span> }
        </> };
        html! { <>
            {focus.row(line.number as usize, &line.ir_lines, classes!(is_current.then_some("chosen")), Callback::noop(), cells)}
            if let Some(cause) = deed.and_then(|deed| deed.cause.as_ref()) {
                <p class="cause">{"Poison arises here: "}{with_code(cause)}</p>
            }
        </> }
    };
    html! {
        <section aria-label={name.to_owned()} tabindex="0">
            <h2><code>{name}</code></h2>
            {for lines.iter().map(row)}
        </section>
    }
}
