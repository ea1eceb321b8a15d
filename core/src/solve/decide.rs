//! The solver and simulation take turns. Work is counted in learned clauses, never in time, so answers are repeatable.

use super::clauses::Cnf;
use super::sat::{self, Learned, Outcome};
use super::search::{Finding, Search};
use super::simplify::Simplified;
use crate::host::{Host, Interrupt, Stage, poll};
use std::cell::LazyCell;

/// With fewer clauses, the solver goes first.
const MANY_CLAUSES: usize = 5000;
/// Until it has learned this many, it goes on alone.
const MANY_LEARNED: usize = 200;
/// After this many it starts again on simplified clauses, unless those would take too much memory.
const LEARNED_BEFORE_SIMPLIFYING: usize = 4000;
const MAX_CLAUSES_TO_SIMPLIFY: usize = 4_000_000;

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
    let (variables, mut learned) = (cnf.gates.len(), Learned::default());
    let mut outcome = sat::solve(&cnf.clauses, variables, &mut learned, host, |count| {
        let restarts = count > LEARNED_BEFORE_SIMPLIFYING && cnf.clauses.count() <= MAX_CLAUSES_TO_SIMPLIFY;
        Some(take_turn(count)).filter(|turn| restarts || !matches!(turn, Ok(None)))
    })?;
    if matches!(outcome, Outcome::Left(Ok(None))) {
        let simplified = Simplified::new(cnf.clauses.iter().chain(learned.short.iter()), variables, host)?;
        outcome = sat::solve(&simplified.clauses, variables, &mut learned, host, |count| {
            Some(take_turn(count)).filter(|turn| !matches!(turn, Ok(None)))
        })?;
        if let Outcome::Model(values) = &mut outcome {
            simplified.extend(values);
        }
    }
    match outcome {
        Outcome::Model(values) => Ok(Finding::Model(
            cnf.gates.iter().zip(values).filter_map(|(&gate, value)| value.then_some(gate)).collect(),
        )),
        Outcome::NoModel => Ok(Finding::NoModel),
        Outcome::Left(turn) => Ok(turn?.expect("the second attempt is only left with a finding")),
    }
}
