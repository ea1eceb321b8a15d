//! Rules that work on a whole question. Each gives one that allows more and is easier: if that has no model, neither has
//! the question.

mod order;
mod products;

use super::definition::{CodedRule, Kind};
use crate::ilr::{TermId, Terms};
use rustc_hash::FxHashMap;

pub(crate) struct Weakening {
    pub described: CodedRule,
    /// It is told whether `order-operands` is on, without which no rule knows that an operator commutes. `None` if the
    /// question has nothing for it.
    pub apply: fn(&mut Terms, &[TermId], bool) -> Option<Weaker>,
    /// What it knows, said of the question's own terms, for when the weaker question has not settled it.
    pub lemmas: fn(&mut Terms, &[TermId], bool) -> Vec<TermId>,
    /// In polls of the host, if the weaker question may well be as hard as the given one.
    pub most_work: Option<u64>,
    /// How many lemmas the weaker question would have, if that can make it dearer than the given one.
    pub lemma_count: fn(&Terms, &[TermId]) -> usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Weaker {
    /// For each term of the question that has a counterpart.
    pub copies: FxHashMap<TermId, TermId>,
    /// What is kept of the meaning of the terms that were taken out.
    pub lemmas: Vec<TermId>,
}

impl Weaker {
    pub fn question(&self, conditions: &[TermId]) -> Vec<TermId> {
        conditions.iter().map(|condition| self.copies[condition]).chain(self.lemmas.iter().copied()).collect()
    }

    /// This one, and then another that was made of its question.
    pub fn followed_by(&self, next: Self) -> Self {
        let copies = self.copies.iter().filter_map(|(&term, copy)| Some((term, *next.copies.get(copy)?))).collect();
        Self { copies, lemmas: next.question(&self.lemmas) }
    }
}

/// Each may be applied to what an earlier one gave.
pub(crate) const WEAKENINGS: [Weakening; 2] = [
    Weakening {
        described: CodedRule {
            name: "unknown-products",
            group: "passes",
            kind: Kind::Simplify,
            shape: "mul(a, b), mul(c, d) => p, q where a = c and b = d imply p = q",
            why: "Products and quotients are first taken for unknown functions, of which equal operands give equal results.",
        },
        apply: products::as_unknown_functions,
        lemmas: products::products_agree,
        most_work: Some(300),
        lemma_count: |_, _| 0,
    },
    Weakening {
        described: CodedRule {
            name: "order-alone",
            group: "passes",
            kind: Kind::Simplify,
            shape: "sle(x, y), sle(y, z), sle(x, z) => p, q, r where p and q imply r",
            why: "Of five or more values that are only moved and compared, the order is tried before the bits.",
        },
        apply: |terms, conditions, _| order::by_order_alone(terms, conditions),
        lemmas: |_, _, _| Vec::new(),
        most_work: None,
        lemma_count: order::lemma_count,
    },
];
