//! Terms as the text of a rule.

use crate::ilr::{Notation, Op, TermId, Terms, print};
use rustc_hash::FxHashSet;

/// A shared term is written out each time, so a small graph may be a vast text.
const MOST_OPERANDS: usize = 300;

/// Writes the parts of one rule, the left side first. A variable has its width where it first occurs.
pub(super) struct Speller<'s> {
    terms: &'s Terms,
    /// The terms that become variables, with their names.
    variables: &'s [(TermId, String)],
    seen: FxHashSet<TermId>,
    operands: usize,
}

impl<'s> Speller<'s> {
    pub fn new(terms: &'s Terms, variables: &'s [(TermId, String)]) -> Self {
        Self { terms, variables, seen: FxHashSet::default(), operands: 0 }
    }

    /// `None` if the rule gets too long.
    pub fn spell(&mut self, root: TermId) -> Option<String> {
        let terms = self.terms;
        // By depth, the term that was last met.
        let mut above = vec![root];
        let text = self.variable(root).unwrap_or_else(|| {
            let name = |term: TermId, depth: usize| {
                self.operands += 1;
                above.truncate(depth);
                above.push(term);
                // A constant takes its width from the operand beside it, if there is one that has the same.
                let parent = &terms[above[depth - 1]];
                let mut alike = parent.operands().iter().rev().take(2);
                let is_alone = parent.op == Op::Concat || alike.all(|&it| terms[it].op == Op::Constant);
                match terms.value(term).filter(|value| is_alone && value.width() > 1) {
                    _ if self.operands > MOST_OPERANDS => Some(String::new()),
                    Some(value) => Some(format!("{}:{}", value.signed(), value.width())),
                    None => self.variable(term),
                }
            };
            print(terms, root, Notation::Ilr, name).text
        });
        (self.operands <= MOST_OPERANDS).then_some(text)
    }

    fn variable(&mut self, term: TermId) -> Option<String> {
        let (_, name) = self.variables.iter().find(|variable| variable.0 == term)?;
        Some(if self.seen.insert(term) { format!("{name}:{}", self.terms.width(term)) } else { name.clone() })
    }
}
