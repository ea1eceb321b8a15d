//! One run, kept so that any step of it can be visited: a list of the steps, and a few states to run on from.

use super::view::{Motion, Stride};
use crate::host::Host;
use crate::ir::{self, ConstantKind, InstructionId, Module, Operand};
use crate::replay::Outcome;
use crate::replay::machine::{Flow, Machine, Offence, State, limit};
use crate::replay::reads::Listed;
use crate::replay::value::Value;

/// Library code counts too.
pub(super) const LONGEST_TRACE: usize = 2_000_000;
/// When there are this many, every other one is dropped.
const MOST_CHECKPOINTS: usize = 64;
const FIRST_INTERVAL: usize = 512;

pub(super) struct Recording {
    pub steps: Vec<Step>,
    checkpoints: Vec<State>,
    pub outcome: Outcome,
    pub offence: Option<Offence>,
    pub inputs: Vec<Listed>,
    /// What goes wrong around the program.
    pub conditions: Vec<String>,
}

/// An instruction of the user's code.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// How many instructions ran before it, in the library too.
    pub time: u32,
    pub instruction: InstructionId,
    depth: u32,
    arrival: Arrival,
}

#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    NewLine,
    /// In the middle of a line, after a call on it has returned.
    Return,
    SameLine,
}

/// Tells where lines begin. For each depth of the stack it holds the last step there that had a line.
#[derive(Default)]
struct LineTracker(Vec<Option<(InstructionId, u32)>>);

impl LineTracker {
    fn arrive(&mut self, module: &Module, id: InstructionId, depth: usize) -> Arrival {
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
        match (new, returned) {
            (true, _) => Arrival::NewLine,
            (false, true) => Arrival::Return,
            (false, false) => Arrival::SameLine,
        }
    }
}

impl Recording {
    pub fn of(mut machine: Machine, host: &dyn Host) -> Self {
        let (mut steps, mut checkpoints, mut interval) = (vec![], vec![], FIRST_INTERVAL);
        let mut lines = LineTracker::default();
        let mut advance = |machine: &mut Machine| {
            let time = machine.state.steps;
            machine.may_go_on(host)?;
            if time == LONGEST_TRACE {
                return limit(format!("a trace holds at most {LONGEST_TRACE} instructions, and this run is longer"));
            }
            if time.is_multiple_of(interval) {
                if checkpoints.len() == MOST_CHECKPOINTS {
                    interval *= 2;
                    checkpoints.retain(|state: &State| state.steps.is_multiple_of(interval));
                }
                checkpoints.push(machine.state.clone());
            }
            if !machine.in_library() {
                let (instruction, depth) = (machine.state.frame.at, machine.state.callers.len());
                let arrival = lines.arrive(machine.module, instruction, depth);
                steps.push(Step { time: time as u32, instruction, depth: depth as u32, arrival });
            }
            machine.step_and_bind()
        };
        let outcome = std::iter::repeat_with(|| advance(&mut machine)).find_map(Result::err);
        let outcome = *outcome.expect("the search only ends when it finds");
        let (inputs, conditions) = (machine.listed_inputs(), machine.conditions());
        Self { steps, checkpoints, outcome, inputs, conditions, offence: machine.offence }
    }

    /// The last state kept from before a step.
    pub fn checkpoint(&self, step: usize) -> State {
        let later = self.checkpoints.partition_point(|state| state.steps <= self.steps[step].time as usize);
        self.checkpoints[later - 1].clone()
    }

    /// The step in the user's code that was running when the count of instructions reached `time`.
    pub fn step_at(&self, time: usize) -> usize {
        self.steps.partition_point(|step| (step.time as usize) < time).saturating_sub(1)
    }

    /// Where a motion leads. There must be at least one step.
    pub fn go(&self, from: usize, motion: Motion, stride: Stride) -> usize {
        let last = self.steps.len() - 1;
        let from = from.min(last);
        let depth = self.steps[from].depth;
        let stops = |step: &Step| stride == Stride::Instruction || step.arrival != Arrival::SameLine;
        let stops_outside_calls = |step: &Step| match stride {
            Stride::Instruction => step.depth <= depth,
            Stride::Line if step.depth == depth => step.arrival == Arrival::NewLine,
            Stride::Line => step.depth < depth && step.arrival != Arrival::SameLine,
        };
        let next =
            |wanted: &dyn Fn(&Step) -> bool| (from + 1..last).find(|&it| wanted(&self.steps[it])).unwrap_or(last);
        let previous = |wanted: &dyn Fn(&Step) -> bool| self.steps[..from].iter().rposition(wanted);
        // What comes before the first line only sets up the frame.
        let first = || self.steps.iter().position(stops).unwrap_or(0);
        match motion {
            Motion::To(0) => first(),
            Motion::To(step) => last.min(step as usize),
            Motion::Into => next(&stops),
            Motion::Over => next(&stops_outside_calls),
            Motion::Out => next(&|step| step.depth < depth),
            Motion::Back => previous(&stops).unwrap_or(from),
            Motion::BackOver => previous(&stops_outside_calls).unwrap_or(from),
            Motion::End => last,
        }
    }
}

impl Machine<'_> {
    /// A step, and then the debug bindings that take effect before the next.
    pub fn step_and_bind(&mut self) -> Flow {
        self.step()?;
        let (module, frame) = (self.module, &self.state.frame);
        let (bindings, at) = (&module.functions[frame.function].bindings, frame.at);
        let copy_of = |binding: &ir::DebugBinding| {
            (binding.variable, binding.location.and_then(|location| module.debug.locations[location].inlined_at))
        };
        let first = bindings.partition_point(|binding| binding.before < at);
        for (index, binding) in bindings.iter().enumerate().skip(first).take_while(|(_, it)| it.before == at) {
            let value = match binding.place {
                ir::Place::Address(operand) | ir::Place::Value(operand) => self.peek(operand),
                ir::Place::Unknown => Value::new(),
            };
            let bound = &mut self.state.frame.bound;
            match bound.iter_mut().find(|(old, _)| copy_of(&bindings[*old]) == copy_of(binding)) {
                Some(old) => *old = (index, value),
                None => bound.push((index, value)),
            }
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

    /// Runs on to a step that the recording has reached before.
    pub(super) fn run_to(&mut self, step: Step) {
        while self.state.steps < step.time as usize {
            self.step_and_bind().expect("the same inputs give the same run");
        }
    }
}
