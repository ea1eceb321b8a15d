//! The two runs of a pair: what they start from, and whether what the second leaves can stand for what the first did.

use super::code::Code;
use super::float::Format;
use super::memory::{Kind, Life, Memory};
use super::source_types::Notation;
use super::spelling::Speller;
use super::value::{ObjectId, Poison, Scalar, Value};
use crate::inputs::InputKey;
use crate::ir::{Type, TypeId};
use std::rc::Rc;

/// Of a stretch of bytes that come from one source on each side, so many are compared, besides the solver's witness.
const BYTES_COMPARED_IN_A_RUN: u64 = 256;

#[derive(Clone, Debug, Default)]
pub(super) enum Turn {
    /// In start-up code, and wherever there is no pair.
    #[default]
    Neither,
    /// With the memory at the start.
    First(Rc<Memory>),
    Second(Rc<Expected>),
}

/// What the first function left.
#[derive(Debug)]
pub(super) struct Expected {
    pub memory: Memory,
    pub result: Value,
    /// So many objects were there for both.
    pub shared: usize,
}

pub(super) struct Comparison<'a> {
    pub first: Speller<'a>,
    pub second: Speller<'a>,
    pub shared: usize,
    /// The offset at which the solver saw memory differ.
    pub witness: u64,
}

impl Comparison<'_> {
    fn code(&self) -> &Code<'_> {
        self.first.code
    }

    fn names(&self) -> [&str; 2] {
        let pair = self.code().program.pair.as_ref().expect("only a pair is compared");
        [pair.first, pair.second].map(|id| self.code().names.function(id))
    }

    /// The first difference, in words. One between two NaNs is the last to be told.
    pub fn difference(&self, expected: &[Scalar], given: &[Scalar], ty: TypeId) -> Option<String> {
        let code = self.code();
        let types = code.leaves(ty).ok()?;
        let leaves = || expected.iter().zip(given).zip(&types).filter(|((expected, _), _)| expected.poison.is_none());
        let in_result = |nans_match: bool| {
            let ((ours, theirs), _) =
                leaves().find(|((ours, theirs), ty)| !self.matches(ours, theirs, **ty, nans_match))?;
            let [first, second] = self.names();
            let [expected, given] =
                [(self.first, expected), (self.second, given)].map(|(it, value)| it.spell_result(value));
            let bits = (expected == given)
                .then(|| format!(" with other bits ({:#x}, not {:#x})", theirs.bits.big(), ours.bits.big()));
            Some(format!(
                "`{first}` returns {expected}, but `{second}` returns {given}{}",
                bits.unwrap_or(self.cause(theirs))
            ))
        };
        let blocks = leaves().filter_map(|((ours, theirs), _)| ours.object().zip(theirs.object()));
        let shared = (0..self.shared).map(ObjectId::new).filter(|&id| self.is_users(id)).map(|id| (id, id));
        let mut objects = blocks.filter(|(id, _)| id.index() >= self.shared).chain(shared);
        in_result(true)
            .or_else(|| objects.find_map(|(ours, theirs)| self.in_objects(ours, theirs)))
            .or_else(|| in_result(code.program.pair.as_ref().is_some_and(|it| it.is_from_c)))
    }

    fn cause(&self, value: &Scalar) -> String {
        value.poison.as_ref().map_or(String::new(), |poison| format!(": {}", self.code().names.poison(poison)))
    }

    fn is_users(&self, id: ObjectId) -> bool {
        match self.first.memory[id].kind {
            Kind::Global(global) => !self.code().module.globals[global].library,
            ref kind => self.code().is_argument(kind),
        }
    }

    fn matches(&self, ours: &Scalar, theirs: &Scalar, ty: TypeId, nans_match: bool) -> bool {
        let (first, second, types) = (self.first.memory, self.second.memory, &self.code().module.types);
        let is_nan = |it: &Scalar| Format::of(types, ty).is_ok_and(|format| format.decode(&it.bits).is_nan());
        match (&types[ty], ours.object(), theirs.object()) {
            _ if theirs.poison.is_some() => false,
            (Type::Pointer, Some(id), Some(other)) if id.index() >= self.shared => {
                matches!(second[other].kind, Kind::Heap { .. })
                    && first.offset(id, ours) == second.offset(other, theirs)
            }
            (Type::Pointer, Some(id), other) if other != Some(id) => false,
            _ => ours.bits == theirs.bits || nans_match && is_nan(ours) && is_nan(theirs),
        }
    }

    fn in_objects(&self, ours: ObjectId, theirs: ObjectId) -> Option<String> {
        let (expected, given) = (&self.first.memory[ours], &self.second.memory[theirs]);
        let ([first, second], name) = (self.names(), || self.code().names.object(given));
        if expected.life != Life::Alive || expected.size == 0 {
            return None;
        } else if given.life != Life::Alive {
            return Some(format!("`{second}` frees {}, but `{first}` does not", name()));
        } else if given.size < expected.size {
            return Some(format!("`{second}` returns {}, but that of `{first}` has {}", name(), expected.size));
        }
        let starts = expected.contents.starts().chain(given.contents.starts());
        let near = starts.flat_map(|start| start..expected.size.min(start + BYTES_COMPARED_IN_A_RUN));
        let differs = |&offset: &u64| match (read(self.first, ours, offset, 1), read(self.second, theirs, offset, 1)) {
            (Some(a), Some(b)) => a.poison.is_none() && (b.poison.is_some() || a.bits != b.bits),
            _ => false,
        };
        let offset = near.chain(Some(self.witness).filter(|&it| it < expected.size)).filter(differs).min()?;

        // As much as one of them stored there at once.
        let stored = [given, expected].into_iter().find_map(|it| it.contents.scalar_around(offset));
        let (start, size) = stored.filter(|(start, size)| start + size <= expected.size).unwrap_or((offset, 1));
        let part = self.code().names.part(given, start, false).narrowed(&self.code().module.debug, Some(size));
        let notation = part.ty.and_then(|ty| ty.notation(&self.code().module.debug));
        let [expected, given] = [(self.first, ours), (self.second, theirs)].map(|(side, id)| {
            let value = read(side, id, start, size)?;
            let usual = if value.object().is_some() { Notation::Pointer } else { Notation::Signed };
            Some((side.spell_scalar(&value, notation.unwrap_or(usual), size as u32 * 8, None), value))
        });
        let ((expected, _), (given, value)) = (expected?, given?);
        Some(format!(
            "`{first}` leaves {expected} in `{}`, but `{second}` leaves {given}{}",
            part.spell(),
            self.cause(&value)
        ))
    }
}

fn read(side: Speller, id: ObjectId, offset: u64, size: u64) -> Option<Scalar> {
    let (code, contents) = (side.code, &side.memory[id].contents);
    let found = contents.read(offset, size, false, code.module.types.big_endian(), side.inputs).ok()?;
    let is_poison = found.arbitrary.iter().any(|(source, start, length)| {
        side.inputs.is_poison(InputKey::Byte { site: source.site, offset: *start }, *length)
    });
    let poison = found.scalar.poison.clone().or_else(|| is_poison.then(Poison::in_memory));
    Some(Scalar { poison, ..found.scalar })
}
