//! The sign of a NaN that an operation makes is open. It is left to the solver only if the program can see it.

use super::Encoder;
use crate::ilr::{Op, TermId, Word};
use crate::ir::{Type, TypeId};
use crate::library::Mishap;
use crate::memory::ObjectId;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// By object, the ranges of bytes that floats may have been stored in, from their starts to their ends.
#[derive(Default)]
pub(super) struct FloatCells(FxHashMap<ObjectId, BTreeMap<i128, i128>>);

impl FloatCells {
    /// Joins those that meet, so that they stay apart.
    fn add(&mut self, object: ObjectId, mut start: i128, mut end: i128) {
        let ranges = self.0.entry(object).or_default();
        while let Some((&from, &to)) = ranges.range(..=end).next_back().filter(|(_, to)| **to >= start) {
            ranges.remove(&from);
            (start, end) = (start.min(from), end.max(to));
        }
        ranges.insert(start, end);
    }

    fn meet(&self, object: ObjectId, start: i128, end: i128) -> bool {
        self.0.get(&object).and_then(|ranges| ranges.range(..end).next_back()).is_some_and(|(_, &to)| to > start)
    }
}

impl Encoder<'_> {
    /// The result of an operation on floats.
    pub fn with_open_nan(&mut self, result: TermId) -> TermId {
        self.sensitivity.makes_nans = true;
        let flips = self.mishap(Mishap::NegativeNan);
        if flips == TermId::FALSE {
            return result;
        }
        let sign = self.build.constant(Word::signed_min(self.build.width(result)));
        let (negative, is_number) = (self.build.op(Op::Or, &[result, sign]), self.build.is_number(result));
        let nan = self.build.select(flips, negative, result);
        self.build.select(is_number, result, nan)
    }

    fn spans(&mut self, pointer: TermId, length: u64) -> Vec<(ObjectId, i128, i128)> {
        let span = |(object, offsets): (_, crate::ilr::Range)| {
            (object, offsets.unsigned().0, offsets.unsigned().1 + i128::from(length))
        };
        self.build.targets(pointer).iter().map(span).collect()
    }

    fn may_hold_floats(&mut self, pointer: TermId, length: u64) -> bool {
        !self.float_cells.0.is_empty()
            && self
                .spans(pointer, length)
                .into_iter()
                .any(|(object, start, end)| self.float_cells.meet(object, start, end))
    }

    fn note_floats(&mut self, pointer: TermId, length: u64) {
        self.spans(pointer, length)
            .into_iter()
            .for_each(|(object, start, end)| self.float_cells.add(object, start, end));
    }

    pub fn watch_store(&mut self, pointer: TermId, ty: TypeId) {
        let types = &self.module.types;
        if self.sensitivity.makes_nans && !matches!(types[types.lane(ty)], Type::Int(_) | Type::Pointer) {
            self.note_floats(pointer, types.store_size(ty));
        }
    }

    pub fn watch_copy(&mut self, to: TermId, from: TermId, length: TermId) {
        let longest = self.build.bounds(length).1;
        if self.may_hold_floats(from, longest) {
            self.note_floats(to, longest);
        }
    }

    pub fn watch_load(&mut self, pointer: TermId, ty: TypeId) {
        let types = &self.module.types;
        if matches!(types[types.lane(ty)], Type::Int(_)) && !self.sensitivity.sees_float_signs {
            self.sensitivity.sees_float_signs = self.may_hold_floats(pointer, types.store_size(ty));
        }
    }
}
