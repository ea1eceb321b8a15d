//! Integer instructions and intrinsics, one lane at a time.

use super::judge::Judge;
use super::number::Number;
use super::outcome::Flow;
use super::value::Scalar;
use crate::ir::{BinaryOp, Flags, Operation};
use crate::library::{Arithmetic, IntegerIntrinsic, Reduction};
use crate::options::CheckKind;

/// An operation on two numbers, to be worked out exactly.
struct Exact {
    op: Arithmetic,
    left: Number,
    right: Number,
}

impl Exact {
    fn new(op: Arithmetic, left: &Scalar, right: &Scalar, width: u32, signed: bool) -> Self {
        Self { op, left: left.bits.read(width, signed), right: right.bits.read(width, signed) }
    }

    fn result(&self) -> Number {
        match self.op {
            Arithmetic::Add => &self.left + &self.right,
            Arithmetic::Sub => &self.left - &self.right,
            Arithmetic::Mul => &self.left * &self.right,
        }
    }

    fn misfit(&self, width: u32, signed: bool) -> String {
        let symbol = match self.op {
            Arithmetic::Sub if signed && self.left.is_zero() => {
                return misfit(format_args!("-{}", right_operand(&self.right)), width, signed);
            }
            Arithmetic::Add => '+',
            Arithmetic::Sub => '-',
            Arithmetic::Mul => '*',
        };
        misfit(format_args!("{} {symbol} {}", self.left, right_operand(&self.right)), width, signed)
    }
}

/// So that its sign does not run into the operator.
fn right_operand(number: &Number) -> String {
    if number.is_negative() { format!("({number})") } else { number.to_string() }
}

pub(super) fn misfit(what: impl std::fmt::Display, width: u32, signed: bool) -> String {
    format!("{what} does not fit in {width} {}bits", if signed { "" } else { "unsigned " })
}

/// `true` for `nsw`, and `false` for `nuw`.
pub(super) fn wrap_checks(flags: Flags) -> impl Iterator<Item = bool> {
    flags.nsw.then_some(true).into_iter().chain(flags.nuw.then_some(false))
}

fn arithmetic(op: BinaryOp) -> Option<Arithmetic> {
    match op {
        BinaryOp::Add => Some(Arithmetic::Add),
        BinaryOp::Sub => Some(Arithmetic::Sub),
        BinaryOp::Mul => Some(Arithmetic::Mul),
        _ => None,
    }
}

pub(super) fn binary(judge: Judge, op: BinaryOp, flags: Flags, width: u32, a: &Scalar, b: &Scalar) -> Flow<Scalar> {
    let result = |bits: Number| Scalar::derived(bits.wrap(width), [a, b]);
    if let Some(op) = arithmetic(op) {
        let mut result = result(Exact::new(op, a, b, width, true).result());
        for signed in wrap_checks(flags) {
            let exact = Exact::new(op, a, b, width, signed);
            if !exact.result().fits(width, signed) {
                judge.spoil_by_wrapping(&mut result, signed, &|| exact.misfit(width, signed))?;
            }
        }
        return Ok(result);
    }
    match op {
        BinaryOp::And => Ok(result(&a.bits & &b.bits).masked([a, b], false)),
        BinaryOp::Xor => Ok(result(&a.bits ^ &b.bits)),
        BinaryOp::Or => {
            let mut result = result(&a.bits | &b.bits).masked([a, b], true);
            if flags.disjoint && !(&a.bits & &b.bits).is_zero() {
                let detail = || format!("{} and {} share a bit, but the `or` is `disjoint`", a.bits, b.bits);
                judge.spoil(&mut result, CheckKind::Poison, detail)?;
            }
            Ok(result)
        }
        BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr => shift(judge, op, flags, width, a, b),
        _ => divide(judge, op, flags, width, a, b),
    }
}

