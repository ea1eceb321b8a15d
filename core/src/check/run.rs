//! A check from text to report, with all that it made on the way.

use super::abstraction::{self, Original};
use super::attempt::Attempt;
use super::limits::{AUTO_SECONDS, Deadline};
use super::worlds::Checker;
use super::{Error, Report, Stats, Timings, Verdict, bounds, wording};
use crate::encode::Encoding;
use crate::host::{Host, Interrupt, Stage};
use crate::ilr::TermId;
use crate::inputs::Inputs;
use crate::library::{NoEntry, Program};
use crate::memory::Strategy;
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

impl Run {
    pub fn new(ir: &str, options: &Options, extent: Extent, host: &dyn Host) -> Result<Self, Error> {
        let is_auto = options.unwind == Unwind::Auto;
        let host = &Deadline::new(host, options.timeout.or(is_auto.then_some(AUTO_SECONDS)));
        let start = host.now_ms();
        Strategy::validate(options).map_err(Error::Options)?;
        abstraction::validate(options)?;
        let (subject, abstraction) = match Subject::new(ir, options, host) {
            Err(Error::Parse(_)) if host.should_stop() => return Self::stopped_reading(options, extent, host),
            prepared => prepared?,
        };
        let parse_ms = host.now_ms() - start;
        let checker = Checker::new(ir, &subject, options, extent, host);
        let attempt = match options.unwind {
            Unwind::Times(unwind) => checker.at_bound(unwind)?,
            Unwind::Auto if extent.solve => bounds::search(&checker, host)?,
            Unwind::Auto => return Err(Error::Options("give a bound: `--unwind auto` finds one by solving".into())),
        };
        let (Attempt { encoding, formula, counterexamples, mut report, .. }, Subject { program, original }) =
            (attempt, subject);
        let given = original.as_ref().map_or(&program, |original| &original.program);
        report.stats.ms.parse = parse_ms;
        report.warnings.extend(abstraction.iter().flat_map(|it| abstraction::warnings(it, &given.module)));
        Ok(Self { program, original, abstraction, encoding, formula, counterexamples, report })
    }

    /// There is no program to show, so one that does nothing takes its place.
    fn stopped_reading(options: &Options, extent: Extent, host: &Deadline) -> Result<Self, Error> {
        let blank = Options { checks: options.checks, ..Options::default() };
        let mut run = Self::new("define void @main() { ret void }", &blank, Extent { solve: false, ..extent }, &())?;
        run.report.reason = Some(host.explain(Interrupt::Stopped(Stage::Parse)));
        (run.report.summary, run.report.stats) = (wording::summary(&run.report), Stats::default());
        run.formula.clear();
        Ok(run)
    }

    /// The program that the counterexamples run.
    pub fn replayed_program(&self) -> &Program {
        self.original.as_ref().map_or(&self.program, |original| &original.program)
    }
}

/// What is encoded, and what it was made from.
pub(super) struct Subject {
    pub program: Program,
    pub original: Option<Original>,
}

impl Subject {
    pub fn new(ir: &str, options: &Options, host: &dyn Host) -> Result<(Self, Option<Abstraction>), Error> {
        let (mut program, mut original) = (link(ir, options, host)?, None);
        bounds::validate_names(&program, options).map_err(Error::Options)?;
        let abstraction = abstraction::plan(ir, &program, options, host);
        if let Some(abstraction) = abstraction.as_ref().filter(|it| !it.is_empty()) {
            let (text, added) = abstraction.apply_within_lines(ir);
            // What the transformation adds must not be taken for a sign of an optimiser, or of none.
            let options = Options { poison: Some(program.poison), ..options.clone() };
            let given = std::mem::replace(&mut program, link(&text, &options, host)?);
            program.poison_is_unclear = given.poison_is_unclear;
            original = Some(Original::new(given, &mut program.module, &added));
        }
        Ok((Self { program, original }, abstraction))
    }
}

pub(super) fn link(ir: &str, options: &Options, host: &dyn Host) -> Result<Program, Error> {
    let mut module = crate::ir::parse_for(options.target, ir, host)?;
    module.debug.cites_ir = options.cites_ir;
    Program::link(module, options).map_err(|NoEntry { message, candidates }| Error::NoEntry { message, candidates })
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
