//! Float instructions and intrinsics, one lane at a time. A float is its bit pattern.

use super::choices::{choice, with_open_nan};
use super::float_faults::{check_divisor, check_result};
use super::formats::Format;
use super::poison::unless;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::Scalar;
use crate::ilr::{Op, TermId, Word};
use crate::inputs::Choice;
use crate::ir::{BinaryOp, CastOp, FloatPredicate, TypeId};
use crate::library::FloatIntrinsic;
use crate::options::CheckKind;

pub(super) fn float_binary(
    run: &mut Execution,
    op: BinaryOp,
    ty: TypeId,
    [a, b]: [Scalar; 2],
    lane: usize,
) -> Flow<Scalar> {
    let (format, both) = (Format::of(run, ty)?, [a.term, b.term]);
    let op = match op {
        BinaryOp::FAdd => Op::FAdd,
        BinaryOp::FSub => Op::FSub,
        BinaryOp::FMul => Op::FMul,
        BinaryOp::FDiv => Op::FDiv,
        _ => Op::FRem,
    };
    let term = format.apply(run.build, op, &both);
    let term = with_open_nan(run, (term, format), (&both, format), lane);
    let mut result = run.build.derived(term, [&a, &b]);
    if matches!(op, Op::FDiv | Op::FRem) {
        check_divisor(run, &mut result, b.term, format)?;
    }
    check_result(run, (&mut result, format), (&both, format))?;
    Ok(result)
}

pub(super) fn negate(run: &mut Execution, value: Scalar) -> Scalar {
    let sign = run.build.constant(Word::signed_min(run.build.width(value.term)));
    let term = run.build.op(Op::Xor, &[value.term, sign]);
    run.build.derived(term, [&value])
}

pub(super) fn float_compare(
    run: &mut Execution,
    predicate: FloatPredicate,
    ty: TypeId,
    a: Scalar,
    b: Scalar,
) -> Flow<Scalar> {
    use FloatPredicate::*;
    let format = Format::of(run, ty)?;
    let forward = [a, b].map(|it| format.operand(run.build, it.term));
    let backward = [forward[1], forward[0]];
    // Each unordered predicate is the negation of an ordered one.
    let ordered = match predicate {
        False | True => TermId::FALSE,
        Oeq | Une => run.build.op(Op::FEq, &forward),
        Olt | Uge => run.build.op(Op::FLt, &forward),
        Ole | Ugt => run.build.op(Op::FLe, &forward),
        Ogt | Ule => run.build.op(Op::FLt, &backward),
        Oge | Ult => run.build.op(Op::FLe, &backward),
        One | Ueq => {
            let [less, greater] = [forward, backward].map(|pair| run.build.op(Op::FLt, &pair));
            run.build.or(less, greater)
        }
        Ord | Uno => {
            let [left, right] = forward.map(|term| run.build.op(Op::FEq, &[term, term]));
            run.build.and(left, right)
        }
    };
    let is_unordered = matches!(predicate, True | Une | Uge | Ugt | Ule | Ult | Ueq | Uno);
    let holds = if is_unordered { run.build.not(ordered) } else { ordered };
    Ok(run.build.derived(holds, [&a, &b]))
}

pub(super) fn convert_to_float(
    run: &mut Execution,
    op: CastOp,
    value: TermId,
    lane: usize,
    from: TypeId,
    to: TypeId,
) -> Flow<TermId> {
    let to = Format::of(run, to)?;
    Ok(match op {
        CastOp::UiToFp => to.convert(run.build, Op::UToF, value),
        CastOp::SiToFp => to.convert(run.build, Op::SToF, value),
        _ => {
            let from = Format::of(run, from)?;
            let operand = from.operand(run.build, value);
            let converted = to.convert(run.build, Op::FConvert, operand);
            with_open_nan(run, (converted, to), (&[value], from), lane)
        }
    })
}

pub(super) fn float_to_integer(
    run: &mut Execution,
    signed: bool,
    value: Scalar,
    lane: usize,
    from: TypeId,
    to: TypeId,
) -> Flow<Scalar> {
    let (integer, fits) = Format::of(run, from)?.truncate(run.build, value.term, run.task.width(to), signed);
    let (usual, misfit) = (run.build.derived(integer, [&value]), run.build.not(fits));
    unless(run, misfit, CheckKind::FloatConversion, run.here.result_key(lane), to, usual)
}

/// `ty` is the type of the first operand.
pub(super) fn float_intrinsic(
    run: &mut Execution,
    intrinsic: FloatIntrinsic,
    ty: TypeId,
    operands: &[Scalar],
    lane: usize,
) -> Flow<Scalar> {
    use FloatIntrinsic::*;
    let terms: Vec<TermId> = operands.iter().map(|operand| operand.term).collect();
    let (a, b, result_width) = (terms[0], terms[1.min(terms.len() - 1)], run.task.width(run.here.instruction().ty));
    if let Abs | CopySign = intrinsic {
        run.sensitivity().sees_float_signs |= intrinsic == CopySign;
        let sign = if intrinsic == Abs { TermId::FALSE } else { run.build.sign(b) };
        let magnitude = run.build.extract(a, 0, result_width - 1);
        let term = run.build.join(&[sign, magnitude]);
        return Ok(run.build.derived(term, operands));
    }
    let format = Format::of(run, ty)?;
    let mut apply = |op| format.apply(run.build, op, &terms);
    let term = match intrinsic {
        Sqrt => apply(Op::FSqrt),
        Floor => apply(Op::FFloor),
        Ceil => apply(Op::FCeil),
        Trunc => apply(Op::FTrunc),
        Round => apply(Op::FRound),
        RoundEven => apply(Op::FRoundEven),
        FusedMulAdd => apply(Op::FFma),
        Min | Max => {
            let (ties, takes_second) = (apply(Op::FEq), choice(run, Choice::SecondZero, lane));
            let is_better = format.apply(run.build, Op::FLt, &if intrinsic == Min { [b, a] } else { [a, b] });
            let is_better = run.build.select(ties, takes_second, is_better);
            let (a_is_number, better) = (format.is_number(run.build, a), run.build.select(is_better, b, a));
            run.build.select(a_is_number, better, b)
        }
        MulAdd => {
            let product = format.apply(run.build, Op::FMul, &[a, b]);
            format.apply(run.build, Op::FAdd, &[product, terms[2]])
        }
        IsClass => {
            let mask = run.build.known(b).expect("the mask is a literal");
            run.sensitivity().sees_float_signs |= matches!(mask & 3, 1 | 2);
            format.is_in_classes(run.build, a, mask)
        }
        SaturatingToInteger { signed } => {
            let build = &mut *run.build;
            let ((integer, fits), is_negative) = (format.truncate(build, a, result_width, signed), build.sign(a));
            let (limit, zero) = (build.extreme(result_width, signed, is_negative), build.number(result_width, 0));
            let is_number = format.is_number(build, a);
            let beyond = build.select(is_number, limit, zero);
            build.select(fits, integer, beyond)
        }
        Abs | CopySign => unreachable!("these only touch the sign"),
    };
    if !intrinsic.makes_nans() {
        return Ok(run.build.derived(term, operands));
    }
    let term = with_open_nan(run, (term, format), (&terms, format), lane);
    let mut result = run.build.derived(term, operands);
    check_result(run, (&mut result, format), (&terms, format))?;
    Ok(result)
}
