//! Matches a left side against a term and judges the conditions. A miss allocates nothing up to 64 bits.

use super::{Literal, MAX_VARIABLES, Pattern, Rule, Shape, Widths};
use crate::ilr::{Op, Range, TermId, Terms, Word};

const UNBOUND: TermId = TermId(u32::MAX);

#[derive(Clone, Debug)]
pub(crate) struct Bindings {
    /// By variable.
    pub terms: [TermId; MAX_VARIABLES],
    pub widths: Widths,
}

impl Bindings {
    pub fn new(widths: Widths) -> Self {
        Self { terms: [UNBOUND; MAX_VARIABLES], widths }
    }

    fn bind(&mut self, terms: &Terms, pattern: &Pattern, term: TermId, variant: u32) -> bool {
        let node = &terms[term];
        let fits = match &pattern.shape {
            Shape::Variable(index) => {
                let old = std::mem::replace(&mut self.terms[*index], term);
                old == term || old == UNBOUND && (!pattern.constant || node.op == Op::Constant)
            }
            Shape::Literal(literal) => match terms.small_value(term) {
                Some(value) => literal.small(node.width()).single() == Some(value),
                None => terms.value(term).is_some_and(|value| value == literal.word(node.width())),
            },
            Shape::Number(slot) => {
                let value = terms.small_value(term).or_else(|| terms.value(term)?.to_u64());
                value.is_some_and(|value| value <= u16::MAX.into() && self.widths.bind(*slot, value as u32))
            }
            Shape::Apply { op, low, swap, operands } => match operands[0].shape {
                Shape::Variable(index) if *op == Op::Not && self.terms[index] != UNBOUND => {
                    are_opposites(terms, self.terms[index], term)
                }
                _ => {
                    let swapped = usize::from(variant & swap != 0);
                    node.op == *op
                        && (0..operands.len()).all(|at| self.bind(terms, &operands[at], node[at ^ swapped], variant))
                        && low.is_none_or(|low| self.widths.bind(low, node.parameter.into()))
                }
            },
            Shape::Log2(_) => false,
        };
        fits && self.widths.bind(pattern.width, node.width())
    }

    /// What the pattern can be; `None` if some part of it is wider than 64 bits.
    fn range(&self, terms: &Terms, pattern: &Pattern) -> Option<Range> {
        let width = Some(self.widths.of(pattern.width)).filter(|width| (1..=64).contains(width))?;
        Some(match &pattern.shape {
            Shape::Variable(index) => terms.range(self.terms[*index])?,
            Shape::Literal(literal) => literal.small(width),
            Shape::Number(slot) => Range::exactly(width, self.widths.0[slot.index()] as u64),
            Shape::Log2(operand) => Range::exactly(width, self.range(terms, operand)?.single()?.max(1).ilog2().into()),
            Shape::Apply { op, low, operands, .. } => {
                let mut ranges = [Range::exactly(1, 0); 3];
                for (range, operand) in ranges.iter_mut().zip(operands) {
                    *range = self.range(terms, operand)?;
                }
                let node = self.node(*op, pattern.width, *low, &[UNBOUND; 3][..operands.len()]);
                Range::transfer(&node, ranges).unwrap_or(Range::any(width))
            }
        })
    }

    fn is_known(&self, terms: &Terms, condition: &Pattern) -> bool {
        match self.range(terms, condition) {
            Some(range) => range.single() == Some(1),
            None => condition.constant && !self.value(terms, condition).is_zero(),
        }
    }
}

impl Rule {
    /// Matches one variant: each set bit swaps the operands of one commutative operator.
    pub fn match_variant(&self, terms: &Terms, term: TermId, variant: u32) -> Option<Bindings> {
        let mut bindings = Bindings::new(Widths::NONE);
        let applies = bindings.bind(terms, &self.left, term, variant)
            && self.plan.complete(&mut bindings.widths)
            && (self.variables.iter().zip(bindings.terms))
                .all(|(variable, bound)| !variable.varies || terms[bound].op != Op::Constant)
            && self.conditions.iter().all(|condition| bindings.is_known(terms, condition));
        applies.then_some(bindings)
    }

    pub fn match_term(&self, terms: &Terms, term: TermId) -> Option<Bindings> {
        (0..1 << self.swaps).find_map(|variant| self.match_variant(terms, term, variant))
    }
}

impl Literal {
    fn small(self, width: u32) -> Range {
        Range::exactly(width, self.small_value(width))
    }

    /// At a width of at most 64.
    pub fn small_value(self, width: u32) -> u64 {
        match self {
            Self::Integer(value) => value as u64 & u64::MAX >> (64 - width),
            Self::SignedMin => 1 << (width - 1),
            Self::SignedMax => (1 << (width - 1)) - 1,
        }
    }

    pub(super) fn word(self, width: u32) -> Word {
        match self {
            Self::Integer(value) => Word::from_signed(width, value),
            Self::SignedMin => Word::signed_min(width),
            Self::SignedMax => Word::signed_max(width),
        }
    }
}

/// Whether one is `not` of the other, or the comparison that says so.
fn are_opposites(terms: &Terms, first: TermId, second: TermId) -> bool {
    let negates = |negation: TermId, term: TermId| {
        let (negation, node) = (&terms[negation], &terms[term]);
        let crossed = || negation[0] == node[1] && negation[1] == node[0];
        match (negation.op, node.op) {
            (Op::Not, _) => negation[0] == term,
            (Op::Ne, Op::Eq) => negation.operands() == node.operands() || crossed(),
            (Op::Ule, Op::Ult) | (Op::Sle, Op::Slt) => crossed(),
            _ => false,
        }
    };
    negates(first, second) || negates(second, first)
}
