//! The values of registers, and how the scalars of a type lie in memory.

use super::number::Number;
use crate::id::id_type;
use crate::ir::{InstructionId, Type, TypeId, Types};
use crate::options::CheckKind;
use smallvec::{SmallVec, smallvec};
use std::rc::Rc;

id_type!(
    /// The functions come first, then the globals, both in the module's order.
    ObjectId
);

/// The leaves of a value, depth first.
pub(super) type Value = SmallVec<[Scalar; 1]>;

/// The most members that a value in a register may have.
const MOST_MEMBERS: u64 = 1 << 20;

/// An integer, float or pointer.
#[derive(Clone, Debug)]
pub(super) struct Scalar {
    /// Never negative. For a pointer, its address.
    pub bits: Number,
    pub provenance: Provenance,
    pub poison: Option<Rc<Poison>>,
    /// Which of the run's reads this value is, so that the input can be named after where it is stored.
    pub read: Option<u32>,
    /// Which of its lowest 64 bits have never been set, as far as masking shows.
    pub unset: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Provenance {
    /// Just a number. No pointer has this.
    Plain,
    Object(ObjectId),
    Nowhere,
    /// From outside the program: nobody knows what it points to.
    Outside,
}

#[derive(Debug)]
pub(super) struct Poison {
    pub kind: CheckKind,
    /// `None` for an input, which `detail` then names.
    pub made_by: Option<InstructionId>,
    pub detail: String,
}

impl Poison {
    pub fn given(what: String) -> Rc<Self> {
        Rc::new(Self { kind: CheckKind::Poison, made_by: None, detail: format!("{what} is poison") })
    }

    pub fn in_memory() -> Rc<Self> {
        Self::given("a byte of the given memory".into())
    }
}

impl Scalar {
    pub fn plain(bits: impl Into<Number>) -> Self {
        Self::with(bits, Provenance::Plain)
    }

    pub fn with(bits: impl Into<Number>, provenance: Provenance) -> Self {
        Self { bits: bits.into(), provenance, poison: None, read: None, unset: 0 }
    }

    pub fn null() -> Self {
        Self::with(0, Provenance::Nowhere)
    }

    /// The result of an operation, which is poison if an operand is.
    pub fn derived<'a>(bits: impl Into<Number>, operands: impl IntoIterator<Item = &'a Self>) -> Self {
        Self { poison: operands.into_iter().find_map(|operand| operand.poison.clone()), ..Self::plain(bits) }
    }

    /// For the result of `and` or `or`, in which a bit of an operand that is set and equals `decisive` sets the bit.
    pub fn masked(self, operands: [&Self; 2], decisive: bool) -> Self {
        let decided = |it: &Self| !it.unset & if decisive { it.bits.low() } else { !it.bits.low() };
        let Some(source) = operands.into_iter().find(|it| it.unset != 0) else { return self };
        let [a, b] = operands;
        Self { unset: (a.unset | b.unset) & !(decided(a) | decided(b)), read: source.read, ..self }
    }

    pub fn object(&self) -> Option<ObjectId> {
        match self.provenance {
            Provenance::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        self.bits.is_zero() && self.object().is_none()
    }

    pub fn into_value(self) -> Value {
        SmallVec::from_buf([self])
    }
}

/// What is loaded or stored in one go, and at which offset: a scalar, or a vector whose lanes are not whole bytes.
pub(super) type Fields = SmallVec<[(TypeId, u64); 1]>;

/// The error names what is not supported.
pub(super) fn fields(types: &Types, whole: TypeId) -> Result<Fields, String> {
    let mut fields = Fields::new();
    let mut pending: Fields = smallvec![(whole, 0)];
    let mut members = 0u64;
    while let Some((ty, offset)) = pending.pop() {
        let count = types.member_count(ty).unwrap_or(0);
        members = members.saturating_add(count);
        if members > MOST_MEMBERS {
            return Err(format!("a value with more than {MOST_MEMBERS} members"));
        }
        match types[ty] {
            Type::Void => {}
            Type::Int(_) | Type::Float(_) | Type::Pointer => fields.push((ty, offset)),
            Type::Vector { element, .. } => match types.scalar_width(element).map(u64::from) {
                Some(width) if !width.is_multiple_of(8) => fields.push((ty, offset)),
                width => pending.extend((0..count).rev().map(|lane| (element, offset + lane * width.unwrap_or(0) / 8))),
            },
            Type::Array { .. } | Type::Struct { .. } => {
                pending.extend((0..count).rev().map(|index| types.member(ty, index)).map(|(ty, at)| (ty, offset + at)));
            }
            Type::Function { .. } | Type::Unsupported(_) => {
                return Err(format!("a value of type `{}`", types.spell(ty)));
            }
        }
    }
    Ok(fields)
}

/// The type of each leaf.
pub(super) fn leaves(types: &Types, whole: TypeId) -> Result<SmallVec<[TypeId; 2]>, String> {
    let lanes = |(ty, _)| std::iter::repeat_n(types.lane(ty), types.member_count(ty).unwrap_or(1) as usize);
    Ok(fields(types, whole)?.into_iter().flat_map(lanes).collect())
}

/// Reads the same bits as `count` lanes of another width, truncating or adding zeros at the top.
pub(super) fn repack(lanes: &[Scalar], width: u32, count: usize, new_width: u32, big_endian: bool) -> Value {
    let mut rising: Vec<&Scalar> = lanes.iter().collect();
    if big_endian {
        rising.reverse();
    }
    let whole = rising.iter().rev().fold(Number::ZERO, |whole, lane| &(&whole << width) | &lane.bits);
    let lane = |index: u32| {
        let (start, end) = (index * new_width, (index + 1) * new_width);
        let sources = rising.iter().take(end.div_ceil(width) as usize).skip((start / width) as usize);
        Scalar::derived((&whole >> start).wrap(new_width), sources.copied())
    };
    let mut result: Value = (0..count as u32).map(lane).collect();
    if big_endian {
        result.reverse();
    }
    result
}
