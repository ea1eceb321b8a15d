//! The constraints on the addresses that the formula mentions, added once the whole program is encoded.

use super::builder::Builder;
use super::inputs::{InputVariables, Meaning};
use super::obligations::Obligations;
use super::placements::{deferred_with, end_of, may_follow, may_touch, placement_term};
use super::world::World;
use crate::ilr::{Op, TermId};
use crate::inputs::InputKey;
use crate::memory::{FIRST_ADDRESS, ObjectId};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Linux gives a process no address past this.
const USER_SPACE: u128 = 1 << 47;

/// Both conditions can always be satisfied together, and bind every question.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// Where each object lies by itself.
    pub places: TermId,
    /// That they do not overlap, if they may lie anywhere. A question with no model without this needs none of it.
    pub apart: TermId,
    /// True if one of them lies beyond the address space.
    pub exhausted: TermId,
}

impl Default for Layout {
    fn default() -> Self {
        Self { places: TermId::TRUE, apart: TermId::TRUE, exhausted: TermId::FALSE }
    }
}

/// A constraint may itself mention further addresses.
pub(super) fn constrain_addresses(
    build: &mut Builder,
    obligations: &Obligations,
    inputs: &mut InputVariables,
    world: World,
) -> Layout {
    let mut layout = Layout::default();
    let mut roots: Vec<TermId> = obligations.checks.iter().map(|check| check.failure).collect();
    roots.extend(obligations.cuts.iter().map(|cut| cut.guard));
    let mut placed = BTreeMap::new();
    while !build.is_interrupted() {
        // Rewriting is what brings addresses to light.
        let normal: Vec<TermId> = roots.iter().map(|&root| build.normal(root)).collect();
        if build.objects().address_variables.len() == placed.len() {
            break;
        }
        let cone = build.rewriter.terms.cone(normal);
        let variables = build.objects().address_variables.iter().map(|(&id, &variable)| (id, variable));
        let new: Vec<_> =
            variables.filter(|(id, it)| !placed.contains_key(id) && cone.binary_search(it).is_ok()).collect();
        if new.is_empty() {
            break;
        }
        roots.clear();
        for (id, variable) in new {
            if world.any_placement {
                inputs.add(variable, Meaning::Value(InputKey::Address(build.objects()[id].site)));
            }
            let (position, beyond) = constrain_address(build, id, variable, world);
            layout.places = build.and(layout.places, position);
            layout.exhausted = build.or(layout.exhausted, beyond);
            roots.extend([position, beyond]);
            placed.insert(id, variable);
        }
    }
    if world.any_placement {
        for [a, b] in placed.into_iter().array_combinations() {
            let apart = lie_apart(build, a, b);
            layout.apart = build.deferred(Op::And, &[layout.apart, apart]);
            if build.is_interrupted() {
                break;
            }
        }
        [layout.places, layout.apart] =
            [layout.places, layout.apart].map(|it| build.deferred(Op::Or, &[it, layout.exhausted]));
    }
    layout
}

/// Where the object lies, and whether the fixed layout has no room for it.
fn constrain_address(build: &mut Builder, id: ObjectId, variable: TermId, world: World) -> (TermId, TermId) {
    let object = &build.rewriter.theory.objects[id];
    let (size, born, alignment) = (object.size, object.born, object.alignment);
    let start = object.start.expect("it has an address");
    let (width, latest_end) = (build.pointer_width(), start.most + u128::from(object.largest));
    let mut beyond = TermId::FALSE;
    if latest_end >> width != 0 {
        let end = end_of(build, start, size);
        let is_outside = deferred_with(build, Op::Uge, end, 1 << width);
        beyond = build.and(born, is_outside);
    }
    if !world.any_placement {
        let start = placement_term(build, start);
        let address = build.extract(start, 0, width);
        return (build.op(Op::Eq, &[variable, address]), beyond);
    }
    // The last page stands for error codes. The fixed layout must stay one of the placements.
    let top = USER_SPACE.min(1 << width) - u128::from(FIRST_ADDRESS);
    let (first, top) = if build.objects().uses_all_addresses { (1, 0) } else { (FIRST_ADDRESS, top) };
    let last = if latest_end < top { top as u64 - 1 } else { u64::MAX >> (64 - width) };
    let excess = build.against(Op::And, variable, alignment - 1);
    let last = build.offset(last);
    let last_start = build.op(Op::Sub, &[last, size]);
    let demands = [
        build.against(Op::Eq, excess, 0),
        build.against(Op::Uge, variable, first),
        build.op(Op::Ule, &[variable, last_start]),
    ];
    let is_proper = demands.into_iter().fold(TermId::TRUE, |all, demand| build.and(all, demand));
    (build.select(born, is_proper, TermId::TRUE), beyond)
}

/// `a` was made before `b`.
fn lie_apart(build: &mut Builder, a: (ObjectId, TermId), b: (ObjectId, TermId)) -> TermId {
    let objects = &build.rewriter.theory.objects;
    let (earlier, later) = (&objects[a.0], &objects[b.0]);
    // An integer that is just past one object must not be taken for the start of the next.
    let before = if may_touch(earlier, later) && !objects.looked_up { Op::Ule } else { Op::Ult };
    let is_unordered = objects.are_unordered;
    let inherits = may_follow(earlier, (b.0, later)) || is_unordered && may_follow(later, (a.0, earlier));
    let mut excuses = Vec::from([(a, b), (b, a)].map(|((id, start), (_, other))| {
        let (size, born) = (build.objects()[id].size, build.objects()[id].born);
        let end = build.op(Op::Add, &[start, size]);
        let comes_first = build.op(before, &[end, other]);
        build.select(born, comes_first, TermId::TRUE)
    }));
    if inherits {
        let followed = has_left_room(build, a.0, b.0);
        let preceded = if is_unordered { has_left_room(build, b.0, a.0) } else { TermId::TRUE };
        excuses.push(build.and(followed, preceded));
    }
    excuses.into_iter().fold(TermId::FALSE, |any, excuse| build.or(any, excuse))
}

/// Whether the first object is not there when the second is made, or is replaced by it.
fn has_left_room(build: &mut Builder, first: ObjectId, second: ObjectId) -> TermId {
    let (heap, replaces) = (build.objects()[second].heap_before, build.objects()[second].replaces);
    let object = first.term(build.terms());
    let alive = build.op(Op::Alive, &[heap, object]);
    let (is_gone, is_replaced) = (build.not(alive), replaces.map_or(TermId::FALSE, |old| build.points_to(old, first)));
    build.or(is_gone, is_replaced)
}
