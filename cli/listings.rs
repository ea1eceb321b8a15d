//! Properties, loops, traces and coverage, laid out for reading.

use crate::output::without_controls;
use std::collections::BTreeMap;
use unspool_core::{Coverage, GoalStatus, Location, Outline, TraceStep};

const MOST_COLUMNS: usize = 6;
/// In characters.
const WIDEST_COLUMN: usize = 32;

fn place(location: &Location) -> String {
    format!("{}:{}", location.file.as_deref().unwrap_or("line").trim_start_matches("./"), location.line)
}

/// Each column but the last is as wide as its widest cell.
fn columns<Row: AsRef<[String]>>(rows: Vec<Row>) -> String {
    let widest = |at: usize| rows.iter().map(|row| row.as_ref()[at].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.first().map_or(0, |row| row.as_ref().len())).map(widest));
    let line =
        |row: &Row| String::from_iter(row.as_ref().iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")));
    without_controls(&String::from_iter(rows.iter().map(|row| line(row).trim_end().to_owned() + "\n")))
}

pub fn outline(outline: &Outline, with_properties: bool, with_loops: bool) -> String {
    let properties = outline.properties.iter().map(|it| [it.id.clone(), place(&it.location), it.description.clone()]);
    let loops = outline.loops.iter().map(|it| [it.id.clone(), place(&it.location), "loop".into()]);
    columns(properties.filter(|_| with_properties).chain(loops.filter(|_| with_loops)).collect())
}

pub fn trace(steps: &[TraceStep]) -> String {
    let row = |step: &TraceStep| {
        let indentation = "  ".repeat(step.depth.clamp(1, 12) - 1);
        [place(&step.location), indentation + &step.location.function, changes(step)]
    };
    columns(steps.iter().map(row).collect())
}

/// A column for each thread that runs. `source` gives the text of a line.
pub fn schedule(steps: &[TraceStep], source: impl Fn(&Location) -> String) -> String {
    let first_steps =
        Vec::from_iter(BTreeMap::from_iter(steps.iter().rev().map(|step| (step.thread, step))).into_values());
    if first_steps.len() > MOST_COLUMNS {
        let row = |step: &TraceStep| [format!("thread {}", step.thread), place(&step.location), changes(step)];
        return columns(steps.iter().map(row).collect());
    }
    let heading = first_steps.iter().map(|step| match step.thread {
        0 => step.location.function.clone(),
        number => format!("thread {number}: {}", step.location.function),
    });
    let row = |step: &TraceStep| {
        let mut text = format!("{} {}", step.location.line, source(&step.location).trim());
        if let Some((end, _)) = text.char_indices().nth(WIDEST_COLUMN) {
            text.replace_range(end.., "…");
        }
        let cells = first_steps
            .iter()
            .map(|first| if first.thread == step.thread { text.replace('\t', " ") } else { String::new() });
        Vec::from_iter(cells.chain([changes(step)]))
    };
    columns([heading.chain(["changes".into()]).collect()].into_iter().chain(steps.iter().map(row)).collect())
}

fn changes(step: &TraceStep) -> String {
    let changes = step.changes.iter().map(|(name, value)| format!("{name} = {value}"));
    Vec::from_iter(changes.chain(step.is_cut.then(|| "… and so on; the page has every step".into()))).join(", ")
}

pub fn coverage(coverage: &Coverage) -> String {
    let tests = coverage.tests.iter().zip(1..).map(|(test, number)| [format!("test {number}"), test.in_words()]);
    let missed = coverage.goals.iter().filter(|it| it.status != GoalStatus::Covered);
    let missed = missed.map(|it| {
        [it.status.to_string(), format!("{}:{}: {}", place(&it.location), it.location.column, it.description)]
    });
    format!("{}\n{}", coverage.summary(), columns(tests.chain(missed).collect()))
}
