//! Facts about a step's equations that a SAT solver would take years to find.
//!
//! That a round keeps `r == i * b` comes down to `r + b == (i + 1) * b` being the same equation. So each equation is
//! multiplied out, once for each way through its selects, and two that come out alike are said to be equivalent.

use crate::ilr::{Op, TermId, Terms};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const MOST_SELECTS: usize = 4;
const MOST_MONOMIALS: usize = 32;
const MOST_VISITS: usize = 200;
/// A narrower equation is easy enough.
const NARROWEST: u32 = 16;

/// The coefficient of each product of factors, modulo 2 to the 64.
type Polynomial = BTreeMap<Vec<TermId>, u64>;

/// That an equation says that the polynomial is zero, where the conditions hold.
#[derive(Clone)]
struct Reading {
    conditions: Vec<TermId>,
    polynomial: Polynomial,
}

#[derive(Default)]
pub(super) struct Lemmas {
    readings: FxHashMap<TermId, Vec<Reading>>,
}

impl Lemmas {
    /// Each is true whatever the variables are.
    pub fn about(&mut self, terms: &mut Terms, roots: &[TermId]) -> Vec<TermId> {
        let (mut alike, mut lemmas) = (FxHashMap::<_, Vec<(TermId, Vec<TermId>)>>::default(), Vec::new());
        for term in terms.cone(roots.iter().copied()) {
            let node = terms[term];
            if !matches!(node.op, Op::Eq | Op::Ne) || !(NARROWEST..=64).contains(&terms.width(node[0])) {
                continue;
            }
            let holds = if node.op == Op::Eq { term } else { terms.make(Op::Not, &[term]) };
            let readings = self.readings.entry(term).or_insert_with(|| read(terms, [node[0], node[1]]));
            for Reading { conditions, polynomial } in readings.clone() {
                let others = alike.entry((terms.width(node[0]), polynomial)).or_default();
                if let Some((other, theirs)) = others.iter().find(|it| it.0 != holds) {
                    let same = terms.make(Op::Eq, &[holds, *other]);
                    lemmas.push(conditions.iter().chain(theirs).fold(same, |lemma, &condition| {
                        let excuse = terms.make(Op::Not, &[condition]);
                        terms.make(Op::Or, &[excuse, lemma])
                    }));
                }
                others.push((holds, conditions));
            }
        }
        lemmas
    }
}

fn read(terms: &mut Terms, sides: [TermId; 2]) -> Vec<Reading> {
    let (width, mut readings, mut pending) = (terms.width(sides[0]), Vec::new(), vec![Vec::new()]);
    while let Some(given) = pending.pop() {
        let mut expansion = Expansion { terms, width, choices: given.clone(), conditions: Vec::new(), visits: 0 };
        let difference = expansion.sum(sides.into_iter().zip([1, u64::MAX]), None);
        let Expansion { choices, mut conditions, .. } = expansion;
        pending.extend(
            (given.len()..choices.len()).map(|place| [&choices[..place], &[(choices[place].0, false)]].concat()),
        );
        let Some(mut polynomial) = difference else { continue };

        // An equation is the same with its sides swapped.
        let mask = u64::MAX >> (64 - width);
        polynomial.retain(|_, coefficient| *coefficient & mask != 0);
        let is_negative = polynomial.values().next_back().is_some_and(|last| last & mask > mask / 2);
        polynomial.values_mut().for_each(|it| *it = if is_negative { it.wrapping_neg() } else { *it } & mask);
        if polynomial.keys().map(Vec::len).sum::<usize>() > 2 {
            conditions.extend(
                choices
                    .into_iter()
                    .map(|(condition, holds)| if holds { condition } else { terms.make(Op::Not, &[condition]) }),
            );
            readings.push(Reading { conditions, polynomial });
        }
    }
    readings
}

struct Expansion<'t> {
    terms: &'t mut Terms,
    width: u32,
    /// The conditions of the selects so far, each with the way that is taken.
    choices: Vec<(TermId, bool)>,
    /// That what has been extended does not overflow.
    conditions: Vec<TermId>,
    visits: usize,
}

