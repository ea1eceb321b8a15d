//! What attributes, metadata and the flags of `getelementptr` promise. Inputs keep their promises; any other value that
//! breaks one is poison.

use super::addresses::address_bits;
use super::formats::Format;
use super::lanes::lanes;
use super::poison::{require_defined, spoil};
use crate::encode::builder::Builder;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Scalar, Value};
use crate::ilr::{Op, TermId, Word};
use crate::ir::{Attributes, Flags};
use crate::memory::ObjectId;
use crate::options::{CheckKind, PoisonMode};

/// Restricts inputs to what their declaration promises.
pub(super) fn keep_promises(run: &mut Execution, value: &[Scalar], promises: Option<&Attributes>) -> Flow {
    for (leaf, promises) in value.iter().filter_map(|leaf| Some((leaf, promises?))) {
        let kept = keeps(run.build, leaf.term, promises, promises.alignment);
        run.restrict(kept)?;
    }
    Ok(())
}

/// The value, as poison where it breaks a promise.
pub(super) fn hold_to(run: &mut Execution, value: Value, promises: &Attributes) -> Flow<Value> {
    // Unoptimised C states the alignment of each type, which is not a check of ours.
    let alignment = promises.alignment.filter(|&bytes| bytes > 1 && promises.byval.is_none());
    run.sensitivity().poison |= alignment.is_some();
    let alignment = alignment.filter(|_| run.task.program.poison == PoisonMode::Deferred);
    if promises.ranges.is_empty() && !promises.nonnull && alignment.is_none() && promises.excluded_floats.is_none() {
        return Ok(value);
    }
    // A promise about one kind of NaN alone tells them apart.
    run.sensitivity().sees_float_signs |= promises.excluded_floats.is_some_and(|(mask, _)| matches!(mask & 3, 1 | 2));
    lanes(run, value.len(), |run, lane| {
        let mut leaf = value[lane];
        spoil(run, &mut leaf, CheckKind::Poison, |run| {
            let term = value[lane].term;
            // A pointer that is an input is aligned for whatever the program takes it for.
            let is_input = run.build.width(term) == 0 && run.build.targets(term).contains(ObjectId::INPUT);
            let kept = keeps(run.build, term, promises, alignment.filter(|_| !is_input));
            run.build.not(kept)
        })?;
        Ok(leaf)
    })
}

/// Checks the promises that it is a fault in itself to break.
pub(super) fn insist_on(run: &mut Execution, value: &[Scalar], promises: &Attributes) -> Flow {
    if promises.noundef {
        require_defined(run, value)?;
    }
    let (&[pointer], Some(bytes @ 1..)) = (value, promises.dereferenceable.or(promises.dereferenceable_or_null)) else {
        return Ok(());
    };
    run.sensitivity().poison = true;
    if run.task.program.poison == PoisonMode::Eager || run.build.width(pointer.term) != 0 {
        return Ok(());
    }
    let build = &mut *run.build;
    let has_unknown_size = build.points_to_any(pointer.term, |objects, id| {
        id == ObjectId::INPUT || objects.get(id).is_some_and(|it| it.unsupported.is_some())
    });
    let is_null = if promises.dereferenceable.is_none() { build.is_null(pointer.term) } else { TermId::FALSE };
    let (is_exempt, length) = (build.or(has_unknown_size, is_null), build.offset(bytes));
    let is_valid = build.op(Op::ValidAccess, &[run.path.heap, pointer.term, length]);
    let is_kept = build.or(is_exempt, is_valid);
    let fails = build.not(is_kept);
    run.check(CheckKind::InvalidAccess, fails)
}

