//! What a call of a function may come to name, directly or through what it calls and reads.

use crate::ir::{ConstantKind, FunctionId, GlobalId, Module, Operand};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct Reach {
    /// With the function itself.
    pub functions: BTreeSet<FunctionId>,
    pub globals: BTreeSet<GlobalId>,
}

impl Reach {
    pub fn of(module: &Module, function: FunctionId) -> Self {
        let operands = |id: FunctionId| {
            module.functions[id].instructions().flat_map(|it| module.instructions[it].operation.operands())
        };
        let (mut reach, mut seen, mut pending) =
            (Self::default(), FxHashSet::default(), Vec::from_iter(operands(function)));
        reach.functions.insert(function);
        while let Some(operand) = pending.pop() {
            let Operand::Constant(constant) = operand else { continue };
            match &module.constants[constant].kind {
                _ if !seen.insert(constant) => {}
                &ConstantKind::Function(id) if reach.functions.insert(id) => pending.extend(operands(id)),
                &ConstantKind::Global(id) if reach.globals.insert(id) => {
                    pending.extend(module.globals[id].initialiser.map(Operand::Constant));
                }
                ConstantKind::Aggregate(members) => pending.extend(members.iter().copied().map(Operand::Constant)),
                ConstantKind::Expression(operation) => pending.extend(operation.operands()),
                _ => {}
            }
        }
        reach
    }
}
