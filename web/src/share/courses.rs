//! The courses that this browser has: the one that is built in, and those that teachers have handed out.

use super::drafts::{storage, stored_under};
use super::is_embedded;
use std::cell::RefCell;
use unspool_course::{COURSE, Course, Lesson};

const PREFIX: &str = "unspool/course/";
const NOT_KEPT: &str =
    "This browser could not store the course. Open its link or its file again whenever you come back.";

thread_local! {
    /// By id. The names of their lessons begin with that and a dot.
    static OPENED: RefCell<Vec<(String, &'static Course)>> = RefCell::default();
}

fn take_up(id: &str, course: impl FnOnce() -> Option<Course>) -> Option<&'static Course> {
    if let Some(known) = OPENED.with_borrow(|opened| opened.iter().find(|it| it.0 == id).map(|it| it.1)) {
        return Some(known);
    }
    let mut course = course()?;
    for lesson in course.weeks.iter_mut().flat_map(|week| &mut week.lessons) {
        lesson.name = format!("{id}.{}", lesson.name);
        for step in lesson.steps.values_mut() {
            step.link.view = std::mem::take(&mut step.link.view).with("lesson", &lesson.name);
        }
    }
    let course = &*Box::leak(Box::new(course));
    OPENED.with_borrow_mut(|opened| opened.push((id.into(), course)));
    Some(course)
}

/// Each with its id. The one that is built in comes last, and has none.
pub fn all() -> Vec<(String, &'static Course)> {
    for (id, text) in stored_under(PREFIX) {
        take_up(&id, || Course::from_text(&text).ok());
    }
    OPENED.with_borrow(|opened| opened.iter().cloned().chain([(String::new(), &*COURSE)]).collect())
}

pub fn with_lesson(name: &str) -> Option<(&'static Course, &'static Lesson)> {
    let course = match name.split_once('.') {
        Some((id, _)) => take_up(id, || Course::from_text(&storage()?.get_item(&format!("{PREFIX}{id}")).ok()??).ok())?,
        None => &COURSE,
    };
    Some((course, course.lesson(name)?))
}

/// Keeps the course of a link, and gives its first lesson, with a warning if it is kept only until the tab closes.
pub fn open(fragment: &str) -> Result<(&'static Lesson, Option<String>), String> {
    let course = Course::unpack(fragment)?;
    course.validate()?;
    // A link ends in a checksum, so the id is the same in every browser.
    let id = String::from_iter(fragment.chars().rev().filter(char::is_ascii_alphanumeric).take(8));
    let store = || storage()?.set_item(&format!("{PREFIX}{id}"), &course.to_text()).ok();
    let warning = (!is_embedded() && store().is_none()).then(|| NOT_KEPT.into());
    Ok((take_up(&id, || Some(course)).and_then(|it| it.lessons().next()).expect("it is valid"), warning))
}

/// Its answers stay.
pub fn remove(id: &str) {
    storage().map(|storage| storage.remove_item(&format!("{PREFIX}{id}")));
    OPENED.with_borrow_mut(|opened| opened.retain(|it| it.0 != id));
}
