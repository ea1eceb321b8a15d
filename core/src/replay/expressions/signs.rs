//! Whether a value is signed, from what is done with it.

use super::Expressions;
use super::operators::{comparison, operator};
use crate::ir::{BinaryOp, Call, CastOp, InstructionId, Operand, Operation, RegisterId};
use crate::replay::source_types::CType;

/// How many instructions after a value are searched for a use that shows its sign.
const USES_SEARCHED: u32 = 48;

impl Expressions<'_, '_> {
    pub(super) fn sign_of_parameter(self, call: &Call, index: usize) -> Option<bool> {
        let (callee, debug) = (self.module.direct_callee(call.callee)?, &self.module.debug);
        let function = Some(&self.module.functions[callee]).filter(|it| index < it.parameters.len())?;
        let variable = function.has_body().then(|| self.names.parameter(callee, RegisterId::new(index)))??;
        CType::from(variable.ty?).notation(debug)?.sign()
    }

    pub(super) fn sign_in_use(self, register: RegisterId) -> Option<bool> {
        let (module, function) = (self.module, &self.module.functions[self.function]);
        let (value, made) = (Operand::Register(register), function.registers[register].definition?);
        let end = function.blocks.last()?.range.end.min(made.0 + USES_SEARCHED);
        // A cast that is met on the way asks this again, so the search must get shallower.
        let inner = Self { depth: self.depth + 2, ..self };
        let users = (made.0 + 1..end).map(|id| &module.instructions[InstructionId(id)].operation);
        users.filter(|user| user.operands().contains(&value)).find_map(|user| {
            let other = |left, right| inner.of(if left == value { right } else { left }).signed;
            match *user {
                Operation::Cast { op: CastOp::ZExt | CastOp::UiToFp, .. } => Some(false),
                Operation::Cast { op: CastOp::SExt | CastOp::SiToFp, .. } => Some(true),
                Operation::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, right, .. }
                    if right == value =>
                {
                    None
                }
                Operation::Binary { op, flags, left, right } => {
                    flags.nsw.then_some(true).or(operator(op).2).or_else(|| other(left, right))
                }
                Operation::Compare { predicate, left, right, .. } => {
                    comparison(predicate).2.or_else(|| other(left, right))
                }
                Operation::Store { pointer, .. } => inner.stored_at(pointer, function.registers[register].ty)?.signed,
                Operation::Return(_) => self.names.returns_signed(self.function),
                Operation::Call(ref call) => {
                    self.sign_of_parameter(call, call.arguments.iter().position(|argument| argument.0 == value)?)
                }
                _ => None,
            }
        })
    }
}
