//! Conflict-driven search, one step at a time.

mod graph;
mod naming;
mod wording;

pub use naming::NamedClauses;

use super::{Graph, Request, Session};
use crate::cdcl::{self, Literal, MOST_STEPS, Problem, State, Step, variable};
use crate::host::Host;
use crate::ir::ParseError;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use wording::Narrator;

/// Of the newest in the trail and among the learnt clauses, and of the first among the free variables.
const MOST_LISTED: usize = 300;

/// The search on a DIMACS text after some steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchAt {
    pub dimacs: String,
    /// By decision, the literal that the user takes in place of the solver's.
    pub choices: Vec<Option<Literal>>,
    pub step: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    /// How many steps have been taken, and how many there are.
    pub step: usize,
    pub steps: usize,
    /// Where the nearest conflicts have just happened, and where the next decision is due.
    pub conflicts: [Option<usize>; 2],
    pub next_decision: Option<usize>,
    /// What the last step did.
    pub story: String,
    /// The clauses that the story is about.
    pub cited: Vec<ShownClause>,
    pub graph: Option<Graph>,
    /// Newest first, as `learnt` is.
    pub trail: Vec<Assigned>,
    pub assigned: usize,
    pub learnt: Vec<ShownClause>,
    /// If a decision is due, its number, and the free variables with their names, the solver's choice first.
    pub due: Option<(usize, Vec<(Literal, String)>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShownClause {
    pub name: String,
    /// Each with its meaning and its value.
    pub literals: Vec<(String, String, Option<bool>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assigned {
    pub level: usize,
    pub literal: String,
    pub meaning: String,
    /// The name of the clause that forced it.
    pub reason: Option<String>,
}

/// A whole search.
pub struct Searched {
    problem: Problem,
    choices: Vec<Option<Literal>>,
    steps: Vec<Step>,
}

impl Searched {
    pub fn new(dimacs: &str, choices: &[Option<Literal>]) -> Result<Self, ParseError> {
        Ok(Self::of(Problem::read(dimacs)?, choices.to_vec()))
    }

    fn of(problem: Problem, choices: Vec<Option<Literal>>) -> Self {
        Self { steps: cdcl::search(&problem, &choices), problem, choices }
    }

    /// A sentence for each step.
    pub fn stories(&self) -> impl Iterator<Item = String> {
        let mut state = State::new(&self.problem.clauses);
        self.steps.iter().map(move |step| {
            state.take(step);
            Narrator { problem: &self.problem, state: &state }.story(step)
        })
    }

    /// The true literals, or `None` if the clauses cannot be satisfied.
    pub fn outcome(&self) -> Result<Option<Vec<Literal>>, String> {
        match self.steps.last() {
            Some(Step::Satisfied) => Ok(Some(self.after(self.steps.len()).trail.iter().map(|it| it.literal).collect())),
            Some(Step::Refuted) => Ok(None),
            _ => Err(format!("This solver gives up after {MOST_STEPS} steps.")),
        }
    }

    fn after(&self, step: usize) -> State {
        let mut state = State::new(&self.problem.clauses);
        self.steps[..step].iter().for_each(|step| state.take(step));
        state
    }

    fn moment(&self, step: usize) -> Moment {
        let (taken, ahead) = self.steps.split_at(step.min(self.steps.len()));
        let (step, state) = (taken.len(), self.after(taken.len()));
        let narrator = Narrator { problem: &self.problem, state: &state };
        let (is_conflict, is_decision) =
            (|it: &Step| matches!(it, Step::Conflict { .. }), |it: &Step| matches!(it, Step::Decide { .. }));
        let given_up = self.outcome().err().filter(|_| ahead.is_empty());
        let (story, cited) = match taken.last() {
            Some(last) => (given_up.unwrap_or_else(|| narrator.story(last)), narrator.cited(last)),
            None => (narrator.opening(), Vec::new()),
        };
        let due = ahead.first().and_then(|next| {
            let &Step::Decide { literal, .. } = next else { return None };
            let others = self.problem.variables().into_iter().filter(|&it| it != variable(literal));
            let free = [variable(literal)].into_iter().chain(others.filter(|&it| state.assignment(it).is_none()));
            let free = free.take(MOST_LISTED).map(|it| (it as Literal, narrator.variable(it)));
            Some((taken.iter().filter(|it| is_decision(it)).count(), free.collect()))
        });
        Moment {
            step,
            steps: self.steps.len(),
            conflicts: [
                taken[..step.saturating_sub(1)].iter().rposition(is_conflict).map(|at| at + 1),
                ahead.iter().position(is_conflict).map(|at| step + at + 1),
            ],
            next_decision: ahead.iter().skip(1).position(is_decision).map(|at| step + at + 1),
            story,
            cited,
            graph: graph::implications(&narrator, taken.last()),
            trail: state.trail.iter().rev().take(MOST_LISTED).map(|it| narrator.assigned(it.literal)).collect(),
            assigned: state.trail.len(),
            learnt: (self.problem.clauses.len()..state.clauses.len())
                .rev()
                .take(MOST_LISTED)
                .map(|clause| narrator.clause(clause))
                .collect(),
            due,
        }
    }
}

impl Request for SearchAt {
    type Answer = Result<Moment, ParseError>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Self::Answer> {
        Some(Problem::read(&self.dimacs).map(|problem| {
            let mut last = session.kept.get::<RefCell<Option<Searched>>>().borrow_mut();
            last.take_if(|it| it.problem != problem || it.choices != self.choices);
            last.get_or_insert_with(|| Searched::of(problem, self.choices)).moment(self.step)
        }))
    }
}
