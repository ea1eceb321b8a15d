//! The walk through one call of a function: from instruction to instruction, and from block to block.

use super::bounds::{loop_bound, note_round};
use super::pace::{OpenLoop, Pace, Sighting};
use super::worklist::{Arrival, Worklist};
use crate::analysis::{LoopId, is_idle};
use crate::encode::costs::Spender;
use crate::encode::obligations::CutReason;
use crate::encode::path::{Ended, Execution, Flow, Formula, Path};
use crate::encode::plan::phis;
use crate::encode::position::Position;
use crate::encode::record::BlockCopy;
use crate::encode::semantics::{Invocation, Outcome, Semantics};
use crate::encode::value::Value;
use crate::inputs::Scopes;
use crate::ir::{BlockId, InstructionId, Operation};
use std::convert::Infallible;

pub(super) struct Activation<'a> {
    here: Position<'a>,
    worklist: Worklist<'a>,
    returned: Vec<Path>,
    /// The numbers that the call and the current block have in the record.
    context: usize,
    block_copy: Option<usize>,
    /// The innermost of the user's loops around the call.
    outer_loop: Option<Spender>,
}

impl<'a> Activation<'a> {
    /// The path waits for the first block.
    pub fn new(entry: Position<'a>, context: usize, mut path: Path, caller: Option<&Self>) -> Self {
        path.slots = vec![None; entry.plan.registers.len()];
        let mut worklist = Worklist::new(&entry);
        worklist.add(BlockId(0), Arrival { path, from: BlockId(0), from_copy: None });
        let outer_loop = caller.and_then(Self::innermost_loop);
        Self { here: entry, worklist, returned: Vec::new(), context, block_copy: None, outer_loop }
    }

