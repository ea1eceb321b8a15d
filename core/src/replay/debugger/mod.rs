//! The debugger of a counterexample: it records the run, visits any step of it, and runs it again with other inputs.

mod cells;
mod picture;
mod recording;
#[cfg(test)]
mod tests;
pub mod view;

use super::contents::Cause;
use super::machine::Machine;
use super::number::Number;
use super::reads::Read;
use super::{Outcome, native_test};
use crate::host::Host;
use crate::inputs::{InputKey, Inputs};
use crate::ir::{InstructionId, Module};
use crate::library::{Builtin, Program};
use crate::options::Options;
use picture::Picture;
use recording::Recording;
use view::{InputRow, Motion, Overview, Sample, Snapshot, Spot, Stride};

/// Every method must be given the program that `new` was given.
pub(crate) struct Debugger {
    options: Options,
    /// The solver's.
    original: Inputs,
    /// `inputs` as text, unless they are the solver's.
    link: Option<String>,
    inputs: Inputs,
    recording: Recording,
}

impl Debugger {
    pub fn new(program: &Program, original: Inputs, options: Options, host: &dyn Host) -> Self {
        let mut inputs = original.clone();
        let recording = record(program, &mut inputs, &options, host);
        Self { options, original, link: None, inputs, recording }
    }

    fn run(&mut self, program: &Program, inputs: Inputs, link: Option<String>, host: &dyn Host) {
        (self.inputs, self.link) = (inputs, link);
        self.recording = record(program, &mut self.inputs, &self.options, host);
    }

    /// Makes the run the one with the inputs in a link, or with none the solver's.
    pub fn select(&mut self, program: &Program, link: Option<&str>, host: &dyn Host) -> Result<(), String> {
        if self.link.as_deref() != link {
            let inputs = link.map_or_else(|| Ok(self.original.clone()), |link| Inputs::from_text(program, link))?;
            self.run(program, Inputs { focus: self.original.focus, ..inputs }, link.map(String::from), host);
        }
        Ok(())
    }

    /// The link to this run.
    pub fn link(&self, program: &Program) -> String {
        self.link.clone().unwrap_or_else(|| self.original.to_text(program))
    }

    /// The link to the run that has one input changed.
    pub fn link_with(&self, program: &Program, index: usize, text: &str) -> Result<String, String> {
        let read = &self.recording.inputs.get(index).ok_or("the run has no such input")?.read;
        let bits = read.notation.parse(&program.module.debug, text, read.width)?;
        let mut inputs = self.inputs.clone();
        let mut set = |key, bits: Number| inputs.values.insert(key, bits.big().into_parts().1);
        if let InputKey::Byte { site, offset } = read.key {
            let size = read.width / 8;
            for index in 0..size {
                let weight = if program.module.types.big_endian() { size - 1 - index } else { index };
                set(InputKey::Byte { site, offset: offset + u64::from(index) }, (&bits >> (8 * weight)).wrap(8));
            }
        } else {
            set(read.key, bits);
        }
        Ok(inputs.to_text(program))
    }

    pub fn overview(&self, program: &Program) -> Overview {
        let (module, recording) = (&program.module, &self.recording);
        let names = super::names::Names::new(module);
        let ending = match &recording.outcome {
            Outcome::Failed(failure) => {
                let at = in_source(module, failure.instruction);
                let (title, function, line) = (failure.kind.title(), names.function_at(at), names.line(at));
                let opening = match &recording.conditions[..] {
                    [] => title.into(),
                    conditions => format!("If {}: {}", conditions.join(" and "), title.to_lowercase()),
                };
                format!("{opening} in `{function}` at {line}: {}.", failure.detail)
            }
            Outcome::Ended(how) => format!("No check fails: {how}."),
            Outcome::Unsupported(construct) => format!("The run stops at {construct}, which is not modelled."),
            Outcome::Interrupted(why) => format!("The trace is cut short: {why}."),
        };
        Overview {
            steps: recording.steps.len() as u32,
            failed: matches!(recording.outcome, Outcome::Failed(_)),
            ending,
            input_count: recording.inputs.len() as u32,
            changed: self.link.as_ref().is_some_and(|link| *link != self.original.to_text(program)),
            has_source: recording.steps.iter().any(|step| module.instructions[step.instruction].location.is_some()),
        }
    }

    pub fn inputs(&self, program: &Program, first: usize, count: usize) -> Vec<InputRow> {
        let rows = self.recording.inputs.iter().zip(0..).skip(first).take(count);
        rows.map(|(listed, index)| {
            let (origin, is_mishap) = (origin(program, &listed.read), matches!(listed.read.key, InputKey::Mishap(_)));
            InputRow {
                index,
                name: if is_mishap { format!("{origin} fails") } else { listed.input.name.clone() },
                value: listed.input.value.clone(),
                origin,
                is_mishap,
                step: self.recording.step_at(listed.read.step) as u32,
            }
        })
        .collect()
    }

