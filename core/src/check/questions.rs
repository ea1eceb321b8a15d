//! Asking the solver about an encoding.

use super::inquiry::{Inquiry, Weakened};
use super::limits::Deadline;
use super::properties::selection;
use super::subject::Original;
use super::{Location, Reason, Report, Verdict};
use crate::analysis::Program;
use crate::encode::{Encoding, Layout};
use crate::ilr::{Op, TermId, Terms, Word, apply};
use crate::inputs::Counterexample;
use crate::memory::MemoryTheory;
use crate::options::Options;
use crate::solve::Model;
use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

pub(super) use super::inquiry::Answer;

/// What the questions showed, besides the verdict.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    /// Time or a limit ended them.
    pub interrupted: bool,
    /// The solver found a failure, whether or not the replay then confirmed it.
    pub can_fail: bool,
    /// One was not confirmed because a pointer that was never set had the address of an object.
    pub stray_found_object: bool,
    /// The first function of a pair might have matched with another NaN.
    pub needs_nan_choices: bool,
    /// Objects that lie elsewhere could give another verdict.
    pub placement_matters: bool,
}

pub(super) struct Questions<'a> {
    pub program: &'a Program,
    /// If `program` is what the witness index made of it.
    pub original: Option<&'a Original>,
    pub options: &'a Options,
    pub encoding: &'a mut Encoding,
    pub report: &'a mut Report,
    pub host: &'a Deadline<'a>,
    pub inquiry: Inquiry<'a>,
    /// If that is how the question whether a check can fail was settled.
    pub weakened: Option<Weakened>,
    pub counterexamples: Vec<Counterexample>,
    pub findings: Findings,
}

impl<'a> Questions<'a> {
    pub fn new(
        program: &'a Program,
        options: &'a Options,
        encoding: &'a mut Encoding,
        report: &'a mut Report,
        host: &'a Deadline<'a>,
    ) -> Self {
        let is_wanted = selection(program, options);
        encoding.obligations.checks.retain(|check| is_wanted(check.instruction, check.kind));
        Self {
            program,
            original: None,
            options,
            encoding,
            report,
            host,
            inquiry: Inquiry::new(options, host),
            weakened: None,
            counterexamples: Vec::new(),
            findings: Findings::default(),
        }
    }

    pub fn finish(self) -> (Vec<Counterexample>, Findings, Option<Weakened>) {
        self.inquiry.count_into(&mut self.report.stats);
        (self.counterexamples, self.findings, self.weakened)
    }

    /// A bug that has been found stands whatever happens afterwards.
    pub fn give_up(&mut self, reason: Reason, location: Option<Location>) {
        if self.report.violations.is_empty() {
            self.report.verdict = Verdict::Unknown;
            self.report.explain(Some(reason), location);
        }
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.encoding.rewriter.terms
    }

    pub fn normal(&mut self, term: TermId) -> Answer<TermId> {
        self.encoding.rewriter.normalise(term, self.host)
    }

    /// The disjunction of the conditions' normal forms. It is not rewritten itself, so each stays recognisable.
    pub fn any(&mut self, conditions: impl IntoIterator<Item = TermId>) -> Answer<TermId> {
        let normal: Vec<TermId> = conditions.into_iter().map(|condition| self.normal(condition)).try_collect()?;
        let terms = self.terms();
        let possible: Vec<TermId> = normal.into_iter().filter(|&it| terms.known(it) != Some(0)).unique().collect();
        if possible.contains(&TermId::TRUE) {
            return Ok(TermId::TRUE);
        }
        Ok(possible.into_iter().tree_reduce(|a, b| terms.make(Op::Or, &[a, b])).unwrap_or(TermId::FALSE))
    }

    /// A lowered condition, with what the layout of memory and the axioms of ranges add to it.
    pub fn in_layout(&mut self, condition: TermId) -> Answer<Vec<TermId>> {
        let Layout { places, apart, exhausted } = self.encoding.layout;
        let (places, apart, exhausted) = (self.normal(places)?, self.normal(apart)?, self.normal(exhausted)?);
        let axioms = self.encoding.rewriter.range_axioms(&[condition, places, apart, exhausted], self.host)?;
        let layout = [places, apart].into_iter().filter(|&it| it != TermId::TRUE);
        Ok([condition].into_iter().chain(layout).chain(axioms).collect())
    }

