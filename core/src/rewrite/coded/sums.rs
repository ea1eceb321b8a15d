//! Normal forms of sums and of `and`, `or` and `xor` chains. They are worked out only at equations and differences,
//! and used only where operands cancel, so no chain is rebuilt for its own sake.

use super::facts::{Facts, Rank};
use super::{Coded, Context, decided, is_equation};
use crate::ilr::{Op, TermId, Terms};
use std::collections::{BTreeMap, BTreeSet};

/// Enough for two chains of 256 operands each. Chains that look alike are followed to their ends.
const MAX_VISITS: usize = 1024;
/// More than this would trade shared adders for new ones.
const MAX_REBUILT: usize = 3;

pub(super) const SUMS_CANCEL: Coded = Coded {
    name: "sums-cancel",
    group: "normal-forms",
    shape: "eq(add(add(a, b), c), add(add(d, b), a)) => eq(c, d), for sums of any shape; also ne",
    why: "What both sides of an equation add, in whatever order, can be taken from both.",
    covers: "",
    corrects: "",
    examples: &[
        "eq(add(add(x, y), 1), add(y, x))",
        "ne(sub(mul(x, 3), y), add(shl(x, 1), x))",
        "eq(add(not(x), x), y)",
    ],
    roots: is_equation,
    apply: sums_cancel,
};

pub(super) const DIFFERENCE_CANCELS: Coded = Coded {
    name: "difference-cancels",
    shape: "sub(add(add(a, b), c), add(b, a)) => c, for sums of any shape",
    why: "The distance between two places does not depend on the base that they share.",
    examples: &["sub(add(add(x, 2), y), add(x, 1))", "sub(x, add(mul(y, 3), x))"],
    roots: |op| op == Op::Sub,
    apply: difference_cancels,
    ..SUMS_CANCEL
};

pub(super) const XORS_CANCEL: Coded = Coded {
    name: "xors-cancel",
    shape: "eq(xor(xor(a, b), c), xor(xor(d, b), a)) => eq(c, d), for chains of any shape; also ne",
    why: "An operand that occurs twice in a chain of xors drops out.",
    examples: &["eq(xor(xor(x, y), 1), xor(y, x))", "ne(xor(not(x), y), xor(x, 2))"],
    apply: xors_cancel,
    ..SUMS_CANCEL
};

pub(super) const SAME_OPERANDS: Coded = Coded {
    name: "same-operands",
    shape: "eq(and(and(a, b), c), and(and(c, a), b)) => true, for chains of any shape; also or, ne",
    why: "Neither order nor repeats matter in a chain of ands or of ors.",
    examples: &["eq(and(and(x, y), x), and(y, x))", "ne(or(or(x, 4), y), or(or(y, x), 4))"],
    apply: same_operands,
    ..SUMS_CANCEL
};

/// A constant and multiples of terms that are not taken apart, joined by `add` or by `xor`.
pub(super) struct Combination {
    join: Op,
    width: u32,
    pub constant: u64,
    pub parts: Vec<(TermId, u64)>,
    cancelled: bool,
}

impl Combination {
    /// The first operand of `term` less its second, if either is a chain. Outer terms are taken apart first, so each is
    /// visited once, and what both sides share cancels whole.
    pub fn difference(terms: &Terms, facts: &Facts, term: TermId, join: Op) -> Option<Self> {
        let node = &terms[term];
        let width = terms.width(node[0]);
        let is_chain = |&side: &TermId| summands(terms, side, join).is_some() && terms[side].op != Op::Constant;
        if !(2..=64).contains(&width) || !node.operands().iter().any(is_chain) {
            return None;
        }
        let mut sum = Self { join, width, constant: 0, parts: Vec::new(), cancelled: false };
        let mut open: BTreeMap<(Rank, TermId), u64> = BTreeMap::from([(facts.rank(node[1]), u64::MAX)]);
        open.entry(facts.rank(node[0])).and_modify(|same| *same = 0).or_insert(1);
        for _ in 0..if facts.look_alike(node) { usize::MAX } else { MAX_VISITS } {
            let Some(((_, next), factor)) = open.pop_last() else { return Some(sum) };
            let factor = if join == Op::Xor { factor & 1 } else { sum.wrap(factor) };
            if factor == 0 {
                sum.cancelled |= terms[next].op != Op::Constant;
            } else if let Some((constant, parts)) = summands(terms, next, join) {
                let constant = constant.wrapping_mul(factor);
                sum.constant = sum.wrap(if join == Op::Xor {
                    sum.constant ^ constant
                } else {
                    sum.constant.wrapping_add(constant)
                });
                for (part, weight) in parts.into_iter().flatten() {
                    let total = open.entry(facts.rank(part)).or_default();
                    *total = total.wrapping_add(factor.wrapping_mul(weight));
                }
            } else {
                sum.parts.push((next, factor));
            }
        }
        None
    }

