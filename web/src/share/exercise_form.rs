//! What a teacher has typed towards an exercise, and the exercise that comes of it.

use super::judging::judge;
use crate::state::{Job, Language, State};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::exercise::{answers_in, with_answers};
use unspool_core::link::{BEGIN_ANSWER, Claim, END_ANSWER, Exercise, Settings, Variant};

/// The names are part of the format of drafts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExerciseForm {
    pub task: String,
    pub lines: String,
    /// What students find in each stretch, in place of the teacher's answer.
    pub starts: Vec<String>,
    pub forbid: String,
    pub claims: Vec<Claim>,
    pub variants: Vec<Variant>,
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

pub struct Refusal {
    pub reason: String,
    /// The teacher's program with its markers, if the reason counts lines in that.
    pub marked: Option<String>,
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self { reason, marked: None }
    }
}

impl ExerciseForm {
    pub fn of(state: &State) -> Self {
        let filled = |Exercise { task, starter, forbid, claims, variants, .. }| Self {
            task,
            lines: String::new(),
            starts: answers_in(&starter),
            forbid: forbid.join(", "),
            claims,
            variants,
        };
        let fresh = || Self { forbid: "assume, exit".into(), ..Self::default() };
        state.exercise_form.clone().or_else(|| state.exercise.as_deref().cloned().map(filled)).unwrap_or_else(fresh)
    }

    /// The job holds the teacher's answer, which must pass, and which the exercise leaves out.
    pub async fn set(&self, job: &Job) -> Result<State, Refusal> {
        if self.task.trim().is_empty() {
            return Err(String::from("Write the task first.").into());
        }
        if !job.files.is_empty() {
            return Err(String::from("An exercise has one file.").into());
        }
        let answer =
            if answers_in(&job.source).is_empty() { marked(job, &self.lines)? } else { job.source.to_string() };
        let is_filled_in = |texts: [&String; 3]| texts.iter().any(|text| !text.is_empty());
        let exercise = Exercise {
            task: self.task.clone(),
            starter: with_answers(&answer, &self.starts),
            compile: Settings::of(&job.compile),
            options: Settings::of(&job.options),
            claims: self.claims.iter().filter(|it| is_filled_in([&it.goal, &it.find, &it.with])).cloned().collect(),
            variants: self
                .variants
                .iter()
                .filter(|it| is_filled_in([&it.goal, &it.find, &it.replace]))
                .cloned()
                .collect(),
            forbid: self.forbid.split([',', ' ']).filter(|word| !word.is_empty()).map(String::from).collect(),
            carried_over: job.carried_over,
        };
        exercise.validate()?;

        let with_source = |source: &str| Job { source: source.into(), ..job.clone() };
        if let Some(why) = objection(&exercise, &with_source(&answer)).await? {
            return Err(Refusal {
                reason: format!("Your answer, in the editor, does not pass. {why}"),
                marked: Some(answer),
            });
        }
        let job = with_source(&exercise.starter);
        if objection(&exercise, &job).await?.is_none() {
            return Err(String::from(
                "What students begin with passes already. Change it, or add a goal that it misses.",
            )
            .into());
        }
        Ok(State { job, tab: crate::tabs::Tab::Trace, exercise: Some(Rc::new(exercise)), ..State::default() })
    }
}

async fn objection(exercise: &Exercise, job: &Job) -> Result<Option<String>, String> {
    let judgement = judge(exercise, job, &|_| ()).await;
    judgement.breakdown.clone().map_or(Ok(judgement.objection()), Err)
}