    pub fn here(&self) -> Position<'a> {
        self.here
    }

    pub fn context(&self) -> usize {
        self.context
    }

    fn innermost_loop(&self) -> Option<Spender> {
        let own = self.worklist.iterations.last().filter(|_| !self.here.function().library);
        own.map(|it| Spender::Loop(self.here.function, it.id)).or(self.outer_loop)
    }

    pub fn spender(&self) -> Spender {
        self.innermost_loop().unwrap_or_else(|| Spender::Instruction(self.here.blame()))
    }

    /// Outermost first.
    pub fn open_loops(&self) -> impl Iterator<Item = OpenLoop> {
        self.worklist.iterations.iter().map(|it| OpenLoop {
            pace: it.pace,
            round: it.count,
            bound: loop_bound(&self.here, it.id, 0, self.here.task.unwind),
        })
    }

    fn keep_pace(&mut self, formula: &mut Formula<'a>, semantics: &Semantics, path: &mut Path) {
        let Operation::Branch { condition, .. } = self.here.instruction().operation else { return };
        let Some(iteration) = self.worklist.iterations.last_mut() else { return };
        iteration.pace.mark(iteration.count, || formula.weight());
        if let Some(sighting) = iteration.pace.wanted(iteration.count) {
            let run = &mut formula.at(self.here, path);
            let distance = semantics.distance(run, condition);
            *sighting = Some(Sighting { branch: self.here.at, guard: run.guard(), distance });
        }
    }

    /// Takes the path over the current instruction, unless that is a call which must be encoded first.
    pub fn step(
        &mut self,
        formula: &mut Formula<'a>,
        semantics: &mut Semantics,
        path: &mut Path,
    ) -> Flow<Option<Invocation>> {
        self.here.note_origin(&mut formula.build);
        self.keep_pace(formula, semantics, path);
        let (run, largest_touched) = (&mut formula.at(self.here, path), semantics.largest_touched());
        match semantics.execute(run, |run, target| self.jump(run, target, largest_touched))? {
            Outcome::Onward => {
                self.here.at.0 += 1;
                Ok(None)
            }
            Outcome::Invokes(invocation) => Ok(Some(invocation)),
            Outcome::Returns(result) => {
                (path.slots, path.result) = (Vec::new(), result);
                self.returned.push(path.take());
                Err(Ended)
            }
        }
    }

    /// Gives the current call or phi its result, and moves on to the next instruction.
    pub fn complete_instruction(
        &mut self,
        formula: &mut Formula<'a>,
        semantics: &mut Semantics,
        path: &mut Path,
        result: Option<Value>,
    ) {
        semantics.define(&mut formula.at(self.here, path), result);
        self.here.at.0 += 1;
    }

    fn jump(&mut self, run: &mut Execution, target: BlockId, largest_touched: u64) {
        let repeated = self.worklist.repeated_by(target);
        if repeated.is_some_and(|(id, _)| self.only_waits(id)) {
            let Err::<Infallible, _>(Ended) = run.end_program();
            return;
        }
        if let Some((id, count)) = repeated
            && count >= loop_bound(&self.here, id, largest_touched, run.task.unwind)
        {
            if let (Some(record), Some(copy)) = (&mut run.build.record, self.block_copy) {
                record.blocks[copy].cut_edges.push(target);
            }
            let pace = self.worklist.iterations.iter().rfind(|it| it.id == id).map(|it| it.pace);
            run.note_counted_rounds(pace.and_then(Pace::counted_rounds).unwrap_or(u64::MAX));
            return run.cut(CutReason::Loop { function: self.here.function, id, bound: count });
        }
        repeated.into_iter().for_each(|(id, count)| note_round(run, id, count, largest_touched));
        let from = self.here.instruction().block;
        self.worklist.add(target, Arrival { path: run.path.take(), from, from_copy: self.block_copy });
    }

    /// To CBMC, `while (1);` is a way to end a run.
    fn only_waits(&self, id: LoopId) -> bool {
        let (task, loops) = (self.here.task, &self.here.analysis().loops);
        task.options.cbmc_bounds
            && is_idle(task.module, self.here.function(), &loops.order[loops.loops[id].extent.clone()])
    }

    /// The path at the start of the next block that one gets into; `None` once the function is encoded.
    pub fn enter_next_block(
        &mut self,
        formula: &mut Formula<'a>,
        semantics: &mut Semantics,
        scopes: &mut Scopes,
    ) -> Option<Path> {
        loop {
            let next = self.worklist.advance(scopes);
            self.here.scope = self.worklist.scope();
            let (block, arrivals) = next?;
            if let Some(path) = self.enter_block(formula, semantics, block, arrivals) {
                return Some(path);
            }
        }
    }

    fn enter_block(
        &mut self,
        formula: &mut Formula<'a>,
        semantics: &mut Semantics,
        block: BlockId,
        arrivals: Vec<Arrival>,
    ) -> Option<Path> {
        let predecessors =
            formula.build.record.as_ref().map(|_| arrivals.iter().filter_map(|it| it.from_copy).collect());
        let paths =
            arrivals.into_iter().filter_map(|it| self.complete_phis(formula, semantics, block, it).ok()).collect();
        self.here.at = InstructionId(self.here.function().blocks[block].range.start);
        self.here.note_origin(&mut formula.build);
        let mut path = formula.merge(self.here, paths)?;
        for value in path.slots.split_off(self.here.plan.registers.len()) {
            self.here.note_origin(&mut formula.build);
            self.complete_instruction(formula, semantics, &mut path, value);
        }
        let (context, scope, guard) = (self.context, self.here.scope, formula.at(self.here, &mut path).guard());
        if let (Some(record), Some(predecessors)) = (&mut formula.build.record, predecessors) {
            self.block_copy = Some(record.blocks.len());
            record.blocks.push(BlockCopy { context, scope, block, guard, predecessors, cut_edges: Vec::new() });
        }
        Some(path)
    }

    /// Adds the values of the phis that the path did not bring along.
    fn complete_phis(
        &self,
        formula: &mut Formula<'a>,
        semantics: &mut Semantics,
        block: BlockId,
        arrival: Arrival,
    ) -> Flow<Path> {
        let (mut here, mut path) = (self.here, arrival.path);
        for ((phi, _), slot) in phis(here.task.module, here.function(), block).zip(here.plan.registers.len()..) {
            if path.slots[slot].is_none() {
                here.at = phi;
                path.slots[slot] = Some(semantics.incoming(&mut formula.at(here, &mut path), arrival.from)?);
            }
        }
        Ok(path)
    }

    /// One path for all that have returned, with the function's locals ended.
    pub fn finish(self, formula: &mut Formula<'a>, semantics: &Semantics) -> Option<Path> {
        let mut path = formula.merge(self.here, self.returned)?;
        semantics.end_locals(&mut formula.at(self.here, &mut path));
        Some(path)
    }
}