    /// Where a motion leads.
    pub fn go(&self, from: usize, motion: Motion, stride: Stride) -> usize {
        if self.recording.steps.is_empty() { 0 } else { self.recording.go(from, motion, stride) }
    }

    /// The state after a motion, with the parts of long arrays around `opened`. `None` if the run has no steps.
    ///
    /// What is marked as changed is what a step forward changed, or after any other motion the step that leads there.
    pub fn snapshot(
        &mut self,
        program: &Program,
        from: usize,
        motion: Motion,
        stride: Stride,
        opened: &[Spot],
    ) -> Option<Snapshot> {
        let recording = &self.recording;
        let last = recording.steps.len().checked_sub(1)?;
        let step = recording.go(from, motion, stride);
        let since = match motion {
            Motion::Into | Motion::Over | Motion::Out if from < step => from,
            _ => recording.go(step, Motion::Back, stride),
        };
        let mut machine = Machine::resume(program, &mut self.inputs, &self.options, recording.checkpoint(since));
        machine.run_to(recording.steps[since]);
        let before = machine.state.clone();
        let nearer = recording.checkpoint(step);
        if nearer.steps > before.steps {
            machine.state = nearer;
        }
        machine.run_to(recording.steps[step]);
        machine.offence = recording.offence.clone().filter(|_| step == last);
        Some(Picture::new(&machine, &before, opened).draw(step as u32, stride))
    }

    /// The first `count` results of the instructions on some lines of the IR, which are sorted.
    pub fn samples(&mut self, program: &Program, ir_lines: &[u32], count: usize) -> Vec<Sample> {
        let (module, recording) = (&program.module, &self.recording);
        if recording.steps.is_empty() {
            return vec![];
        }
        let mut machine = Machine::resume(program, &mut self.inputs, &self.options, recording.checkpoint(0));
        let wanted = recording.steps.iter().enumerate().filter_map(|(index, step)| {
            let instruction = &module.instructions[step.instruction];
            let register = instruction.result.filter(|_| ir_lines.binary_search(&instruction.span.line).is_ok())?;
            // A call has its result only once it has returned; an instruction that fails never has one.
            let done = recording.go(index, Motion::Over, Stride::Instruction);
            (recording.steps[done].instruction.0 == step.instruction.0 + 1).then_some((done, index, register))
        });
        let mut wanted: Vec<_> = wanted.take(count).collect();
        wanted.sort_unstable();
        let sample = |(done, step, register): (usize, usize, crate::ir::RegisterId)| {
            machine.run_to(recording.steps[done]);
            let frame = &machine.state.frame;
            let declared = &module.functions[frame.function].registers[register];
            Sample {
                step: step as u32,
                ir_line: module.instructions[recording.steps[step].instruction].span.line,
                name: format!("%{}", declared.name),
                value: machine.spell_value(&frame.registers[register.index()], declared.ty),
            }
        };
        wanted.into_iter().map(sample).collect()
    }

    pub fn native_test(&self, program: &Program, host: &dyn Host) -> String {
        native_test(program, &self.inputs, &self.options, host)
    }
}

/// Gives the bytes that the run reads a value, so that the picture can tell them from those that it never looks at.
fn record(program: &Program, inputs: &mut Inputs, options: &Options, host: &dyn Host) -> Recording {
    let recording = Recording::of(Machine::new(program, inputs, options), host);
    for listed in recording.inputs.iter().filter(|listed| matches!(listed.read.key, InputKey::Byte { .. })) {
        inputs.values.entry(listed.read.key).or_default();
    }
    recording
}

/// An instruction with no line of its own, such as one that makes a local, goes by the next in its block that has one.
fn in_source(module: &Module, id: InstructionId) -> InstructionId {
    let instruction = &module.instructions[id];
    let end = module.functions[instruction.function].blocks[instruction.block].range.end;
    let has_line =
        |&id: &InstructionId| module.instructions[id].location.is_some_and(|it| module.debug.locations[it].line > 0);
    (id.0..end).map(InstructionId).find(has_line).unwrap_or(id)
}

fn origin(program: &Program, read: &Read) -> String {
    let names = super::names::Names::new(&program.module);
    let user = read.user.map(|user| user.instruction);
    let called = user.and_then(|user| names.callee(user)).map(|callee| format!("{}()", names.function(callee)));
    let what = match (&read.cause, read.callee.and_then(|callee| program.builtin(callee))) {
        (_, Some(Builtin::Argument(_))) => return "argument".into(),
        (Some(Cause::Uninitialised), _) => "uninitialised, read".into(),
        (Some(Cause::External), _) => "external, read".into(),
        (Some(Cause::MadeSymbolic(_)), _) => "symbolic, read".into(),
        (Some(Cause::BadCopy), _) => "from a bad copy, read".into(),
        (None, _) => called.unwrap_or_else(|| "arbitrary".into()),
    };
    user.map_or_else(|| "at start-up".into(), |user| format!("{what} at {}", names.line(user)))
}
