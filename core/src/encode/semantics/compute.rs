//! The operations that only make a value, whether as an instruction or in a constant.

use super::addresses::pointer_from;
use super::arbitrary::input;
use super::coincidences::same_place;
use super::float_faults::check_result;
use super::floats::{convert_to_float, float_binary, float_compare, float_to_integer, negate};
use super::formats::Format;
use super::integers::{check_unsigned, integer_binary};
use super::lanes::lanes;
use super::pointer_arithmetic::{check_move, check_related};
use super::poison::{spoil, undefined, unless};
use super::promises::strays;
use crate::analysis::uses_of_values::subtracts_pointers;
use crate::encode::builder::Builder;
use crate::encode::path::{Execution, Flow};
use crate::encode::task::Task;
use crate::encode::value::{Scalar, Value, lane_count, leaf_types};
use crate::ilr::{Op, TermId};
use crate::ir::{CastOp, Flags, Operation, Predicate, Type, TypeId};
use crate::memory::ObjectId;
use crate::options::{CheckKind, PoisonMode};
use smallvec::SmallVec;

/// `values` are those of the operands, and `from` is the type of the first.
pub(super) fn compute(
    run: &mut Execution,
    operation: &Operation,
    values: &[Value],
    from: TypeId,
    ty: TypeId,
) -> Flow<Value> {
    let types = &run.task.module.types;
    match (operation, values) {
        (&Operation::Binary { op, flags, left, right }, [a, b]) => lanes(run, a.len(), |run, lane| {
            if !matches!(types[types.lane(ty)], Type::Int(_)) {
                return float_binary(run, op, ty, [a[lane], b[lane]], lane);
            }
            if std::ptr::eq(operation, &run.here.instruction().operation) {
                check_unsigned(run, op, flags, [(left, a[lane].term), (right, b[lane].term)])?;
                if let (Some(left), Some(right)) = (a[lane].origin, b[lane].origin)
                    && run.task.is_on(CheckKind::PointerArithmetic)
                    && subtracts_pointers(run.task.module, run.here.instruction())
                {
                    check_related(run, [left, right])?;
                }
            }
            integer_binary(run, op, flags, a[lane], b[lane])
        }),
        (Operation::FloatNegate { .. }, [a]) => lanes(run, a.len(), |run, lane| Ok(negate(run, a[lane]))),
        (&Operation::Compare { predicate, flags, .. }, [a, b]) => {
            lanes(run, a.len(), |run, lane| compare(run, predicate, flags, a[lane], b[lane]))
        }
        (&Operation::FloatCompare { predicate, .. }, [a, b]) => {
            lanes(run, a.len(), |run, lane| float_compare(run, predicate, from, a[lane], b[lane]))
        }
        (Operation::Cast { op: CastOp::Bitcast, .. }, [a]) => {
            run.sensitivity().sees_float_signs |= matches!(types[types.lane(from)], Type::Float(_));
            Ok(match lane_count(types, ty) {
                count if types[types.lane(ty)] == Type::Pointer || count == 1 && a.len() == 1 => a.clone(),
                count => run.build.repack(a, count, run.task.width(ty), types.big_endian()),
            })
        }
        (&Operation::Cast { op, flags, .. }, [a]) => {
            lanes(run, a.len(), |run, lane| convert(run, op, flags, a[lane], lane, from, types.lane(ty)))
        }
        (Operation::Select { .. }, [conditions, then, otherwise]) => lanes(run, then.len(), |run, leaf| {
            let condition = conditions.get(leaf).unwrap_or(&conditions[0]);
            let chosen = run.build.choose(condition.term, then[leaf], otherwise[leaf]);
            Ok(poisoned_by(run.build, chosen, condition))
        }),
        (Operation::Freeze(_), [value]) => {
            let leaves = leaf_types(types, ty);
            lanes(run, value.len(), |run, leaf| Ok(freeze(run, value[leaf], leaf, leaves[leaf])))
        }
        (&Operation::GetElementPtr { flags, element, .. }, _) => lanes(run, lane_count(types, ty), |run, lane| {
            // A scalar stands for every lane.
            let operands: SmallVec<[Scalar; 4]> = values.iter().map(|it| it[lane.min(it.len() - 1)]).collect();
            element_pointer(run, flags, element, operands[0], &operands[1..])
        }),
        (Operation::ExtractValue { path, .. }, [whole]) => {
            Ok(whole[leaves_at(run.task, from, path)].iter().copied().collect())
        }
        (Operation::InsertValue { path, .. }, [whole, part]) => {
            let mut leaves = whole.to_vec();
            leaves[leaves_at(run.task, from, path)].copy_from_slice(part);
            Ok(leaves.into_iter().collect())
        }
        (Operation::ExtractElement { .. }, [vector, index]) => {
            let chosen = (1..vector.len()).fold(vector[0], |others, lane| {
                let is_lane = is_lane(run.build, Op::Eq, index[0].term, lane);
                run.build.choose(is_lane, vector[lane], others)
            });
            within_vector(run, chosen, 0, ty, index[0], vector.len()).map(Value::One)
        }
        (Operation::InsertElement { .. }, [vector, value, index]) => lanes(run, vector.len(), |run, lane| {
            let is_lane = is_lane(run.build, Op::Eq, index[0].term, lane);
            let chosen = run.build.choose(is_lane, value[0], vector[lane]);
            within_vector(run, chosen, lane, types.lane(ty), index[0], vector.len())
        }),
        (Operation::ShuffleVector { mask, .. }, [a, b]) => lanes(run, mask.len(), |run, lane| {
            match mask[lane].and_then(|source| a.iter().chain(b.iter()).nth(source as usize)) {
                Some(&source) => Ok(source),
                None => {
                    run.sensitivity().poison = true;
                    undefined(
                        run,
                        run.here.result_key(lane),
                        types.lane(ty),
                        run.task.program.poison == PoisonMode::Deferred,
                    )
                }
            }
        }),
        _ => run.unsupported("this instruction in a constant"),
    }
}

