//! C to IR, by clang in its own worker.

use crate::components::Problem;
use crate::glue;
use crate::pipeline::{Activity, Failure};
use crate::state::Job;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use yew::Callback;

#[derive(Default, PartialEq)]
pub struct Compiled {
    pub ir: String,
    /// As clang printed them.
    pub messages: String,
    pub problems: Vec<Problem>,
    pub ms: f64,
}

impl Compiled {
    pub fn first_error(&self) -> String {
        match self.problems.iter().find(|problem| problem.severity == "error") {
            Some(Problem { line, message, .. }) => format!("Line {line}: {message}"),
            None => "The program does not compile.".into(),
        }
    }
}

/// `CompileJob` in `web/glue/clang-worker.ts`.
#[derive(Serialize)]
struct Order {
    args: Vec<String>,
    files: Vec<(String, String)>,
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
    let file = job.file_name();
    let args = ["--target=x86_64-linux-gnu", "-S", "-emit-llvm", "-g", "-o", "-", &file].map(String::from).into();
    let order = Order { args, files: vec![(file, job.source.to_string())] };
    let on_progress = Closure::<dyn Fn(u32, u32)>::new(move |done, total| {
        on_activity.emit(if total == 0 { Activity::Compiling } else { Activity::Downloading { done, total } });
    });
    let started = js_sys::Date::now();
    let outcome = glue::settle_text(glue::compile(&glue::json(&order), &on_progress.into_js_value())).await;
    match serde_json::from_str(&outcome.map_err(Failure::CompilerCrashed)?).expect("the compiler sends JSON") {
        Outcome::Finished { status, stdout, stderr } => {
            let ms = js_sys::Date::now() - started;
            let compiled = Rc::new(Compiled { ir: stdout, messages: stderr, problems: Vec::new(), ms });
            if status == 0 { Ok(compiled) } else { Err(Failure::Compile(compiled)) }
        }
        Outcome::Unavailable { message } => Err(Failure::Download(message)),
        Outcome::Crashed { message } => Err(Failure::CompilerCrashed(message)),
        Outcome::Cancelled => Err(Failure::Superseded),
    }
}
