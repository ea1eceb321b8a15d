//! What an instruction of unoptimised code means in C, where `uninitialised` and `pointer-arithmetic` need to know.

use crate::ir::{BinaryOp, CastOp, FunctionId, Instruction, Module, Operand, Operation, Shape, SourceTypeId};
use crate::library::{Builtin, Linked};

/// Whether clang's name for the result begins so. A number, as IR without names has, may stand for any.
fn may_be_named(module: &Module, instruction: &Instruction, stem: &str) -> bool {
    let name = instruction.result.map(|it| &module.functions[instruction.function].registers[it].name);
    name.is_some_and(|name| name.starts_with(stem) || name.starts_with(|first: char| first.is_ascii_digit()))
}

/// Whether it only moves bits about, so that it is no use of those that were never written.
pub(crate) fn only_moves_bits(module: &Module, instruction: &Instruction) -> bool {
    use {BinaryOp::*, Operation::*};
    match instruction.operation {
        Binary { op: And | Or, .. } | Binary { op: Shl | LShr | AShr, right: Operand::Constant(_), .. } => {
            may_be_named(module, instruction, "bf.")
        }
        Cast { op, .. } => matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::Bitcast),
        Select { .. } | Freeze(_) | ExtractValue { .. } | InsertValue { .. } => true,
        ExtractElement { .. } | InsertElement { .. } | ShuffleVector { .. } => true,
        _ => false,
    }
}

/// Whether all arguments of a call count as used, and not just those marked `noundef`. A struct may pass as an integer.
pub(crate) fn uses_every_argument(program: &Linked, callee: FunctionId) -> bool {
    match program.builtin(callee) {
        Some(builtin) => {
            !matches!(builtin, Builtin::Input { .. } | Builtin::Nothing | Builtin::Typed | Builtin::Proof(_))
        }
        None => program.module.functions[callee].library,
    }
}

/// Whether debug info shows that the result is no struct.
pub(crate) fn returns_scalar(module: &Module, function: FunctionId) -> bool {
    let debug = &module.debug;
    let aliased = |&id: &SourceTypeId| if let Shape::Alias(target) = debug.types[id].shape { target } else { None };
    let result = module.functions[function].subprogram.and_then(|id| debug.subprograms[id].result);
    // Debug info is not checked for cycles.
    let plain = std::iter::successors(result, aliased).take(32).last();
    plain.is_some_and(|id| !matches!(debug.types[id].shape, Shape::Record { .. }))
}

/// Whether it is `p - q` on pointers, and not on integers that were made from them.
pub(crate) fn subtracts_pointers(module: &Module, instruction: &Instruction) -> bool {
    let Operation::Binary { op: BinaryOp::Sub, left, right, .. } = instruction.operation else { return false };
    let is_address = |operand| {
        let operation = match operand {
            Operand::Register(it) => {
                let definition = module.functions[instruction.function].registers[it].definition;
                definition.map(|id| &module.instructions[id].operation)
            }
            Operand::Constant(it) => match &module.constants[it].kind {
                crate::ir::ConstantKind::Expression(operation) => Some(&**operation),
                _ => None,
            },
        };
        matches!(operation, Some(Operation::Cast { op: CastOp::PtrToInt, .. }))
    };
    is_address(left) && is_address(right) && may_be_named(module, instruction, "sub.ptr.sub")
}
