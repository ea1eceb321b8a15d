//! Takes an answer through its trials, with the clang that is installed.

use crate::clang;
use crate::output::Rendered;
use crate::project::Project;
use crate::watch::Watch;
use anyhow::{Context, Result};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use unspool_core::exercise::{Answer, Judge, Trial};
use unspool_core::link::Exercise;
use unspool_core::{Language, is_header, safe_path};

pub enum Ruling {
    Passed,
    /// Says why.
    Failed(String),
    OutOfTime,
}

/// `seconds` is for all trials together. Without it each has its own limit.
pub fn judge(exercise: &Exercise, file: &str, answer: &Answer, seconds: Option<f64>) -> Result<Ruling> {
    let trials = match exercise.trials(answer) {
        Ok(trials) => trials,
        Err(refusal) => return Ok(Ruling::Failed(refusal)),
    };
    let (whole, mut compiled) = (seconds.map(|it| Watch::start(Some(it))).transpose()?, HashMap::new());
    for trial in std::iter::once(trials.conduct).chain(trials.goals) {
        let own = Watch::start(trial.options.timeout)?;
        let (watch, goal) = (whole.as_ref().unwrap_or(&own), trial.goal.clone());
        let key = (trial.source.clone(), trial.files.clone(), trial.compile.arguments(&trial.options, file, ""));
        let ir = match compiled.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => match compile(&trial, file, watch)? {
                Compiled::Ir(ir) => place.insert(ir),
                Compiled::Not(ruling) => return Ok(ruling),
            },
        }
        .clone();
        let is_formula = file.ends_with(".smt2");
        match watch.run(move |host| Judge { trial, ir, is_formula }.run(host)) {
            Some(Ok(())) => {}
            Some(Err(miss)) if !watch.expired() => return Ok(Ruling::Failed(miss.against(&goal))),
            _ => return Ok(Ruling::OutOfTime),
        }
    }
    Ok(Ruling::Passed)
}

enum Compiled {
    Ir(String),
    Not(Ruling),
}

fn compile(trial: &Trial, file: &str, watch: &Watch) -> Result<Compiled> {
    let extension = file.rsplit('.').next().unwrap_or_default();
    if trial.files.is_empty() && Language::of_extension(extension).is_some_and(|it| it != Language::C) {
        return Ok(Compiled::Ir(trial.source.clone()));
    }
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let (mut paths, mut arguments) = (Vec::new(), clang::Arguments::from(trial.compile.clone()));
    for (name, source) in
        [(file, &trial.source)].into_iter().chain(trial.files.iter().map(|it| (&*it.name, &it.source)))
    {
        let path = folder.path().join(safe_path(name));
        let parent = path.parent().expect("it is in the folder");
        let written = std::fs::create_dir_all(parent).and_then(|()| std::fs::write(&path, source));
        written.context("cannot write to a temporary folder")?;
        arguments.include.extend(is_header(name).then(|| parent.into()));
        paths.push(path);
    }
    Ok(match Project::read(&paths)?.compile(&arguments, &trial.options, watch) {
        Ok(compiled) => compiled.map_or(Compiled::Not(Ruling::OutOfTime), |it| Compiled::Ir(it.ir)),
        Err(error) => {
            let rendered = anstream::adapter::strip_str(&error.downcast::<Rendered>()?.0).to_string();
            let first = Vec::from_iter(rendered.lines().take(2).map(str::trim)).join(" ");
            let named = first.replace(&paths[0].display().to_string(), file);
            Compiled::Not(Ruling::Failed(
                named.replace(&format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR), ""),
            ))
        }
    })
}
