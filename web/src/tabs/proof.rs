//! The Proof tab: each loop's obligations and invariants, and what stands in the way of a proof.

use super::{Spec, Tab};
use crate::components::controls::checkbox;
use crate::components::with_code;
use crate::focus::{Focused, use_focus};
use crate::pipeline::{Run, use_pipeline};
use crate::state::{Action, Store, configure, use_store};
use crate::words::counted;
use unspool_core::view::{Motion, Trace};
use unspool_core::{
    CounterexampleToInduction, Location, LoopProof, Obligation, Proof, ProofStatus, Report, with_invariants,
};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Proof,
    name: "Proof",
    about: "An invariant that holds when a loop is entered, and is kept by any round, holds after any number of rounds. \
            If it also rules out every failure, no bound is needed.",
    size: |summary| if summary.report.proof.is_some() { "found" } else { "none" }.into(),
    view: || html! { <Obligations /> },
};

pub(super) fn of(report: &Report) -> Option<&Proof> {
    report.proof.as_ref().or(report.failed_proof.as_ref())
}

#[component]
fn Obligations() -> Html {
    let (store, focus, run) = (use_store(), use_focus(), use_pipeline().run);
    let Some((run, proof)) = run.as_ref().and_then(|run| Some((run, of(&run.summary.report)?))) else {
        return html! {};
    };
    let infer = configure(&store, |job, infers: bool| job.options.no_inference = !infers);
    html! {
        <div class="induction">
            <div class="toolbar">
                <p>{with_code(proof.obstacle.as_deref().unwrap_or(proof.means.account()))}</p>
                {checkbox("Infer invariants", !store.job.options.no_inference, infer)}
            </div>
            {for proof.counterexample.iter().map(|it| counterexample(it, &store))}
            for it in &proof.contracts {
                <section aria-label={format!("Contract of {}", it.location.function)}>
                    {heading(&format!("The contract of `{}`", it.location.function), &it.location, &focus)}
                    <ul class="obligations">{obligation("is kept by the body", it.status)}</ul>
                    {for it.obstacle.iter().map(|why| html! { <p>{with_code(why)}</p> })}
                </section>
            }
            {for proof.loops.iter().map(|it| of_loop(it, run, &store, &focus))}
        </div>
    }
}

fn heading(title: &str, location: &Location, focus: &Focused) -> Html {
    let (focus, ir_line) = (focus.clone(), location.ir_line);
    html! { <h2>{with_code(title)}{" "}<button class="link" onclick={move |_| focus.select_lines(&[ir_line])}>{location.in_words()}</button></h2> }
}

fn obligation(title: &str, status: ProofStatus) -> Html {
    let sign = match status {
        ProofStatus::Proved => "✓",
        ProofStatus::Failed => "✕",
        ProofStatus::Undecided => "?",
    };
    html! { <li class={status.to_string()}>{format!("{sign} {title}: {status}")}</li> }
}

/// As a warning that the Trace tab shows too.
pub(super) fn warning(counterexample: &CounterexampleToInduction, more: Html) -> Html {
    html! { <p class="leap" role="note"><b>{"Counterexample to induction. "}</b>{with_code(&counterexample.sentence())}{" "}{more}</p> }
}

fn counterexample(counterexample: &CounterexampleToInduction, store: &Store) -> Html {
    let store = store.dispatcher();
    let onclick = move |_| {
        store.dispatch(Action::View(Box::new(|views| {
            views.trace.show(Trace::default());
            views.trace.route.motions = vec![Motion::To(0)];
        })));
        store.dispatch(Action::ShowTab(Tab::Trace));
    };
    warning(counterexample, html! { if counterexample.replayed { <button {onclick}>{"Step through it"}</button> } })
}

/// `None` unless the editor has the text that was proved, and all of it may be changed.
fn write_button(it: &LoopProof, run: &Run, store: &Store) -> Option<Html> {
    let inferred = Some(&it.invariants[it.stated..]).filter(|list| !list.is_empty() && it.can_be_stated)?;
    let place =
        run.job.place_of(it.location.file.as_ref()?).filter(|_| store.job == run.job && store.exercise.is_none())?;
    let text = with_invariants(&run.job.file(place).source, (it.location.line, it.location.column), inferred)?;
    let store = store.dispatcher();
    let onclick = move |_| {
        store.dispatch(Action::ShowFile(place));
        store.dispatch(Action::Edit(text.clone()));
    };
    Some(html! { <button {onclick}>{"Write into the source"}</button> })
}

fn of_loop(it: &LoopProof, run: &Run, store: &Store, focus: &Focused) -> Html {
    let rounds = if it.k == 1 { "" } else { " together" };
    html! {
        <section aria-label={format!("Loop {}", it.name)}>
            {heading(&format!("The loop `{}`", it.name), &it.location, focus)}
            <p class="faint">{format!("k = {}: the step takes {}{rounds}.", it.k, counted(it.k as usize, "round"))}</p>
            <ul class="invariants" aria-label="Invariants">
                for (place, text) in it.invariants.iter().enumerate() {
                    <li><span class="faint">{if place < it.stated { "yours" } else { "inferred" }}</span><code>{text}</code></li>
                }
                if it.invariants.is_empty() { <li class="faint">{"No invariant."}</li> }
            </ul>
            {write_button(it, run, store)}
            <ul class="obligations" aria-label="Obligations">
                {for Obligation::ALL.map(|duty| obligation(duty.title(), it.status(duty)))}
                if it.terminates { {obligation("goes round finitely often", ProofStatus::Proved)} }
            </ul>
            if !it.dropped.is_empty() {
                <details>
                    <summary>{"Candidates that were dropped"}</summary>
                    <ul class="dropped">
                        for it in &it.dropped {
                            <li>{with_code(&format!(
                                "`{}` is false {}, with {}",
                                it.candidate,
                                if it.on_entry { "on entry" } else { "after a round" },
                                it.state.join(", ")
                            ))}</li>
                        }
                    </ul>
                </details>
            }
        </section>
    }
}
