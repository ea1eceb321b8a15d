//! What a finished run comes to.

use super::counters::counters_at;
use super::description::described_inputs;
use super::listing::{ReadInput, listed_inputs};
use super::machine::{Machine, State};
use super::outcome::Outcome;
use crate::analysis::Program;
use crate::host::Host;
use crate::inputs::Inputs;
use crate::options::Options;

pub(crate) struct Replay {
    pub outcome: Outcome,
    /// The inputs that the run read, in order.
    pub inputs: Vec<ReadInput>,
    /// If it fails, the same as a person would give them, each with its value unless it is an event.
    pub described: Vec<(String, Option<String>)>,
    /// Whether those two leave out what is as in the common run.
    pub lists_only_changes: bool,
    /// What was typed, as a string literal.
    pub stdin: Option<String>,
    /// Of the loops around the failure, as in `i = 7`.
    pub counters: Vec<String>,
    /// What went wrong around the program, as in "`malloc` at line 7 fails".
    pub conditions: Vec<String>,
    pub allocation_failed: bool,
    /// Whether a pointer that was never set had the address of an object.
    pub stray_found_object: bool,
    /// If a thread has been started, how often one was left that could have gone on.
    pub preemptions: Option<u32>,
    /// In the user's code.
    pub steps: usize,
}

impl Replay {
    pub(super) fn without_inputs(machine: &Machine, outcome: Outcome) -> Self {
        let (code, mishaps) = (&machine.code, machine.mishaps());
        let State { stack, memory, threads, .. } = machine.state();
        Self {
            counters: counters_at(code, stack, memory, &outcome),
            outcome,
            inputs: Vec::new(),
            described: Vec::new(),
            lists_only_changes: false,
            stdin: machine.stdin().spell(),
            conditions: mishaps.conditions(code, memory),
            allocation_failed: mishaps.allocation_failed,
            stray_found_object: mishaps.stray_found_object,
            preemptions: (threads.all.len() > 1).then_some(threads.preemptions),
            steps: stack.user_steps(),
        }
    }

    /// Whether both fail the same check at the same instruction.
    pub fn fails_like(&self, other: &Self) -> bool {
        matches!((&self.outcome, &other.outcome), (Outcome::Failed(ours), Outcome::Failed(theirs))
            if (ours.instruction, ours.kind) == (theirs.instruction, theirs.kind))
    }
}

/// Runs the program from its start function, with no bound.
pub(crate) fn replay(program: &Program, inputs: &mut Inputs, options: &Options, host: &dyn Host) -> Replay {
    let mut machine = Machine::new(program, inputs, options);
    let outcome = machine.run(host);
    let (code, reads) = (&machine.code, machine.reads());
    let described = if matches!(outcome, Outcome::Failed(_)) { described_inputs(code, reads) } else { Vec::new() };
    Replay {
        inputs: listed_inputs(code, reads).into_iter().map(|listed| listed.input).collect(),
        described: described.into_iter().map(|input| (input.name, input.value)).collect(),
        ..Replay::without_inputs(&machine, outcome)
    }
}
