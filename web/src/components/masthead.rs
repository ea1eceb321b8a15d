//! The top of the page: examples, opening a file, and the theme.

use super::controls::select;
use crate::examples::{EXAMPLES, Example};
use crate::glue;
use crate::state::{Action, Job, use_store};
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

const LARGEST_FILE_MB: u32 = 64;

async fn read(file: File) -> Result<Job, String> {
    let name = file.name();
    if file.size() > f64::from(LARGEST_FILE_MB << 20) {
        return Err(format!("{name} is larger than {LARGEST_FILE_MB} MB, the most that the page opens."));
    }
    let text = glue::settle_text(file.text()).await.map_err(|cause| format!("{name} could not be read: {cause}"))?;
    if text.contains('\0') {
        return Err(format!("{name} is not UTF-8 text. If it is LLVM bitcode, turn it into text with llvm-dis."));
    }
    Ok(Job::of_file(&name, &text))
}

fn switch_theme() {
    let root = gloo::utils::document_element();
    let prefers_dark = gloo::utils::window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let dark = root.get_attribute("data-theme").map_or(prefers_dark.is_some_and(|it| it.matches()), |it| it == "dark");
    root.set_attribute("data-theme", if dark { "light" } else { "dark" }).expect("the name is valid");
}

#[component]
pub fn Masthead() -> Html {
    let store = use_store();
    let notice = use_state(|| None::<String>);

    let shown = Example::holding(&store.job.source).map(|example| example.file);
    let own = shown.is_none().then_some((None, "Choose one…"));
    let examples = own.into_iter().chain(EXAMPLES.iter().map(|example| (Some(example.file), example.title)));
    let open_example = {
        let store = store.dispatcher();
        move |file| {
            if let Some(example) = EXAMPLES.iter().find(|example| Some(example.file) == file) {
                store.dispatch(Action::Load(Box::new(example.state())));
            }
        }
    };
    let open_file = {
        let (store, notice) = (store.dispatcher(), notice.setter());
        move |event: Event| {
            let input = event.target_unchecked_into::<HtmlInputElement>();
            let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
            // So that the same file can be opened again.
            input.set_value("");
            let (store, notice) = (store.clone(), notice.clone());
            wasm_bindgen_futures::spawn_local(async move {
                notice.set(read(file).await.map(|job| store.dispatch(Action::Open(job))).err());
            });
        }
    };
    let dismiss = {
        let notice = notice.setter();
        move |_| notice.set(None)
    };
    html! {
        <>
            <header class="toolbar masthead">
                <h1><img src="icon.svg" alt="" />{"Unspool"}</h1>
                <span class="faint tagline">{"a bounded model checker, step by step"}</span>
                <span class="spacer" />
                {select("Example", examples, &shown, open_example.into())}
                <label class="button">{"Open a file…"}<input type="file" class="unseen" onchange={open_file} /></label>
                <button class="quiet" onclick={|_| switch_theme()}>{"Light / dark"}</button>
                <a href="notices.txt" target="_blank">{"Licences"}</a>
            </header>
            if let Some(notice) = &*notice {
                <p class="notice" role="alert">{notice}<button class="quiet" onclick={dismiss}>{"Dismiss"}</button></p>
            }
        </>
    }
}
