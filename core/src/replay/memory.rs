//! Objects: their lifetimes, their addresses, and how pointers to them compare.

use super::contents::{Arbitrary, Cause, Contents, Source};
use super::number::Number;
use super::outcome::Position;
use super::value::{ObjectId, Provenance, Scalar};
use crate::inputs::Site;
use crate::ir::{FunctionId, GlobalId, RegisterId, SourceTypeId};
use std::cmp::Ordering;
use std::rc::Rc;

const FIRST_ADDRESS: u64 = 4096;
const GAP: u64 = 16;
/// In bytes. A picture shows all of a smaller object.
const LARGE_OBJECT: u64 = 32;

/// An object and an offset in it.
pub(super) type Place = (ObjectId, u64);

/// Cheap to clone: the copies share each object until one of them changes it.
#[derive(Clone, Debug)]
pub(super) struct Memory {
    objects: Vec<Rc<Object>>,
    /// Those that have an address.
    placed: Vec<ObjectId>,
    /// Whether the addresses in `placed` rise.
    ordered: bool,
    next_address: u64,
    address_mask: u64,
    /// How many heap blocks have been made.
    blocks: u32,
    /// The particulars of the last allocation that was too large for any machine.
    refusal: Option<Rc<str>>,
    /// The places of the latest loads from large objects, the newest first, so that a picture can show them.
    last_loads: [Option<Place>; 4],
    /// The `assigns` clauses that are in force, outermost first.
    pub permits: Vec<Permit>,
}

#[derive(Clone, Debug)]
pub(super) struct Permit {
    /// So many of the first objects may be written only in the ranges.
    pub limited: usize,
    /// Each a pointer and a length.
    pub ranges: Vec<(Scalar, u64)>,
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub kind: Kind,
    /// `None` for a function or a global.
    pub made_at: Option<Site>,
    pub size: u64,
    /// Zero if it takes none.
    pub address: u64,
    pub life: Life,
    /// It has become a constant.
    pub sealed: bool,
    pub contents: Contents,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Function(FunctionId),
    Global(GlobalId),
    /// Of an alloca or a `byval` parameter.
    Local(FunctionId, RegisterId),
    /// Extra arguments of a call to this function.
    Variadic(FunctionId),
    Heap {
        /// Counted from 1.
        number: u32,
        made: Position,
        /// The first typed pointer that the block was stored in, and the type that it points to.
        holder: Option<(Rc<str>, SourceTypeId)>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Life {
    Unborn,
    Alive,
    OutOfScope,
    Returned,
    Freed(Position),
}

#[derive(Clone, Copy)]
pub(super) enum Placement {
    Unplaced,
    /// After the last object, with this alignment.
    Next(u64),
    At(u64),
}

impl std::ops::Index<ObjectId> for Memory {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id.index()]
    }
}

impl std::ops::IndexMut<ObjectId> for Memory {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        Rc::make_mut(&mut self.objects[id.index()])
    }
}

