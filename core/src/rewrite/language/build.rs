//! Builds the terms that patterns stand for.

use super::{Bindings, Pattern, Rule, Shape, Slot, Widths};
use crate::ilr::{Node, Op, Sort, TermId, Terms, Word, apply};

impl Bindings {
    pub(super) fn node(&self, op: Op, width: Slot, low: Option<Slot>, operands: &[TermId]) -> Node {
        let low = low.map_or(0, |low| self.widths.of(low) as u16);
        Node::new(op, Sort::bits(self.widths.of(width)), low, operands)
    }

    /// The value of a pattern that is made of constants.
    pub(super) fn value(&self, terms: &Terms, pattern: &Pattern) -> Word {
        let width = self.widths.of(pattern.width);
        match &pattern.shape {
            Shape::Variable(index) => terms.value(self.terms[*index]).expect("it matched a constant"),
            Shape::Literal(literal) => literal.word(width),
            Shape::Number(slot) => Word::from_signed(width, self.widths.0[slot.index()]),
            Shape::Log2(operand) => Word::from_u64(width, self.value(terms, operand).unsigned().bits().max(1) - 1),
            Shape::Apply { op, low, operands, .. } => {
                let values: Vec<Word> = operands.iter().map(|operand| self.value(terms, operand)).collect();
                apply(&self.node(*op, pattern.width, *low, &[TermId::FALSE; 3][..values.len()]), &values)
            }
        }
    }

    /// The result of a rule: the parts that are made of constants alone are computed.
    pub fn build(&self, terms: &mut Terms, pattern: &Pattern) -> TermId {
        if pattern.constant && !matches!(pattern.shape, Shape::Variable(_)) {
            return terms.constant(&self.value(terms, pattern));
        }
        self.assemble(terms, pattern, Self::build)
    }

    /// The term as it is written, so that a variable may stand in for a constant.
    pub fn build_as_written(&self, terms: &mut Terms, pattern: &Pattern) -> TermId {
        self.assemble(terms, pattern, Self::build_as_written)
    }

    fn assemble(
        &self,
        terms: &mut Terms,
        pattern: &Pattern,
        part: fn(&Self, &mut Terms, &Pattern) -> TermId,
    ) -> TermId {
        match &pattern.shape {
            Shape::Variable(index) => self.terms[*index],
            Shape::Literal(_) | Shape::Number(_) => terms.constant(&self.value(terms, pattern)),
            Shape::Log2(operand) => {
                let (operand, width) = (part(self, terms, operand), self.widths.of(pattern.width));
                (1..width).fold(terms.number(width, 0), |lower, bit| {
                    let (set, position) = (terms.extract(operand, bit, 1), terms.number(width, bit.into()));
                    terms.make(Op::Select, &[set, position, lower])
                })
            }
            Shape::Apply { op, low, operands, .. } => {
                let mut built = [TermId::FALSE; 3];
                built.iter_mut().zip(operands).for_each(|(term, operand)| *term = part(self, terms, operand));
                match op {
                    Op::Select => terms.make(Op::Select, &built),
                    _ => terms.intern(self.node(*op, pattern.width, *low, &built[..operands.len()])),
                }
            }
        }
    }
}

impl Rule {
    /// Binds each variable to a new variable of its name.
    pub fn fresh_bindings(&self, terms: &mut Terms, widths: Widths) -> Bindings {
        let mut bindings = Bindings::new(widths);
        for (term, variable) in bindings.terms.iter_mut().zip(&self.variables) {
            *term = terms.variable(Sort::bits(widths.of(variable.width)), &variable.name);
        }
        bindings
    }

    /// Builds a term that was read with a default width; `None` if its widths do not fit together.
    pub fn build_term(&self, terms: &mut Terms) -> Option<TermId> {
        let mut widths = Widths::NONE;
        self.plan.complete(&mut widths).then(|| self.fresh_bindings(terms, widths).build_as_written(terms, &self.left))
    }
}

impl Pattern {
    /// How many operators lie on its longest way down.
    pub fn depth(&self) -> usize {
        match &self.shape {
            Shape::Apply { operands, .. } if !self.constant => 1 + operands.iter().map(Self::depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// Whether each number that it uses as a constant fits that constant: otherwise it matches nothing.
    pub fn numbers_fit(&self, widths: &Widths) -> bool {
        match &self.shape {
            Shape::Number(slot) => widths.of(*slot).unbounded_shr(widths.of(self.width)) == 0,
            Shape::Apply { operands, .. } => operands.iter().all(|operand| operand.numbers_fit(widths)),
            _ => true,
        }
    }
}
