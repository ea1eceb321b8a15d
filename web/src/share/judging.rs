//! Takes an answer through its trials, with clang and the checker in their workers.

use super::{Address, links};
use crate::checker::Checker;
use crate::compiler;
use crate::pipeline::{Activity, Failure, Pipeline, Status};
use crate::state::Language;
use unspool_core::exercise::{Answer, Judge, Miss, Trial};
use unspool_core::link::{Exercise, Link, Settings};
use yew::Callback;

#[derive(Clone, Default, PartialEq)]
pub struct Judgement {
    /// Why the answer was not admitted.
    pub refusal: Option<String>,
    /// What kept the judge from finishing. It says nothing about the answer.
    pub breakdown: Option<String>,
    /// Of the goals so far.
    pub outcomes: Vec<Result<(), Missed>>,
    pub finished: bool,
}

#[derive(Clone, PartialEq)]
pub struct Missed {
    pub goal: String,
    pub reason: String,
    /// Of a program that fails as the reason says.
    pub counterexample: Option<Address>,
}

impl Judgement {
    /// The first reason why it is no pass.
    pub fn objection(&self) -> Option<String> {
        let mut missed = self.outcomes.iter().filter_map(|outcome| outcome.as_ref().err());
        let missed = missed.next().map(|Missed { goal, reason, .. }| Miss::from(reason.clone()).against(goal));
        self.breakdown.clone().or(self.refusal.clone()).or(missed)
    }
}

/// Clang takes one job at a time, and the editor's comes first.
pub fn is_clang_free(pipeline: &Pipeline) -> bool {
    !matches!(pipeline.status, Status::Working(activity) if !matches!(activity, Activity::Checking(_)))
}

/// `file` is the name of the first. `show` is told of each goal that is decided.
pub async fn judge(exercise: &Exercise, file: &str, answer: &Answer, show: &dyn Fn(&Judgement)) -> Judgement {
    let mut judgement = Judgement::default();
    judgement.breakdown = go_through(exercise, file, answer, &mut judgement, show).await.err();
    Judgement { finished: true, ..judgement }
}

async fn go_through(
    exercise: &Exercise,
    file: &str,
    answer: &Answer,
    judgement: &mut Judgement,
    show: &dyn Fn(&Judgement),
) -> Result<(), String> {
    let trials = match exercise.trials(answer) {
        Ok(trials) => trials,
        Err(refusal) => {
            judgement.refusal = Some(refusal);
            return Ok(());
        }
    };
    let checker = Checker::in_workshop(Callback::noop()).await.map_err(|died| died.0)?;
    judgement.refusal = try_one(&trials.conduct, file, &checker).await?.err().map(|miss| miss.reason);
    if judgement.refusal.is_some() {
        return Ok(());
    }
    for trial in &trials.goals {
        let outcome = try_one(trial, file, &checker).await?.map_err(|Miss { reason, can_be_shown }| Missed {
            goal: trial.goal.clone(),
            reason,
            counterexample: can_be_shown.then(|| link_to(trial, file).pack().ok().map(Address::Link)).flatten(),
        });
        judgement.outcomes.push(outcome);
        if judgement.outcomes[0].is_err() {
            break;
        }
        show(judgement);
    }
    Ok(())
}

async fn try_one(trial: &Trial, file: &str, checker: &Checker) -> Result<Result<(), Miss>, String> {
    let job = links::state_of(&link_to(trial, file)).0.job;
    let ir = match job.is_compiled() {
        false => trial.source.clone(),
        true => match compiler::compile(&job, Callback::noop()).await {
            Ok(compiled) => compiled.ir.clone(),
            Err(Failure::Compile(compiled)) => {
                let first = compiled.errors().take(1).map(|error| format!("Line {}: {}", error.line, error.message));
                return Ok(Err(first.collect::<String>().into()));
            }
            Err(Failure::Download(cause)) => return Err(format!("The C compiler could not be fetched ({cause}).")),
            Err(_) => return Err("The compiler did not finish. Try again.".into()),
        },
    };
    let request = Judge { trial: trial.clone(), ir, is_formula: job.language == Language::Smt };
    Ok(checker.ask(&request).await.map_err(|died| died.0)?.expect("the judge always answers"))
}

fn link_to(trial: &Trial, file: &str) -> Link {
    let mut link = Link::new(file, &trial.source);
    link.files.clone_from(&trial.files);
    (link.compile, link.options) = (Settings::of(&trial.compile), Settings::of(&trial.options));
    (link.view, link.carried_over) = (Settings::default().with("tab", "trace"), trial.carried_over);
    link
}
