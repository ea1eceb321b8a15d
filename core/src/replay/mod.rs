//! A concrete interpreter of the IR. It confirms each counterexample and gives the trace, and shares no arithmetic or
//! memory code with the encoder.
//!
//! Start with `machine`, which owns the parts of a run and steps it. Each row uses only itself and those above it.
//!
//! | Modules | Job |
//! |---|---|
//! | `number`, `value`, `outcome`, `contents`, `memory`, `call_stack`, `threads` | The data of a run |
//! | `text`, `float`, `rare_floats`, `source_types`, `parts`, `names`, `expressions` | Formats, and what C calls things |
//! | `code`, `here` | What is run, and where the run stands |
//! | `judge`, `unwritten`, `validity`, `promises`, `stack_size`, `variadic` | Faults |
//! | `reads`, `stdin`, `mishaps` | What comes from outside the program |
//! | `integer`, `evaluator`, `holders`, `access`, `allocation` | What an instruction does |
//! | `spelling`, `listing`, `description`, `counters`, `thread_words` | A run in words |
//! | `pair` | Whether two runs match |
//! | `machine` | The step |
//! | `debugger`, `visits`, `observations`, `native` | Those that watch a run |

mod access;
mod allocation;
mod call_stack;
mod code;
mod contents;
mod counters;
mod debugger;
mod description;
mod evaluator;
mod expressions;
mod float;
mod here;
mod holders;
mod integer;
mod judge;
mod listing;
mod machine;
mod memory;
mod mishaps;
mod names;
mod native;
mod number;
mod observations;
mod outcome;
mod pair;
mod parts;
mod promises;
mod pure_calls;
mod rare_floats;
mod reads;
mod source_types;
mod spelling;
mod stack_size;
mod stdin;
mod text;
mod thread_words;
mod threads;
mod unwritten;
mod validity;
mod value;
mod variadic;
mod visits;

pub(crate) use counters::fails_at;
pub(crate) use debugger::Debugger;
pub(crate) use debugger::view;
pub(crate) use listing::ReadInput;
pub(crate) use observations::{Observed, observe};
pub(crate) use outcome::Outcome;
pub(crate) use visits::{Visits, visits};

use crate::analysis::Program;
use crate::host::Host;
use crate::inputs::Inputs;
use crate::options::Options;
use machine::{Machine, State};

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
    /// If a thread has been started, how often one was left that could have gone on.
    pub preemptions: Option<u32>,
    /// In the user's code.
    pub steps: usize,
}

impl Replay {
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
    let (code, reads, mishaps) = (&machine.code, machine.reads(), machine.mishaps());
    let State { stack, memory, threads, .. } = machine.state();
    let has_failed = matches!(outcome, Outcome::Failed(_));
    let described = if has_failed { description::described_inputs(code, reads) } else { Vec::new() };
    Replay {
        counters: counters::counters_at(code, stack, memory, &outcome),
        outcome,
        inputs: listing::listed_inputs(code, reads).into_iter().map(|listed| listed.input).collect(),
        described: described.into_iter().map(|input| (input.name, input.value)).collect(),
        stdin: machine.stdin().spell(),
        conditions: mishaps.conditions(code, memory),
        allocation_failed: mishaps.allocation_failed,
        stray_found_object: mishaps.stray_found_object,
        preemptions: (threads.all.len() > 1).then_some(threads.preemptions),
        steps: stack.user_steps(),
    }
}
