//! When pointers into different objects can be equal.

use super::objects::is_alive;
use crate::encode::path::Execution;
use crate::encode::placements::{may_follow, may_touch};
use crate::ilr::{Op, TermId};
use crate::memory::Targets;

pub(super) fn same_place(run: &mut Execution, a: TermId, b: TermId) -> TermId {
    let same = run.build.op(Op::SamePlace, &[a, b]);
    let (ours, theirs) = (run.build.targets(a), run.build.targets(b));
    let loose = [may_meet(run, a, &ours, &theirs), may_meet(run, b, &theirs, &ours)];
    let loose = run.build.or(loose[0], loose[1]);
    if run.build.decided(loose) == Some(false) {
        return same;
    }
    let (in_one, is_null) = (run.build.op(Op::SameObject, &[a, b]), [run.build.is_null(a), run.build.is_null(b)]);
    let is_settled = is_null.into_iter().fold(in_one, |any, is_null| run.build.or(any, is_null));
    let is_open = run.build.select(is_settled, TermId::FALSE, loose);
    if !run.task.world.any_placement {
        let reached = run.build.deferred(Op::And, &[run.guard(), is_open]);
        run.sensitivity().coincidences.push(reached);
        return same;
    }
    let addresses = [run.build.address_of(a), run.build.address_of(b)];
    let equal = run.build.op(Op::Eq, &addresses);
    run.build.select(is_open, equal, same)
}

/// Whether the pointer is into a dead object whose room one of the others may have, or just past a neighbour of one.
fn may_meet(run: &mut Execution, pointer: TermId, ours: &Targets, others: &Targets) -> TermId {
    ours.iter().fold(TermId::FALSE, |any, (id, offsets)| {
        let objects = &run.build.rewriter.theory.objects;
        let Some(object) = objects.get(id) else { return any };
        let others = || others.objects().rev().filter(|&it| it != id).filter_map(|it| Some((it, objects.get(it)?)));
        let reaches_end = run.build.rewriter.terms.known(object.size).is_none_or(|size| offsets.contains(size));
        let has_heir = object.first_heir.is_some() && others().any(|other| may_follow(object, other));
        let has_neighbour = reaches_end && may_touch(object, object) && others().any(|it| may_touch(object, it.1));
        let (size, mut meets) = (object.size, TermId::FALSE);
        if has_heir {
            let alive = is_alive(run, id);
            meets = run.build.not(alive);
        }
        if has_neighbour {
            let offset = run.build.offset_in(pointer, id);
            let is_at_end = run.build.op(Op::Eq, &[offset, size]);
            meets = run.build.or(meets, is_at_end);
        }
        let is_it = if meets == TermId::FALSE { meets } else { run.build.points_to(pointer, id) };
        let meets = run.build.and(is_it, meets);
        run.build.or(any, meets)
    })
}
