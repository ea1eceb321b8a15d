//! A check from text to report, with all that it made on the way.

use super::abstraction::{self, Original};
use super::limits::{AUTO_SECONDS, Deadline};
use super::questions::Questions;
use super::{Error, Report, Stats, Timings, Verdict, bounds, own_rules, wording};
use crate::encode::{Encoding, encode};
use crate::host::Host;
use crate::ilr::TermId;
use crate::inputs::Inputs;
use crate::library::{NoEntry, Program};
use crate::memory::{MemoryTheory, Strategy};
use crate::options::{Options, Unwind};
use crate::passes::witness::Abstraction;

pub(crate) struct Run {
    /// What was encoded. Under `--abstract-arrays` it has more instructions than the text, but the same lines.
    pub program: Program,
    pub original: Option<Original>,
    pub abstraction: Option<Abstraction>,
    pub encoding: Encoding,
    /// Rewritten and lowered: all can be true exactly when a check can fail. Empty if rewriting was interrupted.
    pub formula: Vec<TermId>,
    /// One for each of the report's violations.
    pub counterexamples: Vec<Inputs>,
    pub report: Report,
}

#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// Keep raw terms, their origins and the log of rewriting.
    pub record: bool,
    /// If not, the verdict is `unknown`.
    pub solve: bool,
}

/// A check at one bound.
pub(super) struct Attempt {
    pub encoding: Encoding,
    pub formula: Vec<TermId>,
    pub counterexamples: Vec<Inputs>,
    pub report: Report,
}

impl Run {
    pub fn new(ir: &str, options: &Options, extent: Extent, host: &dyn Host) -> Result<Self, Error> {
        let is_auto = options.unwind == Unwind::Auto;
        let host = &Deadline::new(host, options.timeout.or(is_auto.then_some(AUTO_SECONDS)));
        let start = host.now_ms();
        Strategy::validate(options).map_err(Error::Options)?;
        abstraction::validate(options)?;
        let (mut program, mut original) = (link(ir, options, host)?, None);
        bounds::validate_names(&program, options).map_err(Error::Options)?;
        let abstraction = abstraction::plan(ir, &program, options, host);
        let warnings: Vec<_> = abstraction.iter().flat_map(|it| abstraction::warnings(it, &program.module)).collect();
        if let Some(abstraction) = abstraction.as_ref().filter(|it| !it.is_empty()) {
            let (text, added) = abstraction.apply_within_lines(ir);
            let given = std::mem::replace(&mut program, link(&text, options, host)?);
            original = Some(Original::new(given, &mut program.module, &added));
        }
        let parse_ms = host.now_ms() - start;

        let at_bound = |unwind| Attempt::new(&program, original.as_ref(), options, unwind, extent, host);
        let attempt = match options.unwind {
            Unwind::Times(unwind) => at_bound(unwind)?,
            Unwind::Auto if extent.solve => bounds::search(at_bound, host)?,
            Unwind::Auto => return Err(Error::Options("give a bound: `--unwind auto` finds one by solving".into())),
        };
        let Attempt { encoding, formula, counterexamples, mut report } = attempt;
        report.stats.ms.parse = parse_ms;
        report.warnings.extend(warnings);
        Ok(Self { program, original, abstraction, encoding, formula, counterexamples, report })
    }

    /// The program that the counterexamples run.
    pub fn replayed_program(&self) -> &Program {
        self.original.as_ref().map_or(&self.program, |original| &original.program)
    }
}

pub(super) fn link(ir: &str, options: &Options, host: &dyn Host) -> Result<Program, Error> {
    Program::link(crate::ir::parse_for(options.target, ir, host)?, options)
        .map_err(|NoEntry { message, candidates }| Error::NoEntry { message, candidates })
}

impl Attempt {
    fn new(
        program: &Program,
        original: Option<&Original>,
        options: &Options,
        unwind: u32,
        extent: Extent,
        host: &Deadline,
    ) -> Result<Self, Error> {
        let start = host.now_ms();
        let rules = crate::prove::rule_set(MemoryTheory::lowerings(), options, host).map_err(Error::Options)?;
        let mut encoding = encode(program, options, unwind, rules, extent.record, host);
        let mut report = blank_report(program, options, unwind);
        report.stats.contexts = encoding.context_count;

        let mut questions = Questions::new(program, options, &mut encoding, &mut report, host);
        questions.original = original;
        let formula = questions.formula();
        questions.report.stats.ms.encode = host.now_ms() - start;
        let outcome = match &formula {
            Ok(formula) if extent.solve => questions.decide(formula),
            other => other.clone().map(|_| questions.give_up("the formula was not solved".into(), None)),
        };
        if let Err(interrupt) = outcome {
            questions.give_up(host.explain(interrupt), None);
        }
        let counterexamples = questions.finish();

        let formula = formula.unwrap_or_default();
        report.stats.terms = encoding.rewriter.terms.cone(formula.iter().copied()).len();
        report.assumed = wording::assumptions(program, options, &encoding);
        report.summary = wording::summary(&report);
        own_rules::account_for(&encoding.rewriter.rules, &mut report);
        Ok(Self { encoding, formula, counterexamples, report })
    }
}

pub(super) fn blank_report(program: &Program, options: &Options, unwind: u32) -> Report {
    let module = &program.module;
    let instructions = module.instructions.iter().filter(|it| !module.functions[it.function].library).count();
    Report {
        version: 1,
        verdict: Verdict::Unknown,
        summary: String::new(),
        reason: None,
        location: None,
        violations: Vec::new(),
        remedies: Vec::new(),
        model: None,
        warnings: Vec::new(),
        unsound: false,
        certified: false,
        certificate: None,
        checks: Vec::new(),
        bounds: Vec::new(),
        entry: module.functions[program.entry].name.clone(),
        unwind,
        poison: program.poison,
        checked: options.checks.iter().collect(),
        assumed: Vec::new(),
        allocates: program.allocates(),
        stubbed: program.stubbed.iter().map(|&id| module.functions[id].name.clone()).collect(),
        stats: Stats { instructions, ms: Timings::default(), ..Stats::default() },
    }
}
