//! One step of a trace: where it stands in the lines and the calls.

use crate::ir::InstructionId;
use crate::replay::machine::Machine;
use crate::replay::threads::Threads;

/// An instruction of the user's code.
#[derive(Clone, Copy)]
pub(super) struct UserStep {
    /// How many instructions ran before it, in the library too.
    pub time: u32,
    pub instruction: InstructionId,
    pub thread: u8,
    pub depth: u32,
    pub arrival: Arrival,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arrival {
    NewLine,
    /// In the middle of a line, after a call on it has returned.
    Return,
    SameLine,
}

/// Tells where lines begin.
#[derive(Clone, Default)]
pub(super) struct LineTracker {
    /// By thread and depth of its stack, the last step there that had a line.
    lines: Vec<Vec<Option<(InstructionId, u32)>>>,
    /// Of the last step.
    thread: usize,
}

impl LineTracker {
    /// The step that the machine stands before. It must be shown every one.
    pub fn arrive(&mut self, machine: &Machine) -> UserStep {
        let (module, id, depth) = (machine.code.module, machine.frame().at, machine.state().stack.depth());
        let instruction = &module.instructions[id];
        let function = &module.functions[instruction.function];
        let Threads { all, current: thread, .. } = &machine.state().threads;
        self.lines.resize(all.len(), Vec::new());
        let (lines, is_resumed) = (&mut self.lines[*thread], std::mem::replace(&mut self.thread, *thread) != *thread);
        let returned = lines.len() > depth + 1;
        if id.0 == function.blocks[0].range.start {
            lines.truncate(depth);
        }
        lines.resize(depth + 1, None);
        let line = match instruction.location {
            Some(location) => module.debug.locations[location].line,
            None if function.subprogram.is_some() => 0,
            None => instruction.span.line,
        };
        // A jump back begins the line anew, as in a loop written on one line.
        let new = line != 0 && lines[depth].replace((id, line)).is_none_or(|last| last.1 != line || last.0 >= id);
        let arrival = match (new || is_resumed && line != 0, returned) {
            (true, _) => Arrival::NewLine,
            (false, true) => Arrival::Return,
            (false, false) => Arrival::SameLine,
        };
        UserStep {
            time: machine.state().stack.steps() as u32,
            instruction: id,
            thread: *thread as u8,
            depth: depth as u32,
            arrival,
        }
    }
}

/// Runs on to the next step, which the recording has reached before.
pub(super) fn run_to_next_step(machine: &mut Machine) {
    run_to(machine, machine.state().stack.steps() + 1);
    while machine.in_library() {
        run_to(machine, machine.state().stack.steps() + 1);
    }
}

pub(super) fn run_to(machine: &mut Machine, time: usize) {
    while machine.state().stack.steps() < time {
        machine.step_and_bind().expect("the same inputs give the same run");
    }
}
