//! Roughly which line and loop made each term, so that a refusal can name what costs most.

use crate::analysis::LoopId;
use crate::ilr::TermId;
use crate::ir::{FunctionId, InstructionId};
use std::collections::BTreeMap;

const TERMS_BETWEEN_MARKS: usize = 61;

/// In the user's code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Spender {
    Loop(FunctionId, LoopId),
    Instruction(InstructionId),
}

/// Each with the number of terms that there were when it was at work.
#[derive(Default)]
pub(crate) struct Costs(Vec<(usize, Spender)>);

impl Costs {
    pub(super) fn note(&mut self, terms: usize, spender: impl FnOnce() -> Spender) {
        if terms >= self.0.last().map_or(0, |last| last.0) + TERMS_BETWEEN_MARKS {
            self.0.push((terms, spender()));
        }
    }

    /// Given what some terms cost. Those that were made after encoding count for nothing.
    pub fn dearest(&self, costs: impl Iterator<Item = (TermId, u64)>) -> Option<Spender> {
        let mut totals = BTreeMap::<Spender, u64>::new();
        for (term, cost) in costs {
            if let Some(&(_, spender)) = self.0.get(self.0.partition_point(|mark| mark.0 <= term.index())) {
                *totals.entry(spender).or_default() += cost;
            }
        }
        totals.into_iter().max_by_key(|&(_, total)| total).map(|(spender, _)| spender)
    }
}
