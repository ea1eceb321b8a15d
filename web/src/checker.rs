//! A worker that runs the checker. Each check gets one of its own, so the last result can still be browsed while the
//! next is worked out, and dropping a `Checker` stops it whatever it is doing.

use crate::glue;
use crate::worker::protocol;
use futures::channel::oneshot;
use gloo::events::EventListener;
use js_sys::Promise;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use unspool_core::Progress;
use unspool_core::view::Request;
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent, Worker};
use yew::Callback;

thread_local! {
    /// A worker that is started before it is needed.
    static SPARE: RefCell<Option<Promise>> = const { RefCell::new(None) };
}

pub struct Checker {
    worker: Worker,
    mailbox: Rc<RefCell<Mailbox>>,
    _listeners: [EventListener; 2],
}

#[derive(Default)]
struct Mailbox {
    waiting: VecDeque<oneshot::Sender<String>>,
    death: Option<String>,
}

impl Mailbox {
    fn die(&mut self, cause: &str) {
        self.death.get_or_insert_with(|| cause.to_owned());
        self.waiting.clear();
    }
}

/// Why a worker gave no answer, as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Died(pub String);

pub fn read_answer<R: Request>(json: &str) -> Result<Option<R::Answer>, Died> {
    serde_json::from_str(json).map_err(|error| Died(format!("The checker's answer could not be read: {error}.")))
}

fn not_loaded(cause: String) -> Died {
    Died(format!("The checker could not be loaded: {cause}."))
}

impl Checker {
    pub fn warm_up() {
        SPARE.with_borrow_mut(|spare| drop(spare.get_or_insert_with(|| glue::start_checker(false)).clone()));
    }

    /// One that has every request, for a script or for work beside the check.
    pub async fn in_workshop(on_progress: Callback<Progress>) -> Result<Self, Died> {
        let (sender, receiver) = oneshot::channel();
        // If nobody waits any longer, the worker is dropped, and so ended.
        wasm_bindgen_futures::spawn_local(async {
            let started = glue::settle(glue::start_checker(true)).await.map_err(not_loaded);
            sender.send(started.map(|worker| Self::listen_to(worker.unchecked_into(), on_progress))).ok();
        });
        receiver.await.expect("the task always answers")
    }

    /// For the check of a program.
    pub async fn start(on_progress: Callback<Progress>) -> Result<Self, Died> {
        // The spare stays in its place until it is ready, so that giving up on the wait loses no worker.
        let worker = loop {
            Self::warm_up();
            let spare = SPARE.with_borrow(Clone::clone).expect("it was just started");
            let started = glue::settle(spare.clone()).await;
            if SPARE.with_borrow_mut(|current| current.take_if(|current| js_sys::Object::is(current, &spare))).is_some()
            {
                break started.map_err(not_loaded)?;
            }
        };
        Self::warm_up();
        Ok(Self::listen_to(worker.unchecked_into(), on_progress))
    }

    fn listen_to(worker: Worker, on_progress: Callback<Progress>) -> Self {
        let mailbox = Rc::<RefCell<Mailbox>>::default();
        let messages = EventListener::new(&worker, "message", {
            let mailbox = mailbox.clone();
            move |event| {
                let mut body = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
                match body.remove(0) {
                    protocol::PROGRESS => on_progress.emit(serde_json::from_str(&body).expect("the worker sends JSON")),
                    protocol::PANIC => mailbox.borrow_mut().die(&body),
                    tag => {
                        debug_assert_eq!(tag, protocol::ANSWER);
                        // Whoever asked may have lost interest.
                        mailbox.borrow_mut().waiting.pop_front().map(|asker| asker.send(body));
                    }
                }
            }
        });
        let errors = EventListener::new(&worker, "error", {
            let mailbox = mailbox.clone();
            move |event| mailbox.borrow_mut().die(&event.dyn_ref().map(ErrorEvent::message).unwrap_or_default())
        });
        Self { worker, mailbox, _listeners: [messages, errors] }
    }

    /// `None` if the worker has nothing of the kind, such as a trace when there is no counterexample.
    pub async fn ask<R: Request>(&self, request: &R) -> Result<Option<R::Answer>, Died> {
        read_answer::<R>(&self.exchange(protocol::name_of::<R>(), glue::json(request)).await?)
    }

    pub async fn exchange(&self, name: &str, json: String) -> Result<String, Died> {
        let (sender, receiver) = oneshot::channel();
        if self.mailbox.borrow().death.is_none() {
            self.mailbox.borrow_mut().waiting.push_back(sender);
            self.worker.post_message(&format!("{name}\n{json}").into()).expect("a string can be sent");
        } else {
            drop(sender);
        }
        receiver.await.map_err(|_| {
            let cause = self.mailbox.borrow().death.clone().unwrap_or_default();
            Died(format!(
                "The checker stopped unexpectedly, perhaps for lack of memory, and a new one has taken its place. \
                 Try a lower bound. It said: {cause}"
            ))
        })
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
