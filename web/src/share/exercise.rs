//! An exercise's task, and the judging of the answer in the editor.

use super::judging::{Judgement, Missed, is_clang_free, judge};
use super::markdown::markdown;
use super::use_navigation;
use crate::components::with_code;
use crate::pipeline::{Task, use_pipeline};
use crate::state::{Action, Job, State, use_store};
use std::rc::Rc;
use unspool_core::exercise::described;
use unspool_core::link::{BEGIN_ANSWER, END_ANSWER, Exercise};
use yew::prelude::*;

/// The job as the author set it.
fn starting_job(exercise: &Exercise, job: &Job) -> Job {
    let (compile, options) = (exercise.compile.read().0, exercise.options.read().0);
    Job {
        source: exercise.starter.as_str().into(),
        compile,
        options,
        carried_over: exercise.carried_over,
        ..job.clone()
    }
}

fn goal(goal: &str, outcome: Option<&Result<(), Missed>>) -> Html {
    let (class, mark, name) = match outcome {
        Some(Ok(())) => ("met", "✓", "Met:"),
        Some(Err(_)) => ("missed", "✕", "Missed:"),
        None => ("open", "○", "Not tried:"),
    };
    html! {
        <li {class}>
            <span role="img" aria-label={name}>{mark}</span>
            <div>
                {with_code(goal)}
                if let Some(Err(Missed { reason, counterexample, .. })) = outcome {
                    <p class="faint">{with_code(reason)}</p>
                    if let Some(address) = counterexample {
                        <a href={address.url(false)} target="_blank">{"Step through it in a new tab"}</a>
                    }
                }
            </div>
        </li>
    }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub exercise: Rc<Exercise>,
}

#[component]
pub fn ExercisePane(Props { exercise }: &Props) -> Html {
    let (store, pipeline, navigation) = (use_store(), use_pipeline(), use_navigation());
    // A judgement stands for as long as the answer is the one that was judged.
    let subject = (exercise.clone(), store.job.source.clone());
    let latest = use_state(|| None::<((Rc<Exercise>, Rc<str>), Judgement)>);
    let judgement = latest.as_ref().filter(|(judged, _)| *judged == subject).map(|(_, judgement)| judgement);
    let judging = judgement.is_some_and(|judgement| !judgement.finished);
    let goals = use_memo(exercise.clone(), |exercise| exercise.goals());

    use_effect_with((judging && is_clang_free(&pipeline)).then(|| subject.clone()), {
        let (job, latest) = (store.job.clone(), latest.setter());
        move |subject| {
            let task = subject.clone().map(|subject| {
                Task::spawn(async move {
                    let show = |judgement: &Judgement| latest.set(Some((subject.clone(), judgement.clone())));
                    show(&judge(&subject.0, &job, &show).await);
                })
            });
            move || drop(task)
        }
    });

    let (result, sentence) = match judgement {
        None if goals.len() == 1 => ("none", ""),
        None => ("none", "The verdict under the editor covers only the first goal. The judge tries them all."),
        Some(Judgement { finished: false, .. }) => ("running", "Judging…"),
        Some(Judgement { breakdown: Some(why), .. } | Judgement { refusal: Some(why), .. }) => ("failed", why.as_str()),
        Some(judgement) if judgement.objection().is_none() => ("passed", "Passed. Share makes a link to your answer."),
        Some(_) => ("failed", "Not yet."),
    };
    let forbidden: Vec<String> = exercise.forbid.iter().map(|word| described(word)).collect();
    let ask = {
        let latest = latest.setter();
        move |_| latest.set(Some((subject.clone(), Judgement::default())))
    };
    let restart = {
        let (exercise, store) = (exercise.clone(), store.clone());
        move |_| {
            let job = starting_job(&exercise, &store.job);
            let (lesson, exercise) = (store.lesson.clone(), store.exercise.clone());
            let state = State { job, tab: store.tab, lesson, exercise, ..State::default() };
            if state.job != store.job {
                navigation.begin(Action::Load(Box::new(state)));
            }
        }
    };
    html! {
        <>
            {markdown(&exercise.task, &|_, _| None)}
            <p class="faint">
                {with_code(&format!("Write between `{BEGIN_ANSWER}` and `{END_ANSWER}`. The other lines are locked."))}
                if !forbidden.is_empty() { {with_code(&format!(" Not allowed: {}.", forbidden.join(", ")))} }
            </p>
            <ul class="goals" aria-label="Goals">
                for (place, text) in goals.iter().enumerate() { {goal(text, judgement.and_then(|it| it.outcomes.get(place)))} }
            </ul>
            <div class="choices">
                <button class="primary" onclick={ask}>{"Judge my answer"}</button>
                <button onclick={restart}>{"Start again"}</button>
            </div>
            <p class="result" aria-live="polite" data-result={result}>{with_code(sentence)}</p>
        </>
    }
}
