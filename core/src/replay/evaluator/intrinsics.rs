//! Intrinsics lane by lane, and the signs that IEEE 754 leaves open.

use super::{Evaluator, lanes};
use crate::ir::{Call, TypeId};
use crate::library::{Builtin, FloatIntrinsic};
use crate::replay::float::{self, Format};
use crate::replay::integer;
use crate::replay::number::Number;
use crate::replay::outcome::Flow;
use crate::replay::value::{Scalar, Value};
use smallvec::SmallVec;

impl Evaluator<'_, '_> {
    /// Not for those that give a pair, as `llvm.sadd.with.overflow` does.
    pub fn intrinsic(&mut self, builtin: &Builtin, call: &Call, arguments: &[Value]) -> Flow<Value> {
        let (ty, operand_type) = (self.here.instruction().ty, self.here.type_of(call.arguments[0].0));
        let (count, width) = (arguments[0].len(), self.here.code.width(operand_type));
        // A flag or a mask is one scalar for all lanes.
        let operands = |lane: usize| -> SmallVec<[&Scalar; 3]> {
            arguments.iter().filter_map(|argument| argument.get(lane).or(argument.first())).collect()
        };
        match *builtin {
            Builtin::Integer(intrinsic) => lanes(count, |lane| {
                integer::intrinsic(self.judge(), intrinsic, width, self.here.code.width(ty), &operands(lane))
            }),
            Builtin::Float(intrinsic) => lanes(count, |lane| {
                let operands = operands(lane);
                let mut bits =
                    float::intrinsic(self.here.types(), intrinsic, operand_type, self.here.code.width(ty), &operands)?;
                match intrinsic {
                    FloatIntrinsic::Min | FloatIntrinsic::Max => bits = self.either_zero(bits, &operands, width, lane),
                    _ if intrinsic.rounds() => bits = self.with_open_nan(bits, ty)?,
                    _ => {}
                }
                Ok(Scalar::derived(bits, operands))
            }),
            Builtin::Reduce(reduction) => Ok(integer::reduce(reduction, width, &arguments[0]).into_value()),
            _ => unreachable!("only intrinsics get here"),
        }
    }

    pub(super) fn with_open_nan(&mut self, bits: Number, ty: TypeId) -> Flow<Number> {
        if !Format::of(self.here.types(), ty)?.decode(&bits).is_nan() || !self.reads.is_mishap_chosen(self.here) {
            return Ok(bits);
        }
        self.mishaps.note(self.here, "gives a NaN whose sign is set");
        Ok(&bits | &(&Number::ONE << (self.here.code.width(ty) - 1)))
    }

    fn either_zero(&mut self, usual: Number, operands: &[&Scalar], width: u32, lane: usize) -> Number {
        let are_zeros = operands.iter().all(|it| it.bits.wrap(width - 1).is_zero()) && usual != operands[1].bits;
        let key = self.reads.result_key(self.here, lane);
        if !are_zeros || self.reads.bits(key, 1).is_zero() {
            return usual;
        }
        self.mishaps.note(self.here, "picks the second of two zeros");
        operands[1].bits.clone()
    }
}
