//! Keeps a fault in an arm of `?:` to the runs that choose that arm.
//!
//! If both arms are constants, clang evaluates both, with their checks, and then selects.

use super::body::{Body, place};
use super::insertions::Insertions;
use super::source::Sources;
use crate::ir::*;

pub(super) fn mark(body: &Body, sources: &Sources, insertions: &mut Insertions) {
    for (select, instruction) in body.instructions() {
        if let Operation::Select {
            condition: condition @ Operand::Register(register),
            then: Operand::Constant(_),
            otherwise: Operand::Constant(_),
        } = instruction.operation
            && let Some(decided) = body.function.registers[register].definition
            && let Some((file, start)) = place(body.module, instruction.location)
        {
            for id in (decided.0..select.0).map(InstructionId) {
                let test = &body.module.instructions[id];
                if let Operation::Branch { then: passed, otherwise: failed, .. } = test.operation
                    && body.function.blocks[failed].name.starts_with("handler.")
                    && let Some((_, at)) = place(body.module, test.location)
                    && let Some(is_first_arm) = sources.get(file).is_in_first_arm(start, at)
                {
                    insertions.skip_unless(id, condition, is_first_arm, passed);
                }
            }
        }
    }
}
