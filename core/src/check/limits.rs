//! Hosts that stop a check, or one question in it, sooner than the real host would.

use super::Reason;
use crate::host::{Host, Interrupt, OtherSolver, Progress};
use std::cell::Cell;

/// The time limit of `--unwind auto` when none is given.
pub(super) const AUTO_SECONDS: f64 = 60.0;

pub(super) struct Deadline<'a> {
    host: &'a dyn Host,
    end_ms: Option<f64>,
    /// A measure of work done that is the same on every machine.
    polls: Cell<u64>,
    /// When the question being asked has to give way.
    last_poll: Cell<u64>,
    /// What that becomes once a formula has been made.
    last_poll_if_encoded: Cell<Option<u64>>,
}

impl<'a> Deadline<'a> {
    pub fn new(host: &'a dyn Host, seconds: Option<f64>) -> Self {
        let end_ms = seconds.map(|seconds| host.now_ms() + seconds * 1000.0);
        Self {
            host,
            end_ms,
            polls: Cell::new(0),
            last_poll: Cell::new(u64::MAX),
            last_poll_if_encoded: Cell::new(None),
        }
    }

    fn has_passed(&self) -> bool {
        self.end_ms.is_some_and(|end| self.now_ms() >= end)
    }

    pub fn work_done(&self) -> u64 {
        self.polls.get()
    }

    /// Runs something that the verdict does not need, stopping it after this much work.
    pub fn within<T>(&self, work: u64, optional: impl FnOnce() -> T) -> T {
        let before = self.last_poll.replace(self.last_poll.get().min(self.polls.get().saturating_add(work)));
        let result = optional();
        self.last_poll.set(before);
        result
    }

    /// The same, and whether it was stopped for that reason alone.
    pub fn within_or_not<T>(&self, work: u64, optional: impl FnOnce() -> T) -> (T, bool) {
        let allowed = self.work_done().saturating_add(work);
        (self.within(work, optional), self.work_done() > allowed && !self.should_stop())
    }

    /// The same, with further work for an attempt that has its formula by then.
    pub fn to_encode_within<T>(&self, work: u64, further: u64, attempt: impl FnOnce() -> T) -> (T, bool) {
        let last_poll = self.work_done().saturating_add(work).saturating_add(further);
        self.last_poll_if_encoded.set(Some(last_poll.min(self.last_poll.get())));
        let result = self.within_or_not(work, attempt);
        self.last_poll_if_encoded.set(None);
        result
    }

    pub fn note_encoded(&self) {
        self.last_poll.set(self.last_poll_if_encoded.take().unwrap_or(self.last_poll.get()));
    }

    pub fn explain(&self, interrupt: Interrupt) -> Reason {
        match interrupt {
            Interrupt::Exceeded(limit) => Reason::Limit { limit, dearest: None },
            Interrupt::SolverFailed { solver, how } => Reason::SolverFailed { solver, how },
            // The command line starts its clock before it compiles, so it may be the first to stop.
            Interrupt::Stopped(stage) if self.end_ms.is_some() => Reason::Timeout { stage },
            Interrupt::Stopped(stage) => Reason::Stopped { stage },
        }
    }
}

impl Host for Deadline<'_> {
    fn now_ms(&self) -> f64 {
        self.host.now_ms()
    }

    fn should_stop(&self) -> bool {
        self.polls.set(self.polls.get() + 1);
        self.polls.get() > self.last_poll.get() || self.has_passed() || self.host.should_stop()
    }

    fn progress(&self, progress: Progress) {
        self.host.progress(progress);
    }

    fn other_solver(&self) -> Option<&dyn OtherSolver> {
        self.host.other_solver()
    }
}
