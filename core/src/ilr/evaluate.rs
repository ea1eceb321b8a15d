//! The meaning of the operators on values.

use super::word::mask;
use super::{Node, Op, Word};
use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

/// Computes a node from the values of its operands. Its operator must be computable.
pub(crate) fn apply(node: &Node, operands: &[Word]) -> Word {
    if node.op.is_float() {
        return apply_float(node, operands);
    }
    if node.width() <= 64 && operands.iter().all(|operand| operand.width() <= 64) {
        let small = |position: usize| operands.get(position).and_then(Word::to_u64).unwrap_or(0);
        let last_width = operands[operands.len() - 1].width();
        return Word::from_u64(node.width(), apply_small(node, last_width, [small(0), small(1), small(2)]));
    }
    apply_wide(node, operands)
}

/// The common case, without allocation. `width` is the last operand's.
pub(crate) fn apply_small(node: &Node, width: u32, [a, b, c]: [u64; 3]) -> u64 {
    let signed = |value: u64| i128::from((value << (64 - width)) as i64 >> (64 - width));
    let (signed_a, signed_b) = (signed(a), signed(b));
    let overflows = |exact: i128| u64::from(signed(exact as u64) != exact);
    let result = match node.op {
        Op::Not => !a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b).unwrap_or(u64::MAX),
        Op::SDiv => signed_a.checked_div(signed_b).unwrap_or(if signed_a < 0 { 1 } else { -1 }) as u64,
        Op::URem => a.checked_rem(b).unwrap_or(a),
        Op::SRem => signed_a.checked_rem(signed_b).unwrap_or(signed_a) as u64,
        Op::Shl => a.unbounded_shl(b.min(64) as u32),
        Op::LShr => a.unbounded_shr(b.min(64) as u32),
        Op::AShr => (signed_a >> b.min(64)) as u64,
        Op::Eq => (a == b).into(),
        Op::Ne => (a != b).into(),
        Op::Ult | Op::USubO => (a < b).into(),
        Op::Ule => (a <= b).into(),
        Op::Ugt => (a > b).into(),
        Op::Uge => (a >= b).into(),
        Op::Slt => (signed_a < signed_b).into(),
        Op::Sle => (signed_a <= signed_b).into(),
        Op::Sgt => (signed_a > signed_b).into(),
        Op::Sge => (signed_a >= signed_b).into(),
        Op::UAddO => (a > mask(width) - b).into(),
        Op::SAddO => overflows(signed_a + signed_b),
        Op::SSubO => overflows(signed_a - signed_b),
        Op::UMulO => (u128::from(a) * u128::from(b) > mask(width).into()).into(),
        Op::SMulO => overflows(signed_a * signed_b),
        Op::SDivO => overflows(if signed_b == -1 { -signed_a } else { 0 }),
        Op::ZExt => a,
        Op::SExt => signed_a as u64,
        Op::Extract => a >> node.parameter,
        Op::Concat => a << width | b,
        Op::Select => [c, b][a as usize],
        other => unreachable!("{} is not an operator on bit-vectors", other.name()),
    };
    result & mask(node.width())
}

