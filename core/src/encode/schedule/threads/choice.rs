//! Which turns can be taken from a state, and which of them need to be.

use super::Interleaver;
use super::state::{State, Thread};
use crate::encode::obligations::CutReason;
use crate::encode::path::{Ended, Flow};
use crate::encode::position::Position;
use crate::encode::turns::Turn;
use crate::encode::world::Interleavings;
use crate::ilr::{Sort, TermId};
use crate::inputs::{Move, Site};
use crate::library::{Section, ThreadCall};
use crate::options::CheckKind;
use std::rc::Rc;

struct Offer {
    made: Move,
    condition: TermId,
    is_spurious: bool,
    /// Of a bound on the switches.
    cost: u32,
}

impl<'a> Interleaver<'_, 'a> {
    pub(super) fn take_turns(&mut self, state: &State<'a>) {
        let can_run = Vec::from_iter((0..state.threads.len()).map(|number| self.can_run(state, number)));
        if self.check_for_deadlock(state, &can_run).is_err() {
            return;
        }
        self.note_pending_accesses(state);
        let offers = match self.interleavings {
            Interleavings::Asked | Interleavings::Merged => {
                self.offers(state, &can_run, self.needed_threads(state, &can_run))
            }
            Interleavings::Switches(most) | Interleavings::Delays(most) => self.offers_within(state, &can_run, most),
        };
        let sites: Rc<[Site]> = state.threads.iter().map(|thread| thread.site).collect();
        let (mut rest, count) = (state.path.clone(), offers.len());
        for (place, Offer { made, condition, is_spurious, cost }) in offers.into_iter().enumerate() {
            let (here, mut path) = (state.threads[made.thread()].frame().here, rest.clone());
            here.note_origin(&mut self.formula.build);
            if place + 1 < count {
                let what = if let Move::Flush(_) = made { "flushes" } else { "runs" };
                let name = format!("thread{}_{what}", made.thread());
                let is_chosen = self.formula.build.terms().variable(Sort::BOOL, name.clone());
                self.formula.build.name(is_chosen, || name);
                _ = self.formula.at(here, &mut rest).branch_off(is_chosen, |taken| path = taken.path.clone());
            }
            let mut run = self.formula.at(here, &mut path);
            if run.restrict(condition).is_ok() {
                self.unrolling.turns.push(Turn { guard: run.guard(), made, sites: sites.clone(), is_spurious });
                self.make_move(State { path, spent: state.spent + cost, ..state.clone() }, made);
            }
        }
    }

    fn waits_in(&self, thread: &Thread) -> Option<Section> {
        match self.task.program.thread_call(&thread.frames.last()?.here.instruction().operation)? {
            ThreadCall::Begin(section) if section.waits() => Some(section),
            _ => None,
        }
    }

    /// A constant, if that is plain to see.
    fn can_run(&mut self, state: &State<'a>, number: usize) -> TermId {
        let thread = &state.threads[number];
        if thread.has_finished() || self.must_flush(thread) {
            return TermId::FALSE;
        }
        if self.waits_in(thread).is_none() {
            return TermId::TRUE;
        }
        let mut runner = self.take_out(state.clone(), number);
        self.can_go_on(&mut runner)
    }

    /// It is put down to the first thread that waits for something other than a thread's end.
    fn check_for_deadlock(&mut self, state: &State<'a>, can_run: &[TermId]) -> Flow {
        if can_run.contains(&TermId::TRUE) || state.threads.iter().any(|thread| !thread.buffer.is_empty()) {
            return Ok(());
        }
        let waiting = state.threads.iter().filter(|thread| !thread.has_finished());
        let blamed = waiting.min_by_key(|thread| self.waits_in(thread) == Some(Section::Join)).ok_or(Ended)?;
        let mut path = state.path.clone();
        let mut run = self.formula.at(blamed.frame().here, &mut path);
        run.here.note_origin(run.build);
        let any = can_run.iter().fold(TermId::FALSE, |any, &can_run| run.build.or(any, can_run));
        let is_stuck = run.build.not(any);
        run.check(CheckKind::Deadlock, is_stuck)?;
        _ = run.restrict(is_stuck).and_then(|()| run.end_program::<()>());
        Ok(())
    }

    /// A set of threads that no other can get in the way of. The others can as well move later (Godefroid's persistent
    /// sets). It must have one whose turn neither waits nor ends the run.
    fn needed_threads(&self, state: &State<'a>, can_run: &[TermId]) -> Vec<usize> {
        let all = 0..state.threads.len();
        let may_end = |number: usize| self.sharing.last_chances.contains(&state.threads[number].site);
        let starts = || all.clone().filter(|&number| can_run[number] == TermId::TRUE && !may_end(number));
        // What is a leak depends on how far every thread has got.
        if self.task.is_on(CheckKind::MemoryLeak) && all.clone().any(|it| can_run[it] != TermId::FALSE && may_end(it)) {
            return all.collect();
        }
        // No other thread sees a store go into a buffer.
        let only_buffers = |&number: &usize| self.buffers_next(&state.threads[number]);
        if let Some(number) = starts().find(only_buffers).filter(|_| self.expansion.pending.is_empty()) {
            return vec![number];
        }
        if state.threads.iter().any(|thread| !thread.buffer.is_empty()) {
            return all.collect();
        }
        let closure = |start: usize| {
            let (mut needed, mut done) = (vec![start], 0);
            while let Some(&number) = needed.get(done) {
                for &rival in self.sharing.rivals(state.threads[number].operation()) {
                    needed.extend(state.answering_for(rival, &self.sharing.scopes).filter(|it| !needed.contains(it)));
                }
                done += 1;
            }
            needed
        };
        let moving = |needed: &Vec<usize>| needed.iter().filter(|&&it| can_run[it] != TermId::FALSE).count();
        starts().map(closure).min_by_key(moving).unwrap_or_else(|| all.clone().collect())
    }

    /// Flushes come first, and waking with no signal last. All are free.
    fn offers(&mut self, state: &State<'a>, can_run: &[TermId], threads: Vec<usize>) -> Vec<Offer> {
        let (mut flushes, mut runs, mut wakes) = (Vec::new(), Vec::new(), Vec::new());
        let offer = |made, condition, is_spurious| Offer { made, condition, is_spurious, cost: 0 };
        for (number, thread) in threads.into_iter().map(|number| (number, &state.threads[number])) {
            let id = number as u8;
            flushes.extend((!thread.buffer.is_empty()).then(|| offer(Move::Flush(id), TermId::TRUE, false)));
            if can_run[number] != TermId::FALSE {
                runs.push(offer(
                    if self.buffers_next(thread) { Move::Hold(id) } else { Move::Run(id) },
                    can_run[number],
                    false,
                ));
            }
            if can_run[number] != TermId::TRUE && self.waits_in(thread) == Some(Section::Sleep) {
                wakes.push(offer(Move::Run(id), self.formula.build.not(can_run[number]), true));
            }
        }
        flushes.into_iter().chain(runs).chain(wakes).collect()
    }

    /// Cuts the path where it would take one that it cannot afford.
    fn offers_within(&mut self, state: &State<'a>, can_run: &[TermId], most: u32) -> Vec<Offer> {
        let (current, count) = (state.current, state.threads.len());
        let could_go_on = if self.must_flush(&state.threads[current]) { TermId::TRUE } else { can_run[current] };
        let mut priced = Vec::new();
        for (place, offer) in
            self.offers(state, can_run, (current..count).chain(0..current).collect()).into_iter().enumerate()
        {
            let costs = match offer.made {
                _ if offer.is_spurious => TermId::TRUE,
                _ if let Interleavings::Delays(_) = self.interleavings => {
                    self.formula.build.number(1, (place > 0).into())
                }
                Move::Run(next) | Move::Hold(next) if usize::from(next) != current => could_go_on,
                _ => TermId::FALSE,
            };
            let is_free = self.formula.build.not(costs);
            for (cost, applies) in [(0, is_free), (1, costs)].into_iter().filter(|it| it.1 != TermId::FALSE) {
                priced.push(Offer { condition: self.formula.build.and(offer.condition, applies), cost, ..offer });
            }
        }
        let (afforded, refused): (Vec<_>, Vec<_>) = priced.into_iter().partition(|it| state.spent + it.cost <= most);
        if let Some(first) = refused.first() {
            let here: Position =
                state.threads[current].frames.last().unwrap_or(state.threads[first.made.thread()].frame()).here;
            let mut path = state.path.clone();
            let mut run = self.formula.at(here, &mut path);
            let any = refused.iter().fold(TermId::FALSE, |any, offer| run.build.or(any, offer.condition));
            if run.restrict(any).is_ok() {
                run.cut(CutReason::Switches { bound: most });
            }
        }
        afforded
    }
}
