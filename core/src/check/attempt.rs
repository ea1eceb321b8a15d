//! A check at one bound, in one world.

use super::inquiry::Weakened;
use super::limits::Deadline;
use super::questions::{Findings, Questions};
use super::subject::{Subject, blank_report};
use super::verdict::Depth;
use super::{Error, Location, Reason, Remedy, Report, Verdict, locate, own_rules, wording};
use crate::encode::{CutReason, Encoding, Interleavings, Spender, World, encode};
use crate::host::Host;
use crate::ilr::TermId;
use crate::inputs::Counterexample;
use crate::inputs::Move;
use crate::limit::Limit;
use crate::memory::MemoryTheory;
use crate::options::Options;
use crate::solve::likely_gates;

pub(super) struct Attempt {
    pub encoding: Encoding,
    pub formula: Vec<TermId>,
    pub weakened: Option<Weakened>,
    pub counterexamples: Vec<Counterexample>,
    pub report: Report,
    pub findings: Findings,
}

#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// Keep raw terms, their origins and the log of rewriting.
    pub record: bool,
    /// If not, the verdict is `unknown`.
    pub solve: bool,
}

/// What all attempts of a run have in common.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub options: &'a Options,
    pub extent: Extent,
    pub host: &'a Deadline<'a>,
}

impl Questions<'_> {
    /// What has cost most of what ran out, in words and as a place.
    fn dearest(&self, limit: &Limit, formula: &[TermId]) -> Option<(String, Location)> {
        let (terms, module) = (&self.encoding.rewriter.terms, &self.program.module);
        let spender = match limit {
            Limit::Instructions(_) | Limit::EncodedTerms(_) | Limit::Terms(_) => {
                self.encoding.costs.dearest((0..terms.count()).map(|index| (TermId::new(index), 1)))?
            }
            Limit::Bits(_) | Limit::Gates(_) | Limit::Clauses(_) => {
                let cone = terms.cone(formula.iter().copied());
                self.encoding.costs.dearest(cone.into_iter().map(|term| (term, likely_gates(terms, term))))?
            }
            _ => return None,
        };
        let (prefix, instruction) = match spender {
            Spender::Loop(function, id) => (
                "the loop at ",
                self.program.analysis(function).loops.statement(module, &module.functions[function], id),
            ),
            Spender::Instruction(instruction) => ("", instruction),
        };
        let location = locate(module, instruction);
        Some((format!("{prefix}{}", location.in_words()), location))
    }
}

impl Attempt {
    /// The report has no summary yet.
    pub fn new(
        Setting { options, extent, host }: Setting,
        subject: &Subject,
        unwind: u32,
        world: World,
        depth: impl Fn(&Encoding) -> Depth,
    ) -> Result<Self, Error> {
        let program = &subject.program;
        let start = host.now_ms();
        let rules = crate::rules::rule_set(MemoryTheory::lowerings(), options, host).map_err(Error::Options)?;
        let mut encoding = encode(
            (program, &mut subject.sharing[usize::from(world.interleavings == Interleavings::Merged)].borrow_mut()),
            options,
            unwind,
            world,
            rules,
            extent.record,
            host,
        );
        if encoding.interrupt.is_none() {
            host.note_encoded();
        }
        let mut report = blank_report(program, options, unwind);
        report.stats.contexts = encoding.context_count;
        let depth = if extent.solve { depth(&encoding) } else { Depth::Nothing };

        let mut questions = Questions::new(program, options, &mut encoding, &mut report, host);
        questions.original = subject.original.as_ref();
        let mut formula = questions.formula();
        questions.report.stats.ms.encode = host.now_ms() - start;
        let outcome = match &mut formula {
            Ok(formula) => questions.decide(formula, depth),
            Err(interrupt) => Err(interrupt.clone()),
        };
        if let Err(interrupt) = outcome {
            questions.findings.interrupted = true;
            let (mut reason, mut location) = (host.explain(interrupt), None);
            if let Reason::Limit { limit, dearest } = &mut reason {
                (*dearest, location) = questions.dearest(limit, formula.as_deref().unwrap_or_default()).unzip();
            }
            questions.give_up(reason, location);
        }
        let (counterexamples, findings, weakened) = questions.finish();

        let formula = formula.unwrap_or_default();
        report.stats.terms = encoding.rewriter.terms.cone(formula.iter().copied()).len();
        report.assumed = wording::assumptions(program, options, &encoding);
        Ok(Self { encoding, formula, weakened, counterexamples, report, findings })
    }

    pub fn is_unsafe(&self) -> bool {
        self.report.verdict == Verdict::Unsafe
    }

    pub fn is_cut_by_switches(&self) -> bool {
        self.encoding.obligations.cuts.iter().any(|cut| matches!(cut.reason, CutReason::Switches { .. }))
    }

    /// Whether there is more to choose than which of two threads runs.
    pub fn has_many_moves(&self) -> bool {
        self.encoding.turns.iter().any(|turn| turn.sites.len() > 2 || matches!(turn.made, Move::Flush(_)))
    }

    /// Whether there is no verdict only for want of time or room.
    pub fn met_a_limit(&self) -> bool {
        self.findings.interrupted && !self.findings.can_fail
    }

    /// Takes the verdict back.
    pub fn withdraw(&mut self, reason: Reason, location: Option<Location>, remedies: Vec<Remedy>) {
        let report = &mut self.report;
        report.explain(Some(reason), location);
        (report.verdict, report.remedies) = (Verdict::Unknown, remedies);
        (report.certified, report.certificate, report.stats.steps) = (false, None, 0);
        report.violations.clear();
        report.common_inputs.clear();
        report.checks.clear();
        report.warnings.clear();
        self.counterexamples.clear();
    }

    pub fn summarised(mut self) -> Self {
        self.report.summary = wording::summary(&self.report);
        own_rules::account_for(&self.encoding.rewriter.rules, &mut self.report);
        self
    }
}
