//! The button that saves the run as a C file.

use crate::glue;
use crate::pipeline::use_pipeline;
use unspool_core::view::{NativeTest, Trace};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub trace: Trace,
}

#[component]
pub fn ExportTest(Props { trace }: &Props) -> Html {
    let (run, trace) = (use_pipeline().run, trace.clone());
    let export = move |_| {
        let (Some(run), request) = (run.clone(), NativeTest(trace.clone())) else { return };
        spawn_local(async move {
            if let Ok(Some(test)) = run.checker.ask(&request).await {
                glue::download(&format!("{}-test.c", run.job.name), "text/x-c", &test);
            }
        });
    };
    html! { <button title="Save a C file that gives the program these inputs" onclick={export}>{"Export test"}</button> }
}