    pub fn wrap(&self, value: u64) -> u64 {
        value & u64::MAX >> (64 - self.width)
    }

    fn is_worth_building(&self) -> bool {
        self.parts.is_empty() || self.cancelled && self.parts.len() <= MAX_REBUILT
    }

    /// The sum of the positive parts, and that of the negative ones negated.
    fn sides(&self, terms: &mut Terms) -> [Option<TermId>; 2] {
        let mut sides = [None; 2];
        for (position, &(part, factor)) in self.parts.iter().enumerate() {
            let negated = self.wrap(factor.wrapping_neg());
            let side = if self.join == Op::Xor { position.min(1) } else { usize::from(negated < factor) };
            let scaled = match factor.min(negated) {
                1 => part,
                factor => {
                    let factor = terms.number(self.width, factor);
                    terms.make(Op::Mul, &[part, factor])
                }
            };
            sides[side] = Some(sides[side].map_or(scaled, |sum| terms.make(self.join, &[sum, scaled])));
        }
        sides
    }

    fn plus_constant(&self, terms: &mut Terms, sum: Option<TermId>, constant: u64) -> TermId {
        let number = terms.number(self.width, constant);
        sum.map_or(number, |sum| if constant == 0 { sum } else { terms.make(self.join, &[sum, number]) })
    }

    /// The `eq` or `ne` that compares it with zero.
    fn equation(&self, terms: &mut Terms, op: Op) -> TermId {
        let moved = if self.join == Op::Xor { self.constant } else { self.constant.wrapping_neg() };
        let sides = match self.sides(terms) {
            [None, None] => return decided(op, self.constant == 0),
            [None, Some(negative)] => [negative, terms.number(self.width, self.constant)],
            [Some(positive), negative] => [positive, self.plus_constant(terms, negative, moved)],
        };
        terms.make(op, &sides)
    }
}

/// A constant and up to two weighted terms.
pub(super) type Summands = (u64, [Option<(TermId, u64)>; 2]);

/// What a term of at most 64 bits is the sum of, or with `xor` as `join` the exclusive or.
pub(super) fn summands(terms: &Terms, term: TermId, join: Op) -> Option<Summands> {
    let node = &terms[term];
    let part = |position: usize, weight: u64| Some((node[position], weight));
    let constant = |position: usize| terms.small_value(node[position]);
    Some(match node.op {
        Op::Constant => (terms.small_value(term)?, [None, None]),
        Op::Not => (u64::MAX, [part(0, u64::MAX), None]),
        op if op == join => (0, [part(0, 1), part(1, 1)]),
        _ if join == Op::Xor => return None,
        Op::Sub => (0, [part(0, 1), part(1, u64::MAX)]),
        Op::Mul => (0, [constant(1).map_or_else(|| constant(0).map(|by| part(1, by)), |by| Some(part(0, by)))?, None]),
        Op::Shl => (0, [part(0, 1 << constant(1).filter(|&by| by < node.width().into())?), None]),
        _ => return None,
    })
}

fn cancel(Context { terms, facts, .. }: &mut Context, term: TermId, join: Op) -> Option<TermId> {
    let difference = Combination::difference(terms, facts, term, join).filter(Combination::is_worth_building)?;
    let op = terms[term].op;
    Some(difference.equation(terms, op))
}

fn sums_cancel(context: &mut Context, term: TermId) -> Option<TermId> {
    cancel(context, term, Op::Add)
}

fn xors_cancel(context: &mut Context, term: TermId) -> Option<TermId> {
    cancel(context, term, Op::Xor)
}

fn difference_cancels(Context { terms, facts, .. }: &mut Context, term: TermId) -> Option<TermId> {
    let difference = Combination::difference(terms, facts, term, Op::Add).filter(Combination::is_worth_building)?;
    let (minuend, subtrahend) = match difference.sides(terms) {
        [positive, None] => return Some(difference.plus_constant(terms, positive, difference.constant)),
        [positive, Some(negative)] => (difference.plus_constant(terms, positive, difference.constant), negative),
    };
    Some(terms.make(Op::Sub, &[minuend, subtrahend]))
}

fn same_operands(Context { terms, facts, .. }: &mut Context, term: TermId) -> Option<TermId> {
    let node = terms[term];
    let join = terms[node[0]].op;
    // Truth values are left alone: their chains are execution conditions, as long as the path.
    if !matches!(join, Op::And | Op::Or)
        || terms[node[1]].op != join
        || terms.width(node[0]) == 1
        || !facts.look_alike(&node)
    {
        return None;
    }
    let operands = |side: TermId| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![side]);
        while let Some(next) = open.pop() {
            if seen.insert(next) && terms[next].op == join {
                open.extend(terms[next].operands());
            }
        }
        seen.retain(|&operand| terms[operand].op != join);
        seen
    };
    (operands(node[0]) == operands(node[1])).then(|| decided(node.op, true))
}
