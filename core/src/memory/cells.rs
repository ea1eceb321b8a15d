//! Taking stored values apart, and putting reads together, lane by lane.

use super::{Lowerer, ObjectId};
use crate::ilr::{Lane, Node, Op, Sort, TermId, Terms};

/// What a load or read asks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Access {
    pub lane: Lane,
    pub size: u16,
}

impl Access {
    pub fn of(node: &Node) -> Self {
        Self { lane: node.op.lane().expect("it is a load or a read"), size: node.parameter }
    }

    pub fn bits(self) -> Self {
        Self { lane: Lane::Bits, ..self }
    }
}

pub(super) fn unwrap_poison(terms: &Terms, value: TermId) -> (TermId, TermId) {
    let node = &terms[value];
    if node.op == Op::Poisoned { (node[0], node[1]) } else { (value, TermId::FALSE) }
}

impl Lowerer<'_> {
    pub fn read(&mut self, access: Access, contents: TermId, offset: TermId) -> TermId {
        let contents = self.with_facts(contents);
        self.terms.intern(Node::new(
            access.lane.read(),
            access.lane.sort(access.size),
            access.size,
            &[contents, offset],
        ))
    }

    /// At any other size, a pointer lane tells only the object.
    fn is_pointer_sized(&self, access: Access) -> bool {
        u32::from(access.size) * 8 == self.theory.pointer_width
    }

    /// A lane of bytes that hold no poison, and that as a pointer name `object`, which is no real one.
    pub fn lane_of_bits(&mut self, access: Access, object: ObjectId, bits: impl FnOnce(&mut Self) -> TermId) -> TermId {
        let (object, offset) = match access.lane {
            Lane::Bits => return bits(self),
            Lane::Poison => return TermId::FALSE,
            Lane::Provenance if object != ObjectId::INPUT => (ObjectId::INTEGER, self.offset(0)),
            _ if self.is_pointer_sized(access) => (object, bits(self)),
            _ => (object, self.offset(0)),
        };
        object.pointer(self.terms, offset)
    }

    /// A lane of the bytes of `write` that start `skipped` bytes into it.
    pub fn lane_of_write(&mut self, access: Access, write: Node, skipped: u16) -> TermId {
        let (value, poison) = unwrap_poison(self.terms, write[2]);
        let (node, whole) = (self.terms[value], access.size == write.parameter);
        let bits = |step: &mut Self| {
            let all = match node.sort {
                Sort::Pointer => step.address(value),
                Sort::Cell => node[0],
                _ => value,
            };
            let low = if step.theory.big_endian { write.parameter - access.size - skipped } else { skipped };
            if whole { all } else { step.terms.extract(all, u32::from(low) * 8, u32::from(access.size) * 8) }
        };
        match (access.lane, node.sort) {
            (Lane::Poison, _) => poison,
            (Lane::Bits, _) | (_, Sort::Bits(_)) => self.lane_of_bits(access, ObjectId::INTEGER, bits),
            (_, Sort::Pointer) => value,
            _ => {
                let origin = match whole || !self.is_pointer_sized(access) {
                    true => node[1],
                    false => {
                        let address = bits(self);
                        self.make(Op::Locate, &[node[1], address])
                    }
                };
                let untagged = [ObjectId::NOWHERE, ObjectId::INTEGER].into_iter();
                let is_plain = self.for_some(node[1], untagged, |_, _| TermId::TRUE);
                let plain = self.lane_of_bits(access, ObjectId::INTEGER, bits);
                self.select(is_plain, plain, origin)
            }
        }
    }

    /// The read as two: its first `first` bytes, and the rest.
    pub fn read_in_parts(&mut self, access: Access, contents: TermId, offset: TermId, first: u16) -> TermId {
        let later = self.plus(Some(offset), first.into());
        let low = self.read(Access { size: first, ..access }, contents, offset);
        let high = self.read(Access { size: access.size - first, ..access }, contents, later);
        match access.lane {
            Lane::Bits => self.make(Op::Concat, &if self.theory.big_endian { [low, high] } else { [high, low] }),
            Lane::Poison => self.or(low, high),
            Lane::Pointer | Lane::Provenance => {
                let (same, zero) = (self.make(Op::SameObject, &[low, high]), self.offset(0));
                let plain = ObjectId::INTEGER.pointer(self.terms, zero);
                let origin = self.select(same, low, plain);
                if !self.is_pointer_sized(access) {
                    return origin;
                }
                let address = self.read(access.bits(), contents, offset);
                self.make(Op::Locate, &[origin, address])
            }
        }
    }
}
