//! C to IR, by clang in its own worker.

use crate::pipeline::{Activity, Failure};
use crate::state::Job;
use crate::{examples, glue};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use unspool_core::{C_HEADERS, CompileOptions, Diagnostic, Options, Severity};
use wasm_bindgen::prelude::*;
use yew::Callback;

const HEADER_FOLDER: &str = "unspool-include";
const REMEMBERED: usize = 8;

thread_local! {
    /// Newest first, so that a change of bound, or an undo, needs no compiler.
    static RECENT: RefCell<VecDeque<(Key, Rc<Compiled>)>> = RefCell::default();
}

type Key = (Vec<String>, Rc<str>);

#[derive(PartialEq)]
pub struct Compiled {
    pub ir: String,
    pub diagnostics: Vec<Diagnostic>,
    pub ms: f64,
}

impl Compiled {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

/// `CompileJob` in `web/glue/clang-worker.ts`.
#[derive(Serialize)]
struct Order<'a> {
    args: &'a [String],
    files: Vec<(String, &'a str)>,
}

/// `CompileResult` in `web/glue/clang-worker.ts`.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
enum Outcome {
    Finished { status: i32, stdout: String, stderr: String },
    Unavailable { message: String },
    Crashed { message: String },
    Cancelled,
}

pub async fn compile(job: &Job, on_activity: Callback<Activity>) -> Result<Rc<Compiled>, Failure> {
    let key = (job.compile.arguments(&job.options, &job.file_name(), HEADER_FOLDER), job.source.clone());
    if let Some(known) = RECENT.with_borrow(|recent| recent.iter().find(|it| it.0 == key).map(|it| it.1.clone())) {
        return Ok(known);
    }
    let compiled = match shipped(job, &key.0).await {
        Some(ir) => Rc::new(Compiled { ir, diagnostics: Vec::new(), ms: 0.0 }),
        None => run_clang(job, &key.0, on_activity).await?,
    };
    RECENT.with_borrow_mut(|recent| {
        recent.push_front((key, compiled.clone()));
        recent.truncate(REMEMBERED);
    });
    Ok(compiled)
}

/// The site's own C files come with the IR that the default options give.
async fn shipped(job: &Job, arguments: &[String]) -> Option<String> {
    let usual = CompileOptions::default().arguments(&Options::default(), &job.file_name(), HEADER_FOLDER);
    let address = examples::shipped_ir(job).filter(|_| arguments == usual)?;
    glue::settle_text(glue::fetch_asset(&address)).await.ok()
}

async fn run_clang(job: &Job, args: &[String], on_activity: Callback<Activity>) -> Result<Rc<Compiled>, Failure> {
    let headers = C_HEADERS.iter().map(|&(path, text)| (format!("{HEADER_FOLDER}/{path}"), text));
    let order = Order { args, files: headers.chain([(job.file_name(), &*job.source)]).collect() };
    let on_progress = Closure::<dyn Fn(u32, u32)>::new(move |done, total| {
        on_activity.emit(if total == 0 { Activity::Compiling } else { Activity::Downloading { done, total } });
    });
    let started = js_sys::Date::now();
    let outcome = glue::settle_text(glue::compile(&glue::json(&order), &on_progress.into_js_value())).await;
    match serde_json::from_str(&outcome.map_err(Failure::CompilerCrashed)?).expect("the compiler sends JSON") {
        Outcome::Finished { status, stdout, stderr } => {
            let (ir, diagnostics) = (job.compile.finish(stdout), Diagnostic::parse_all(&stderr));
            let compiled = Rc::new(Compiled { ir, diagnostics, ms: js_sys::Date::now() - started });
            match status {
                0 => Ok(compiled),
                _ if compiled.errors().next().is_some() => Err(Failure::Compile(compiled)),
                _ => Err(Failure::CompilerCrashed(stderr.lines().next().unwrap_or("it gave no reason").into())),
            }
        }
        Outcome::Unavailable { message } => Err(Failure::Download(message)),
        Outcome::Crashed { message } => Err(Failure::CompilerCrashed(message)),
        Outcome::Cancelled => Err(Failure::Superseded),
    }
}
