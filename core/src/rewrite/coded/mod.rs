//! The rules that need code, because they compute, look at whole chains or hold for a family of operators.

mod facts;
mod folding;
mod narrowing;
mod order;
mod polynomials;
mod selects;
mod sums;

pub(super) use facts::Facts;
pub(super) use folding::{FOLDS, fold};
pub(super) use order::ORDER_OPERANDS;

use crate::ilr::{Op, TermId, Terms};

/// Tried before the declared rules that build terms.
pub(super) const EARLY: &[Coded] =
    &[folding::RANGE_DECIDES, order::CONSTANT_RIGHT, selects::TEST_INTO_SELECT, selects::OPERATOR_INTO_SELECT];

/// Tried last.
pub(super) const LATE: &[Coded] = &[
    narrowing::NARROW_OPERATION,
    selects::EXTRACT_INTO_SELECT,
    sums::SUMS_CANCEL,
    sums::DIFFERENCE_CANCELS,
    sums::XORS_CANCEL,
    sums::SAME_OPERANDS,
    polynomials::POLYNOMIALS_AGREE,
    ORDER_OPERANDS,
];

pub(crate) struct Coded {
    pub name: &'static str,
    pub group: &'static str,
    pub shape: &'static str,
    pub why: &'static str,
    /// Labels of the thesis, as in a declaration.
    pub covers: &'static str,
    pub corrects: &'static str,
    /// Terms that it rewrites. Code has no declaration to prove, so what it makes of these is proved instead.
    pub examples: &'static [&'static str],
    pub(super) roots: fn(Op) -> bool,
    pub(super) apply: fn(&mut Context, TermId) -> Option<TermId>,
}

impl Coded {
    /// One step at the root, whatever other rules would do.
    pub fn apply_alone(&self, terms: &mut Terms, term: TermId) -> Option<TermId> {
        let mut facts = Facts::default();
        facts.catch_up(terms);
        (self.roots)(terms[term].op)
            .then(|| (self.apply)(&mut Context { terms, facts: &facts, commute: true }, term))?
    }
}

pub(super) struct Context<'c> {
    pub terms: &'c mut Terms,
    pub facts: &'c Facts,
    /// Whether factors may be reordered. One switch owns that law, so that its effect can be seen.
    pub commute: bool,
}

fn is_equation(op: Op) -> bool {
    matches!(op, Op::Eq | Op::Ne)
}

/// What an `eq` or `ne` comes to when its sides are known to be equal, or known to differ.
fn decided(op: Op, equal: bool) -> TermId {
    if equal == (op == Op::Eq) { TermId::TRUE } else { TermId::FALSE }
}
