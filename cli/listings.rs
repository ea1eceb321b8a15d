//! Properties, loops, traces and coverage, laid out for reading.

use crate::output::without_controls;
use unspool_core::{Coverage, GoalStatus, Location, Outline, TraceStep};

fn place(location: &Location) -> String {
    format!("{}:{}", location.file.as_deref().unwrap_or("line").trim_start_matches("./"), location.line)
}

/// Each column but the last is as wide as its widest cell.
fn columns<const N: usize>(rows: Vec<[String; N]>) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line =
        |row: &[String; N]| String::from_iter(row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")));
    without_controls(&String::from_iter(rows.iter().map(|row| line(row).trim_end().to_owned() + "\n")))
}

pub fn outline(outline: &Outline, with_properties: bool, with_loops: bool) -> String {
    let properties = outline.properties.iter().map(|it| [it.id.clone(), place(&it.location), it.description.clone()]);
    let loops = outline.loops.iter().map(|it| [it.id.clone(), place(&it.location), "loop".into()]);
    columns(properties.filter(|_| with_properties).chain(loops.filter(|_| with_loops)).collect())
}

pub fn trace(steps: &[TraceStep]) -> String {
    let row = |step: &TraceStep| {
        let mut changes = Vec::from_iter(step.changes.iter().map(|(name, value)| format!("{name} = {value}")));
        changes.extend(step.is_cut.then(|| "… and so on; the page has every step".into()));
        let indentation = "  ".repeat(step.depth.clamp(1, 12) - 1);
        [place(&step.location), indentation + &step.location.function, changes.join(", ")]
    };
    columns(steps.iter().map(row).collect())
}

pub fn coverage(coverage: &Coverage) -> String {
    let tests = coverage.tests.iter().zip(1..).map(|(test, number)| [format!("test {number}"), test.in_words()]);
    let missed = coverage.goals.iter().filter(|it| it.status != GoalStatus::Covered);
    let missed = missed.map(|it| {
        [it.status.to_string(), format!("{}:{}: {}", place(&it.location), it.location.column, it.description)]
    });
    format!("{}\n{}", coverage.summary(), columns(tests.chain(missed).collect()))
}
