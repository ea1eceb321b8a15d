//! The options that make a verdict say less: a button to take each up, and a line that keeps it in sight from then on.

use super::verdict::with_code;
use crate::pipeline::Run;
use crate::state::{Action, Store, configure};
use crate::tabs::Tab;
use unspool_core::{Addresses, Options, PoisonMode, Remedy, Report};
use yew::prelude::*;

const MOST_NAMES: usize = 5;

pub fn remedies(report: &Report, store: &Store) -> Html {
    let button = |remedy: &Remedy| {
        let (label, remedy) = (remedy.label(), remedy.clone());
        let (shows_proof, tabs) = (remedy == Remedy::Prove, store.dispatcher());
        let apply = configure(store, move |job, ()| remedy.apply(&mut job.options));
        let onclick = move |_| {
            apply.emit(());
            if shows_proof {
                tabs.dispatch(Action::ShowTab(Tab::Proof));
            }
        };
        html! { <button {onclick}>{with_code(&label)}</button> }
    };
    report.remedies.iter().map(button).collect()
}

/// Only those that bear on this program.
pub fn premises(run: &Run, store: &Store) -> Html {
    let (report, options) = (&run.summary.report, &run.job.options);
    let mut lines = Vec::new();
    let mut add = |text: &str, undo: fn(&mut Options)| {
        let onclick = configure(store, move |job, _| undo(&mut job.options));
        lines.push(html! { <li>{with_code(text)}{" "}<button class="link" {onclick}>{"Switch off"}</button></li> });
    };
    if options.malloc_succeeds && report.allocates {
        add("Allocation is assumed to succeed.", |options| options.malloc_succeeds = false);
    }
    if !report.stubbed.is_empty() {
        add(&stubs(&report.stubbed), |options| options.stub.clear());
    }
    if options.addresses == Some(Addresses::Fixed) {
        add("Only one layout of memory is checked.", |options| options.addresses = None);
    }
    match options.poison {
        Some(PoisonMode::Eager) => add("The IR is read as unoptimised: poison is eager.", |it| it.poison = None),
        Some(PoisonMode::Deferred) => add("The IR is read as optimised: poison is deferred.", |it| it.poison = None),
        None => {}
    }
    html! {
        if !lines.is_empty() && report.model.is_none() { <ul class="premises" aria-label="Taken for granted">{lines}</ul> }
    }
}

fn stubs(functions: &[String]) -> String {
    let (names, last) = match functions {
        [only] => return format!("`{only}` is a stub: it returns anything and changes nothing."),
        [names @ .., last] if functions.len() <= MOST_NAMES => (names, format!("`{last}`")),
        _ => (&functions[..MOST_NAMES], format!("{} more", functions.len() - MOST_NAMES)),
    };
    format!("`{}` and {last} are stubs: they return anything and change nothing.", names.join("`, `"))
}
