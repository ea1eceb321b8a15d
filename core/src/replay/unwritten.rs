//! The check `uninitialised`: where a value with bits that were never written is used.

use super::judge::Judge;
use super::outcome::{Flow, fail};
use super::value::{Scalar, Value};
use crate::analysis::uses_of_values::only_moves_bits;
use crate::ir::{BinaryOp, CastOp, Operand, Operation};
use crate::options::CheckKind;

impl Judge<'_> {
    pub fn follows_writes(self) -> bool {
        self.here.code.options.checks.contains(CheckKind::Uninitialised)
    }

    /// `role` is as for `require_defined`.
    pub fn require_written(self, value: &[Scalar], role: &str) -> Flow {
        if value.iter().all(|leaf| leaf.unset == 0) || !self.is_on(CheckKind::Uninitialised) {
            return Ok(());
        }
        let subject = match self.unwritten_operand() {
            _ if self.here.in_library() => return fail(CheckKind::Uninitialised, self.in_library()),
            Some(name) => format!("`{name}`"),
            None => "a value".into(),
        };
        fail(CheckKind::Uninitialised, format!("{subject} {role}, but nothing has been written to it"))
    }

    fn in_library(self) -> String {
        format!("{} is given memory to read that nothing has been written to", self.here.call_in_words())
    }

    /// What C calls the first such operand of the current instruction.
    fn unwritten_operand(self) -> Option<String> {
        let (frame, operands) = (self.here.frame(), self.here.instruction().operation.operands());
        let is_unwritten = |operand: &Operand| matches!(operand, Operand::Register(it) if frame.registers[it.index()].iter().any(|leaf| leaf.unset != 0));
        let operand = operands.into_iter().find(is_unwritten)?;
        self.here.code.names.expressions(frame.function).of(operand).text().map(String::from)
    }

    /// For an instruction that only makes a value.
    pub fn check_operands(self, values: &[Value]) -> Flow {
        let instruction = self.here.instruction();
        let (used, role) = match instruction.operation {
            Operation::Select { .. } => (&values[..1], "decides a choice"),
            Operation::ExtractElement { .. } | Operation::InsertElement { .. } => {
                (&values[values.len() - 1..], "is an index")
            }
            _ if only_moves_bits(self.here.module(), instruction) => return Ok(()),
            Operation::Compare { .. } | Operation::FloatCompare { .. } => (values, "is tested"),
            Operation::GetElementPtr { .. } => (values, "is used for an address"),
            _ => (values, "is used in arithmetic"),
        };
        used.iter().try_for_each(|value| self.require_written(value, role))
    }

    /// Shifts or resizes the unset bits with the others. `Scalar::masked` has seen to `and` and `or`.
    pub fn pass_on(self, values: &[Value], result: &mut [Scalar]) {
        let instruction = self.here.instruction();
        let ([result], Some([source])) = (result, values.first().map(|value| &value[..])) else { return };
        let (operand, distance) = match instruction.operation {
            Operation::Cast { op: CastOp::Trunc | CastOp::ZExt | CastOp::SExt, value, .. } => (value, 0),
            Operation::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, left, .. } => {
                (left, values[1][0].bits.at_most(64) as u32)
            }
            _ => return,
        };
        let spare = |ty| 64u32.saturating_sub(self.here.code.width(ty));
        let (from, to) = (spare(self.here.type_of(operand)), spare(instruction.ty));
        let with_sign = (source.unset << from) as i64 >> from;
        let moved = match instruction.operation {
            Operation::Cast { op: CastOp::SExt, .. } => with_sign as u64,
            Operation::Binary { op: BinaryOp::AShr, .. } => with_sign.unbounded_shr(distance) as u64,
            Operation::Binary { op: BinaryOp::Shl, .. } => source.unset.unbounded_shl(distance),
            _ => source.unset.unbounded_shr(distance),
        };
        result.unset = moved << to >> to;
    }
}
