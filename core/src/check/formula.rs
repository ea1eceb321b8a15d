//! An SMT-LIB script from text to report. A satisfiable one is `unsafe`, as a program whose failure it describes is.

use super::emit::question;
use super::inquiry::Inquiry;
use super::limits::Deadline;
use super::nothing_to_print;
use super::run::Script;
use super::{Emit, Error, Extent, Location, Problem, Reason, Report, Run, Verdict, own_rules};
use super::{QueryResult, TermValue, Timings, Violation};
use crate::host::Host;
use crate::memory::Strategy;
use crate::options::{CheckKind, Options, Ranges};
use crate::smt::{self, Query, Question, Solution, Unsupported};
use crate::solve::Certificate;
use crate::source::FileId;
use itertools::Itertools;

const VALUES_IN_A_SENTENCE: usize = 4;
const LONGEST_VALUE_IN_A_SENTENCE: usize = 20;

/// Decides an SMT-LIB script over bit-vectors, arrays and functions. It is `unsafe`, with a model, if some `check-sat` is
/// sat, and `safe` if all are unsat.
pub fn check_formula(script: &str, options: &Options, host: &dyn Host) -> Result<Report, Error> {
    Ok(Run::of_formula(script, options, Extent { record: false, solve: true }, host)?.report)
}

/// Prints the first query of an SMT-LIB script as it is after rewriting.
pub fn emit_formula(script: &str, what: Emit, options: &Options, host: &dyn Host) -> Result<String, Error> {
    let run = Run::of_formula(script, &what.adapt(options), Extent { record: false, solve: false }, host)?;
    match what {
        _ if run.formula.is_empty() => Err(nothing_to_print(run.report.reason.as_deref().unwrap_or_default())),
        Emit::Formula | Emit::Smt2 | Emit::Smt2Quantified | Emit::Dimacs => question(run, what, "satisfied if", host),
        _ => Err(nothing_to_print("a formula has only the stages `formula`, `smt2`, `smt2-quantified` and `dimacs`")),
    }
}

impl Run {
    /// The run of the query that gives the verdict: the first that is sat, or else unknown, or else the first of all.
    pub fn of_formula(text: &str, options: &Options, extent: Extent, host: &dyn Host) -> Result<Self, Error> {
        let host = &Deadline::new(host, options.timeout);
        let start = host.now_ms();
        validate(options)?;
        let mut run = match smt::Script::read(text, host) {
            Ok((script, queries)) => {
                let parse_ms = host.now_ms() - start;
                let mut run = Self::ask_each(script, &queries, options, extent, host)?;
                run.report.stats.ms.parse = parse_ms;
                run
            }
            Err(problem) => {
                let (reason, mut run) = (reason_for(problem, host)?, Self::unasked(options, extent, host)?);
                run.give_up(reason);
                run
            }
        };
        own_rules::account_for(&run.encoding.rewriter.rules, &mut run.report);
        Ok(run)
    }

    fn unasked(options: &Options, extent: Extent, host: &Deadline) -> Result<Self, Error> {
        let mut run = Self::unread(options, extent, host)?;
        (run.report.unwind, run.report.checked, run.report.model) = (0, Vec::new(), Some(Vec::new()));
        Ok(run)
    }

    fn ask_each(
        mut script: smt::Script,
        queries: &[Query],
        options: &Options,
        extent: Extent,
        host: &Deadline,
    ) -> Result<Self, Error> {
        let (mut shown, mut results, mut ms, mut certified) =
            (None::<(Self, u32)>, Vec::new(), Timings::default(), true);
        for query in queries {
            // What a rewriter has learnt holds only under the assertions that it was given.
            let mut run = Self::unasked(options, extent, host)?;
            let mut result = run.ask(&mut script, query, options, extent, host)?;
            (ms, certified) = (ms.plus(run.report.stats.ms), certified && run.report.certified);
            let is_shown = shown.as_ref().is_none_or(|it| weight(result.verdict) > weight(it.0.report.verdict));
            if result.verdict == Verdict::Unsafe && (query.wants_model || is_shown && result.values.is_empty()) {
                result.model = run.report.model.clone();
            }
            if is_shown {
                shown = Some((run, query.line));
            }
            results.push(result);
        }
        let (mut run, line) = shown.expect("a script has a query");
        (run.report.queries, run.report.stats.ms, run.report.certified) = (results, ms, certified);
        let satisfied = run.report.queries.iter().filter(|it| it.verdict == Verdict::Unsafe);
        run.report.violations = satisfied.map(|query| violation_at(query.line)).collect();
        sum_up(&mut run.report, line);
        Ok(run)
    }

    fn ask(
        &mut self,
        script: &mut smt::Script,
        query: &Query,
        options: &Options,
        extent: Extent,
        host: &Deadline,
    ) -> Result<QueryResult, Error> {
        let start = host.now_ms();
        let outcome = match script.pose(query, &mut self.encoding.rewriter.terms, host) {
            Ok(mut question) => {
                self.take_up(&question);
                self.report.stats.ms.encode = host.now_ms() - start;
                self.answer(&mut question, options, extent, host)
            }
            Err(problem) => Err(reason_for(problem, host)?),
        };
        let values = match outcome {
            Ok(solution) => solution.map(|it| self.report_model(it)).unwrap_or_default(),
            Err(reason) => {
                self.give_up(reason);
                Vec::new()
            }
        };
        let (verdict, reason) = (self.report.verdict, self.report.reason.clone());
        Ok(QueryResult { line: query.line, verdict, reason, model: None, values })
    }

