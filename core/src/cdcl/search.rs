//! Conflict-driven search, with no watched literals, restarts or forgetting.

use super::{Literal, Problem, State, Step, variable};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub(crate) const MOST_STEPS: usize = 200_000;
/// How much of its activity a variable keeps at each conflict.
const DECAY: f64 = 0.95;

/// The steps of the search, which end in `Satisfied` or `Refuted` unless there are too many.
///
/// The nth decision is the nth of `choices`, if that is there and its variable is free.
pub(crate) fn search(problem: &Problem, choices: &[Option<Literal>]) -> Vec<Step> {
    let mut search = Search {
        state: State::new(&problem.clauses),
        steps: Vec::new(),
        occurrences: FxHashMap::default(),
        pending: VecDeque::new(),
        activities: problem.variables().into_iter().map(|variable| (variable, 0.0)).collect(),
    };
    (0..problem.clauses.len()).for_each(|clause| search.list(clause));
    let mut choices = choices.iter();
    while search.steps.len() < MOST_STEPS {
        if let Some(conflict) = search.propagate() {
            if !search.learn_from(conflict) {
                search.take(Step::Refuted);
                break;
            }
        } else if let Some(decision) = search.decide(choices.next().copied().flatten()) {
            search.take(decision);
        } else {
            search.take(Step::Satisfied);
            break;
        }
    }
    search.steps
}

struct Search {
    state: State,
    steps: Vec<Step>,
    /// By literal, the clauses that have it.
    occurrences: FxHashMap<Literal, Vec<usize>>,
    /// The clauses that have lost a literal since they were last looked at.
    pending: VecDeque<usize>,
    /// Each variable, with how much it has had to do with recent conflicts.
    activities: Vec<(usize, f64)>,
}

impl Search {
    fn list(&mut self, clause: usize) {
        for &literal in &self.state.clauses[clause] {
            self.occurrences.entry(literal).or_default().push(clause);
        }
        self.pending.push_back(clause);
    }

    fn take(&mut self, step: Step) {
        if let Step::Decide { literal, .. } | Step::Propagate { literal, .. } = step {
            self.pending.extend(self.occurrences.get(&-literal).into_iter().flatten());
        }
        self.state.take(&step);
        self.steps.push(step);
    }

    /// Gives the clause that has become false, if one does.
    fn propagate(&mut self) -> Option<usize> {
        while let Some(clause) = self.pending.pop_front() {
            let Some(step) = self.state.demand(clause) else { continue };
            self.take(step);
            if let Some(Step::Conflict { .. }) = self.steps.last() {
                return Some(clause);
            }
        }
        None
    }

    /// False if the conflict needs no decision.
    fn learn_from(&mut self, conflict: usize) -> bool {
        let Some(analysis) = self.state.analyse(conflict) else { return false };
        self.activities.iter_mut().for_each(|(_, activity)| *activity *= DECAY);
        for involved in analysis.learnt.iter().copied().map(variable).chain(analysis.resolved) {
            let place = self.activities.partition_point(|&(variable, _)| variable < involved);
            self.activities[place].1 += 1.0;
        }
        self.take(Step::Learn { clause: analysis.learnt, level: analysis.level });
        self.pending.clear();
        self.list(self.state.clauses.len() - 1);
        true
    }

    /// Left to itself, it makes the most active variable false. `None` if none is free.
    fn decide(&self, choice: Option<Literal>) -> Option<Step> {
        let free = || self.activities.iter().filter(|&&(variable, _)| self.state.assignment(variable).is_none());
        if let Some(literal) = choice.filter(|&literal| free().any(|it| it.0 == variable(literal))) {
            return Some(Step::Decide { literal, is_chosen: true });
        }
        let &(busiest, _) = free().min_by(|a, b| b.1.total_cmp(&a.1))?;
        Some(Step::Decide { literal: -(busiest as Literal), is_chosen: false })
    }
}
