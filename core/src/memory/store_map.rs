//! Store maps: for the contents of an object, the last operation that touched each range of offsets.
//!
//! One map covers a run of writes whose offsets differ by constants; a write at an unrelated offset starts a new one.

use super::Lowerer;
use super::targets::arms;
use crate::ilr::{Op, Sort, TermId, Terms};
use imbl::OrdMap;
use imbl::ordmap::DiffItem;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Keeping a map for every write would cost far more than replaying a few.
const WRITES_BETWEEN_KEPT_MAPS: usize = 64;

/// A copy of a copy takes over its map, so that a read need not go from one to the next, if no more cells are new.
const MOST_NEW_CELLS: usize = 64;

/// An offset as a term, if it needs one, plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub base: Option<TermId>,
    pub distance: i64,
}

/// Distances and lengths stay below a quarter of the address space, so ranges that differ cannot meet by wrapping.
fn small(width: u32, value: u64) -> Option<i64> {
    let signed = (value << (64 - width)) as i64 >> (64 - width);
    (signed.unsigned_abs() >> width.saturating_sub(3) == 0).then_some(signed)
}

impl Position {
    pub fn of(terms: &Terms, offset: TermId) -> Self {
        let constant = |term| small(terms.width(offset), terms.known(term)?);
        let node = &terms[offset];
        if let Some(distance) = constant(offset) {
            return Self { base: None, distance };
        }
        match (node.op == Op::Add).then(|| constant(node[1])).flatten() {
            Some(distance) => Self { base: Some(node[0]), distance },
            None => Self { base: Some(offset), distance: 0 },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub start: i64,
    pub end: i64,
    pub touch: TermId,
}

#[derive(Clone)]
pub(super) struct StoreMap {
    /// The contents wherever there is no cell. With no cells at all, the term itself.
    pub below: TermId,
    pub base: Option<TermId>,
    /// By start: the end and the operation.
    cells: OrdMap<i64, (i64, TermId)>,
    /// Cells are known to cover all offsets from 0 up to this one.
    solid: i64,
    /// How large the object can be.
    pub extent: Option<u64>,
    pub holds_pointers: bool,
    pub holds_poison: bool,
}

impl StoreMap {
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// In order.
    pub fn overlapping(&self, start: i64, end: i64) -> impl Iterator<Item = Cell> + '_ {
        let first = self.cells.get_prev(&start).filter(|(_, cell)| cell.0 > start).map_or(start, |(&first, _)| first);
        self.cells.range(first..end.max(first)).map(|(&start, &(end, touch))| Cell { start, end, touch })
    }

    fn touch_at(&self, place: i64) -> Option<TermId> {
        self.cells.get_prev(&place).filter(|(_, cell)| cell.0 > place).map(|(_, cell)| cell.1)
    }

    fn paint(&mut self, start: i64, end: i64, touch: TermId) {
        for old in self.overlapping(start, end).collect::<smallvec::SmallVec<[Cell; 2]>>() {
            if old.start < start {
                self.cells.insert(old.start, (start, old.touch));
            } else if old.start > start {
                self.cells.remove(&old.start);
            }
            if old.end > end {
                self.cells.insert(end, (old.end, old.touch));
            }
        }
        self.cells.insert(start, (end, touch));
    }

    /// An empty map over `term`, which has the contents that this one describes.
    fn restart(&self, term: TermId, base: Option<TermId>) -> Self {
        Self { below: term, base, cells: OrdMap::new(), solid: 0, ..*self }
    }

    fn record(&mut self, before: TermId, at: Position, length: i64, touch: TermId) {
        if self.base != at.base {
            *self = self.restart(before, at.base);
        }
        self.paint(at.distance, at.distance + length, touch);
    }

    /// Takes over the cells of `source`, whose first bytes `copy` has just written to the same offsets here.
    fn inherit(&mut self, source: &Self, length: i64, copy: TermId) {
        let is_fresh = (self.base, source.base, self.cells.len()) == (None, None, 1);
        if !is_fresh
            || source.overlapping(source.solid.min(length), i64::MAX).nth(MOST_NEW_CELLS).is_some()
            || source.cells.get_min().is_some_and(|&(start, _)| start < 0)
        {
            return;
        }
        (self.cells, self.solid) = (source.cells.clone(), length);
        for cell in source.overlapping(length, i64::MAX) {
            self.cells.remove(&cell.start);
            self.cells.extend((cell.start < length).then_some((cell.start, (length, cell.touch))));
        }
        let mut covered = source.solid;
        for (start, end) in source.overlapping(covered, length).map(|it| (it.start, it.end)).chain([(length, length)]) {
            self.cells.extend((covered < start).then_some((covered, (start, copy))));
            covered = covered.max(end);
        }
    }

    fn absorb(&mut self, other: &Self) {
        self.holds_pointers |= other.holds_pointers;
        self.holds_poison |= other.holds_poison;
    }

    /// Marks with `select` the ranges where two maps over the same contents differ.
    fn merge(&self, other: &Self, select: TermId) -> Self {
        let bounds = self.cells.diff(&other.cells).flat_map(|difference| match difference {
            DiffItem::Add(&start, cell) | DiffItem::Remove(&start, cell) => [start, cell.0, cell.0],
            DiffItem::Update { old: (&start, old), new: (_, new) } => [start, old.0, new.0],
        });
        let mut merged = self.clone();
        for (start, end) in bounds.sorted_unstable().dedup().tuple_windows() {
            if self.touch_at(start) != other.touch_at(start) {
                merged.paint(start, end, select);
            }
        }
        merged
    }
}

#[derive(Default)]
pub(super) struct StoreMaps(FxHashMap<TermId, StoreMap>);

impl Lowerer<'_> {
    pub fn store_map(&mut self, contents: TermId) -> StoreMap {
        let mut stack = smallvec::SmallVec::<[TermId; 8]>::from_slice(&[contents]);
        while let Some(&term) = stack.last() {
            let (terms, known) = (&*self.terms, &self.theory.store_maps.0);
            if known.contains_key(&term) {
                stack.pop();
                continue;
            }
            let is_new_write = |term: &TermId| terms[*term].op == Op::Write && !known.contains_key(term);
            let earlier = |&write: &TermId| Some(terms[write][0]).filter(is_new_write);
            let writes: Vec<TermId> = std::iter::successors(Some(term).filter(is_new_write), earlier)
                .take(WRITES_BETWEEN_KEPT_MAPS)
                .collect();
            let oldest = &terms[writes.last().copied().unwrap_or(term)];
            let is_missing = |part: &&TermId| terms[**part].sort == Sort::Contents && !known.contains_key(part);
            if let Some(&missing) = oldest.operands().iter().find(is_missing) {
                stack.push(missing);
                continue;
            }
            let map = if writes.is_empty() { self.map_of_other(term) } else { self.map_of_writes(&writes) };
            self.theory.store_maps.0.insert(term, map);
        }
        self.theory.store_maps.0[&contents].clone()
    }

