//! The changes that make a wrong pair right, each a button that edits the program.

use crate::components::with_code;
use crate::pipeline::Run;
use crate::state::{Action, use_store};
use crate::tabs::background::{trial, use_background};
use std::rc::Rc;
use unspool_core::Repair;
use unspool_core::view::RepairPair;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Rc<Run>,
}

#[component]
pub fn Repairs(Props { run }: &Props) -> Html {
    // An exercise is for the student to solve, and a repair of an older text would undo what has been typed since.
    let store = use_store();
    let is_wanted = store.exercise.is_none() && store.job == run.job;
    let search = use_background(is_wanted.then(|| RepairPair(trial(run, |_| {}))));
    let button = |Repair { description, text, .. }: &Repair| {
        let (store, text) = (store.dispatcher(), text.clone());
        html! { <button onclick={move |_| store.dispatch(Action::Edit(text.clone()))}>{with_code(description)}</button> }
    };
    html! {
        if is_wanted {
            <div class="repairs" role="group" aria-label="Repairs">
                <h2>{"Repairs that prove"}</h2>
                {match search.answer.as_deref().filter(|_| search.is_current) {
                    Some(Ok(repairs)) if !repairs.is_empty() => repairs.iter().map(button).collect(),
                    Some(_) => html! { <span class="faint">{with_code("None was found among flags, `freeze` and `noundef`.")}</span> },
                    None => html! { <span class="faint">{"Looking…"}</span> },
                }}
            </div>
        }
    }
}
