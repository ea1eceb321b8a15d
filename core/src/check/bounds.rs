//! `--unwind auto`.

use super::attempt::{Attempt, Setting};
use super::limits::Deadline;
use super::reason::Caveat;
use super::worlds::Checker;
use super::{BoundResult, Error, Verdict};
use crate::arrange::Arrange;
use crate::host::Host;

/// For a bug that needs nothing to go wrong first, once one that does has been found.
const WORK_FOR_A_PLAINER_BUG: u64 = 2_000;

pub(super) fn search(checker: &Checker, host: &Deadline) -> Result<Attempt, Error> {
    let mut best = smallest_deciding(|unwind| checker.at_bound(unwind), checker.setting)?;
    if best.report.violations.first().is_some_and(|it| !it.conditions.is_empty())
        && !checker.setting.options.decides_every_check()
    {
        let plainer = host
            .within(WORK_FOR_A_PLAINER_BUG, || smallest_deciding(|it| checker.without_mishaps(it), checker.setting))?;
        best = if plainer.is_unsafe() { plainer } else { best };
    }
    best.report.stats.ms = checker.time_taken();
    Ok(best)
}

/// Doubles the bound until it decides, then halves the gap to find the smallest that does. If time or a limit ends
/// the search, the best answer so far stands.
fn smallest_deciding(at_bound: impl Fn(u32) -> Result<Attempt, Error>, setting: Setting) -> Result<Attempt, Error> {
    let Setting { options, host, .. } = setting;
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
    while best.report.verdict == Verdict::Bounded && is_cut_by_unwind(&best) {
        too_small = best.report.unwind;
        let Some(unwind) = too_small.checked_mul(2) else { break };
        let next = attempt(unwind.max(1))?;
        if next.met_a_limit() {
            let given_up = |reason| Caveat::SearchGivenUp { unwind: next.report.unwind, reason }.at(Vec::new());
            best.report.warnings.extend(next.report.cause.as_ref().map(given_up));
            break;
        }
        best = next;
    }
    while matches!(best.report.verdict, Verdict::Safe | Verdict::Unsafe)
        && best.report.unwind > too_small + 1
        && !host.should_stop()
    {
        let middle = too_small.midpoint(best.report.unwind);
        let next = attempt(middle)?;
        if next.report.verdict == best.report.verdict { best = next } else { too_small = middle }
    }
    tried.arrange_by_key(|result| result.unwind);
    best.report.bounds = tried;
    Ok(best)
}
