//! Products and quotients as unknown functions of their operands.
//!
//! With a witness index, one loop stores `k * k` and another compares it with the product of what it reads. The
//! operands are equal, but a SAT solver cannot see that the two multipliers are the same circuit.

use super::questions::{Answer, Questions};
use crate::ilr::{Op, TermId, Terms};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Every pair of them is compared.
const MOST_PRODUCTS: usize = 24;

impl Questions<'_> {
    pub fn is_refuted_without_products(&mut self, formula: &[TermId]) -> Answer<bool> {
        match self.original.and_then(|_| uninterpreted(self.terms(), formula)) {
            Some(weaker) => Ok(self.satisfy(&weaker)?.is_none()),
            None => Ok(false),
        }
    }
}

/// Conditions that the given ones imply, with nothing known of a product but that equal operands give equal results.
/// `None` if no two products could be compared.
fn uninterpreted(terms: &mut Terms, conditions: &[TermId]) -> Option<Vec<TermId>> {
    let (mut copies, mut products) = (FxHashMap::default(), Vec::new());
    for term in terms.cone(conditions.iter().copied()) {
        let node = terms[term].map_operands(|operand| copies[&operand]);
        let is_product = (Op::Mul..=Op::SRem).contains(&node.op)
            && (node.op != Op::Mul || node.operands().iter().all(|&operand| terms.known(operand).is_none()));
        let copy = if is_product { terms.variable(node.sort, node.op.name()) } else { terms.intern(node) };
        products.extend(is_product.then_some((node, copy)));
        copies.insert(term, copy);
    }
    if products.len() > MOST_PRODUCTS {
        return None;
    }
    let mut weaker: Vec<TermId> = conditions.iter().map(|condition| copies[condition]).collect();
    let alike = products.iter().array_combinations().filter(|[a, b]| (a.0.op, a.0.sort) == (b.0.op, b.0.sort));
    for [&(first, first_result), &(second, second_result)] in alike {
        for swapped in 0..1 + usize::from(first.op.is_commutative()) {
            let differ = [0, 1].map(|side| terms.make(Op::Ne, &[first[side], second[side ^ swapped]]));
            let cases = [terms.make(Op::Or, &differ), terms.make(Op::Eq, &[first_result, second_result])];
            weaker.push(terms.make(Op::Or, &cases));
        }
    }
    (weaker.len() > conditions.len()).then_some(weaker)
}
