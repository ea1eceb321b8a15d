//! An SMT-LIB script from text to report. A satisfiable one is `unsafe`, as a program whose failure it describes is.

use super::emit::question;
use super::inquiry::Inquiry;
use super::limits::Deadline;
use super::nothing_to_print;
use super::run::Script;
use super::{Emit, Error, Extent, Location, Problem, Reason, Report, Run, Verdict, own_rules};
use crate::host::Host;
use crate::ir::ParseError;
use crate::memory::Strategy;
use crate::options::{Options, Ranges};
use crate::smt::{self, Formula, Interpretation};
use crate::solve::{Certificate, Model};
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
        _ if run.formula.is_empty() => Err(nothing_to_print(run.report.reason.as_deref().unwrap_or_default())),
        Emit::Formula | Emit::Smt2 | Emit::Smt2Quantified | Emit::Dimacs => question(run, what, "satisfied if", host),
        _ => Err(nothing_to_print("a formula has only the stages `formula`, `smt2`, `smt2-quantified` and `dimacs`")),
    }
}

impl Run {
    pub fn of_formula(script: &str, options: &Options, extent: Extent, host: &dyn Host) -> Result<Self, Error> {
        let host = &Deadline::new(host, options.timeout);
        let start = host.now_ms();
        validate(options)?;
        let mut run = Self::unread(options, extent, host)?;
        (run.report.unwind, run.report.checked, run.report.model) = (0, Vec::new(), Some(Vec::new()));
        let read = Formula::read(script, &mut run.encoding.rewriter.terms, host);
        run.report.stats.ms.parse = host.now_ms() - start;

        let (outcome, location) = match read {
            Ok(formula) => {
                run.take_up(script, &formula);
                (run.answer(&formula, options, extent, host), None)
            }
            Err(smt::Problem::Malformed(error)) => return Err(error.into()),
            Err(smt::Problem::Interrupted(interrupt)) => (Err(host.explain(interrupt)), None),
            Err(smt::Problem::Unsupported(ParseError { message, line, file: unit, .. })) => {
                let location = Location { function: String::new(), file: None, line, column: 0, ir_line: line, unit };
                (Err(Reason::UnsupportedInFormula { line, construct: message }), Some(location))
            }
        };
        if let Err(reason) = outcome {
            (run.report.verdict, run.report.summary) = (Verdict::Unknown, format!("No answer: {reason}."));
            run.report.explain(Some(reason), location);
        }
        own_rules::account_for(&run.encoding.rewriter.rules, &mut run.report);
        Ok(run)
    }

    fn take_up(&mut self, script: &str, formula: &Formula) {
        let mut lines = Vec::new();
        if let Some(record) = &mut self.encoding.record {
            let line_ends: Vec<usize> = script.match_indices('\n').map(|(at, _)| at).collect();
            let line_of = |start| line_ends.partition_point(|&end| end < start) as u32 + 1;
            lines.extend(formula.origins.iter().map(|&(term, start)| (term, line_of(start))));
            record.names = formula.names.iter().rev().cloned().collect();
        }
        let conjunction = formula.conjunction(&mut self.encoding.rewriter.terms);
        self.problem = Problem::Script(Script { conjunction, lines });
    }

    fn answer(&mut self, formula: &Formula, options: &Options, extent: Extent, host: &Deadline) -> Result<(), Reason> {
        let (rewriter, report, start) = (&mut self.encoding.rewriter, &mut self.report, host.now_ms());
        let stopped = |interrupt| host.explain(interrupt);
        self.formula = formula.lower(rewriter, host).map_err(stopped)?;
        report.stats.terms = rewriter.terms.cone(self.formula.iter().copied()).len();
        report.stats.ms.encode = host.now_ms() - start;
        if !extent.solve {
            return Err(Reason::NotSolved);
        }

        let mut inquiry = Inquiry::new(options.tactics, host);
        let answer = inquiry.satisfy(rewriter, &self.formula);
        inquiry.count_into(&mut report.stats);
        let model = answer.map_err(stopped)?;
        (report.decided_by, self.weakened) = inquiry.take_account(&rewriter.rules);
        if let Some(model) = model {
            return self.report_model(formula, &model, host);
        }
        (report.verdict, report.summary) =
            (Verdict::Safe, "Unsatisfiable: no values make every assertion true.".into());
        if options.certify {
            certify(inquiry.solver.certify(&rewriter.terms, &self.formula, host).map_err(stopped)?, report)?;
        }
        Ok(())
    }

    fn report_model(&mut self, formula: &Formula, model: &Model, host: &Deadline) -> Result<(), Reason> {
        let (rewriter, report) = (&self.encoding.rewriter, &mut self.report);
        let interpretation = Interpretation::of(model, &rewriter.theory.arrays);
        if !interpretation.satisfies(formula, &rewriter.terms, host).map_err(|interrupt| host.explain(interrupt))? {
            return Err(Reason::WrongModel);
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

fn certify(certificate: Certificate, report: &mut Report) -> Result<(), Reason> {
    report.certified = matches!(certificate, Certificate::Checked { .. });
    report.certificate = Some(match certificate {
        Certificate::Checked { clauses, .. } => format!("A proof over {clauses} clauses was checked."),
        Certificate::NothingToSolve => "Simplification left nothing to solve, so there is no proof to check.".into(),
        Certificate::Refused(why) => return Err(Reason::ProofRefused { why }),
    });
    Ok(())
}

fn validate(options: &Options) -> Result<(), Error> {
    Strategy::validate(options).map_err(Error::Options)?;
    let option = match () {
        () if options.abstract_arrays => "the witness index",
        () if options.ranges == Ranges::Loops => "encoding sets and copies as loops",
        _ => return Ok(()),
    };
    Err(Error::Options(format!("{option} is about a program's loops, and a formula has none")))
}
