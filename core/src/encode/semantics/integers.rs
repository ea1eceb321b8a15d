//! Integer instructions and intrinsics, one lane at a time.

use super::poison::{require_defined, spoil};
use crate::encode::builder::Builder;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::Scalar;
use crate::ilr::{Op, TermId, Word};
use crate::ir::{BinaryOp, Flags, Operand};
use crate::library::{Arithmetic, IntegerIntrinsic, Reduction};
use crate::options::CheckKind;

/// The operator, and its tests for signed and for unsigned overflow.
fn operators(op: Arithmetic) -> [Op; 3] {
    match op {
        Arithmetic::Add => [Op::Add, Op::SAddO, Op::UAddO],
        Arithmetic::Sub => [Op::Sub, Op::SSubO, Op::USubO],
        Arithmetic::Mul => [Op::Mul, Op::SMulO, Op::UMulO],
    }
}

fn arithmetic(op: BinaryOp) -> Option<[Op; 3]> {
    let pairs = [(BinaryOp::Add, Arithmetic::Add), (BinaryOp::Sub, Arithmetic::Sub), (BinaryOp::Mul, Arithmetic::Mul)];
    pairs.into_iter().find(|pair| pair.0 == op).map(|pair| operators(pair.1))
}

pub(super) fn integer_binary(run: &mut Execution, op: BinaryOp, flags: Flags, a: Scalar, b: Scalar) -> Flow<Scalar> {
    let both = [a.term, b.term];
    let apply = |run: &mut Execution, op| {
        let term = run.build.op(op, &both);
        run.build.derived(term, [&a, &b])
    };
    let mut result = match op {
        BinaryOp::And => return Ok(apply(run, Op::And)),
        BinaryOp::Xor => return Ok(apply(run, Op::Xor)),
        BinaryOp::Or => apply(run, Op::Or),
        BinaryOp::Add => apply(run, Op::Add),
        BinaryOp::Sub => apply(run, Op::Sub),
        BinaryOp::Mul => apply(run, Op::Mul),
        BinaryOp::Shl => return shift(run, Op::Shl, flags, a, b),
        BinaryOp::LShr => return shift(run, Op::LShr, flags, a, b),
        BinaryOp::AShr => return shift(run, Op::AShr, flags, a, b),
        BinaryOp::SDiv => return divide(run, Op::SDiv, flags, a, b),
        BinaryOp::SRem => return divide(run, Op::SRem, flags, a, b),
        BinaryOp::UDiv => return divide(run, Op::UDiv, flags, a, b),
        BinaryOp::URem => return divide(run, Op::URem, flags, a, b),
        _ => unreachable!("the parser allows {op} only on floats"),
    };
    if let Some([_, signed, unsigned]) = arithmetic(op) {
        if flags.nsw {
            spoil(run, &mut result, CheckKind::SignedOverflow, |run| run.build.op(signed, &both))?;
        }
        if flags.nuw {
            spoil(run, &mut result, CheckKind::Poison, |run| run.build.op(unsigned, &both))?;
        }
    } else if flags.disjoint {
        spoil(run, &mut result, CheckKind::Poison, |run| {
            let shared = run.build.op(Op::And, &both);
            run.build.against(Op::Ne, shared, 0)
        })?;
    }
    Ok(result)
}

pub(super) fn check_unsigned(
    run: &mut Execution,
    op: BinaryOp,
    flags: Flags,
    operands: [(Operand, TermId); 2],
) -> Flow {
    let is_exempt = flags.nsw
        || run.task.program.unsigned_overflow_instrumented
        || run.here.instruction().instrumentation
        || run.here.function().library;
    let Some([op, _, test]) = arithmetic(op).filter(|_| run.task.is_on(CheckKind::UnsignedOverflow) && !is_exempt)
    else {
        return Ok(());
    };
    let mut wraps = run.build.op(test, &operands.map(|(_, term)| term));
    // Adding a negative constant is subtracting, which wraps exactly when the addition does not.
    if op == Op::Add {
        let constants = operands.into_iter().filter(|(operand, _)| matches!(operand, Operand::Constant(_)));
        let subtracts = constants.fold(TermId::FALSE, |any, (_, term)| {
            let is_negative = run.build.sign(term);
            run.build.or(any, is_negative)
        });
        wraps = run.build.op(Op::Xor, &[wraps, subtracts]);
    }
    run.check(CheckKind::UnsignedOverflow, wraps)
}

