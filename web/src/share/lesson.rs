//! The pane that shows a lesson or an exercise next to the editor.

use super::exercise::ExercisePane;
use super::markdown::markdown;
use super::navigation::Navigation;
use super::{Address, courses, drafts, use_navigation};
use crate::state::{Action, State, use_store};
use unspool_course::{Course, EXERCISE, Lesson, START};
use web_sys::Element;
use yew::prelude::*;

pub fn link(navigation: &Navigation, lesson: &Lesson, step: &str, class: &'static str, text: Html) -> Html {
    let address = Address::lesson(&lesson.name, step);
    let current = (address == navigation.address()).then_some("true");
    html! { <a {class} href={address.to_string()} aria-current={current} onclick={navigation.follow(address)}>{text}</a> }
}

fn position_of((course, lesson): (&Course, &Lesson)) -> String {
    let within = |week: &unspool_course::Week| {
        let place = week.lessons.iter().position(|other| other.name == lesson.name)?;
        Some(format!("{} · {} of {}", week.title, place + 1, week.lessons.len()))
    };
    course.weeks.iter().find_map(within).unwrap_or_default()
}

fn onward(navigation: &Navigation, (course, lesson): (&Course, &'static Lesson), in_exercise: bool) -> Html {
    let next = course.lessons().skip_while(|other| other.name != lesson.name).nth(1);
    let name = &*lesson.name;
    let resume = navigation.follow_to(move || drafts::answer_to(name).unwrap_or(Address::lesson(name, EXERCISE)));
    html! {
        <nav class="onward" aria-label="Lessons">
            if in_exercise {
                if lesson.first_step() == START { {link(navigation, lesson, START, "", html! { {"Back to the lesson"} })} }
            } else {
                if lesson.steps.contains_key(EXERCISE) {
                    <a class="button" href={Address::lesson(name, EXERCISE).to_string()} onclick={resume}>{"Do the exercise"}</a>
                }
                if navigation.address() != Address::lesson(&lesson.name, START) {
                    {link(navigation, lesson, START, "", html! { {"Back to the first program"} })}
                }
            }
            if let Some(next) = next { {link(navigation, next, next.first_step(), "", html! { <>{"Next: "}{&next.title}</> })} }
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

    let found = store.lesson.as_deref().and_then(courses::with_lesson);
    let lesson = found.map(|it| it.1);
    let (title, body) = match (&store.exercise, lesson) {
        (Some(exercise), _) => {
            let title = lesson.map_or("Exercise".into(), |lesson| format!("Exercise: {}", lesson.title));
            // A lesson with no program has nowhere else for its text.
            let text = lesson.filter(|it| it.first_step() == EXERCISE).map(|it| markdown(&it.text, &|_, _| None));
            (title, html! { <>{text}<ExercisePane exercise={exercise.clone()} /></> })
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
                <span class="faint">{found.map(position_of)}</span>
                <button class="quiet" onclick={close}>{"Close"}</button>
            </div>
            <h2>{title}</h2>
            {body}
            if let Some(found) = found { {onward(&navigation, found, store.exercise.is_some())} }
        </section>
    }
}
