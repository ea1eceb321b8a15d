//! Pointers as numbers: where objects lie, and which object an integer finds.

use super::Encoder;
use super::inputs::Meaning;
use crate::ilr::{Node, Op, Sort, TermId, Word};
use crate::inputs::InputKey;
use crate::memory::{FIRST_ADDRESS, GAP, ObjectId, Placement};
use itertools::Itertools;
use std::collections::BTreeMap;

/// Room above the pointer's width, so that the sum of all sizes cannot wrap.
const HEADROOM: u32 = 32;

impl Encoder<'_> {
    pub fn offset(&mut self, bytes: u64) -> TermId {
        self.build.number(self.module.types.pointer_width(), bytes)
    }

    pub fn start_of(&mut self, object: ObjectId) -> TermId {
        let zero = self.offset(0);
        self.build.pointer(object, zero)
    }

    pub fn null(&mut self) -> TermId {
        self.start_of(ObjectId::NOWHERE)
    }

    pub fn is_null(&mut self, pointer: TermId) -> TermId {
        let null = self.null();
        self.build.op(Op::SamePlace, &[pointer, null])
    }

    pub fn advance(&mut self, pointer: TermId, bytes: u64) -> TermId {
        let distance = self.offset(bytes);
        if bytes == 0 { pointer } else { self.build.op(Op::Advance, &[pointer, distance]) }
    }

    pub fn address_of(&mut self, pointer: TermId) -> TermId {
        self.build.convert(Op::AddressOf, self.module.types.pointer_width(), pointer)
    }

    /// Given that the pointer points into the object.
    pub fn offset_in(&mut self, pointer: TermId, object: ObjectId) -> TermId {
        let object = object.term(self.build.terms());
        self.build.node(Node::new(Op::OffsetIn, Sort::bits(self.module.types.pointer_width()), 0, &[pointer, object]))
    }

    pub fn points_to_any(&mut self, pointer: TermId, mut is_wanted: impl FnMut(&mut Self, ObjectId) -> bool) -> TermId {
        self.build.targets(pointer).objects().fold(TermId::FALSE, |any, object| {
            let is_it = if is_wanted(self, object) { self.build.points_to(pointer, object) } else { TermId::FALSE };
            self.build.or(any, is_it)
        })
    }

    /// The origin of a number, if it can be more than a plain number.
    pub fn real_origin(&mut self, origin: Option<TermId>) -> Option<TermId> {
        origin.filter(|&origin| self.build.targets(origin).objects().any(|object| !is_plain(object)))
    }

    /// `inttoptr`.
    pub fn pointer_from(&mut self, address: TermId, origin: Option<TermId>) -> TermId {
        let Some(origin) = self.real_origin(origin) else { return self.look_up(address) };
        let plain = self.points_to_any(origin, |_, object| is_plain(object));
        if plain == TermId::FALSE {
            return origin;
        }
        // Null is plain too, and needs no search.
        let targets = self.build.targets(origin);
        let is_low = |offsets: crate::ilr::Range| offsets.unsigned().1 < FIRST_ADDRESS.into();
        if !targets.contains(ObjectId::INTEGER) && targets.offsets(ObjectId::NOWHERE).is_some_and(is_low) {
            return origin;
        }
        let found = self.look_up(address);
        self.build.select(plain, found, origin)
    }

    /// A pointer loaded from bytes that were stored as a number finds its object by address.
    pub fn settle(&mut self, loaded: TermId) -> TermId {
        let offsets = self.build.targets(loaded).offsets(ObjectId::INTEGER);
        if offsets.is_none_or(|offsets| offsets.unsigned().1 < FIRST_ADDRESS.into()) {
            return loaded;
        }
        let (is_number, address) =
            (self.build.points_to(loaded, ObjectId::INTEGER), self.offset_in(loaded, ObjectId::INTEGER));
        let found = self.look_up(address);
        self.build.select(is_number, found, loaded)
    }

    fn look_up(&mut self, address: TermId) -> TermId {
        let ((least, most), width) = (self.build.bounds(address), self.module.types.pointer_width());
        let objects = self.build.objects();
        let may_hold = |start: Placement, largest: u64| {
            let end = start.most + u128::from(largest);
            let anywhere = objects.symbolic_addresses || end >> width != 0;
            most >= FIRST_ADDRESS && (anywhere || start.least <= most.into() && end >= least.into())
        };
        let candidates =
            objects.iter().filter(|(_, object)| object.start.is_some_and(|start| may_hold(start, object.largest)));
        let candidates: Vec<_> = candidates.map(|(id, object)| (id, object.size, object.born)).collect();
        candidates.into_iter().rev().fold(self.build.pointer(ObjectId::NOWHERE, address), |others, (id, size, born)| {
            let start = self.start_of(id);
            let base = self.address_of(start);
            let offset = self.build.op(Op::Sub, &[address, base]);
            let inside = self.build.op(Op::Ule, &[offset, size]);
            if self.build.decided(inside) == Some(false) {
                return others;
            }
            let (is_it, pointer) = (self.build.and(born, inside), self.build.pointer(id, offset));
            self.build.select(is_it, pointer, others)
        })
    }

    fn wide(&mut self, number: u128) -> TermId {
        self.build.constant(Word::new(self.module.types.pointer_width() + HEADROOM, number.into()))
    }

    fn widen(&mut self, term: TermId) -> TermId {
        self.build.terms().convert(Op::ZExt, self.module.types.pointer_width() + HEADROOM, term)
    }

    fn placement_term(&mut self, placement: Placement) -> TermId {
        placement.term.unwrap_or_else(|| self.wide(placement.least))
    }

    fn deferred_with(&mut self, op: Op, term: TermId, number: u128) -> TermId {
        let number = self.wide(number);
        self.build.deferred(op, &[term, number])
    }

    /// Takes the next address for an object whose size lies within these bounds.
    pub fn place(&mut self, alignment: u64, size: TermId, (least, most): (u64, u64)) -> Placement {
        let (free, alignment) = (self.path.free_address, u128::from(alignment.max(GAP)));
        let rounded = free.term.map(|term| {
            let raised = self.deferred_with(Op::Add, term, alignment - 1);
            self.deferred_with(Op::And, raised, !(alignment - 1))
        });
        let start = Placement {
            term: rounded,
            least: free.least.next_multiple_of(alignment),
            most: free.most.next_multiple_of(alignment),
        };
        let end = (rounded.is_some() || least != most).then(|| {
            let end = self.end_of(start, size);
            self.deferred_with(Op::Add, end, GAP.into())
        });
        let after = |start: u128, size: u64| start + u128::from(size) + u128::from(GAP);
        self.path.free_address =
            Placement { term: end, least: after(start.least, least), most: after(start.most, most) };
        start
    }

    fn end_of(&mut self, start: Placement, size: TermId) -> TermId {
        let parts = [self.placement_term(start), self.widen(size)];
        self.build.deferred(Op::Add, &parts)
    }

    pub fn choose_address(&mut self, condition: TermId, then: Placement, otherwise: Placement) -> Placement {
        if then == otherwise || condition == TermId::TRUE {
            return then;
        }
        let operands = [condition, self.placement_term(then), self.placement_term(otherwise)];
        let term = Some(self.build.deferred(Op::Select, &operands));
        Placement { term, least: then.least.min(otherwise.least), most: then.most.max(otherwise.most) }
    }

    /// Gives `Encoding::layout` and `Encoding::exhausted`. A constraint may itself mention further addresses.
    pub fn constrain_addresses(&mut self) -> (TermId, TermId) {
        let (mut layout, mut exhausted) = (TermId::TRUE, TermId::FALSE);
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
                (layout, exhausted) = (self.build.and(layout, position), self.build.or(exhausted, beyond));
                roots.extend([position, beyond]);
                placed.insert(id, variable);
            }
        }
        if self.build.objects().symbolic_addresses {
            for [a, b] in placed.into_iter().array_combinations() {
                let apart = self.lie_apart(a, b);
                layout = self.build.and(layout, apart);
            }
            layout = self.build.or(layout, exhausted);
        }
        (layout, exhausted)
    }

    /// Where the object lies, and whether the fixed layout has no room for it.
    fn constrain_address(&mut self, id: ObjectId, variable: TermId) -> (TermId, TermId) {
        let object = &self.build.objects()[id];
        let (site, size, born, alignment) = (object.site, object.size, object.born, object.alignment);
        let (start, largest) = (object.start.expect("it has an address"), object.largest);
        let (width, is_symbolic) = (self.module.types.pointer_width(), self.build.objects().symbolic_addresses);
        let mut beyond = TermId::FALSE;
        if (start.most + u128::from(largest)) >> width != 0 {
            let end = self.end_of(start, size);
            let is_outside = self.deferred_with(Op::Uge, end, 1 << width);
            beyond = self.build.and(born, is_outside);
        }
        if !is_symbolic {
            let start = self.placement_term(start);
            let address = self.build.extract(start, 0, width);
            return (self.build.op(Op::Eq, &[variable, address]), beyond);
        }
        self.inputs.add(variable, Meaning::Value(InputKey::Address(site)));
        let excess = self.build.against(Op::And, variable, alignment - 1);
        let wraps = self.build.op(Op::UAddO, &[variable, size]);
        let demands = [
            self.build.against(Op::Eq, excess, 0),
            self.build.against(Op::Uge, variable, FIRST_ADDRESS),
            self.build.not(wraps),
        ];
        let is_proper = demands.into_iter().fold(TermId::TRUE, |all, demand| self.build.and(all, demand));
        (self.build.select(born, is_proper, TermId::TRUE), beyond)
    }

    fn lie_apart(&mut self, a: (ObjectId, TermId), b: (ObjectId, TermId)) -> TermId {
        let excuses = [(a, b), (b, a)].map(|((id, start), (_, other))| {
            let (size, born) = (self.build.objects()[id].size, self.build.objects()[id].born);
            let end = self.build.op(Op::Add, &[start, size]);
            let comes_first = self.build.op(Op::Ult, &[end, other]);
            self.build.select(born, comes_first, TermId::TRUE)
        });
        self.build.or(excuses[0], excuses[1])
    }
}

fn is_plain(object: ObjectId) -> bool {
    matches!(object, ObjectId::NOWHERE | ObjectId::INTEGER)
}
