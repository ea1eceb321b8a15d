//! An SMT-LIB script from text to report. A satisfiable one is `unsafe`, as a program whose failure it describes is.

use super::emit::{nothing, question};
use super::limits::Deadline;
use super::run::{blank_report, link};
use super::{Emit, Error, Extent, Location, Report, Run, Verdict, own_rules};
use crate::encode::{Check, Encoding, InputVariables, Obligations, Origin, Record};
use crate::host::{Host, Interrupt};
use crate::ilr::TermId;
use crate::inputs::{ScopeId, Scopes};
use crate::ir::{InstructionId, ParseError};
use crate::memory::{MemoryTheory, Strategy};
use crate::options::{CheckKind, Options, Ranges};
use crate::rewrite::Rewriter;
use crate::smt::{Formula, Interpretation, Problem};
use crate::solve::{Certificate, Solver};
use itertools::Itertools;

const VALUES_IN_A_SENTENCE: usize = 4;
const LONGEST_VALUE_IN_A_SENTENCE: usize = 20;

/// Decides an SMT-LIB script in QF_BV or QF_ABV: `unsafe` stands for sat and comes with a model, `safe` for unsat.
pub fn check_formula(script: &str, options: &Options, host: &dyn Host) -> Result<Report, Error> {
    Ok(Run::of_formula(script, options, Extent { record: false, solve: true }, host)?.report)
}

/// Prints an SMT-LIB script as it is after rewriting.
pub fn emit_formula(script: &str, what: Emit, options: &Options, host: &dyn Host) -> Result<String, Error> {
    let run = Run::of_formula(script, &what.adapt(options), Extent { record: false, solve: false }, host)?;
    match what {
        _ if run.formula.is_empty() => Err(nothing(run.report.reason.as_deref().unwrap_or_default())),
        Emit::Formula | Emit::Smt2 | Emit::Smt2Quantified | Emit::Dimacs => question(run, what, "satisfied if", host),
        _ => Err(nothing("a formula has only the stages `formula`, `smt2`, `smt2-quantified` and `dimacs`")),
    }
}

impl Run {
    pub fn of_formula(script: &str, options: &Options, extent: Extent, host: &dyn Host) -> Result<Self, Error> {
        let host = &Deadline::new(host, options.timeout);
        let start = host.now_ms();
        validate(options)?;
        let mut theory = MemoryTheory::new(64, false);
        theory.strategy = Strategy::of(options, extent.record);
        let rules = crate::prove::rule_set(MemoryTheory::lowerings(), options, host).map_err(Error::Options)?;
        let mut rewriter = Rewriter::new(rules, theory, extent.record);
        let read = Formula::read(script, &mut rewriter.terms, host);
        let mut run = Self::blank(rewriter, if extent.record { script.lines().count() } else { 0 })?;
        run.report.stats.ms.parse = host.now_ms() - start;

        let outcome = match read {
            Ok(formula) => {
                run.encoding.record = extent.record.then(|| run.record(script, &formula));
                run.answer(&formula, options, extent, host).map_err(|interrupt| host.explain(interrupt))
            }
            Err(Problem::Malformed(error)) => return Err(error.into()),
            Err(Problem::Interrupted(interrupt)) => Err(host.explain(interrupt)),
            Err(Problem::Unsupported(ParseError { message, line, .. })) => {
                run.report.location =
                    Some(Location { function: String::new(), file: None, line, column: 0, ir_line: line });
                Err(format!("line {line} has what Unspool cannot solve: {message}"))
            }
        };
        if let Err(reason) = outcome {
            (run.report.verdict, run.report.summary) = (Verdict::Unknown, format!("No answer: {reason}."));
            run.report.reason = Some(reason);
            run.encoding.record = run.encoding.record.or(extent.record.then(Record::default));
        }
        own_rules::account_for(&run.encoding.rewriter.rules, &mut run.report);
        Ok(run)
    }

    /// The views find a term's line through an instruction, so the program has one that does nothing on each line.
    fn blank(rewriter: Rewriter<MemoryTheory>, lines: usize) -> Result<Self, Error> {
        let options = Options::default();
        let program =
            link(&format!("define void @formula() {{ {}ret void }}", "fence seq_cst\n".repeat(lines)), &options, &())?;
        let mut report = blank_report(&program, &options, 0);
        (report.entry, report.checked, report.stats.instructions) = (String::new(), Vec::new(), 0);
        report.model = Some(Vec::new());
        let encoding = Encoding {
            rewriter,
            obligations: Obligations::default(),
            layout: Default::default(),
            sensitivity: Default::default(),
            inputs: InputVariables::default(),
            scopes: Scopes::default(),
            assumed_functions: Default::default(),
            context_count: 0,
            record: None,
            interrupt: None,
        };
        let (formula, counterexamples) = (Vec::new(), Vec::new());
        Ok(Self { program, original: None, abstraction: None, encoding, formula, counterexamples, report })
    }