fn apply_wide(node: &Node, operands: &[Word]) -> Word {
    let (first, last) = (&operands[0], &operands[operands.len() - 1]);
    let (a, b, width) = (first.unsigned(), last.unsigned(), last.width());
    let unsigned = |value: BigUint| Word::new(node.width(), value);
    let signed = |value: BigInt| Word::from_signed(node.width(), value);
    let overflows = |exact: BigInt| Word::from_bool(Word::from_signed(width, exact.clone()).signed() != exact);
    let distance = || b.to_u32().map_or(width, |distance| distance.min(width));
    match node.op {
        Op::Not => unsigned(a ^ Word::ones(width).unsigned()),
        Op::And => unsigned(a & b),
        Op::Or => unsigned(a | b),
        Op::Xor => unsigned(a ^ b),
        Op::Add => unsigned(a + b),
        Op::Sub => signed(first.signed() - last.signed()),
        Op::Mul => unsigned(a * b),
        Op::UDiv if b.is_zero() => Word::ones(width),
        Op::SDiv if b.is_zero() => signed(if first.is_negative() { 1 } else { -1 }.into()),
        Op::URem | Op::SRem if b.is_zero() => first.clone(),
        Op::UDiv => unsigned(a / b),
        Op::SDiv => signed(first.signed() / last.signed()),
        Op::URem => unsigned(a % b),
        Op::SRem => signed(first.signed() % last.signed()),
        Op::Shl => unsigned(a << distance()),
        Op::LShr => unsigned(a >> distance()),
        Op::AShr => signed(first.signed() >> distance()),
        Op::Eq => Word::from_bool(a == b),
        Op::Ne => Word::from_bool(a != b),
        Op::Ult | Op::USubO => Word::from_bool(a < b),
        Op::Ule => Word::from_bool(a <= b),
        Op::Ugt => Word::from_bool(a > b),
        Op::Uge => Word::from_bool(a >= b),
        Op::Slt => Word::from_bool(first.signed() < last.signed()),
        Op::Sle => Word::from_bool(first.signed() <= last.signed()),
        Op::Sgt => Word::from_bool(first.signed() > last.signed()),
        Op::Sge => Word::from_bool(first.signed() >= last.signed()),
        Op::UAddO => Word::from_bool((a + b).bits() > width.into()),
        Op::SAddO => overflows(first.signed() + last.signed()),
        Op::SSubO => overflows(first.signed() - last.signed()),
        Op::UMulO => Word::from_bool((a * b).bits() > width.into()),
        Op::SMulO => overflows(first.signed() * last.signed()),
        Op::SDivO => Word::from_bool(*first == Word::signed_min(width) && *last == Word::ones(width)),
        Op::ZExt => unsigned(a.clone()),
        Op::SExt => signed(first.signed()),
        Op::Extract => unsigned(a >> node.parameter),
        Op::Concat => unsigned(a << width | b),
        Op::Select => operands[if a.is_one() { 1 } else { 2 }].clone(),
        other => unreachable!("{} is not an operator on bit-vectors", other.name()),
    }
}

/// Computes in binary64. That has more than twice the precision of binary32, so rounding again to binary32 is exact
/// for the basic operations.
fn apply_float(node: &Node, operands: &[Word]) -> Word {
    let (first, last) = (&operands[0], &operands[operands.len() - 1]);
    let read = |word: &Word| match (word.width(), word.to_u64().unwrap_or(0)) {
        (16, bits) => read_half(bits),
        (32, bits) => f64::from(f32::from_bits(bits as u32)),
        (_, bits) => f64::from_bits(bits),
    };
    let precision = match node.width() {
        16 if node.parameter == 1 => 8,
        16 => 11,
        32 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    let float = |value: f64| match node.width() {
        16 => Word::from_u64(16, short_float(value, precision - 1)),
        32 => Word::from_u64(32, if value.is_nan() { 0x7fc0_0000 } else { (value as f32).to_bits().into() }),
        _ => Word::from_u64(64, if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() }),
    };
    let (a, b) = (read(first), read(last));
    let cut = |width: u32, signed: bool| {
        let whole = BigInt::from_f64(a.trunc())?;
        let word = Word::from_signed(width, whole.clone());
        (whole == if signed { word.signed() } else { word.unsigned().clone().into() }).then_some(word)
    };
    let from_integer = |whole: BigInt| {
        float(round_to_precision(whole.magnitude(), precision) * if whole.is_negative() { -1.0 } else { 1.0 })
    };
    match node.op {
        Op::FAdd => float(a + b),
        Op::FSub => float(a - b),
        Op::FMul => float(a * b),
        Op::FDiv => float(a / b),
        Op::FRem => float(a % b),
        Op::FFma if node.width() == 32 => float((a as f32).mul_add(read(&operands[1]) as f32, b as f32).into()),
        Op::FFma => float(a.mul_add(read(&operands[1]), b)),
        Op::FSqrt => float(a.sqrt()),
        Op::FFloor => float(a.floor()),
        Op::FCeil => float(a.ceil()),
        Op::FTrunc => float(a.trunc()),
        Op::FRound => float(a.round()),
        Op::FRoundEven => float(a.round_ties_even()),
        Op::FEq => Word::from_bool(a == b),
        Op::FLt => Word::from_bool(a < b),
        Op::FLe => Word::from_bool(a <= b),
        Op::FConvert => float(a),
        Op::UToF => from_integer(first.unsigned().clone().into()),
        Op::SToF => from_integer(first.signed()),
        Op::FToU | Op::FToS => {
            cut(node.width(), node.op == Op::FToS).unwrap_or_else(|| Word::from_u64(node.width(), 0))
        }
        Op::FFitsU | Op::FFitsS => Word::from_bool(cut(node.parameter.into(), node.op == Op::FFitsS).is_some()),
        other => unreachable!("{} is not an operator on floats", other.name()),
    }
}

