//! A concrete interpreter of the IR. It confirms each counterexample and gives the trace, and shares no arithmetic or
//! memory code with the encoder.

mod access;
mod allocation;
mod arguments;
mod builtins;
mod calls;
mod compute;
mod conditions;
mod contents;
mod counters;
mod debugger;
mod description;
mod expressions;
mod float;
mod holders;
mod integer;
mod listing;
mod machine;
mod memory;
mod names;
mod native;
mod number;
mod operands;
mod parts;
mod promises;
mod rare_floats;
mod reads;
mod source_types;
mod spelling;
mod stack;
mod stdin;
mod text;
mod value;
mod variadic;
mod visits;

pub(crate) use counters::fails_at;
pub(crate) use debugger::Debugger;
pub(crate) use debugger::view;
pub(crate) use native::native_test;
pub(crate) use visits::{Visits, visits};

use crate::host::{Host, Interrupt};
use crate::inputs::{InputKey, Inputs, ScopeId};
use crate::ir::InstructionId;
use crate::library::Program;
use crate::options::{CheckKind, Options};

pub(crate) struct Replay {
    pub outcome: Outcome,
    /// The inputs that the run read, in order.
    pub inputs: Vec<ReadInput>,
    /// If it fails, the same as a person would give them, each with its value unless it is an event.
    pub described: Vec<(String, Option<String>)>,
    /// What was typed, as a string literal.
    pub stdin: Option<String>,
    /// Of the loops around the failure, as in `i = 7`.
    pub counters: Vec<String>,
    /// What went wrong around the program, as in "`malloc` at line 7 fails".
    pub conditions: Vec<String>,
    pub allocation_failed: bool,
    /// Whether a pointer that was never set had the address of an object.
    pub stray_found_object: bool,
    /// In the user's code.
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
pub(crate) fn replay(program: &Program, inputs: &mut Inputs, options: &Options, host: &dyn Host) -> Replay {
    let mut machine = machine::Machine::new(program, inputs, options);
    let outcome = machine.run(host);
    let inputs = machine.listed_inputs().into_iter().map(|listed| listed.input).collect();
    let described = if matches!(outcome, Outcome::Failed(_)) { machine.described_inputs() } else { Vec::new() };
    let (conditions, stray_found_object) = (machine.conditions(), machine.stray_found_object);
    Replay {
        counters: machine.counters_at(&outcome),
        outcome,
        inputs,
        described: described.into_iter().map(|input| (input.name, input.value)).collect(),
        stdin: machine.spell_stdin(),
        conditions,
        allocation_failed: machine.allocation_failed,
        stray_found_object,
        steps: machine.user_steps,
    }
}
