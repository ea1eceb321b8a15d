//! The list of lessons, and the pane that shows a lesson or an exercise next to the editor.

use super::exercise::ExercisePane;
use super::markdown::markdown;
use super::navigation::Navigation;
use super::{Address, close_popover, drafts, use_navigation};
use crate::state::{Action, State, use_store};
use unspool_course::{COURSE, EXERCISE, Lesson, START};
use web_sys::Element;
use yew::prelude::*;

fn link(navigation: &Navigation, lesson: &Lesson, step: &str, class: &'static str, text: Html) -> Html {
    let address = Address::lesson(lesson.name, step);
    let current = (address == navigation.address()).then_some("true");
    html! { <a {class} href={address.to_string()} aria-current={current} onclick={navigation.follow(address)}>{text}</a> }
}

#[component]
pub fn CourseMenu() -> Html {
    let navigation = use_navigation();
    // The lessons are read when they are first wanted.
    let opened = use_state_eq(|| false);
    let entry = |lesson: &Lesson| {
        let onclick = |_| close_popover("course");
        html! { <li {onclick}>{link(&navigation, lesson, START, "", html! { {&lesson.title} })}</li> }
    };
    let open = opened.setter();
    html! {
        <>
            <button popovertarget="course" onclick={move |_| open.set(true)}>{"Course"}</button>
            <nav id="course" class="menu" popover="auto" aria-label="Course">
                if *opened {
                    <p>{"Bounded model checking in five weeks. You need to know some C, and nothing else."}</p>
                    <div class="weeks">
                        for week in COURSE.iter() {
                            <div><h2>{week.title}</h2><ol>{for week.lessons.iter().map(entry)}</ol></div>
                        }
                    </div>
                }
            </nav>
        </>
    }
}

fn position_of(lesson: &Lesson) -> String {
    let within = |week: &unspool_course::Week| {
        let place = week.lessons.iter().position(|other| other.name == lesson.name)?;
        Some(format!("{} · {} of {}", week.title, place + 1, week.lessons.len()))
    };
    COURSE.iter().find_map(within).unwrap_or_default()
}

fn onward(navigation: &Navigation, lesson: &Lesson, in_exercise: bool) -> Html {
    let next = unspool_course::lessons().skip_while(|other| other.name != lesson.name).nth(1);
    let name = lesson.name;
    let resume = navigation.follow_to(move || drafts::answer_to(name).unwrap_or(Address::lesson(name, EXERCISE)));
    html! {
        <nav class="onward" aria-label="Lessons">
            if in_exercise {
                {link(navigation, lesson, START, "", html! { {"Back to the lesson"} })}
            } else {
                if lesson.steps.contains_key(EXERCISE) {
                    <a class="button" href={Address::lesson(name, EXERCISE).to_string()} onclick={resume}>{"Do the exercise"}</a>
                }
                if navigation.address() != Address::lesson(lesson.name, START) {
                    {link(navigation, lesson, START, "", html! { {"Back to the first program"} })}
                }
            }
            if let Some(next) = next { {link(navigation, next, START, "", html! { <>{"Next: "}{&next.title}</> })} }
        </nav>
    }
}

#[component]
pub fn Guide() -> Html {
    let (store, navigation) = (use_store(), use_navigation());
    let pane = use_node_ref();
    use_effect_with((store.lesson.clone(), store.exercise.is_some()), {
        let pane = pane.clone();
        move |_| pane.cast::<Element>().into_iter().for_each(|pane| pane.set_scroll_top(0))
    });

    let lesson = store.lesson.as_deref().and_then(unspool_course::lesson);
    let (title, body) = match (&store.exercise, lesson) {
        (Some(exercise), _) => {
            let title = lesson.map_or("Exercise".into(), |lesson| format!("Exercise: {}", lesson.title));
            (title, html! { <ExercisePane exercise={exercise.clone()} /> })
        }
        (None, Some(lesson)) => {
            let step = |step: &str, text| Some(link(&navigation, lesson, step, "step", text));
            (lesson.title.clone(), markdown(&lesson.text, &step))
        }
        (None, None) => return html! {},
    };
    let close = {
        let (store, navigation) = (store.clone(), navigation.clone());
        move |_| {
            let closed = Action::Load(Box::new(State { lesson: None, exercise: None, ..(*store).clone() }));
            // The draft keeps its exercise, and the program goes on in another.
            if store.exercise.is_some() { navigation.begin(closed) } else { store.dispatch(closed) }
        }
    };
    html! {
        <section class="guide" aria-label="Lesson" tabindex="0" ref={pane}>
            <div class="guide-head">
                <span class="faint">{lesson.map(position_of)}</span>
                <button class="quiet" onclick={close}>{"Close"}</button>
            </div>
            <h2>{title}</h2>
            {body}
            if let Some(lesson) = lesson { {onward(&navigation, lesson, store.exercise.is_some())} }
        </section>
    }
}
