//! `unspool link --exercise`: sets a program as an exercise, once the judge has tried it.

use crate::clang;
use crate::input::Input;
use crate::output::{self, Level, Rendered};
use crate::watch::Watch;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use unspool_core::exercise::{Judge, Trial, with_answers};
use unspool_core::link::{Exercise, Link};

/// Why an answer does not pass, if it does not.
type Objection = Option<String>;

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
        compile: link.compile.clone(),
        options: link.options.clone(),
        ..serde_json::from_value(written).with_context(unreadable)?
    };
    ensure!(!exercise.task.trim().is_empty(), "{} has no `task`", task.name);
    exercise.validate().map_err(|problem| anyhow!(problem))?;

    let note = |text: &str| anstream::eprint!("{}", output::render(Level::NOTE, text, &[], &[]));
    match (judge(&exercise, &link.file, &link.source)?, solution) {
        (None, _) => {
            exercise.starter = with_answers(&link.source, &[]);
            let is_a_task = judge(&exercise, &link.file, &exercise.starter)?.is_some();
            ensure!(is_a_task, "an empty answer passes; add a claim or a variant that it misses");
            note("the program passes, so the link leaves out its answer");
        }
        (Some(_), Some(solution)) => {
            if let Some(objection) = judge(&exercise, &link.file, &with_answers(&link.source, &solution))? {
                bail!("the `solution` in {} does not pass. {objection}", task.name);
            }
        }
        (Some(_), None) => note(&format!("nothing shows that this can be passed; add a `solution` to {}", task.name)),
    }
    link.source = exercise.starter.clone();
    link.exercise = Some(exercise);
    Ok(())
}

fn judge(exercise: &Exercise, file: &str, answer: &str) -> Result<Objection> {
    let trials = match exercise.trials(answer) {
        Ok(trials) => trials,
        Err(refusal) => return Ok(Some(refusal)),
    };
    for trial in std::iter::once(trials.conduct).chain(trials.goals) {
        let goal =
            if trial.goal.is_empty() { String::new() } else { format!("It misses the goal “{}”. ", trial.goal) };
        if let Some(objection) = try_one(trial, file)? {
            return Ok(Some(goal + &objection));
        }
    }
    Ok(None)
}

fn try_one(trial: Trial, file: &str) -> Result<Objection> {
    let (watch, is_formula) = (Watch::start(trial.options.timeout)?, file.ends_with(".smt2"));
    let out_of_time = || Some("The time limit was reached.".into());
    let ir = if is_formula || file.ends_with(".ll") {
        trial.source.clone()
    } else {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let path = folder.path().join(file).display().to_string();
        std::fs::write(&path, &trial.source).context("cannot write to a temporary folder")?;
        match clang::compile(&path, &trial.compile.clone().into(), &trial.options, &watch) {
            Ok(Some(compiled)) => compiled.ir,
            Ok(None) => return Ok(out_of_time()),
            Err(error) => return Ok(Some(format!("\n{}", error.downcast::<Rendered>()?.0.replace(&path, file)))),
        }
    };
    let outcome = watch.run(move |host| Judge { trial, ir, is_formula }.run(host));
    Ok(outcome.map_or_else(out_of_time, |outcome| outcome.err().map(|miss| miss.reason)))
}
