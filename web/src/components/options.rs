//! The options that are not needed at every turn.

use super::controls::{checkbox, select};
use crate::pipeline::{Failure, Status, use_pipeline};
use crate::state::{Store, configure, use_store};
use unspool_core::{Addresses, CheckKind, Error, PoisonMode};
use yew::prelude::*;

#[component]
pub fn OptionsPanel() -> Html {
    let (store, pipeline) = (use_store(), use_pipeline());
    let functions = match (&pipeline.status, &pipeline.run) {
        (Status::Failed(Failure::Rejected(Error::NoEntry { candidates, .. })), _) => &candidates[..],
        (_, Some(run)) => &run.summary.functions,
        _ => &[],
    };
    html! {
        <div class="options">
            {checks(&store)}
            {checker(&store, functions)}
        </div>
    }
}

fn checks(store: &Store) -> Html {
    let check = |kind: CheckKind| {
        let switch = configure(store, move |job, on| job.options.checks = job.options.checks.with(kind, on));
        checkbox(kind.title(), store.job.options.checks.contains(kind), switch)
    };
    html! { <fieldset><legend>{"Look for"}</legend>{for CheckKind::all().map(check)}</fieldset> }
}

fn checker(store: &Store, functions: &[String]) -> Html {
    let options = &store.job.options;
    let missing = options.entry.iter().filter(|entry| !functions.contains(entry));
    let entries = missing.chain(functions).map(|name| (Some(name.clone()), name.clone()));
    let entries = [(None, "Automatic".to_owned())].into_iter().chain(entries);
    let poison = [
        (None, "Automatic"),
        (Some(PoisonMode::Eager), "Eager: where it is made"),
        (Some(PoisonMode::Deferred), "Deferred: where it is used"),
    ];
    let addresses = [(Addresses::Fixed, "Fixed: one layout"), (Addresses::Symbolic, "Symbolic: any layout")];
    html! {
        <fieldset>
            <legend>{"Checker"}</legend>
            {select("Entry", entries, &options.entry, configure(store, |job, it| job.options.entry = it))}
            {select("Poison", poison, &options.poison, configure(store, |job, it| job.options.poison = it))}
            {select("Addresses", addresses, &options.addresses, configure(store, |job, it| job.options.addresses = it))}
            {checkbox("Allocation may fail", options.malloc_may_fail, configure(store, |job, on| job.options.malloc_may_fail = on))}
            {checkbox("Keep every local in memory", options.no_promote, configure(store, |job, on| job.options.no_promote = on))}
        </fieldset>
    }
}
