//! Intrinsics lane by lane, and the bits that IEEE 754 leaves open.

use super::{Evaluator, float_faults, lanes};
use crate::inputs::Choice;
use crate::ir::{Call, FastMath, Type, TypeId};
use crate::library::{Builtin, FloatIntrinsic};
use crate::options::CheckKind;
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
                if let FloatIntrinsic::Min | FloatIntrinsic::Max = intrinsic {
                    bits = self.either_zero(bits, &operands, width, lane);
                }
                if !intrinsic.makes_nans() {
                    return Ok(Scalar::derived(bits, operands));
                }
                let format = Format::of(self.here.types(), ty)?;
                bits = self.with_open_nan((bits, format), (&operands, format), lane);
                let values = Vec::from_iter(operands.iter().map(|it| format.decode(&it.bits)));
                let (mut result, here) = (Scalar::derived(bits, operands), self.here);
                let describe = || format!("{}, given {:?},", here.call_in_words(), values[0]);
                float_faults::check_result(self.judge(), format, &values, &mut result, &describe).map(|()| result)
            }),
            Builtin::Reduce(reduction) => Ok(integer::reduce(reduction, width, &arguments[0]).into_value()),
            _ => unreachable!("only intrinsics get here"),
        }
    }

    /// Applies `nnan`, `ninf` and `nsz` to an operand or a result. `position` is as for `Choice::ZeroSign`.
    pub fn loosen(&mut self, flags: FastMath, ty: TypeId, value: &mut [Scalar], position: usize) -> Flow {
        if flags == FastMath::default() {
            return Ok(());
        }
        for (lane, (leaf, ty)) in value.iter_mut().zip(self.here.code.leaves(ty)?).enumerate() {
            let Type::Float(kind) = self.here.types()[ty] else { continue };
            let number = Format::of(self.here.types(), ty)?.decode(&leaf.bits);
            if flags.nsz && number == 0.0 && self.choice(Choice::ZeroSign(position), lane) == 1 {
                self.mishaps.note(self.here, "changes the sign of a zero, as `nsz` allows");
                leaf.bits = float::negate(&leaf.bits, kind.width());
            }
            if flags.nnan && number.is_nan() || flags.ninf && number.is_infinite() {
                let (what, flag) = (
                    if position == 0 { "the result" } else { "an operand" },
                    if number.is_nan() { "nnan" } else { "ninf" },
                );
                self.judge().spoil(leaf, CheckKind::Poison, || {
                    format!("{what} is {number}, but the instruction is `{flag}`")
                })?;
            }
        }
        Ok(())
    }

    fn choice(&mut self, choice: Choice, lane: usize) -> u64 {
        let key = self.reads.result_key(self.here, choice.leaf(lane));
        self.reads.bits(key, 4).low()
    }

    /// The result of an operation on these floats.
    pub(super) fn with_open_nan(
        &mut self,
        (bits, to): (Number, Format),
        (operands, from): (&[&Scalar], Format),
        lane: usize,
    ) -> Number {
        if !to.decode(&bits).is_nan() || !self.reads.is_mishap_chosen(self.here) {
            return bits;
        }
        let chosen = self.choice(Choice::Nan, lane);
        let source = operands.get((chosen as usize >> 2).wrapping_sub(1)).filter(|it| from.decode(&it.bits).is_nan());
        let payload = source.map_or(0, |it| (&(&it.bits.wrap(from.places()) << to.places()) >> from.places()).low());
        let fraction = if chosen & 2 != 0 && payload != 0 { payload } else { payload | 1 << (to.places() - 1) };
        let is_negative = chosen & 1 == 0;
        self.mishaps
            .note(self.here, if is_negative { "gives a NaN whose sign is set" } else { "chooses the bits of a NaN" });
        Number::from(to.encode(if is_negative { f64::NEG_INFINITY } else { f64::INFINITY }).low() | fraction)
    }

    fn either_zero(&mut self, usual: Number, operands: &[&Scalar], width: u32, lane: usize) -> Number {
        let are_zeros = operands.iter().all(|it| it.bits.wrap(width - 1).is_zero()) && usual != operands[1].bits;
        if !are_zeros || self.choice(Choice::SecondZero, lane) == 0 {
            return usual;
        }
        self.mishaps.note(self.here, "picks the second of two zeros");
        operands[1].bits.clone()
    }
}
