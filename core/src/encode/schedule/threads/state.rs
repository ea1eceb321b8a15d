//! Where each thread stands, and what it holds.

use crate::analysis::{Lineage, LoopId};
use crate::encode::company::{OwnGlobals, Stored};
use crate::encode::path::Path;
use crate::encode::plan::Live;
use crate::encode::position::Position;
use crate::encode::semantics::ParkedFrame;
use crate::encode::sharing::{Clock, Operation, ThreadName};
use crate::encode::value::Value;
use crate::ilr::TermId;
use crate::inputs::{ScopeId, Scopes, Site};
use crate::ir::FunctionId;
use crate::library::Section;
use crate::memory::ObjectId;
use std::cmp::Reverse;
use std::rc::Rc;

#[derive(Clone)]
pub(super) struct State<'a> {
    /// Its slots are those of the call that is running, if one is.
    pub path: Path,
    pub threads: Vec<Rc<Thread<'a>>>,
    /// The one that ran last.
    pub current: usize,
    /// Of a bound on the switches.
    pub spent: u32,
    pub constants: Constants,
}

/// The constants that threads have stored. It only tells which states are worth keeping apart, so it need not be exact.
#[derive(Clone, Default)]
pub(super) struct Constants {
    pub cells: imbl::OrdMap<(ObjectId, u64), u64>,
    /// Of all cells, by exclusive or.
    pub print: u64,
}

/// A state whose current thread has been taken out to run. Its innermost call is in `Semantics` and the path's slots.
#[derive(Clone)]
pub(super) struct Runner<'a> {
    pub state: State<'a>,
    pub thread: Thread<'a>,
}

#[derive(Clone)]
pub(super) struct Thread<'a> {
    pub name: ThreadName,
    /// Outermost first; none once it has finished.
    pub frames: Vec<Frame<'a>>,
    /// Where it last stopped, or has finished.
    pub site: Site,
    pub step: Option<Step>,
    /// In the order in which it took them, each with whether others may hold it too.
    pub locks: Vec<(TermId, bool)>,
    pub clock: Clock,
    pub own_globals: OwnGlobals,
    /// The calls of the user's functions that were open when it or one of its ancestors was started.
    pub ancestry: Rc<[FunctionId]>,
    /// The oldest first.
    pub buffer: Vec<Buffered>,
    /// A weak exchange has failed for no reason in this turn.
    pub has_stumbled: bool,
    /// As of its last stop.
    pub key: Rc<Key>,
    /// Of the constants among its values, likewise.
    pub print: u64,
}

/// Instructions between which no other thread moves.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// `None` if the program is on its way out.
    pub section: Option<Section>,
    /// How many are open within each other.
    pub depth: u32,
    /// Of the instruction that opened it.
    pub site: Site,
    pub lineage: Lineage,
}

#[derive(Clone)]
pub(super) struct Buffered {
    pub site: Site,
    pub pointer: TermId,
    pub stored: Stored,
    /// If not, it only waits for the store before it.
    pub is_held: bool,
}

#[derive(Clone)]
pub(super) struct Frame<'a> {
    /// The next instruction, or the call that is running.
    pub here: Position<'a>,
    /// Of the function as a whole.
    pub scope: ScopeId,
    /// Of the loops around `here`, outermost first.
    pub rounds: Vec<Round>,
    /// In the record.
    pub context: usize,
    /// Its return ends a step.
    pub ends_step: bool,
    pub live: Rc<Live>,
    pub slots: Vec<Option<Value>>,
    pub parked: ParkedFrame,
}

#[derive(Clone)]
pub(super) struct Round {
    pub id: LoopId,
    pub count: u32,
    pub scope: ScopeId,
    /// From the loop's head.
    pub head: Option<Anchor>,
    /// From the last time that the thread woke within the loop, with the wait's lineage.
    pub wake: Option<(Lineage, Anchor)>,
}

/// A place that a thread may come back to with nothing changed.
#[derive(Clone)]
pub(super) struct Anchor {
    pub values: Vec<Option<Value>>,
    /// Something but those values has changed since.
    pub changed: TermId,
    /// How many it held.
    pub locks: usize,
    /// Another thread may have moved while it held a further one.
    pub is_overtaken: bool,
    /// How many had begun.
    pub turns: usize,
}

/// Threads can be merged if theirs are equal, and a thread's only ever rises.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    place: Vec<u32>,
    buffered: Reverse<usize>,
    sites: Vec<Site>,
    shape: Vec<u64>,
}

