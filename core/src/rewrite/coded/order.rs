//! A fixed order for the operands of commutative operators.

use super::{Coded, Context};
use crate::ilr::{Op, TermId, Terms};

pub(super) const CONSTANT_RIGHT: Coded = Coded {
    name: "constant-right",
    group: "order",
    shape: "add(#c, x) => add(x, #c); also the other commutative operators",
    why: "With the constant always on the right, an offset reads as a base plus a distance.",
    covers: "",
    corrects: "",
    examples: &["add(3, x)", "eq(0, x)", "saddo(1, x)"],
    roots: Op::is_commutative,
    apply: |Context { terms, .. }, term| (constants(terms, term) == [true, false]).then(|| swap(terms, term)),
};

pub(crate) const ORDER_OPERANDS: Coded = Coded {
    name: "order-operands",
    shape: "mul(y, x) => mul(x, y), the deeper or older operand first; also the other commutative operators",
    why: "In a fixed order a * b and b * a are the same term, which a SAT solver cannot find out in reasonable time.",
    examples: &["mul(x, not(y))", "add(x, not(y))", "eq(x, not(y))"],
    apply: |Context { terms, facts, .. }, term| {
        let in_order = facts.rank(terms[term][0]) >= facts.rank(terms[term][1]);
        (!in_order && constants(terms, term) == [false, false]).then(|| swap(terms, term))
    },
    ..CONSTANT_RIGHT
};

fn constants(terms: &Terms, term: TermId) -> [bool; 2] {
    [0, 1].map(|position| terms[terms[term][position]].op == Op::Constant)
}

fn swap(terms: &mut Terms, term: TermId) -> TermId {
    let node = terms[term];
    terms.make(node.op, &[node[1], node[0]])
}