    fn give_up(&mut self, reason: Reason) {
        let location = if let Reason::UnsupportedInFormula { line, .. } = reason { Some(at(line)) } else { None };
        (self.report.verdict, self.report.summary) = (Verdict::Unknown, format!("No answer: {reason}."));
        self.report.explain(Some(reason), location);
    }

    fn take_up(&mut self, question: &Question) {
        let mut lines = Vec::new();
        if let Some(record) = &mut self.encoding.record {
            (lines, record.names) = (question.lines(), question.names().rev().collect());
        }
        let conjunction = question.conjunction(&mut self.encoding.rewriter.terms);
        self.problem = Problem::Script(Script { conjunction, lines });
    }

    /// `None` for unsat.
    fn answer(
        &mut self,
        question: &mut Question,
        options: &Options,
        extent: Extent,
        host: &Deadline,
    ) -> Result<Option<Solution>, Reason> {
        let (rewriter, report, start) = (&mut self.encoding.rewriter, &mut self.report, host.now_ms());
        let stopped = |interrupt| host.explain(interrupt);
        self.formula = question.lower(rewriter, host).map_err(stopped)?;
        report.stats.terms = rewriter.terms.cone(self.formula.iter().copied()).len();
        report.stats.ms.encode += host.now_ms() - start;
        if !extent.solve {
            return Err(Reason::NotSolved);
        }

        let mut inquiry = Inquiry::new(options, host);
        let answer = inquiry.satisfy(rewriter, &self.formula);
        inquiry.count_into(&mut report.stats);
        let model = answer.map_err(stopped)?;
        (report.decided_by, self.weakened) = inquiry.take_account(&rewriter.rules);
        if let Some(model) = model {
            let solution = question.solution(&model, rewriter, host).map_err(stopped)?;
            return solution
                .map(Some)
                .ok_or_else(|| question.left_out().cloned().map_or(Reason::WrongModel, unsupported));
        }
        (report.verdict, report.summary) =
            (Verdict::Safe, "Unsatisfiable: no values make every assertion true.".into());
        if options.certify {
            certify(inquiry.solver.certify(&rewriter.terms, &self.formula, host).map_err(stopped)?, report)?;
        }
        Ok(None)
    }

    /// Returns what `get-value` has asked for.
    fn report_model(&mut self, Solution { definitions, constants, values }: Solution) -> Vec<Vec<TermValue>> {
        let short = constants.iter().filter(|(_, value)| value.len() <= LONGEST_VALUE_IN_A_SENTENCE);
        self.report.summary =
            match short.take(VALUES_IN_A_SENTENCE).map(|(name, value)| format!("{name} = {value}")).join(", ") {
                listed if listed.is_empty() => "Satisfiable.".into(),
                listed => format!("Satisfiable, with {listed}."),
            };
        (self.report.verdict, self.report.model) = (Verdict::Unsafe, Some(definitions));
        let value =
            |(term, value): (_, Result<_, _>)| TermValue { term, reason: value.clone().err(), value: value.ok() };
        values.into_iter().map(|terms| terms.into_iter().map(value).collect()).collect()
    }
}

fn at(line: u32) -> Location {
    Location {
        function: String::new(),
        file: None,
        line,
        column: 0,
        ir_line: line,
        unit: FileId::FIRST,
        is_in_project: false,
    }
}

/// Evaluating the assertions is to a model what the replay is to a counterexample.
fn violation_at(line: u32) -> Violation {
    let (conditions, inputs, described, stdin, counters, when) = Default::default();
    let (kind, detail) = (CheckKind::Assertion, "evaluated in the model, every assertion is true".into());
    Violation {
        kind,
        location: at(line),
        detail,
        replayed: true,
        conditions,
        inputs,
        lists_only_changes: false,
        described,
        stdin,
        counters,
        when,
        preemptions: None,
        trace: Vec::new(),
        instruction: None,
    }
}

/// The heaviest answer is the script's.
fn weight(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Safe => 0,
        Verdict::Bounded | Verdict::Unknown => 1,
        Verdict::Unsafe => 2,
    }
}

/// Makes a report on the query at this line one on all of them.
fn sum_up(report: &mut Report, line: u32) {
    let (count, alike) =
        (report.queries.len(), report.queries.iter().filter(|it| it.verdict == report.verdict).count());
    if count > 1 && report.verdict == Verdict::Safe {
        report.summary = format!("Unsatisfiable, in each of {count} queries.");
        report
            .certificate
            .iter_mut()
            .for_each(|it| it.insert_str(0, "Each query was certified by itself. The first: "));
    } else if count > 1 {
        report.summary += &match alike {
            1 => format!(" That is the query at line {line}, one of {count}."),
            _ => format!(" That is the query at line {line}, the first of {alike} with this answer among {count}."),
        };
    }
}

fn reason_for(problem: smt::Problem, host: &Deadline) -> Result<Reason, Error> {
    match problem {
        smt::Problem::Malformed(error) => Err(error.into()),
        smt::Problem::Interrupted(interrupt) => Ok(host.explain(interrupt)),
        smt::Problem::Unsupported(what) => Ok(unsupported(what)),
    }
}

fn unsupported(Unsupported { line, construct }: Unsupported) -> Reason {
    Reason::UnsupportedInFormula { line, construct }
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