fn poisoned_by(build: &mut Builder, scalar: Scalar, cause: &Scalar) -> Scalar {
    Scalar { poison: build.or(scalar.poison, cause.poison), ..scalar }
}

fn freeze(run: &mut Execution, scalar: Scalar, leaf: usize, ty: TypeId) -> Scalar {
    if scalar.poison == TermId::FALSE {
        return scalar;
    }
    let arbitrary = input(run, run.here.result_key(leaf), ty, ObjectId::NOWHERE, "frozen");
    run.build.choose(scalar.poison, arbitrary, Scalar { poison: TermId::FALSE, ..scalar })
}

/// Compares an index with a lane's number, which may not fit the index's type.
fn is_lane(build: &mut Builder, comparison: Op, index: TermId, lane: usize) -> TermId {
    let index = build.resize(index, build.width(index).max(32), false);
    let holds = build.against(comparison, index, lane as u64);
    build.decided(holds).map_or(holds, |holds| build.number(1, holds.into()))
}

fn within_vector(
    run: &mut Execution,
    usual: Scalar,
    leaf: usize,
    ty: TypeId,
    index: Scalar,
    count: usize,
) -> Flow<Scalar> {
    let result = match is_lane(run.build, Op::Uge, index.term, count) {
        TermId::FALSE => usual,
        outside => unless(run, outside, CheckKind::Poison, run.here.result_key(leaf), ty, usual)?,
    };
    Ok(poisoned_by(run.build, result, &index))
}

fn compare(run: &mut Execution, predicate: Predicate, flags: Flags, a: Scalar, b: Scalar) -> Flow<Scalar> {
    use Predicate::*;
    let are_pointers = run.build.width(a.term) == 0;
    if are_pointers && !matches!(predicate, Eq | Ne) {
        check_related(run, [a.term, b.term])?;
    }
    let holds = if are_pointers {
        let signed = matches!(predicate, Sgt | Sge | Slt | Sle).into();
        let relation = match predicate {
            Eq | Ne => same_place(run, a.term, b.term),
            Ult | Slt | Uge | Sge => run.build.with_parameter(Op::Below, signed, &[a.term, b.term]),
            Ugt | Sgt | Ule | Sle => run.build.with_parameter(Op::Below, signed, &[b.term, a.term]),
        };
        if matches!(predicate, Ne | Uge | Sge | Ule | Sle) { run.build.not(relation) } else { relation }
    } else {
        let op = match predicate {
            Eq => Op::Eq,
            Ne => Op::Ne,
            Ugt => Op::Ugt,
            Uge => Op::Uge,
            Ult => Op::Ult,
            Ule => Op::Ule,
            Sgt => Op::Sgt,
            Sge => Op::Sge,
            Slt => Op::Slt,
            Sle => Op::Sle,
        };
        run.build.op(op, &[a.term, b.term])
    };
    let mut result = run.build.derived(holds, [&a, &b]);
    if flags.samesign {
        spoil(run, &mut result, CheckKind::Poison, |run| {
            let bits = [a.term, b.term].map(|term| if are_pointers { run.build.address_of(term) } else { term });
            let signs = bits.map(|term| run.build.sign(term));
            run.build.op(Op::Xor, &signs)
        })?;
    }
    Ok(result)
}

