//! Work coming into the page and leaving it: addresses, links, drafts, files, courses, exercises and marks.

mod address;
mod authoring;
mod composer;
mod course_menu;
mod courses;
mod downloads;
mod drafts;
mod embed;
mod exercise;
mod exercise_form;
mod files;
mod judging;
mod lesson;
mod links;
mod markdown;
mod marking;
mod navigation;
mod panel;
mod progress;

pub use address::Address;
pub use course_menu::CourseMenu;
pub use downloads::Downloads;
pub use drafts::{Drafts, storage};
pub use embed::{EmbedBar, is_embedded};
pub use exercise_form::ExerciseForm;
pub use files::{NewFile, OpenFile};
pub use lesson::Guide;
pub use navigation::{NavigationProvider, Notice, Start, use_navigation};
pub use panel::Share;

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

fn close_popover(id: &str) {
    let popover = gloo::utils::document().get_element_by_id(id);
    popover.map(|popover| popover.unchecked_into::<HtmlElement>().hide_popover());
}
