//! The worker that runs the checker and answers the page's requests.

pub mod protocol;

use std::cell::{Cell, RefCell};
use unspool_core::view::{self, Request, Session, Visitor};
use unspool_core::{Host, Progress, Stage};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, Performance};

const MS_BETWEEN_REPORTS: f64 = 100.0;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send(tag: char, body: &str) {
    scope().post_message(&format!("{tag}{body}").into()).expect("a string can be sent");
}

/// Never asks to stop: the page ends the whole worker instead.
struct WorkerHost {
    clock: Performance,
    last_report: Cell<Option<(Stage, f64)>>,
}

impl Host for WorkerHost {
    fn now_ms(&self) -> f64 {
        self.clock.now()
    }

    fn progress(&self, progress: Progress) {
        let now = self.now_ms();
        if self.last_report.get().is_none_or(|(stage, at)| stage != progress.stage || now - at > MS_BETWEEN_REPORTS) {
            self.last_report.set(Some((progress.stage, now)));
            send(protocol::PROGRESS, &serde_json::to_string(&progress).expect("progress is plain data"));
        }
    }
}

pub struct Incoming<'a> {
    name: &'a str,
    json: &'a str,
    answer: Option<String>,
}

impl Visitor for Incoming<'_> {
    fn visit<R: Request>(&mut self) {
        if self.name == protocol::name_of::<R>() {
            let request: R = serde_json::from_str(self.json).expect("the page sends well-formed requests");
            let host =
                WorkerHost { clock: scope().performance().expect("a worker has a clock"), last_report: None.into() };
            let answer = SESSION.with_borrow_mut(|session| request.answer(session, &host));
            self.answer = Some(serde_json::to_string(&answer).expect("answers are plain data"));
        }
    }
}

/// `visit_more` offers the message to the requests that only this module has.
pub fn receive(message: &str, visit_more: fn(&mut Incoming)) {
    let (name, json) = message.split_once('\n').expect("a request begins with its name");
    let mut incoming = Incoming { name, json, answer: None };
    view::each_request(&mut incoming);
    visit_more(&mut incoming);
    send(protocol::ANSWER, &incoming.answer.unwrap_or_else(|| panic!("this module has no request {name}")));
}

pub fn start() {
    std::panic::set_hook(Box::new(|panic| send(protocol::PANIC, &panic.to_string())));
}
