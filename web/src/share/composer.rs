//! The form in which a teacher puts a course together. It is saved at every change.

use super::drafts::{random_id, storage};
use super::panel::Copyable;
use super::{Address, courses, links};
use crate::components::controls::{is_sure, lines_of, select, text_of};
use crate::components::with_code;
use crate::glue;
use crate::state::{State, use_store};
use crate::words::file_name;
use std::rc::Rc;
use unspool_core::link::Link;
use unspool_course::{Course, EXERCISE, Lesson, START, Week};
use yew::prelude::*;

const KEY: &str = "unspool/course-draft";
const NOT_SAVED: &str = "This browser cannot store the course. Save it as a file before you leave.";

fn stored() -> Option<Course> {
    Course::from_text(&storage()?.get_item(KEY).ok()??).ok()
}

fn blank() -> Course {
    Course { weeks: vec![Week { title: "Week 1".into(), lessons: Vec::new() }], ..Course::default() }
}

#[derive(Clone)]
struct Form {
    course: UseStateHandle<Course>,
    problem: UseStateHandle<Option<String>>,
}

/// What the editor holds for a lesson to take.
struct Offer {
    program: Rc<Link>,
    exercise: Option<Rc<Link>>,
}

type Change<T> = Rc<dyn Fn(&mut Course, T)>;

impl Form {
    fn change<T: 'static>(&self, change: Change<T>) -> Callback<T> {
        let form = self.clone();
        Callback::from(move |value| {
            // Another tab may have changed it, and then the places in this one mean nothing.
            if let Some(theirs) = stored()
                .filter(|it| it.to_text() != form.course.to_text() && form.problem.as_deref() != Some(NOT_SAVED))
            {
                form.problem.set(Some("Another tab has changed the course. This is how it is now.".into()));
                return form.course.set(theirs);
            }
            let mut course = (*form.course).clone();
            change(&mut course, value);
            let saved = storage().and_then(|storage| storage.set_item(KEY, &course.to_text()).ok());
            form.problem.set(saved.is_none().then(|| NOT_SAVED.into()));
            form.course.set(course);
        })
    }

    fn line(&self, label: &'static str, value: &str, change: Change<String>) -> Html {
        let oninput = self.change(change).reform(text_of);
        html! { <label class="field"><span>{label}</span><input type="text" value={value.to_owned()} {oninput} /></label> }
    }

    fn button(&self, label: &'static str, is_enabled: bool, change: Change<()>) -> Html {
        html! { <button disabled={!is_enabled} onclick={self.change(change).reform(drop)}>{label}</button> }
    }

    fn lesson(&self, week: usize, place: usize, offer: &Offer) -> Html {
        let lesson = &self.course.weeks[week].lessons[place];
        let write = self.change(Rc::new(move |course, text| course.weeks[week].lessons[place].text = text));
        let oninput = write.reform(lines_of);
        let step = |label: &'static str, step: &'static str, take: &'static str, link: Option<Rc<Link>>| {
            let is_enabled = link.is_some();
            let change: Change<()> = Rc::new(move |course, ()| {
                course.weeks[week].lessons[place]
                    .steps
                    .extend(link.as_deref().map(|link| (step.into(), link.clone().into())))
            });
            let file = lesson.steps.get(step).map_or("none", |step| &step.link.file);
            html! { <div class="field"><span>{label}</span><code>{file}</code>{self.button(take, is_enabled, change)}</div> }
        };
        let move_up: Change<()> = Rc::new(move |course, ()| match place.checked_sub(1) {
            Some(above) => course.weeks[week].lessons.swap(above, place),
            None => {
                let lesson = course.weeks[week].lessons.remove(0);
                course.weeks[week - 1].lessons.push(lesson);
            }
        });
        let remove: Change<()> = Rc::new(move |course, ()| {
            if is_sure("Remove this lesson from the course?") {
                course.weeks[week].lessons.remove(place);
            }
        });
        html! {
            <fieldset key={lesson.name.clone()}>
                <legend>{format!("Lesson {}.{}", week + 1, place + 1)}</legend>
                {self.line("Lesson title", &lesson.title, Rc::new(move |course, it| course.weeks[week].lessons[place].title = it))}
                <label class="field">
                    <span>{"Text"}</span><textarea rows="3" placeholder="In Markdown" value={lesson.text.clone()} {oninput} />
                </label>
                {step("Program", START, "Take the editor's program", Some(offer.program.clone()))}
                {step("Exercise", EXERCISE, "Take the editor's exercise", offer.exercise.clone())}
                <div class="choices">{self.button("Move up", week + place > 0, move_up)}{self.button("Remove", true, remove)}</div>
            </fieldset>
        }
    }

    fn week(&self, week: usize, offer: &Offer) -> Html {
        let Week { title, lessons } = &self.course.weeks[week];
        let add = self.change(Rc::new(move |course: &mut Course, lesson: Lesson| {
            course.weeks[week].lessons.push(Lesson { name: random_id(), ..lesson })
        }));
        let known = Vec::from_iter(courses::all().into_iter().flat_map(|it| it.1.lessons()));
        let choices = known.iter().map(|&it| (Some(it.name.clone()), it.title.clone()));
        let copy = add.filter_reform(|name: Option<String>| Some(courses::with_lesson(&name?)?.1.clone()));
        html! {
            <section>
                {self.line("Week title", title, Rc::new(move |course, title| course.weeks[week].title = title))}
                <div class="lessons">{for (0..lessons.len()).map(|place| self.lesson(week, place, offer))}</div>
                <div class="choices">
                    <button onclick={add.reform(|_| Lesson::default())}>{"Add a lesson"}</button>
                    {select("Or copy", [(None, "Choose one…".into())].into_iter().chain(choices), &None, Callback::from(move |name| _ = copy.emit(name)))}
                    if lessons.is_empty() { {self.button("Remove the week", true, Rc::new(move |course, ()| drop(course.weeks.remove(week))))} }
                </div>
            </section>
        }
    }
}

