//! Pointers as numbers: where objects lie, and which object an integer finds.

use super::Encoder;
use crate::ilr::{Node, Op, Sort, TermId, Word};
use crate::memory::{FIRST_ADDRESS, GAP, ObjectId, Placement};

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

    /// The offset tells as much as the address, if the object is aligned enough.
    pub fn address_bits(&mut self, pointer: TermId, mask: TermId) -> TermId {
        let (largest, targets, objects) =
            (self.build.bounds(mask).1, self.build.targets(pointer), self.build.objects());
        let place = match targets.objects().all(|id| objects.get(id).is_none_or(|it| it.alignment > largest)) {
            true => self.offset_of(pointer),
            false => self.address_of(pointer),
        };
        self.build.op(Op::And, &[place, mask])
    }

    pub fn offset_of(&mut self, pointer: TermId) -> TermId {
        self.build.convert(Op::OffsetOf, self.module.types.pointer_width(), pointer)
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

    /// Where a loaded pointer has this stand-in for an object, it finds its object by address.
    pub fn settle(&mut self, loaded: TermId, stand_in: ObjectId) -> TermId {
        let offsets = self.build.targets(loaded).offsets(stand_in);
        if offsets.is_none_or(|offsets| offsets.unsigned().1 < FIRST_ADDRESS.into()) {
            return loaded;
        }
        let (is_number, address) = (self.build.points_to(loaded, stand_in), self.offset_in(loaded, stand_in));
        let found = self.look_up(address);
        self.build.select(is_number, found, loaded)
    }

    fn look_up(&mut self, address: TermId) -> TermId {
        let ((least, most), width) = (self.build.bounds(address), self.module.types.pointer_width());
        let objects = self.build.objects();
        objects.looked_up |= most >= FIRST_ADDRESS;
        let may_hold = |id: ObjectId, start: Placement, largest: u64| match start.most + u128::from(largest) {
            _ if most < FIRST_ADDRESS => false,
            // An object whose address the program has never seen might as well lie elsewhere.
            _ if objects.symbolic_addresses => objects.address_variables.contains_key(&id),
            end => end >> width != 0 || start.least <= most.into() && end >= least.into(),
        };
        let candidates = objects
            .iter()
            .filter(|(id, object)| object.start.is_some_and(|start| may_hold(*id, start, object.largest)));
        let candidates: Vec<_> = candidates.map(|(id, object)| (id, object.size, object.born)).collect();
        // Of two that have had the address, the later is found.
        let mut found = self.build.pointer(ObjectId::NOWHERE, address);
        for (id, size, born) in candidates {
            let start = self.start_of(id);
            let base = self.address_of(start);
            let offset = self.build.op(Op::Sub, &[address, base]);
            let inside = self.build.op(Op::Ule, &[offset, size]);
            match self.build.decided(inside) {
                Some(false) => {}
                // Wherever the object lies, so the number was made from its address.
                Some(true) if self.build.objects().address_variables.contains_key(&id) => {
                    return self.build.pointer(id, offset);
                }
                _ => {
                    let (is_it, pointer) = (self.build.and(born, inside), self.build.pointer(id, offset));
                    found = self.build.select(is_it, pointer, found);
                }
            }
        }
        found
    }

    pub fn wide(&mut self, number: u128) -> TermId {
        self.build.constant(Word::new(self.module.types.pointer_width() + HEADROOM, number.into()))
    }

    pub fn widen(&mut self, term: TermId) -> TermId {
        self.build.terms().convert(Op::ZExt, self.module.types.pointer_width() + HEADROOM, term)
    }

    pub fn placement_term(&mut self, placement: Placement) -> TermId {
        placement.term.unwrap_or_else(|| self.wide(placement.least))
    }

    pub fn deferred_with(&mut self, op: Op, term: TermId, number: u128) -> TermId {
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

    pub fn end_of(&mut self, start: Placement, size: TermId) -> TermId {
        let parts = [self.placement_term(start), self.widen(size)];
        self.build.deferred(Op::Add, &parts)
    }

    pub fn choose_address(&mut self, condition: TermId, then: Placement, otherwise: Placement) -> Placement {
        match condition {
            TermId::FALSE => return otherwise,
            _ if then == otherwise || condition == TermId::TRUE => return then,
            _ => {}
        }
        let operands = [condition, self.placement_term(then), self.placement_term(otherwise)];
        let term = Some(self.build.deferred(Op::Select, &operands));
        Placement { term, least: then.least.min(otherwise.least), most: then.most.max(otherwise.most) }
    }
}

fn is_plain(object: ObjectId) -> bool {
    matches!(object, ObjectId::NOWHERE | ObjectId::INTEGER)
}