pub(super) fn keeps(build: &mut Builder, term: TermId, promises: &Attributes, alignment: Option<u64>) -> TermId {
    let mut kept = TermId::TRUE;
    if let Some((mask, kind)) = promises.excluded_floats {
        let is_excluded = Format::new(kind).is_in_classes(build, term, mask);
        return build.not(is_excluded);
    }
    if let width @ 1.. = build.width(term) {
        for (position, (start, end)) in promises.ranges.iter().enumerate() {
            let [start, end] = [start, end].map(|bound| build.constant(Word::new(width, bound.clone())));
            let distances = [term, end].map(|term| build.op(Op::Sub, &[term, start]));
            let within = build.op(Op::Ult, &distances);
            kept = if position == 0 { within } else { build.or(kept, within) };
        }
        return kept;
    }
    if promises.nonnull {
        let is_null = build.is_null(term);
        kept = build.not(is_null);
    }
    if let Some(alignment @ 2..) = alignment {
        let mask = build.offset(alignment - 1);
        let excess = address_bits(build, term, mask);
        let aligned = build.against(Op::Eq, excess, 0);
        kept = build.and(kept, aligned);
    }
    kept
}

/// Whether a `getelementptr` breaks its flags. Each step is an index and the size of what it counts.
pub(super) fn strays(build: &mut Builder, base: TermId, steps: &[(TermId, u64)], flags: Flags) -> TermId {
    let (mut size, mut is_known) = (build.offset(0), build.is_null(base));
    for id in build.targets(base).objects() {
        if let Some(own) = build.objects().get(id).filter(|it| it.unsupported.is_none()).map(|it| it.size) {
            let is_it = build.points_to(base, id);
            (size, is_known) = (build.select(is_it, own, size), build.or(is_known, is_it));
        }
    }
    let (mut offset, mut moves, mut wraps) = (build.offset_of(base), TermId::FALSE, TermId::FALSE);
    let mut outside = build.op(Op::Ugt, &[offset, size]);
    // Within an object nothing wraps round the addresses, so only without `inbounds` do they matter.
    let (width, mut total) = (build.pointer_width(), build.offset(0));
    let mut address = (!flags.inbounds).then(|| build.address_of(base));
    let (mut laps, is_input) = (TermId::FALSE, build.points_to_any(base, |_, id| id == ObjectId::INPUT));
    for &(written, stride) in steps {
        let (index, stride) = (build.resize(written, width, true), build.offset(stride));
        let distance = build.op(Op::Mul, &[index, stride]);
        let backward = build.sign(distance);
        let tests = [(flags.nsw, true, Op::SMulO), (flags.nuw, false, Op::UMulO)];
        for (_, signed, overflows) in tests.into_iter().filter(|it| it.0) {
            let restored = build.resize(index, build.width(written), signed);
            let (is_cut, overflows) = (build.op(Op::Ne, &[restored, written]), build.op(overflows, &[index, stride]));
            let in_sum = match address {
                None if !signed => backward,
                None => TermId::FALSE,
                Some(address) => {
                    // Going back carries unless it passes 0.
                    let carries = build.op(Op::UAddO, &[address, distance]);
                    let lap = if signed { build.op(Op::Xor, &[carries, backward]) } else { carries };
                    laps = build.or(laps, lap);
                    build.op(if signed { Op::SAddO } else { Op::UAddO }, &[total, distance])
                }
            };
            wraps = [is_cut, overflows, in_sum].into_iter().fold(wraps, |any, fault| build.or(any, fault));
        }
        if let Some(address) = &mut address {
            (*address, total) = (build.op(Op::Add, &[*address, distance]), build.op(Op::Add, &[total, distance]));
        }
        offset = build.op(Op::Add, &[offset, distance]);
        let (is_move, is_past) = (build.against(Op::Ne, index, 0), build.op(Op::Ugt, &[offset, size]));
        (moves, outside) = (build.or(moves, is_move), build.or(outside, is_past));
    }
    // A pointer that is an input has room for whatever the program takes it for.
    let laps = build.select(is_input, TermId::FALSE, laps);
    let wraps = build.or(wraps, laps);
    let is_held = if flags.inbounds { build.and(is_known, moves) } else { TermId::FALSE };
    let leaves = build.and(is_held, outside);
    build.or(wraps, leaves)
}
