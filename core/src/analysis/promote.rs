//! Which locals need no memory: single scalars that are only loaded and stored whole, not volatile, while alive.

use super::lifetimes::Lifetimes;
use super::loops::Graph;
use super::{Renewal, callee_name};
use crate::ir::{BlockId, FunctionId, Module, Operand, Operation, RegisterId, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn promotable(module: &Module, function: FunctionId, lifetimes: &Lifetimes) -> FxHashSet<RegisterId> {
    let instructions = || module.functions[function].instructions().map(|id| (id, &module.instructions[id]));
    let saves_stack = |operation| callee_name(module, operation).is_some_and(|name| name.starts_with("llvm.stacksave"));
    let first_save = instructions().find(|(_, it)| saves_stack(&it.operation)).map(|(id, _)| id);

    let mut candidates = FxHashMap::<RegisterId, TypeId>::default();
    for (id, instruction) in instructions() {
        if let (Operation::Alloca { element, count: None, .. }, Some(result)) =
            (&instruction.operation, instruction.result)
            && module.types.scalar_width(*element).is_some()
            && lifetimes.scoped.get(&result) != Some(&Renewal::SameObject)
            // A later one could be ended by a `stackrestore`.
            && first_save.is_none_or(|save| instruction.block == BlockId(0) && id < save)
        {
            candidates.insert(result, *element);
        }
    }

    for (_, instruction) in instructions().filter(|(id, _)| !lifetimes.bookkeeping.contains(id)) {
        let whole_access = match instruction.operation {
            Operation::Load { volatile: false, .. } => Some((0, instruction.ty)),
            Operation::Store { volatile: false, value, .. } => Some((1, module.type_of(function, value))),
            _ => None,
        };
        let is_aligned = |register: RegisterId| {
            let made =
                module.functions[function].registers[register].definition.map(|id| &module.instructions[id].operation);
            matches!(made, Some(&Operation::Alloca { alignment, .. }) if instruction.alignment <= Some(alignment))
        };
        for (position, operand) in instruction.operation.operands().into_iter().enumerate() {
            if let Operand::Register(register) = operand
                && candidates
                    .get(&register)
                    .is_some_and(|&ty| whole_access != Some((position, ty)) || !is_aligned(register))
            {
                candidates.remove(&register);
            }
        }
    }
    candidates.into_keys().collect()
}

/// Promoting is the first thing that any optimiser does.
pub(super) fn finds_any(module: &Module, id: FunctionId) -> bool {
    let function = &module.functions[id];
    !promotable(module, id, &Lifetimes::of(module, function, &Graph::of(module, function))).is_empty()
}