/// `constant` says which operands are constants.
pub(super) fn check_unsigned(
    judge: Judge,
    op: BinaryOp,
    width: u32,
    a: &Scalar,
    b: &Scalar,
    constant: [bool; 2],
) -> Flow {
    let Some(op) = arithmetic(op) else { return Ok(()) };
    let negative = |scalar: &Scalar| op == Arithmetic::Add && scalar.bits.bit(width - 1);
    let subtract = |from: &Scalar, negated: &Scalar| Exact {
        op: Arithmetic::Sub,
        left: from.bits.clone(),
        right: negated.bits.read(width, true).abs(),
    };
    let exact = match constant {
        [_, true] if negative(b) => subtract(a, b),
        [true, _] if negative(a) => subtract(b, a),
        _ => Exact::new(op, a, b, width, false),
    };
    if exact.result().fits(width, false) {
        return Ok(());
    }
    judge.check(CheckKind::UnsignedOverflow, || exact.misfit(width, false))
}

fn divide(judge: Judge, op: BinaryOp, flags: Flags, width: u32, a: &Scalar, b: &Scalar) -> Flow<Scalar> {
    judge.require_defined(std::slice::from_ref(b), "is a divisor")?;
    let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
    let (dividend, divisor) = (a.bits.read(width, signed), b.bits.read(width, signed));
    if signed && divisor == Number::MINUS_ONE {
        judge.require_defined(std::slice::from_ref(a), "is divided by -1")?;
    }
    let (quotient, remainder) = if divisor.is_zero() {
        judge.check(CheckKind::DivisionByZero, || format!("{dividend} is divided by 0"))?;
        (if dividend.is_negative() { Number::ONE } else { Number::MINUS_ONE }, dividend.clone())
    } else {
        (&dividend / &divisor, &dividend % &divisor)
    };
    if signed && !divisor.is_zero() && !quotient.fits(width, true) {
        judge.check(CheckKind::SignedOverflow, || {
            misfit(format_args!("{dividend} / {}", right_operand(&divisor)), width, true)
        })?;
    }
    let bits = if matches!(op, BinaryOp::SDiv | BinaryOp::UDiv) { &quotient } else { &remainder };
    let mut result = Scalar::derived(bits.wrap(width), [a]);
    if flags.exact && !remainder.is_zero() {
        let detail = || format!("{dividend} / {divisor} leaves a remainder, but the division is `exact`");
        judge.spoil(&mut result, CheckKind::Poison, detail)?;
    }
    Ok(result)
}

fn check_distance(judge: Judge, result: &mut Scalar, width: u32, distance: &Scalar) -> Flow {
    if distance.bits < u64::from(width).into() {
        return Ok(());
    }
    let signed = match judge.here.instruction().operation {
        Operation::Binary { right, .. } => {
            judge.here.code.names.expressions(judge.here.frame().function).is_signed(right)
        }
        _ => None,
    };
    judge.spoil(result, CheckKind::Shift, || {
        let distance = distance.bits.read(width, signed.unwrap_or(true));
        format!("a value of {width} bits is shifted by {distance}, which is not from 0 to {}", width - 1)
    })
}

fn shift(judge: Judge, op: BinaryOp, flags: Flags, width: u32, a: &Scalar, b: &Scalar) -> Flow<Scalar> {
    let distance = b.bits.at_most(width.into()) as u32;
    let value = a.bits.read(width, op == BinaryOp::AShr);
    let bits = if op == BinaryOp::Shl { &value << distance } else { &value >> distance };
    let mut result = Scalar::derived(bits.wrap(width), [a, b]);
    check_distance(judge, &mut result, width, b)?;
    if flags.nneg && a.bits.bit(width - 1) {
        let detail = || format!("{} is negative, so C does not let it be shifted left", a.bits.read(width, true));
        judge.spoil(&mut result, CheckKind::SignedOverflow, detail)?;
    }
    for signed in wrap_checks(flags) {
        let value = a.bits.read(width, signed);
        if !(&value << distance).fits(width, signed) {
            judge.spoil_by_wrapping(&mut result, signed, &|| {
                misfit(format_args!("{value} << {}", b.bits), width, signed)
            })?;
        }
    }
    if flags.exact && !value.wrap(distance).is_zero() {
        let detail = || format!("{value} >> {} drops a set bit, but the shift is `exact`", b.bits);
        judge.spoil(&mut result, CheckKind::Poison, detail)?;
    }
    Ok(result)
}

