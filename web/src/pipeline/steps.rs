//! One job from text to verdict. Dropping the future stops the checker.

use crate::checker::{Checker, Died};
use crate::compiler::{self, Compiled};
use crate::state::{Job, Language};
use std::rc::Rc;
use unspool_core::view::{Check, CheckFurther, CheckScript, Settle, Summary};
use unspool_core::{Error, Progress, Unwind, WarningKind};
use yew::Callback;

#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Starting,
    Downloading { done: u32, total: u32 },
    Compiling,
    Checking(Progress),
}

#[derive(Clone, PartialEq)]
pub enum Failure {
    /// The text of an option is no value.
    Field(String),
    /// The compiler could not be fetched.
    Download(String),
    Compile(Rc<Compiled>),
    CompilerCrashed(String),
    /// Clang was given another job before it had finished this one.
    Superseded,
    Rejected(Error),
    Died(Died),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// Up to the clauses.
    Unsolved,
}

/// A finished check, and the worker that holds its stages.
pub struct Run {
    /// Settled: without what it had carried over, or with the bound at which a search was given up.
    pub job: Job,
    pub summary: Summary,
    /// `None` if the job was IR to begin with.
    pub compiled: Option<Rc<Compiled>>,
    pub checker: Checker,
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

pub async fn run(job: &Job, extent: Extent, on_activity: Callback<Activity>) -> Result<Run, Failure> {
    Checker::warm_up();
    let compiled = if job.is_compiled() { Some(compiler::compile(job, on_activity.clone()).await?) } else { None };
    let (is_script, on_progress) = (job.language == Language::Smt, on_activity.reform(Activity::Checking));
    let goes_further = job.options.cover.is_some() || job.options.prove || job.options.explain;
    let checker = if is_script || goes_further {
        Checker::in_workshop(on_progress).await
    } else {
        Checker::start(on_progress).await
    };
    let checker = checker.map_err(Failure::Died)?;
    let mut request = Check {
        ir: compiled.as_ref().map_or(&*job.source, |compiled| &compiled.ir).to_owned(),
        sources: job.all_files().iter().filter(|_| job.is_compiled()).map(|it| it.source.to_string()).collect(),
        options: job.options.clone(),
        target: job.compile.target,
        solve: extent == Extent::Whole,
    };
    let mut carried_over = job.carried_over;
    let mut summary = loop {
        let answer = match is_script {
            true => checker.ask(&CheckScript(request.clone())).await,
            false if goes_further => checker.ask(&CheckFurther(request.clone())).await,
            false => checker.ask(&request).await,
        };
        let answer = answer.map_err(Failure::Died)?;
        let summary = answer.expect("a check always has an answer").map_err(Failure::Rejected)?;
        if !(job.carried_over && request.solve) {
            break summary;
        }
        let settled = checker.ask(&Settle(request.options.clone())).await.map_err(Failure::Died)?;
        let Some(settled) = settled else { break summary };
        (request.options, carried_over) = (settled.options, false);
        if !settled.check_again {
            break summary;
        }
    };
    summary.report.stats.ms.compile = compiled.as_ref().map_or(0.0, |compiled| compiled.ms);
    // So that the search is not repeated at each edit and each reload.
    if summary.report.warning(WarningKind::BoundNotFound).is_some() {
        request.options.unwind = Unwind::Times(summary.report.unwind);
    }
    let job = Job { options: request.options, carried_over, ..job.clone() };
    Ok(Run { job, summary, compiled, checker })
}
