//! The ways in which a run stops.

use super::value::Scalar;
use crate::host::Interrupt;
use crate::inputs::ScopeId;
use crate::ir::InstructionId;
use crate::limit::Limit;
use crate::options::CheckKind;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Outcome {
    Failed(Failure),
    /// Ended with no bug; says how, as in "an assumption does not hold".
    Ended(String),
    /// Reached something that is not modelled.
    Unsupported(String),
    Interrupted(Interrupt),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Failure {
    pub kind: CheckKind,
    /// In the user's code: inside a library model, the call that led there. For a leak, the allocation.
    pub instruction: InstructionId,
    pub scope: ScopeId,
    /// The particulars, as in "2147483647 + 1 does not fit in 32 bits".
    pub detail: String,
}

/// One execution of an instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Position {
    pub scope: ScopeId,
    pub instruction: InstructionId,
}

/// The access or free that failed.
#[derive(Clone, Debug)]
pub(super) struct Offence {
    pub pointer: Scalar,
    pub size: u64,
}

/// The error says why the run cannot go on.
pub(super) type Flow<T = ()> = Result<T, Box<Stop>>;

#[derive(Debug)]
pub(super) enum Stop {
    /// A check fails. The machine makes a `Failure` of it, and blames the current instruction unless `culprit` is given.
    Fault {
        kind: CheckKind,
        detail: String,
        offence: Option<Offence>,
        culprit: Option<Position>,
    },
    Other(Outcome),
}

pub(super) fn fail<T>(kind: CheckKind, detail: String) -> Flow<T> {
    Err(Box::new(Stop::Fault { kind, detail, offence: None, culprit: None }))
}

/// Fails over `size` bytes at a pointer.
pub(super) fn fail_at<T>(kind: CheckKind, detail: String, pointer: &Scalar, size: u64) -> Flow<T> {
    let offence = Some(Offence { pointer: pointer.clone(), size });
    Err(Box::new(Stop::Fault { kind, detail, offence, culprit: None }))
}

pub(super) fn unsupported<T>(construct: impl Into<String>) -> Flow<T> {
    Err(Box::new(Stop::Other(Outcome::Unsupported(construct.into()))))
}

pub(super) fn end<T>(how: impl Into<String>) -> Flow<T> {
    Err(Box::new(Stop::Other(Outcome::Ended(how.into()))))
}

pub(super) fn limit<T>(what: Limit) -> Flow<T> {
    Err(Box::new(Stop::Other(Outcome::Interrupted(Interrupt::Exceeded(what)))))
}
