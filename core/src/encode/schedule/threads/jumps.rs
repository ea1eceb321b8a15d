//! From block to block within one call of a thread, round by round.

use super::Interleaver;
use super::state::{Frame, Round, Runner, State};
use super::turn::Next;
use crate::encode::obligations::CutReason;
use crate::encode::path::{Ended, Flow, Path};
use crate::encode::plan::phis;
use crate::encode::record::BlockCopy;
use crate::encode::schedule::bounds::{loop_bound, note_round};
use crate::ilr::Op;
use crate::inputs::{ScopeId, ScopeStep, Scopes};
use crate::ir::{BlockId, InstructionId};

impl Frame<'_> {
    /// Leaves and enters loops as a move to the block does. Gives the round that ends, if it goes round.
    pub fn follow_loops(&mut self, scopes: &mut Scopes, target: BlockId) -> Option<Round> {
        let loops = &self.here.analysis().loops;
        while self.rounds.pop_if(|last| !loops.contains(last.id, target)).is_some() {}
        let ended = self.rounds.pop_if(|last| loops.loops[last.id].head == target);
        let around = self.rounds.last().map(|last| last.id);
        let entered = std::iter::successors(loops.innermost[target.index()], |&id| loops.loops[id].parent);
        for id in Vec::from_iter(entered.take_while(|&id| Some(id) != around)).into_iter().rev() {
            let (count, wake) = ended.as_ref().map_or((0, None), |it| (it.count + 1, it.wake.clone()));
            let scope =
                scopes.child(self.rounds.last().map_or(self.scope, |it| it.scope), ScopeStep::Iteration(id, count));
            self.rounds.push(Round { id, count, scope, head: None, wake });
        }
        self.here.scope = self.rounds.last().map_or(self.scope, |last| last.scope);
        ended
    }
}

impl<'a> Interleaver<'_, 'a> {
    /// Each path has the values of its target's phis after its slots.
    pub(super) fn jump(&mut self, runner: Runner<'a>, mut jumps: Vec<(BlockId, Path)>) -> Next<'a> {
        let on = |runner: Runner<'a>, path| Runner { state: State { path, ..runner.state }, ..runner };
        if jumps.len() <= 1 {
            let Some((target, path)) = jumps.pop() else { return Next::Gone };
            return self.arrive(on(runner, path), target).map_or(Next::Gone, Next::Meets);
        }
        let here = runner.here();
        let live = self.liveness.at(self.task.program, here.plan, here.at);
        let parked = self.semantics.park(&live.registers);
        for (target, path) in jumps {
            self.semantics.wake(here.function(), &live.registers, &parked);
            if let Ok(arrived) = self.arrive(on(runner.clone(), path), target) {
                self.put_aside(arrived);
            }
        }
        Next::Gone
    }

    fn arrive(&mut self, mut runner: Runner<'a>, target: BlockId) -> Flow<Runner<'a>> {
        let (from, site) = (runner.here(), runner.thread.operation_site());
        let (source, copy) = (from.instruction().block, self.block_copy(&runner));
        let ended = runner.thread.frame_mut().follow_loops(&mut self.sharing.scopes, target);
        let (mut here, count) = (runner.here(), from.plan.registers.len());
        for ((phi, _), slot) in phis(self.task.module, here.function(), target).zip(count..) {
            if runner.state.path.slots[slot].is_none() {
                here.at = phi;
                let value = self.semantics.incoming(&mut self.formula.at(here, &mut runner.state.path), source)?;
                runner.state.path.slots[slot] = Some(value);
            }
        }
        if let Some(Round { id, count, head, .. }) = ended {
            if let Some(anchor) = head {
                let values = runner.state.path.slots.clone();
                self.leave_if_idle(&mut runner, (from, site), &anchor, &values)?;
            }
            let (largest, run) = (self.semantics.largest_touched(), &mut self.formula.at(from, &mut runner.state.path));
            if count >= loop_bound(&from, id, largest, self.task.unwind) {
                if let Some((record, copy)) = run.build.record.as_mut().zip(copy) {
                    let edges = &mut record.blocks[copy].cut_edges;
                    edges.extend((!edges.contains(&target)).then_some(target));
                }
                run.note_counted_rounds(u64::MAX);
                run.cut(CutReason::Loop { function: from.function, id, bound: count });
                return Err(Ended);
            }
            note_round(run, id, count, largest);
        }
        self.anchor_round(&mut runner, target);
        runner.thread.frame_mut().here.at = InstructionId(here.function().blocks[target].range.start);
        self.record_block(&mut runner, copy);
        let values = runner.state.path.slots.split_off(count);
        Ok(values.into_iter().fold(runner, |runner, value| self.complete(runner, value)))
    }

    fn block_key(runner: &Runner) -> (ScopeId, InstructionId) {
        let here = runner.here();
        (here.scope, here.function().blocks[here.instruction().block].terminator())
    }

    /// The number that the current block has in the record.
    fn block_copy(&self, runner: &Runner) -> Option<usize> {
        self.formula.build.record.as_ref().and_then(|_| self.blocks.get(&Self::block_key(runner)).copied())
    }

    /// The runner has come to its block, in one more interleaving.
    pub(super) fn record_block(&mut self, runner: &mut Runner<'a>, from: Option<usize>) {
        let (here, context, guard) = (runner.here(), runner.thread.frame().context, self.at(runner).guard());
        let build = &mut self.formula.build;
        let Some(record) = &mut build.record else { return };
        let number = *self.blocks.entry(Self::block_key(runner)).or_insert(record.blocks.len());
        if number == record.blocks.len() {
            let (block, (predecessors, cut_edges)) = (here.instruction().block, Default::default());
            record.blocks.push(BlockCopy { context, scope: here.scope, block, guard, predecessors, cut_edges });
        }
        let copy = &mut record.blocks[number];
        copy.predecessors.extend(from.filter(|from| !copy.predecessors.contains(from)));
        if copy.guard != guard {
            copy.guard = build.rewriter.terms.make(Op::Or, &[copy.guard, guard]);
        }
    }
}
