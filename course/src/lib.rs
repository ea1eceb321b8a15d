//! The examples, courses, and the marking of answers. `docs/teaching.md` has the formats.

mod course;
mod examples;
#[cfg(feature = "folder")]
mod folder;
pub mod marking;
mod written;

pub use course::{Course, EXERCISE, Lesson, START, Step, Week};
pub use examples::{EXAMPLES, Example};

use std::sync::LazyLock;

/// The one under `static/lessons`.
pub static COURSE: LazyLock<Course> = LazyLock::new(|| {
    let gathered = include_str!(concat!(env!("OUT_DIR"), "/lessons.json"));
    written::read(gathered).unwrap_or_else(|fault| panic!("{fault}"))
});

pub fn lessons() -> impl Iterator<Item = &'static Lesson> {
    COURSE.lessons()
}

pub fn lesson(name: &str) -> Option<&'static Lesson> {
    COURSE.lesson(name)
}

#[cfg(feature = "folder")]
impl Course {
    pub fn of_folder(folder: &std::path::Path) -> Result<Self, String> {
        written::read(&folder::gather(folder)?.to_string())
    }
}
