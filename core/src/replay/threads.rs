//! The threads of a run: where each stands, what it holds and waits for, and what is in its store buffer.

use super::call_stack::CallStack;
use super::contents::{Contents, Run};
use super::memory::{Life, Memory, Place};
use super::value::{ObjectId, Scalar};
use crate::inputs::{Inputs, Move, Site};
use crate::ir::{FunctionId, InstructionId};
use crate::library::Section;

#[derive(Clone, Debug)]
pub(super) struct Threads {
    /// By number.
    pub all: Vec<Thread>,
    pub current: usize,
    /// The outermost of the sections that are open, and how many there are. No other thread moves meanwhile.
    pub step: Option<(Section, u32)>,
    /// The sites at which the schedule has been followed so far.
    pub followed: Vec<Site>,
    /// If no instruction has run since the schedule was last asked: where that was, and which buffers it flushed.
    pub decision: Option<(Site, Vec<Move>)>,
    pub preemptions: u32,
    /// How many objects there were when a loop last went round. Later ones are that round's own.
    pub lasting_objects: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Thread {
    /// Unless it is the current one, whose calls the machine has.
    pub stack: Option<CallStack>,
    /// The first of the user's functions that it ran.
    pub routine: Option<FunctionId>,
    pub has_finished: bool,
    pub wait: Option<Wait>,
    /// Those that it stood at when it was last left.
    pub accesses: Vec<Touch>,
    /// Each with whether others may hold it too.
    pub locks: Vec<(Scalar, bool)>,
    /// The oldest first.
    pub buffer: Vec<Buffered>,
    /// Its next store stays in the buffer.
    pub holds_next: bool,
    /// How often its loops have gone round since anything last changed.
    pub idle_rounds: u32,
}

/// Until the bits of the mask are clear in the word, or the word is `other`.
#[derive(Clone, Debug)]
pub(super) struct Wait {
    pub section: Section,
    pub word: Scalar,
    pub mask: u64,
    pub other: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub place: Place,
    pub length: u64,
    pub writes: bool,
    pub is_atomic: bool,
    /// In the user's code.
    pub instruction: InstructionId,
}

#[derive(Clone, Debug)]
pub(super) struct Buffered {
    pub touch: Touch,
    pub runs: Vec<Run>,
    /// If not, it only waits for the store before it.
    pub is_held: bool,
}

impl Default for Threads {
    fn default() -> Self {
        let (step, followed, decision) = Default::default();
        Self { all: vec![Thread::default()], current: 0, step, followed, decision, preemptions: 0, lasting_objects: 0 }
    }
}

impl Threads {
    pub fn running(&mut self) -> &mut Thread {
        &mut self.all[self.current]
    }

    pub fn open_step(&mut self, section: Section) {
        self.step.get_or_insert((section, 0)).1 += 1;
    }

    pub fn close_step(&mut self) {
        self.step = self.step.map(|(section, depth)| (section, depth - 1)).filter(|step| step.1 > 0);
    }

    pub fn note_change(&mut self) {
        self.all.iter_mut().for_each(|thread| thread.idle_rounds = 0);
    }

    pub fn holders(&self, lock: &Scalar) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(|&number| self.all[number].locks.iter().any(|held| is_same(&held.0, lock)))
    }

    /// Those that must move before this one can.
    pub fn awaited_by(&self, number: usize) -> Vec<usize> {
        match &self.all[number].wait {
            Some(Wait { section: Section::Join, other, .. }) => vec![*other as usize - 1],
            Some(wait) => self.holders(&wait.word).collect(),
            None => Vec::new(),
        }
    }

    /// Whether it waits for one that in the end waits for it.
    pub fn is_in_cycle(&self, number: usize) -> bool {
        let (mut reached, mut done) = (self.awaited_by(number), 0);
        while let Some(&next) = reached.get(done) {
            let further = Vec::from_iter(self.awaited_by(next).into_iter().filter(|it| !reached.contains(it)));
            reached.extend(further);
            done += 1;
        }
        reached.contains(&number)
    }
}

pub(super) fn is_same(one: &Scalar, other: &Scalar) -> bool {
    one.bits == other.bits && one.object() == other.object()
}

impl Touch {
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let ((ours, start), (theirs, other_start)) = (self.place, other.place);
        (self.writes || other.writes)
            && !(self.is_atomic && other.is_atomic)
            && ours == theirs
            && start < other_start + other.length
            && other_start < start + self.length
    }
}

impl Thread {
    /// The object as this thread sees it.
    pub fn view(&self, memory: &Memory, object: ObjectId) -> Contents {
        let mut contents = memory[object].contents.clone();
        for Buffered { touch, runs, .. } in self.buffer.iter().filter(|it| it.touch.place.0 == object) {
            contents.paste(touch.place.1, runs.clone());
        }
        contents
    }

    /// The oldest store, and those that only wait for it.
    pub fn flush(&mut self, memory: &mut Memory) {
        let count = self.buffer.iter().skip(1).position(|it| it.is_held).map_or(self.buffer.len(), |it| it + 1);
        for Buffered { touch: Touch { place: (object, offset), .. }, runs, .. } in self.buffer.drain(..count) {
            if memory[object].life == Life::Alive {
                memory[object].contents.paste(offset, runs);
            }
        }
    }

    pub fn drain(&mut self, memory: &mut Memory) {
        while !self.buffer.is_empty() {
            self.flush(memory);
        }
    }

    /// A word that cannot be read keeps nobody waiting.
    pub fn is_kept_waiting(&self, memory: &Memory, big_endian: bool, inputs: &Inputs) -> bool {
        let is_kept = |Wait { word, mask, other, .. }: &Wait| {
            let object = word.object().filter(|&id| memory[id].life == Life::Alive)?;
            let offset = Some(memory.offset(object, word)).filter(|it| it.saturating_add(4) <= memory[object].size)?;
            let value = self.view(memory, object).read(offset, 4, false, big_endian, inputs).ok()?.scalar.bits.low();
            Some(value & mask != 0 && value != *other)
        };
        self.wait.as_ref().and_then(is_kept).unwrap_or(false)
    }

    pub fn waits_in(&self, section: Section) -> bool {
        self.wait.as_ref().is_some_and(|wait| wait.section == section)
    }
}
