//! Above the editor: the files of the project.

use super::editor::faults;
use crate::pipeline::use_pipeline;
use crate::project::File;
use crate::share::use_navigation;
use crate::state::{Action, Job, Language, Store, use_store};
use yew::prelude::*;

fn change(store: &Store, change: impl FnOnce(&mut Job) + 'static) {
    store.dispatch(Action::Select(None));
    store.dispatch(Action::Configure(Box::new(change)));
}

/// Asks until the name will do, or the user gives up.
fn ask_for_name(job: &Job, place: Option<usize>, mut name: String) -> Option<String> {
    let mut question = "The name of the file, as in stack.c or parts/stack.h".to_owned();
    loop {
        name = gloo::utils::window().prompt_with_message_and_default(&question, &name).ok()??.trim().into();
        match job.name_problem(place, &name) {
            Some(problem) => question = problem.replace('`', ""),
            None => return Some(name),
        }
    }
}

/// Nothing for a script, which has one file, or an exercise, whose files are given.
pub fn add_file(store: &Store, class: Option<&'static str>) -> Html {
    let (can_add, store) = (store.job.language != Language::Smt && store.exercise.is_none(), store.clone());
    let onclick = move |_| {
        if let Some(name) = ask_for_name(&store.job, None, String::new()) {
            change(&store, |job| job.files.push(File { name, ..File::default() }));
            store.dispatch(Action::ShowFile(store.job.files.len() + 1));
        }
    };
    html! { if can_add { <button {class} {onclick}>{"Add a file"}</button> } }
}

#[component]
pub fn FileTabs() -> Html {
    let (store, pipeline, navigation) = (use_store(), use_pipeline(), use_navigation());
    let (job, shown) = (&store.job, store.shown_file);
    if job.files.is_empty() {
        return html! {};
    }
    let faults = faults(job, &pipeline);
    let tab = |(place, file): (usize, File)| {
        let (store, is_faulty) = (store.dispatcher(), faults.iter().any(|at| at.file.index() == place));
        html! {
            <button class={classes!("file", is_faulty.then_some("faulty"))} aria-pressed={(place == shown).to_string()}
                onclick={move |_| store.dispatch(Action::ShowFile(place))}>{file.name}</button>
        }
    };
    let rename = {
        let store = store.clone();
        move |_| {
            if let Some(name) = ask_for_name(&store.job, Some(shown), store.job.file(shown).name) {
                change(&store, move |job| job.rename(shown, &name));
            }
        }
    };
    let delete = {
        let store = store.clone();
        move |_| {
            let name = store.job.file(shown).name;
            store.dispatch(Action::Select(None));
            navigation.begin(Action::Configure(Box::new(move |job| job.delete(shown))));
            navigation
                .say(format!("`{name}` is deleted. The browser's Back button, or Drafts, has the program as it was."));
        }
    };
    html! {
        <div class="files" role="group" aria-label="Files">
            {for job.all_files().into_iter().enumerate().map(tab)}
            <span class="spacer" />
            {add_file(&store, Some("quiet"))}
            if store.exercise.is_none() {
                <button class="quiet" aria-label="Rename this file" onclick={rename}>{"Rename"}</button>
                <button class="quiet" aria-label="Delete this file" onclick={delete}>{"Delete"}</button>
            }
        </div>
    }
}
