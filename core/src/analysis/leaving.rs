//! Where the entry function has nothing left to do but end its locals and return. That ends all threads, so none sees
//! those locals gone.

use super::Analysis;
use crate::ir::{BlockId, InstructionId, Operand, Operation};
use crate::library::{Builtin, Linked};
use rustc_hash::FxHashSet;

pub(super) fn of(program: &Linked, analysis: &Analysis) -> FxHashSet<InstructionId> {
    let (module, function) = (&program.module, &program.module.functions[program.entry]);
    let only_tidies = |id: &InstructionId| match &module.instructions[*id].operation {
        Operation::Load { pointer, .. } | Operation::Store { pointer, .. } => {
            matches!(pointer, Operand::Register(local) if analysis.promotable.contains(local))
        }
        call @ Operation::Call(_) => matches!(
            program.builtin_called(call),
            Some(Builtin::LifetimeEnd | Builtin::InvariantEnd | Builtin::StackRestore)
        ),
        Operation::Jump(_) | Operation::Branch { .. } | Operation::Switch { .. } => true,
        operation => matches!(operation, Operation::Return(_) | Operation::Unreachable | Operation::Phi(_)),
    };
    let mut leaving = FxHashSet::default();
    for block in analysis.loops.order.iter().rev().map(|&block| &function.blocks[block]) {
        let leaves = |target: &BlockId| leaving.contains(&InstructionId(function.blocks[*target].range.start));
        if module.instructions[block.terminator()].operation.successors().iter().all(leaves) {
            leaving.extend(block.instructions().rev().take_while(only_tidies));
        }
    }
    leaving
}