/// The wrapped result and whether it overflowed, and if so the particulars.
pub(super) fn with_overflow(
    op: Arithmetic,
    signed: bool,
    width: u32,
    a: &Scalar,
    b: &Scalar,
) -> ([Scalar; 2], Option<String>) {
    let exact = Exact::new(op, a, b, width, signed);
    let overflows = !exact.result().fits(width, signed);
    let results = [exact.result().wrap(width), overflows.into()].map(|bits| Scalar::derived(bits, [a, b]));
    (results, overflows.then(|| exact.misfit(width, signed)))
}

/// `width` is that of the first operand.
pub(super) fn intrinsic(
    judge: Judge,
    intrinsic: IntegerIntrinsic,
    width: u32,
    result_width: u32,
    operands: &[&Scalar],
) -> Flow<Scalar> {
    use IntegerIntrinsic::*;
    let read = |index: usize, signed| operands[index].bits.read(width, signed);
    let bits = &operands[0].bits;
    let count = |count: usize| Number::from(count as u64);
    let exact = match intrinsic {
        WithOverflow { op, signed } => Exact::new(op, operands[0], operands[1], width, signed).result(),
        Saturating { op, signed } => {
            Exact::new(op, operands[0], operands[1], width, signed).result().saturate(width, signed)
        }
        SaturatingShift { signed } => {
            (&read(0, signed) << operands[1].bits.at_most(width.into()) as u32).saturate(width, signed)
        }
        Min { signed } => read(0, signed).min(read(1, signed)),
        Max { signed } => read(0, signed).max(read(1, signed)),
        ThreeWay { signed } => Number::Small(read(0, signed).cmp(&read(1, signed)) as i128),
        Abs => read(0, true).abs(),
        CountOnes => count((0..width).filter(|&bit| bits.bit(bit)).count()),
        LeadingZeros => count((0..width).rev().take_while(|&bit| !bits.bit(bit)).count()),
        TrailingZeros => count((0..width).take_while(|&bit| !bits.bit(bit)).count()),
        ByteSwap => reverse(bits, width, 8),
        BitReverse => reverse(bits, width, 1),
        FunnelLeft | FunnelRight => {
            let distance = (&operands[2].bits % &u64::from(width).into()).low() as u32;
            let joined = &(bits << width) | &operands[1].bits;
            &joined >> if intrinsic == FunnelLeft { width - distance } else { distance }
        }
    };
    let mut result = Scalar::derived(exact.wrap(result_width), operands.iter().copied());
    let strict = operands.get(1).is_some_and(|flag| !flag.bits.is_zero());
    match intrinsic {
        SaturatingShift { .. } => check_distance(judge, &mut result, width, operands[1])?,
        Abs if strict && !exact.fits(width, true) => {
            let detail = || misfit(format_args!("the absolute value of {}", read(0, true)), width, true);
            judge.spoil(&mut result, CheckKind::SignedOverflow, detail)?;
        }
        LeadingZeros | TrailingZeros if strict && bits.is_zero() => {
            let detail = || "the zeros before the first set bit are counted in 0, which has none".into();
            judge.spoil(&mut result, CheckKind::Poison, detail)?;
        }
        _ => {}
    }
    Ok(result)
}

fn reverse(bits: &Number, width: u32, group: u32) -> Number {
    (0..width / group).fold(Number::ZERO, |result, index| &(&result << group) | &(bits >> (index * group)).wrap(group))
}

pub(super) fn reduce(reduction: Reduction, width: u32, lanes: &[Scalar]) -> Scalar {
    let combine = |a: Number, b: Number| {
        let exact = match reduction {
            Reduction::Add => &a + &b,
            Reduction::Mul => &a * &b,
            Reduction::And => &a & &b,
            Reduction::Or => &a | &b,
            Reduction::Xor => &a ^ &b,
            Reduction::Min { signed } => a.read(width, signed).min(b.read(width, signed)),
            Reduction::Max { signed } => a.read(width, signed).max(b.read(width, signed)),
        };
        exact.wrap(width)
    };
    Scalar::derived(lanes.iter().map(|lane| lane.bits.clone()).reduce(combine).unwrap_or(Number::ZERO), lanes)
}
