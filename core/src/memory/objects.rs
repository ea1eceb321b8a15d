//! The table of objects. Each is made at one point of the unrolled program, so only its life and contents are state.

use crate::analysis::Lineage;
use crate::id::id_type;
use crate::ilr::{Op, Sort, TermId, Terms};
use crate::inputs::Site;
use crate::ir::{FunctionId, InstructionId};

pub(crate) const FIRST_ADDRESS: u64 = 4096;
/// The least distance between two objects, and their least alignment.
pub(crate) const GAP: u64 = 16;

id_type!(ObjectId);

/// The first three ids are no real objects. They lie at address 0, so their offsets are addresses.
impl ObjectId {
    /// Null, and whatever else points at nothing.
    pub const NOWHERE: Self = Self(0);
    /// An integer that has yet to find its object.
    pub const INTEGER: Self = Self(1);
    /// A pointer that is an input.
    pub const INPUT: Self = Self(2);
    const FIRST_REAL: u32 = 3;

    /// The real objects in the order in which they are added.
    pub fn nth(index: usize) -> Self {
        Self(index as u32 + Self::FIRST_REAL)
    }

    pub fn is_real(self) -> bool {
        self.0 >= Self::FIRST_REAL
    }

    pub fn number(self) -> u32 {
        self.0
    }

    pub fn term(self, terms: &mut Terms) -> TermId {
        terms.number(32, self.0.into())
    }

    pub fn of(terms: &Terms, term: TermId) -> Self {
        Self(terms.small_value(term).expect("an object is a constant") as u32)
    }

    pub fn pointer(self, terms: &mut Terms, offset: TermId) -> TermId {
        let object = self.term(terms);
        terms.make(Op::Pointer, &[object, offset])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ObjectKind {
    Function(FunctionId),
    Global { constant: bool },
    Local,
    Block,
}

/// An address in the fixed layout, in arithmetic wide enough never to wrap, with bounds on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placement {
    /// `None` if it is constant.
    pub term: Option<TermId>,
    pub least: u128,
    pub most: u128,
}

impl Placement {
    pub fn at(address: u128) -> Self {
        Self { term: None, least: address, most: address }
    }
}

#[derive(Debug)]
pub(crate) struct Object {
    pub kind: ObjectKind,
    pub name: String,
    pub site: Site,
    pub lineage: Lineage,
    /// In the user's code.
    pub made_by: InstructionId,
    pub size: TermId,
    /// What the size can be at most.
    pub largest: u64,
    pub alignment: u64,
    /// The execution condition under which it is made.
    pub born: TermId,
    /// A normal form under which its allocation gives null, so that nothing points to it.
    pub stillborn: Option<TermId>,
    /// `None` for a local that could have been promoted.
    pub start: Option<Placement>,
    /// Which objects were alive just before it was made.
    pub heap_before: TermId,
    /// The first object that may have been made after this one ended, and so may lie where it lay.
    pub first_heir: Option<ObjectId>,
    /// For a block from `realloc`, the pointer to the old one.
    pub replaces: Option<TermId>,
    /// The block of an argument of a pair in IR, which may be anything that the caller has.
    pub is_given: bool,
    /// The condition under which it has become a constant.
    pub sealed: TermId,
    /// A global's contents at the start.
    pub initial: Option<TermId>,
    /// Why an access to it cannot be checked.
    pub unsupported: Option<String>,
    /// The bytes of an initialiser that are not modelled, and why. An access to the others can be checked.
    pub unsupported_parts: Vec<(std::ops::Range<u64>, String)>,
}

#[derive(Debug, Default)]
pub(crate) struct Objects {
    table: Vec<Object>,
    /// Whether every address is left to the solver.
    pub symbolic_addresses: bool,
    /// Whether any but null can be an object's then, and not just those that Linux gives out.
    pub uses_all_addresses: bool,
    /// Whether an object may be made before one with a lower number, as by another thread.
    pub are_unordered: bool,
    /// Whether some term has depended on a constant address.
    pub constant_address_used: bool,
    /// Whether an integer has had to find its object.
    pub looked_up: bool,
    /// The variables that stand for the other addresses. The encoder constrains those that stay in the formula.
    pub address_variables: std::collections::BTreeMap<ObjectId, TermId>,
    /// By the variable that holds an object's arbitrary bytes, how many there can be.
    pub extents: rustc_hash::FxHashMap<TermId, u64>,
    /// By the variable that holds external bytes, one whose bytes are not zero where those are poison.
    pub poison_marks: rustc_hash::FxHashMap<TermId, TermId>,
    /// Those whose addresses some term has depended on.
    pub addressed: std::collections::BTreeSet<ObjectId>,
}

impl Objects {
    pub fn add(&mut self, object: Object) -> ObjectId {
        self.table.push(object);
        ObjectId::nth(self.table.len() - 1)
    }

    pub fn looks_at_addresses(&self) -> bool {
        self.constant_address_used || self.looked_up || !self.address_variables.is_empty()
    }

    pub fn count(&self) -> usize {
        self.table.len()
    }

    /// `None` unless it is real.
    pub fn get(&self, id: ObjectId) -> Option<&Object> {
        self.table.get(id.0.checked_sub(ObjectId::FIRST_REAL)? as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        (ObjectId::FIRST_REAL..).map(ObjectId).zip(&self.table)
    }

    pub fn is_global(&self, id: ObjectId) -> bool {
        self.get(id).is_some_and(|object| matches!(object.kind, ObjectKind::Global { .. }))
    }

    pub fn is_accessible(&self, id: ObjectId, write: bool) -> bool {
        self.get(id).is_some_and(|object| match object.kind {
            ObjectKind::Function(_) => false,
            ObjectKind::Global { constant } => !(constant && write),
            ObjectKind::Local | ObjectKind::Block => true,
        })
    }

    pub fn base(&mut self, terms: &mut Terms, id: ObjectId, width: u32) -> TermId {
        let Some((object, start)) = self.get(id).and_then(|object| Some((object, object.start?))) else {
            return terms.number(width, 0);
        };
        let (fits, name) = ((start.most + u128::from(object.largest)) >> width == 0, format!("&{}", object.name));
        self.addressed.insert(id);
        if start.least == start.most && fits && !self.symbolic_addresses {
            self.constant_address_used = true;
            return terms.number(width, start.least as u64);
        }
        *self.address_variables.entry(id).or_insert_with(|| terms.variable(Sort::bits(width), name))
    }
}

impl std::ops::Index<ObjectId> for Objects {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.table[(id.0 - ObjectId::FIRST_REAL) as usize]
    }
}

impl std::ops::IndexMut<ObjectId> for Objects {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.table[(id.0 - ObjectId::FIRST_REAL) as usize]
    }
}
