//! The search among the interleavings of threads. Covering them all is the only way to `safe`, but a bug most often needs
//! few switches, and those are far fewer. So the ways take turns, with more work allowed each time round.

use super::Error;
use super::attempt::Attempt;
use super::limits::Deadline;
use super::reason::{Caveat, Reason, Verdict};
use crate::encode::Interleavings;
use crate::host::Host;

const FIRST_WORK: u64 = 150;
const GROWTH: u64 = 4;
/// To find a run with fewer pre-emptions, beyond as much again as the first one took, and in all.
const WORK_FOR_A_SIMPLER_RUN: u64 = 300;
const MOST_WORK_FOR_A_SIMPLER_RUN: u64 = 2_000;

pub(super) struct Search<'a> {
    pub attempt: &'a dyn Fn(Interleavings) -> Result<Attempt, Error>,
    pub host: &'a Deadline<'a>,
}

/// How far one way has got.
#[derive(Clone, Copy)]
struct Ladder {
    way: fn(u32) -> Interleavings,
    next: u32,
    /// The next step does not fit a limit.
    is_spent: bool,
}

/// Whether no other way could improve on a verdict that is not `unsafe`.
fn is_final(interleavings: Interleavings, verdict: Verdict) -> bool {
    match interleavings {
        Interleavings::Asked => true,
        // What merging has blurred may be plain to another way.
        Interleavings::Merged => verdict != Verdict::Unknown,
        Interleavings::Switches(_) => verdict == Verdict::Safe,
        Interleavings::Delays(_) => false,
    }
}

/// Between two threads a delay is a switch. A further one may only start after a few.
fn repeats_switches(interleavings: Interleavings, attempt: &Attempt) -> bool {
    matches!(interleavings, Interleavings::Delays(2..)) && !attempt.has_many_moves()
}

impl Search<'_> {
    pub fn run(&self) -> Result<Attempt, Error> {
        let ways: [fn(u32) -> Interleavings; 4] =
            [|_| Interleavings::Asked, Interleavings::Delays, Interleavings::Switches, |_| Interleavings::Merged];
        let mut ladders = ways.map(|way| Ladder { way, next: 0, is_spent: false });
        let (mut work, mut covered, mut refusal) = (FIRST_WORK, None::<(u32, Attempt)>, None);
        while !ladders.iter().all(|ladder| ladder.is_spent) && (refusal.is_none() || !self.host.should_stop()) {
            for (place, ladder) in ladders.iter_mut().enumerate() {
                let end = self.host.work_done() + if place == 0 { work } else { work / 2 };
                while !ladder.is_spent && self.host.work_done() < end {
                    let interleavings = (ladder.way)(ladder.next);
                    // A formula of all schedules that fits is likely to settle it, so it gets the next round's work now.
                    let further = if place == 0 { work.saturating_mul(GROWTH - 1) } else { 0 };
                    let attempt = || (self.attempt)(interleavings);
                    let (attempt, wants_more) =
                        self.host.to_encode_within(end - self.host.work_done(), further, attempt);
                    let attempt = attempt?;
                    match attempt.report.verdict {
                        Verdict::Unsafe => return self.simplest(attempt, covered.map_or(0, |it| it.0 + 1)),
                        _ if attempt.findings.interrupted && wants_more => break,
                        _ if attempt.findings.interrupted => (ladder.is_spent, refusal) = (true, Some(attempt)),
                        verdict if is_final(interleavings, verdict) => return Ok(attempt),
                        _ => {
                            // Once nothing was left out, going further would find nothing new.
                            ladder.is_spent =
                                !attempt.is_cut_by_switches() || repeats_switches(interleavings, &attempt);
                            ladder.next += 1;
                            if let Interleavings::Switches(most) = interleavings {
                                covered = Some((most, attempt));
                            }
                        }
                    }
                }
            }
            work = work.saturating_mul(GROWTH);
        }
        let refusal = refusal.expect("only a refusal ends the search for all");
        let Some((covered, mut attempt)) = covered else { return Ok(refusal) };
        let given_up = |reason: &Reason| Caveat::SwitchesGivenUp { covered, reason }.at(Vec::new());
        attempt
            .report
            .warnings
            .extend(refusal.report.cause.as_ref().filter(|_| attempt.is_cut_by_switches()).map(given_up));
        Ok(attempt)
    }

    /// No run with fewer than `least` pre-emptions fails.
    fn simplest(&self, found: Attempt, least: u32) -> Result<Attempt, Error> {
        let violation = &found.report.violations[0];
        let (most, needs_mishap) = (violation.preemptions.unwrap_or(0), !violation.conditions.is_empty());
        let work = MOST_WORK_FOR_A_SIMPLER_RUN.min(WORK_FOR_A_SIMPLER_RUN + self.host.work_done());
        let simpler = self.host.within(work, || {
            for switches in least..most {
                let attempt = (self.attempt)(Interleavings::Switches(switches))?;
                let is_as_plain =
                    attempt.report.violations.first().is_some_and(|it| needs_mishap || it.conditions.is_empty());
                if is_as_plain || attempt.findings.interrupted {
                    return Ok(is_as_plain.then_some(attempt));
                }
            }
            Ok::<_, Error>(None)
        });
        Ok(simpler?.unwrap_or(found))
    }
}
