//! Checks the job whenever it changes, and lets components ask about the result.

mod answers;
mod fields;
mod steps;

pub use answers::*;
pub use fields::use_field_problem;
pub use steps::*;

use crate::share::use_navigation;
use crate::state::Job;
use fields::UnreadableFields;
use futures::future::{AbortHandle, Abortable};
use gloo::timers::callback::Timeout;
use std::cell::RefCell;
use std::rc::Rc;
use unspool_core::{Progress, Stage};
use yew::prelude::*;

/// How long typing must pause before a check begins.
const PAUSE_MS: u32 = 300;

#[derive(Clone, PartialEq)]
pub enum Status {
    Working(Activity),
    Cancelled,
    Failed(Failure),
    /// `Pipeline::run` has the verdict.
    Done,
}

/// A task that stops when this is dropped.
pub struct Task(AbortHandle);

impl Task {
    pub fn spawn(work: impl Future<Output = ()> + 'static) -> Self {
        let (handle, registration) = AbortHandle::new_pair();
        wasm_bindgen_futures::spawn_local(async { Abortable::new(work, registration).await.unwrap_or(()) });
        Self(handle)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[derive(Clone, PartialEq)]
pub struct Pipeline {
    /// Always of the current job.
    pub status: Status,
    /// The latest run, which may be of an earlier job.
    pub run: Option<Rc<Run>>,
    pub stale: bool,
    pub check: Callback<()>,
    pub cancel: Callback<()>,
    /// Told when the run's worker dies later on.
    report_death: Callback<crate::checker::Died>,
    fields: UseReducerDispatcher<UnreadableFields>,
}

#[hook]
pub fn use_pipeline() -> Pipeline {
    use_context().expect("the app provides the pipeline")
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub job: Job,
    pub children: Html,
}

#[derive(Clone)]
struct Driver {
    job: Job,
    status: UseStateSetter<Option<(Job, Status)>>,
    run: UseStateSetter<Option<Rc<Run>>>,
    task: Rc<RefCell<Option<Task>>>,
    pause: Rc<RefCell<Option<Timeout>>>,
    /// Told the job as it was given and as its check has settled it.
    on_settled: Callback<(Job, Job)>,
}

impl Driver {
    fn set(&self, status: Status) {
        self.status.set(Some((self.job.clone(), status)));
    }

    fn stop(&self) {
        self.task.take();
        self.pause.take();
    }

    fn start(&self) {
        self.stop();
        self.set(Status::Working(Activity::Starting));
        let driver = self.clone();
        self.task.replace(Some(Task::spawn(async move {
            // The compiler may go on reporting on a job that has been given up.
            let reporter = Rc::new(driver.clone());
            let listening = Rc::downgrade(&reporter);
            let report = move |activity| {
                listening.upgrade().iter().for_each(|it| it.set(Status::Working(Activity::clone(&activity))))
            };
            match run(&driver.job, Extent::Whole, report.into()).await {
                Ok(run) => {
                    let checked = run.job.clone();
                    driver.run.set(Some(Rc::new(run)));
                    driver.status.set(Some((checked.clone(), Status::Done)));
                    if driver.job != checked {
                        driver.on_settled.emit((driver.job, checked));
                    }
                }
                Err(failure) => driver.set(Status::Failed(failure)),
            }
        })));
    }

    fn cancel(&self, status: &Status) {
        self.stop();
        self.set(Status::Cancelled);
        match status {
            Status::Working(Activity::Starting | Activity::Downloading { .. } | Activity::Compiling) => {
                crate::glue::cancel_compile()
            }
            // The formula that was too hard is worth a look, so it is made again and left unsolved.
            Status::Working(Activity::Checking(Progress { stage: Stage::Solve, .. })) => {
                let driver = self.clone();
                self.task.replace(Some(Task::spawn(async move {
                    if let Ok(run) = run(&driver.job, Extent::Unsolved, Callback::noop()).await {
                        driver.run.set(Some(Rc::new(run)));
                    }
                })));
            }
            _ => {}
        }
    }
}

#[component]
pub fn PipelineProvider(props: &Props) -> Html {
    let (status, run) = (use_state(|| None::<(Job, Status)>), use_state(|| None::<Rc<Run>>));
    let (task, pause) = (use_mut_ref(|| None), use_mut_ref(|| None));
    let navigation = use_navigation();
    let on_settled = Callback::from(move |(given, settled)| navigation.settle(given, settled));
    let driver = Driver { job: props.job.clone(), status: status.setter(), run: run.setter(), task, pause, on_settled };

    use_effect_with(props.job.clone(), {
        let driver = driver.clone();
        let previous = status.as_ref().map(|(job, _)| job.clone());
        let done = matches!(*status, Some((_, Status::Done)));
        move |job| {
            driver.stop();
            // The job has only been settled.
            if done && previous.as_ref() == Some(job) {
                return;
            }
            if previous.is_some_and(|previous| {
                previous.name == job.name && (&previous.source, &previous.files) != (&job.source, &job.files)
            }) {
                driver.set(Status::Working(Activity::Starting));
                driver.pause.clone().replace(Some(Timeout::new(PAUSE_MS, move || driver.start())));
            } else {
                driver.start();
            }
        }
    });

    // Worked out here and not in the effect, so that no frame shows the old verdict beside the new text.
    let status = match &*status {
        Some((job, status)) if *job == props.job => status.clone(),
        _ => Status::Working(Activity::Starting),
    };
    let check = use_callback(props.job.clone(), {
        let driver = driver.clone();
        move |(), _| driver.start()
    });
    let cancel = use_callback((props.job.clone(), status.clone()), {
        let driver = driver.clone();
        move |(), (_, status)| driver.cancel(status)
    });
    let report_death = use_callback((props.job.clone(), status == Status::Done), move |died, &(_, done)| {
        driver.run.set(None);
        if done {
            driver.set(Status::Failed(Failure::Died(died)));
        }
    });
    let fields = use_reducer_eq(UnreadableFields::default);
    let unreadable = fields.first();
    let stale = run.as_ref().is_some_and(|run| run.job != props.job || unreadable.is_some());
    let status = match unreadable {
        Some(problem) if !matches!(status, Status::Working(_)) => Status::Failed(Failure::Field(problem)),
        _ => status,
    };
    let fields = fields.dispatcher();
    let context = Pipeline { status, run: (*run).clone(), stale, check, cancel, report_death, fields };
    html! { <ContextProvider<Pipeline> {context}>{props.children.clone()}</ContextProvider<Pipeline>> }
}
