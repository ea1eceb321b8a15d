//! The solver and simulation take turns. Work is counted in learned clauses, never in time, so answers are repeatable.

use super::clauses::Cnf;
use super::sat::{self, Outcome};
use super::search::{Finding, Search};
use crate::host::{Host, Interrupt, Stage, poll};
use std::cell::LazyCell;

/// With fewer clauses, the solver goes first.
const MANY_CLAUSES: usize = 5000;
/// Until it has learned this many, it goes on alone.
const MANY_LEARNED: usize = 200;

/// `search` is only called if the question is large or hard.
pub(super) fn decide(
    cnf: &Cnf,
    search: impl FnOnce() -> Option<Search>,
    host: &dyn Host,
) -> Result<Finding, Interrupt> {
    let mut search = LazyCell::new(search);
    let mut take_turn = |learned: usize| {
        poll(host, Stage::Solve, learned)?;
        let is_easy = cnf.clauses.count() < MANY_CLAUSES && learned < MANY_LEARNED;
        let search = if is_easy { None } else { search.as_mut() };
        search.map_or(Ok(None), |search| search.catch_up(learned, host))
    };
    if let Some(finding) = take_turn(0)? {
        return Ok(finding);
    }
    match sat::solve(&cnf.clauses, cnf.gates.len(), host, |learned| take_turn(learned).transpose())? {
        Outcome::Model(values) => Ok(Finding::Model(
            cnf.gates.iter().zip(values).filter_map(|(&gate, value)| value.then_some(gate)).collect(),
        )),
        Outcome::NoModel => Ok(Finding::NoModel),
        Outcome::Left(finding) => finding,
    }
}
