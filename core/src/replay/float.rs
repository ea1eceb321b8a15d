//! Float instructions and intrinsics on the hardware, one lane at a time.
//!
//! A `float` is worked out as a `double` and then rounded. For the basic operations that gives the correctly rounded
//! result, because a `double` has more than twice the precision (Figueroa, 1995).

use super::number::Number;
use super::outcome::{Flow, unsupported};
use super::value::Scalar;
use crate::ir::{BinaryOp, FloatKind, FloatPredicate, Type, TypeId, Types};
use crate::library::FloatIntrinsic;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Format {
    Single,
    Double,
}

impl Format {
    /// Of a scalar, or of a vector's lanes.
    pub fn of(types: &Types, ty: TypeId) -> Flow<Self> {
        match types[types.lane(ty)] {
            Type::Float(FloatKind::Float) => Ok(Self::Single),
            Type::Float(FloatKind::Double) => Ok(Self::Double),
            _ => unsupported(format!("arithmetic on `{}`", types.spell(ty))),
        }
    }

    pub fn decode(self, bits: &Number) -> f64 {
        match self {
            Self::Single => f32::from_bits(bits.low() as u32).into(),
            Self::Double => f64::from_bits(bits.low()),
        }
    }

    pub fn encode(self, value: f64) -> Number {
        Number::from(match self {
            Self::Single if value.is_nan() => 0x7fc0_0000,
            Self::Double if value.is_nan() => 0x7ff8_0000_0000_0000,
            Self::Single => u64::from((value as f32).to_bits()),
            Self::Double => value.to_bits(),
        })
    }

    /// The shortest text that reads back as the same value.
    pub fn spell(self, bits: &Number) -> String {
        match self {
            Self::Single => format!("{:?}", self.decode(bits) as f32),
            Self::Double => format!("{:?}", self.decode(bits)),
        }
    }

    pub fn binary(self, op: BinaryOp, a: &Number, b: &Number) -> Flow<Number> {
        let (a, b) = (self.decode(a), self.decode(b));
        Ok(self.encode(match op {
            BinaryOp::FAdd => a + b,
            BinaryOp::FSub => a - b,
            BinaryOp::FMul => a * b,
            BinaryOp::FDiv => a / b,
            _ => return unsupported(format!("`{op}`")),
        }))
    }

    pub fn compare(self, predicate: FloatPredicate, a: &Number, b: &Number) -> bool {
        use FloatPredicate::*;
        match self.decode(a).partial_cmp(&self.decode(b)) {
            None => matches!(predicate, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True),
            Some(Ordering::Less) => matches!(predicate, Olt | Ole | One | Ult | Ule | Une | Ord | True),
            Some(Ordering::Equal) => matches!(predicate, Oeq | Oge | Ole | Ueq | Uge | Ule | Ord | True),
            Some(Ordering::Greater) => matches!(predicate, Ogt | Oge | One | Ugt | Uge | Une | Ord | True),
        }
    }

    pub fn nearest(self, integer: &Number) -> Number {
        // The top 64 bits decide the rounding, once the lowest of them says whether anything was dropped.
        let magnitude = integer.abs();
        let dropped = magnitude.big().bits().saturating_sub(64) as u32;
        let top = (&magnitude >> dropped).low() | u64::from(!magnitude.wrap(dropped).is_zero());
        let rounded = if self == Self::Single { f64::from(top as f32) } else { top as f64 };
        let value = rounded * (BigInt::from(1) << dropped).to_f64().unwrap_or(f64::INFINITY);
        self.encode(if integer.is_negative() { -value } else { value })
    }

    /// Rounds towards zero; `None` for an infinity or NaN.
    pub fn truncate(self, bits: &Number) -> Option<Number> {
        BigInt::from_f64(self.decode(bits)).map(Number::from)
    }

    /// The bit of `llvm.is.fpclass`'s mask that covers a value.
    fn class(self, bits: &Number) -> u32 {
        use std::num::FpCategory::*;
        let (category, quiet_bit) = match self {
            Self::Single => (f32::from_bits(bits.low() as u32).classify(), 22),
            Self::Double => (f64::from_bits(bits.low()).classify(), 51),
        };
        let from_zero = match category {
            Nan => return bits.bit(quiet_bit).into(),
            Zero => 0,
            Subnormal => 1,
            Normal => 2,
            Infinite => 3,
        };
        if self.decode(bits).is_sign_negative() { 5 - from_zero } else { 6 + from_zero }
    }
}

pub(super) fn negate(bits: &Number, width: u32) -> Number {
    bits ^ &(&Number::ONE << (width - 1))
}

/// `ty` is the type of the first operand.
pub(super) fn intrinsic(
    types: &Types,
    intrinsic: FloatIntrinsic,
    ty: TypeId,
    result_width: u32,
    operands: &[&Scalar],
) -> Flow<Number> {
    use FloatIntrinsic::*;
    let bits = |index: usize| &operands[index].bits;
    if matches!(intrinsic, Abs | CopySign) {
        let magnitude = bits(0).wrap(result_width - 1);
        let negative = intrinsic == CopySign && bits(1).bit(result_width - 1);
        return Ok(if negative { negate(&magnitude, result_width) } else { magnitude });
    }
    let format = Format::of(types, ty)?;
    let value = format.decode(bits(0));
    Ok(match intrinsic {
        Sqrt => format.encode(value.sqrt()),
        Floor => format.encode(value.floor()),
        Ceil => format.encode(value.ceil()),
        Trunc => format.encode(value.trunc()),
        Round => format.encode(value.round()),
        RoundEven => format.encode(value.round_ties_even()),
        Min | Max => {
            let other = format.decode(bits(1));
            let better = if intrinsic == Min { other < value } else { other > value };
            bits(usize::from(value.is_nan() || better)).clone()
        }
        MulAdd => format.binary(BinaryOp::FAdd, &format.binary(BinaryOp::FMul, bits(0), bits(1))?, bits(2))?,
        IsClass => bits(1).bit(format.class(bits(0))).into(),
        SaturatingToInteger { signed } => match format.truncate(bits(0)) {
            Some(integer) => integer.saturate(result_width, signed),
            None if value > 0.0 => Number::largest(result_width, signed),
            None if value < 0.0 => Number::smallest(result_width, signed),
            None => Number::ZERO,
        }
        .wrap(result_width),
        Abs | CopySign => unreachable!("these only touch the sign"),
    })
}
