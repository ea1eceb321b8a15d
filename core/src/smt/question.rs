//! One `check-sat`: its assertions as the solver takes them, and what a model of those means for the script.

use super::commands::{self, Query};
use super::contents::Content;
use super::definitions::Definitions;
use super::model::Interpretation;
use super::reduce::{Reduced, reduce};
use super::scope::{Declaration, Fact, Facts};
use super::sorts::Value;
use super::spelling::Speller;
use super::syntax::Syntax;
use super::written::{EXISTS, Pace, Written, all_of, conjuncts};
use super::{Problem, Unsupported, quantifiers};
use crate::arrange::Arrange;
use crate::host::{Host, Interrupt};
use crate::ilr::{Op, TermId, Terms};
use crate::memory::MemoryTheory;
use crate::rewrite::Rewriter;
use crate::solve::Model;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// If equations define more arrays, a model leaves them out: a chain of stores would be repeated for each link.
const MOST_DEFINED_IN_A_MODEL: usize = 64;

pub(crate) struct Script {
    written: Written,
    facts: Facts,
}

pub(crate) struct Question<'a> {
    written: &'a mut Written,
    query: &'a Query,
    declarations: Vec<&'a Declaration>,
    /// With witnesses for their quantifiers, and arrays in the place of the names that they have been given.
    assertions: Vec<TermId>,
    definitions: Definitions,
    reduced: Reduced,
}

/// A model in SMT-LIB's notation.
pub(crate) struct Solution {
    /// A `define-fun` for each constant and function.
    pub definitions: Vec<String>,
    /// Each constant with its value.
    pub constants: Vec<(String, String)>,
    /// For each `get-value`, its terms as written, with their values or why they have none.
    pub values: Vec<Vec<(String, Result<String, String>)>>,
}

impl Script {
    /// With at least one query.
    pub fn read(text: &str, host: &dyn Host) -> Result<(Self, Vec<Query>), Problem> {
        let (written, facts, queries) = commands::run(&Syntax::parse(text, host)?, host)?;
        Ok((Self { written, facts }, queries))
    }

    /// The reduced formula is made in `terms`.
    pub fn pose<'a>(
        &'a mut self,
        query: &'a Query,
        terms: &mut Terms,
        host: &dyn Host,
    ) -> Result<Question<'a>, Problem> {
        let (mut assertions, mut declarations) = (Vec::new(), Vec::new());
        for fact in self.facts.at(query.top) {
            match fact {
                Fact::Assertion(term) => assertions.push(*term),
                Fact::Declaration(declaration) => declarations.push(declaration),
                Fact::Obstacle(obstacle) => return Err(Problem::Unsupported(obstacle.clone())),
            }
        }
        // After `reset-assertions` a name may have been declared again.
        let mut seen = FxHashSet::default();
        declarations.reverse();
        declarations.retain(|it| seen.insert(it.name.trim_matches('|')));
        declarations.reverse();

        let (written, mut pace) = (&mut self.written, Pace::new(host, query.line));
        let (mut assertions, left_out) = quantifiers::eliminate(written, &assertions, &mut pace)?;
        let mut definitions = Definitions::of(&written.terms, &assertions);
        assertions.iter_mut().for_each(|it| *it = definitions.substitute(written, *it));
        let mut reduced = reduce(written, &assertions, terms, pace)?;
        if let Some(left_out) = left_out {
            // No model can be confirmed, whatever else was left out.
            assertions = vec![TermId::FALSE];
            reduced.left_out = Some(left_out);
        }
        Ok(Question { written, query, declarations, assertions, definitions, reduced })
    }
}

