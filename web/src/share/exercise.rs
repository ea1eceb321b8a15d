//! An exercise's task, and the judging of the answer in the editor.

use super::markdown::markdown;
use super::use_navigation;
use crate::components::with_code;
use crate::pipeline::{Activity, Extent, Failure, Status, Task, run, use_pipeline};
use crate::state::{Action, Job, State, use_store};
use std::rc::Rc;
use unspool_core::link::{BEGIN_ANSWER, END_ANSWER, Exercise, Trial};
use yew::prelude::*;

/// For each trial, unless the author set a limit.
const TIMEOUT_SECONDS: f64 = 60.0;

#[derive(Clone, Default, PartialEq)]
struct Judgement {
    /// Why the answer was not tried at all.
    refusal: Option<String>,
    /// Of the trials so far.
    outcomes: Vec<Result<(), String>>,
    finished: bool,
}

/// The job as the author set it, with this source.
fn job_for(exercise: &Exercise, job: &Job, source: &str) -> Job {
    let (compile, options) = (exercise.compile.read().0, exercise.options.read().0);
    Job { source: source.into(), compile, options, carried_over: exercise.carried_over, ..job.clone() }
}

async fn try_one(exercise: &Exercise, job: &Job, trial: &Trial) -> Result<(), String> {
    let mut job = job_for(exercise, job, &trial.source);
    job.options.timeout.get_or_insert(TIMEOUT_SECONDS);
    match run(&job, Extent::Whole, Callback::noop()).await {
        Ok(run) => trial.judge(&run.summary.report),
        Err(Failure::Compile(compiled)) => {
            Err(compiled.errors().take(1).map(|error| format!("Line {}: {}", error.line, error.message)).collect())
        }
        Err(Failure::Rejected(error)) => Err(error.to_string()),
        Err(Failure::Download(cause)) => Err(format!("The C compiler could not be fetched ({cause}).")),
        Err(Failure::Died(died)) => Err(died.0),
        Err(_) => Err("The compiler did not finish. Try again.".into()),
    }
}

async fn judge(exercise: Rc<Exercise>, job: Job, show: impl Fn(Judgement)) {
    let mut judgement = Judgement::default();
    match exercise.trials(&job.source) {
        Err(refusal) => judgement.refusal = Some(refusal),
        Ok(trials) => {
            for trial in &trials {
                judgement.outcomes.push(try_one(&exercise, &job, trial).await);
                // A program that fails by itself would seem to catch every variant.
                if judgement.outcomes[0].is_err() {
                    break;
                }
                show(judgement.clone());
            }
        }
    }
    show(Judgement { finished: true, ..judgement });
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

    // Clang takes one job at a time, and the editor's comes first.
    let compiling = matches!(pipeline.status, Status::Working(activity) if !matches!(activity, Activity::Checking(_)));
    use_effect_with((judging && !compiling).then(|| subject.clone()), {
        let (job, latest) = (store.job.clone(), latest.setter());
        move |subject| {
            let task = subject.clone().map(|subject| {
                Task::spawn(judge(subject.0.clone(), job, move |judgement| {
                    latest.set(Some((subject.clone(), judgement)))
                }))
            });
            move || drop(task)
        }
    });

    let goal = |(place, goal): (usize, &str)| {
        let (class, mark, name, why) = match judgement.and_then(|judgement| judgement.outcomes.get(place)) {
            Some(Ok(())) => ("met", "✓", "Met:", None),
            Some(Err(why)) => ("missed", "✕", "Missed:", Some(why)),
            None => ("open", "○", "Not tried:", None),
        };
        html! {
            <li {class}>
                <span role="img" aria-label={name}>{mark}</span>
                <div>{goal}if let Some(why) = why { <p class="faint">{with_code(why)}</p> }</div>
            </li>
        }
    };
    let (result, sentence) = match judgement {
        None if exercise.goals().count() == 1 => ("none", ""),
        None => ("none", "The verdict under the editor covers only the first goal. The judge tries them all."),
        Some(Judgement { finished: false, .. }) => ("running", "Judging…"),
        Some(Judgement { refusal: Some(refusal), .. }) => ("failed", refusal.as_str()),
        Some(Judgement { outcomes, .. }) if outcomes.iter().all(Result::is_ok) => {
            ("passed", "Passed. Share makes a link to your answer.")
        }
        Some(_) => ("failed", "Not yet."),
    };
    let ask = {
        let latest = latest.setter();
        move |_| latest.set(Some((subject.clone(), Judgement::default())))
    };
    let restart = {
        let (exercise, store) = (exercise.clone(), store.clone());
        move |_| {
            let job = job_for(&exercise, &store.job, &exercise.starter);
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
                if !exercise.forbid.is_empty() { {with_code(&format!(" Not allowed: `{}`.", exercise.forbid.join("`, `")))} }
            </p>
            <ul class="goals" aria-label="Goals">{for exercise.goals().take(Exercise::MAX_VARIANTS + 2).enumerate().map(goal)}</ul>
            <div class="choices">
                <button class="primary" onclick={ask}>{"Judge my answer"}</button>
                <button onclick={restart}>{"Start again"}</button>
            </div>
            <p class="result" aria-live="polite" data-result={result}>{with_code(sentence)}</p>
        </>
    }
}
