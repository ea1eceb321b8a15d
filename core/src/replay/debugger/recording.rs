//! One run, kept so that any step of it can be visited however long it is.
//!
//! The steps are cut into pages. Of most pages only a summary is kept, and of some the state at their start. A page is
//! opened by running to it from the nearest such state.

use super::lanes::lanes;
use super::steps::{Arrival, LineTracker, UserStep, run_to, run_to_next_step};
use super::view::Lane;
use super::view::{Motion, Stride};
use crate::host::Host;
use crate::ir::InstructionId;
use crate::replay::counters::counters_at;
use crate::replay::description::{Described, described_inputs};
use crate::replay::machine::{Machine, State};
use crate::replay::outcome::{Offence, Outcome};
use std::ops::Range;

const STEPS_IN_A_PAGE: usize = 1 << 13;
const MOST_OPEN_PAGES: usize = 4;
/// How many states are kept, at least and at most. When there are too many, every other one is dropped.
const STATES_KEPT: Range<usize> = 4..64;
/// For all of them together, in the units of `State::weight`: some hundred megabytes.
const MOST_WEIGHT: usize = 1_500_000;

pub(super) struct Recording {
    pub step_count: usize,
    /// The steps before this one are not shown.
    pub first_step: usize,
    pages: Vec<Page>,
    /// The one that was opened last comes last.
    open: Vec<OpenPage>,
    pub outcome: Outcome,
    pub offence: Option<Offence>,
    pub inputs: Vec<Described>,
    pub stdin: Option<String>,
    /// What goes wrong around the program.
    pub conditions: Vec<String>,
    pub counters: Vec<String>,
    /// As the threads stand when the run has ended.
    pub last_lanes: Vec<Lane>,
    pub preemptions: u32,
}

struct Page {
    /// The least depth of its steps.
    shallowest: u32,
    /// Those that run in it, each once.
    instructions: Vec<InstructionId>,
    start: Option<Box<Start>>,
}

/// Before the first step of a page.
#[derive(Clone)]
struct Start {
    state: State,
    lines: LineTracker,
}

struct OpenPage {
    number: usize,
    start: Start,
    steps: Vec<UserStep>,
}

impl Recording {
    pub fn of(machine: &mut Machine, host: &dyn Host) -> Self {
        let (mut pages, mut interval, mut lines) = (Vec::<Page>::new(), 1, LineTracker::default());
        let mut last_pages = vec![usize::MAX; machine.code.module.instructions.len()];
        let outcome = loop {
            if let Err(outcome) = machine.may_go_on(host) {
                break *outcome;
            }
            if !machine.in_library() {
                let number = machine.state().stack.user_steps() / STEPS_IN_A_PAGE;
                if number == pages.len() {
                    let start = || Box::new(Start { state: machine.state().clone(), lines: lines.clone() });
                    let start = number.is_multiple_of(interval).then(start);
                    pages.push(Page { shallowest: u32::MAX, instructions: vec![], start });
                    interval = thin_out(&mut pages, interval);
                }
                let (page, step) = (&mut pages[number], lines.arrive(machine));
                // A switch of threads stops a motion at any depth.
                page.shallowest = page.shallowest.min(if machine.code.program.has_threads { 0 } else { step.depth });
                if std::mem::replace(&mut last_pages[step.instruction.index()], number) != number {
                    page.instructions.push(step.instruction);
                }
                machine.count_user_step();
            }
            if let Err(outcome) = machine.step_and_bind() {
                break *outcome;
            }
        };
        let last_lanes = lanes(machine, Some(&outcome));
        let (code, State { stack, memory, first_shown, threads, .. }) = (&machine.code, machine.state());
        Self {
            step_count: stack.user_steps(),
            first_step: *first_shown,
            pages,
            open: vec![],
            offence: machine.offence().cloned(),
            inputs: described_inputs(code, machine.reads()),
            stdin: machine.stdin().spell(),
            conditions: machine.mishaps().conditions(code, memory),
            counters: counters_at(code, stack, memory, &outcome),
            last_lanes,
            preemptions: threads.preemptions,
            outcome,
        }
    }

    /// `None` if there are no steps.
    pub fn first_state(&self) -> Option<State> {
        Some(self.pages.first()?.start.as_ref()?.state.clone())
    }

    /// Those that run, with repeats.
    pub fn instructions(&self) -> impl Iterator<Item = InstructionId> {
        self.pages.iter().flat_map(|page| &page.instructions).copied()
    }

    /// The machine is left in some state of the run.
    fn page(&mut self, machine: &mut Machine, number: usize) -> &OpenPage {
        match self.open.iter().position(|page| page.number == number) {
            Some(place) => self.open[place..].rotate_left(1),
            None => self.run_through(machine, number),
        }
        self.open.last().expect("it has just been opened")
    }

    /// Opens a page, and the one before if that is on the way, since a step back may be next.
    fn run_through(&mut self, machine: &mut Machine, last: usize) {
        let kept =
            self.pages[..=last].iter().zip(0..).filter_map(|(page, number)| Some((number, &**page.start.as_ref()?)));
        let open = self.open.iter().filter(|page| page.number < last).map(|page| (page.number, &page.start));
        let (first, start) =
            kept.chain(open).max_by_key(|&(number, _)| number).expect("the first start is always kept");
        machine.restore(&start.state);
        let mut lines = start.lines.clone();
        for number in first..=last {
            let is_wanted = number + 1 >= last && self.open.iter().all(|page| page.number != number);
            let start = is_wanted.then(|| Start { state: machine.state().clone(), lines: lines.clone() });
            let mut steps = Vec::new();
            for index in self.steps_in(number) {
                steps.push(lines.arrive(machine));
                if index + 1 < self.step_count {
                    run_to_next_step(machine);
                }
            }
            self.open.extend(start.map(|start| OpenPage { number, start, steps }));
        }
        self.open.drain(..self.open.len().saturating_sub(MOST_OPEN_PAGES));
    }