    /// The writes are given newest first.
    fn map_of_writes(&self, writes: &[TermId]) -> StoreMap {
        let terms = &*self.terms;
        let mut map = self.theory.store_maps.0[&terms[writes[writes.len() - 1]][0]].clone();
        for &write in writes.iter().rev() {
            let node = &terms[write];
            map.record(node[0], Position::of(terms, node[1]), node.parameter.into(), write);
            let (value, poison) = super::cells::unwrap_poison(terms, node[2]);
            map.holds_poison |= poison != TermId::FALSE;
            map.holds_pointers |= terms.width(value) == 0;
        }
        map
    }

    fn map_of_other(&self, term: TermId) -> StoreMap {
        let (terms, known, node) = (&*self.terms, &self.theory.store_maps.0, &self.terms[term]);
        match node.op {
            Op::Overlay => {
                let mut map = known[&node[0]].clone();
                map.absorb(&known[&node[3]]);
                match terms.known(node[2]).and_then(|length| small(self.theory.pointer_width, length)) {
                    Some(length @ 1..) => {
                        map.record(node[0], Position::of(terms, node[1]), length, term);
                        let source = &terms[node[3]];
                        if source.op == Op::Shift && [node[1], source[1]].map(|it| terms.known(it)) == [Some(0); 2] {
                            let source = &known[&source[0]];
                            if source.solid > 0 || source.touch_at(0).is_some_and(|it| terms[it].op == Op::Overlay) {
                                map.inherit(source, length, term);
                            }
                        }
                    }
                    _ => map = map.restart(term, None),
                }
                map
            }
            Op::Select => match *arms(terms, term) {
                [then, otherwise] => merge_maps(term, (then, &known[&then]), (otherwise, &known[&otherwise])),
                ref taken => known[&taken[0]].clone(),
            },
            Op::Shift => StoreMap { extent: None, ..known[&node[0]].restart(term, None) },
            Op::External => {
                let holds_poison = self.theory.objects.poison_marks.contains_key(&node[0]);
                StoreMap { holds_pointers: true, holds_poison, ..known[&node[0]].restart(term, None) }
            }
            _ => StoreMap {
                below: term,
                base: None,
                cells: OrdMap::new(),
                solid: 0,
                extent: self.theory.objects.extents.get(&term).copied(),
                holds_pointers: false,
                holds_poison: node.op == Op::Repeat && terms[node[0]].op == Op::Poisoned,
            },
        }
    }
}

fn merge_maps(select: TermId, (then, left): (TermId, &StoreMap), (otherwise, right): (TermId, &StoreMap)) -> StoreMap {
    let mut merged = if (left.below, left.base) == (right.below, right.base) {
        left.merge(right, select)
    } else if left.below == otherwise {
        left.merge(&right.restart(otherwise, left.base), select)
    } else if right.below == then {
        right.merge(&left.restart(then, right.base), select)
    } else {
        left.restart(select, None)
    };
    merged.absorb(left);
    merged.absorb(right);
    merged.extent = left.extent.zip(right.extent).map(|(left, right)| left.max(right));
    merged
}
