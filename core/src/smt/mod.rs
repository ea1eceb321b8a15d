//! Formulas as input: SMT-LIB scripts in QF_BV and QF_ABV become ILR terms.

mod definitions;
mod elaborate;
mod model;
mod operators;
mod sorts;
mod syntax;

pub(crate) use model::Interpretation;

use crate::arrange::Arrange;
use crate::host::{Host, Interrupt};
use crate::ilr::{Op, TermId, Terms};
use crate::ir::ParseError;
use crate::memory::MemoryTheory;
use crate::rewrite::Rewriter;
use definitions::{Definitions, conjuncts};
use elaborate::Elaborator;
use itertools::Itertools;
use sorts::Value;
use syntax::Script;

pub(crate) enum Problem {
    Malformed(ParseError),
    /// Its message names the construct.
    Unsupported(ParseError),
    Interrupted(Interrupt),
}

impl From<ParseError> for Problem {
    fn from(error: ParseError) -> Self {
        Self::Malformed(error)
    }
}

impl From<Interrupt> for Problem {
    fn from(interrupt: Interrupt) -> Self {
        Self::Interrupted(interrupt)
    }
}

pub(crate) struct Formula {
    pub assertions: Vec<TermId>,
    /// The constants that a model gives a value: all but the arrays that an equation defines.
    pub declarations: Vec<Declaration>,
    /// Terms, and the byte of the text at which each was first written. Sorted.
    pub origins: Vec<(TermId, usize)>,
    /// What `define-fun` calls terms.
    pub names: Vec<(TermId, String)>,
}

pub(crate) struct Declaration {
    /// As written.
    pub name: String,
    pub value: Value,
}

impl Formula {
    pub fn read(text: &str, terms: &mut Terms, host: &dyn Host) -> Result<Self, Problem> {
        let script = Script::parse(text, host)?;
        let Elaborator { mut assertions, mut declarations, equations, origins, mut names, .. } =
            Elaborator::run(&script, terms, host)?;

        let mut definitions = Definitions::of(terms, &conjuncts(terms, assertions.iter().copied()), &equations);
        let mut defined = definitions.names();
        declarations.retain(|it| defined.binary_search(&it.value.term).is_err());
        for term in defined.iter_mut().chain(&mut assertions) {
            *term = definitions.substitute(terms, *term).or_else(|equation| {
                // In a longer chain of equations, the whole is the first term made after its parts.
                let whole = origins.iter().filter(|&(&term, _)| term >= equation).min_by_key(|&(&term, _)| term);
                script.unsupported(
                    *whole.expect("it was written somewhere").1,
                    "equality between arrays that is no definition",
                )
            })?;
        }

        names.iter_mut().for_each(|(term, _)| *term = definitions.replacement(*term));
        let origins = origins.into_iter().map(|(term, sexp)| (definitions.replacement(term), script.span(sexp).start));
        let mut origins: Vec<_> = origins.collect();
        origins.arrange();
        Ok(Self { assertions, declarations, origins, names })
    }

    pub fn conjunction(&self, terms: &mut Terms) -> TermId {
        all_of(terms, self.assertions.iter().copied())
    }

    /// The formula as the solver takes it. The assertions that read no array bound the indices of the others.
    pub fn lower(&self, rewriter: &mut Rewriter<MemoryTheory>, host: &dyn Host) -> Result<Vec<TermId>, Interrupt> {
        let mut reads = Vec::with_capacity(rewriter.terms.count());
        for node in (0..rewriter.terms.count()).map(|index| rewriter.terms[TermId::new(index)]) {
            reads.push(node.op == Op::Get || node.operands().iter().any(|operand| reads[operand.index()]));
        }
        let parts = conjuncts(&rewriter.terms, self.assertions.iter().copied());
        let plain = parts.into_iter().filter(|term| !reads[term.index()]).map(|term| rewriter.normalise(term, host));
        let plain: Vec<TermId> = plain.try_collect()?;
        rewriter.theory.asserted = all_of(&mut rewriter.terms, plain.into_iter());

        let whole = self.conjunction(&mut rewriter.terms);
        let whole = rewriter.normalise(whole, host)?;
        Ok([whole].into_iter().chain(rewriter.range_axioms(&[whole], host)?).collect())
    }
}

fn all_of(terms: &mut Terms, conditions: impl Iterator<Item = TermId>) -> TermId {
    conditions.tree_reduce(|a, b| terms.make(Op::And, &[a, b])).unwrap_or(TermId::TRUE)
}
