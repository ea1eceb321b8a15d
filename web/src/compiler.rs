//! C to IR, by clang in its own worker.

use crate::checker::{Checker, Died};
use crate::glue;
use crate::pipeline::{Activity, Failure};
use crate::project::File;
use crate::state::Job;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use unspool_core::view::NextCompileStep;
use unspool_core::{
    C_HEADERS, ClangRun, CompileOptions, CompileStep, Diagnostic, Options, Severity, is_header, join_files,
};
use unspool_course::Example;
use wasm_bindgen::prelude::*;
use yew::Callback;

const HEADER_FOLDER: &str = "unspool-include";
const REMEMBERED: usize = 32;

thread_local! {
    /// Newest first, so that a change of bound, or an undo, needs no compiler.
    static RECENT: RefCell<VecDeque<(Key, Rc<Compiled>)>> = RefCell::default();
    static IDLE_WORKER: RefCell<Option<Checker>> = RefCell::default();
}

/// The arguments, and the files that may be read.
type Key = (Vec<String>, Vec<File>);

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
    let files = job.all_files();
    if let [only] = &files[..] {
        return compile_one(job, only, on_activity).await;
    }
    let (mut parts, mut diagnostics, started) = (Vec::new(), Vec::new(), js_sys::Date::now());
    for file in &files {
        parts.push(match file.is_ir() {
            true => file.source.to_string(),
            false if is_header(&file.name) => String::new(),
            false => {
                let compiled = compile_one(job, file, on_activity.clone()).await?;
                diagnostics.extend(compiled.diagnostics.iter().cloned());
                compiled.ir.clone()
            }
        });
    }
    let ir = join_files(files.iter().zip(&parts).map(|(file, ir)| (&*file.name, &**ir)));
    Ok(Rc::new(Compiled { ir, diagnostics, ms: js_sys::Date::now() - started }))
}

/// Each that holds a header, as for `-I`.
pub fn include_folders(job: &Job) -> Vec<String> {
    let headers = job.files.iter().filter(|file| is_header(&file.name));
    let folders = headers.map(|file| file.name.rsplit_once('/').map_or(".", |it| it.0).to_owned());
    folders.fold(Vec::new(), |mut all, folder| {
        all.extend((!all.contains(&folder)).then_some(folder));
        all
    })
}

fn options_of(job: &Job) -> CompileOptions {
    let mut options = job.compile.clone();
    options.has_several_files = !job.files.is_empty();
    options
}

async fn compile_one(job: &Job, unit: &File, on_activity: Callback<Activity>) -> Result<Rc<Compiled>, Failure> {
    let files = job.all_files();
    let is_named =
        |file: &File| files.iter().any(|it| it.source.contains(file.name.rsplit('/').next().unwrap_or_default()));
    let read = files.iter().filter(|file| *file == unit || is_header(&file.name) || is_named(file)).cloned().collect();
    let key = (options_of(job).arguments(&job.options, &unit.name, HEADER_FOLDER), read);
    if let Some(known) = RECENT.with_borrow(|recent| recent.iter().find(|it| it.0 == key).map(|it| it.1.clone())) {
        return Ok(known);
    }
    let compiled = match shipped(job, &key.0).await {
        Some(ir) => Rc::new(Compiled { ir, diagnostics: Vec::new(), ms: 0.0 }),
        None => compile_afresh(job, &unit.name, on_activity).await?,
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
    let example = Example::holding(&job.source).filter(|it| it.file == job.file_name() && arguments == usual)?;
    let address = format!("examples/{}.ll", example.file.strip_suffix(".c")?);
    glue::settle_text(glue::fetch_asset(&address)).await.ok()
}

async fn compile_afresh(job: &Job, name: &str, on_activity: Callback<Activity>) -> Result<Rc<Compiled>, Failure> {
    let started = js_sys::Date::now();
    let compiled = |ir, diagnostics| Rc::new(Compiled { ir, diagnostics, ms: js_sys::Date::now() - started });
    let mut request = NextCompileStep {
        compile: job.compile.clone(),
        options: job.options.clone(),
        file: name.into(),
        files: job.all_files().into_iter().map(|file| (file.name, file.source.to_string())).collect(),
        header_folder: HEADER_FOLDER.into(),
        include_folders: include_folders(job),
        outputs: Vec::new(),
    };
    loop {
        match next_step(&request).await.map_err(Failure::Died)? {
            CompileStep::Run(run) => {
                let (status, stdout, stderr) = run_clang(job, &run, on_activity.clone()).await?;
                request.outputs.push((status == 0, stdout, stderr));
            }
            CompileStep::Done { ir, diagnostics } => return Ok(compiled(ir, diagnostics)),
            CompileStep::Failed(diagnostics) => {
                let (compiled, message) =
                    (compiled(String::new(), diagnostics), request.outputs.last().and_then(|it| it.2.lines().next()));
                return Err(match compiled.errors().count() {
                    0 => Failure::CompilerCrashed(message.unwrap_or("it gave no reason").into()),
                    _ => Failure::Compile(compiled),
                });
            }
        }
    }
}

async fn next_step(request: &NextCompileStep) -> Result<CompileStep, Died> {
    // One whose job is given up, or that dies, is not put back.
    let worker = match IDLE_WORKER.take() {
        Some(worker) => worker,
        None => Checker::in_workshop(Callback::noop()).await?,
    };
    let step = worker.ask(request).await?.expect("there is always a next step");
    IDLE_WORKER.set(Some(worker));
    Ok(step)
}

/// Gives the status, the output and the messages.
async fn run_clang(
    job: &Job,
    run: &ClangRun,
    on_activity: Callback<Activity>,
) -> Result<(i32, String, String), Failure> {
    let headers = C_HEADERS.iter().map(|&(path, text)| (format!("{HEADER_FOLDER}/{path}"), text));
    let made = run.files.iter().map(|(path, text)| (path.clone(), text.as_str()));
    let own = job.all_files();
    let files = headers.chain(made).chain(own.iter().map(|file| (file.name.clone(), &*file.source))).collect();
    let folders = include_folders(job).into_iter().map(|folder| format!("-I{folder}"));
    let order = Order { args: &Vec::from_iter(folders.chain(run.arguments.iter().cloned())), files };
    let on_progress = Closure::<dyn Fn(u32, u32)>::new(move |done, total| {
        on_activity.emit(if total == 0 { Activity::Compiling } else { Activity::Downloading { done, total } });
    });
    let outcome = glue::settle_text(glue::compile(&glue::json(&order), &on_progress.into_js_value())).await;
    match serde_json::from_str(&outcome.map_err(Failure::CompilerCrashed)?).expect("the compiler sends JSON") {
        Outcome::Finished { status, stdout, stderr } => Ok((status, stdout, stderr)),
        Outcome::Unavailable { message } => Err(Failure::Download(message)),
        Outcome::Crashed { message } => Err(Failure::CompilerCrashed(message)),
        Outcome::Cancelled => Err(Failure::Superseded),
    }
}
