//! Resolving a read by walking back along one chain of stores, as Merz and Farinier et al. do.
//!
//! The chain is the whole memory, an initialiser, or an array of a formula. A store that can be neither passed nor
//! taken becomes a select, which is left to the solver.

use super::cells::Access;
use super::places::Place;
use super::{Lowered, Lowerer, Lowering, ObjectId};
use crate::ilr::{Node, Op, Range, TermId};

/// A walk pauses this often, so that the check can be stopped.
const LONGEST_WALK: usize = 1 << 14;

impl Lowerer<'_> {
    /// What a store covers, if its address says so outright.
    pub fn place_written(&mut self, link: TermId) -> Option<Place> {
        let node = self.terms[link];
        match node.op {
            Op::Put => Some(self.place(None, node[1], 1)),
            Op::Write => Some(self.place(None, node[1], node.parameter)),
            Op::Store if self.terms[node[1]].op == Op::Pointer => {
                let pointer = self.terms[node[1]];
                Some(self.place(Some(ObjectId::of(self.terms, pointer[0])), pointer[1], node.parameter))
            }
            _ => None,
        }
    }

    /// Passes the stores that cannot touch the read. Gives what is left of the chain, and why the last was passed.
    pub fn walk(&mut self, mut link: TermId, read: &Place) -> Option<Lowered> {
        let mut passed = None;
        for _ in 0..if self.theory.strategy.stepwise { 1 } else { LONGEST_WALK } {
            let leapt = if self.theory.strategy.maps { self.leap(link, read).filter(|&to| to != link) } else { None };
            let next = leapt.map(|to| (Lowering::MapLeap, to));
            let Some(next) = next.or_else(|| Some((self.reason_to_pass(link, read)?, self.terms[link][0]))) else {
                break;
            };
            (passed, link) = (Some(next), next.1);
        }
        passed
    }

    fn reason_to_pass(&mut self, link: TermId, read: &Place) -> Option<Lowering> {
        let Some(store) = self.place_written(link) else { return self.reason_to_pass_other(link, read) };
        if store.object != read.object {
            return Some(Lowering::OtherObject);
        }
        if let Some(gap) = self.gap(read, &store) {
            return overlaps(gap, read.size, store.size).next().is_none().then_some(Lowering::OtherOffset);
        }
        let apart = self.theory.strategy.intervals
            && self.domain_of(read, self.facts).misses(read.size, &self.domain_of(&store, self.facts), store.size);
        apart.then_some(Lowering::OtherInterval)
    }

    /// For an allocation, a range, or a store through a pointer that was chosen.
    fn reason_to_pass_other(&mut self, link: TermId, read: &Place) -> Option<Lowering> {
        let (node, object) = (self.terms[link], read.object?);
        let named = match node.op {
            Op::Create => node[1],
            Op::Store | Op::Set | Op::Copy | Op::Paste if self.terms[node[1]].op == Op::Pointer => {
                self.terms[node[1]][0]
            }
            Op::Store | Op::Set | Op::Copy | Op::Paste if self.theory.strategy.intervals => {
                let apart = self.targets(node[1]).offsets(object).is_none_or(|offsets| {
                    node.op == Op::Store
                        && self.domain_of(read, self.facts).misses(read.size, &offsets.into(), node.parameter)
                });
                return apart.then_some(Lowering::OtherInterval);
            }
            _ => return None,
        };
        (ObjectId::of(self.terms, named) != object).then_some(Lowering::OtherObject)
    }

    /// One step for a read of `contents(memory, object)`, which a flat strategy never lowers by itself.
    pub fn read_memory(&mut self, access: Access, contents: TermId, offset: TermId) -> Lowered {
        let (memory, object) = (self.terms[contents][0], ObjectId::of(self.terms, self.terms[contents][1]));
        let (read, top) = (self.place(Some(object), offset, access.size), self.terms[memory]);
        let (lowering, contents) = match (self.walk(memory, &read), top.op) {
            (Some((reason, rest)), _) => (reason, self.contents(rest, object)),
            (_, Op::InitialMemory) => {
                (Lowering::ContentsInitial, self.theory.objects[object].initial.unwrap_or_else(|| self.zeroes()))
            }
            (_, Op::Create) => (Lowering::ContentsInitial, top[2]),
            (_, Op::Select) => {
                (Lowering::ContentsSelect, self.through_select(memory, |step, arm| step.contents(arm, object)))
            }
            _ => self.contents_after_write(top, object),
        };
        (lowering, self.read(access, contents, offset))
    }

    /// One step for a read of contents that end in a write.
    pub fn read_over_write(&mut self, access: Access, contents: TermId, offset: TermId) -> Lowered {
        let (read, write) = (self.place(None, offset, access.size), self.terms[contents]);
        if let Some((reason, rest)) = self.walk(contents, &read) {
            return (reason, self.read(access, rest, offset));
        }
        let store = self.place(None, write[1], write.parameter);
        let gap = self.gap(&read, &store);
        let gaps = gap.unwrap_or_else(|| self.alignment_of(offset).minus(self.alignment_of(write[1])));
        let gaps: Vec<i128> = overlaps(gaps, read.size, store.size).collect();
        if gaps.iter().any(|&gap| gap < 0 || gap + i128::from(read.size) > store.size.into()) {
            return (Lowering::ReadSplit, self.read_in_parts(access, contents, offset, access.size / 2));
        }
        if gap.is_some() {
            return (Lowering::ReadHit, self.lane_of_write(access, write, gaps[0] as u16));
        }
        let older = self.read(access, write[0], offset);
        (
            Lowering::Undecided,
            gaps.into_iter().fold(older, |older, gap| self.value_if_at(access, write, offset, gap, older)),
        )
    }

    fn value_if_at(&mut self, access: Access, write: Node, offset: TermId, gap: i128, otherwise: TermId) -> TermId {
        let start = self.plus(Some(write[1]), gap);
        let (lands, value) = (self.make(Op::Eq, &[offset, start]), self.lane_of_write(access, write, gap as u16));
        self.select(lands, value, otherwise)
    }

    /// Every offset that is as aligned as this one.
    pub fn alignment_of(&self, offset: TermId) -> Range {
        self.terms.range(offset).expect("an offset has at most 64 bits").alignment()
    }
}

/// Those of the gaps from the start of a store to the start of a read at which the two overlap.
fn overlaps(gaps: Range, read: u16, store: u16) -> impl Iterator<Item = i128> {
    gaps.values_within((1 - i128::from(read), i128::from(store) - 1))
}
