//! What the solver knows at one moment, and the steps that change it.

use super::{Literal, variable};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step {
    Decide {
        literal: Literal,
        is_chosen: bool,
    },
    /// All other literals of the clause are false.
    Propagate {
        literal: Literal,
        clause: usize,
    },
    /// All literals of the clause are false.
    Conflict {
        clause: usize,
    },
    /// Adds the clause, and takes back all levels above this one.
    Learn {
        clause: Vec<Literal>,
        level: usize,
    },
    Satisfied,
    Refuted,
}

#[derive(Clone, Copy)]
pub(crate) struct Assignment {
    pub literal: Literal,
    /// How many decisions had been made.
    pub level: usize,
    /// The clause that forced it. A decision has none.
    pub reason: Option<usize>,
}

pub(crate) struct State {
    /// Those that were given, and then those that were learnt.
    pub clauses: Vec<Vec<Literal>>,
    /// Oldest first.
    pub trail: Vec<Assignment>,
    /// By variable, its place in the trail.
    places: Vec<Option<usize>>,
}

/// A cut of the implication graph at its first unique implication point.
pub(crate) struct Analysis {
    /// What cannot all be true, negated. The first is the only literal of the conflict's level.
    pub learnt: Vec<Literal>,
    /// The variables between the cut and the conflict.
    pub resolved: Vec<usize>,
    /// The lowest at which the learnt clause forces its first literal.
    pub level: usize,
}

impl State {
    pub fn new(clauses: &[Vec<Literal>]) -> Self {
        let last = clauses.iter().flatten().copied().map(variable).max().unwrap_or(0);
        Self { clauses: clauses.to_vec(), trail: Vec::new(), places: vec![None; last + 1] }
    }

    pub fn level(&self) -> usize {
        self.trail.last().map_or(0, |last| last.level)
    }

    pub fn assignment(&self, variable: usize) -> Option<Assignment> {
        Some(self.trail[(*self.places.get(variable)?)?])
    }

    pub fn value(&self, literal: Literal) -> Option<bool> {
        self.assignment(variable(literal)).map(|it| it.literal == literal)
    }

    pub fn take(&mut self, step: &Step) {
        match *step {
            Step::Decide { literal, .. } => self.assign(Assignment { literal, level: self.level() + 1, reason: None }),
            Step::Propagate { literal, clause } => {
                self.assign(Assignment { literal, level: self.level(), reason: Some(clause) });
            }
            Step::Learn { ref clause, level } => {
                self.clauses.push(clause.clone());
                while let Some(undone) = self.trail.pop_if(|it| it.level > level) {
                    self.places[variable(undone.literal)] = None;
                }
            }
            Step::Conflict { .. } | Step::Satisfied | Step::Refuted => {}
        }
    }

    fn assign(&mut self, assignment: Assignment) {
        self.places[variable(assignment.literal)] = Some(self.trail.len());
        self.trail.push(assignment);
    }

    /// What a clause demands now, if anything.
    pub fn demand(&self, clause: usize) -> Option<Step> {
        let mut open = self.clauses[clause].iter().copied().filter(|&literal| self.value(literal) != Some(false));
        match (open.next(), open.next()) {
            (None, _) => Some(Step::Conflict { clause }),
            (Some(literal), None) if self.value(literal).is_none() => Some(Step::Propagate { literal, clause }),
            _ => None,
        }
    }

    /// Replaces the newest literal of the false clause by its reasons, until one of this level is left. What holds with
    /// no decision is left out. `None` if no decision is to blame.
    pub fn analyse(&self, conflict: usize) -> Option<Analysis> {
        let level_of = |literal: &Literal| self.assignment(variable(*literal)).expect("it is false").level;
        let (mut learnt, mut resolved) = (self.clauses[conflict].clone(), Vec::new());
        loop {
            learnt.retain(|literal| level_of(literal) > 0);
            learnt.sort_unstable_by_key(|&literal| std::cmp::Reverse(self.places[variable(literal)]));
            learnt.dedup();
            let (newest, level) = (*learnt.first()?, learnt.get(1).map_or(0, level_of));
            if level < level_of(&newest) {
                return Some(Analysis { learnt, resolved, level });
            }
            let reason =
                self.assignment(variable(newest)).and_then(|it| it.reason).expect("a decision opens its level");
            learnt.swap_remove(0);
            learnt.extend(self.clauses[reason].iter().filter(|&&literal| literal != -newest));
            resolved.push(variable(newest));
        }
    }
}
