//! What stands beside the lines of the editor: their clauses, or their goals.

use crate::words::{compact, counted};
use serde::Serialize;
use std::collections::BTreeMap;
use unspool_core::{GoalResult, GoalStatus};

/// `Heat` in `web/glue/marks.ts`.
#[derive(PartialEq, Serialize)]
pub struct Heat {
    line: u32,
    /// A class of style.
    kind: &'static str,
    share: f64,
    label: String,
    title: String,
}

pub fn heat(clauses_by_line: &[(u32, usize)]) -> Vec<Heat> {
    let most = clauses_by_line.iter().map(|&(_, clauses)| clauses).max().unwrap_or(1) as f64;
    let bar = |&(line, clauses): &(u32, usize)| Heat {
        line,
        kind: "clauses",
        share: clauses as f64 / most,
        label: compact(clauses),
        title: counted(clauses, "clause"),
    };
    clauses_by_line.iter().map(bar).collect()
}

/// Each goal comes with its line.
pub fn goals<'a>(goals: impl Iterator<Item = (u32, &'a GoalResult)>) -> Vec<Heat> {
    let mut by_line = BTreeMap::<u32, Vec<&GoalResult>>::new();
    goals.for_each(|(line, goal)| by_line.entry(line).or_default().push(goal));
    let bar = |(line, goals): (u32, Vec<&GoalResult>)| {
        let covered = goals.iter().filter(|it| it.status == GoalStatus::Covered).count();
        let fate = |it: &&GoalResult| {
            format!("{}: {}\n", it.description, it.test.map_or(it.status.to_string(), |it| format!("test {it}")))
        };
        let (kind, sign) = if covered == goals.len() { ("covered", "✓") } else { ("missed", "✕") };
        Heat {
            line,
            kind,
            share: 1.0,
            label: format!("{sign} {covered}/{}", goals.len()),
            title: goals.iter().map(fate).collect(),
        }
    };
    by_line.into_iter().map(bar).collect()
}
