//! The page and its checker's worker. They are one module, since they share much code and a first visit needs both.
//!
//! The page holds no checker logic: it asks a worker for the slices that are on screen.

mod app;
mod checker;
mod compiler;
mod components;
mod file_form;
mod focus;
mod glue;
mod pipeline;
mod project;
mod share;
mod state;
mod tabs;
mod theme;
mod words;
mod worker;

use wasm_bindgen::prelude::*;

fn main() {
    if web_sys::window().is_some() { show_page() } else { worker::start() }
}

#[wasm_bindgen]
pub fn receive(message: &str) {
    worker::receive(message, |_| {});
}

fn show_page() {
    theme::restore();
    let root = gloo::utils::document().create_element("div").expect("a div can be made");
    root.set_id("app");
    root.set_class_name(if share::is_embedded() { "embedded" } else { "" });
    gloo::utils::body().append_child(&root).expect("the body takes children");
    yew::Renderer::<app::App>::with_root(root).render();
}
