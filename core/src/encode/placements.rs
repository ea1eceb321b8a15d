//! Where the objects whose addresses matter can lie, and when pointers into different objects can be equal.

use super::Encoder;
use super::inputs::Meaning;
use crate::ilr::{Op, TermId};
use crate::inputs::InputKey;
use crate::memory::{FIRST_ADDRESS, Object, ObjectId, ObjectKind, Targets};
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

/// An allocator keeps its own bytes between blocks.
fn may_touch(a: &Object, b: &Object) -> bool {
    use ObjectKind::*;
    matches!((a.kind, b.kind), (Local, Local) | (Global { .. }, Global { .. }))
}

/// Whether the later object can be given the room of the earlier.
fn may_follow(earlier: &Object, (id, later): (ObjectId, &Object)) -> bool {
    earlier.kind == later.kind && earlier.first_heir.is_some_and(|heir| heir <= id)
}

impl Encoder<'_> {
    pub fn same_place(&mut self, a: TermId, b: TermId) -> TermId {
        let same = self.build.op(Op::SamePlace, &[a, b]);
        let (ours, theirs) = (self.build.targets(a), self.build.targets(b));
        let loose = [self.may_meet(a, &ours, &theirs), self.may_meet(b, &theirs, &ours)];
        let loose = self.build.or(loose[0], loose[1]);
        if self.build.decided(loose) == Some(false) {
            return same;
        }
        let (in_one, is_null) = (self.build.op(Op::SameObject, &[a, b]), [self.is_null(a), self.is_null(b)]);
        let is_settled = is_null.into_iter().fold(in_one, |any, is_null| self.build.or(any, is_null));
        let is_open = self.build.select(is_settled, TermId::FALSE, loose);
        if !self.world.any_placement {
            let reached = self.build.deferred(Op::And, &[self.guard(), is_open]);
            self.sensitivity.coincidences.push(reached);
            return same;
        }
        let addresses = [self.address_of(a), self.address_of(b)];
        let equal = self.build.op(Op::Eq, &addresses);
        self.build.select(is_open, equal, same)
    }

    /// Whether the pointer is into a dead object whose room one of the others may have, or just past a neighbour of one.
    fn may_meet(&mut self, pointer: TermId, ours: &Targets, others: &Targets) -> TermId {
        ours.iter().fold(TermId::FALSE, |any, (id, offsets)| {
            let objects = &self.build.rewriter.theory.objects;
            let Some(object) = objects.get(id) else { return any };
            let others = || others.objects().rev().filter(|&it| it != id).filter_map(|it| Some((it, objects.get(it)?)));
            let reaches_end = self.build.rewriter.terms.known(object.size).is_none_or(|size| offsets.contains(size));
            let has_heir = object.first_heir.is_some() && others().any(|other| may_follow(object, other));
            let has_neighbour = reaches_end && may_touch(object, object) && others().any(|it| may_touch(object, it.1));
            let (size, mut meets) = (object.size, TermId::FALSE);
            if has_heir {
                let alive = self.is_alive(id);
                meets = self.build.not(alive);
            }
            if has_neighbour {
                let offset = self.offset_in(pointer, id);
                let is_at_end = self.build.op(Op::Eq, &[offset, size]);
                meets = self.build.or(meets, is_at_end);
            }
            let is_it = if meets == TermId::FALSE { meets } else { self.build.points_to(pointer, id) };
            let meets = self.build.and(is_it, meets);
            self.build.or(any, meets)
        })
    }

    /// A constraint may itself mention further addresses.
    pub fn constrain_addresses(&mut self) -> Layout {
        let mut layout = Layout::default();
        let obligations = &self.obligations;
        let mut roots: Vec<TermId> = obligations.checks.iter().map(|check| check.failure).collect();
        roots.extend(obligations.cuts.iter().map(|cut| cut.guard));
        let mut placed = BTreeMap::new();
        while self.build.interrupt.is_none() {
            // Rewriting is what brings addresses to light.
            let normal: Vec<TermId> = roots.iter().map(|&root| self.build.normal(root)).collect();
            if self.build.objects().address_variables.len() == placed.len() {
                break;
            }
            let cone = self.build.rewriter.terms.cone(normal);
            let variables = self.build.objects().address_variables.iter().map(|(&id, &variable)| (id, variable));
            let new: Vec<_> =
                variables.filter(|(id, it)| !placed.contains_key(id) && cone.binary_search(it).is_ok()).collect();
            if new.is_empty() {
                break;
            }
            roots.clear();
            for (id, variable) in new {
                let (position, beyond) = self.constrain_address(id, variable);
                layout.places = self.build.and(layout.places, position);
                layout.exhausted = self.build.or(layout.exhausted, beyond);
                roots.extend([position, beyond]);
                placed.insert(id, variable);
            }
        }
        if self.world.any_placement {
            for [a, b] in placed.into_iter().array_combinations() {
                let apart = self.lie_apart(a, b);
                layout.apart = self.build.deferred(Op::And, &[layout.apart, apart]);
                if self.build.interrupt.is_some() {
                    break;
                }
            }
            [layout.places, layout.apart] =
                [layout.places, layout.apart].map(|it| self.build.deferred(Op::Or, &[it, layout.exhausted]));
        }
        layout
    }

    /// Where the object lies, and whether the fixed layout has no room for it.
    fn constrain_address(&mut self, id: ObjectId, variable: TermId) -> (TermId, TermId) {
        let object = &self.build.objects()[id];
        let (site, size, born, alignment) = (object.site, object.size, object.born, object.alignment);
        let start = object.start.expect("it has an address");
        let (width, latest_end) = (self.module.types.pointer_width(), start.most + u128::from(object.largest));
        let mut beyond = TermId::FALSE;
        if latest_end >> width != 0 {
            let end = self.end_of(start, size);
            let is_outside = self.deferred_with(Op::Uge, end, 1 << width);
            beyond = self.build.and(born, is_outside);
        }
        if !self.world.any_placement {
            let start = self.placement_term(start);
            let address = self.build.extract(start, 0, width);
            return (self.build.op(Op::Eq, &[variable, address]), beyond);
        }
        self.inputs.add(variable, Meaning::Value(InputKey::Address(site)));
        // The last page stands for error codes. The fixed layout must stay one of the placements.
        let top = USER_SPACE.min(1 << width) - u128::from(FIRST_ADDRESS);
        let last = if latest_end < top { top as u64 - 1 } else { u64::MAX >> (64 - width) };
        let excess = self.build.against(Op::And, variable, alignment - 1);
        let last = self.offset(last);
        let last_start = self.build.op(Op::Sub, &[last, size]);
        let demands = [
            self.build.against(Op::Eq, excess, 0),
            self.build.against(Op::Uge, variable, FIRST_ADDRESS),
            self.build.op(Op::Ule, &[variable, last_start]),
        ];
        let is_proper = demands.into_iter().fold(TermId::TRUE, |all, demand| self.build.and(all, demand));
        (self.build.select(born, is_proper, TermId::TRUE), beyond)
    }

    /// `a` was made before `b`.
    fn lie_apart(&mut self, a: (ObjectId, TermId), b: (ObjectId, TermId)) -> TermId {
        let objects = &self.build.rewriter.theory.objects;
        let (earlier, later) = (&objects[a.0], &objects[b.0]);
        // An integer that is just past one object must not be taken for the start of the next.
        let before = if may_touch(earlier, later) && !objects.looked_up { Op::Ule } else { Op::Ult };
        let inherits = may_follow(earlier, (b.0, later)).then_some((later.heap_before, later.replaces));
        let mut excuses = Vec::from([(a, b), (b, a)].map(|((id, start), (_, other))| {
            let (size, born) = (self.build.objects()[id].size, self.build.objects()[id].born);
            let end = self.build.op(Op::Add, &[start, size]);
            let comes_first = self.build.op(before, &[end, other]);
            self.build.select(born, comes_first, TermId::TRUE)
        }));
        if let Some((heap, replaces)) = inherits {
            let object = a.0.term(self.build.terms());
            let alive = self.build.op(Op::Alive, &[heap, object]);
            excuses.push(self.build.not(alive));
            excuses.extend(replaces.map(|old| self.build.points_to(old, a.0)));
        }
        excuses.into_iter().fold(TermId::FALSE, |any, excuse| self.build.or(any, excuse))
    }
}
