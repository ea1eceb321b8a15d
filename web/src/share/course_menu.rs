//! The lessons of each course with what has been passed, and the way to a teacher's tools.

use super::composer::Composer;
use super::marking::Marking;
use super::navigation::Navigation;
use super::progress::{HandingIn, Passed};
use super::{close_popover, courses, lesson, use_navigation};
use crate::components::controls::is_sure;
use crate::words::counted;
use unspool_course::{Course, Lesson};
use yew::prelude::*;

fn listing(course: &Course, passed: &Passed, navigation: &Navigation, remove: Option<Callback<()>>) -> Html {
    let is_passed = |lesson: &Lesson| Some(passed.has(lesson.exercise()?.exercise.as_ref()?));
    let entry = |entry: &Lesson| {
        let title = html! {
            <>
                {&entry.title}
                if is_passed(entry) == Some(true) { <span class="passed" role="img" aria-label=", passed">{" ✓"}</span> }
            </>
        };
        html! { <li onclick={|_| close_popover("course")}>{lesson::link(navigation, entry, entry.first_step(), "", title)}</li> }
    };
    let exercises = Vec::from_iter(course.lessons().filter_map(is_passed));
    let tally =
        format!("{} of {} passed", exercises.iter().filter(|&&it| it).count(), counted(exercises.len(), "exercise"));
    html! {
        <section aria-label={course.title.clone()}>
            <div class="course-head">
                <h2>{&course.title}</h2>
                <span class="faint">{&course.about}</span>
                <span class="spacer" />
                if !exercises.is_empty() { <span class="tally">{tally}</span> }
                if let Some(remove) = remove { <button class="quiet" onclick={remove.reform(drop)}>{"Remove"}</button> }
            </div>
            <div class="weeks">
                for week in &course.weeks { <div><h3>{&week.title}</h3><ol>{for week.lessons.iter().map(entry)}</ol></div> }
            </div>
        </section>
    }
}

#[component]
pub fn CourseMenu() -> Html {
    let navigation = use_navigation();
    // Nothing is read until it is first wanted, and then again at each opening.
    let openings = use_state(|| 0_u32);
    let contents = use_memo(*openings, |&openings| (openings > 0).then(|| (courses::all(), Passed::read())));
    let refresh = Callback::from({
        let openings = openings.clone();
        move |()| openings.set(*openings + 1)
    });
    let remove = |id: String, title: &str| {
        let question = format!("Remove “{title}” from this browser? Your answers stay, and its link brings it back.");
        refresh.reform(move |()| {
            if is_sure(&question) {
                courses::remove(&id);
            }
        })
    };
    let tool = |id: &'static str, title: &str| {
        html! { <button popovertarget={id} onclick={|_| close_popover("course")}>{title}</button> }
    };
    html! {
        <>
            <button popovertarget="course" onclick={refresh.reform(drop)}>{"Course"}</button>
            <nav id="course" class="menu" popover="auto" aria-label="Course">
                if let Some((courses, passed)) = &*contents {
                    for (id, course) in courses {
                        {listing(course, passed, &navigation, (!id.is_empty()).then(|| remove(id.clone(), &course.title)))}
                    }
                    <div class="course-foot">
                        <HandingIn />
                        <div class="choices">
                            <span class="faint">{"For teachers"}</span>
                            {tool("composer", "Put a course together")}
                            {tool("marking", "Mark answers")}
                        </div>
                    </div>
                }
            </nav>
            if contents.is_some() { <Composer /><Marking /> }
        </>
    }
}