fn convert(
    run: &mut Execution,
    op: CastOp,
    flags: Flags,
    value: Scalar,
    lane: usize,
    from: TypeId,
    to: TypeId,
) -> Flow<Scalar> {
    let (from_width, width) = (run.task.width(from), run.task.width(to));
    let term = match op {
        CastOp::Trunc | CastOp::ZExt | CastOp::SExt => run.build.resize(value.term, width, op == CastOp::SExt),
        CastOp::PtrToInt => {
            let address = run.build.address_of(value.term);
            let origin = (from_width == width).then_some(value.term);
            return Ok(Scalar { term: run.build.resize(address, width, false), origin, ..value });
        }
        CastOp::IntToPtr => {
            let address = run.build.resize(value.term, width, false);
            pointer_from(run.build, address, value.origin.filter(|_| from_width == width))
        }
        CastOp::FpToUi | CastOp::FpToSi => {
            return float_to_integer(run, op == CastOp::FpToSi, value, lane, from, to);
        }
        _ => convert_to_float(run, op, value.term, lane, from, to)?,
    };
    let mut result = run.build.derived(term, [&value]);
    match op {
        CastOp::FpTrunc => {
            let (from, to) = (Format::of(run, from)?, Format::of(run, to)?);
            check_result(run, (&mut result, to), (&[value.term], from))?;
        }
        CastOp::UiToFp | CastOp::SiToFp => {
            let to = Format::of(run, to)?;
            check_result(run, (&mut result, to), (&[], to))?;
        }
        _ => {}
    }
    for (promised, signed, kind) in
        [(flags.nsw, true, CheckKind::SignedOverflow), (flags.nuw, false, CheckKind::Poison)]
    {
        if promised {
            spoil(run, &mut result, kind, |run| {
                let restored = run.build.resize(term, from_width, signed);
                run.build.op(Op::Ne, &[restored, value.term])
            })?;
        }
    }
    if flags.nneg {
        spoil(run, &mut result, CheckKind::Poison, |run| run.build.against(Op::Slt, value.term, 0))?;
    }
    Ok(result)
}

fn element_pointer(
    run: &mut Execution,
    flags: Flags,
    mut ty: TypeId,
    base: Scalar,
    indices: &[Scalar],
) -> Flow<Scalar> {
    let types = &run.task.module.types;
    if let Type::Unsupported(_) = types[ty] {
        return run.unsupported(format!("a value of type `{}`", types.spell(ty)));
    }
    let (mut pointer, mut fixed, mut steps) = (base, 0u64, SmallVec::<[_; 4]>::new());
    for (position, index) in indices.iter().enumerate() {
        pointer = poisoned_by(run.build, pointer, index);
        let stride;
        (ty, stride) = match types[ty] {
            _ if position == 0 => (ty, types.allocation_size(ty)),
            Type::Array { .. } | Type::Vector { .. } => types.member(ty, 1),
            _ => {
                let field = run.build.known(index.term).expect("the parser demands a constant for a field");
                let (member, offset) = types.member(ty, field);
                (ty, fixed) = (member, fixed.wrapping_add(offset));
                steps.push((run.build.offset(offset), 1));
                continue;
            }
        };
        steps.push((index.term, stride));
        if run.task.program.frames.is_some() && !run.here.function().library && position + 1 == indices.len() {
            let index = run.build.resize(index.term, 64, true);
            run.trail().indices.push(index);
        }
        match run.build.rewriter.terms.value(index.term).filter(|word| word.width() <= 64) {
            Some(word) => {
                let count = i64::try_from(word.signed()).expect("it has at most 64 bits");
                fixed = fixed.wrapping_add((count as u64).wrapping_mul(stride));
            }
            None => {
                let count = run.build.resize(index.term, types.pointer_width(), true);
                let distance = if stride == 1 { count } else { run.build.against(Op::Mul, count, stride) };
                pointer.term = run.build.op(Op::Advance, &[pointer.term, distance]);
            }
        }
    }
    check_move(run, base.term, &steps)?;
    run.sensitivity().poison |= flags.nsw || flags.nuw;
    if (flags.nsw || flags.nuw) && run.task.program.poison == PoisonMode::Deferred {
        spoil(run, &mut pointer, CheckKind::Poison, |run| strays(run.build, base.term, &steps, flags))?;
    }
    Ok(Scalar { term: run.build.advance(pointer.term, fixed), ..pointer })
}

/// Which leaves of an aggregate belong to one member.
fn leaves_at(task: &Task, mut ty: TypeId, path: &[u32]) -> std::ops::Range<usize> {
    let (types, mut start) = (&task.module.types, 0);
    for index in path.iter().map(|&index| u64::from(index)) {
        start += (0..index).map(|earlier| leaf_types(types, types.member(ty, earlier).0).len()).sum::<usize>();
        ty = types.member(ty, index).0;
    }
    start..start + leaf_types(types, ty).len()
}
