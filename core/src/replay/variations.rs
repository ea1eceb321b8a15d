//! Many runs that each differ from a common one in a few inputs. Each is run only from the step that first asks for
//! one of those, since up to there it is the common run.

use super::listing::{ReadInput, list, number_repeats};
use super::machine::{Machine, Stand};
use super::outcome::Outcome;
use super::reads::Read;
use super::summary::Replay;
use crate::analysis::Program;
use crate::arrange::Arranged;
use crate::host::Host;
use crate::inputs::{InputKey, Inputs, Variation};
use crate::options::Options;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub(crate) struct CommonRun<'a> {
    /// It notes only reads that the common run does not make.
    machine: Machine<'a>,
    start: Stand,
    /// How many steps come before the one that first asks for an input.
    first_asked: FxHashMap<InputKey, usize>,
    /// Each with the places of its parts in `listed`.
    reads: Vec<(Read, Range<usize>)>,
    /// By input, its place in `reads`.
    places: FxHashMap<InputKey, usize>,
    pub listed: Vec<ReadInput>,
}

impl<'a> CommonRun<'a> {
    /// `None` if it is interrupted, or reads more than can be listed.
    pub fn new(program: &'a Program, inputs: &'a mut Inputs, options: &'a Options, host: &dyn Host) -> Option<Self> {
        inputs.asked = Some(Default::default());
        let mut machine = Machine::new(program, inputs, options);
        let (start, mut first_asked) = (machine.stand(), FxHashMap::default());
        let outcome = loop {
            let steps = machine.state().stack.steps();
            let running = machine.take_step(host);
            for key in machine.reads().inputs().asked.iter().flat_map(|asked| asked.take()) {
                first_asked.entry(key).or_insert(steps);
            }
            if let Err(outcome) = running {
                break *outcome;
            }
        };
        if matches!(outcome, Outcome::Interrupted(_)) || machine.reads().is_full() {
            return None;
        }
        machine.reads_mut().inputs_mut().asked = None;
        let (mut listed, mut reads, mut places) = (Vec::new(), Vec::new(), FxHashMap::default());
        for read in machine.reads().list() {
            let first = listed.len();
            listed.extend(list(&machine.code, machine.reads(), read).into_iter().map(|part| part.input));
            places.extend(read.keys().map(|key| (key, reads.len())));
            reads.push((read.clone(), first..listed.len()));
        }
        number_repeats(listed.iter_mut().map(|input| &mut input.name).collect());
        machine.reads_mut().note_only_others_than(places.keys().copied());
        machine.return_to(start.clone());
        Some(Self { machine, start, first_asked, reads, places, listed })
    }

    /// How many steps a variation has in common with this run. Replaying them in that order is cheapest.
    pub fn steps_shared(&self, variation: &Variation) -> Option<usize> {
        variation.values.iter().filter_map(|(key, _)| self.first_asked.get(key)).min().copied()
    }

    /// `None` if its inputs cannot be told as changes to those of the common run.
    pub fn replay(&mut self, variation: &Variation, host: &dyn Host) -> Option<Replay> {
        let shared = self.steps_shared(variation)?;
        if self.machine.state().stack.steps() > shared {
            self.machine.return_to(self.start.clone());
        }
        while self.machine.state().stack.steps() < shared {
            self.machine.take_step(host).ok()?;
        }
        let parting = self.machine.stand();
        let values = &mut self.machine.reads_mut().inputs_mut().values;
        let usual =
            Vec::from_iter(variation.values.iter().map(|(key, value)| (*key, values.insert(*key, value.clone()))));
        self.machine.code.focus = variation.focus;

        let outcome = self.machine.run(host);
        let run = self.changes(variation).map(|inputs| Replay {
            described: inputs.iter().map(|it| (it.name.clone(), Some(it.value.clone()))).collect(),
            inputs,
            lists_only_changes: true,
            ..Replay::without_inputs(&self.machine, outcome)
        });

        self.machine.code.focus = None;
        let reads = self.machine.reads_mut();
        for (key, value) in usual {
            reads.inputs_mut().values.remove(&key);
            reads.inputs_mut().values.extend(value.map(|value| (key, value)));
        }
        if !reads.list().is_empty() {
            reads.note_only_others_than(self.places.keys().copied());
        }
        self.machine.return_to(parting);
        run
    }

    /// Under the names that they have in the common run.
    fn changes(&self, variation: &Variation) -> Option<Vec<ReadInput>> {
        let parts = |read: &Read| list(&self.machine.code, self.machine.reads(), read);
        if self.machine.reads().list().iter().any(|new| !parts(new).is_empty()) {
            return None;
        }
        let mut changes = Vec::new();
        for &place in variation.values.iter().filter_map(|(key, _)| self.places.get(key)).arranged().dedup() {
            let (read, range) = &self.reads[place];
            let (before, after) = (&self.listed[range.clone()], parts(read));
            if before.len() != after.len() {
                return None;
            }
            let changed = before.iter().zip(after).filter(|(before, after)| before.value != after.input.value);
            changes.extend(changed.map(|(before, after)| ReadInput { value: after.input.value, ..before.clone() }));
        }
        Some(changes)
    }
}
