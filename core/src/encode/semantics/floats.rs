//! Float instructions and intrinsics, one lane at a time. A float is its bit pattern.

use super::nan_signs::{is_number, with_open_nan};
use super::poison::unless;
use crate::encode::builder::Builder;
use crate::encode::inputs::Meaning;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::Scalar;
use crate::ilr::{Node, Op, Sort, TermId, Word};
use crate::ir::{BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, Type, TypeId};
use crate::library::FloatIntrinsic;
use crate::options::CheckKind;

pub(super) fn refuse_fast_math(run: &mut Execution, flags: Flags) -> Flow {
    if flags.fast_math { run.unsupported("fast-math flags") } else { Ok(()) }
}

fn require_ieee(run: &mut Execution, ty: TypeId) -> Flow {
    let types = &run.task.module.types;
    match types[types.lane(ty)] {
        Type::Float(FloatKind::Float | FloatKind::Double) => Ok(()),
        _ => run.unsupported(format!("arithmetic on `{}`", types.spell(ty))),
    }
}

pub(super) fn float_binary(
    run: &mut Execution,
    op: BinaryOp,
    flags: Flags,
    ty: TypeId,
    a: Scalar,
    b: Scalar,
) -> Flow<Scalar> {
    refuse_fast_math(run, flags)?;
    require_ieee(run, ty)?;
    let op = match op {
        BinaryOp::FAdd => Op::FAdd,
        BinaryOp::FSub => Op::FSub,
        BinaryOp::FMul => Op::FMul,
        BinaryOp::FDiv => Op::FDiv,
        _ => return run.unsupported(format!("`{op}`")),
    };
    let term = run.build.op(op, &[a.term, b.term]);
    let term = with_open_nan(run, term);
    Ok(run.build.derived(term, [&a, &b]))
}

pub(super) fn negate(run: &mut Execution, flags: Flags, value: Scalar) -> Flow<Scalar> {
    refuse_fast_math(run, flags)?;
    let sign = run.build.constant(Word::signed_min(run.build.width(value.term)));
    let term = run.build.op(Op::Xor, &[value.term, sign]);
    Ok(run.build.derived(term, [&value]))
}

pub(super) fn float_compare(
    run: &mut Execution,
    predicate: FloatPredicate,
    flags: Flags,
    ty: TypeId,
    a: Scalar,
    b: Scalar,
) -> Flow<Scalar> {
    use FloatPredicate::*;
    refuse_fast_math(run, flags)?;
    require_ieee(run, ty)?;
    let (forward, backward) = ([a.term, b.term], [b.term, a.term]);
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
            let [left, right] = forward.map(|term| is_number(run.build, term));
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
    from: TypeId,
    to: TypeId,
) -> Flow<TermId> {
    require_ieee(run, to)?;
    let op = match op {
        CastOp::UiToFp => Op::UToF,
        CastOp::SiToFp => Op::SToF,
        _ => require_ieee(run, from).map(|()| Op::FConvert)?,
    };
    let converted = run.build.convert(op, run.task.width(to), value);
    Ok(if op == Op::FConvert { with_open_nan(run, converted) } else { converted })
}

pub(super) fn float_to_integer(
    run: &mut Execution,
    signed: bool,
    value: Scalar,
    lane: usize,
    from: TypeId,
    to: TypeId,
) -> Flow<Scalar> {
    require_ieee(run, from)?;
    let (integer, fits) = run.build.truncate(value.term, run.task.width(to), signed);
    let (usual, misfit) = (run.build.derived(integer, [&value]), run.build.not(fits));
    unless(run, misfit, CheckKind::FloatConversion, run.here.result_key(lane), to, usual)
}

pub(super) fn float_intrinsic(
    run: &mut Execution,
    intrinsic: FloatIntrinsic,
    result_width: u32,
    operands: &[Scalar],
    lane: usize,
) -> Scalar {
    use FloatIntrinsic::*;
    run.sensitivity().sees_float_signs |= intrinsic == CopySign;
    let takes_second = match intrinsic {
        Min | Max => run.variable(Meaning::Value(run.here.result_key(lane)), Sort::BOOL, "second_zero"),
        _ => TermId::FALSE,
    };
    let (build, a, b) = (&mut *run.build, operands[0].term, operands[1.min(operands.len() - 1)].term);
    let width = build.width(a);
    let term = match intrinsic {
        Abs | CopySign => {
            let parts = [if intrinsic == Abs { TermId::FALSE } else { build.sign(b) }, build.extract(a, 0, width - 1)];
            build.join(&parts)
        }
        Sqrt => build.op(Op::FSqrt, &[a]),
        Floor => build.op(Op::FFloor, &[a]),
        Ceil => build.op(Op::FCeil, &[a]),
        Trunc => build.op(Op::FTrunc, &[a]),
        Round => build.op(Op::FRound, &[a]),
        RoundEven => build.op(Op::FRoundEven, &[a]),
        Min | Max => {
            let is_better = build.op(Op::FLt, &if intrinsic == Min { [b, a] } else { [a, b] });
            let ties = build.op(Op::FEq, &[a, b]);
            let is_better = build.select(ties, takes_second, is_better);
            let (a_is_number, better) = (is_number(build, a), build.select(is_better, b, a));
            build.select(a_is_number, better, b)
        }
        MulAdd => {
            let product = build.op(Op::FMul, &[a, b]);
            build.op(Op::FAdd, &[product, operands[2].term])
        }
        IsClass => {
            let mask = build.known(b).expect("the mask is a literal");
            build.is_in_classes(a, mask)
        }
        SaturatingToInteger { signed } => {
            let ((integer, fits), is_negative) = (build.truncate(a, result_width, signed), build.sign(a));
            let (limit, zero) = (build.extreme(result_width, signed, is_negative), build.number(result_width, 0));
            let is_number = is_number(build, a);
            let beyond = build.select(is_number, limit, zero);
            build.select(fits, integer, beyond)
        }
    };
    let term = if intrinsic.rounds() { with_open_nan(run, term) } else { term };
    run.build.derived(term, operands)
}

impl Builder<'_> {
    /// The integer part, and whether it fits.
    fn truncate(&mut self, float: TermId, width: u32, signed: bool) -> (TermId, TermId) {
        let (conversion, test) = if signed { (Op::FToS, Op::FFitsS) } else { (Op::FToU, Op::FFitsU) };
        (self.convert(conversion, width, float), self.node(Node::new(test, Sort::BOOL, width as u16, &[float])))
    }

    /// `llvm.is.fpclass`. Each class is a range of bit patterns.
    fn is_in_classes(&mut self, float: TermId, mask: u64) -> TermId {
        let width = self.width(float);
        let (sign, normal) = (1u64 << (width - 1), 1u64 << if width == 32 { 23 } else { 52 });
        let (infinity, magnitude) = (sign - normal, self.against(Op::And, float, sign - 1));
        let quiet = infinity + normal / 2;
        let by_size = [(0, 0), (1, normal - 1), (normal, infinity - 1), (infinity, infinity)];
        let classes = [(magnitude, infinity + 1, quiet - 1), (magnitude, quiet, sign - 1)]
            .into_iter()
            .chain(by_size.iter().rev().map(|&(low, high)| (float, sign + low, sign + high)))
            .chain(by_size.iter().map(|&(low, high)| (float, low, high)));
        classes.zip(0..).filter(|(_, bit)| mask >> bit & 1 == 1).fold(TermId::FALSE, |any, ((term, low, high), _)| {
            let distance = self.against(Op::Sub, term, low);
            let within = self.against(Op::Ule, distance, high - low);
            self.or(any, within)
        })
    }
}