    fn steps_in(&self, page: usize) -> Range<usize> {
        page * STEPS_IN_A_PAGE..self.step_count.min((page + 1) * STEPS_IN_A_PAGE)
    }

    pub fn step(&mut self, machine: &mut Machine, index: usize) -> UserStep {
        self.page(machine, index / STEPS_IN_A_PAGE).steps[index % STEPS_IN_A_PAGE]
    }

    /// Puts the machine before a step.
    pub fn visit(&mut self, machine: &mut Machine, index: usize) {
        let page = self.page(machine, index / STEPS_IN_A_PAGE);
        let time = page.steps[index % STEPS_IN_A_PAGE].time as usize;
        if !(page.start.state.stack.steps()..=time).contains(&machine.state().stack.steps()) {
            machine.restore(&page.start.state);
        }
        run_to(machine, time);
    }

    /// The first or the last step of a range that is wanted. Only the pages that `may_hold` one are opened.
    fn find(
        &mut self,
        machine: &mut Machine,
        mut range: Range<usize>,
        backwards: bool,
        may_hold: &dyn Fn(&Page) -> bool,
        wanted: &dyn Fn(&UserStep) -> bool,
    ) -> Option<usize> {
        while !range.is_empty() {
            let number = if backwards { range.end - 1 } else { range.start } / STEPS_IN_A_PAGE;
            let all = self.steps_in(number);
            let mut part = range.start.max(all.start)..range.end.min(all.end);
            range = if backwards { range.start..part.start } else { part.end..range.end };
            if may_hold(&self.pages[number]) {
                let steps = &self.page(machine, number).steps;
                let is_wanted = |&index: &usize| wanted(&steps[index - all.start]);
                if let found @ Some(_) = if backwards { part.rfind(is_wanted) } else { part.find(is_wanted) } {
                    return found;
                }
            }
        }
        None
    }

    /// The first or the last step of a range that runs one of some instructions.
    pub fn find_instruction(
        &mut self,
        machine: &mut Machine,
        range: Range<usize>,
        backwards: bool,
        wanted: &dyn Fn(InstructionId) -> bool,
    ) -> Option<usize> {
        let may_hold = |page: &Page| page.instructions.iter().any(|&id| wanted(id));
        self.find(machine, range, backwards, &may_hold, &|step| wanted(step.instruction))
    }

    /// Where a motion leads. There must be at least one step.
    pub fn go(&mut self, machine: &mut Machine, from: usize, motion: Motion, stride: Stride) -> usize {
        let last = self.step_count - 1;
        let (first, from) = (self.first_step.min(last), from.max(self.first_step).min(last));
        let (range, backwards, otherwise) = match motion {
            // What comes before the first line only sets up the frame.
            Motion::To(0) if first == 0 => (0..self.step_count, false, 0),
            Motion::To(step) => return (step as usize).clamp(first, last),
            Motion::End => return last,
            Motion::Into | Motion::Over | Motion::Out => (from + 1..last, false, last),
            Motion::Back | Motion::BackOver => (first..from, true, if first == 0 { from } else { first }),
        };
        let passes_calls = matches!(motion, Motion::Over | Motion::BackOver | Motion::Out);
        let depth = if passes_calls { self.step(machine, from).depth } else { u32::MAX };
        let deepest = depth.saturating_sub((motion == Motion::Out).into());
        let thread = self.step(machine, from).thread;
        let stops = |step: &UserStep| match stride {
            _ if step.thread != thread => stride == Stride::Instruction || step.arrival != Arrival::SameLine,
            _ if step.depth > deepest => false,
            Stride::Line if step.depth == depth => step.arrival == Arrival::NewLine,
            Stride::Line if motion != Motion::Out => step.arrival != Arrival::SameLine,
            _ => true,
        };
        self.find(machine, range, backwards, &|page| page.shallowest <= deepest, &stops).unwrap_or(otherwise)
    }
}

/// Drops states until those that are left fit, if the last page has added one. Gives the new interval between them.
fn thin_out(pages: &mut [Page], mut interval: usize) -> usize {
    let Some(latest) = pages.last().and_then(|page| page.start.as_ref()) else { return interval };
    let most = (MOST_WEIGHT / latest.state.weight().max(1)).clamp(STATES_KEPT.start, STATES_KEPT.end);
    while pages.len().div_ceil(interval) > most {
        pages.iter_mut().skip(interval).step_by(2 * interval).for_each(|page| page.start = None);
        interval *= 2;
    }
    interval
}

impl State {
    /// About what a copy comes to cost once the run has gone on, counted in runs of bytes.
    fn weight(&self) -> usize {
        /// So many shared objects or frames take the room of one run.
        const SHARED: usize = 16;
        let runs: usize = self.memory.iter().map(|(_, object)| object.contents.run_count()).sum();
        runs + (self.memory.count() + self.stack.depth()) / SHARED
    }
}
