//! Whether the program can see the bits of a NaN, by reading as an integer what it has stored as a float.

use crate::encode::builder::Builder;
use crate::encode::path::Execution;
use crate::ilr::TermId;
use crate::ir::{Type, TypeId};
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

    fn may_hold_floats(&self, build: &mut Builder, pointer: TermId, length: u64) -> bool {
        !self.0.is_empty()
            && spans(build, pointer, length).into_iter().any(|(object, start, end)| self.meet(object, start, end))
    }

    fn note_floats(&mut self, build: &mut Builder, pointer: TermId, length: u64) {
        spans(build, pointer, length).into_iter().for_each(|(object, start, end)| self.add(object, start, end));
    }

    pub fn watch_store(&mut self, run: &mut Execution, pointer: TermId, ty: TypeId) {
        let types = &run.task.module.types;
        if run.sensitivity().makes_nans && !matches!(types[types.lane(ty)], Type::Int(_) | Type::Pointer) {
            self.note_floats(run.build, pointer, types.store_size(ty));
        }
    }

    pub fn watch_copy(&mut self, run: &mut Execution, to: TermId, from: TermId, length: TermId) {
        let longest = run.build.bounds(length).1;
        if self.may_hold_floats(run.build, from, longest) {
            self.note_floats(run.build, to, longest);
        }
    }

    pub fn watch_load(&self, run: &mut Execution, pointer: TermId, ty: TypeId) {
        let types = &run.task.module.types;
        if matches!(types[types.lane(ty)], Type::Int(_)) && !run.sensitivity().sees_float_signs {
            run.sensitivity().sees_float_signs = self.may_hold_floats(run.build, pointer, types.store_size(ty));
        }
    }
}

fn spans(build: &mut Builder, pointer: TermId, length: u64) -> Vec<(ObjectId, i128, i128)> {
    let span = |(object, offsets): (_, crate::ilr::Range)| {
        (object, offsets.unsigned().0, offsets.unsigned().1 + i128::from(length))
    };
    build.targets(pointer).iter().map(span).collect()
}
