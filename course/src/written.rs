//! From lessons as they are written in a folder to a course.

use crate::course::{Course, EXERCISE, Lesson, START, Step, Week};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use unspool_core::link::{Asks, Claim, Exercise, File, Link, Settings, Variant};
use unspool_core::view::Selection;
use unspool_core::{CompileOptions, FileId, Options, Position, WarningKind};

/// What `folder::gather` gives.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    title: String,
    #[serde(default)]
    about: String,
    weeks: Vec<Part>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    title: String,
    lessons: Vec<Written>,
}

#[derive(Deserialize)]
struct Written {
    name: String,
    head: Value,
    text: String,
    program: Vec<File>,
    starter: Option<Vec<File>>,
}

/// How a step differs from the start of its lesson. The front matter as a whole is that start.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Change {
    edit: Vec<(String, String)>,
    compile: Settings,
    options: Settings,
    tab: Option<String>,
    view: Settings,
    says: Vec<String>,
    warns: Option<WarningKind>,
    title: String,
    steps: BTreeMap<String, Change>,
    exercise: Option<Task>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Task {
    asks: Asks,
    compile: Settings,
    options: Settings,
    tab: Option<String>,
    view: Settings,
    claims: Vec<Claim>,
    variants: Vec<Variant>,
    forbid: Vec<String>,
    /// A text, or a list of them.
    solution: Value,
}

pub(crate) fn read(gathered: &str) -> Result<Course, String> {
    let Contents { title, about, weeks } =
        serde_json::from_str(gathered).map_err(|error| format!("in course.toml: {error}"))?;
    let lesson = |written: Written| written.lesson().map_err(|fault| format!("in {}.md: {fault}", written.name));
    let week = |Part { title, lessons }| {
        Ok(Week { title, lessons: lessons.into_iter().map(lesson).collect::<Result<_, String>>()? })
    };
    let course = Course { title, about, weeks: weeks.into_iter().map(week).collect::<Result<_, String>>()? };
    course.validate().map(|()| course)
}

/// So that the student sees what a step did.
fn first_changed_line(before: &[File], after: &[File]) -> Option<Position> {
    before.iter().zip(after).enumerate().find_map(|(place, (before, after))| {
        let line = before.source.lines().zip(after.source.lines()).position(|(before, after)| before != after)?;
        before.name.ends_with(".c").then(|| Position { file: FileId::nth(place), line: line as u32 + 1, column: 0 })
    })
}

fn known(link: Link) -> Result<Link, String> {
    match [link.compile.read::<CompileOptions>().1, link.options.read::<Options>().1].concat().first() {
        Some(name) => Err(format!("there is no option `{name}` with such a value")),
        None => Ok(link),
    }
}

impl Written {
    fn lesson(&self) -> Result<Lesson, String> {
        let start = Change::deserialize(&self.head).map_err(|error| error.to_string())?;
        let (text, task) = self.text.split_once("## Exercise\n").unwrap_or((&self.text, ""));
        let changes = start.steps.iter().map(|(name, change)| (&**name, change)).chain([(START, &start)]);
        let steps = changes.map(|(name, change)| Ok((name.into(), self.step(&start, change)?)));
        let (mut steps, mut solution) = (steps.collect::<Result<BTreeMap<_, _>, String>>()?, None);
        if let Some((written, starter)) = start.exercise.as_ref().zip(self.starter.as_ref()) {
            steps.insert(EXERCISE.into(), self.exercise(written, starter, task.trim())?.into());
            solution = match &written.solution {
                Value::String(text) => Some(vec![text.clone()]),
                list => Deserialize::deserialize(list).map_err(|error| format!("in `solution`: {error}"))?,
            };
        }
        Ok(Lesson { name: self.name.clone(), title: start.title, text: text.into(), steps, solution })
    }

    fn view(&self, tab: Option<&String>, more: &Settings) -> Settings {
        more.clone().with("lesson", &self.name).with("tab", tab.map_or("trace", String::as_str))
    }

    fn step(&self, start: &Change, change: &Change) -> Result<Step, String> {
        let mut files = self.program.clone();
        for (from, to) in &change.edit {
            let file = files.iter_mut().find(|it| it.source.contains(from));
            let file = file.ok_or_else(|| format!("the program has no `{from}` to edit"))?;
            file.source = file.source.replace(from, to);
        }
        let (changed, first) = (first_changed_line(&self.program, &files), files.remove(0));
        let mut link = Link::new(first.name, first.source);
        (link.files, link.compile, link.options) =
            (files, start.compile.and(&change.compile), start.options.and(&change.options));
        link.view = self.view(change.tab.as_ref().or(start.tab.as_ref()), &start.view.and(&change.view));
        if let Some(at) = changed {
            link.view =
                link.view.with("selection", Selection::Source { from: at, to: at }).with("shown-file", at.file.index());
        }
        Ok(Step { link: known(link)?, says: change.says.clone(), warns: change.warns })
    }

    fn exercise(&self, written: &Task, starter: &[File], task: &str) -> Result<Link, String> {
        if task.is_empty() {
            return Err("the task is missing; write it after a line `## Exercise`".into());
        }
        let exercise = Exercise {
            task: task.into(),
            starter: starter[0].source.clone(),
            files: starter[1..].into(),
            asks: written.asks,
            compile: written.compile.clone(),
            options: written.options.clone(),
            claims: written.claims.clone(),
            variants: written.variants.clone(),
            forbid: written.forbid.clone(),
            carried_over: false,
        };
        let mut link = exercise.link_to(&starter[0].name.replace(".exercise.", "."), &exercise.starting_answer());
        link.view = link.view.and(&self.view(written.tab.as_ref(), &written.view));
        known(link)
    }
}
