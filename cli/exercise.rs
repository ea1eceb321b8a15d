//! `unspool link --exercise`: sets a program as an exercise, once the judge has tried it.

use crate::input::Input;
use crate::judging::{Ruling, judge};
use crate::output;
use annotate_snippets::Level;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use unspool_core::exercise::Answer;
use unspool_core::link::{Exercise, Link};

/// The teacher's, and the file that it is or should be in.
pub struct Solution<'a> {
    pub texts: Option<&'a [String]>,
    pub file: &'a str,
}

fn note(text: &str) {
    anstream::eprint!("{}", output::render(Level::NOTE, text, &[], &[]));
}

fn objection(exercise: &Exercise, file: &str, answer: &Answer) -> Result<Option<String>> {
    Ok(match judge(exercise, file, answer, None)? {
        Ruling::Passed => None,
        Ruling::Failed(reason) => Some(reason),
        Ruling::OutOfTime => Some("The time limit was reached.".into()),
    })
}

/// What students begin with must not pass, and the solution must.
pub fn try_out(exercise: &Exercise, file: &str, solution: Solution) -> Result<()> {
    let is_a_task = objection(exercise, file, &exercise.starting_answer())?.is_some();
    ensure!(is_a_task, "what students begin with passes; add a claim or a variant that it misses");
    match solution.texts.map(|texts| objection(exercise, file, &exercise.answered_with(texts))).transpose()? {
        Some(Some(objection)) => bail!("the `solution` in {} does not pass. {objection}", solution.file),
        Some(None) => {}
        None => note(&format!("nothing shows that this can be passed; add a `solution` to {}", solution.file)),
    }
    Ok(())
}

/// A program that passes is the teacher's answer, and is handed out without it. Any other is what students begin with.
pub fn set(link: &mut Link, task: &Input) -> Result<()> {
    let unreadable = || format!("cannot read {}", task.name);
    let written: Value = serde_json::from_str(&task.edited_text()).with_context(unreadable)?;
    let solution: Option<Vec<String>> = match written["solution"].clone() {
        Value::String(lines) => Some(vec![lines]),
        list => serde_json::from_value(list).with_context(unreadable)?,
    };
    let mut exercise = Exercise {
        starter: link.source.clone(),
        files: link.files.clone(),
        compile: link.compile.clone(),
        options: link.options.clone(),
        ..serde_json::from_value(written).with_context(unreadable)?
    };
    ensure!(!exercise.task.trim().is_empty(), "{} has no `task`", task.name);
    exercise.validate().map_err(|problem| anyhow!(problem))?;
    if exercise.asks.has_markers() && objection(&exercise, &link.file, &exercise.starting_answer())?.is_none() {
        let empty = exercise.answered_with(&[]);
        ensure!(
            objection(&exercise, &link.file, &empty)?.is_some(),
            "an empty answer passes; add a claim or a variant that it misses"
        );
        (exercise.starter, exercise.files) = (empty.source, empty.files);
        note("the program passes, so the link leaves out its answer");
    } else {
        try_out(&exercise, &link.file, Solution { texts: solution.as_deref(), file: &task.name })?;
    }
    let view = link.view.clone();
    *link = exercise.link_to(&link.file, &exercise.starting_answer());
    link.view = link.view.and(&view);
    Ok(())
}