    /// Like `in_layout`, for a run that can be replayed: one in which every object has an address.
    pub fn in_address_space(&mut self, condition: TermId) -> Answer<Vec<TermId>> {
        let (mut conditions, exhausted) = (self.in_layout(condition)?, self.normal(self.encoding.layout.exhausted)?);
        conditions.extend((exhausted != TermId::FALSE).then(|| self.terms().make(Op::Not, &[exhausted])));
        Ok(conditions)
    }

    /// Can a check fail?
    pub fn formula(&mut self) -> Answer<Vec<TermId>> {
        self.encoding.interrupt.clone().map_or(Ok(()), Err)?;
        let failures: Vec<TermId> = self.encoding.obligations.checks.iter().map(|check| check.failure).collect();
        self.forget_idle_choices(&failures)?;
        let any_failure = self.any(failures)?;
        self.in_address_space(any_failure)
    }

    /// That objects lie apart is costly to say and seldom needed, so it is added only if there is a model without it.
    pub fn satisfy(&mut self, conditions: &[TermId]) -> Answer<Option<Model>> {
        let apart = self.normal(self.encoding.layout.apart)?;
        if apart != TermId::TRUE && conditions.contains(&apart) && !conditions.contains(&TermId::FALSE) {
            let anywhere: Vec<TermId> = conditions.iter().copied().filter(|&it| it != apart).collect();
            if self.inquiry.satisfy(&mut self.encoding.rewriter, &anywhere)?.is_none() {
                return Ok(None);
            }
        }
        self.inquiry.satisfy(&mut self.encoding.rewriter, conditions)
    }

    /// False under `--rules none`, which asks for the formula to go to the solver as it is.
    pub fn has_rules(&self) -> bool {
        let rules = &self.encoding.rewriter.rules;
        rules.ids().skip(MemoryTheory::lowerings().count()).any(|rule| rules.is_on(rule))
    }

    /// Which of these conditions are true in one run, if any can be.
    pub fn find_true(&mut self, conditions: &[TermId]) -> Answer<Option<Vec<bool>>> {
        let any = self.any(conditions.iter().copied())?;
        let question = self.in_layout(any)?;
        let Some(model) = self.satisfy(&question)? else { return Ok(None) };
        self.truth_in(&model, conditions).map(Some)
    }

    pub fn truth_in(&mut self, model: &Model, conditions: &[TermId]) -> Answer<Vec<bool>> {
        let roots: Vec<TermId> = conditions.iter().map(|&condition| self.normal(condition)).try_collect()?;
        let values = self.values_in(model, &roots, &FxHashMap::default());
        Ok(roots.iter().map(|root| !values[root].is_zero()).collect())
    }

    /// Of lowered terms and all below them. `instead` overrules the model.
    pub fn values_in(
        &self,
        model: &Model,
        roots: &[TermId],
        instead: &FxHashMap<TermId, Word>,
    ) -> FxHashMap<TermId, Word> {
        let terms = &self.encoding.rewriter.terms;
        let bytes: FxHashMap<_, _> = model.bytes.iter().map(|&(contents, at, byte)| ((contents, at), byte)).collect();
        let mut values: FxHashMap<TermId, Word> = model.variables.iter().cloned().collect();
        for term in terms.cone(roots.iter().copied()) {
            let node = &terms[term];
            let value = match node.op {
                _ if let Some(value) = instead.get(&term) => value.clone(),
                Op::Variable if node.width() == 0 || values.contains_key(&term) => continue,
                Op::Variable => Word::from_u64(node.width(), 0),
                Op::Constant => terms.value(term).expect("it is a constant"),
                Op::Read => {
                    let start = values[&node[1]].to_u64().expect("an offset has at most 64 bits");
                    let byte = |index| bytes.get(&(node[0], start.wrapping_add(index))).copied().unwrap_or(0);
                    let read: Vec<u8> = (0..node.parameter.into()).map(byte).collect();
                    Word::new(node.width(), BigUint::from_bytes_le(&read))
                }
                _ => apply(node, &node.operands().iter().map(|operand| values[operand].clone()).collect::<Vec<_>>()),
            };
            values.insert(term, value);
        }
        values
    }
}
