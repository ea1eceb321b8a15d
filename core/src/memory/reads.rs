//! Resolving a read of one object's contents, one step at a time.

use super::cells::{Access, unwrap_poison};
use super::store_map::{Cell, Position, StoreMap};
use super::{Lowered, Lowerer, Lowering, ObjectId};
use crate::ilr::{Lane, Node, Op, Range, TermId, first_of};

/// Past this many offsets inside one set or copy, one range test is cheaper than a case for each.
const CASES_IN_A_RANGE: usize = 8;

#[derive(Clone, Copy)]
struct Read {
    access: Access,
    contents: TermId,
    offset: TermId,
}

/// Where, in a store map, a read at an unrelated offset may land.
enum Case {
    /// At this distance from the map's base, touching this cell.
    At(i128, Cell),
    Inside(Cell),
}

impl Lowerer<'_> {
    pub fn lower_read(&mut self, node: Node) -> Option<Lowered> {
        let read = Read { access: Access::of(&node), contents: node[0], offset: node[1] };
        match self.terms[read.contents].op {
            Op::ContentsOf => return Some(self.read_memory(read.access, read.contents, read.offset)),
            Op::Write if self.theory.strategy.flat => {
                return Some(self.read_over_write(read.access, read.contents, read.offset));
            }
            _ if self.theory.strategy.flat => return self.read_unmapped(read),
            _ => {}
        }
        let (top, at) = (self.terms[read.contents], Position::of(self.terms, read.offset));
        let end = at.distance + i64::from(read.access.size);
        if top.op == Op::Write {
            let written = Position::of(self.terms, top[1]);
            let skipped = at.distance - written.distance;
            if written.base == at.base && skipped >= 0 && end <= written.distance + i64::from(top.parameter) {
                return Some((Lowering::ReadHit, self.lane_of_write(read.access, top, skipped as u16)));
            }
        }
        let map = self.store_map(read.contents);
        let lane = read.access.lane;
        if lane == Lane::Poison && !map.holds_poison || lane == Lane::Provenance && !map.holds_pointers {
            return Some((Lowering::ReadPlain, self.lane_of_bits(read.access, ObjectId::INTEGER, |_| unreachable!())));
        }
        if map.below == read.contents {
            return self.read_unmapped(read);
        }
        if map.base != at.base && !map.is_empty() {
            return Some(self.read_by_cases(read, &map));
        }
        Some(match map.overlapping(at.distance, end).next() {
            None => (Lowering::MapMiss, self.read(read.access, map.below, read.offset)),
            Some(cell) if cell.start > at.distance => self.split(read, (cell.start - at.distance) as u16),
            Some(cell) if cell.end < end => self.split(read, (cell.end - at.distance) as u16),
            Some(cell) if cell.touch == read.contents => self.read_inside(read),
            Some(cell) => (Lowering::MapHit, self.read(read.access, cell.touch, read.offset)),
        })
    }

    fn split(&mut self, read: Read, first: u16) -> Lowered {
        (Lowering::ReadSplit, self.read_in_parts(read.access, read.contents, read.offset, first))
    }

    /// A read that is known to lie within the range of an overlay, or where the arms of a select differ.
    fn read_inside(&mut self, Read { access, contents, offset }: Read) -> Lowered {
        let top = self.terms[contents];
        match top.op {
            Op::Overlay => (Lowering::ReadRange, self.read(access, top[3], offset)),
            _ => (Lowering::ReadSelect, self.through_select(contents, |step, arm| step.read(access, arm, offset))),
        }
    }

    fn read_unmapped(&mut self, read: Read) -> Option<Lowered> {
        let (Read { access, contents, offset }, top) = (read, self.terms[read.contents]);
        Some(match top.op {
            Op::Variable if access.lane != Lane::Bits => {
                let bits = |step: &mut Self| step.read(access.bits(), contents, offset);
                (Lowering::ReadArbitrary, self.lane_of_bits(access, ObjectId::NOWHERE, bits))
            }
            Op::Variable if self.theory.big_endian && access.size > 1 => self.split(read, access.size / 2),
            Op::Variable if self.facts != TermId::TRUE => {
                self.facts = TermId::TRUE;
                (Lowering::ReadLeft, self.read(access, contents, offset))
            }
            Op::Variable => return None,
            Op::External
                if let (Lane::Poison, Some(&marks)) = (access.lane, self.theory.objects.poison_marks.get(&top[0])) =>
            {
                let (read, none) =
                    (self.read(access.bits(), marks, offset), self.terms.number(8 * u32::from(access.size), 0));
                (Lowering::ReadArbitrary, self.make(Op::Ne, &[read, none]))
            }
            Op::External => {
                let bits = |step: &mut Self| step.read(access.bits(), top[0], offset);
                (Lowering::ReadArbitrary, self.lane_of_bits(access, ObjectId::INPUT, bits))
            }
            Op::Repeat if access.lane == Lane::Poison => (Lowering::ReadRepeat, unwrap_poison(self.terms, top[0]).1),
            Op::Repeat => {
                let byte = unwrap_poison(self.terms, top[0]).0;
                let bits = |step: &mut Self| (1..access.size).fold(byte, |all, _| step.make(Op::Concat, &[all, byte]));
                (Lowering::ReadRepeat, self.lane_of_bits(access, ObjectId::INTEGER, bits))
            }
            Op::Shift => {
                let moved = self.make(Op::Add, &[offset, top[1]]);
                (Lowering::ReadShift, self.read(access, top[0], moved))
            }
            Op::Overlay if self.theory.strategy.quantify && access.lane == Lane::Bits => {
                let array =
                    self.quantify(contents, |step, array, at| step.read(Access { size: 1, ..access }, array, at));
                (Lowering::Quantify, self.read(access, array, offset))
            }
            Op::Overlay => {
                let distance = self.make(Op::Sub, &[offset, top[1]]);
                let alignment = self.range(distance).trailing_zeros().min(self.range(top[2]).trailing_zeros());
                if !access.size.is_power_of_two() || access.size.ilog2() > alignment {
                    return Some(self.split(read, access.size / 2));
                }
                let inside = self.make(Op::Ult, &[distance, top[2]]);
                let (new, old) = (self.read(access, top[3], offset), self.read(access, top[0], offset));
                self.read_over_range(inside, new, old)
            }
            _ => self.read_inside(read),
        })
    }

    fn read_by_cases(&mut self, read: Read, map: &StoreMap) -> Lowered {
        let size = i128::from(read.access.size);
        let mut offsets = self.interval(read.offset);
        if let Some(valid) = map.extent.and_then(|extent| offsets.up_to(extent.checked_sub(size as u64)?)) {
            offsets = valid;
        }
        let distances = map.base.map_or(offsets, |base| offsets.minus(self.interval(base)));
        let Some((mut cases, exhaustive)) = self.cases(map, distances, size) else {
            return self.split(read, read.access.size / 2);
        };
        if cases.is_empty() {
            return (Lowering::MapMiss, self.read(read.access, map.below, read.offset));
        }
        let otherwise = match cases.pop_if(|_| exhaustive) {
            Some(last) => self.case(read, map, last).1,
            None => self.read(read.access, map.below, read.offset),
        };
        let cases = cases.into_iter().map(|case| self.case(read, map, case)).collect();
        (Lowering::MapCases, first_of(self, cases, otherwise))
    }

    /// The cases, and whether one of them must apply. `None` if the read had better be split first.
    fn cases(&self, map: &StoreMap, distances: Range, size: i128) -> Option<(Vec<Case>, bool)> {
        let (least, most) = distances.signed();
        let (mut cases, mut exhaustive, mut next) = (Vec::new(), true, least);
        let within = |low: i128, high: i128| distances.values_within((low, high.min(most)));
        for cell in map.overlapping(least as i64, (most + size).min(i64::MAX.into()) as i64) {
            let (start, end) = (i128::from(cell.start), i128::from(cell.end));
            exhaustive &= within(next, start - size).next().is_none();
            next = next.max(start - size + 1);
            let inside = (next.max(start), end - size);
            let by_range =
                self.terms[cell.touch].op != Op::Write && within(inside.0, inside.1).nth(CASES_IN_A_RANGE).is_some();
            let singles: Vec<i128> = match by_range {
                true => within(next, inside.0 - 1).chain(within(inside.1 + 1, end - 1)).collect(),
                false => within(next, end - 1).collect(),
            };
            // A part of a value at one unknown offset, compared in turn with the next, would multiply the cases.
            if map.base.is_some() && singles.iter().any(|&place| place < start || place + size > end) {
                return None;
            }
            cases.extend(
                singles.into_iter().map(|place| Case::At(place, cell)).chain(by_range.then_some(Case::Inside(cell))),
            );
            next = next.max(end);
        }
        Some((cases, exhaustive && within(next, most).next().is_none()))
    }

    /// When the case applies, and what is read then.
    fn case(&mut self, read: Read, map: &StoreMap, case: Case) -> (TermId, TermId) {
        match case {
            Case::At(distance, cell) => {
                let (offset, touch) = (self.plus(map.base, distance), self.terms[cell.touch]);
                // A rule may rewrite `offset` to something with another base, so only a constant is looked up again.
                let value = match (map.base, touch.op) {
                    (None, _) => self.read(read.access, read.contents, offset),
                    (_, Op::Write) => {
                        let skipped = distance - i128::from(Position::of(self.terms, touch[1]).distance);
                        self.lane_of_write(read.access, touch, skipped as u16)
                    }
                    _ => self.read_inside(Read { contents: cell.touch, offset, ..read }).1,
                };
                (self.make(Op::Eq, &[read.offset, offset]), value)
            }
            Case::Inside(cell) => {
                let start = self.plus(map.base, cell.start.into());
                let room = self.offset(i128::from(cell.end - cell.start) - i128::from(read.access.size));
                let distance = self.make(Op::Sub, &[read.offset, start]);
                (self.make(Op::Ule, &[distance, room]), self.read_inside(Read { contents: cell.touch, ..read }).1)
            }
        }
    }
}
