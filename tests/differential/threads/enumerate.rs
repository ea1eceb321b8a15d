//! Every interleaving of a program, step by step, with no reduction. Races are found by vector clocks.

use super::program::{CELLS, Cell, Program, Step};
use std::collections::{BTreeSet, HashSet};

type Clock = [u8; 3];

#[derive(Default)]
pub struct Truth {
    pub outcomes: BTreeSet<u32>,
    pub deadlocks: bool,
    pub races: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Thread {
    has_started: bool,
    next: usize,
    r: u8,
    seen: u8,
    is_asleep: bool,
    buffer: Vec<(usize, u8)>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    threads: [Thread; 3],
    cells: [u8; CELLS],
    flag: u8,
    is_held: [bool; 2],
    /// Only if races are looked for.
    order: Option<Order>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Order {
    threads: [Clock; 3],
    /// The locks, and then the flag.
    objects: [Clock; 3],
    /// By cell, when each thread last read and last wrote it.
    accesses: [[Clock; 2]; CELLS],
    has_raced: bool,
}

fn join(into: &mut Clock, other: Clock) {
    into.iter_mut().zip(other).for_each(|(ours, theirs)| *ours = theirs.max(*ours));
}

impl Order {
    fn follow(&mut self, number: usize, step: Step, cell: usize, succeeds: bool) {
        let (clock, mut released) = (self.threads[number], None);
        match step {
            Step::Load(_) | Step::Store(..) => {
                let writes = usize::from(matches!(step, Step::Store(..)));
                let is_unordered = |times: &Clock| (0..3).any(|it| it != number && times[it] > clock[it]);
                self.has_raced |= self.accesses[cell][1 - writes..].iter().any(is_unordered);
                self.accesses[cell][writes][number] = clock[number] + 1;
            }
            Step::Lock(object) | Step::TryLock(object) if succeeds => {
                join(&mut self.threads[number], self.objects[object])
            }
            Step::Unlock(object) => released = Some(&mut self.objects[object]),
            Step::Doze => released = Some(&mut self.objects[0]),
            Step::AtomicLoad | Step::Exchange(_) | Step::Swap(..) | Step::AtomicStore(_) => {
                match step {
                    Step::AtomicStore(_) => self.objects[2] = Clock::default(),
                    _ => join(&mut self.threads[number], self.objects[2]),
                }
                released = (succeeds && !matches!(step, Step::AtomicLoad)).then_some(&mut self.objects[2]);
            }
            Step::Join(child) => {
                let mut last = self.threads[child];
                last[child] += 1;
                join(&mut self.threads[number], last);
            }
            _ => {}
        }
        if released.is_some() || matches!(step, Step::Start(_)) {
            self.threads[number][number] += 1;
            released.into_iter().for_each(|object| join(object, self.threads[number]));
        }
        if let Step::Start(child) = step {
            self.threads[child] = self.threads[number];
        }
        self.close_gaps(number);
    }

    /// Only the order of a thread's times matters, and a loop that waits would make new ones for ever.
    fn close_gaps(&mut self, number: usize) {
        let clocks = self.threads.iter_mut().chain(&mut self.objects).chain(self.accesses.as_flattened_mut());
        let mut times = Vec::from_iter(clocks.map(|clock| &mut clock[number]));
        let used = BTreeSet::from_iter(times.iter().map(|time| **time).chain([0]));
        times.iter_mut().for_each(|time| **time = used.range(..**time).count() as u8);
    }
}

impl State {
    fn has_finished(&self, program: &Program, number: usize) -> bool {
        let thread = &self.threads[number];
        thread.has_started && thread.next == program.threads[number].steps.len() && thread.buffer.is_empty()
    }

    /// None if the thread must wait.
    fn after(&self, program: &Program, number: usize, step: Step, buffers: bool) -> Vec<Self> {
        use Step::*;
        let (mut next, thread) = (self.clone(), &self.threads[number]);
        let is_local = matches!(step, Load(_) | Store(..) | AtomicLoad | Input | Observe | JumpUnless(..) | Jump(_));
        let must_wait = match step {
            Lock(lock) => self.is_held[lock],
            Join(child) => !self.has_finished(program, child),
            _ => false,
        };
        if must_wait || !is_local && !thread.buffer.is_empty() {
            return Vec::new();
        }
        let cell = match step {
            Load(Cell::Fixed(cell)) | Store(Cell::Fixed(cell), ..) => cell,
            _ => usize::from(thread.r & 1),
        };
        let (own, mut distance, mut succeeds) = (&mut next.threads[number], 1, true);
        match step {
            Load(_) => own.r = own.buffer.iter().rfind(|it| it.0 == cell).map_or(self.cells[cell], |it| it.1),
            Store(_, adds, value) if buffers => own.buffer.push((cell, (u8::from(adds) * own.r + value) & 3)),
            Store(_, adds, value) => next.cells[cell] = (u8::from(adds) * own.r + value) & 3,
            AtomicLoad => own.r = self.flag,
            AtomicStore(value) => next.flag = value,
            Exchange(value) => (own.r, next.flag) = (self.flag, value),
            Swap(from, to) if self.flag == from => (own.r, next.flag) = (from, to),
            Swap(..) => (own.r, succeeds) = (self.flag, false),
            Lock(lock) => next.is_held[lock] = true,
            Unlock(lock) => next.is_held[lock] = false,
            TryLock(lock) => {
                (own.r, succeeds, next.is_held[lock]) = (self.is_held[lock].into(), !self.is_held[lock], true)
            }
            Doze => (own.is_asleep, next.is_held[0]) = (true, false),
            Wake => own.is_asleep = false,
            Input => own.r = 0,
            Observe => own.seen = own.seen.wrapping_mul(4) + own.r,
            JumpUnless(value, by) if own.r != value => distance = by,
            Jump(by) => distance = by,
            Broadcast => next.threads.iter_mut().for_each(|thread| thread.is_asleep = false),
            Start(child) => next.threads[child].has_started = true,
            Fence | Signal | JumpUnless(..) | Join(_) => {}
        }
        next.threads[number].next = thread.next.strict_add_signed(distance);
        next.order.iter_mut().for_each(|order| order.follow(number, step, cell, succeeds));
        let changed = |change: &dyn Fn(&mut Self)| {
            let mut state = next.clone();
            change(&mut state);
            state
        };
        let sleepers = Vec::from_iter((0..3).filter(|&it| self.threads[it].is_asleep));
        match step {
            Input => vec![changed(&|state| state.threads[number].r = 1), next.clone()],
            Signal if !sleepers.is_empty() => {
                sleepers.iter().map(|&it| changed(&|state| state.threads[it].is_asleep = false)).collect()
            }
            _ => vec![next],
        }
    }

    fn outcome(&self) -> u32 {
        let parts = self.cells.iter().zip(&self.threads);
        parts.fold(self.flag.into(), |all, (&cell, thread)| (all * 4 + u32::from(cell)) * 256 + u32::from(thread.seen))
    }
}

pub fn enumerate(program: &Program, buffers: bool) -> Truth {
    let mut first = State { order: (!buffers).then(Order::default), ..State::default() };
    first.threads[0].has_started = true;
    let (mut truth, mut seen, mut open) = (Truth::default(), HashSet::new(), vec![first]);
    while let Some(mut state) = open.pop() {
        truth.races |= state.order.as_ref().is_some_and(|order| order.has_raced);
        state.order = state.order.filter(|_| !truth.races);
        if !seen.insert(state.clone()) {
            continue;
        }
        if state.has_finished(program, 0) {
            truth.outcomes.insert(state.outcome());
            continue;
        }
        let mut can_move = false;
        for (number, thread) in state.threads.iter().enumerate().filter(|it| it.1.has_started) {
            if let Some(&(cell, value)) = thread.buffer.first() {
                let mut flushed = state.clone();
                flushed.threads[number].buffer.remove(0);
                flushed.cells[cell] = value;
                open.push(flushed);
                can_move = true;
            }
            let step = program.threads[number].steps.get(thread.next);
            let next = step.map(|&step| state.after(program, number, step, buffers)).unwrap_or_default();
            can_move |= !next.is_empty() && !thread.is_asleep;
            open.extend(next);
        }
        truth.deadlocks |= !can_move;
    }
    truth
}
