//! One step of a trace: where it stands in the lines and the calls, and the variables that it binds.

use crate::ir::{self, ConstantKind, DebugBinding, InstructionId, Operand};
use crate::replay::machine::{Flow, Machine};
use crate::replay::value::Value;

/// An instruction of the user's code.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// How many instructions ran before it, in the library too.
    pub time: u32,
    pub instruction: InstructionId,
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

/// Tells where lines begin. For each depth of the stack it holds the last step there that had a line.
#[derive(Clone, Default)]
pub(super) struct LineTracker(Vec<Option<(InstructionId, u32)>>);

impl LineTracker {
    /// The step that the machine stands before. It must be shown every one.
    pub fn arrive(&mut self, machine: &Machine) -> Step {
        let (module, id, depth) = (machine.module, machine.state.frame.at, machine.state.callers.len());
        let instruction = &module.instructions[id];
        let function = &module.functions[instruction.function];
        let returned = self.0.len() > depth + 1;
        if id.0 == function.blocks[0].range.start {
            self.0.truncate(depth);
        }
        self.0.resize(depth + 1, None);
        let line = match instruction.location {
            Some(location) => module.debug.locations[location].line,
            None if function.subprogram.is_some() => 0,
            None => instruction.span.line,
        };
        // A jump back begins the line anew, as in a loop written on one line.
        let new = line != 0 && self.0[depth].replace((id, line)).is_none_or(|last| last.1 != line || last.0 >= id);
        let arrival = match (new, returned) {
            (true, _) => Arrival::NewLine,
            (false, true) => Arrival::Return,
            (false, false) => Arrival::SameLine,
        };
        Step { time: machine.state.steps as u32, instruction: id, depth: depth as u32, arrival }
    }
}

impl Machine<'_> {
    /// A step, and then the debug bindings that take effect before the next.
    pub fn step_and_bind(&mut self) -> Flow {
        self.step()?;
        let (module, frame) = (self.module, &self.state.frame);
        let (bindings, at) = (&module.functions[frame.function].bindings, frame.at);
        let copy_of = |binding: &DebugBinding| {
            (binding.variable, binding.location.and_then(|location| module.debug.locations[location].inlined_at))
        };
        let first = bindings.partition_point(|binding| binding.before < at);
        for (index, binding) in bindings.iter().enumerate().skip(first).take_while(|(_, it)| it.before == at) {
            let value = match (binding.place, binding.fragment.and_then(|fragment| fragment.source)) {
                (ir::Place::Address(operand) | ir::Place::Value(operand), _) | (_, Some((operand, _))) => {
                    self.peek(operand)
                }
                _ => Value::new(),
            };
            if let (ir::Place::Value(_), [pointer]) = (binding.place, &value[..]) {
                self.name_block_after(pointer, &module.debug.variables[binding.variable]);
            }
            let is_replaced = |(old, _): &(usize, Value)| {
                let overlaps = bindings[*old].fragment.zip(binding.fragment).is_none_or(|(old, new)| old.overlaps(new));
                overlaps && copy_of(&bindings[*old]) == copy_of(binding)
            };
            let bound = &mut self.state.frame.bound;
            let place = bound.iter().position(is_replaced).unwrap_or(bound.len());
            bound.retain(|old| !is_replaced(old));
            bound.insert(place, (index, value));
        }
        Ok(())
    }

    /// An operand's value if finding it reads no input, and otherwise nothing.
    fn peek(&mut self, operand: Operand) -> Value {
        use ConstantKind::*;
        match operand {
            Operand::Constant(id)
                if !matches!(self.module.constants[id].kind, Bits(_) | Zero | Global(_) | Function(_)) =>
            {
                Value::new()
            }
            _ => self.operand(operand, 0).unwrap_or_default(),
        }
    }

    /// Runs on to the next step, which the recording has reached before.
    pub(super) fn run_to_next_step(&mut self) {
        self.run_to(self.state.steps + 1);
        while self.in_library() {
            self.run_to(self.state.steps + 1);
        }
    }

    pub(super) fn run_to(&mut self, time: usize) {
        while self.state.steps < time {
            self.step_and_bind().expect("the same inputs give the same run");
        }
    }
}
