//! Lowers IEEE 754 operators to bit-vector terms.

mod arithmetic;
mod bits;
mod convert;
mod format;
#[cfg(test)]
mod tests;

use crate::ilr::{Op, TermId, Terms};
use crate::rewrite::{CodedRule, Kind};
use bits::Bits;
use format::{Float, Format};
use std::cell::RefCell;

macro_rules! lowerings {
    ($($variant:ident $name:literal $shape:literal $why:literal)*) => {
        enum Lowering { $($variant,)* }

        pub(crate) const LOWERINGS: &[CodedRule] =
            &[$(CodedRule { name: $name, group: "float", kind: Kind::Reduce, shape: $shape, why: $why },)*];
    };
}

lowerings! {
    Add "float-add" "fadd(x, y) => round(larger ± (smaller >> difference of exponents))"
        "Significands can be added once they have the same exponent; subtraction flips a sign first."
    Multiply "float-multiply" "fmul(x, y) => round(product of significands, sum of exponents)"
        "The product of the significands is exact at twice the width, and is rounded once."
    Divide "float-divide" "fdiv(x, y) => round(quotient of significands, difference of exponents)"
        "Two more bits of the quotient, and whether a remainder is left, decide the rounding."
    Remainder "float-remainder" "frem(x, y) => (significand(x) * 2^(difference of exponents)) % significand(y)"
        "The remainder is exact, and the power of two is reduced as it is squared."
    Fuse "float-multiply-add" "ffma(x, y, z) => round(exact product ± z)"
        "The product is added at twice the width, so only the sum is rounded."
    SquareRoot "float-square-root" "fsqrt(x) => round(root of the significand, half the exponent)"
        "The root is found bit by bit, as in long division."
    Whole "float-to-whole" "ffloor(x) => (x + increment) & ~fraction"
        "The exponent says which bits lie after the point; the direction says what to add before clearing them."
    Compare "float-compare" "flt(x, y) => neither is NaN, not both are zero, and ult(key(x), key(y))"
        "Floats of one sign are ordered like their bit patterns."
    Resize "float-resize" "fconvert(x) => round(significand, exponent with the other bias)"
        "Widening is exact; narrowing rounds, and may overflow or underflow."
    FromInteger "float-from-integer" "stof(n) => round(|n| << leading zeros, position of the leading one)"
        "An integer is a significand that has yet to be normalised."
    ToInteger "float-to-integer" "ftos(x) => ±(significand >> distance to the point)"
        "Shifting out the bits after the point cuts toward zero."
    Fits "float-fits" "ffitss(x) => a comparison of the exponent with the width"
        "The exponent says how many bits the whole part needs."
}

/// The index in `LOWERINGS` and an equal term, if the term's operator is a float operator.
pub(crate) fn lower(terms: &mut Terms, term: TermId) -> Option<(usize, TermId)> {
    let node = terms[term];
    if !node.op.is_float() {
        return None;
    }
    let terms = RefCell::new(terms);
    let operand = |position: usize| Bits::new(&terms, node[position]);
    let float = |position: usize| Float::new(operand(position));
    let signed = matches!(node.op, Op::SToF | Op::FToS | Op::FFitsS);
    let format = || if node.parameter == 1 { Format::BFLOAT } else { Format::of(node.width()) };
    let (lowering, result) = match node.op {
        Op::FAdd => (Lowering::Add, float(0).add(float(1))),
        Op::FSub => (Lowering::Add, float(0).add(float(1).negated())),
        Op::FMul => (Lowering::Multiply, float(0).multiply(float(1))),
        Op::FDiv => (Lowering::Divide, float(0).divide(float(1))),
        Op::FRem => (Lowering::Remainder, float(0).remainder(float(1))),
        Op::FFma => (Lowering::Fuse, float(0).multiply_add(float(1), float(2))),
        Op::FSqrt => (Lowering::SquareRoot, float(0).square_root()),
        Op::FFloor | Op::FCeil | Op::FTrunc | Op::FRound | Op::FRoundEven => (Lowering::Whole, float(0).whole(node.op)),
        Op::FEq | Op::FLt | Op::FLe => (Lowering::Compare, float(0).compare(node.op, float(1))),
        Op::FConvert => (Lowering::Resize, float(0).resize(format())),
        Op::UToF | Op::SToF => (Lowering::FromInteger, format().round_integer(operand(0), signed)),
        Op::FToU | Op::FToS => (Lowering::ToInteger, float(0).cut(node.width(), signed)),
        Op::FFitsU | Op::FFitsS => (Lowering::Fits, float(0).fits(node.parameter.into(), signed)),
        other => unreachable!("{} is not an operator on floats", other.name()),
    };
    Some((lowering as usize, result.term))
}
