//! The button that saves the run as a C file, and the note on how to build that.

use crate::components::with_code;
use crate::glue;
use crate::pipeline::{Run, use_pipeline};
use crate::state::{Job, Language};
use std::rc::Rc;
use unspool_core::view::{NativeTest, Trace};
use unspool_core::{ExportedTest, NativeBuild};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub trace: Trace,
}

struct Saved {
    run: Rc<Run>,
    request: NativeTest,
    test: ExportedTest,
}

/// The program has the name that Download gives it.
fn build_of(job: &Job) -> NativeBuild {
    NativeBuild {
        program_file: format!("{}.{}", job.name, job.extension()),
        test_file: format!("{}-test.c", job.name),
        source: (job.language == Language::C).then(|| job.source.to_string()),
        defines: job.compile.defines.clone(),
        include_folders: Vec::new(),
    }
}

#[component]
pub fn ExportTest(Props { trace }: &Props) -> Html {
    let (run, saved) = (use_pipeline().run, use_state(|| None::<Saved>));
    let Some(run) = run else { return html! {} };
    let shown = saved.as_ref().filter(|it| Rc::ptr_eq(&it.run, &run) && it.request.trace == *trace);
    let close = Callback::from({
        let saved = saved.setter();
        move |_| saved.set(None)
    });
    let (trace, set_saved) = (trace.clone(), saved.setter());
    let export = move |_| {
        let request = NativeTest { trace: trace.clone(), build: build_of(&run.job) };
        let (run, set_saved) = (run.clone(), set_saved.clone());
        spawn_local(async move {
            if let Ok(Some(test)) = run.checker.ask(&request).await {
                glue::download(&request.build.test_file, "text/x-c", &test.text);
                set_saved.set(Some(Saved { run, request, test }));
            }
        });
    };
    html! {
        <>
            <button title="Save a C file that gives the program these inputs" onclick={export}>{"Export test"}</button>
            {for shown.map(|saved| instructions(saved, close))}
        </>
    }
}

fn instructions(Saved { request, test, .. }: &Saved, close: Callback<MouseEvent>) -> Html {
    html! {
        <div class="exported" role="note" aria-label="Exported test" aria-live="polite">
            <p>
                {"Put "}<code>{&request.build.test_file}</code>{" beside "}<code>{&request.build.program_file}</code>
                {" (Download › Source), and run this on Linux. "}
                <button class="link" onclick={close}>{"Hide"}</button>
            </p>
            <pre tabindex="0">{test.commands.join("\n")}</pre>
            {for test.caveats.iter().map(|caveat| html! { <p class="caveat">{with_code(caveat)}</p> })}
        </div>
    }
}
