//! Asking the latest run's worker from a component.

use super::{Task, use_pipeline};
use crate::checker::{Died, read_answer};
use crate::glue;
use crate::worker::protocol;
use std::any::Any;
use std::rc::Rc;
use unspool_core::view::Request;
use yew::prelude::*;

/// Asks again whenever the request or the run changes. The last answer stands until the next has come.
#[hook]
pub fn use_answer<R>(request: Option<R>) -> Option<Rc<R::Answer>>
where
    R: Request + 'static,
{
    let read: Reader = |json| Ok(read_answer::<R>(json)?.map(|answer| Rc::new(answer) as _));
    let answer = use_any_answer(protocol::name_of::<R>(), request.as_ref().map(glue::json), read);
    answer.and_then(|answer| answer.downcast().ok())
}

type Reader = fn(&str) -> Result<Option<Rc<dyn Any>>, Died>;

/// Not generic, so that the page holds one copy of it and not one for each kind of request.
#[hook]
fn use_any_answer(name: &'static str, request: Option<String>, read: Reader) -> Option<Rc<dyn Any>> {
    let pipeline = use_pipeline();
    let answer = use_state(|| None);
    let wanted = request.is_some();
    use_effect_with((pipeline.run, request), {
        let (had_answer, answer) = (answer.is_some(), answer.setter());
        move |(run, request)| {
            let asked = run.clone().zip(request.clone());
            if asked.is_none() && had_answer {
                answer.set(None);
            }
            let task = asked.map(|(run, request)| {
                Task::spawn(async move {
                    match run.checker.exchange(name, request).await.and_then(|json| read(&json)) {
                        Ok(reply) => answer.set(reply),
                        Err(died) => pipeline.report_death.emit(died),
                    }
                })
            });
            move || drop(task)
        }
    });
    (*answer).clone().filter(|_| wanted)
}
