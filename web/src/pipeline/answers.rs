//! Asking the latest run's worker from a component.

use super::{Task, use_pipeline};
use std::rc::Rc;
use unspool_core::view::Request;
use yew::prelude::*;

/// Asks again whenever the request or the run changes. The last answer stands until the next has come.
#[hook]
pub fn use_answer<R>(request: Option<R>) -> Option<Rc<R::Answer>>
where
    R: Request + PartialEq + 'static,
{
    let pipeline = use_pipeline();
    let answer = use_state(|| None);
    let wanted = request.is_some();
    use_effect_with((pipeline.run, request.map(Rc::new)), {
        let (had_answer, answer) = (answer.is_some(), answer.setter());
        move |(run, request)| {
            let asked = run.clone().zip(request.clone());
            if asked.is_none() && had_answer {
                answer.set(None);
            }
            let task = asked.map(|(run, request)| {
                Task::spawn(async move {
                    match run.checker.ask(&*request).await {
                        Ok(reply) => answer.set(reply.map(Rc::new)),
                        Err(died) => pipeline.report_death.emit(died),
                    }
                })
            });
            move || drop(task)
        }
    });
    (*answer).clone().filter(|_| wanted)
}
