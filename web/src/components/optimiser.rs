//! "Check the optimiser": a function of C is compared with what clang makes of it.

use super::controls::select;
use crate::state::{Action, Job, Store, configure};
use crate::tabs::Tab;
use yew::prelude::*;

const USUAL_LEVEL: u8 = 2;

/// With `None`, goes back to checking the program as it is written.
fn compare(store: &Store) -> Callback<Option<String>> {
    let set = configure(store, |job: &mut Job, name: Option<String>| {
        let level = Some(job.compile.optimise).filter(|&level| level > 0).unwrap_or(USUAL_LEVEL);
        job.compile.optimise = if name.is_some() { level } else { 0 };
        (job.options.entry, job.options.compare) = (None, name.into_iter().collect());
    });
    let store = store.dispatcher();
    Callback::from(move |name: Option<String>| {
        store.dispatch(Action::ShowTab(if name.is_some() { Tab::Pair } else { Tab::Ir }));
        set.emit(name);
    })
}

/// It begins with the first function that is not `main`.
pub fn start(store: &Store, functions: &[String]) -> Html {
    let name = functions.iter().find(|name| *name != "main").or(functions.first()).cloned();
    let onclick = compare(store).reform(move |_| name.clone());
    html! { <button class="link" title="Compare a function with what clang makes of it at -O2" {onclick}>{"Check the optimiser"}</button> }
}

pub fn stop(store: &Store) -> Html {
    html! { <button onclick={compare(store).reform(|_| None)}>{"Stop comparing"}</button> }
}

pub fn optimiser(store: &Store, functions: &[String]) -> Html {
    let (job, names) = (&store.job, functions.iter().map(|name| (Some(name.clone()), name.clone())));
    let level = configure(store, |job, level| job.compile.optimise = level);
    html! { <>
        {select("Function", names, &job.options.compare.first().cloned(), compare(store))}
        {select("At -O0 and", [(1, "-O1"), (2, "-O2")], &job.compile.optimise, level)}
        <span class="spacer" />
        {stop(store)}
    </> }
}
