//! Products and quotients as unknown functions of their operands.
//!
//! A SAT solver cannot see that two multipliers are the same circuit. So where a program computes a product twice, from
//! operands that are equal but spelled differently, it is quicker not to know what a product is (Ackermann's reduction).

use super::Weaker;
use crate::ilr::{Node, Op, TermId, Terms};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Every pair of them is compared.
const MOST_PRODUCTS: usize = 24;

/// `None` if no two products could be compared.
pub(super) fn as_unknown_functions(terms: &mut Terms, conditions: &[TermId], commute: bool) -> Option<Weaker> {
    let cone = terms.cone(conditions.iter().copied());
    if !(2..=MOST_PRODUCTS).contains(&cone.iter().filter(|&&term| is_product(terms, term)).count()) {
        return None;
    }
    let (mut copies, mut products) = (FxHashMap::default(), Vec::new());
    for term in cone {
        let node = terms[term].map_operands(|operand| copies[&operand]);
        let is_product = is_product(terms, term);
        let copy = if is_product { terms.variable(node.sort, node.op.name()) } else { terms.intern(node) };
        products.extend(is_product.then_some((node, copy)));
        copies.insert(term, copy);
    }
    let lemmas = agreements(terms, &products, commute);
    (!lemmas.is_empty()).then_some(Weaker { copies, lemmas })
}

/// The same lemmas about the products themselves. They always hold, and spare the solver comparing two circuits.
pub(super) fn products_agree(terms: &mut Terms, conditions: &[TermId], commute: bool) -> Vec<TermId> {
    let products = terms.cone(conditions.iter().copied()).into_iter().filter(|&term| is_product(terms, term));
    let products = products.map(|term| (terms[term], term)).collect_vec();
    if products.len() > MOST_PRODUCTS { Vec::new() } else { agreements(terms, &products, commute) }
}

/// Each product comes with the term for its result.
fn agreements(terms: &mut Terms, products: &[(Node, TermId)], commute: bool) -> Vec<TermId> {
    let mut lemmas = Vec::new();
    let alike = products.iter().array_combinations().filter(|[a, b]| (a.0.op, a.0.sort) == (b.0.op, b.0.sort));
    for [&(first, first_result), &(second, second_result)] in alike {
        for swapped in 0..1 + usize::from(commute && first.op.is_commutative()) {
            let differ = [0, 1].map(|side| terms.make(Op::Ne, &[first[side], second[side ^ swapped]]));
            let cases = [terms.make(Op::Or, &differ), terms.make(Op::Eq, &[first_result, second_result])];
            lemmas.push(terms.make(Op::Or, &cases));
        }
    }
    lemmas
}

/// With a constant factor, a product is only a few sums.
fn is_product(terms: &Terms, term: TermId) -> bool {
    match terms[term].op {
        Op::Mul => terms[term].operands().iter().all(|&operand| terms.known(operand).is_none()),
        op => matches!(op, Op::UDiv | Op::SDiv | Op::URem | Op::SRem),
    }
}
