//! What coded rules know about a term without walking it. All of it follows from the term's structure, not its id.

use crate::ilr::{Node, Op, TermId, Terms};
use rustc_hash::FxHashMap;

/// Orders terms so that operands come before what is made of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    depth: u32,
    fingerprint: u32,
}

/// The leaves of a nest of selects.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leaves {
    /// With repeats, and no more than 255.
    pub count: u8,
    /// Whether all are constants.
    pub constant: bool,
    /// A `value_bit` for each value that they can have; all bits if that is not known.
    pub values: u64,
}

pub(super) fn value_bit(value: u64) -> u64 {
    // A prime, so that aligned offsets spread.
    1 << (value % 61)
}

#[derive(Default)]
pub(crate) struct Facts {
    ranks: Vec<Rank>,
    /// By term, a digest of the operands of the chain that it ends, which does not depend on their order.
    chains: Vec<u64>,
    selects: FxHashMap<TermId, Leaves>,
    variables: u32,
}

impl Facts {
    pub fn catch_up(&mut self, terms: &Terms) {
        for term in (self.ranks.len()..terms.count()).map(TermId::new) {
            let node = &terms[term];
            let rank = self.rank_of(terms, term, node);
            self.ranks.push(rank);
            self.chains.push(self.chain_of(terms, term));
            if node.op == Op::Select && node.width() > 1 {
                let (first, second) = (self.leaves(terms, node[1]), self.leaves(terms, node[2]));
                let (count, constant) = (first.count.saturating_add(second.count), first.constant && second.constant);
                self.selects.insert(term, Leaves { count, constant, values: first.values | second.values });
            }
        }
    }

    fn rank_of(&mut self, terms: &Terms, term: TermId, node: &Node) -> Rank {
        if node.op == Op::Variable {
            self.variables += 1;
            return Rank { depth: 1, fingerprint: u32::MAX - self.variables };
        }
        // Spelled out because hashers differ between 32-bit and 64-bit machines.
        let mix = |hash: u64, value: u64| (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let head = node.op as u64 | u64::from(node.parameter) << 8 | u64::from(node.width()) << 24;
        let (mut depth, mut hash) = (0, mix(mix(0, head), terms.small_value(term).unwrap_or(0)));
        for rank in node.operands().iter().map(|operand| self.ranks[operand.index()]) {
            (depth, hash) = (depth.max(rank.depth + 1), mix(hash, rank.fingerprint.into()));
        }
        Rank { depth, fingerprint: (hash >> 32) as u32 }
    }

    fn chain_of(&self, terms: &Terms, term: TermId) -> u64 {
        let (node, alone) =
            (&terms[term], |term: TermId| u64::from(self.ranks[term.index()].fingerprint) * 0x1_0000_0001);
        let part =
            |at: usize| if terms[node[at]].op == node.op { self.chains[node[at].index()] } else { alone(node[at]) };
        match node.op {
            Op::Add => part(0).wrapping_add(part(1)),
            Op::Xor => part(0) ^ part(1),
            // The least and the greatest, since repeats do not count.
            Op::And | Op::Or => part(0).min(part(1)) & !0xffff_ffff | u64::from((part(0) as u32).max(part(1) as u32)),
            _ => alone(term),
        }
    }

    /// Whether the two sides of an equation are likely to be chains of the same operands.
    pub(super) fn look_alike(&self, node: &Node) -> bool {
        self.chains[node[0].index()] == self.chains[node[1].index()]
    }

    /// The id only breaks ties.
    pub(super) fn rank(&self, term: TermId) -> (Rank, TermId) {
        (self.ranks[term.index()], term)
    }

    pub(super) fn leaves(&self, terms: &Terms, term: TermId) -> Leaves {
        let node = &terms[term];
        let leaf = |values| Leaves { count: 1, constant: node.op == Op::Constant, values };
        match node.op {
            Op::Select if node.width() > 1 => self.selects[&term],
            Op::ZExt if terms.width(node[0]) == 1 => leaf(value_bit(0) | value_bit(1)),
            _ => leaf(terms.small_value(term).map_or(u64::MAX, value_bit)),
        }
    }
}
