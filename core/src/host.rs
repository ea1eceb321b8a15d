//! What the core needs from whoever runs it: a clock, somewhere to report progress, and word to stop.

use crate::limit::Limit;
use serde::{Deserialize, Serialize};

/// The surroundings of a check. `()` is a host with no clock that never stops anything.
pub trait Host {
    /// Milliseconds since any fixed moment.
    fn now_ms(&self) -> f64;

    /// Polled many times a second in every stage; once true, the verdict is `unknown`.
    fn should_stop(&self) -> bool {
        false
    }

    /// Called often: throttle before drawing.
    fn progress(&self, _progress: Progress) {}

    /// One that is to answer in place of varisat.
    fn other_solver(&self) -> Option<&dyn OtherSolver> {
        None
    }
}

pub trait OtherSolver {
    fn name(&self) -> &str;

    fn input(&self) -> SolverInput;

    /// What it prints, or how it failed, as in "ended with signal 11". `None` if `host` has stopped it.
    fn run(&self, question: &str, host: &dyn Host) -> Option<Result<String, String>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolverInput {
    Dimacs,
    SmtLib,
}

impl Host for () {
    fn now_ms(&self) -> f64 {
        0.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Stage {
    /// The host's own part, which the core never reports.
    Compile,
    Parse,
    Encode,
    BitBlast,
    Solve,
    Replay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    pub stage: Stage,
    /// Work done in this stage: bytes, terms, gates, learned clauses or steps.
    pub done: u64,
}

/// Why a stage gave up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Interrupt {
    #[error("the check was stopped in the {0} stage")]
    Stopped(Stage),
    #[error("{0}")]
    Exceeded(Limit),
    #[error("`{solver}` {how}")]
    SolverFailed { solver: String, how: String },
}

/// Reports progress and asks whether to go on.
pub(crate) fn poll(host: &dyn Host, stage: Stage, done: usize) -> Result<(), Interrupt> {
    host.progress(Progress { stage, done: done as u64 });
    if host.should_stop() { Err(Interrupt::Stopped(stage)) } else { Ok(()) }
}