fn divide(run: &mut Execution, op: Op, flags: Flags, a: Scalar, b: Scalar) -> Flow<Scalar> {
    require_defined(run, &[b])?;
    let (both, signed) = ([a.term, b.term], matches!(op, Op::SDiv | Op::SRem));
    let by_zero = run.build.against(Op::Eq, b.term, 0);
    run.check(CheckKind::DivisionByZero, by_zero)?;
    if signed && a.poison != TermId::FALSE {
        // Poison might be the smallest value.
        let minus_one = run.build.constant(Word::ones(run.build.width(b.term)));
        let negates = run.build.op(Op::Eq, &[b.term, minus_one]);
        let poison = run.build.and(a.poison, negates);
        require_defined(run, &[Scalar { poison, ..a }])?;
    }
    if signed {
        let overflows = run.build.op(Op::SDivO, &both);
        run.check(CheckKind::SignedOverflow, overflows)?;
    }
    let mut result = Scalar { poison: a.poison, ..run.build.op(op, &both).into() };
    if flags.exact {
        spoil(run, &mut result, CheckKind::Poison, |run| {
            let remainder = run.build.op(if signed { Op::SRem } else { Op::URem }, &both);
            run.build.against(Op::Ne, remainder, 0)
        })?;
    }
    Ok(result)
}

fn check_distance(run: &mut Execution, result: &mut Scalar, distance: TermId) -> Flow {
    let last_bit = u64::from(run.build.width(distance)) - 1;
    spoil(run, result, CheckKind::Shift, |run| run.build.against(Op::Ugt, distance, last_bit))
}

fn shift(run: &mut Execution, op: Op, flags: Flags, a: Scalar, b: Scalar) -> Flow<Scalar> {
    let shifted = run.build.op(op, &[a.term, b.term]);
    let mut result = run.build.derived(shifted, [&a, &b]);
    check_distance(run, &mut result, b.term)?;
    // The linker's mark of a signed shift in C.
    if flags.nneg {
        spoil(run, &mut result, CheckKind::SignedOverflow, |run| run.build.against(Op::Slt, a.term, 0))?;
    }
    let promises = [
        (flags.nsw, Op::AShr, CheckKind::SignedOverflow),
        (flags.nuw, Op::LShr, CheckKind::Poison),
        (flags.exact, Op::Shl, CheckKind::Poison),
    ];
    for (_, inverse, kind) in promises.into_iter().filter(|promise| promise.0) {
        spoil(run, &mut result, kind, |run| run.build.loses_bits(a.term, shifted, inverse, b.term))?;
    }
    Ok(result)
}

/// The wrapped result, and whether it overflowed.
pub(super) fn with_overflow(
    build: &mut Builder,
    op: Arithmetic,
    signed: bool,
    a: Scalar,
    b: Scalar,
) -> (Scalar, Scalar) {
    let [op, signed_test, unsigned_test] = operators(op);
    let results = [op, if signed { signed_test } else { unsigned_test }].map(|op| build.op(op, &[a.term, b.term]));
    results.map(|term| build.derived(term, [&a, &b])).into()
}

pub(super) fn integer_intrinsic(
    run: &mut Execution,
    intrinsic: IntegerIntrinsic,
    result_width: u32,
    operands: &[Scalar],
) -> Flow<Scalar> {
    let terms: Vec<TermId> = operands.iter().map(|operand| operand.term).collect();
    let term = run.build.intrinsic(intrinsic, result_width, &terms);
    let mut result = run.build.derived(term, operands);
    let is_strict = terms.get(1) == Some(&TermId::TRUE);
    match intrinsic {
        IntegerIntrinsic::SaturatingShift { .. } => check_distance(run, &mut result, terms[1])?,
        IntegerIntrinsic::Abs if is_strict => spoil(run, &mut result, CheckKind::SignedOverflow, |run| {
            let smallest = run.build.constant(Word::signed_min(result_width));
            run.build.op(Op::Eq, &[terms[0], smallest])
        })?,
        IntegerIntrinsic::LeadingZeros | IntegerIntrinsic::TrailingZeros if is_strict => {
            spoil(run, &mut result, CheckKind::Poison, |run| run.build.against(Op::Eq, terms[0], 0))?;
        }
        _ => {}
    }
    Ok(result)
}

pub(super) fn reduce(build: &mut Builder, reduction: Reduction, lanes: &[Scalar]) -> Scalar {
    let combine = |a, b| match reduction {
        Reduction::Add => build.op(Op::Add, &[a, b]),
        Reduction::Mul => build.op(Op::Mul, &[a, b]),
        Reduction::And => build.op(Op::And, &[a, b]),
        Reduction::Or => build.op(Op::Or, &[a, b]),
        Reduction::Xor => build.op(Op::Xor, &[a, b]),
        Reduction::Min { signed } => build.pick(signed, [a, b], [a, b]),
        Reduction::Max { signed } => build.pick(signed, [a, b], [b, a]),
    };
    let term = lanes.iter().map(|lane| lane.term).reduce(combine).expect("a reduction has a lane");
    build.derived(term, lanes)
}