    fn record(&self, script: &str, formula: &Formula) -> Record {
        let line_ends: Vec<usize> = script.match_indices('\n').map(|(at, _)| at).collect();
        let origin = |start| Origin {
            scope: ScopeId::ROOT,
            instruction: InstructionId::new(line_ends.partition_point(|&end| end < start)),
        };
        let mut record = Record::default();
        record.origins = formula.origins.iter().map(|&(term, start)| (term, origin(start))).collect();
        record.names = formula.names.iter().rev().cloned().collect();
        record
    }

    fn answer(
        &mut self,
        formula: &Formula,
        options: &Options,
        extent: Extent,
        host: &Deadline,
    ) -> Result<(), Interrupt> {
        let (rewriter, report, start) = (&mut self.encoding.rewriter, &mut self.report, host.now_ms());
        let failure = formula.conjunction(&mut rewriter.terms);
        let mut origins = self.encoding.record.iter().flat_map(|record| &record.origins);
        let instruction = origins.next_back().map_or(InstructionId(0), |(_, origin)| origin.instruction);
        let check = Check { kind: CheckKind::Assertion, instruction, guard: TermId::TRUE, failure };
        self.encoding.obligations.checks.push(check);
        self.formula = formula.lower(rewriter, host)?;
        let terms = &rewriter.terms;
        report.stats.terms = terms.cone(self.formula.iter().copied()).len();
        report.stats.ms.encode = host.now_ms() - start;
        if !extent.solve {
            return Err(Interrupt::Limit("the formula was not solved".into()));
        }

        let mut solver = Solver::new(options.tactics);
        let answer = solver.satisfy(terms, &self.formula, host);
        let (stats, work) = (&mut report.stats, solver.stats());
        (stats.gates, stats.variables, stats.clauses) = (work.gates, work.variables, work.clauses);
        (stats.ms.blast, stats.ms.solve) = (work.blast_ms, work.solve_ms);
        let Some(model) = answer? else {
            (report.verdict, report.summary) =
                (Verdict::Safe, "Unsatisfiable: no values make every assertion true.".into());
            return if options.certify { certify(solver.certify(terms, &self.formula, host)?, report) } else { Ok(()) };
        };
        let interpretation = Interpretation::of(&model, &rewriter.theory.arrays);
        if !interpretation.satisfies(formula, terms, host)? {
            return Err(Interrupt::Limit("the solver found a model, but the formula as written is false in it".into()));
        }
        let values: Vec<_> = formula.declarations.iter().map(|it| (it, interpretation.write(it))).collect();
        let short = values.iter().filter(|(_, value)| value.len() <= LONGEST_VALUE_IN_A_SENTENCE);
        report.summary =
            match short.take(VALUES_IN_A_SENTENCE).map(|(it, value)| format!("{} = {value}", it.name)).join(", ") {
                listed if listed.is_empty() => "Satisfiable.".into(),
                listed => format!("Satisfiable, with {listed}."),
            };
        let definitions =
            values.iter().map(|(it, value)| format!("(define-fun {} () {} {value})", it.name, it.value.sort));
        (report.verdict, report.model) = (Verdict::Unsafe, Some(definitions.collect()));
        Ok(())
    }
}

fn certify(certificate: Certificate, report: &mut Report) -> Result<(), Interrupt> {
    report.certified = matches!(certificate, Certificate::Checked { .. });
    report.certificate = Some(match certificate {
        Certificate::Checked { clauses, .. } => format!("A proof over {clauses} clauses was checked."),
        Certificate::NothingToSolve => "Simplification left nothing to solve, so there is no proof to check.".into(),
        Certificate::Refused(why) => {
            return Err(Interrupt::Limit(format!(
                "the solver's proof was refused, which is a fault in Unspool: {why}"
            )));
        }
    });
    Ok(())
}

fn validate(options: &Options) -> Result<(), Error> {
    Strategy::validate(options).map_err(Error::Options)?;
    let option = match () {
        () if options.abstract_arrays => "--abstract-arrays",
        () if options.ranges == Ranges::Loops => "--ranges loops",
        _ => return Ok(()),
    };
    Err(Error::Options(format!("{option} is about a program's loops, and a formula has none")))
}
