//! The turns that threads take in a run, measured in what a native run can count too.

use crate::ir::{Instruction, Operation};
use crate::library::{Section, ThreadCall};
use crate::replay::machine::Machine;
use crate::replay::memory::Kind;
use crate::replay::threads::Touch;
use crate::replay::value::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

/// A thread may have to wait for its turn before one of these.
pub(super) const COUNTED: &str = "pthread_join pthread_detach pthread_mutex_lock pthread_mutex_trylock \
    pthread_mutex_timedlock pthread_mutex_unlock pthread_mutex_destroy pthread_rwlock_rdlock pthread_rwlock_wrlock \
    pthread_rwlock_tryrdlock pthread_rwlock_trywrlock pthread_rwlock_unlock pthread_once sem_wait sem_trywait \
    sem_timedwait sem_post sem_getvalue thrd_join thrd_detach mtx_lock mtx_trylock mtx_timedlock mtx_unlock call_once";
/// And within one of these.
pub(super) const SLEEPING: &str = "pthread_cond_wait pthread_cond_timedwait cnd_wait cnd_timedwait";

/// The calls that a thread has made, and its reads and writes since the last.
pub(super) type Progress = [u32; 3];

#[derive(Default)]
pub(super) struct Turns {
    /// Each with how far its thread has then got, unless that has finished. The one that is running is not among them.
    pub ended: Vec<(usize, Option<Progress>)>,
    pub current: usize,
    /// For each thread after the first, where its argument points in a local, and the size of that.
    pub given: Vec<(u64, u64)>,
    pub has_held_a_store: bool,
    threads: FxHashMap<usize, Counter>,
    given_locals: FxHashSet<ObjectId>,
    uses: FxHashMap<ObjectId, Use>,
}

#[derive(Default)]
struct Counter {
    progress: Progress,
    /// Those that the model which it is in stands for, and has not yet made.
    calls_due: u32,
    last_freed: Option<ObjectId>,
}

/// Of an object, while there are several threads.
#[derive(Default)]
struct Use {
    threads: FxHashSet<usize>,
    is_written: bool,
    is_miscounted: bool,
}

impl Counter {
    fn make_calls(&mut self, most: u32) {
        let made = self.calls_due.min(most);
        if made > 0 {
            (self.progress, self.calls_due) = ([self.progress[0] + made, 0, 0], self.calls_due - made);
        }
    }
}

impl Turns {
    /// To be called before each step.
    pub fn watch(&mut self, machine: &mut Machine) {
        self.follow_switch(machine);
        let (instruction, in_library) = (machine.instruction(), machine.in_library());
        let calls = if in_library { 0 } else { self.calls_for(machine, instruction) };
        let counter = self.threads.entry(self.current).or_default();
        match machine.code.program.thread_call(&instruction.operation) {
            _ if !in_library => {
                counter.make_calls(u32::MAX);
                counter.calls_due = calls;
            }
            Some(ThreadCall::Begin(Section::Doze | Section::Sleep | Section::Nap)) => {}
            Some(ThreadCall::Begin(_)) => counter.make_calls(1),
            _ => {}
        }
        self.has_held_a_store |= !machine.state().threads.all[self.current].buffer.is_empty();
        for touch in machine.next_accesses().into_iter().filter(|_| instruction.atomic.is_none()) {
            self.note_access(machine, &touch);
        }
    }

    fn follow_switch(&mut self, machine: &Machine) {
        let threads = &machine.state().threads;
        if threads.current == self.current {
            return;
        }
        let (left, counter) = (&threads.all[self.current], self.threads.entry(self.current).or_default());
        if left.stack.as_ref().is_some_and(|stack| !machine.code.module.functions[stack.frame().function].library) {
            counter.make_calls(u32::MAX);
        }
        self.ended.push((self.current, (!left.has_finished).then_some(counter.progress)));
        self.current = threads.current;
    }

    pub fn progress(&self) -> Progress {
        self.threads.get(&self.current).map_or([0; 3], |counter| counter.progress)
    }

    /// What the current thread last gave to `free`.
    pub fn last_freed(&self) -> Option<ObjectId> {
        self.threads.get(&self.current)?.last_freed
    }

    /// How many the native run counts for an instruction of the user's.
    fn calls_for(&mut self, machine: &mut Machine, instruction: &Instruction) -> u32 {
        let call = match &instruction.operation {
            Operation::Nothing => return 0,
            _ if instruction.atomic.is_some() => return 1,
            Operation::Call(call) => call,
            _ => return 0,
        };
        let module = machine.code.module;
        match module.direct_callee(call.callee).map_or("", |callee| &module.functions[callee].name) {
            "pthread_create" | "thrd_create" => {
                let argument = call.arguments.last().and_then(|last| machine.evaluator().scalar(last.0, 0).ok());
                let memory = &machine.state().memory;
                let local = argument.and_then(|it| Some((it.object()?, it)));
                let local = local.filter(|(id, _)| matches!(memory[*id].kind, Kind::Local(..)));
                self.given.push(local.as_ref().map_or((0, 0), |(id, it)| (memory.offset(*id, it), memory[*id].size)));
                self.given_locals.extend(local.map(|it| it.0));
                1
            }
            "free" => {
                let block =
                    call.arguments.first().and_then(|first| machine.evaluator().scalar(first.0, 0).ok()?.object());
                self.threads.entry(self.current).or_default().last_freed = block;
                1
            }
            name if name == "pthread_barrier_wait" || SLEEPING.split(' ').any(|it| it == name) => 2,
            name => u32::from(COUNTED.split(' ').any(|it| it == name)),
        }
    }

    fn note_access(&mut self, machine: &Machine, touch: &Touch) {
        let (state, object) = (machine.state(), touch.place.0);
        let is_own_local = || state.stack.frames().any(|frame| frame.locals.iter().any(|local| local.0 == object));
        let counts = match state.memory[object].kind {
            Kind::Global(id) if machine.code.module.globals[id].constant => return,
            Kind::Global(id) if machine.code.module.globals[id].library && machine.in_library() => return,
            _ if machine.in_library() && state.threads.step.is_some() => return,
            _ if machine.in_library() || matches!(machine.instruction().operation, Operation::Call(_)) => false,
            Kind::Variadic(_) => false,
            Kind::Local(..) => self.given_locals.contains(&object) || !is_own_local(),
            _ => true,
        };
        self.threads.entry(self.current).or_default().progress[1 + usize::from(touch.writes)] += u32::from(counts);
        let others = state.threads.all.iter().enumerate().filter(|it| it.0 != self.current);
        if others.into_iter().any(|(_, thread)| !thread.has_finished) {
            let used = self.uses.entry(object).or_default();
            used.threads.insert(self.current);
            (used.is_written, used.is_miscounted) = (used.is_written || touch.writes, used.is_miscounted || !counts);
        }
    }

    /// Whether threads meet in an access at which the native run cannot stop.
    pub fn meet_unseen(&self) -> bool {
        self.uses.values().any(|used| used.threads.len() > 1 && used.is_written && used.is_miscounted)
    }
}
