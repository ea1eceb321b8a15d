//! Keeps track of which value each variable of the source has, for a run that is to be shown.

use super::{Machine, Running};
use crate::ir::{self, ConstantKind, DebugBinding, Operand};
use crate::replay::holders::name_block_after;
use crate::replay::value::Value;

impl Machine<'_> {
    /// A step, and then the debug bindings that take effect before the next.
    pub fn step_and_bind(&mut self) -> Running {
        self.step()?;
        let (module, frame) = (self.code.module, self.frame());
        let (bindings, at) = (&module.functions[frame.function].bindings, frame.at);
        let copy_of = |binding: &DebugBinding| {
            (binding.variable, binding.location.and_then(|location| module.debug.locations[location].inlined_at))
        };
        let first = bindings.partition_point(|binding| binding.before < at);
        for (index, binding) in bindings.iter().enumerate().skip(first).take_while(|(_, it)| it.before == at) {
            let value = match (binding.place, binding.fragment.and_then(|fragment| fragment.source)) {
                (ir::Place::Address(operand) | ir::Place::Value(operand), _) | (_, Some((operand, _))) => {
                    self.peek(operand)
                }
                _ => Value::new(),
            };
            if let (ir::Place::Value(_), [pointer]) = (binding.place, &value[..]) {
                name_block_after(
                    &module.debug,
                    &mut self.state.memory,
                    pointer,
                    &module.debug.variables[binding.variable],
                );
            }
            let is_replaced = |old: usize| {
                let overlaps = bindings[old].fragment.zip(binding.fragment).is_none_or(|(old, new)| old.overlaps(new));
                overlaps && copy_of(&bindings[old]) == copy_of(binding)
            };
            self.state.stack.bind(index, value, is_replaced);
        }
        Ok(())
    }

    fn is_plain_address(&self, id: ir::ConstantId) -> bool {
        use ir::{CastOp::IntToPtr, Operation::*};
        let ConstantKind::Expression(operation) = &self.code.module.constants[id].kind else { return false };
        self.code.program.has_threads && matches!(**operation, GetElementPtr { .. } | Cast { op: IntToPtr, .. })
    }

    /// An operand's value if finding it reads no input, and otherwise nothing.
    pub(super) fn peek(&mut self, operand: Operand) -> Value {
        use ConstantKind::*;
        match operand {
            Operand::Constant(id)
                if !matches!(self.code.module.constants[id].kind, Bits(_) | Zero | Global(_) | Function(_))
                    && !self.is_plain_address(id) =>
            {
                Value::new()
            }
            _ => self.evaluator().operand(operand, 0).unwrap_or_default(),
        }
    }
}