/// With the names that its author gave the lessons.
fn as_written(course: &Course) -> Course {
    let mut course = course.clone();
    for lesson in course.weeks.iter_mut().flat_map(|week| &mut week.lessons) {
        lesson.name = lesson.name.rsplit('.').next().unwrap_or_default().into();
    }
    course
}

#[component]
pub fn Composer() -> Html {
    let (store, is_open) = (use_store(), use_state_eq(|| false));
    let form = Form { course: use_state(|| stored().unwrap_or_else(blank)), problem: use_state(|| None) };
    let made = use_state(|| None::<(Course, String)>);
    let ontoggle = {
        let is_open = is_open.setter();
        move |event: Event| {
            is_open.set(event.target_unchecked_into::<web_sys::Element>().matches(":popover-open") == Ok(true))
        }
    };
    if !*is_open {
        return html! { <section id="composer" class="menu authoring" popover="auto" aria-label="Put a course together" {ontoggle} /> };
    }
    let offer = Offer {
        program: links::link_of(&State { exercise: None, lesson: None, ..(*store).clone() }).into(),
        exercise: links::start_of(&store).map(Rc::new),
    };
    let make = {
        let (form, made) = (form.clone(), made.setter());
        let too_large = |_| "A course holds at most 1 MiB of text. Split it in two.".into();
        move |_| match form.course.validate().and_then(|()| form.course.pack().map_err(too_large)) {
            Ok(fragment) => made.set(Some(((*form.course).clone(), Address::Course(fragment).url(false)))),
            Err(problem) => form.problem.set(Some(problem)),
        }
    };
    let save = {
        let course = form.course.clone();
        move |_| glue::download(&file_name(&course.title, Course::SUFFIX), "application/json", &course.to_text())
    };
    let begin = form.change(Rc::new(|course: &mut Course, id: Option<String>| {
        let other =
            courses::all().into_iter().find(|it| Some(&it.0) == id.as_ref()).map_or_else(blank, |it| as_written(it.1));
        if course.lessons().next().is_none()
            || is_sure("Replace the course in this form? Save it as a file first to keep it.")
        {
            *course = other;
        }
    }));
    let others = courses::all().into_iter().map(|(id, course)| (Some(id), course.title.clone()));
    let starts =
        [(None, "Choose one…".into()), (Some(" ".into()), "An empty course".to_owned())].into_iter().chain(others);
    let add_week: Change<()> = Rc::new(|course, ()| {
        course.weeks.push(Week { title: format!("Week {}", course.weeks.len() + 1), lessons: Vec::new() })
    });
    html! {
        <section id="composer" class="menu authoring" popover="auto" aria-label="Put a course together" {ontoggle}>
            <h2>{"Put a course together"}</h2>
            <p class="faint">
                {"A lesson has a program, an exercise or both. Prepare each in the editor, an exercise under Share, and come \
                    back here to take it. This form is kept in your browser."}
            </p>
            {select("Begin from", starts, &None, begin)}
            {form.line("Course title", &form.course.title, Rc::new(|course, title| course.title = title))}
            for week in 0..form.course.weeks.len() { {form.week(week, &offer)} }
            <div class="choices">
                {form.button("Add a week", true, add_week)}
                <span class="spacer" />
                <button onclick={save}>{"Save as a file"}</button>
                <button class="primary" onclick={make}>{"Make the course's link"}</button>
            </div>
            if let Some(problem) = &*form.problem { <p role="alert">{with_code(problem)}</p> }
            if let Some((_, url)) = made.as_ref().filter(|it| it.0 == *form.course) { <Copyable label="Course link" text={url.clone()} /> }
        </section>
    }
}
