//! Requests that may take long. Each gets a worker of its own, which ends when the answer is no longer wanted.

use crate::checker::{Checker, Died};
use crate::pipeline::{Run, Task};
use crate::state::Language;
use gloo::timers::callback::Timeout;
use std::cell::RefCell;
use std::rc::Rc;
use unspool_core::Options;
use unspool_core::view::{Request, Trial};
use yew::prelude::*;

/// How long typing must pause before a request is sent.
const PAUSE_MS: u32 = 200;

pub struct Background<A> {
    /// The last that came, which may be to an earlier request.
    pub answer: Option<Rc<Result<A, Died>>>,
    pub is_current: bool,
}

#[hook]
pub fn use_background<R>(request: Option<R>) -> Background<R::Answer>
where
    R: Request + PartialEq + 'static,
{
    let request = request.map(Rc::new);
    let answered = use_state(|| None::<(Rc<R>, Rc<Result<R::Answer, Died>>)>);
    use_effect_with(request.clone(), {
        let answered = answered.setter();
        move |request| {
            let task = Rc::new(RefCell::new(None));
            let pause = request.clone().map(|request| {
                let task = task.clone();
                let work = async move {
                    let answer = async { ask(&Checker::in_workshop(Callback::noop()).await?, &*request).await }.await;
                    answered.set(Some((request, Rc::new(answer))));
                };
                Timeout::new(PAUSE_MS, move || drop(task.replace(Some(Task::spawn(work)))))
            });
            move || drop((pause, task.take()))
        }
    });
    Background {
        answer: answered.as_ref().map(|answered| answered.1.clone()),
        is_current: answered.as_ref().map(|answered| &answered.0) == request.as_ref(),
    }
}

pub async fn ask<R: Request>(checker: &Checker, request: &R) -> Result<R::Answer, Died> {
    Ok(checker.ask(request).await?.expect("it needs no check to have an answer"))
}

/// The program of a run, to be checked with other options.
pub fn trial(run: &Run, change: impl FnOnce(&mut Options)) -> Trial {
    let mut options = run.job.options.clone();
    change(&mut options);
    let is_formula = ![Language::C, Language::Ir].contains(&run.job.language);
    Trial {
        is_formula,
        ir: run.compiled.as_ref().map_or(&*run.job.source, |compiled| &compiled.ir).into(),
        options,
        target: run.job.compile.target,
    }
}