impl Question<'_> {
    pub fn conjunction(&self, terms: &mut Terms) -> TermId {
        all_of(terms, self.reduced.assertions.clone())
    }

    /// If anything, the reduced formula is weaker than the script.
    pub fn left_out(&self) -> Option<&Unsupported> {
        self.reduced.left_out.as_ref()
    }

    /// Terms of the reduced formula, and where each was first written. Sorted.
    pub fn lines(&self) -> Vec<(TermId, u32)> {
        let copies = self.reduced.copies.iter();
        let mut lines = Vec::from_iter(copies.filter_map(|(term, &copy)| Some((copy, *self.written.lines.get(term)?))));
        lines.arrange();
        lines
    }

    /// What `define-fun` calls terms of the reduced formula.
    pub fn names(&self) -> impl DoubleEndedIterator<Item = (TermId, String)> {
        let copy = |term| self.reduced.copies.get(&self.definitions.replacement(term)).copied();
        self.written.names.iter().filter_map(move |(term, name)| Some((copy(*term)?, name.clone())))
    }

    /// The formula as the solver takes it. The assertions that read no array bound the indices of the others.
    pub fn lower(&self, rewriter: &mut Rewriter<MemoryTheory>, host: &dyn Host) -> Result<Vec<TermId>, Interrupt> {
        let mut reads = Vec::with_capacity(rewriter.terms.count());
        for node in (0..rewriter.terms.count()).map(|index| rewriter.terms[TermId::new(index)]) {
            reads.push(node.op == Op::Get || node.operands().iter().any(|operand| reads[operand.index()]));
        }
        let parts = conjuncts(&rewriter.terms, &self.reduced.assertions);
        let plain = parts.into_iter().filter(|term| !reads[term.index()]).map(|term| rewriter.normalise(term, host));
        let plain = plain.try_collect()?;
        rewriter.theory.asserted = all_of(&mut rewriter.terms, plain);

        let whole = self.conjunction(&mut rewriter.terms);
        let whole = rewriter.normalise(whole, host)?;
        Ok([whole].into_iter().chain(rewriter.range_axioms(&[whole], host)?).collect())
    }

    /// `None` unless the assertions are true in the model.
    pub fn solution(
        &mut self,
        model: &Model,
        rewriter: &Rewriter<MemoryTheory>,
        host: &dyn Host,
    ) -> Result<Option<Solution>, Interrupt> {
        let model = Interpretation::of(model, &rewriter.theory.arrays).lift(&self.reduced, &rewriter.terms, host)?;
        let (written, definitions) = (&mut *self.written, &mut self.definitions);
        if definitions.count() > MOST_DEFINED_IN_A_MODEL {
            self.declarations.retain(|it| definitions.replacement(it.variable) == it.variable);
        }
        let wanted = self.query.wanted.iter().flatten().filter_map(|it| Some(it.1.as_ref().ok()?.term));
        let mut roots = self.assertions.clone();
        for term in self.declarations.iter().map(|it| it.variable).chain(wanted) {
            let term = definitions.substitute(written, term);
            let has_quantifier = |it: &TermId| written.terms[*it].op == EXISTS;
            roots.extend((!written.terms.cone([term]).iter().any(has_quantifier)).then_some(term));
        }
        let values = model.evaluate(&written.terms, &roots, host)?;
        if self.assertions.iter().any(|it| values[it] == Content::default()) {
            return Ok(None);
        }

        let speller = Speller { sorts: &written.sorts, arguments: &model.arguments };
        let value_of = |term| values.get(&definitions.replacement(term));
        let mut solution = Solution { definitions: Vec::new(), constants: Vec::new(), values: Vec::new() };
        for Declaration { name, variable, parameters, result } in &self.declarations {
            let value = value_of(*variable).expect("the assertions have no quantifier left");
            solution.definitions.push(speller.definition(name, parameters, *result, value));
            if parameters.is_empty() && result.width() > 0 {
                solution.constants.push((name.clone(), speller.value(value, *result)));
            }
        }
        for terms in &self.query.wanted {
            let answer = |(text, term): &(String, Result<_, _>)| {
                let spell = |Value { term, sort }| Some(speller.value(value_of(term)?, sort));
                (
                    text.clone(),
                    term.clone().and_then(|it| spell(it).ok_or_else(|| "a quantifier is not evaluated".into())),
                )
            };
            solution.values.push(terms.iter().map(answer).collect());
        }
        Ok(Some(solution))
    }
}
