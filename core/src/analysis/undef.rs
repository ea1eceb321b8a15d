//! Which uses of `undef` can be followed as poison is.
//!
//! Poison spreads to every result, while a mask or a shift can make an `undef` harmless. Where that may happen, as when
//! a bit-field is set, the `undef` is only an arbitrary value.

use super::callee_name;
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, Function, InstructionId, Module, Operand, Operation, Predicate, RegisterId,
};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// How much of a value is open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Open {
    Whole,
    /// Some bits; the others are 0.
    Part,
}

enum Effect {
    Passes(Open),
    Ends,
    MayHide,
}

/// Each as an instruction and the position of its operand.
pub(super) fn lasting(
    module: &Module,
    function: &Function,
    promotable: &FxHashSet<RegisterId>,
) -> FxHashSet<(InstructionId, usize)> {
    let uses = || {
        let operands = |id: InstructionId| module.instructions[id].operation.operands().into_iter().zip(0..);
        function.instructions().flat_map(move |id| operands(id).map(move |(operand, at)| (operand, (id, at))))
    };
    let is_undef =
        |operand| matches!(operand, Operand::Constant(id) if matches!(module.constants[id].kind, ConstantKind::Undef));
    let undefs: Vec<_> = uses().filter(|it| is_undef(it.0)).map(|it| it.1).collect();
    if undefs.is_empty() {
        return FxHashSet::default();
    }
    let users = uses().into_group_map();
    // What one search has found to last need not be followed again.
    let mut known = FxHashSet::default();
    let lasts = |&first: &(InstructionId, usize)| {
        let (mut pending, mut seen) = (vec![(first, Open::Whole)], FxHashSet::default());
        while let Some(((id, position), open)) = pending.pop() {
            let instruction = &module.instructions[id];
            // Such a local is read only as it was written, so its loads are uses of what is stored.
            let (effect, holder) = match instruction.operation {
                Operation::Store { pointer: Operand::Register(local), .. } if promotable.contains(&local) => {
                    (if position == 0 { Effect::Passes(open) } else { Effect::Ends }, Some(local))
                }
                Operation::Load { pointer: Operand::Register(local), .. } if promotable.contains(&local) => {
                    (Effect::Passes(open), instruction.result)
                }
                _ => (effect(module, function, id, position, open), instruction.result),
            };
            match (effect, holder) {
                (Effect::MayHide, _) => return false,
                (Effect::Passes(open), Some(result)) if !known.contains(&(id, open)) && seen.insert((id, open)) => {
                    pending.extend(users.get(&Operand::Register(result)).into_iter().flatten().map(|&it| (it, open)));
                }
                _ => {}
            }
        }
        known.extend(seen);
        true
    };
    undefs.into_iter().filter(lasts).collect()
}

fn effect(module: &Module, function: &Function, id: InstructionId, position: usize, open: Open) -> Effect {
    use {BinaryOp::*, Effect::*, Operation::*};
    let instruction = &module.instructions[id];
    let other = instruction.operation.operands().get(position ^ 1).and_then(|&other| module.literal(other));
    match (&instruction.operation, open) {
        (Freeze(_) | Branch { .. } | Switch { .. } | IndirectBranch { .. } | Load { .. } | Alloca { .. }, _) => Ends,
        (Store { .. } | Binary { op: UDiv | SDiv | URem | SRem, .. }, _) if position == 1 => Ends,
        (Return(_), _) if open == Open::Whole || function.result_attributes.noundef => Ends,
        (call @ Call(_), _)
            if instruction.result.is_some() && callee_name(module, call).is_some_and(|it| it.starts_with("llvm.")) =>
        {
            MayHide
        }
        (Call(call), _) if open == Open::Whole || position == 0 || call.arguments[position - 1].1.noundef => Ends,

        (Select { .. }, _) if position == 0 => MayHide,
        (Phi(_) | Select { .. } | ExtractValue { .. } | InsertValue { .. } | ShuffleVector { .. }, _) => Passes(open),
        (Cast { op: CastOp::ZExt | CastOp::SExt, .. }, _) => Passes(Open::Part),
        (Compare { predicate: Predicate::Eq | Predicate::Ne, .. }, Open::Part) if other == Some(0) => {
            Passes(Open::Whole)
        }
        (_, Open::Part) => MayHide,

        (Binary { op: Add | Sub | Xor, .. } | Compare { .. } | GetElementPtr { .. }, _) => Passes(open),
        (Cast { op: CastOp::Trunc | CastOp::IntToPtr | CastOp::PtrToInt, .. }, _) => Passes(open),
        (Binary { op: And | Mul, .. }, _) if other.is_some_and(|mask| mask != 0) => Passes(Open::Part),
        (Binary { op: Shl | LShr | AShr, .. }, _) if position == 0 => Passes(Open::Part),
        _ => MayHide,
    }
}