impl Expansion<'_> {
    fn sum(&mut self, parts: impl IntoIterator<Item = (TermId, u64)>, extension: Option<Op>) -> Option<Polynomial> {
        let mut sum = Polynomial::new();
        for (part, weight) in parts {
            for (factors, coefficient) in self.expand(part, extension)? {
                add(&mut sum, factors, coefficient.wrapping_mul(weight));
            }
        }
        Some(sum).filter(|sum| sum.len() <= MOST_MONOMIALS)
    }

    /// Of the term, or of that extension of it to the equation's width.
    fn expand(&mut self, term: TermId, extension: Option<Op>) -> Option<Polynomial> {
        self.visits = Some(self.visits + 1).filter(|&visits| visits <= MOST_VISITS)?;
        let (node, is_signed) = (self.terms[term], extension == Some(Op::SExt));
        let constant = |position: usize| node.operands().get(position).and_then(|&it| self.terms.small_value(it));
        let spare = 64 - node.width();
        match node.op {
            Op::Constant => {
                let value = self.terms.small_value(term)?;
                Some([(Vec::new(), if is_signed { ((value << spare) as i64 >> spare) as u64 } else { value })].into())
            }
            // In unsigned arithmetic, adding a large constant stands for taking away a small one.
            Op::Add
                if let Some(value) =
                    constant(1).filter(|it| extension == Some(Op::ZExt) && (it << spare) > u64::MAX / 2) =>
            {
                let amount = self.terms.number(node.width(), value.wrapping_neg());
                let difference = self.terms.make(Op::Sub, &[node[0], amount]);
                self.expand(difference, extension)
            }
            Op::Shl if let Some(distance) = constant(1).filter(|&it| it + 1 < node.width().into()) => {
                let factor = self.terms.number(node.width(), 1 << distance);
                let product = self.terms.make(Op::Mul, &[node[0], factor]);
                self.expand(product, extension)
            }
            Op::Add | Op::Sub | Op::Mul => {
                let tests = [
                    (Op::Add, [Op::UAddO, Op::SAddO]),
                    (Op::Sub, [Op::USubO, Op::SSubO]),
                    (Op::Mul, [Op::UMulO, Op::SMulO]),
                ];
                if let Some((_, tests)) = tests.into_iter().find(|it| it.0 == node.op && extension.is_some()) {
                    let overflows = self.terms.make(tests[usize::from(is_signed)], node.operands());
                    self.conditions.push(self.terms.make(Op::Not, &[overflows]));
                }
                match node.op {
                    Op::Mul => product(&self.expand(node[0], extension)?, &self.expand(node[1], extension)?),
                    _ => self.sum([(node[0], 1), (node[1], if node.op == Op::Add { 1 } else { u64::MAX })], extension),
                }
            }
            Op::Select if let Some(holds) = self.choose(node[0]) => {
                self.expand(node[if holds { 1 } else { 2 }], extension)
            }
            Op::SExt | Op::ZExt
                if self.terms.width(node[0]) < node.width() && (node.op, extension) != (Op::SExt, Some(Op::ZExt)) =>
            {
                self.expand(node[0], Some(node.op))
            }
            _ => Some([(vec![extension.map_or(term, |op| self.terms.convert(op, self.width, term))], 1)].into()),
        }
    }

    fn choose(&mut self, condition: TermId) -> Option<bool> {
        let known = self.choices.iter().find(|it| it.0 == condition).map(|it| it.1);
        if known.is_none() && self.choices.len() < MOST_SELECTS {
            self.choices.push((condition, true));
            return Some(true);
        }
        known
    }
}

fn add(sum: &mut Polynomial, factors: Vec<TermId>, coefficient: u64) {
    let total = sum.entry(factors).or_default();
    *total = total.wrapping_add(coefficient);
}

fn product(left: &Polynomial, right: &Polynomial) -> Option<Polynomial> {
    let mut product = Polynomial::new();
    for (one, other) in left.iter().flat_map(|one| right.iter().map(move |other| (one, other))) {
        add(&mut product, itertools::merge(one.0, other.0).copied().collect(), one.1.wrapping_mul(*other.1));
    }
    Some(product).filter(|product| product.len() <= MOST_MONOMIALS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ilr::{Sort, Word, evaluate};

    fn grow(terms: &mut Terms, random: &mut fastrand::Rng, leaves: &[TermId], depth: u32) -> TermId {
        let width = terms.width(leaves[0]);
        if depth == 0 {
            return if random.u8(..3) == 0 {
                terms.number(width, random.i64(-3..4) as u64)
            } else {
                leaves[random.usize(..leaves.len())]
            };
        }
        let [left, right] = [0, 1].map(|_| grow(terms, random, leaves, depth - 1));
        match random.u8(..8) {
            0 => {
                let condition = terms.make(Op::Slt, &leaves[..2]);
                terms.make(Op::Select, &[condition, left, right])
            }
            1 => left,
            choice => terms
                .make([Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::Add, Op::Sub][usize::from(choice - 2)], &[left, right]),
        }
    }

    #[test]
    fn every_lemma_about_random_equations_is_true() {
        let (mut random, mut count) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..40 {
            let mut terms = Terms::default();
            let narrow = [0, 1].map(|_| terms.variable(Sort::bits(4), "x"));
            let leaves = [0, 1, 2].map(|_| {
                let (depth, [inner, outer]) =
                    (random.u32(..2), [0, 1].map(|_| [Op::SExt, Op::ZExt][random.usize(..2)]));
                let part = grow(&mut terms, &mut random, &narrow, depth);
                let part = terms.convert(inner, 8, part);
                terms.convert(outer, 16, part)
            });
            let mut equation = |terms: &mut Terms| {
                let sides = [1, 0].map(|depth| grow(terms, &mut random, &leaves, depth));
                terms.make([Op::Eq, Op::Ne][random.usize(..2)], &sides)
            };
            let equations = Vec::from_iter((0..300).map(|_| equation(&mut terms)));
            for lemma in Lemmas::default().about(&mut terms, &equations) {
                count += 1;
                for bits in 0..256 {
                    let value = |leaf| Word::from_u64(4, if leaf == narrow[0] { bits } else { bits >> 4 });
                    assert!(!evaluate(&terms, lemma, value).is_zero());
                }
            }
        }
        assert!(count > 200, "{count}");
    }
}
