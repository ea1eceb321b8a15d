//! The store buffers of `--memory-model tso`. A store that has no rival goes past the buffer, since no thread could tell.

use super::Interleaver;
use super::races::overlap;
use super::state::{Buffered, Runner, State, Thread};
use crate::encode::company::{Touch, TouchKind};
use crate::encode::path::Path;
use crate::encode::plan::Home;
use crate::ilr::TermId;
use crate::ir::Operation;
use crate::options::MemoryModel;

const PAST_THE_BUFFER: &str = "a copy or fill of shared memory while a store of the same thread is buffered";

impl<'a> Interleaver<'_, 'a> {
    /// Whether the thread's next instruction waits for its buffer to empty.
    pub(super) fn must_flush(&self, thread: &Thread) -> bool {
        !thread.buffer.is_empty() && self.task.program.is_fence(thread.frame().here.instruction())
    }

    /// Whether the thread stands at a store that others could see late.
    pub(super) fn buffers_next(&self, thread: &Thread) -> bool {
        let instruction = thread.frame().here.instruction();
        self.task.options.memory_model == Some(MemoryModel::Tso)
            && matches!(instruction.operation, Operation::Store { .. })
            && !self.task.program.is_fence(instruction)
            && !self.sharing.rivals(thread.operation()).is_empty()
    }

    /// Lets a load see the thread's buffer. Gives the path as it was, without its slots.
    pub(super) fn show_own_stores(&mut self, runner: &mut Runner<'a>) -> Path {
        let slots = std::mem::take(&mut runner.state.path.slots);
        let (before, here) = (runner.state.path.clone(), runner.here());
        runner.state.path.slots = slots;
        if let Operation::Load { pointer, .. } = here.instruction().operation
            && !matches!(here.plan.home(pointer), Home::Promoted(_))
        {
            for Buffered { pointer, stored, .. } in &runner.thread.buffer {
                self.semantics.commit(&mut self.formula.at(here, &mut runner.state.path), *pointer, stored);
            }
        }
        before
    }

    /// Puts memory back after a load, or after a store that is to be buffered, and says whether it was such a store.
    pub(super) fn buffer(&mut self, runner: &mut Runner<'a>, touch: &Touch, before: &Path, is_first: bool) -> bool {
        let (here, is_held) = (runner.here(), is_first && self.buffers_next(&runner.thread));
        let Some(length) = touch.length.filter(|_| is_held || !runner.thread.buffer.is_empty()) else { return false };
        let build = &mut self.formula.build;
        let meets_buffer = runner.thread.buffer.iter().any(|store| {
            let size = build.offset(self.task.module.types.store_size(store.stored.ty));
            let meet = overlap(build, (touch.pointer, length), (store.pointer, size));
            build.decided(meet) != Some(false)
        });
        let is_load = matches!(here.instruction().operation, Operation::Load { .. });
        let stored = touch.stored.clone().filter(|_| is_held || meets_buffer);
        if is_load || stored.is_some() {
            (runner.state.path.memory, runner.state.path.unwritten) = (before.memory, before.unwritten);
        } else if touch.stored.is_none() && (meets_buffer || is_first && touch.kind == TouchKind::Writes) {
            self.doubt(here, &runner.state.path, TermId::TRUE, PAST_THE_BUFFER);
        }
        let Some(stored) = stored else { return false };
        runner.thread.buffer.push(Buffered { site: here.site(), pointer: touch.pointer, stored, is_held });
        true
    }

    pub(super) fn flush(&mut self, mut state: State<'a>, number: usize) {
        let mut thread = (*state.threads[number]).clone();
        let (here, count) = (thread.frame().here, 1 + thread.buffer[1..].iter().take_while(|it| !it.is_held).count());
        for Buffered { pointer, stored, .. } in thread.buffer.drain(..count) {
            self.semantics.commit(&mut self.formula.at(here, &mut state.path), pointer, &stored);
            let touch = Touch { kind: TouchKind::Writes, pointer, length: None, stored: Some(stored) };
            self.note_constant(&mut state.constants, &touch);
        }
        state.threads[number] = self.seal(thread);
        self.expansion.successors.push(state);
    }
}