impl Memory {
    pub fn new(pointer_width: u32) -> Self {
        let address_mask = u64::MAX >> (64 - pointer_width);
        Self {
            objects: vec![],
            placed: vec![],
            ordered: true,
            next_address: FIRST_ADDRESS,
            address_mask,
            blocks: 0,
            refusal: None,
            last_loads: [None; 4],
            permits: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.objects.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ObjectId, &Object)> {
        self.objects.iter().enumerate().map(|(index, object)| (ObjectId::new(index), &**object))
    }

    /// The new object is alive, and its contents are still to be filled.
    pub fn add(&mut self, kind: Kind, size: u64, placement: Placement) -> ObjectId {
        let id = ObjectId::new(self.objects.len());
        let address = match placement {
            Placement::Unplaced => 0,
            Placement::At(address) => {
                self.ordered = false;
                address
            }
            Placement::Next(alignment) => self.take_addresses(size, alignment),
        };
        if address != 0 {
            self.placed.push(id);
        }
        self.objects.push(Rc::new(Object {
            kind,
            made_at: None,
            size,
            address,
            life: Life::Alive,
            sealed: false,
            contents: Contents::default(),
        }));
        id
    }

    /// Of an object that has no address.
    pub fn add_copy(&mut self, id: ObjectId) -> ObjectId {
        self.objects.push(self.objects[id.index()].clone());
        ObjectId::new(self.objects.len() - 1)
    }

    /// The next ones in the fixed layout.
    pub fn take_addresses(&mut self, size: u64, alignment: u64) -> u64 {
        let start = u128::from(self.next_address).next_multiple_of(alignment.max(GAP).into());
        let next = start + u128::from(size) + u128::from(GAP);
        self.ordered &= next <= self.address_mask.into();
        self.next_address = next as u64 & self.address_mask;
        start as u64 & self.address_mask
    }

    /// The objects that were there then are as they were. Later ones keep their numbers and addresses, but have ended.
    pub fn go_back_to(&mut self, earlier: &Self) {
        self.objects[..earlier.count()].clone_from_slice(&earlier.objects);
        (earlier.count()..self.count()).for_each(|index| self.end(ObjectId::new(index), Life::Returned));
    }

    pub fn blocks_made(&self) -> u32 {
        self.blocks
    }

    /// The kind of the next heap block.
    pub fn next_block(&mut self, made: Position) -> Kind {
        self.blocks += 1;
        Kind::Heap { number: self.blocks, made, holder: None }
    }

    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    pub fn note_refusal(&mut self, particulars: String) {
        self.refusal = Some(particulars.into());
    }

    pub fn last_loads(&self) -> impl Iterator<Item = Place> {
        self.last_loads.into_iter().flatten()
    }

    pub fn note_load(&mut self, place: Place) {
        if self[place.0].size > LARGE_OBJECT {
            let [first, second, third, _] = self.last_loads;
            self.last_loads = [Some(place), first, second, third];
        }
    }

    /// Makes all of an object's bytes inputs.
    pub fn forget(&mut self, id: ObjectId, site: Site, cause: Cause) {
        let object = &mut self[id];
        let source = Source::Arbitrary(Rc::new(Arbitrary { site, object: id, offset: 0, cause }));
        object.contents = Contents::filled(object.size, source);
    }

    /// Makes an object that the range covers a constant, or a variable again.
    pub fn seal(&mut self, pointer: &Scalar, length: u64, is_sealed: bool) {
        if let Some(id) = pointer.object().filter(|&id| self.offset(id, pointer) == 0 && length >= self[id].size) {
            self[id].sealed = is_sealed;
        }
    }

    /// Has no effect on an object that has ended already.
    pub fn end(&mut self, id: ObjectId, life: Life) {
        if self[id].life == Life::Alive {
            let object = &mut self[id];
            object.life = life;
            object.contents = Contents::default();
        }
    }

    pub fn pointer(&self, id: ObjectId, offset: u64) -> Scalar {
        Scalar::with(self[id].address.wrapping_add(offset) & self.address_mask, Provenance::Object(id))
    }

    pub fn offset(&self, id: ObjectId, pointer: &Scalar) -> u64 {
        pointer.bits.low().wrapping_sub(self[id].address) & self.address_mask
    }

    /// Negative if it is outside the object and its top bit is set.
    pub fn signed_offset(&self, id: ObjectId, pointer: &Scalar) -> i128 {
        let offset = self.offset(id, pointer);
        let negative = offset > self[id].size && offset > self.address_mask / 2;
        i128::from(offset) - if negative { i128::from(self.address_mask) + 1 } else { 0 }
    }

    /// Makes a pointer of a scalar. A plain number finds the latest object that it points into or just past.
    pub fn resolve(&self, mut scalar: Scalar) -> Scalar {
        if scalar.provenance == Provenance::Plain {
            let mut candidates = &self.placed[..];
            if self.ordered {
                let end = self.placed.partition_point(|&id| self[id].address <= scalar.bits.low());
                candidates = &self.placed[end.saturating_sub(1)..end];
            }
            let found =
                candidates.iter().rfind(|&&id| !scalar.bits.is_zero() && self.offset(id, &scalar) <= self[id].size);
            scalar.provenance = found.map_or(Provenance::Nowhere, |&id| Provenance::Object(id));
        }
        scalar
    }

    /// An object with no address meets no other.
    pub fn equal(&self, left: &Scalar, right: &Scalar) -> bool {
        let distinct = |pointer: &Scalar| match pointer.object() {
            Some(id) => self[id].address == 0 && self.offset(id, pointer) <= self[id].size,
            None => pointer.is_null(),
        };
        left.bits == right.bits && (left.object() == right.object() || !distinct(left) || !distinct(right))
    }

    pub fn order(&self, left: &Scalar, right: &Scalar, signed: bool) -> Ordering {
        match left.object().filter(|&id| right.object() == Some(id)) {
            Some(id) => self.signed_offset(id, left).cmp(&self.signed_offset(id, right)),
            None => {
                let address =
                    |pointer: &Scalar| -> Number { pointer.bits.read(self.address_mask.count_ones(), signed) };
                address(left).cmp(&address(right))
            }
        }
    }
}
