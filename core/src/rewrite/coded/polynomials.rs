//! Decides equations between small polynomials by multiplying them out.

use super::sums::{Combination, summands};
use super::{Coded, Context, decided, is_equation};
use crate::ilr::{Op, TermId, Terms};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

const MAX_MONOMIALS: usize = 256;
const MAX_DEGREE: usize = 32;
const MAX_DEPTH: usize = 64;
/// Counts the monomials that are written.
const MAX_WORK: usize = 8192;

pub(super) const POLYNOMIALS_AGREE: Coded = Coded {
    name: "polynomials-agree",
    group: "normal-forms",
    shape: "eq(mul(a, add(b, c)), add(mul(a, b), mul(a, c))) => true, for small polynomials; also ne",
    why: "Multiplying out shows identities that would take a SAT solver years; factors are reordered only while \
          order-operands is on.",
    covers: "",
    corrects: "",
    examples: &["eq(mul(x, add(x, y)), add(mul(x, x), mul(x, y)))", "eq(mul(add(x, 1), sub(x, 1)), mul(x, x))"],
    roots: is_equation,
    apply: polynomials_agree,
};

/// The coefficient of each product of factors, modulo 2 to the 64.
type Polynomial = BTreeMap<SmallVec<[TermId; 4]>, u64>;

struct Expansion<'e> {
    terms: &'e Terms,
    commute: bool,
    done: FxHashMap<TermId, Polynomial>,
    work: usize,
}

impl Expansion<'_> {
    fn add(&mut self, sum: &mut Polynomial, factors: &[TermId], coefficient: u64) -> Option<()> {
        let total = sum.entry(factors.into()).or_default();
        *total = total.wrapping_add(coefficient);
        if *total == 0 {
            sum.remove(factors);
        }
        self.work += 1;
        (self.work <= MAX_WORK && sum.len() <= MAX_MONOMIALS && factors.len() <= MAX_DEGREE).then_some(())
    }

    fn combine(
        &mut self,
        constant: u64,
        parts: impl Iterator<Item = (TermId, u64)>,
        depth: usize,
    ) -> Option<Polynomial> {
        let mut sum = Polynomial::new();
        self.add(&mut sum, &[], constant)?;
        for (part, weight) in parts {
            for (factors, coefficient) in self.expand(part, depth + 1)? {
                self.add(&mut sum, &factors, coefficient.wrapping_mul(weight))?;
            }
        }
        Some(sum)
    }

    fn expand(&mut self, term: TermId, depth: usize) -> Option<Polynomial> {
        if let Some(known) = self.done.get(&term) {
            return Some(known.clone());
        }
        let (node, mut polynomial) = (self.terms[term], Polynomial::new());
        if depth > MAX_DEPTH {
            return None;
        } else if let Some((constant, parts)) = summands(self.terms, term, Op::Add) {
            polynomial = self.combine(constant, parts.into_iter().flatten(), depth)?;
        } else if node.op == Op::Mul {
            let (left, right) = (self.expand(node[0], depth + 1)?, self.expand(node[1], depth + 1)?);
            for (first, second) in left.iter().flat_map(|first| right.iter().map(move |second| (first, second))) {
                let mut factors = [&first.0[..], &second.0[..]].concat();
                if self.commute {
                    factors.sort_unstable();
                }
                self.add(&mut polynomial, &factors, first.1.wrapping_mul(*second.1))?;
            }
        } else {
            self.add(&mut polynomial, &[term], 1)?;
        }
        self.done.insert(term, polynomial.clone());
        Some(polynomial)
    }
}

fn polynomials_agree(Context { terms, facts, commute }: &mut Context, term: TermId) -> Option<TermId> {
    let node = terms[term];
    let is_product = |part: TermId| terms[part].op == Op::Mul;
    let width = Some(terms.width(node[0])).filter(|width| (2..=64).contains(width))?;
    let (constant, parts) = match Combination::difference(terms, facts, term, Op::Add) {
        Some(difference) => (difference.constant, difference.parts),
        None if is_product(node[0]) && is_product(node[1]) => (0, vec![(node[0], 1), (node[1], u64::MAX)]),
        None => return None,
    };
    if parts.len() < 2 || !parts.iter().any(|part| is_product(part.0)) {
        return None;
    }
    let mut expansion = Expansion { terms, commute: *commute, done: FxHashMap::default(), work: 0 };
    let mut difference = expansion.combine(constant, parts.into_iter(), 0)?;
    difference.retain(|_, coefficient| *coefficient << (64 - width) != 0);
    difference.keys().all(|factors| factors.is_empty()).then(|| decided(node.op, difference.is_empty()))
}
