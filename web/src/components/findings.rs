//! What goes with a verdict: particulars, warnings, each check's fate, the bounds tried, and what was assumed.

use super::coverage::CoverageReport;
use super::editor::{go_to, position_of};
use super::optimiser;
use super::premises::{premises, remedies};
use super::verdict::{diagnostics, sentence_of, with_code};
use crate::focus::{Focused, use_focus};
use crate::pipeline::Run;
use crate::state::{Action, Language, Store, adjust, configure, use_store};
use crate::tabs::Tab;
use crate::words::{compact, counted, duration, grouped};
use std::rc::Rc;
use unspool_core::view::Trace;
use unspool_core::{BoundResult, CheckResult, CheckStatus, Explanation, Location, Report, Unwind, Verdict};
use yew::prelude::*;

const MOST_CHECKS: usize = 300;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Rc<Run>,
}

#[component]
pub fn Findings(Props { run }: &Props) -> Html {
    let (store, focus) = (use_store(), use_focus());
    let (report, options) = (&run.summary.report, &run.job.options);
    let places = Places { focus, is_compiled: run.job.is_compiled() };
    let cause = report.location.as_ref().filter(|_| report.verdict == Verdict::Unknown);
    let cause = cause.and_then(|location| position_of(location, &run.job)).map(|at| go_to(at, &run.job, &places.focus));
    let find_bound = configure(&store, |job, _| job.options.unwind = Unwind::Auto);
    let check_all = configure(&store, |job, _| job.options.all = true);
    let certify = configure(&store, |job, _| job.options.certify = true);
    let explain = configure(&store, |job, is_on| job.options.explain = is_on);
    let can_explain =
        report.model.is_none() && report.compared.is_none() && report.proof.is_none() && !options.abstract_arrays;
    let show = |tab, label| {
        let (store, is_shown) = (store.dispatcher(), store.tab == tab);
        html! { if !is_shown { <button onclick={move |_| store.dispatch(Action::ShowTab(tab))}>{label}</button> } }
    };
    let can_list = !(options.all || options.keep_going || options.abstract_arrays) && report.model.is_none();
    let proved = matches!(report.verdict, Verdict::Safe | Verdict::Bounded);
    html! {
        <>
            if let Some(violation) = report.violations.first() { <p>{with_code(&sentence_of(&violation.detail))}</p> }
            if !report.remedies.is_empty() || cause.is_some() {
                <div class="choices next" role="group" aria-label="What to do">{remedies(report, &store)}{cause}</div>
            }
            {premises(run, &store)}
            for warning in &report.warnings {
                <p class="warning">
                    {with_code(&warning.message)}
                    for location in warning.locations.iter().take(10) { {" "}{places.link(location)} }
                </p>
            }
            if let Some(certificate) = &report.certificate { <p class="certificate">{with_code(&sentence_of(certificate))}</p> }
            if let Some(explanation) = &report.explanation { {why(explanation, &places, explain.reform(|_| false))} }
            <CoverageReport run={run} />
            if !report.bounds.is_empty() { {bounds(&report.bounds, report.unwind)} }
            if !report.checks.is_empty() { {checks(report, &places, &store)} }
            if report.model.is_some() {
                {answers(report)}
            } else {
                {coverage(report)}
            }
            if let Some(compiled) = run.compiled.as_ref().filter(|compiled| !compiled.diagnostics.is_empty()) {
                {diagnostics("Warnings from clang", compiled, &run.job)}
            }
            <div class="choices next">
                if report.verdict == Verdict::Bounded && options.unwind != Unwind::Auto {
                    <button title="Raise the bound until it decides, for up to a minute" onclick={find_bound}>{"Find the bound"}</button>
                }
                if report.compared.is_some() { {show(Tab::Pair, "Show side by side")} }
                if report.proof.is_some() { {show(Tab::Proof, "Show the proof")} }
                if report.failed_proof.is_some() { {show(Tab::Proof, "Why is there no proof?")} }
                if proved && can_explain && !options.explain {
                    <button class="link" title="Mark the lines that the verdict needs" onclick={explain.reform(|_| true)}>
                        {if report.verdict == Verdict::Safe { "Why is it safe?" } else { "Why does no check fail?" }}
                    </button>
                }
                if report.verdict != Verdict::Unknown && can_list {
                    <button class="link" onclick={check_all}>{"List every check"}</button>
                }
                if proved && !options.certify {
                    <button class="link" title="Have the solver's proof checked" onclick={certify}>{"Certify"}</button>
                }
                if run.job.language == Language::C && run.job.files.is_empty() && report.compared.is_none() && report.memory_model.is_none() && store.exercise.is_none() {
                    {optimiser::start(&store, &run.summary.functions)}
                }
            </div>
        </>
    }
}

/// Of a script: each query if there are several, and the models and values that it asks for.
fn answers(report: &Report) -> Html {
    let mut text = String::new();
    for query in &report.queries {
        if report.queries.len() > 1 {
            let reason = query.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
            text += &format!("line {}: {}{reason}\n", query.line, query.answer());
        }
        text += &query.responses();
    }
    html! { if !text.is_empty() { <pre class="model" tabindex="0">{text}</pre> } }
}

