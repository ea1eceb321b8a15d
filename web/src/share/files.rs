//! Beginning a new file, or opening one that is chosen or dropped anywhere on the page.

use super::navigation::{Navigation, use_navigation};
use crate::state::{Action, Job};
use crate::{file_form, glue};
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use wasm_bindgen::JsCast;
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

const LARGEST_FILE_MB: u32 = 64;
const OPTIONS_RESET: &str = "The file opens with the default options. The ones that you chose stay with their draft.";
const NEW_PROGRAM: &str = "\
#include <assert.h>

int nondet_int(void);

int main(void) {
  int n = nondet_int();
  assert(n != 42);
}
";

/// With a word on what had to be changed.
async fn read(file: File) -> Result<(Job, Option<String>), String> {
    let name = file.name();
    if file.size() > f64::from(LARGEST_FILE_MB << 20) {
        return Err(format!("{name} is larger than {LARGEST_FILE_MB} MB, the most that the page opens."));
    }
    let buffer =
        glue::settle(file.array_buffer()).await.map_err(|cause| format!("{name} could not be read: {cause}"))?;
    let bytes = js_sys::Uint8Array::new(&buffer).to_vec();
    if bytes.contains(&0) {
        return Err(format!("{name} is not UTF-8 text. If it is LLVM bitcode, turn it into text with llvm-dis."));
    }
    let (job, escaped) = file_form::read(&name, &bytes);
    let note = |line| {
        format!("{name} is not all UTF-8. From line {line} on, such bytes are written as escapes, which mean the same.")
    };
    Ok((job, escaped.map(note)))
}

fn open(file: File, navigation: Navigation) {
    wasm_bindgen_futures::spawn_local(async move {
        match read(file).await {
            Ok((job, note)) => {
                let reset = navigation.has_own_options().then(|| OPTIONS_RESET.into());
                navigation.begin(Action::Open(Box::new(job)));
                note.into_iter().chain(reset).reduce(|a, b| a + " " + &b).into_iter().for_each(|it| navigation.say(it));
            }
            Err(problem) => navigation.say(problem),
        }
    });
}

/// Listens before the editor does, which would paste the file into the program.
fn on_dragged_files(name: &'static str, navigation: Navigation) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&gloo::utils::window(), name, options, move |event| {
        let dragged = event.unchecked_ref::<DragEvent>().data_transfer();
        let Some(dragged) = dragged.filter(|dragged| dragged.types().includes(&"Files".into(), 0)) else { return };
        event.prevent_default();
        event.stop_propagation();
        match dragged.files().filter(|_| name == "drop") {
            Some(files) if files.length() > 1 => navigation.say("Drop one file at a time.".into()),
            Some(files) => files.get(0).into_iter().for_each(|file| open(file, navigation.clone())),
            None => {}
        }
    })
}

#[component]
pub fn NewFile() -> Html {
    let navigation = use_navigation();
    let onclick = move |_| navigation.begin(Action::Open(Box::new(Job::of_file("program.c", NEW_PROGRAM))));
    html! { <button title="Begin a program in a draft of its own" {onclick}>{"New"}</button> }
}

#[component]
pub fn OpenFile() -> Html {
    let navigation = use_navigation();
    use_effect_with((), {
        let navigation = navigation.clone();
        move |()| {
            let listeners = ["dragover", "drop"].map(|name| on_dragged_files(name, navigation.clone()));
            move || drop(listeners)
        }
    });
    let onchange = move |event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // So that the same file can be opened again.
        input.set_value("");
        open(file, navigation.clone());
    };
    html! { <label class="button">{"Open a file…"}<input type="file" class="unseen" {onchange} /></label> }
}
