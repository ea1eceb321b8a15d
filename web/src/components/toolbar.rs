//! Above the editor: the language, the bound, the other options, Check and Cancel.

use super::controls::{ParsedField, segmented};
use super::options::OptionsPanel;
use crate::pipeline::{Status, use_pipeline};
use crate::state::{Language, configure, use_store};
use unspool_core::Unwind;
use yew::prelude::*;

#[component]
pub fn Toolbar() -> Html {
    let (store, pipeline) = (use_store(), use_pipeline());
    let languages = [(Language::C, "C"), (Language::Ir, "LLVM IR"), (Language::Smt, "SMT-LIB")];
    let working = matches!(pipeline.status, Status::Working(_));
    html! {
        <div class="toolbar">
            if store.job.files.is_empty() {
                {segmented("Language", &languages, store.job.language, configure(&store, |job, it| job.language = it))}
            }
            <ParsedField
                label="Bound" class="narrow" value={store.job.options.unwind.to_string()}
                read={|text: String| text.parse().map(|bound: Unwind| bound.to_string())}
                on_change={configure(&store, |job, text: String| job.options.unwind = text.parse().expect("it has been read"))}
            />
            <button popovertarget="options">{"Options"}</button>
            <div id="options" popover="auto"><OptionsPanel /></div>
            <span class="spacer" />
            <button disabled={!working} onclick={pipeline.cancel.reform(drop)}>{"Cancel"}</button>
            <button class="primary" title="Ctrl+Enter" onclick={pipeline.check.reform(drop)}>{"Check"}</button>
        </div>
    }
}
