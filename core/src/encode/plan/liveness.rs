//! Which values are still needed at an instruction. A thread that stops there keeps only those.

use super::{Home, Plan, Touch, phis, uses};
use crate::analysis::{Analysis, Program};
use crate::ir::{BlockId, Function, FunctionId, InstructionId, Module, Operand, Operation, RegisterId};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Before an instruction.
#[derive(Default)]
pub(crate) struct Live {
    /// Those whose home is the frame.
    pub registers: Vec<RegisterId>,
    pub slots: FixedBitSet,
}

/// Works each out when it is first asked for.
#[derive(Default)]
pub(crate) struct Liveness {
    /// By block, the registers that are live at its start.
    functions: FxHashMap<FunctionId, Vec<FixedBitSet>>,
    instructions: FxHashMap<InstructionId, Rc<Live>>,
}

struct Body<'a> {
    module: &'a Module,
    function: &'a Function,
    analysis: &'a Analysis,
}

impl Liveness {
    pub fn at(&mut self, program: &Program, plan: &Plan, at: InstructionId) -> Rc<Live> {
        let find = || {
            let (module, id) = (&program.module, program.module.instructions[at].function);
            let body = Body { module, function: &module.functions[id], analysis: program.analysis(id) };
            let live = body.registers_at(self.functions.entry(id).or_insert_with(|| body.registers_by_block()), at);
            let registers = live.ones().filter(|&it| plan.homes[it] == Home::Frame).map(RegisterId::new).collect();
            Rc::new(Live { registers, slots: body.slots_at(plan, at) })
        };
        self.instructions.entry(at).or_insert_with(find).clone()
    }
}

impl Body<'_> {
    /// The rest of the block, the last first.
    fn from(&self, at: InstructionId) -> impl Iterator<Item = InstructionId> {
        (at.0..self.function.blocks[self.module.instructions[at].block].range.end).rev().map(InstructionId)
    }

    /// Each successor of the instruction's block, with the values that its phis take from there.
    fn exits(&self, at: InstructionId) -> impl Iterator<Item = (BlockId, Vec<Operand>)> {
        let block = self.module.instructions[at].block;
        let successors = self.module.instructions[self.function.blocks[block].terminator()].operation.successors();
        successors.into_iter().map(move |successor| {
            let incoming = phis(self.module, self.function, successor).flat_map(|(_, incoming)| incoming);
            (successor, incoming.filter(|it| it.1 == block).map(|it| it.0).collect())
        })
    }

    fn slots_at(&self, plan: &Plan, at: InstructionId) -> FixedBitSet {
        let mut live = FixedBitSet::with_capacity(plan.registers.len());
        for (successor, passed) in self.exits(at) {
            live.union_with(&plan.live_in[successor.index()]);
            live.extend(passed.into_iter().filter_map(|value| plan.slot_read(value)));
        }
        for touch in self.from(at).flat_map(|id| plan.touches(self.module, self.analysis, id)) {
            match touch {
                Touch::Read(slot) => live.insert(slot),
                Touch::Write(slot) => live.remove(slot),
            }
        }
        live
    }

    fn registers_at(&self, by_block: &[FixedBitSet], at: InstructionId) -> FixedBitSet {
        let index = |operand| if let Operand::Register(register) = operand { Some(register.index()) } else { None };
        let mut live = FixedBitSet::with_capacity(self.function.registers.len());
        for (successor, passed) in self.exits(at) {
            live.union_with(&by_block[successor.index()]);
            live.extend(passed.into_iter().filter_map(index));
        }
        for (id, instruction) in self.from(at).map(|id| (id, &self.module.instructions[id])) {
            instruction.result.into_iter().for_each(|result| live.remove(result.index()));
            if !matches!(instruction.operation, Operation::Phi(_)) {
                live.extend(uses(self.module, self.analysis, id).filter_map(index));
            }
        }
        live
    }

    fn registers_by_block(&self) -> Vec<FixedBitSet> {
        let mut by_block = vec![FixedBitSet::with_capacity(self.function.registers.len()); self.function.blocks.len()];
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &block in self.analysis.loops.order.iter().rev() {
                let live = self.registers_at(&by_block, InstructionId(self.function.blocks[block].range.start));
                has_grown |= live != by_block[block.index()];
                by_block[block.index()] = live;
            }
        }
        by_block
    }
}
