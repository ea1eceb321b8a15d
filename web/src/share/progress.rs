//! The answers that have passed in this browser, and handing them in.

use super::drafts::{self, random_id, storage, stored_under};
use super::links;
use crate::components::controls::text_of;
use crate::glue;
use crate::state::State;
use crate::words::{counted, file_name};
use unspool_core::link::{Exercise, Link};
use unspool_course::marking::HandIn;
use yew::prelude::*;

const PREFIX: &str = "unspool/passed/";
const NAME: &str = "unspool/name";

/// The latest answer that passed, for each exercise, with its id.
pub struct Passed(Vec<(String, Link)>);

fn answers(link: &Link, exercise: &Exercise) -> bool {
    link.exercise.as_ref().is_some_and(|own| own.is_same_task(exercise))
}

impl Passed {
    pub fn read() -> Self {
        Self(stored_under(PREFIX).into_iter().filter_map(|(id, text)| Some((id, Link::unpack(&text).ok()?))).collect())
    }

    pub fn has(&self, exercise: &Exercise) -> bool {
        self.0.iter().any(|it| answers(&it.1, exercise))
    }

    /// Says whether that could be done.
    pub fn add(state: &State, exercise: &Exercise) -> bool {
        let id = Self::read().0.into_iter().find(|it| answers(&it.1, exercise)).map_or_else(random_id, |it| it.0);
        let store = || storage()?.set_item(&format!("{PREFIX}{id}"), &links::link_of(state).pack().ok()?).ok();
        store().is_some()
    }

    /// Then, for each other exercise, the latest draft.
    fn with_attempts(self) -> Vec<Link> {
        let mut all = Vec::from_iter(self.0.into_iter().map(|it| it.1));
        for draft in drafts::all_work() {
            if draft.exercise.as_ref().is_some_and(|exercise| !all.iter().any(|it| answers(it, exercise))) {
                all.push(links::link_of(&links::state_of(&draft).0));
            }
        }
        all
    }
}

#[component]
pub fn HandingIn() -> Html {
    let name = use_state(|| storage().and_then(|storage| storage.get_item(NAME).ok()?).unwrap_or_default());
    let said = use_state(String::new);
    let hand_in = {
        let (name, said) = (name.trim().to_owned(), said.setter());
        move |event: SubmitEvent| {
            event.prevent_default();
            let answers = Vec::from_iter(Passed::read().with_attempts().iter().filter_map(|link| link.pack().ok()));
            if answers.is_empty() {
                return said.set("You have not begun an exercise in this browser.".into());
            }
            storage().map(|storage| storage.set_item(NAME, &name));
            said.set(format!("Saved, with {}. Send the file to your teacher.", counted(answers.len(), "answer")));
            let file = file_name(&name, HandIn::SUFFIX);
            glue::download(&file, "application/json", &HandIn { name: name.clone(), answers }.to_text());
        }
    };
    let rename = name.setter();
    html! {
        <form class="choices" onsubmit={hand_in}>
            <label class="field">
                <span>{"Your name"}</span>
                <input type="text" required=true value={(*name).clone()} oninput={move |event| rename.set(text_of(event))} />
            </label>
            <button>{"Save my answers to hand in"}</button>
            <span class="faint" aria-live="polite">{&*said}</span>
        </form>
    }
}