impl Builder<'_> {
    fn loses_bits(&mut self, original: TermId, shifted: TermId, inverse: Op, distance: TermId) -> TermId {
        let restored = self.op(inverse, &[shifted, distance]);
        self.op(Op::Ne, &[restored, original])
    }

    /// The first choice if the first of `compared` is the smaller.
    fn pick(&mut self, signed: bool, compared: [TermId; 2], [then, otherwise]: [TermId; 2]) -> TermId {
        let is_less = self.op(if signed { Op::Slt } else { Op::Ult }, &compared);
        self.select(is_less, then, otherwise)
    }

    /// The end of the range that lies in the direction of `downward`.
    pub(super) fn extreme(&mut self, width: u32, signed: bool, downward: TermId) -> TermId {
        let ends = match signed {
            true => [Word::signed_min(width), Word::signed_max(width)],
            false => [Word::from_u64(width, 0), Word::ones(width)],
        };
        let [least, most] = ends.map(|end| self.constant(end));
        self.select(downward, least, most)
    }

    fn intrinsic(&mut self, intrinsic: IntegerIntrinsic, result_width: u32, operands: &[TermId]) -> TermId {
        use IntegerIntrinsic::*;
        let (a, b, width) = (operands[0], operands[1.min(operands.len() - 1)], self.width(operands[0]));
        match intrinsic {
            WithOverflow { .. } => unreachable!("it has two results"),
            Saturating { op, signed } => {
                let [op, signed_test, unsigned_test] = operators(op);
                let overflows = self.op(if signed { signed_test } else { unsigned_test }, &[a, b]);
                let downward = if signed { self.sign(a) } else { self.number(1, (op == Op::Sub).into()) };
                let (limit, wrapped) = (self.extreme(width, signed, downward), self.op(op, &[a, b]));
                self.select(overflows, limit, wrapped)
            }
            SaturatingShift { signed } => {
                let shifted = self.op(Op::Shl, &[a, b]);
                let overflows = self.loses_bits(a, shifted, if signed { Op::AShr } else { Op::LShr }, b);
                let downward = if signed { self.sign(a) } else { TermId::FALSE };
                let limit = self.extreme(width, signed, downward);
                self.select(overflows, limit, shifted)
            }
            Min { signed } => self.pick(signed, [a, b], [a, b]),
            Max { signed } => self.pick(signed, [a, b], [b, a]),
            ThreeWay { signed } => {
                let [less, equal, greater] =
                    [-1, 0, 1].map(|sign| self.constant(Word::from_signed(result_width, sign)));
                let not_less = self.pick(signed, [b, a], [greater, equal]);
                self.pick(signed, [a, b], [less, not_less])
            }
            Abs => {
                let zero = self.number(width, 0);
                let negated = self.op(Op::Sub, &[zero, a]);
                self.pick(true, [a, zero], [negated, a])
            }
            CountOnes => {
                let count = self.count_ones(a, 0, width);
                self.resize(count, width, false)
            }
            LeadingZeros | TrailingZeros => {
                (0..width).rev().fold(self.number(width, width.into()), |further, count| {
                    let bit = self.extract(a, if intrinsic == LeadingZeros { width - 1 - count } else { count }, 1);
                    let count = self.number(width, count.into());
                    self.select(bit, count, further)
                })
            }
            ByteSwap | BitReverse => {
                let group = if intrinsic == ByteSwap { 8 } else { 1 };
                let groups: Vec<TermId> =
                    (0..width / group).map(|index| self.extract(a, index * group, group)).collect();
                self.join(&groups)
            }
            FunnelLeft | FunnelRight => {
                // At width 1 the modulus does not fit, and the distance is always 0.
                let distance =
                    if width == 1 { TermId::FALSE } else { self.against(Op::URem, operands[2], width.into()) };
                let whole = self.number(width, width.into());
                let rest = self.op(Op::Sub, &[whole, distance]);
                let (left, right) = if intrinsic == FunnelLeft { (distance, rest) } else { (rest, distance) };
                let halves = [self.op(Op::Shl, &[a, left]), self.op(Op::LShr, &[b, right])];
                self.op(Op::Or, &halves)
            }
        }
    }

    /// As a tree of adders that are no wider than they need to be.
    fn count_ones(&mut self, term: TermId, low: u32, count: u32) -> TermId {
        if count == 1 {
            return self.extract(term, low, 1);
        }
        let halves = [self.count_ones(term, low, count / 2), self.count_ones(term, low + count / 2, count - count / 2)];
        let halves = halves.map(|half| self.resize(half, count.ilog2() + 1, false));
        self.op(Op::Add, &halves)
    }
}
