//! A check from text to report, with all that it made on the way.

use super::abstraction;
use super::attempt::{Attempt, Extent, Setting};
use super::inquiry::Weakened;
use super::limits::{AUTO_SECONDS, Deadline};
use super::proof::Induction;
use super::subject::Subject;
use super::worlds::Checker;
use super::{Error, Report, bounds};
use crate::analysis::Program;
use crate::encode::Encoding;
use crate::host::{Host, Interrupt, Stage};
use crate::ilr::TermId;
use crate::inputs::{Counterexample, Inputs};
use crate::memory::{MemoryTheory, Strategy};
use crate::options::{Options, Unwind};
use crate::rewrite::Rewriter;
use crate::transform::witness::Abstraction;
use itertools::Either;
use std::borrow::Cow;

/// What a run is about.
pub(crate) enum Problem {
    Program(Box<Subject>, Option<Abstraction>),
    Script(Script),
    /// Time ran out before the text had been read, or it is a script that cannot be solved.
    Unread,
}

/// What the views need of an SMT-LIB script.
pub(crate) struct Script {
    /// All its assertions, as they were written.
    pub conjunction: TermId,
    /// Where each term was written, if the run is recorded.
    pub lines: Vec<(TermId, u32)>,
}

pub(crate) struct Run {
    pub problem: Problem,
    pub encoding: Encoding,
    /// Rewritten and lowered: all can be true exactly when a check can fail. Empty if rewriting was interrupted.
    pub formula: Vec<TermId>,
    /// What the solver got in its place, if that was enough.
    pub weakened: Option<Weakened>,
    /// One for each of the report's violations.
    pub counterexamples: Vec<Counterexample>,
    /// One for each test of its coverage.
    pub tests: Vec<Inputs>,
    pub induction: Induction,
    pub report: Report,
}

impl Run {
    pub fn new(ir: &str, options: &Options, extent: Extent, host: &dyn Host) -> Result<Self, Error> {
        let is_auto = options.unwind == Unwind::Auto;
        let host = &Deadline::new(host, options.timeout.or(is_auto.then_some(AUTO_SECONDS)));
        let start = host.now_ms();
        Strategy::validate(options).map_err(Error::Options)?;
        abstraction::validate(options)?;
        let (subject, abstraction) = match Subject::new(ir, options, host) {
            Err(Error::Parse(_)) if host.should_stop() => {
                let report = Report::unanswered(host.explain(Interrupt::Stopped(Stage::Parse)), options);
                return Ok(Self { report, ..Self::unread(&Options::default(), extent, &())? });
            }
            prepared => prepared?,
        };
        let parse_ms = host.now_ms() - start;
        let checker = Checker::new(ir, &subject, Setting { options, extent, host });
        let attempt = match options.unwind {
            Unwind::Times(unwind) => checker.at_bound(unwind)?,
            Unwind::Auto if extent.solve => bounds::search(&checker, host)?,
            Unwind::Auto => return Err(Error::Options("give a bound: `auto` finds one by solving".into())),
        };
        let Attempt { encoding, formula, weakened, counterexamples, mut report, .. } = attempt;
        report.stats.ms.parse = parse_ms;
        report.warnings.extend(abstraction.iter().flat_map(|it| abstraction::warnings(it, &subject.given().module)));
        let problem = Problem::Program(Box::new(subject), abstraction);
        Ok(Self {
            problem,
            encoding,
            formula,
            weakened,
            counterexamples,
            tests: Vec::new(),
            induction: Induction::default(),
            report,
        })
    }

    /// With no terms yet.
    pub(super) fn unread(options: &Options, extent: Extent, host: &dyn Host) -> Result<Self, Error> {
        let mut theory = MemoryTheory::new(64, false);
        theory.strategy = Strategy::of(options, extent.record);
        let rules = crate::rules::rule_set(MemoryTheory::lowerings(), options, host).map_err(Error::Options)?;
        let encoding = Encoding {
            rewriter: Rewriter::new(rules, theory, extent.record),
            obligations: Default::default(),
            layout: Default::default(),
            sensitivity: Default::default(),
            inputs: Default::default(),
            pairing: Default::default(),
            trail: Default::default(),
            scopes: Default::default(),
            turns: Default::default(),
            assumed_functions: Default::default(),
            costs: Default::default(),
            called: Default::default(),
            context_count: 0,
            record: extent.record.then(Default::default),
            interrupt: None,
        };
        let (formula, counterexamples, report) = (Vec::new(), Vec::new(), Report::blank(options));
        Ok(Self {
            problem: Problem::Unread,
            encoding,
            formula,
            weakened: None,
            counterexamples,
            tests: Vec::new(),
            induction: Induction::default(),
            report,
        })
    }

    pub fn subject(&self) -> Option<&Subject> {
        if let Problem::Program(subject, _) = &self.problem { Some(subject) } else { None }
    }

    /// The program that the counterexamples run.
    pub fn replayed_program(&self) -> Option<&Program> {
        self.subject().map(Subject::given)
    }

    pub fn counterexample(&self, violation: usize) -> Option<(&Program, Cow<'_, Inputs>)> {
        self.replayed_program().zip(self.counterexamples.get(violation).map(Counterexample::inputs))
    }

    /// The run that the debugger shows: a counterexample, or if there is none, the one to induction.
    /// Its inputs may have to be put together, so that waits until they are asked for.
    pub fn traced(&self, violation: usize) -> Option<(&Program, impl FnOnce() -> Inputs)> {
        let found = self.replayed_program().zip(self.counterexamples.get(violation));
        let witness = self.induction.witness.as_ref();
        let (program, inputs) = match found {
            Some((program, counterexample)) => (program, Either::Left(counterexample)),
            None => witness.map(|(program, inputs)| (program, Either::Right(inputs)))?,
        };
        Some((program, move || inputs.either(|it| it.inputs().into_owned(), Inputs::clone)))
    }

    /// The raw terms of which one is true if a check fails, or if the script holds.
    pub fn failures(&self) -> Vec<TermId> {
        match &self.problem {
            Problem::Script(script) => vec![script.conjunction],
            _ => self.encoding.obligations.checks.iter().map(|check| check.failure).collect(),
        }
    }

    /// The conditions that the solver answered for.
    pub fn solved(&self) -> &[TermId] {
        self.weakened.as_ref().map_or(&self.formula, |weakened| &weakened.question)
    }
}
