//! An exercise's task, and the judging of the answer in the editor.

use super::judging::{Judgement, Missed, is_clang_free, judge};
use super::markdown::markdown;
use super::progress::Passed;
use super::{is_embedded, links, use_navigation};
use crate::components::with_code;
use crate::pipeline::{Task, use_pipeline};
use crate::state::{Action, use_store};
use std::rc::Rc;
use unspool_core::exercise::{Answer, described};
use unspool_core::link::{Asks, BEGIN_ANSWER, END_ANSWER, Exercise};
use yew::prelude::*;

const NOT_KEPT: &str = "This browser could not store that you passed. Use Share to keep your answer.";

fn where_to_answer(asks: Asks) -> String {
    match asks {
        Asks::Code => format!("Write between `{BEGIN_ANSWER}` and `{END_ANSWER}`. The other lines are locked."),
        Asks::Annotations => {
            format!("Write annotations between `{BEGIN_ANSWER}` and `{END_ANSWER}`. The other lines are locked.")
        }
        Asks::Run => "Your answer is the run in the Trace tab. The program is locked.".into(),
        Asks::Rule => "Your answer is the rules of your own that are switched on. The program is locked.".into(),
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
    let answer = use_memo((exercise.clone(), store.job.clone(), store.chosen_run().cloned()), |(exercise, ..)| {
        exercise.answer_in(&links::link_of(&store))
    });
    let subject = (exercise.clone(), Answer::clone(&answer));
    let latest = use_state(|| None::<((Rc<Exercise>, Answer), Judgement)>);
    let judgement = latest.as_ref().filter(|(judged, _)| *judged == subject).map(|(_, judgement)| judgement);
    let judging = judgement.is_some_and(|judgement| !judgement.finished);
    let has_passed = use_memo((exercise.clone(), judging), |(exercise, _)| Passed::read().has(exercise));
    let goals = use_memo(exercise.clone(), |exercise| exercise.goals());

    use_effect_with((judging && is_clang_free(&pipeline)).then(|| subject.clone()), {
        let (state, latest, navigation) = ((*store).clone(), latest.setter(), navigation.clone());
        move |subject| {
            let task = subject.clone().map(|subject| {
                Task::spawn(async move {
                    let show = |judgement: &Judgement| latest.set(Some((subject.clone(), judgement.clone())));
                    let judgement = judge(&subject.0, &state.job.file_name(), &subject.1, &show).await;
                    if judgement.objection().is_none() && !is_embedded() && !Passed::add(&state, &subject.0) {
                        navigation.say(NOT_KEPT.into());
                    }
                    show(&judgement);
                })
            });
            move || drop(task)
        }
    });

    let (result, sentence) = match judgement {
        None if *has_passed => ("none", "You have passed this one, and that answer is kept."),
        None if goals.len() == 1 || !exercise.asks.has_markers() => ("none", ""),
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
        let store = store.clone();
        move |_| {
            let start = links::start_of(&store).map(|link| links::state_of(&link).0);
            if let Some(state) = start.filter(|it| (&it.job, it.chosen_run()) != (&store.job, store.chosen_run())) {
                navigation.begin(Action::Load(Box::new(state)));
            }
        }
    };
    html! {
        <>
            {markdown(&exercise.task, &|_, _| None)}
            <p class="faint">
                {with_code(&where_to_answer(exercise.asks))}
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
