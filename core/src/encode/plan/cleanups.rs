//! Clang sends every way out of a block of C through one block that ends its locals, with a number that says where to
//! go on. Merging paths there would mix what `return` leaves behind into all that follows, so they are kept apart.

use super::assertions::called_builtin;
use crate::analysis::Program;
use crate::ir::{BlockId, FunctionId, InstructionId, Operand, Operation};
use crate::library::Builtin;
use rustc_hash::FxHashMap;

/// Where clang keeps the number. It is no variable of the program, so it never needs memory.
pub(super) const NUMBER: &str = "cleanup.dest.slot";

/// By such block, the slot of the number.
pub(super) fn of(
    program: &Program,
    id: FunctionId,
    promoted_slot: impl Fn(Operand) -> Option<usize>,
) -> FxHashMap<BlockId, usize> {
    let (module, function) = (&program.module, &program.module.functions[id]);
    let loops = &program.analysis(id).loops;
    let ends_lives = |id| matches!(called_builtin(program, id), Some(Builtin::LifetimeEnd | Builtin::StackRestore));
    let slot_loaded = |id: InstructionId| match module.instructions[id].operation {
        Operation::Load { pointer, .. } => promoted_slot(pointer),
        _ => None,
    };
    let is_cast = |id: InstructionId| matches!(module.instructions[id].operation, Operation::Cast { .. });
    let mut cleanups = FxHashMap::default();
    for (id, block) in (0..).map(BlockId).zip(&function.blocks) {
        let mut body = block.instructions().rev().skip(1).peekable();
        if let Operation::Switch { value: Operand::Register(number), .. } =
            module.instructions[block.terminator()].operation
            && let Some(slot) =
                body.next_if(|&last| module.instructions[last].result == Some(number)).and_then(slot_loaded)
            && block.instructions().any(ends_lives)
            && body.all(|id| ends_lives(id) || is_cast(id) || slot_loaded(id).is_some())
            && loops.loops.iter().all(|it| it.head != id)
        {
            cleanups.insert(id, slot);
        }
    }
    // A register has one term for all paths, so none may outlive a block that is encoded more than once.
    for user in function.instructions().map(|id| &module.instructions[id]) {
        for operand in user.operation.operands() {
            if let Operand::Register(register) = operand
                && let Some(definition) = function.registers[register].definition
                && module.instructions[definition].block != user.block
            {
                cleanups.remove(&module.instructions[definition].block);
            }
        }
    }
    cleanups
}
