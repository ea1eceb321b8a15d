//! Which thread moves next: the one that the schedule names, or else the current one for as long as that gets anywhere.

use super::Machine;
use crate::inputs::{InputKey, Move, Site};
use crate::ir::Operation;
use crate::library::{Section, ThreadCall};
use crate::options::{CheckKind, MemoryModel};
use crate::replay::outcome::{Flow, Stop, end};
use crate::replay::thread_words::ThreadWords;
use crate::replay::threads::Wait;

/// After this many rounds in which nothing has changed, a thread would go round for ever.
const IDLE_ROUNDS: u32 = 3;

impl Machine<'_> {
    pub fn thread_words(&self) -> ThreadWords<'_> {
        ThreadWords { here: self.here(), memory: &self.state.memory, threads: &self.state.threads }
    }

    pub fn is_kept_waiting(&self, number: usize) -> bool {
        let big_endian = self.code.module.types.big_endian();
        self.state.threads.all[number].is_kept_waiting(&self.state.memory, big_endian, self.reads.inputs())
    }

    pub fn can_run(&self, number: usize) -> bool {
        let thread = &self.state.threads.all[number];
        !thread.has_finished && (thread.waits_in(Section::Nap) || !self.is_kept_waiting(number))
    }

    /// Whether a schedule may make it now.
    pub fn allows(&self, made: Move) -> bool {
        let Some(thread) = self.state.threads.all.get(made.thread()) else { return false };
        match made {
            _ if self.state.threads.step.is_some() => false,
            Move::Flush(_) => !thread.buffer.is_empty(),
            Move::Hold(_) if self.code.options.memory_model != Some(MemoryModel::Tso) => false,
            _ => self.can_run(made.thread()) || thread.waits_in(Section::Sleep),
        }
    }

    /// The current thread has come to an instruction, or has finished.
    pub(super) fn choose_thread(&mut self) -> Flow {
        let (current, at) = (self.state.threads.current, self.frame().at);
        (self.state.threads.running().wait, self.state.threads.decision) = (self.next_wait()?, None);
        if self.state.threads.step.is_some() {
            return if self.can_run(current) { Ok(()) } else { end("a thread waits inside an atomic section") };
        }
        let (is_scheduled, is_idle) = (self.code.switches.contains(&at), self.is_idle(current));
        if !is_scheduled && !is_idle && self.can_run(current) {
            return Ok(());
        }
        self.check_for_deadlock()?;
        let site = self.state.here(&self.code).site(self.reads.scopes());
        self.state.threads.decision = Some((site, Vec::new()));
        if is_scheduled && self.follow_schedule(site)? {
            return Ok(());
        }
        if is_idle || !self.can_run(current) { self.choose_by_default() } else { Ok(()) }
    }

    fn next_wait(&mut self) -> Flow<Option<Wait>> {
        let operation = &self.instruction().operation;
        let (Some(ThreadCall::Begin(section)), Operation::Call(call)) =
            (self.code.program.thread_call(operation), operation)
        else {
            return Ok(None);
        };
        let mut argument = |index: usize| self.evaluator().scalar(call.arguments[index].0, index + 1);
        if !section.waits() {
            return Ok(None);
        }
        Ok(Some(Wait { section, word: argument(0)?, mask: argument(1)?.bits.low(), other: argument(2)?.bits.low() }))
    }

    fn is_idle(&self, number: usize) -> bool {
        self.state.threads.all[number].idle_rounds >= IDLE_ROUNDS
    }

    /// Says whether it has named a thread to run.
    fn follow_schedule(&mut self, site: Site) -> Flow<bool> {
        let Some(moves) = self.reads.inputs().value(InputKey::Switch(site)).map(Move::unpack) else { return Ok(false) };
        self.state.threads.followed.push(site);
        for made in moves {
            let (number, is_allowed, state) = (made.thread(), self.allows(made), &mut self.state);
            match made {
                _ if !is_allowed => {}
                Move::Flush(_) => {
                    state.threads.all[number].flush(&mut state.memory);
                    state.threads.note_change();
                    state.threads.decision.iter_mut().for_each(|decision| decision.1.push(made));
                    self.check_for_deadlock()?;
                }
                Move::Run(_) | Move::Hold(_) => {
                    state.threads.all[number].holds_next |= matches!(made, Move::Hold(_));
                    let current = state.threads.current;
                    let is_forced = !self.can_run(number) || number != current && self.can_run(current);
                    self.state.threads.preemptions += u32::from(is_forced);
                    self.switch_to(number);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The next that gets anywhere. If there is none, the buffers empty.
    fn choose_by_default(&mut self) -> Flow {
        let (current, count) = (self.state.threads.current, self.state.threads.all.len());
        let next =
            |machine: &Self| (current..count).chain(0..current).find(|&it| machine.can_run(it) && !machine.is_idle(it));
        let state = &self.state;
        if next(self).is_none() && state.threads.all.iter().any(|thread| !thread.buffer.is_empty()) {
            let state = &mut self.state;
            state.threads.all.iter_mut().for_each(|thread| thread.drain(&mut state.memory));
            state.threads.note_change();
            self.check_for_deadlock()?;
        }
        match next(self) {
            Some(number) => self.switch_to(number),
            None if (0..count).any(|number| self.can_run(number)) => return end("the threads wait in loops for ever"),
            None => return end("no thread can move"),
        }
        Ok(())
    }

    /// It is put down to the first thread that waits for something other than a thread's end.
    fn check_for_deadlock(&mut self) -> Flow {
        let (threads, code) = (&self.state.threads.all, &self.code);
        if (0..threads.len()).any(|number| self.can_run(number) || !threads[number].buffer.is_empty()) {
            return Ok(());
        }
        let waiting = (0..threads.len()).filter(|&number| !threads[number].has_finished);
        let Some(blamed) = waiting.min_by_key(|&number| threads[number].waits_in(Section::Join)) else { return Ok(()) };
        let words =
            ThreadWords { here: self.state.here(code), memory: &self.state.memory, threads: &self.state.threads };
        let culprit = words.here_in(blamed).blame(self.reads.scopes());
        let is_in_focus = code.focus.is_none_or(|focus| focus == (culprit.instruction, CheckKind::Deadlock));
        if !code.options.checks.contains(CheckKind::Deadlock) || !is_in_focus {
            return Ok(());
        }
        Err(Box::new(Stop::Fault {
            kind: CheckKind::Deadlock,
            detail: words.deadlock(),
            offence: None,
            culprit: Some(culprit),
        }))
    }

    fn switch_to(&mut self, number: usize) {
        let Some(mut stack) = self.state.threads.all[number].stack.take() else { return };
        let accesses = self.next_accesses();
        stack.count_as(&self.state.stack);
        let left = self.state.threads.running();
        (left.stack, left.accesses) = (Some(std::mem::replace(&mut self.state.stack, stack)), accesses);
        self.state.threads.current = number;
    }
}
