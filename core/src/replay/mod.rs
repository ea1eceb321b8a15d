//! A concrete interpreter of the IR. It confirms each counterexample and gives the trace, and shares no arithmetic or
//! memory code with the encoder.

use crate::host::{Host, Interrupt};
use crate::inputs::{InputKey, Inputs, ScopeId};
use crate::ir::InstructionId;
use crate::library::Program;
use crate::options::{CheckKind, Options};

pub(crate) struct Replay {
    pub outcome: Outcome,
    /// The inputs that the run read, in order.
    pub inputs: Vec<ReadInput>,
    pub steps: usize,
}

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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReadInput {
    /// Of its first byte, if it is in memory.
    pub key: InputKey,
    pub name: String,
    pub value: String,
}

/// Runs the program from its start function, with no bound.
pub(crate) fn replay(_program: &Program, _inputs: &mut Inputs, _options: &Options, _host: &dyn Host) -> Replay {
    todo!()
}