fn read_half(bits: u64) -> f64 {
    // With the same fields as a `float`, only the bias is wrong.
    let top = if bits & 0x7c00 == 0x7c00 { 0x7f80_0000 } else { 0 };
    f64::from(f32::from_bits((bits >> 15 << 31 | top | (bits & 0x7fff) << 13) as u32)) * (1u128 << 112) as f64
}

/// The nearest float of 16 bits, of which this many follow the exponent.
fn short_float(value: f64, places: u32) -> u64 {
    let (infinity, bias) = (0x8000 - (1 << places), (1 << (14 - places)) - 1);
    if value.is_nan() {
        return infinity | 1 << (places - 1);
    }
    let exponent = (value.abs().to_bits() >> 52).clamp(1024 - bias, 1024 + bias);
    let units = (value.abs() * f64::from_bits((2046 + u64::from(places) - exponent) << 52)).round_ties_even() as u64;
    value.to_bits() >> 63 << 15 | units.saturating_add((exponent + bias - 1024) << places).min(infinity)
}

/// Rounds to nearest even in one step; going through binary64 would round twice.
fn round_to_precision(value: &BigUint, precision: u32) -> f64 {
    let dropped = value.bits().saturating_sub(precision.into());
    let kept = (value >> dropped).to_u64().expect("at most 53 bits are kept");
    let half = dropped > 0 && value.bit(dropped - 1);
    let up = half && (kept % 2 == 1 || value.trailing_zeros() < Some(dropped - 1));
    let scale = if dropped > 1023 { f64::INFINITY } else { f64::from_bits((1023 + dropped) << 52) };
    (kept + u64::from(up)) as f64 * scale
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ilr::{Sort, TermId, Terms};

    #[test]
    fn the_small_and_the_wide_evaluator_agree() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut terms = Terms::default();
        for width in [1, 3, 8, 32, 63, 64] {
            let operand = terms.variable(Sort::bits(width), "x");
            let edges = [0, 1, 2, u64::MAX, 1 << (width - 1), (1 << (width - 1)) - 1, width.into()];
            for op in Op::all_that(|op| op.is_on_one_width() && op.arity() == 2) {
                let node = terms.node(op, &[operand, operand]);
                for _ in 0..300 {
                    let mut pick = || if random.bool() { edges[random.usize(..edges.len())] } else { random.u64(..) };
                    let values = [Word::from_u64(width, pick()), Word::from_u64(width, pick())];
                    assert_eq!(apply(&node, &values), apply_wide(&node, &values), "{op:?} {values:?}");
                }
            }
        }
    }

    #[test]
    fn integers_round_to_floats_as_the_hardware_does() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..5000 {
            let value = (random.u128(..) >> random.u32(..128)) << random.u32(..40);
            let convert = |width| {
                let node = Node::new(Op::UToF, Sort::Bits(width), 0, &[TermId::FALSE]);
                apply(&node, &[Word::new(128, value.into())]).to_u64()
            };
            assert_eq!(convert(32), Some((value as f32).to_bits().into()));
            assert_eq!(convert(64), Some((value as f64).to_bits()));
        }
    }
}
