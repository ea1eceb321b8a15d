//! Beginning a new file, or opening those that are chosen or dropped anywhere on the page.

use super::Address;
use super::navigation::{Navigation, use_navigation};
use crate::project::{self, language_of};
use crate::state::{Action, Job};
use crate::words::counted;
use crate::{file_form, glue};
use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use js_sys::{Array, Promise};
use unspool_core::safe_path;
use unspool_course::Course;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, File, HtmlInputElement};
use yew::prelude::*;

const LARGEST_FILE_MB: u32 = 64;
const MOST_FILES: usize = 100;
const OPTIONS_RESET: &str = "The file opens with the default options. The ones that you chose stay with their draft.";
const NEW_PROGRAM: &str = "\
#include <assert.h>

int nondet_int(void);

int main(void) {
  int n = nondet_int();
  assert(n != 42);
}
";

fn refuse_large(name: &str, file: &File) -> Result<(), String> {
    match file.size() > f64::from(LARGEST_FILE_MB << 20) {
        true => Err(format!("{name} is larger than {LARGEST_FILE_MB} MB, the most that the page opens.")),
        false => Ok(()),
    }
}

/// With a word on what had to be changed.
async fn read(name: &str, file: File) -> Result<(Job, Option<String>), String> {
    refuse_large(name, &file)?;
    let buffer =
        glue::settle(file.array_buffer()).await.map_err(|cause| format!("{name} could not be read: {cause}"))?;
    let bytes = js_sys::Uint8Array::new(&buffer).to_vec();
    if bytes.contains(&0) {
        return Err(format!("{name} is not UTF-8 text. If it is LLVM bitcode, turn it into text with llvm-dis."));
    }
    let (job, escaped) = file_form::read(name, &bytes);
    let note = |line| {
        format!("{name} is not all UTF-8. From line {line} on, such bytes are written as escapes, which mean the same.")
    };
    Ok((job, escaped.map(note)))
}

/// The promise is from `glue::files_of`.
pub async fn named_files(found: Promise) -> Result<Vec<(String, File)>, String> {
    let entry = |pair: JsValue| {
        let pair = pair.unchecked_into::<Array>();
        (pair.get(0).as_string().unwrap_or_default(), pair.get(1).unchecked_into::<File>())
    };
    Ok(glue::settle(found).await?.unchecked_into::<Array>().iter().map(entry).collect())
}

pub async fn text_of(name: &str, file: &File) -> Result<String, String> {
    refuse_large(name, file)?;
    glue::settle_text(glue::read_text(file)).await.map_err(|cause| format!("{name} could not be read: {cause}"))
}

async fn address_of_course(name: &str, file: &File) -> Result<Address, String> {
    let course = Course::from_text(&text_of(name, file).await?).map_err(|fault| format!("{name}: {fault}"))?;
    course
        .pack()
        .map(Address::Course)
        .map_err(|_| format!("{name} is larger than 1 MiB, the most that a course holds."))
}

/// Of several, only those that a project can have.
async fn read_all(mut found: Vec<(String, File)>) -> Result<(Job, Vec<String>), String> {
    if let [(name, file)] = &found[..] {
        return read(name, file.clone()).await.map(|(job, note)| (job, Vec::from_iter(note)));
    }
    let count = found.len();
    found.retain(|(name, _)| language_of(name).is_some());
    if found.len() > MOST_FILES {
        return Err(format!("That is {} source files, and the page opens at most {MOST_FILES}.", found.len()));
    }
    let left_out = (found.len() < count)
        .then(|| format!("Left out: {} with no C, C++ or IR.", counted(count - found.len(), "file")));
    let (mut files, mut notes) = (Vec::new(), Vec::from_iter(left_out));
    for (name, file) in found {
        let (job, note) = read(&name, file).await?;
        files.push(project::File { name: safe_path(&name), source: job.source, form: job.file_form });
        notes.extend(note);
    }
    Ok((Job::of_files(files).ok_or("None of those files is C, C++ or LLVM IR.")?, notes))
}

async fn take_up(found: Promise, navigation: &Navigation) -> Result<(), String> {
    let found = named_files(found).await?;
    if let [(name, file)] = &found[..]
        && name.ends_with(".json")
    {
        return address_of_course(name, file).await.map(|address| navigation.go(address));
    }
    let (job, mut notes) = read_all(found).await?;
    notes.extend(navigation.has_own_options().then(|| OPTIONS_RESET.into()));
    navigation.begin(Action::Open(Box::new(job)));
    Some(notes.join(" ")).into_iter().filter(|it| !it.is_empty()).for_each(|it| navigation.say(it));
    Ok(())
}

fn open(found: Promise, navigation: Navigation) {
    wasm_bindgen_futures::spawn_local(async move {
        take_up(found, &navigation).await.unwrap_or_else(|problem| navigation.say(problem))
    });
}

/// Listens before the editor does, which would paste the file into the program.
fn on_dragged_files(name: &'static str, navigation: Navigation) -> EventListener {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    EventListener::new_with_options(&gloo::utils::window(), name, options, move |event| {
        let dragged = event.unchecked_ref::<DragEvent>().data_transfer();
        let Some(dragged) = dragged.filter(|dragged| dragged.types().includes(&"Files".into(), 0)) else { return };
        event.prevent_default();
        if event.target_dyn_into::<Element>().is_some_and(|it| it.closest("#marking").is_ok_and(|it| it.is_some())) {
            return;
        }
        event.stop_propagation();
        if name == "drop" {
            open(glue::files_of(&dragged), navigation.clone());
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
        if input.files().is_some_and(|files| files.length() > 0) {
            open(glue::files_of(&input), navigation.clone());
        }
        // So that the same file can be opened again.
        input.set_value("");
    };
    html! { <label class="button">{"Open a file…"}<input type="file" multiple=true class="unseen" {onchange} /></label> }
}
