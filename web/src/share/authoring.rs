//! The form that turns the program into an exercise.

use super::use_navigation;
use crate::components::controls::text_of;
use crate::components::with_code;
use crate::state::{Action, Job, Language, State, use_store};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::link::{BEGIN_ANSWER, END_ANSWER, Exercise, Settings, Variant};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

/// The names are part of the format of drafts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExerciseForm {
    task: String,
    lines: String,
    forbid: String,
    variants: Vec<Variant>,
}

/// The source with markers around `lines`, which reads `7` or `7-9`.
fn marked(job: &Job, lines: &str) -> Result<String, String> {
    let mut source: Vec<String> = job.source.lines().map(String::from).collect();
    let (first, last) = lines.split_once(['-', '–']).unwrap_or((lines, lines));
    let range = first.trim().parse::<usize>().ok().zip(last.trim().parse::<usize>().ok());
    let (first, last) = range
        .filter(|&(first, last)| 1 <= first && first <= last && last <= source.len())
        .ok_or_else(|| format!("Give the lines to edit as `7` or `7-9`, between 1 and {}.", source.len()))?;
    let indent: String = source[first - 1].chars().take_while(|it| it.is_whitespace()).collect();
    let comment = if job.language == Language::C { "//" } else { ";" };
    source.insert(last, format!("{indent}{comment} {END_ANSWER}"));
    source.insert(first - 1, format!("{indent}{comment} {BEGIN_ANSWER}"));
    Ok(source.join("\n") + "\n")
}

impl ExerciseForm {
    fn of(state: &State) -> Self {
        let filled = |Exercise { task, forbid, variants, .. }| Self {
            task,
            lines: String::new(),
            forbid: forbid.join(", "),
            variants,
        };
        state.exercise_form.clone().or_else(|| state.exercise.as_deref().cloned().map(filled)).unwrap_or_default()
    }

    fn apply(&self, job: &Job) -> Result<State, String> {
        if self.task.trim().is_empty() {
            return Err("Write the task first.".into());
        }
        let exercise = Exercise {
            task: self.task.clone(),
            starter: if job.source.contains(BEGIN_ANSWER) { job.source.to_string() } else { marked(job, &self.lines)? },
            compile: Settings::of(&job.compile),
            options: Settings::of(&job.options),
            variants: self.variants.iter().filter(|&variant| *variant != Variant::default()).cloned().collect(),
            forbid: self.forbid.split([',', ' ']).filter(|word| !word.is_empty()).map(String::from).collect(),
            carried_over: job.carried_over,
        };
        exercise.validate()?;
        let job = Job { source: exercise.starter.as_str().into(), ..job.clone() };
        Ok(State { job, tab: crate::tabs::Tab::Trace, exercise: Some(Rc::new(exercise)), ..State::default() })
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_made: Callback<State>,
}

#[component]
pub fn Authoring(props: &Props) -> Html {
    let (store, navigation) = (use_store(), use_navigation());
    let (form, problem) = (Rc::new(ExerciseForm::of(&store)), use_state(|| None));

    type Change = Box<dyn Fn(&mut ExerciseForm, String)>;
    let change = |change: Change| {
        let (form, store) = (form.clone(), store.dispatcher());
        Callback::from(move |text| {
            let mut changed = (*form).clone();
            change(&mut changed, text);
            store.dispatch(Action::FillIn(changed));
        })
    };
    let field = |label: &str, hint: &'static str, value: &String, on_change: Callback<String>| {
        html! {
            <label class="field">
                <span>{label}</span>
                <input type="text" spellcheck="false" placeholder={hint} value={value.clone()} oninput={on_change.reform(text_of)} />
            </label>
        }
    };
    let variant = |(at, Variant { goal, find, replace }): (usize, &Variant)| {
        html! {
            <fieldset>
                <legend>{format!("Faulty variant {}", at + 1)}</legend>
                {field("Goal", "It catches an off-by-one", goal, change(Box::new(move |form, it| form.variants[at].goal = it)))}
                {field("Replace", "i < n", find, change(Box::new(move |form, it| form.variants[at].find = it)))}
                {field("With", "i <= n", replace, change(Box::new(move |form, it| form.variants[at].replace = it)))}
            </fieldset>
        }
    };
    let task = change(Box::new(|form, it| form.task = it));
    let task = task.reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    let add = change(Box::new(|form, _| form.variants.push(Variant::default()))).reform(|_| String::new());
    let make = {
        let (form, store, problem, on_made) = (form.clone(), store.clone(), problem.setter(), props.on_made.clone());
        move |_| {
            let made = form.apply(&store.job).map(|state| {
                // The author's own draft stays as it is.
                navigation.begin(Action::Load(Box::new(state.clone())));
                on_made.emit(state);
            });
            problem.set(Some(made));
        }
    };
    html! {
        <details class="authoring">
            <summary>{"Set it as an exercise"}</summary>
            <p class="faint">
                {"An answer passes if it makes the program safe, and each faulty variant unsafe, under the present options."}
            </p>
            <label class="field">
                <span>{"Task"}</span><textarea rows="3" placeholder="In Markdown" value={form.task.clone()} oninput={task} />
            </label>
            if !store.job.source.contains(BEGIN_ANSWER) {
                {field("Lines to edit", "7-9", &form.lines, change(Box::new(|form, it| form.lines = it)))}
            }
            {field("Forbid", "assume, abort, exit", &form.forbid, change(Box::new(|form, it| form.forbid = it)))}
            {for form.variants.iter().enumerate().map(variant)}
            <div class="choices">
                <button onclick={add} disabled={form.variants.len() >= Exercise::MAX_VARIANTS}>{"Add a faulty variant"}</button>
                <button class="primary" onclick={make}>{"Make the link"}</button>
            </div>
            {match &*problem {
                Some(Err(problem)) => html! { <p role="alert">{with_code(problem)}</p> },
                Some(Ok(())) if store.exercise.is_some() => html! { <p>{"The link above now sets the exercise."}</p> },
                _ => html! {},
            }}
        </details>
    }
}
