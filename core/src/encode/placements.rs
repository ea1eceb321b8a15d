//! Where objects lie when each is put after the one before, and which of them could be neighbours or share an address.

use super::builder::Builder;
use crate::ilr::{Op, TermId, Word};
use crate::memory::{GAP, Object, ObjectId, ObjectKind, Placement};

/// Room above the pointer's width, so that the sum of all sizes cannot wrap.
const HEADROOM: u32 = 32;

pub(super) fn wide(build: &mut Builder, number: u128) -> TermId {
    build.constant(Word::new(build.pointer_width() + HEADROOM, number.into()))
}

pub(super) fn widen(build: &mut Builder, term: TermId) -> TermId {
    let width = build.pointer_width() + HEADROOM;
    build.terms().convert(Op::ZExt, width, term)
}

pub(super) fn placement_term(build: &mut Builder, placement: Placement) -> TermId {
    placement.term.unwrap_or_else(|| wide(build, placement.least))
}

pub(super) fn deferred_with(build: &mut Builder, op: Op, term: TermId, number: u128) -> TermId {
    let number = wide(build, number);
    build.deferred(op, &[term, number])
}

/// Takes the next address for an object whose size lies within these bounds.
pub(super) fn place(
    build: &mut Builder,
    free: &mut Placement,
    alignment: u64,
    size: TermId,
    (least, most): (u64, u64),
) -> Placement {
    let alignment = u128::from(alignment.max(GAP));
    let rounded = free.term.map(|term| {
        let raised = deferred_with(build, Op::Add, term, alignment - 1);
        deferred_with(build, Op::And, raised, !(alignment - 1))
    });
    let start = Placement {
        term: rounded,
        least: free.least.next_multiple_of(alignment),
        most: free.most.next_multiple_of(alignment),
    };
    let end = (rounded.is_some() || least != most).then(|| {
        let end = end_of(build, start, size);
        deferred_with(build, Op::Add, end, GAP.into())
    });
    let after = |start: u128, size: u64| start + u128::from(size) + u128::from(GAP);
    *free = Placement { term: end, least: after(start.least, least), most: after(start.most, most) };
    start
}

pub(super) fn end_of(build: &mut Builder, start: Placement, size: TermId) -> TermId {
    let parts = [placement_term(build, start), widen(build, size)];
    build.deferred(Op::Add, &parts)
}

pub(super) fn choose_address(
    build: &mut Builder,
    condition: TermId,
    then: Placement,
    otherwise: Placement,
) -> Placement {
    match condition {
        TermId::FALSE => return otherwise,
        _ if then == otherwise || condition == TermId::TRUE => return then,
        _ => {}
    }
    let operands = [condition, placement_term(build, then), placement_term(build, otherwise)];
    let term = Some(build.deferred(Op::Select, &operands));
    Placement { term, least: then.least.min(otherwise.least), most: then.most.max(otherwise.most) }
}

/// An allocator keeps its own bytes between blocks.
pub(super) fn may_touch(a: &Object, b: &Object) -> bool {
    use ObjectKind::*;
    let is_outside = |it: &Object| it.is_given || matches!(it.kind, Global { .. });
    (a.kind, b.kind) == (Local, Local) || is_outside(a) && is_outside(b)
}

/// Whether the later object can be given the room of the earlier.
pub(super) fn may_follow(earlier: &Object, (id, later): (ObjectId, &Object)) -> bool {
    earlier.kind == later.kind && earlier.first_heir.is_some_and(|heir| heir <= id)
}
