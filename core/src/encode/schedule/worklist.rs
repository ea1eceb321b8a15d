//! The order of blocks and rounds within one call. It makes no terms.

use super::pace::Pace;
use crate::analysis::{LoopId, Loops};
use crate::encode::path::Path;
use crate::encode::position::Position;
use crate::inputs::{ScopeId, ScopeStep, Scopes};
use crate::ir::BlockId;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub(super) struct Arrival {
    pub path: Path,
    pub from: BlockId,
    /// In the record.
    pub from_copy: Option<usize>,
}

pub(super) struct Iteration {
    pub id: LoopId,
    pub count: u32,
    pub pace: Pace,
    scope: ScopeId,
    /// The paths that have taken a back edge.
    next: Vec<Arrival>,
}

pub(super) struct Worklist<'a> {
    loops: &'a Loops,
    /// By cleanup block, the slot on which paths must agree to be merged there.
    cleanups: &'a FxHashMap<BlockId, usize>,
    /// Of the function as a whole.
    scope: ScopeId,
    /// The loops around the current block, outermost first.
    pub iterations: Vec<Iteration>,
    /// By the position of the block that they wait for.
    waiting: BTreeMap<usize, Vec<Arrival>>,
}

impl<'a> Worklist<'a> {
    pub fn new(entry: &Position<'a>) -> Self {
        let (loops, cleanups) = (&entry.analysis().loops, &entry.plan.cleanups);
        Self { loops, cleanups, scope: entry.scope, iterations: Vec::new(), waiting: BTreeMap::new() }
    }

    /// Of the current block.
    pub fn scope(&self) -> ScopeId {
        self.iterations.last().map_or(self.scope, |iteration| iteration.scope)
    }

    /// The loop that a jump to the block would repeat, and how often it has been repeated.
    pub fn repeated_by(&self, target: BlockId) -> Option<(LoopId, u32)> {
        self.depth_of_head(target).map(|depth| (self.iterations[depth].id, self.iterations[depth].count))
    }

    fn depth_of_head(&self, block: BlockId) -> Option<usize> {
        self.iterations.iter().rposition(|iteration| self.loops.loops[iteration.id].head == block)
    }

    /// Puts a path aside until its target's turn comes.
    pub fn add(&mut self, target: BlockId, arrival: Arrival) {
        match self.depth_of_head(target) {
            Some(depth) => self.iterations[depth].next.push(arrival),
            None => self.waiting.entry(self.loops.position[target.index()]).or_default().push(arrival),
        }
    }

    /// Moves on to the next block that paths wait for, ending and beginning rounds on the way.
    pub fn advance(&mut self, scopes: &mut Scopes) -> Option<(BlockId, Vec<Arrival>)> {
        let loops = self.loops;
        while let Some(Iteration { id, count, pace, next, .. }) = self.pop_finished_iteration() {
            if !next.is_empty() {
                self.begin_iteration(scopes, id, count + 1, pace);
                self.waiting.insert(loops.loops[id].extent.start, next);
            }
        }
        let (position, mut arrivals) = self.waiting.pop_first()?;
        let (block, around) = (loops.order[position], self.iterations.last().map(|last| last.id));
        if let Some(&slot) = self.cleanups.get(&block) {
            let first = arrivals[0].path.slots[slot].clone();
            let others: Vec<Arrival> = arrivals.extract_if(.., |it| it.path.slots[slot] != first).collect();
            self.waiting.extend((!others.is_empty()).then_some((position, others)));
        }
        let entered = std::iter::successors(loops.innermost[block.index()], |&id| loops.loops[id].parent);
        for id in entered.take_while(|&id| Some(id) != around).collect::<Vec<_>>().into_iter().rev() {
            self.begin_iteration(scopes, id, 0, Pace::default());
        }
        Some((block, arrivals))
    }

    /// The innermost round, if no path waits within it.
    fn pop_finished_iteration(&mut self) -> Option<Iteration> {
        let next = self.waiting.first_key_value().map(|(&position, _)| position);
        self.iterations.pop_if(|last| next.is_none_or(|next| next >= self.loops.loops[last.id].extent.end))
    }

    fn begin_iteration(&mut self, scopes: &mut Scopes, id: LoopId, count: u32, pace: Pace) {
        let scope = scopes.child(self.scope(), ScopeStep::Iteration(id, count));
        self.iterations.push(Iteration { id, count, pace, scope, next: Vec::new() });
    }
}
