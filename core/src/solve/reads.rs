//! The axioms of reads: where two reads of one variable overlap, they see the same bytes.

use super::blast::{Blaster, wrap};
use super::circuits::constant;
use super::clauses::Clauses;
use super::gates::{Signal, Values};
use crate::arrange::Arrange;
use crate::host::{Host, Interrupt};
use crate::ilr::{Range, TermId, Terms, Word};
use rustc_hash::FxHashMap;

/// With no more pairs of reads than this, all axioms are stated at once.
const EAGER_PAIRS: usize = 4000;

struct Read {
    term: TermId,
    variable: TermId,
    offset: TermId,
    range: Range,
    /// Whether its axioms with all other reads have been stated.
    bound: bool,
}

/// The reads that a question depends on, those at constant offsets first.
pub(super) struct Reads {
    reads: Vec<Read>,
    /// By variable, its places in `reads`.
    groups: FxHashMap<TermId, Vec<usize>>,
    /// How many reads the next refinement binds at least. It doubles, which keeps the rounds few.
    batch: usize,
}

impl Reads {
    pub fn new(blaster: &Blaster, terms: &Terms, conditions: &[TermId]) -> Self {
        let cone = if blaster.reads.is_empty() { Vec::new() } else { terms.cone(conditions.iter().copied()) };
        let describe = |&term: &TermId| {
            let (variable, offset) = (terms[term][0], terms[term][1]);
            let exactly = blaster.constant_value(terms, offset).map(|value| Range::exactly(terms.width(offset), value));
            let range = exactly.or(terms.range(offset)).expect("an offset has at most 64 bits");
            Read { term, variable, offset, range, bound: false }
        };
        let mut reads: Vec<Read> =
            blaster.reads.iter().filter(|read| cone.binary_search(read).is_ok()).map(describe).collect();
        reads.arrange_by_key(Read::is_symbolic);
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for (index, read) in reads.iter().enumerate() {
            groups.entry(read.variable).or_default().push(index);
        }
        Self { reads, groups, batch: 1 }
    }

    /// The reads that lack axioms.
    pub fn unbound(&self) -> Vec<usize> {
        (0..self.reads.len()).filter(|&index| self.reads[index].is_symbolic() && !self.reads[index].bound).collect()
    }

    /// All reads if they are few, and otherwise none.
    pub fn first_to_bind(&self) -> Vec<usize> {
        if self.are_few() { self.unbound() } else { Vec::new() }
    }

    pub fn term(&self, read: usize) -> TermId {
        self.reads[read].term
    }

    pub fn are_few(&self) -> bool {
        let partners = |&index: &usize| self.groups[&self.reads[index].variable].len() as u64;
        self.unbound().iter().map(partners).sum::<u64>() <= EAGER_PAIRS as u64
    }

    /// States the axioms between each of `chosen` and all other reads.
    pub fn bind(
        &mut self,
        chosen: &[usize],
        blaster: &mut Blaster,
        terms: &Terms,
        required: &mut Clauses,
        host: &dyn Host,
    ) -> Result<(), Interrupt> {
        for &index in chosen {
            if std::mem::replace(&mut self.reads[index].bound, true) {
                continue;
            }
            let read = &self.reads[index];
            let others = self.groups[&read.variable].iter().map(|&other| &self.reads[other]);
            for (count, other) in others.filter(|other| !other.bound).enumerate() {
                if count % 256 == 0 {
                    blaster.gates.poll(host)?;
                    required.check_size()?;
                }
                read.agree_with(other, blaster, terms, required);
            }
            blaster.attribute(read.term);
        }
        Ok(())
    }

    /// The bytes that the reads see, or the reads to bind next if they disagree.
    pub fn bytes(
        &mut self,
        blaster: &Blaster,
        terms: &Terms,
        values: &Values,
    ) -> Result<Vec<(TermId, u64, u8)>, Vec<usize>> {
        let mut seen = FxHashMap::default();
        let (mut bytes, mut disagreeing) = (Vec::new(), Vec::new());
        for (index, read) in self.reads.iter().enumerate() {
            let start = values.number(blaster.blasted(terms, read.offset));
            for (distance, bits) in blaster.blasted(terms, read.term).chunks(8).enumerate() {
                let offset = wrap(start.wrapping_add(distance as u64), read.range.width());
                let byte = values.number(bits) as u8;
                let first = *seen.entry((read.variable, offset)).or_insert_with(|| {
                    bytes.push((read.variable, offset, byte));
                    byte
                });
                if first != byte && disagreeing.last() != Some(&index) {
                    disagreeing.push(index);
                }
            }
        }
        if disagreeing.is_empty() {
            return Ok(bytes);
        }
        assert!(disagreeing.iter().all(|&index| !self.reads[index].bound), "a model breaks an axiom of reads");
        disagreeing.extend(self.unbound().into_iter().take(self.batch.saturating_sub(disagreeing.len())));
        self.batch *= 2;
        Err(disagreeing)
    }
}

impl Read {
    fn is_symbolic(&self) -> bool {
        self.range.single().is_none()
    }

    fn agree_with(&self, other: &Self, blaster: &mut Blaster, terms: &Terms, required: &mut Clauses) {
        let size = |read: &Self| i64::from(terms[read.term].parameter);
        let (distances, width) = (self.range.minus(other.range), self.range.width());
        for distance in (1 - size(self)..size(other)).filter(|&distance| distances.contains(distance as u64)) {
            let [here, there] = [self, other].map(|read| blaster.blasted(terms, read.offset).to_vec());
            let moved = blaster.gates.add(&there, &constant(&Word::from_u64(width, distance as u64)), false);
            let overlap = blaster.gates.equal(&here, &moved);
            if overlap == Signal::FALSE {
                continue;
            }
            let from = |read: &Self, bytes: i64| &blaster.blasted(terms, read.term)[8 * bytes.max(0) as usize..];
            for (&mine, &theirs) in from(self, -distance).iter().zip(from(other, distance)) {
                required.require(&[!overlap, !mine, theirs]);
                required.require(&[!overlap, mine, !theirs]);
            }
        }
    }
}
