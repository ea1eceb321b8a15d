//! Base normalisation (Farinier et al.): an index as a base and a constant, so that two with one base can be compared.

use super::domains::Domain;
use super::{Lowerer, ObjectId};
use crate::ilr::{Op, Range, TermId};

/// How deep in a sum constants are looked for. The rewriter has usually moved them to the top.
const DEEPEST: u32 = 6;

/// The cells that a read or a store covers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// `None` in a chain that concerns one object or array only.
    pub object: Option<ObjectId>,
    pub index: TermId,
    pub base: Option<TermId>,
    /// Like all arithmetic on indices, modulo 2 to their width.
    pub distance: u64,
    pub size: u16,
}

impl Lowerer<'_> {
    pub fn place(&mut self, object: Option<ObjectId>, index: TermId, size: u16) -> Place {
        let (base, distance) = self.normalise_base(index, if self.theory.strategy.bases { DEEPEST } else { 0 });
        Place { object, index, base, distance: self.wrapped(index, distance), size }
    }

    pub fn wrapped(&self, index: TermId, distance: u64) -> u64 {
        distance & u64::MAX >> (64 - self.terms.width(index))
    }

    fn normalise_base(&mut self, index: TermId, depth: u32) -> (Option<TermId>, u64) {
        if let Some(constant) = self.terms.known(index) {
            return (None, constant);
        }
        let node = self.terms[index];
        if depth == 0 || !matches!(node.op, Op::Add | Op::Sub | Op::Mul | Op::Shl) {
            return (Some(index), 0);
        }
        let [(x, k), (y, l)] = [node[0], node[1]].map(|operand| self.normalise_base(operand, depth - 1));
        match (node.op, x, y) {
            (Op::Add, Some(x), Some(y)) => (Some(self.make(Op::Add, &[x.min(y), x.max(y)])), k.wrapping_add(l)),
            (Op::Add, ..) => (x.or(y), k.wrapping_add(l)),
            (Op::Sub, _, None) => (x, k.wrapping_sub(l)),
            (Op::Sub, _, Some(y)) => {
                let x = x.unwrap_or_else(|| self.terms.number(node.width(), 0));
                (Some(self.make(Op::Sub, &[x, y])), k.wrapping_sub(l))
            }
            (Op::Mul, Some(x), None) => (Some(self.make(Op::Mul, &[x, node[1]])), k.wrapping_mul(l)),
            (Op::Shl, Some(x), None) if self.wrapped(index, l) < node.width().into() => {
                (Some(self.make(Op::Shl, &[x, node[1]])), k << self.wrapped(index, l))
            }
            _ => (Some(index), 0),
        }
    }

    /// How far `read` starts after `store`, if they have one base.
    pub fn gap(&self, read: &Place, store: &Place) -> Option<Range> {
        let width = self.terms.width(read.index);
        (read.base == store.base).then(|| Range::exactly(width, read.distance.wrapping_sub(store.distance)))
    }

    /// What a base plus one of these distances can be where the condition holds.
    pub fn domain(&mut self, base: Option<TermId>, distances: Range, condition: TermId) -> Domain {
        base.map_or(distances.into(), |base| self.theory.domains.of(self.terms, base, condition).plus(distances))
    }

    pub fn domain_of(&mut self, place: &Place, condition: TermId) -> Domain {
        self.domain(place.base, Range::exactly(self.terms.width(place.index), place.distance), condition)
    }
}
