//! Saving the program, or a stage of its check, as a file.

use super::navigation::{Navigation, use_navigation};
use crate::checker::Checker;
use crate::glue;
use crate::pipeline::{Run, Status, Task, use_pipeline};
use crate::state::use_store;
use std::rc::Rc;
use unspool_core::Emit;
use unspool_core::view::Export;
use yew::prelude::*;

fn save(name: &str, extension: &str, text: &str) {
    glue::download(&format!("{name}.{extension}"), "application/octet-stream", text);
}

/// In a worker of its own, so that the tabs go on answering.
async fn export(run: &Run, what: Emit) -> Result<String, String> {
    let ir = run.compiled.as_ref().map_or(&*run.job.source, |compiled| &compiled.ir).to_owned();
    let checker = Checker::in_workshop(Callback::noop()).await.map_err(|died| died.0)?;
    let answer = checker
        .ask(&Export {
            ir,
            is_formula: run.job.language == crate::state::Language::Smt,
            options: run.job.options.clone(),
            target: run.job.compile.target,
            what,
        })
        .await
        .map_err(|died| died.0)?;
    answer.expect("an export always has an answer").map_err(|error| format!("Nothing was saved: {error}"))
}

fn start_export(run: Rc<Run>, what: Emit, extension: &'static str, navigation: Navigation) -> Task {
    Task::spawn(async move {
        match export(&run, what).await {
            Ok(text) => save(&run.job.name, extension, &text),
            Err(problem) => navigation.say(problem),
        }
    })
}

#[component]
pub fn Downloads() -> Html {
    let (store, pipeline, navigation) = (use_store(), use_pipeline(), use_navigation());
    let task = use_mut_ref(|| None);
    let run = pipeline.run.clone().filter(|_| !pipeline.stale);

    let button = |title: &str, extension: &str, action: Option<Callback<()>>| {
        let onclick = action.as_ref().map(|action| action.reform(drop));
        html! {
            <button disabled={action.is_none()} popovertarget="downloads" popovertargetaction="hide" {onclick}>
                {title}{" "}<span class="faint">{"."}{extension}</span>
            </button>
        }
    };
    let exported = |title, what, extension| {
        let (task, navigation) = (task.clone(), navigation.clone());
        let start = |run: Rc<Run>| {
            Callback::from(move |()| {
                drop(task.replace(Some(start_export(run.clone(), what, extension, navigation.clone()))))
            })
        };
        button(title, extension, run.clone().map(start))
    };
    let (job, file) = (&store.job, store.job.file(store.shown_file));
    let name = if job.files.is_empty() { format!("{}.{}", job.name, job.extension()) } else { file.name.clone() };
    let (stem, extension) = name.rsplit('/').next().and_then(|it| it.rsplit_once('.')).unwrap_or((&name, "txt"));
    let source = Callback::from({
        let (stem, extension) = (stem.to_owned(), extension.to_owned());
        move |()| save(&stem, &extension, &file.form.restore(&file.source))
    });
    let ir = run.as_ref().and_then(|run| Some((run.job.name.clone(), run.compiled.clone()?)));
    let ir = ir.map(|(name, compiled)| Callback::from(move |()| save(&name, "ll", &compiled.ir)));
    let report = run.clone().filter(|_| pipeline.status == Status::Done);
    let report =
        report.map(|run| Callback::from(move |()| save(&run.job.name, "json", &glue::json(&run.summary.report))));
    html! {
        <>
            <button popovertarget="downloads">{"Download"}</button>
            <div id="downloads" class="menu" popover="auto">
                {button("Source", extension, Some(source))}
                if job.is_compiled() { {button("LLVM IR", "ll", ir)} }
                {exported("SMT-LIB", Emit::Smt2, "smt2")}
                {exported("DIMACS", Emit::Dimacs, "cnf")}
                {button("Report", "json", report)}
            </div>
        </>
    }
}
