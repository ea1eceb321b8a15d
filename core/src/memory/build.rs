//! Shorthand for the terms that lowerings give back.

use super::targets::arms;
use super::{Lowerer, ObjectId, Placement, Targets};
use crate::ilr::{Chooser, Node, Op, Range, Sort, TermId, first_of};

/// Bounds on an address that are further apart than this rule out too little to be worth their gates.
const LOOSEST_PLACEMENT: u128 = 1 << 12;

impl Lowerer<'_> {
    pub fn make(&mut self, op: Op, operands: &[TermId]) -> TermId {
        self.terms.make(op, operands)
    }

    pub fn offset(&mut self, value: i128) -> TermId {
        self.terms.number(self.theory.pointer_width, value as u64)
    }

    pub fn offset_sort(&self) -> Sort {
        Sort::bits(self.theory.pointer_width)
    }

    pub fn range(&self, offset: TermId) -> Range {
        self.terms.range(offset).expect("an offset has at most 64 bits")
    }

    pub fn plus(&mut self, base: Option<TermId>, distance: i128) -> TermId {
        let constant = self.offset(distance);
        match base {
            None => constant,
            Some(base) if distance == 0 => base,
            Some(base) => self.make(Op::Add, &[base, constant]),
        }
    }

    pub fn targets(&mut self, pointer: TermId) -> Targets {
        self.theory.targets(self.terms, pointer)
    }

    pub fn base(&mut self, object: ObjectId) -> TermId {
        let (objects, width) = (&mut self.theory.objects, self.theory.pointer_width);
        let base = objects.base(self.terms, object, width);
        let start = objects.get(object).and_then(|object| object.start).filter(|_| !objects.symbolic_addresses);
        let Some(Placement { least, most, .. }) = start else { return base };
        if self.terms[base].op != Op::Variable || most - least > LOOSEST_PLACEMENT || most >> width != 0 {
            return base;
        }
        // The same address, with its bounds in its range. Otherwise a pointer made from it might name any object at all.
        let (first, mask) =
            (self.offset(least as i128), self.offset((most - least + 1).next_power_of_two() as i128 - 1));
        let past_first = self.make(Op::Sub, &[base, first]);
        let past_first = self.make(Op::And, &[past_first, mask]);
        self.make(Op::Add, &[past_first, first])
    }

    pub fn points_to(&mut self, pointer: TermId, object: ObjectId) -> TermId {
        let targets = self.targets(pointer);
        if targets.only() == Some(object) {
            return TermId::TRUE;
        }
        if !targets.contains(object) {
            return TermId::FALSE;
        }
        let object = object.term(self.terms);
        self.make(Op::PointsTo, &[pointer, object])
    }

    pub fn offset_in(&mut self, pointer: TermId, object: ObjectId) -> TermId {
        let node = self.terms[pointer];
        if node.op == Op::Pointer {
            return node[1];
        }
        if let Some(offset) = self.targets(pointer).offsets(object).and_then(Range::single) {
            return self.offset(offset.into());
        }
        let object = object.term(self.terms);
        self.terms.intern(Node::new(Op::OffsetIn, self.offset_sort(), 0, &[pointer, object]))
    }

    pub fn address(&mut self, pointer: TermId) -> TermId {
        self.terms.convert(Op::AddressOf, self.theory.pointer_width, pointer)
    }

    pub fn not(&mut self, condition: TermId) -> TermId {
        match condition {
            TermId::TRUE => TermId::FALSE,
            TermId::FALSE => TermId::TRUE,
            _ => self.make(Op::Not, &[condition]),
        }
    }

    pub fn and(&mut self, left: TermId, right: TermId) -> TermId {
        match (left, right) {
            (TermId::FALSE, _) | (_, TermId::FALSE) => TermId::FALSE,
            (TermId::TRUE, other) | (other, TermId::TRUE) => other,
            _ => self.make(Op::And, &[left, right]),
        }
    }

    pub fn or(&mut self, left: TermId, right: TermId) -> TermId {
        match (left, right) {
            (TermId::TRUE, _) | (_, TermId::TRUE) => TermId::TRUE,
            (TermId::FALSE, other) | (other, TermId::FALSE) => other,
            _ => self.make(Op::Or, &[left, right]),
        }
    }

    pub fn select(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        match condition {
            TermId::FALSE => otherwise,
            _ if condition == TermId::TRUE || then == otherwise => then,
            _ => self.make(Op::Select, &[condition, then, otherwise]),
        }
    }

    /// Asks the same of each arm of a select.
    pub fn through_select(&mut self, select: TermId, mut ask: impl FnMut(&mut Self, TermId) -> TermId) -> TermId {
        if let [taken] = *arms(self.terms, select) {
            return ask(self, taken);
        }
        let node = self.terms[select];
        let (then, otherwise) = (ask(self, node[1]), ask(self, node[2]));
        self.select(node[0], then, otherwise)
    }

    /// The answer for whichever of `objects` the pointer names; the last stands for all else.
    pub fn by_object(
        &mut self,
        pointer: TermId,
        objects: impl DoubleEndedIterator<Item = ObjectId>,
        mut answer: impl FnMut(&mut Self, ObjectId) -> TermId,
    ) -> Option<TermId> {
        let mut objects = objects.rev();
        let last = answer(self, objects.next()?);
        let mut cases = Vec::from_iter(objects.map(|object| (self.points_to(pointer, object), answer(self, object))));
        cases.reverse();
        Some(first_of(self, cases, last))
    }

    /// Whether the pointer names one of `objects` for which `holds`.
    pub fn for_some(
        &mut self,
        pointer: TermId,
        objects: impl Iterator<Item = ObjectId>,
        mut holds: impl FnMut(&mut Self, ObjectId) -> TermId,
    ) -> TermId {
        objects.fold(TermId::FALSE, |any, object| match holds(self, object) {
            TermId::FALSE => any,
            holds => {
                let named = self.points_to(pointer, object);
                let both = self.and(named, holds);
                self.or(any, both)
            }
        })
    }
}

impl Chooser<TermId> for Lowerer<'_> {
    fn either(&mut self, left: TermId, right: TermId) -> TermId {
        self.or(left, right)
    }

    fn choose(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        self.select(condition, then, otherwise)
    }
}
