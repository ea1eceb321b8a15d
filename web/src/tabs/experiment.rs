//! Measurements that take many checks. They are kept above the tabs, so that they go on and stay when their view is left.

use super::{arrays, rewrites};
use crate::pipeline::{Task, use_pipeline};
use crate::state::Job;
use std::cell::RefCell;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Experiments {
    pub ranking: Experiment<rewrites::ranking::Findings>,
    pub discovery: Experiment<rewrites::discovery::Findings>,
    pub strategies: Experiment<arrays::comparison::Results>,
}

/// For the component that stays while the tabs come and go.
#[hook]
pub fn use_experiments() -> Experiments {
    let ranking = use_experiment(rewrites::ranking::still_applies);
    let discovery = use_experiment(rewrites::ranking::still_applies);
    let strategies = use_experiment(Job::eq);
    Experiments { ranking, discovery, strategies }
}

/// For a tab.
#[hook]
pub fn use_kept() -> Experiments {
    use_context().expect("the stages provide the experiments")
}

pub struct Kept<T> {
    /// What was measured.
    pub job: Job,
    pub findings: T,
    pub running: bool,
}

#[derive(Clone)]
pub struct Experiment<T> {
    /// `None` unless it says something about the present run.
    pub kept: Option<Rc<Kept<T>>>,
    keep: Callback<Kept<T>>,
    task: Rc<RefCell<Option<Task>>>,
}

impl<T> PartialEq for Experiment<T> {
    fn eq(&self, other: &Self) -> bool {
        self.kept.as_ref().map(Rc::as_ptr) == other.kept.as_ref().map(Rc::as_ptr)
    }
}

impl<T: Clone + 'static> Experiment<T> {
    /// `work` is given a way to publish what it has found so far, and ends with all that it found.
    pub fn start<F: Future<Output = T> + 'static>(&self, job: Job, blank: T, work: impl FnOnce(Callback<T>) -> F) {
        let publish = self.keep.reform(move |(findings, running)| Kept { job: job.clone(), findings, running });
        publish.emit((blank, true));
        let work = work(publish.reform(|findings| (findings, true)));
        self.task.replace(Some(Task::spawn(async move { publish.emit((work.await, false)) })));
    }

    pub fn stop(&self) {
        self.task.take();
        if let Some(kept) = &self.kept {
            self.keep.emit(Kept { job: kept.job.clone(), findings: kept.findings.clone(), running: false });
        }
    }
}

/// `applies` is given the job that was measured and that of the present run.
#[hook]
fn use_experiment<T: 'static>(applies: fn(&Job, &Job) -> bool) -> Experiment<T> {
    let (run, redraw) = (use_pipeline().run, use_force_update());
    let (latest, task) = (use_mut_ref(|| None::<Rc<Kept<T>>>), use_mut_ref(|| None));
    // Not in an effect, which would come after that of a tab that starts the next experiment.
    if latest.borrow_mut().take_if(|kept| !run.is_some_and(|run| applies(&kept.job, &run.job))).is_some() {
        task.take();
    }
    let kept = latest.borrow().clone();
    let keep = Callback::from(move |kept| {
        latest.replace(Some(Rc::new(kept)));
        redraw.force_update();
    });
    Experiment { kept, keep, task }
}