pub(super) type Keys = Vec<Rc<Key>>;

impl State<'_> {
    pub fn keys(&self) -> Keys {
        self.threads.iter().map(|thread| thread.key.clone()).collect()
    }

    /// The number of the thread that is this one or may yet start it, unless that has finished.
    pub fn answering_for(&self, name: ThreadName, scopes: &Scopes) -> Option<usize> {
        let itself = self.threads.iter().position(|thread| thread.name == name);
        let number = itself.or_else(|| self.threads.iter().rposition(|thread| scopes.lies_within(name, thread.name)));
        number.filter(|&number| !self.threads[number].has_finished())
    }
}

impl<'a> Runner<'a> {
    pub fn here(&self) -> Position<'a> {
        self.thread.frame().here
    }

    pub fn has_company(&self) -> bool {
        self.state.threads.iter().enumerate().any(|(number, it)| number != self.state.current && !it.has_finished())
    }
}

impl<'a> Thread<'a> {
    pub fn has_finished(&self) -> bool {
        self.frames.is_empty()
    }

    /// The innermost.
    pub fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("the thread has not finished")
    }

    pub fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("the thread has not finished")
    }

    /// The one that the next instruction is, or is part of.
    pub fn operation(&self) -> Operation {
        let here = &self.frame().here;
        (self.name, self.step.map_or_else(|| here.lineage_of(here.site()), |step| step.lineage))
    }

    /// Where that begins.
    pub fn operation_site(&self) -> Site {
        self.step.map_or_else(|| self.frame().here.site(), |step| step.site)
    }

    pub fn open_step(&mut self, section: Option<Section>) {
        let opened = Step { section, depth: 0, site: self.operation_site(), lineage: self.operation().1 };
        self.step.get_or_insert(opened).depth += 1;
    }

    pub fn close_step(&mut self) {
        self.step = self.step.filter(|it| it.depth > 1).map(|it| Step { depth: it.depth - 1, ..it });
    }

    pub fn anchors(&mut self) -> impl Iterator<Item = &mut Anchor> {
        let rounds = self.frames.iter_mut().flat_map(|frame| &mut frame.rounds);
        rounds.flat_map(|round| round.head.iter_mut().chain(round.wake.iter_mut().map(|it| &mut it.1)))
    }

    pub fn note_change(&mut self) {
        self.anchors().for_each(|anchor| anchor.changed = TermId::TRUE);
    }

    /// Of a thread whose calls are all parked.
    pub fn values(&self) -> impl Iterator<Item = &Option<Value>> {
        self.frames.iter().flat_map(|frame| frame.slots.iter().chain(&frame.parked.values))
    }

    pub fn make_key(&self) -> Key {
        let mut key = Key { buffered: Reverse(self.buffer.len()), ..Key::default() };
        for Frame { here, rounds, slots, parked, .. } in &self.frames {
            let (loops, block) = (&here.analysis().loops, here.instruction().block);
            key.place.push(here.function.0);
            key.place.extend(rounds.iter().flat_map(|it| [loops.loops[it.id].extent.start as u32, it.count]));
            key.place.extend([loops.position[block.index()] as u32, here.at.0]);
            key.shape.extend(rounds.iter().map(|round| round.wake.as_ref().map_or(0, |it| it.0)));
            key.shape.extend(parked.fixed_locals().map(|it| u64::from(it.number())).chain([u64::MAX]));
            let way_out = here.plan.cleanups.get(&block).and_then(|&slot| slots[slot].as_ref());
            key.shape.push(way_out.map_or(0, |value| value[0].term.index() as u64));
        }
        key.place.extend(self.has_finished().then_some(u32::MAX));
        key.sites.extend([self.site].into_iter().chain(self.step.map(|it| it.site)));
        key.sites.extend(self.buffer.iter().map(|it| it.site));
        key.shape.extend([self.name.0, self.step.map_or(0, |it| it.depth), self.locks.len() as u32].map(u64::from));
        key.shape.extend(self.buffer.iter().map(|it| it.is_held).chain([self.has_stumbled]).map(u64::from));
        key.shape.extend(self.locks.iter().map(|&(lock, is_shared)| 2 * lock.index() as u64 + u64::from(is_shared)));
        key.shape.extend(self.clock.times().map(|(name, time)| u64::from(name.0) << 32 | u64::from(time)));
        key
    }
}
