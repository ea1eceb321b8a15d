//! The workshop: a worker with the whole checker, in a module of its own that is fetched when it is first needed.

mod worker;

use unspool_core::exercise::Judge;
use unspool_core::view::{Visitor, each_further_request};
use wasm_bindgen::prelude::*;

fn main() {
    worker::start();
}

#[wasm_bindgen]
pub fn receive(message: &str) {
    worker::receive(message, |incoming| {
        each_further_request(incoming);
        incoming.visit::<Judge>();
    });
}
