//! The strongest candidates for one loop's invariants that hold in every state so far.

use super::algebras::State;
use super::equations::Equations;
use super::templates::{Ladder, Richness, Templates};
use crate::check::DroppedCandidate;
use crate::ir::Predicate;
use crate::transform::induction::{Comparison, Expression, Int, Invariant, Variable};
use itertools::Itertools;
use std::collections::BTreeMap;

const MOST_DROPPED: usize = 24;

pub(super) struct Candidates {
    ladders: Vec<Ladder>,
    /// The first has no premise.
    cases: Vec<Case>,
    /// By ladder, the last rung that was given up, and past those the equations.
    dropped: BTreeMap<usize, (Comparison, Vec<u64>, bool)>,
}

struct Case {
    premise: Option<Comparison>,
    /// Whether any state has satisfied the premise.
    is_met: bool,
    /// By ladder.
    rungs: Vec<usize>,
    equations: Vec<Equations>,
}

impl Candidates {
    pub fn new(templates: &Templates, richness: Richness) -> Self {
        let (ladders, equations) = (templates.ladders(richness), templates.equations(richness));
        let case =
            |premise| Case { premise, is_met: false, rungs: vec![0; ladders.len()], equations: equations.clone() };
        let cases = [None].into_iter().chain(templates.cases(richness).into_iter().map(Some)).map(case).collect();
        Self { ladders, cases, dropped: BTreeMap::new() }
    }

    /// Gives up what is false in the state.
    pub fn admit(&mut self, state: State, on_entry: bool) {
        let holds = |comparison: &Comparison| comparison.value(&mut { state }) == 1;
        for case in self.cases.iter_mut().filter(|case| case.premise.as_ref().is_none_or(holds)) {
            // What the very first state refutes was never much of a guess.
            let is_news = std::mem::replace(&mut case.is_met, true) && case.premise.is_none();
            for (place, (ladder, rung)) in self.ladders.iter().zip(&mut case.rungs).enumerate() {
                let broken = ladder[*rung..].iter().take_while(|it| !holds(it)).count();
                *rung += broken;
                if broken > 0 && is_news {
                    self.dropped.insert(place, (ladder[*rung - 1].clone(), state.0.into(), on_entry));
                }
            }
            for lost in case.equations.iter_mut().filter_map(|it| it.admit(state)).filter(|_| is_news) {
                self.dropped.insert(self.ladders.len() + self.dropped.len(), (lost, state.0.into(), on_entry));
            }
        }
    }

    fn claims<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = Comparison> {
        let rungs = self.ladders.iter().zip(&case.rungs).filter_map(|(ladder, &rung)| ladder.get(rung).cloned());
        case.equations.iter().flat_map(Equations::all).chain(rungs).filter(|_| case.is_met)
    }

    pub fn all(&self) -> Vec<Invariant> {
        let zero = Expression::Number(0, Int::INT);
        if !self.cases[0].is_met {
            return vec![Invariant { premise: None, claim: zero.is(Predicate::Ne, &zero) }];
        }
        let general = self.claims(&self.cases[0]).unique().collect_vec();
        let mut all = general.iter().map(|claim| Invariant { premise: None, claim: claim.clone() }).collect_vec();
        for case in &self.cases[1..] {
            let news =
                self.claims(case).filter(|claim| !general.contains(claim) && case.premise.as_ref() != Some(claim));
            all.extend(news.map(|claim| Invariant { premise: case.premise.clone(), claim }));
            all.extend(
                case.premise.iter().filter(|_| !case.is_met).map(|it| Invariant { premise: None, claim: it.negated() }),
            );
        }
        all
    }

    /// The plainest.
    pub fn dropped(&self, variables: &[Variable]) -> Vec<DroppedCandidate> {
        let dropped = self
            .dropped
            .values()
            .map(|(claim, state, on_entry)| (Invariant { premise: None, claim: claim.clone() }, state, *on_entry));
        let plainest = dropped.unique_by(|it| it.0.clone()).sorted_by_key(|it| it.0.weight()).take(MOST_DROPPED);
        let describe = |(invariant, state, on_entry): (Invariant, &Vec<u64>, bool)| DroppedCandidate {
            candidate: invariant.spell(variables),
            state: invariant.claim.variables().unique().map(|it| State(state).spell(variables, it)).collect(),
            on_entry,
        };
        plainest.map(describe).collect()
    }
}
