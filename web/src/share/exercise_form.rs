//! What a teacher has typed towards an exercise, and the exercise that comes of it.

use super::judging::judge;
use super::links;
use crate::state::{Job, Language, State};
use crate::tabs::{Tab, without_own_rules};
use serde::{Deserialize, Serialize};
use unspool_core::exercise::{Answer, answers_in};
use unspool_core::link::{Asks, BEGIN_ANSWER, Claim, END_ANSWER, Exercise, Settings, Variant};

/// The names are part of the format of drafts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExerciseForm {
    pub task: String,
    pub asks: Asks,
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
        let filled = |Exercise { task, starter, files, asks, forbid, claims, variants, .. }| Self {
            task,
            asks,
            lines: String::new(),
            starts: [&starter]
                .into_iter()
                .chain(files.iter().map(|it| &it.source))
                .flat_map(|it| answers_in(it))
                .collect(),
            forbid: forbid.join(", "),
            claims,
            variants,
        };
        let fresh = || Self { forbid: "assume, exit".into(), ..Self::default() };
        state.exercise_form.clone().or_else(|| state.exercise.as_deref().cloned().map(filled)).unwrap_or_else(fresh)
    }

    /// The state holds the teacher's answer, which must pass, and which the exercise leaves out.
    pub async fn set(&self, state: &State) -> Result<State, Refusal> {
        if self.task.trim().is_empty() {
            return Err(String::from("Write the task first.").into());
        }
        let (job, mut link) = (&state.job, links::link_of(state));
        if self.asks.has_markers() && stretches_in(job) == 0 {
            link.source = marked(job, &self.lines)?;
        }
        let is_filled_in = |texts: [&String; 3]| texts.iter().any(|text| !text.is_empty());
        let variants = self
            .variants
            .iter()
            .filter(|it| self.asks.has_markers() && is_filled_in([&it.goal, &it.find, &it.replace]));
        let forbid = self.forbid.split([',', ' ']).filter(|word| self.asks.has_markers() && !word.is_empty());
        let mut exercise = Exercise {
            task: self.task.clone(),
            starter: link.source.clone(),
            files: link.files.clone(),
            asks: self.asks,
            compile: Settings::of(&job.compile),
            options: Settings::of(&if self.asks == Asks::Rule {
                without_own_rules(&job.options)
            } else {
                job.options.clone()
            }),
            claims: self.claims.iter().filter(|it| is_filled_in([&it.goal, &it.find, &it.with])).cloned().collect(),
            variants: variants.cloned().collect(),
            forbid: forbid.map(String::from).collect(),
            carried_over: job.carried_over,
        };
        let (answer, file) = (exercise.answer_in(&link), job.file_name());
        let Answer { source, files, .. } = exercise.answered_with(&self.starts);
        (exercise.starter, exercise.files) = (source, files);
        exercise.validate()?;
        if let Some(why) = objection(&exercise, &file, &answer).await? {
            let marked = (answer.source != *job.source).then_some(answer.source);
            return Err(Refusal { reason: format!("Your answer, in the editor, does not pass. {why}"), marked });
        }
        if objection(&exercise, &file, &exercise.starting_answer()).await?.is_none() {
            return Err(String::from(
                "What students begin with passes already. Change it, or add a goal that it misses.",
            )
            .into());
        }
        let tab = match self.asks {
            Asks::Annotations => Tab::Proof,
            Asks::Rule => Tab::Rewrites,
            Asks::Code | Asks::Run => Tab::Trace,
        };
        Ok(State { tab, ..links::state_of(&exercise.link_to(&file, &exercise.starting_answer())).0 })
    }
}

/// Of lines to edit.
pub fn stretches_in(job: &Job) -> usize {
    job.all_files().iter().map(|file| answers_in(&file.source).len()).sum()
}

async fn objection(exercise: &Exercise, file: &str, answer: &Answer) -> Result<Option<String>, String> {
    let judgement = judge(exercise, file, answer, &|_| ()).await;
    judgement.breakdown.clone().map_or(Ok(judgement.objection()), Err)
}