struct Places {
    focus: Focused,
    is_compiled: bool,
}

impl Places {
    fn link(&self, location: &Location) -> Html {
        let line = if self.is_compiled { location.in_words() } else { format!("line {}", location.ir_line) };
        let (focus, ir_line) = (self.focus.clone(), location.ir_line);
        html! { <button class="link" onclick={move |_| focus.select_lines(&[ir_line])}>{line}</button> }
    }
}

fn why(explanation: &Explanation, places: &Places, hide: Callback<MouseEvent>) -> Html {
    html! {
        <div class="explanation" role="group" aria-label="Why">
            <p>{explanation.summary()}{" "}<button class="link" onclick={hide}>{"Hide"}</button></p>
            for location in &explanation.unneeded_assumptions {
                <p>{"The assumption at "}{places.link(location)}{" is not needed."}</p>
            }
        </div>
    }
}

/// Opens the counterexample of a check in the Trace tab, if it has one.
fn trace_link(check: &CheckResult, report: &Report, store: &Store) -> Option<Html> {
    let violation = report.violations.iter().position(|it| it.kind == check.kind && it.location == check.location)?;
    let (show, store) = (adjust(store, |views, trace| views.trace.show(trace)), store.dispatcher());
    let onclick = move |_| {
        show.emit(Trace { violation, inputs: None });
        store.dispatch(Action::ShowTab(Tab::Trace));
    };
    Some(html! { <><button class="link" {onclick}>{"trace"}</button>{" · "}</> })
}

fn checks(report: &Report, places: &Places, store: &Store) -> Html {
    let checks = &report.checks;
    let fates = [
        (CheckStatus::Fails, "✕", "fails", "fail"),
        (CheckStatus::Undecided, "?", "undecided", "undecided"),
        (CheckStatus::Unreachable, "–", "unreachable", "unreachable"),
        (CheckStatus::Holds, "✓", "holds", "hold"),
    ];
    let with = |status| checks.iter().filter(move |check| check.status == status);
    let tally = fates.iter().filter_map(|&(status, _, one, many)| match with(status).count() {
        0 => None,
        count => Some(format!("{} {}", grouped(count), if count == 1 { one } else { many })),
    });
    let rows =
        fates.iter().flat_map(|&(status, sign, word, _)| {
            with(status).map(move |check| html! {
            <tr>
                <td class={word}>{format!("{sign} {word}")}</td>
                <td>{check.kind.to_string().replace('-', " ")}{" in "}<code>{&check.location.function}</code></td>
                <td>{trace_link(check, report, store)}{places.link(&check.location)}</td>
            </tr>
        })
        });
    html! {
        <details open=true>
            <summary>{format!("{} within the bound: {}", counted(checks.len(), "check"), tally.collect::<Vec<_>>().join(", "))}</summary>
            <table class="facts checks" aria-label="Checks">{for rows.take(MOST_CHECKS)}</table>
            if checks.len() > MOST_CHECKS { <p class="faint">{format!("and {} more", checks.len() - MOST_CHECKS)}</p> }
        </details>
    }
}

fn bounds(tried: &[BoundResult], chosen: u32) -> Html {
    let most = tried.iter().map(|result| result.terms).max().unwrap_or(0).max(1);
    let column = |result: &BoundResult| {
        let (bound, verdict) = (result.unwind, result.verdict);
        let title = format!(
            "Bound {bound}: {verdict}, {}, {}",
            counted(result.terms, "term"),
            counted(result.clauses, "clause")
        );
        html! {
            <li class={classes!((bound == chosen).then_some("chosen"))} {title}>
                <span class="faint">{compact(result.terms)}</span>
                <span class="bar" style={format!("height: {}px", 2 + 30 * result.terms as u64 / most as u64)} />
                <b>{bound}</b>
                <span class={verdict.to_string()}>{verdict.to_string()}</span>
            </li>
        }
    };
    html! {
        <details open=true>
            <summary>{format!("This is at bound {chosen}. The bounds tried, and the terms at each")}</summary>
            <ol class="bounds" aria-label="Bounds tried">{for tried.iter().map(column)}</ol>
        </details>
    }
}

fn coverage(report: &Report) -> Html {
    let ms = &report.stats.ms;
    let checked: Vec<String> = report.checked.iter().map(|kind| kind.to_string().replace('-', " ")).collect();
    html! {
        <details class="coverage">
            <summary>
                {format!(
                    "{} of check and {}, in {}",
                    counted(checked.len(), "kind"),
                    counted(report.assumed.len(), "assumption"),
                    duration(ms.parse + ms.encode + ms.blast + ms.solve + ms.replay + ms.prove),
                )}
            </summary>
            <p>
                <b>{"Checked"}</b>{" from "}<code>{&report.entry}</code>
                {format!(" with bound {} and {} poison: ", report.unwind, report.poison)}
                {if checked.is_empty() { "nothing".into() } else { checked.join(", ") }}{"."}
            </p>
            if !report.assumed.is_empty() {
                <p><b>{"Assumed"}</b></p>
                <ul>for assumed in &report.assumed { <li>{with_code(assumed)}</li> }</ul>
            }
        </details>
    }
}
