//! Pointer arithmetic, projections and comparisons.

use super::{FIRST_ADDRESS, Lowered, Lowerer, Lowering, ObjectId, Targets};
use crate::ilr::{Op, Range, TermId};

/// Asking for each of more would copy the choices that made the pointer as many times.
const MOST_TARGETS_ASKED_SINGLY: usize = 10;

impl Lowerer<'_> {
    pub fn lower_advance(&mut self, pointer: TermId, distance: TermId) -> Option<Lowered> {
        let node = self.terms[pointer];
        let result = match node.op {
            _ if self.terms.known(distance) == Some(0) => pointer,
            Op::Pointer | Op::Advance => {
                let sum = self.make(Op::Add, &[node[1], distance]);
                self.make(node.op, &[node[0], sum])
            }
            _ => return None,
        };
        Some((Lowering::Advance, result))
    }

    pub fn lower_points_to(&mut self, pointer: TermId, object: TermId) -> Lowered {
        let (object, node) = (ObjectId::of(self.terms, object), self.terms[pointer]);
        let result = match (self.points_to(pointer, object), node.op) {
            (decided @ (TermId::TRUE | TermId::FALSE), _) => decided,
            (_, Op::Advance) => self.points_to(node[0], object),
            _ if self.targets(pointer).count() > MOST_TARGETS_ASKED_SINGLY => {
                return (Lowering::ObjectNumber, self.has_number(pointer, object));
            }
            _ => self.through_select(pointer, |step, arm| step.points_to(arm, object)),
        };
        (Lowering::PointsTo, result)
    }

    /// Bit by bit, since a rule would take an equation back into the choices, once for each object.
    fn has_number(&mut self, pointer: TermId, object: ObjectId) -> TermId {
        let (named, last) = (self.object_of(pointer), self.targets(pointer).objects().next_back().unwrap_or(object));
        (0..=last.number().ilog2()).rfold(TermId::TRUE, |all, place| {
            let bit = self.terms.extract(named, place, 1);
            let agrees = if object.number() >> place & 1 == 1 { bit } else { self.not(bit) };
            self.and(all, agrees)
        })
    }

    fn object_of(&mut self, pointer: TermId) -> TermId {
        self.terms.convert(Op::ObjectOf, 32, pointer)
    }

    pub fn lower_object(&mut self, pointer: TermId) -> Lowered {
        let node = self.terms[pointer];
        let result = match node.op {
            Op::Pointer => node[0],
            Op::Advance => self.object_of(node[0]),
            _ => self.through_select(pointer, Self::object_of),
        };
        (Lowering::ObjectNumber, result)
    }

    pub fn lower_offset(&mut self, pointer: TermId, within: Option<TermId>) -> Lowered {
        let (within, node) = (within.map(|object| ObjectId::of(self.terms, object)), self.terms[pointer]);
        let offset = |step: &mut Self, part| match within {
            Some(object) => step.offset_in(part, object),
            None => step.terms.convert(Op::OffsetOf, step.theory.pointer_width, part),
        };
        let result = match (node.op, within) {
            (Op::Pointer, _) => node[1],
            (Op::Advance, _) => {
                let base = offset(self, node[0]);
                self.make(Op::Add, &[base, node[1]])
            }
            (_, Some(object)) if !self.targets(node[1]).contains(object) => offset(self, node[2]),
            (_, Some(object)) if !self.targets(node[2]).contains(object) => offset(self, node[1]),
            _ => self.through_select(pointer, offset),
        };
        (Lowering::Offset, result)
    }

    pub fn lower_address(&mut self, pointer: TermId) -> Lowered {
        let targets = self.targets(pointer);
        let base = self.by_object(pointer, targets.objects(), Self::base).expect("a pointer has a target");
        let offset = self.terms.convert(Op::OffsetOf, self.theory.pointer_width, pointer);
        (Lowering::Address, self.make(Op::Add, &[base, offset]))
    }

    pub fn lower_locate(&mut self, pointer: TermId, address: TermId) -> Lowered {
        let targets = self.targets(pointer);
        let located = self.by_object(pointer, targets.objects(), |step, object| {
            let base = step.base(object);
            let offset = step.make(Op::Sub, &[address, base]);
            object.pointer(step.terms, offset)
        });
        (Lowering::Locate, located.expect("a pointer has a target"))
    }

    pub fn lower_same_object(&mut self, left: TermId, right: TermId) -> Lowered {
        let targets = self.targets(left);
        let same = match left == right {
            true => TermId::TRUE,
            false => self.for_some(left, targets.objects(), |step, object| step.points_to(right, object)),
        };
        (Lowering::SameObject, same)
    }

    pub fn lower_same_place(&mut self, left: TermId, right: TermId) -> Lowered {
        if left == right {
            return (Lowering::SamePlace, TermId::TRUE);
        }
        let (ours, theirs) = (self.targets(left), self.targets(right));
        let by_offset = self.for_some(left, ours.objects(), |step, object| {
            let peers: Vec<ObjectId> = match object.is_real() {
                true => theirs.contains(object).then_some(object).into_iter().collect(),
                false => theirs.objects().take_while(|peer| !peer.is_real()).collect(),
            };
            step.for_some(right, peers.into_iter(), |step, peer| {
                let offsets = [step.offset_in(left, object), step.offset_in(right, peer)];
                if offsets[0] == offsets[1] { TermId::TRUE } else { step.make(Op::Eq, &offsets) }
            })
        });
        let strays = [self.strays_onto(left, &ours, right, &theirs), self.strays_onto(right, &theirs, left, &ours)];
        let by_address = self.or(strays[0], strays[1]);
        (Lowering::SamePlace, self.or(by_offset, by_address))
    }

    /// Whether `pointer` has left its object and has the address of `other`, which offsets alone would not show.
    fn strays_onto(&mut self, pointer: TermId, ours: &Targets, other: TermId, theirs: &Targets) -> TermId {
        self.for_some(pointer, ours.objects(), |step, object| {
            let room = match step.theory.objects.get(object) {
                Some(real) if theirs.only() != Some(object) => real.size,
                None if theirs.objects().any(ObjectId::is_real) => step.offset((FIRST_ADDRESS - 1).into()),
                _ => return TermId::FALSE,
            };
            let offsets = ours.offsets(object).expect("it is one of ours");
            if offsets.unsigned().1 <= step.range(room).unsigned().0 {
                return TermId::FALSE;
            }
            let (base, offset) = (step.base(object), step.offset_in(pointer, object));
            let outside = step.make(Op::Ult, &[room, offset]);
            let addresses = [step.make(Op::Add, &[base, offset]), step.address(other)];
            let equal = step.make(Op::Eq, &addresses);
            step.and(outside, equal)
        })
    }

    pub fn lower_below(&mut self, left: TermId, right: TermId, signed: bool) -> Lowered {
        let (ours, theirs) = (self.targets(left), self.targets(right));
        if let Some(object) = ours.only().filter(|&object| object.is_real() && theirs.only() == Some(object)) {
            return (Lowering::Below, self.below_within(object, left, right));
        }
        let addresses = [self.address(left), self.address(right)];
        let mut result = self.make(if signed { Op::Slt } else { Op::Ult }, &addresses);
        for object in ours.objects().filter(|&object| object.is_real() && theirs.contains(object)) {
            let named = [self.points_to(left, object), self.points_to(right, object)];
            let (both, below) = (self.and(named[0], named[1]), self.below_within(object, left, right));
            result = self.select(both, below, result);
        }
        (Lowering::Below, result)
    }

    fn below_within(&mut self, object: ObjectId, left: TermId, right: TermId) -> TermId {
        let offsets = [self.offset_in(left, object), self.offset_in(right, object)];
        let (size, largest) = (self.theory.objects[object].size, self.theory.objects[object].largest);
        if i128::from(largest) <= Range::any(self.theory.pointer_width).signed().1 {
            return self.make(Op::Slt, &offsets);
        }
        let zero = self.offset(0);
        let negative = offsets.map(|offset| {
            let (outside, top_bit) = (self.make(Op::Ult, &[size, offset]), self.make(Op::Slt, &[offset, zero]));
            self.and(outside, top_bit)
        });
        let (same_side, below) = (self.make(Op::Eq, &negative), self.make(Op::Ult, &offsets));
        self.select(same_side, below, negative[0])
    }
}
