//! Float instructions and intrinsics on the hardware, one lane at a time.
//!
//! A narrower float is worked out as a `double` and then rounded. For the basic operations that gives the correctly rounded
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
    Half,
    Brain,
    Single,
    Double,
}

impl Format {
    /// Of a scalar, or of a vector's lanes.
    pub fn of(types: &Types, ty: TypeId) -> Flow<Self> {
        match types[types.lane(ty)] {
            Type::Float(kind) if kind.width() <= 64 => Ok(Self::new(kind)),
            _ => unsupported(format!("arithmetic on `{}`", types.spell(ty))),
        }
    }

    /// Of up to 64 bits.
    pub fn new(kind: FloatKind) -> Self {
        match kind {
            FloatKind::Half => Self::Half,
            FloatKind::BFloat => Self::Brain,
            FloatKind::Float => Self::Single,
            _ => Self::Double,
        }
    }

    /// How many bits follow the exponent.
    pub fn places(self) -> u32 {
        [10, 7, 23, 52][self as usize]
    }

    fn width(self) -> u32 {
        [16, 16, 32, 64][self as usize]
    }

    /// Its bits.
    fn infinity(self) -> u64 {
        (1 << (self.width() - 1)) - (1 << self.places())
    }

    /// The value of 15 bits, as if the largest exponent were one like any other.
    fn short_magnitude(self, bits: u64) -> f64 {
        let (places, bias) = (self.places(), (self.infinity() >> self.places()) / 2);
        let exponent = (bits >> places).max(1);
        (bits - ((exponent - 1) << places)) as f64 * f64::from_bits((1023 + exponent - bias - u64::from(places)) << 52)
    }

    pub fn decode(self, bits: &Number) -> f64 {
        let magnitude = match self {
            Self::Single => return f32::from_bits(bits.low() as u32).into(),
            Self::Double => return f64::from_bits(bits.low()),
            _ => match (bits.low() & 0x7fff).cmp(&self.infinity()) {
                Ordering::Less => self.short_magnitude(bits.low() & 0x7fff),
                Ordering::Equal => f64::INFINITY,
                Ordering::Greater => f64::NAN,
            },
        };
        if bits.bit(15) { -magnitude } else { magnitude }
    }

    pub fn encode(self, value: f64) -> Number {
        Number::from(match self {
            _ if value.is_nan() => self.infinity() | 1 << (self.places() - 1),
            Self::Single => u64::from((value as f32).to_bits()),
            Self::Double => value.to_bits(),
            _ => {
                // Bit patterns are in the order of their values, so a search finds the last that rounding can reach.
                let reaches = |bits: u64| {
                    let threshold = self.short_magnitude(bits - 1).midpoint(self.short_magnitude(bits));
                    value.abs() > threshold || value.abs() == threshold && bits.is_multiple_of(2)
                };
                let with =
                    |bits: u64, place: u32| Some(bits | 1 << place).filter(|&it| it <= self.infinity() && reaches(it));
                let magnitude = (0..15).rev().fold(0, |bits, place| with(bits, place).unwrap_or(bits));
                u64::from(value.is_sign_negative()) << 15 | magnitude
            }
        })
    }

    /// The shortest text that reads back as the same value, as a `float` if it is narrower.
    pub fn spell(self, bits: &Number) -> String {
        match self {
            Self::Double => format!("{:?}", self.decode(bits)),
            _ => format!("{:?}", self.decode(bits) as f32),
        }
    }

    pub fn binary(self, op: BinaryOp, a: &Number, b: &Number) -> Number {
        let (a, b) = (self.decode(a), self.decode(b));
        self.encode(match op {
            BinaryOp::FAdd => a + b,
            BinaryOp::FSub => a - b,
            BinaryOp::FMul => a * b,
            BinaryOp::FDiv => a / b,
            _ => a % b,
        })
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
        // The top bits decide the rounding, once the lowest of them says whether anything was dropped. For a narrower
        // format, no more are kept than a `double` holds.
        let magnitude = integer.abs();
        let dropped = magnitude.big().bits().saturating_sub(if self == Self::Double { 64 } else { 53 }) as u32;
        let top = (&magnitude >> dropped).low() | u64::from(!magnitude.wrap(dropped).is_zero());
        let value = top as f64 * (BigInt::from(1) << dropped).to_f64().unwrap_or(f64::INFINITY);
        self.encode(if integer.is_negative() { -value } else { value })
    }

    /// Rounds towards zero; `None` for an infinity or NaN.
    pub fn truncate(self, bits: &Number) -> Option<Number> {
        BigInt::from_f64(self.decode(bits)).map(Number::from)
    }

    /// The bit of `llvm.is.fpclass`'s mask that covers a value.
    pub fn class(self, bits: &Number) -> u32 {
        let from_zero = match bits.wrap(self.width() - 1).low() {
            0 => 0,
            magnitude if magnitude >> self.places() == 0 => 1,
            magnitude if magnitude < self.infinity() => 2,
            magnitude if magnitude == self.infinity() => 3,
            _ => return bits.bit(self.places() - 1).into(),
        };
        if bits.bit(self.width() - 1) { 5 - from_zero } else { 6 + from_zero }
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
        MulAdd => format.binary(BinaryOp::FAdd, &format.binary(BinaryOp::FMul, bits(0), bits(1)), bits(2)),
        FusedMulAdd => match (format.decode(bits(1)), format.decode(bits(2))) {
            (b, c) if format == Format::Single => format.encode((value as f32).mul_add(b as f32, c as f32).into()),
            (b, c) => format.encode(value.mul_add(b, c)),
        },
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
