//! The solver and the tactics take turns at one set of clauses. Work is counted in learned clauses, never in time, so
//! answers are repeatable.

use super::clauses::{Clauses, Cnf};
use super::reuse::Series;
use super::sat::{Outcome, Sat, Watch};
use super::search::{Finding, Search};
use super::simplify::Simplified;
use crate::host::{Host, Interrupt, Stage, poll};
use crate::options::{Tactic, Tactics};
use std::cell::LazyCell;

/// With fewer clauses, the solver goes first.
const MANY_CLAUSES: usize = 5000;
/// Until it has learned this many, it goes on alone.
const MANY_LEARNED: usize = 200;
/// After this many it starts again on simplified clauses, unless those would take too much memory.
const LEARNED_BEFORE_SIMPLIFYING: usize = 4000;
const MAX_CLAUSES_TO_SIMPLIFY: usize = 4_000_000;

/// With the tactic that led to it, if the solver did not find it alone.
pub(super) type Decision = (Finding, Option<Tactic>);

pub(super) type MakeSearch<'a> = Box<dyn FnOnce() -> Option<Search> + 'a>;

/// Gives simulation its turn whenever the solver pauses.
pub(super) struct Turns<'a> {
    /// Only made if the question is large or hard.
    search: LazyCell<Option<Search>, MakeSearch<'a>>,
    tactics: Tactics,
    host: &'a dyn Host,
    is_large: bool,
    may_restart: bool,
    /// In the search before the present one, and in both.
    learned: [usize; 2],
    ending: Option<Result<Decision, Interrupt>>,
}

impl Watch for Turns<'_> {
    fn goes_on(&mut self, learned: usize) -> bool {
        self.learned[1] = self.learned[0] + learned;
        self.ending = self.ending.take().or_else(|| self.take().transpose());
        self.ending.is_none() && !(self.may_restart && learned > LEARNED_BEFORE_SIMPLIFYING)
    }
}

impl<'a> Turns<'a> {
    pub fn new(cnf: &Cnf, search: MakeSearch<'a>, tactics: Tactics, host: &'a dyn Host) -> Self {
        let count = cnf.clauses.count();
        let may_restart = tactics.contains(Tactic::Simplify) && count <= MAX_CLAUSES_TO_SIMPLIFY;
        let (search, is_large) = (LazyCell::new(search), count >= MANY_CLAUSES);
        Self { search, tactics, host, is_large, may_restart, learned: [0; 2], ending: None }
    }

    fn take(&mut self) -> Result<Option<Decision>, Interrupt> {
        let learned = self.learned[1];
        poll(self.host, Stage::Solve, learned)?;
        let search = if self.is_large || learned >= MANY_LEARNED { self.search.as_mut() } else { None };
        let found = search.map_or(Ok(None), |search| search.catch_up(learned, self.tactics, self.host))?;
        Ok(found.map(|(finding, tactic)| (finding, Some(tactic))))
    }

    /// `series` is asked first, if there is one, and taken away if that is the end of it.
    pub fn decide(mut self, cnf: &Cnf, series: &mut Option<Series<'a, Self>>) -> Result<Decision, Interrupt> {
        if let Some(decision) = self.take()? {
            return Ok(decision);
        }
        let host = self.host;
        let (outcome, mut turns, short, tactic) = match series.take() {
            Some(mut going_on) => {
                let tactic = (!going_on.is_fresh()).then_some(Tactic::Reuse);
                let (outcome, turns) = going_on.solve(cnf, self, host)?;
                *series = (!matches!(outcome, Outcome::Stopped)).then_some(going_on);
                (outcome, turns, Clauses::default(), tactic)
            }
            None => self.solve_afresh(&cnf.clauses).map(|(outcome, turns, short)| (outcome, turns, short, None))?,
        };
        if let Some(decision) = turns.conclude(outcome, cnf, tactic) {
            return decision;
        }

        (turns.may_restart, turns.learned[0]) = (false, turns.learned[1]);
        let simplified = Simplified::new(cnf.clauses.iter().chain(short.iter()), cnf.gates.len(), host)?;
        let (mut outcome, mut turns, _) = turns.solve_afresh(&simplified.clauses)?;
        if let Outcome::Model(values) = &mut outcome {
            values.resize(cnf.gates.len(), false);
            simplified.extend(values);
        }
        turns.conclude(outcome, cnf, Some(Tactic::Simplify)).expect("the second search is only stopped for good")
    }

    fn solve_afresh(self, clauses: &Clauses) -> Result<(Outcome, Self, Clauses), Interrupt> {
        let mut sat = Sat::for_one_question();
        sat.add(clauses, self.host)?;
        let (outcome, turns, learned) = sat.solve(&[], self);
        Ok((outcome, turns, learned.short))
    }

    /// `None` if the search was stopped in order to start again.
    fn conclude(&mut self, outcome: Outcome, cnf: &Cnf, tactic: Option<Tactic>) -> Option<Result<Decision, Interrupt>> {
        let finding = match outcome {
            Outcome::Model(values) => Finding::Model(
                cnf.gates.iter().zip(values).filter_map(|(&gate, value)| value.then_some(gate)).collect(),
            ),
            Outcome::NoModel => Finding::NoModel,
            Outcome::Stopped => return self.ending.take(),
        };
        Some(Ok((finding, tactic)))
    }
}
