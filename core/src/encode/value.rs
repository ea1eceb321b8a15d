//! The values of registers: a term for each scalar.

use super::builder::Builder;
use crate::ilr::{Op, TermId};
use crate::ir::{Type, TypeId, Types};
use crate::memory::ObjectId;
use smallvec::SmallVec;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scalar {
    /// A bit-vector or a pointer.
    pub term: TermId,
    pub poison: TermId,
    /// For a number, the pointer that it may have come from. Few are ever needed, so this term is deferred.
    pub origin: Option<TermId>,
    /// Under `uninitialised`, a mask of the bits that were never written, unless there are none.
    pub unwritten: Option<TermId>,
}

impl From<TermId> for Scalar {
    fn from(term: TermId) -> Self {
        Self { term, poison: TermId::FALSE, origin: None, unwritten: None }
    }
}

/// The leaves of a value, depth first.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    One(Scalar),
    Many(Rc<[Scalar]>),
}

impl std::ops::Deref for Value {
    type Target = [Scalar];

    fn deref(&self) -> &[Scalar] {
        match self {
            Self::One(scalar) => std::slice::from_ref(scalar),
            Self::Many(scalars) => scalars,
        }
    }
}

impl From<TermId> for Value {
    fn from(term: TermId) -> Self {
        Self::One(term.into())
    }
}

impl FromIterator<Scalar> for Value {
    fn from_iter<I: IntoIterator<Item = Scalar>>(scalars: I) -> Self {
        match SmallVec::<[Scalar; 1]>::from_iter(scalars)[..] {
            [scalar] => Self::One(scalar),
            ref scalars => Self::Many(scalars.into()),
        }
    }
}

/// Scalars and vectors of them, each with its offset.
pub(super) type Parts = SmallVec<[(TypeId, u64); 1]>;

pub(super) fn parts(types: &Types, ty: TypeId) -> Parts {
    fn collect(types: &Types, ty: TypeId, offset: u64, parts: &mut Parts) {
        match types[ty] {
            Type::Array { .. } | Type::Struct { .. } => {
                for index in 0..types.member_count(ty).unwrap_or(0) {
                    let (member, at) = types.member(ty, index);
                    collect(types, member, offset + at, parts);
                }
            }
            Type::Void | Type::Function { .. } | Type::Unsupported(_) => {}
            _ => parts.push((ty, offset)),
        }
    }
    let mut parts = Parts::new();
    collect(types, ty, 0, &mut parts);
    parts
}

pub(super) fn lane_count(types: &Types, ty: TypeId) -> usize {
    types.member_count(ty).unwrap_or(1) as usize
}

pub(super) fn leaf_types(types: &Types, ty: TypeId) -> SmallVec<[TypeId; 2]> {
    parts(types, ty).iter().flat_map(|&(ty, _)| std::iter::repeat_n(types.lane(ty), lane_count(types, ty))).collect()
}

impl Builder<'_> {
    /// A result that is poison if one of its operands is.
    pub(super) fn derived<'s>(&mut self, term: TermId, operands: impl IntoIterator<Item = &'s Scalar>) -> Scalar {
        let poison = operands.into_iter().fold(TermId::FALSE, |poison, operand| self.or(poison, operand.poison));
        Scalar { poison, ..term.into() }
    }

    pub(super) fn choose(&mut self, condition: TermId, then: Scalar, otherwise: Scalar) -> Scalar {
        let origin = (then.origin.is_some() || otherwise.origin.is_some()).then(|| {
            let plain = self.start_of(ObjectId::INTEGER);
            self.deferred(Op::Select, &[condition, then.origin.unwrap_or(plain), otherwise.origin.unwrap_or(plain)])
        });
        let unwritten = then.unwritten.or(otherwise.unwritten).map(|mask| {
            let none = self.number(self.width(mask), 0);
            self.select(condition, then.unwritten.unwrap_or(none), otherwise.unwritten.unwrap_or(none))
        });
        Scalar {
            unwritten,
            term: self.select(condition, then.term, otherwise.term),
            poison: self.select(condition, then.poison, otherwise.poison),
            origin,
        }
    }

    /// The same bits as `count` lanes of another width, cut or padded with zeros at the top.
    pub(super) fn repack(&mut self, lanes: &[Scalar], count: usize, width: u32, big_endian: bool) -> Value {
        let old_width = self.width(lanes[0].term);
        let in_order = |index: usize, count: usize| if big_endian { count - 1 - index } else { index };
        let lane = |index: usize| {
            let start = in_order(index, count) as u32 * width;
            let sources = (start / old_width..(start + width).div_ceil(old_width).min(lanes.len() as u32)).rev();
            let (mut pieces, mut poison) = (Vec::new(), TermId::FALSE);
            for source in sources {
                let (scalar, base) = (lanes[in_order(source as usize, lanes.len())], source * old_width);
                let (low, high) = (start.max(base), (start + width).min(base + old_width));
                pieces.push(self.extract(scalar.term, low - base, high - low));
                poison = self.or(poison, scalar.poison);
            }
            let joined = self.join(&pieces);
            Scalar { poison, ..self.resize(joined, width, false).into() }
        };
        (0..count).map(lane).collect()
    }
}
