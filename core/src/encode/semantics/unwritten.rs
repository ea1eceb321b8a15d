//! The check `uninitialised`: which bits of memory and of values were never written, and where that is a fault.

use crate::analysis::uses_of_values::only_moves_bits;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Scalar, Value, lane_count, parts};
use crate::ilr::{Lane, Node, Op, TermId, Word};
use crate::ir::{BinaryOp, CastOp, Operation, TypeId};
use crate::memory::ObjectId;
use crate::options::CheckKind;

fn is_on(run: &Execution) -> bool {
    run.task.is_on(CheckKind::Uninitialised)
}

pub(super) fn require_written(run: &mut Execution, value: &[Scalar]) -> Flow {
    for mask in value.iter().filter_map(|leaf| leaf.unwritten) {
        let fails = run.build.against(Op::Ne, mask, 0);
        run.check(CheckKind::Uninitialised, fails)?;
    }
    Ok(())
}

fn with_mask(run: &mut Execution, scalar: Scalar, mask: TermId) -> Scalar {
    Scalar { unwritten: (run.build.known(mask) != Some(0)).then_some(mask), ..scalar }
}

/// What start-up code makes is an input, and so has been written.
fn begins_unwritten(run: &Execution) -> bool {
    is_on(run) && run.here.function != run.task.program.start
}

/// The mask of a new local that needs no memory.
pub(super) fn of_fresh_local(run: &mut Execution, ty: TypeId) -> Option<TermId> {
    begins_unwritten(run).then(|| run.build.constant(Word::ones(run.task.width(ty))))
}

pub(super) fn create(run: &mut Execution, id: ObjectId, has_contents: bool) {
    if is_on(run) {
        let byte = run.build.number(8, if !has_contents && begins_unwritten(run) { 0xff } else { 0 });
        let (object, bytes) = (id.term(run.build.terms()), run.build.op(Op::Repeat, &[byte]));
        run.path.unwritten = run.build.op(Op::Create, &[run.path.unwritten, object, bytes]);
    }
}

/// For each leaf its offset and size. The lanes of a vector that are not whole bytes have none, and count as written.
fn places(run: &Execution, ty: TypeId) -> Vec<Option<(u64, u16, u32)>> {
    let types = &run.task.module.types;
    let lanes = |(ty, offset): (TypeId, u64)| {
        let (width, is_scalar) = (run.task.width(ty), types.lane(ty) == ty);
        let place = move |lane: usize| {
            let size = width.div_ceil(8);
            (is_scalar || width.is_multiple_of(8)).then_some((
                offset + lane as u64 * u64::from(size),
                size as u16,
                width,
            ))
        };
        (0..lane_count(types, ty)).map(place)
    };
    parts(types, ty).into_iter().flat_map(lanes).collect()
}

/// Gives the leaves of a value that has been read their masks.
pub(super) fn load(run: &mut Execution, pointer: TermId, ty: TypeId, value: Value) -> Value {
    if !is_on(run) {
        return value;
    }
    let places = places(run, ty);
    let leaf = |(&scalar, place): (&Scalar, Option<(u64, u16, u32)>)| {
        let Some((offset, size, width)) = place else { return scalar };
        let operands = [run.path.unwritten, run.build.advance(pointer, offset)];
        let bytes = run.build.node(Node::new(Lane::Bits.load(), Lane::Bits.sort(size), size, &operands));
        let mask = run.build.resize(bytes, width, false);
        with_mask(run, scalar, mask)
    };
    value.iter().zip(places).map(leaf).collect()
}

pub(super) fn store(run: &mut Execution, pointer: TermId, ty: TypeId, value: &[Scalar]) {
    if !is_on(run) {
        return;
    }
    let places = places(run, ty);
    if places.contains(&None) {
        let length = run.build.offset(run.task.module.types.store_size(ty));
        fill(run, pointer, length);
    }
    for (scalar, (offset, size, width)) in value.iter().zip(places).filter_map(|(leaf, place)| Some((leaf, place?))) {
        let mask = scalar.unwritten.unwrap_or_else(|| run.build.number(width, 0));
        let (place, bytes) = (run.build.advance(pointer, offset), run.build.resize(mask, u32::from(size) * 8, false));
        run.path.unwritten = run.build.with_parameter(Op::Store, size, &[run.path.unwritten, place, bytes]);
    }
}

pub(super) fn fill(run: &mut Execution, to: TermId, length: TermId) {
    if is_on(run) {
        let none = run.build.number(8, 0);
        run.path.unwritten = run.build.op(Op::Set, &[run.path.unwritten, to, none, length]);
    }
}

/// What is copied from an invalid place is arbitrary, and written.
pub(super) fn copy(run: &mut Execution, to: TermId, from: TermId, length: TermId, readable: TermId) {
    if is_on(run) {
        let copied = run.build.op(Op::Copy, &[run.path.unwritten, to, from, length]);
        if readable != TermId::TRUE {
            fill(run, to, length);
        }
        run.path.unwritten = run.build.select(readable, copied, run.path.unwritten);
    }
}

/// Checks those operands of the current instruction that it uses.
pub(super) fn check_operands(run: &mut Execution, values: &[Value]) -> Flow {
    if values.iter().all(|value| value.iter().all(|leaf| leaf.unwritten.is_none())) {
        return Ok(());
    }
    let instruction = run.here.instruction();
    let used = match instruction.operation {
        Operation::Select { .. } => &values[..1],
        Operation::ExtractElement { .. } | Operation::InsertElement { .. } => &values[values.len() - 1..],
        _ if only_moves_bits(run.task.module, instruction) => &[],
        _ => values,
    };
    used.iter().try_for_each(|value| require_written(run, value))
}

/// The result of the current instruction, with the mask that masking, shifting or resizing leaves.
pub(super) fn pass_on(run: &mut Execution, values: &[Value], result: Value) -> Value {
    let instruction = run.here.instruction();
    let (&Value::One(scalar), Some(Value::One(a)), Some(Value::One(b))) = (&result, values.first(), values.last())
    else {
        return result;
    };
    let Some(some) = a.unwritten.or(b.unwritten).filter(|_| only_moves_bits(run.task.module, instruction)) else {
        return result;
    };
    let build = &mut *run.build;
    let mask = match instruction.operation {
        Operation::Cast { op: op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt), .. } => {
            build.resize(some, build.width(scalar.term), op == CastOp::SExt)
        }
        Operation::Binary { op: BinaryOp::Shl, .. } => build.op(Op::Shl, &[some, b.term]),
        Operation::Binary { op: BinaryOp::LShr, .. } => build.op(Op::LShr, &[some, b.term]),
        Operation::Binary { op: BinaryOp::AShr, .. } => build.op(Op::AShr, &[some, b.term]),
        Operation::Binary { op, .. } => {
            // A written 0 decides a bit of `and`, and a written 1 a bit of `or`.
            let none = build.number(build.width(some), 0);
            let [left, right] = [a, b].map(|it| it.unwritten.unwrap_or(none));
            let open = [(a, left), (b, right)].map(|(it, mask)| {
                let leaves_open = if op == BinaryOp::And { it.term } else { build.not(it.term) };
                build.op(Op::Or, &[mask, leaves_open])
            });
            let (either, open) = (build.op(Op::Or, &[left, right]), build.op(Op::And, &open));
            build.op(Op::And, &[either, open])
        }
        _ => return result,
    };
    Value::One(with_mask(run, scalar, mask))
}
