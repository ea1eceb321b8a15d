//! `--unwind auto`.

use super::attempt::{Attempt, Setting};
use super::limits::Deadline;
use super::questions::Questions;
use super::reason::Caveat;
use super::worlds::Checker;
use super::{BoundResult, Error, Verdict};
use crate::arrange::Arrange;
use crate::host::Host;
use crate::options::Ranges;

/// For a bug that needs nothing to go wrong first, once one that does has been found.
const WORK_FOR_A_PLAINER_BUG: u64 = 2_000;

/// To find out how much lower the bound could be, beyond what its round took.
const WORK_FOR_A_LOWER_BOUND: u64 = 500;
/// From here on, a round that needs no clauses is followed by one at four times the bound. Such loops end by themselves,
/// so to go too far costs nothing.
const LONG_LOOP: u32 = 16;

pub(super) fn search(checker: &Checker, host: &Deadline) -> Result<Attempt, Error> {
    let mut best = smallest_deciding(|unwind| checker.at_bound(unwind), checker)?;
    if best.report.violations.first().is_some_and(|it| !it.conditions.is_empty())
        && !checker.setting.options.decides_every_check()
    {
        let plainer =
            host.within(WORK_FOR_A_PLAINER_BUG, || smallest_deciding(|it| checker.without_mishaps(it), checker))?;
        best = if plainer.is_unsafe() { plainer } else { best };
    }
    best.report.stats.ms = checker.time_taken();
    Ok(best)
}

/// Doubles the bound until it decides, then asks that round's formula for the smallest that does. If time or a limit
/// ends the search, the best answer so far stands.
fn smallest_deciding(at_bound: impl Fn(u32) -> Result<Attempt, Error>, checker: &Checker) -> Result<Attempt, Error> {
    let Setting { options, host, .. } = checker.setting;
    let is_cut_by_unwind = |it: &Attempt| {
        it.encoding.obligations.cuts.iter().any(|cut| cut.reason.is_by_unwind(it.report.unwind, options))
    };
    let mut tried = Vec::new();
    let mut attempt = |unwind| {
        let attempt = at_bound(unwind)?;
        let (stats, verdict) = (&attempt.report.stats, attempt.report.verdict);
        tried.push(BoundResult { unwind, verdict, terms: stats.terms, clauses: stats.clauses });
        Ok::<_, Error>(attempt)
    };
    let (mut best, mut too_small) = (attempt(0)?, 0);
    let mut round_began = host.work_done();
    while best.report.verdict == Verdict::Bounded && is_cut_by_unwind(&best) {
        too_small = best.report.unwind;
        let factor = if too_small >= LONG_LOOP && best.report.stats.clauses == 0 { 4 } else { 2 };
        let Some(unwind) = too_small.checked_mul(factor) else { break };
        round_began = host.work_done();
        let next = attempt(unwind.max(1))?;
        if next.met_a_limit() {
            let given_up = |reason| Caveat::SearchGivenUp { unwind: next.report.unwind, reason }.at(Vec::new());
            best.report.warnings.extend(next.report.cause.as_ref().map(given_up));
            break;
        }
        best = next;
    }
    let (verdict, deciding) = (best.report.verdict, best.report.unwind);
    if matches!(verdict, Verdict::Safe | Verdict::Unsafe) && deciding > too_small + 1 {
        let (work, mut report) = (WORK_FOR_A_LOWER_BOUND + host.work_done() - round_began, best.report.clone());
        let mut questions = Questions::new(checker.program(), options, &mut best.encoding, &mut report, host);
        let (least, deepest) =
            (host.within(work, || questions.least_bound(verdict, too_small)), questions.deepest_round());
        drop(questions);
        // If every loop has ended by itself, that bound would give the very same formula.
        if least >= deepest && !is_cut_by_unwind(&best) && options.ranges != Ranges::Loops {
            best.report.unwind = least;
        }
        let mut guess = least;
        while too_small < guess && guess < best.report.unwind && !host.should_stop() {
            let next = attempt(guess)?;
            if next.report.verdict == verdict {
                best = next
            } else {
                too_small = guess
            }
            guess = if best.report.unwind == least { least } else { too_small.midpoint(best.report.unwind) };
        }
    }
    if tried.iter().all(|it| it.unwind != best.report.unwind) {
        tried.last_mut().expect("there was a round").unwind = best.report.unwind;
    }
    tried.arrange_by_key(|result| result.unwind);
    best.report.bounds = tried;
    Ok(best)
}
