//! One instruction of a program with threads: its races, its store buffer, and what the models of threads are made of.

use super::Machine;
use crate::inputs::ScopeStep;
use crate::ir::{GlobalId, Operation};
use crate::library::{Builtin, Section, ThreadCall};
use crate::options::CheckKind;
use crate::replay::memory::{Kind, Life};
use crate::replay::outcome::{Flow, fail_at, unsupported};
use crate::replay::thread_words::thread_name;
use crate::replay::threads::{Buffered, Thread, Touch, is_same};
use crate::replay::validity::Access;
use crate::replay::value::{ObjectId, Scalar, Value};

impl Machine<'_> {
    pub(super) fn execute_among_threads(&mut self) -> Flow {
        let (instruction, program, rounds) = (self.instruction(), self.code.program, self.frame().rounds());
        let (function, is_users) = (self.frame().function, !self.in_library());
        let thread = self.state.threads.running();
        thread.routine = thread.routine.or(is_users.then_some(function));
        if program.is_fence(instruction) {
            thread.drain(&mut self.state.memory);
        }
        if self.state.threads.current == 0 && self.state.stack.depth() == 1 && program.is_leaving(self.frame().at) {
            self.state.threads.open_step(Section::Atomic);
        }
        let accesses = self.next_accesses();
        accesses.iter().try_for_each(|touch| self.check_for_race(touch))?;
        if self.is_about_to_change(&accesses) {
            self.state.threads.note_change();
        }
        let is_in_first_call = self.state.threads.current > 0 && self.state.stack.depth() == 0;
        if is_in_first_call && matches!(instruction.operation, Operation::Return(_))
            || program.thread_call(&instruction.operation) == Some(ThreadCall::Finish)
        {
            self.finish_thread()?;
        } else {
            self.execute_through_buffer(&accesses)?;
        }
        if is_users && !instruction.operation.successors().is_empty() && self.frame().rounds() > rounds {
            self.state.threads.running().idle_rounds += 1;
            self.state.threads.lasting_objects = self.state.memory.count();
        }
        self.choose_thread()
    }

    /// Those that are valid.
    pub fn next_accesses(&mut self) -> Vec<Touch> {
        let (instruction, types) = (self.instruction(), &self.code.module.types);
        let (length, ends) = match (&instruction.operation, self.code.program.builtin_called(&instruction.operation)) {
            _ if self.state.threads.running().has_finished => return Vec::new(),
            (&Operation::Load { pointer, .. }, _) => (types.store_size(instruction.ty), vec![(pointer, Access::Reads)]),
            (&Operation::Store { pointer, value, .. }, _) => {
                (types.store_size(self.here().type_of(value)), vec![(pointer, Access::Writes)])
            }
            (Operation::Call(call), Some(builtin @ (Builtin::Copy { .. } | Builtin::Set)))
                if call.arguments.len() >= 3 =>
            {
                let length = self.evaluator().scalar(call.arguments[2].0, 3).map_or(0, |it| it.bits.at_most(u64::MAX));
                let source = (*builtin != Builtin::Set).then_some((call.arguments[1].0, Access::Reads));
                (length, source.into_iter().chain([(call.arguments[0].0, Access::Writes)]).collect())
            }
            _ => return Vec::new(),
        };
        let is_atomic = instruction.atomic.is_some() || self.state.threads.step.is_some();
        let touch = |(pointer, access)| {
            let pointer = self.peek(pointer).pop()?;
            let place = self.validity().locate(&pointer, length, access).ok()??;
            Some(Touch {
                place,
                length,
                writes: access == Access::Writes,
                is_atomic,
                instruction: self.here().blamed_instruction(),
            })
        };
        ends.into_iter().filter_map(touch).collect()
    }

    fn check_for_race(&self, touch: &Touch) -> Flow {
        let (threads, memory) = (&self.state.threads, &self.state.memory);
        let is_librarys =
            matches!(memory[touch.place.0].kind, Kind::Global(id) if self.code.module.globals[id].library);
        if is_librarys || !self.judge().is_on(CheckKind::DataRace) {
            return Ok(());
        }
        let others = threads.all.iter().enumerate().filter(|it| it.0 != threads.current);
        let mut rivals = others.flat_map(|(number, thread)| thread.accesses.iter().map(move |it| (number, it)));
        let Some((number, rival)) = rivals.find(|(_, other)| touch.conflicts_with(other)) else { return Ok(()) };
        let [ours, theirs] = [(threads.current, touch), (number, rival)]
            .map(|(number, touch)| format!("{} {}", thread_name(number), self.thread_words().access(touch)));
        let detail = format!("{ours} while {theirs}, and nothing orders the two");
        fail_at(CheckKind::DataRace, detail, &memory.pointer(touch.place.0, touch.place.1), touch.length)
    }

    /// Whether the next instruction keeps its thread from being in a loop that only waits.
    fn is_about_to_change(&mut self, accesses: &[Touch]) -> bool {
        let instruction = self.instruction();
        let is_undone = matches!(self.state.threads.step, Some((Section::Lock | Section::Release, _)));
        let written = accesses.iter().find(|it| it.writes && it.place.0.index() < self.state.threads.lasting_objects);
        match (&instruction.operation, written) {
            (&Operation::Store { value, .. }, Some(Touch { place: (object, offset), length, .. })) if !is_undone => {
                let (new, old) = (self.peek(value), self.state.memory[*object].contents.whole(*offset, *length));
                !matches!((&new[..], old), ([new], Some(old)) if is_same(new, old))
            }
            (Operation::Phi(_), _) => !self.in_library() && self.state.stack.phi_changes(instruction.result),
            (call @ Operation::Call(_), written) => {
                let builtin = self.code.program.builtin_called(call);
                written.is_some()
                    || matches!(
                        builtin,
                        Some(
                            Builtin::Input { .. }
                                | Builtin::MakeSymbolic
                                | Builtin::Mishap(_)
                                | Builtin::Allocate
                                | Builtin::Free
                        ) | Some(Builtin::Thread(ThreadCall::Fork | ThreadCall::Finish))
                    )
            }
            _ => false,
        }
    }

    fn is_private(&self, object: ObjectId) -> bool {
        matches!(self.state.memory[object].kind, Kind::Local(function, alloca)
            if self.code.program.analysis(function).promotable.contains(&alloca))
    }

    /// The instruction finds the thread's own stores in memory, and its own goes behind them.
    fn execute_through_buffer(&mut self, accesses: &[Touch]) -> Flow {
        let (current, is_in_step) = (self.state.threads.current, self.state.threads.step.is_some());
        let shared = Vec::from_iter(accesses.iter().filter(|touch| !self.is_private(touch.place.0)));
        let written = shared.iter().find(|touch| touch.writes);
        let may_be_held = written.is_some() && !is_in_step && !self.code.program.is_fence(self.instruction());
        let (thread, memory) = (&mut self.state.threads.all[current], &mut self.state.memory);
        let is_held = may_be_held && std::mem::take(&mut thread.holds_next);
        if thread.buffer.is_empty() && !is_held {
            return self.execute();
        }
        let mut originals = Vec::new();
        for object in shared.iter().map(|touch| touch.place.0) {
            let view = thread.view(memory, object);
            originals.push((object, std::mem::replace(&mut memory[object].contents, view)));
        }
        self.execute()?;
        let (thread, memory) = (&mut self.state.threads.all[current], &mut self.state.memory);
        thread.buffer.extend(written.map(|&&touch| {
            let runs = memory[touch.place.0].contents.slice(touch.place.1, touch.length).collect();
            Buffered { touch, runs, is_held }
        }));
        originals.into_iter().rev().for_each(|(object, contents)| memory[object].contents = contents);
        for store in thread.buffer.iter_mut().filter(|it| memory[it.touch.place.0].life != Life::Alive) {
            store.runs.clear();
        }
        Ok(())
    }

    pub(super) fn thread_call(&mut self, call: ThreadCall, arguments: &[Value]) -> Flow<Value> {
        let (current, is_kept) = (self.state.threads.current, self.is_kept_waiting(self.state.threads.current));
        let threads = &mut self.state.threads;
        let mut result = 0;
        match call {
            ThreadCall::Handle => result = current as u64 + 1,
            ThreadCall::Count => result = threads.all.len() as u64,
            ThreadCall::Fork => self.fork()?,
            ThreadCall::Finish => return unsupported("a thread that is ended through a pointer"),
            ThreadCall::Begin(section) => (result, ()) = (is_kept.into(), threads.open_step(section)),
            ThreadCall::End => threads.close_step(),
            ThreadCall::Hold => {
                threads.running().locks.push((arguments[0][0].clone(), !arguments[1][0].bits.is_zero()))
            }
            ThreadCall::Drop => {
                let locks = &mut threads.running().locks;
                locks.iter().rposition(|held| is_same(&held.0, &arguments[0][0])).map(|place| locks.remove(place));
            }
        }
        Ok(Scalar::plain(result).into_value())
    }

    fn fork(&mut self) -> Flow {
        if self.state.threads.all.len() > u8::MAX.into() {
            return unsupported("more than 256 threads");
        }
        let (position, module) = (self.position(), self.code.module);
        let scope = self.reads.scopes().child(position.scope, ScopeStep::Call(position.instruction));
        let user_call = self.state.here(&self.code).user_position(self.reads.scopes());
        let mut stack = self.state.stack.forked(scope, user_call);
        stack.follow_loops(&self.analysis().loops, self.instruction().block);
        for (object, is_scoped) in self.frame().locals.clone() {
            if self.is_private(object) {
                let copy = self.state.memory.add_copy(object);
                stack.add_local(copy, is_scoped);
                stack.redirect(object, &self.state.memory.pointer(copy, 0));
            }
        }
        let mut own_globals = Vec::new();
        for (id, global) in (0..).map(GlobalId).zip(&module.globals).filter(|(_, global)| global.thread_local) {
            let size = module.types.allocation_size(global.ty);
            let copy = self.allocator().make(Kind::Global(id), size, Some(global.alignment))?;
            self.initialise_global(id, copy);
            own_globals.push((id, copy));
        }
        stack.own_globals = own_globals.into();
        self.instruction().result.into_iter().for_each(|result| stack.set(result, Scalar::plain(1).into_value()));
        stack.advance();
        self.state.threads.all.push(Thread { stack: Some(stack), ..Thread::default() });
        Ok(())
    }

    /// The thread stays where it is.
    fn finish_thread(&mut self) -> Flow {
        let (stack, memory, threads) = (&self.state.stack, &mut self.state.memory, &mut self.state.threads);
        let locals = stack.frames().flat_map(|frame| &frame.locals).map(|local| local.0);
        locals.chain(stack.own_globals.iter().map(|own| own.1)).for_each(|object| memory.end(object, Life::Returned));
        threads.running().drain(memory);
        (threads.running().has_finished, threads.step) = (true, None);
        if threads.all.iter().all(|thread| thread.has_finished) { self.validity().exit() } else { Ok(()) }
    }
}
