//! The debugger of a counterexample: it records the run, visits any step of it, and runs it again with other inputs.

mod editing;
mod lanes;
mod picture;
mod recording;
mod samples;
mod side_by_side;
mod steps;
#[cfg(test)]
mod tests;
pub mod view;

use super::contents::Cause;
use super::counters::fails_at;
use super::description::{Described, Form, Medium};
use super::machine::Machine;
use super::names::Names;
use super::outcome::Outcome;
use crate::analysis::Program;
use crate::host::Host;
use crate::inputs::{InputKey, Inputs, Site};
use crate::library::Builtin;
use crate::options::Options;
use picture::Picture;
use recording::Recording;
use view::{InputKind, InputRow, Motion, Move, Overview, Sample, SideBySide, Snapshot, Spot, Stride};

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
            let (focus, leaps) = (self.original.focus, self.original.leaps.clone());
            self.run(program, Inputs { focus, leaps, ..inputs }, link.map(String::from), host);
        }
        Ok(())
    }

    /// The link to this run.
    pub fn link(&self, program: &Program) -> String {
        self.link.clone().unwrap_or_else(|| self.original.to_text(program))
    }

    /// The link to the run that has one input changed. An event is taken back, whatever the text.
    pub fn link_with(&self, program: &Program, index: usize, text: &str) -> Result<String, String> {
        let input = self.recording.inputs.get(index).ok_or("the run has no such input")?;
        let mut inputs = self.inputs.clone();
        editing::change(program, &mut inputs, input, text)?;
        Ok(inputs.to_text(program))
    }

    /// The link to the run that makes another move before a step.
    pub fn link_with_move(&mut self, program: &Program, step: usize, made: Move) -> Option<String> {
        let (recording, mut machine) = self.open(program)?;
        recording.visit(&mut machine, step.min(recording.step_count - 1));
        Some(lanes::with_move(&mut machine, made)?.to_text(program))
    }

    pub fn overview(&self, program: &Program) -> Overview {
        let (module, recording) = (&program.module, &self.recording);
        let names = Names::new(module);
        let ending = match &recording.outcome {
            Outcome::Failed(failure) => {
                let at = names.nearest_in_source(failure.instruction);
                let (title, function, line) = (failure.kind.title(), names.function_at(at), names.line(at));
                let opening = match &recording.conditions[..] {
                    [] => title.into(),
                    conditions => format!("If {}: {}", conditions.join(" and "), title.to_lowercase()),
                };
                format!("{opening} in `{function}` at {line}: {}.{}", failure.detail, fails_at(&recording.counters))
            }
            Outcome::Ended(how) => format!("No check fails: {how}."),
            Outcome::Unsupported(construct) => format!("The run stops at {construct}, which is not modelled."),
            Outcome::Interrupted(why) => format!("The trace is cut short: {why}."),
        };
        let is_news = |text: &String| recording.inputs.iter().all(|input| input.value.as_ref() != Some(text));
        Overview {
            steps: recording.step_count as u32,
            first_step: recording.first_step as u32,
            failed: matches!(recording.outcome, Outcome::Failed(_)),
            ending,
            input_count: recording.inputs.len() as u32,
            stdin: recording.stdin.clone().filter(is_news),
            inputs: self.link.clone(),
            changed: self.link.as_ref().is_some_and(|link| *link != self.original.to_text(program)),
            has_source: recording.instructions().any(|id| module.instructions[id].location.is_some()),
            threads: recording.last_lanes.iter().map(|lane| lane.routine.clone()).collect(),
            preemptions: recording.preemptions,
        }
    }

    pub fn inputs(&self, program: &Program, first: usize, count: usize) -> Vec<InputRow> {
        let rows = self.recording.inputs.iter().zip(0..).skip(first).take(count);
        rows.map(|(input, index)| InputRow {
            index,
            name: input.name.clone(),
            value: input.value.clone().unwrap_or_default(),
            origin: origin(program, input),
            kind: match input.form {
                Form::Number(_) => InputKind::Number,
                Form::Text(..) => InputKind::Text,
                Form::Event { .. } => InputKind::Event,
            },
            step: input.read.user_step.saturating_sub(1) as u32,
        })
        .collect()
    }

    /// The recording, and a machine to visit it with. `None` if the run has no steps.
    fn open<'a>(&'a mut self, program: &'a Program) -> Option<(&'a mut Recording, Machine<'a>)> {
        let machine = Machine::resume(program, &mut self.inputs, &self.options, self.recording.first_state()?);
        Some((&mut self.recording, machine))
    }

    /// Where a motion leads.
    pub fn go(&mut self, program: &Program, from: usize, motion: Motion, stride: Stride) -> usize {
        self.open(program).map_or(0, |(recording, mut machine)| recording.go(&mut machine, from, motion, stride))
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
        let (recording, mut machine) = self.open(program)?;
        let step = recording.go(&mut machine, from, motion, stride);
        let since = match motion {
            Motion::Into | Motion::Over | Motion::Out if from < step => from,
            _ => recording.go(&mut machine, step, Motion::Back, stride),
        };
        recording.visit(&mut machine, since);
        let before = machine.state().clone();
        recording.visit(&mut machine, step);
        let is_last = step + 1 == recording.step_count;
        let lanes = if is_last { recording.last_lanes.clone() } else { lanes::lanes(&mut machine, None) };
        let offence = recording.offence.as_ref().filter(|_| is_last);
        let picture = Picture::new(machine.speller(), machine.state(), &before, offence, &recording.inputs, opened);
        Some(Snapshot { lanes, ..picture.draw(step as u32, stride) })
    }

    /// Of a pair: in terms of its C, or else of its IR.
    pub fn side_by_side(&mut self, program: &Program, by_source: bool, host: &dyn Host) -> SideBySide {
        side_by_side::side_by_side(&mut Machine::new(program, &mut self.inputs, &self.options), by_source, host)
    }

    /// At most `most` results of the instructions on some lines of the IR, which are sorted.
    pub fn samples(&mut self, program: &Program, ir_lines: &[u32], most: usize) -> Vec<Sample> {
        let Some((recording, mut machine)) = self.open(program) else { return vec![] };
        samples::samples(recording, &mut machine, ir_lines, most)
    }
}

