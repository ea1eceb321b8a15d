//! A check, told as CBMC tells it: a status for each property, and one conclusion.

use super::Command;
use crate::check::properties::{Properties, selection};
use crate::check::{CheckStatus, Error, Extent, Location, Reason, Report, Run, Verdict, Violation, outline};
use crate::host::Host;
use crate::options::{Options, Unwind};

/// With no bound, this one is tried first, and then four times as much each time.
const FIRST_BOUND: u32 = 8;
/// Once a property has failed, the others are not worth more than this.
const LAST_BOUND_AFTER_A_FAILURE: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Status {
    Success,
    Failure,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct PropertyResult {
    pub id: String,
    pub description: String,
    pub location: Location,
    pub status: Status,
    pub violation: Option<Violation>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Successful,
    Failed,
    Inconclusive(String),
}

#[derive(Clone, Debug)]
pub struct Results {
    pub properties: Vec<PropertyResult>,
    pub conclusion: Conclusion,
    pub notes: Vec<String>,
    pub report: Report,
}

pub fn verify(ir: &str, command: &Command, host: &dyn Host) -> Result<Results, Error> {
    let options = &command.options;
    let (run, is_cut_short) = run_to_the_end(ir, options, host)?;
    let report = &run.report;
    let is_bound = |reason: &Reason| !matches!(reason, Reason::Unsupported { .. } | Reason::NoBody { .. });
    let obstacle = report.cuts.iter().find(|cut| !is_bound(&cut.reason)).map(|cut| cut.reason.to_string());
    let obstacle = obstacle.or(report.reason.clone().filter(|_| report.verdict == Verdict::Unknown));
    let is_settled =
        obstacle.is_none() && !is_cut_short && (options.decides_every_check() || report.violations.is_empty());
    let unless_failed = if is_settled { Status::Success } else { Status::Unknown };
    let mut properties = of_checks(&run, options, unless_failed);

    let mut notes = Vec::new();
    for cut in report.cuts.iter().filter(|cut| is_bound(&cut.reason) && !(is_cut_short && cut.is_by_unwind)) {
        if !command.has_unwinding_assertions {
            notes.push(format!("runs beyond the bound are not checked: {}", cut.reason));
            continue;
        }
        let (id, description) = match &cut.reason {
            Reason::Loop { name, .. } => unwinding_assertion(name),
            Reason::LibraryLoop { function, .. } => unwinding_assertion(&format!("{function}.0")),
            Reason::Recursion { function, .. } => {
                (format!("{function}.recursion"), "recursion unwinding assertion".into())
            }
            other => (format!("{}.unwind", cut.location.function), other.to_string()),
        };
        let location = cut.location.clone();
        properties.push(PropertyResult { id, description, location, status: Status::Failure, violation: None });
    }
    if command.has_unwinding_assertions && options.unwind != Unwind::Auto && run.subject().is_some() {
        for it in outline(ir, options, host)?.loops {
            let (id, description) = unwinding_assertion(&it.id);
            if properties.iter().all(|known| known.id != id) {
                properties.push(PropertyResult {
                    id,
                    description,
                    location: it.location,
                    status: unless_failed,
                    violation: None,
                });
            }
        }
    }
    notes.extend(report.warnings.iter().map(|it| it.message.clone()));
    let conclusion = match obstacle {
        _ if properties.iter().any(|it| it.status == Status::Failure) => Conclusion::Failed,
        Some(reason) => Conclusion::Inconclusive(reason),
        None => Conclusion::Successful,
    };
    Ok(Results { properties, conclusion, notes, report: run.report })
}

/// The id and the description, for a loop such as `main.0`.
fn unwinding_assertion(name: &str) -> (String, String) {
    let (function, number) = name.rsplit_once('.').unwrap_or((name, "0"));
    (format!("{function}.unwind.{number}"), format!("unwinding assertion loop {number}"))
}

/// Also says whether the search for a bound was ended early, after a failure.
fn run_to_the_end(ir: &str, options: &Options, host: &dyn Host) -> Result<(Run, bool), Error> {
    let mut unwind = if let Unwind::Times(given) = options.unwind { given } else { FIRST_BOUND };
    loop {
        let bounded = Options { unwind: Unwind::Times(unwind), lists_cuts: true, ..options.clone() };
        let run = Run::with_extras(ir, &bounded, Extent { record: false, solve: true }, host)?;
        let is_open = options.unwind == Unwind::Auto && run.report.cuts.iter().any(|cut| cut.is_by_unwind);
        let is_covered = run.report.coverage.as_ref().is_some_and(|it| it.covered() == it.goals.len());
        if !is_open || is_covered || !run.report.violations.is_empty() && unwind >= LAST_BOUND_AFTER_A_FAILURE {
            return Ok((run, is_open));
        }
        unwind = unwind.saturating_mul(4);
    }
}

fn of_checks(run: &Run, options: &Options, unless_failed: Status) -> Vec<PropertyResult> {
    let Some(program) = run.replayed_program() else { return Vec::new() };
    let (mut properties, is_wanted, report) =
        (Properties::of(program, options), selection(program, options), &run.report);
    let failed = Vec::from_iter(
        report.violations.iter().filter_map(|it| Some((properties.find_or_add(it.instruction?, it.kind), it))),
    );
    let open = report.checks.iter().filter(|it| it.status == CheckStatus::Undecided);
    let open = Vec::from_iter(open.filter_map(|it| Some(properties.find_or_add(it.instruction?, it.kind))));
    let results = properties.all.into_iter().enumerate().filter_map(|(index, it)| {
        let violation = failed.iter().find(|it| it.0 == index).map(|it| it.1.clone());
        let status = match violation {
            Some(_) => Status::Failure,
            None if !is_wanted(it.instruction, it.kind) => return None,
            None if open.contains(&index) => Status::Unknown,
            None => unless_failed,
        };
        Some(PropertyResult { id: it.id, description: it.description, location: it.location, status, violation })
    });
    results.collect()
}
