//! The button that saves the run as a C file, and the note on how to build that.

use crate::checker::{Checker, Died};
use crate::compiler::include_folders;
use crate::components::with_code;
use crate::glue;
use crate::pipeline::{Run, use_pipeline};
use crate::state::{Job, Language};
use std::rc::Rc;
use unspool_core::view::{NativeTest, SpecimenOf, Trace};
use unspool_core::{ExportedTest, NativeBuild, is_header};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub trace: Trace,
}

struct Saved {
    run: Rc<Run>,
    trace: Trace,
    build: NativeBuild,
    test: Result<ExportedTest, Died>,
}

/// The program has the name that Download gives it.
pub fn native_build(job: &Job) -> NativeBuild {
    let texts = job.all_files().into_iter().filter(|it| !it.is_ir()).map(|it| format!("{}\n", it.source));
    NativeBuild {
        program_file: if job.files.is_empty() { format!("{}.{}", job.name, job.extension()) } else { job.file_name() },
        other_files: job.files.iter().map(|it| it.name.clone()).filter(|name| !is_header(name)).collect(),
        test_file: format!("{}-test.c", job.name.rsplit('/').next().unwrap_or_default()),
        standard: job.compile.std,
        source: (job.language == Language::C).then(|| texts.collect()),
        defines: job.compile.defines.clone(),
        include_folders: include_folders(job),
    }
}

async fn write(run: &Run, trace: Trace, build: NativeBuild) -> Result<Option<ExportedTest>, Died> {
    let Some(specimen) = run.checker.ask(&SpecimenOf(trace)).await? else { return Ok(None) };
    Checker::in_workshop(Callback::noop()).await?.ask(&NativeTest { specimen, build }).await
}

#[component]
pub fn ExportTest(Props { trace }: &Props) -> Html {
    let (run, saved) = (use_pipeline().run, use_state(|| None::<Saved>));
    let Some(run) = run else { return html! {} };
    let shown = saved.as_ref().filter(|it| Rc::ptr_eq(&it.run, &run) && it.trace == *trace);
    let close = Callback::from({
        let saved = saved.setter();
        move |_| saved.set(None)
    });
    let (trace, set_saved) = (trace.clone(), saved.setter());
    let export = move |_| {
        let (run, trace, set_saved) = (run.clone(), trace.clone(), set_saved.clone());
        spawn_local(async move {
            let build = native_build(&run.job);
            let Some(test) = write(&run, trace.clone(), build.clone()).await.transpose() else { return };
            if let Ok(test) = &test {
                glue::download(&build.test_file, "text/x-c", &test.text);
            }
            set_saved.set(Some(Saved { run, trace, build, test }));
        });
    };
    html! {
        <>
            <button title="Save a C file that gives the program these inputs" onclick={export}>{"Export test"}</button>
            {for shown.map(|saved| instructions(saved, close))}
        </>
    }
}

fn instructions(Saved { build, test, .. }: &Saved, close: Callback<MouseEvent>) -> Html {
    let test = match test {
        Ok(test) => test,
        Err(Died(cause)) => return html! { <p class="exported" role="alert">{cause}</p> },
    };
    html! {
        <div class="exported" role="note" aria-label="Exported test" aria-live="polite">
            <p>
                {"Put "}<code>{&build.test_file}</code>{" beside "}<code>{&build.program_file}</code>
                {" (Download › Source), and run this on Linux. "}
                <button class="link" onclick={close}>{"Hide"}</button>
            </p>
            <pre tabindex="0">{test.commands.join("\n")}</pre>
            {for test.caveats.iter().map(|caveat| html! { <p class="caveat">{with_code(caveat)}</p> })}
        </div>
    }
}