/// Gives the bytes that the run reads a value, so that the picture can tell them from those that it never looks at.
fn record(program: &Program, inputs: &mut Inputs, options: &Options, host: &dyn Host) -> Recording {
    let mut machine = Machine::new(program, inputs, options);
    let recording = Recording::of(&mut machine, host);
    let reads: Vec<_> = machine.reads().list().iter().map(|read| (read.key, read.width)).collect();
    for (key, width) in reads {
        let InputKey::Byte { site, offset } = key else { continue };
        for offset in offset..offset + u64::from(width / 8) {
            inputs.values.entry(InputKey::Byte { site, offset }).or_default();
        }
    }
    recording
}

fn origin(program: &Program, Described { read, form, .. }: &Described) -> String {
    let names = Names::new(&program.module);
    let user = read.user.map(|user| user.instruction);
    let called = user.and_then(|user| names.callee(user)).map(|callee| format!("{}()", names.function(callee)));
    let is_from_start = matches!(read.key, InputKey::Byte { site: Site::At(_, made), .. }
        if program.module.instructions[made].function == program.start);
    let what = match (&read.cause, read.callee.and_then(|callee| program.builtin(callee))) {
        _ if is_from_start || matches!(form, Form::Text(_, Medium::Argument(_))) => return "argument".into(),
        (_, Some(Builtin::Argument(_))) => return "argument".into(),
        (Some(Cause::Uninitialised), _) => "uninitialised, read".into(),
        (Some(Cause::External), _) => "external, read".into(),
        (Some(Cause::MadeSymbolic(_)), _) => "symbolic, read".into(),
        (Some(Cause::BadCopy), _) => "from a bad copy, read".into(),
        (None, _) => called.unwrap_or_else(|| "arbitrary".into()),
    };
    user.map_or_else(|| "at start-up".into(), |user| format!("{what} at {}", names.line(user)))
}
