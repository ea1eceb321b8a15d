//! The part of a test that makes threads take the turns of the run.

use super::Writer;
use super::turns::{COUNTED, Progress, SLEEPING};
use crate::options::CheckKind;
use crate::replay::memory::Life;
use crate::replay::value::ObjectId;
use itertools::Itertools;

const RUNTIME: &str = include_str!("schedule.c");

/// The wrappers that do more than count.
const WRAPPERS: [(&str, &str); 7] = [
    ("pthread_create", "return __real_pthread_create(a, b, unspool_begin, unspool_register(c, d))"),
    ("thrd_create", "return __real_thrd_create(a, unspool_begin, unspool_register(b, c))"),
    ("pthread_exit", "unspool_end(); return __real_pthread_exit(a)"),
    ("thrd_exit", "unspool_end(); return __real_thrd_exit(a)"),
    ("pthread_barrier_init", "a[0] = a[1] = (long)c; return 0"),
    (
        "pthread_barrier_wait",
        "unspool_call(); int is_last = !--a[1]; if (is_last) a[1] = a[0]; unspool_call();
    while (unspool_turn >= TURNS) sched_yield();
    return -is_last",
    ),
    (
        "free",
        "__SIZE_TYPE__ malloc_usable_size(void *); struct unspool_span block = {(char *)a, malloc_usable_size(a)};
    unspool_event(CALL, block);
    if (unspool_freed_count < 4096) unspool_freed[unspool_freed_count++] = block",
    ),
];

impl Writer<'_, '_> {
    pub(super) fn forces_schedule(&self) -> bool {
        self.machine.state().threads.all.len() > 1
    }

    pub(super) fn schedule(&mut self) -> Option<String> {
        if !self.forces_schedule() {
            return None;
        }
        let (turns, kind) = (&self.seen.turns, self.kind());
        let last = (turns.current, (kind == CheckKind::Deadlock).then(|| turns.progress()));
        let turn = |&(thread, until): &(usize, Option<Progress>)| {
            format!("    {{{thread}, {{{}}}}},\n", until.map_or("-1".into(), |it| it.iter().join(", ")))
        };
        let given =
            [(0, 0)].iter().chain(&turns.given).map(|(offset, size)| format!("{{{offset}, {size}}}")).join(", ");
        let tables = format!(
            "// Each thread runs until it has made so many calls, and so many reads and writes since the last.
static const struct {{ int thread; unsigned until[3]; }} unspool_turns[] = {{\n{}}};
static const struct {{ unsigned long offset, size; }} unspool_given[] = {{{given}}};
enum {{ UNSPOOL_DEADLOCK = {}, UNSPOOL_RACE = {} }};\n",
            turns.ended.iter().chain([&last]).map(turn).join(""),
            u8::from(kind == CheckKind::Deadlock),
            u8::from(kind == CheckKind::DataRace),
        );
        Some(format!("{tables}\n{RUNTIME}\n{}", self.thread_wrappers()))
    }

    fn thread_wrappers(&mut self) -> String {
        let module = self.machine.code.module;
        let is_called = |name: &str| module.function_named(name).is_some();
        let sleeps = SLEEPING.split(' ').any(is_called);
        let is_needed = |&name: &&str| is_called(name) || sleeps && name.starts_with("pthread_mutex_");
        let counted = COUNTED.split(' ').filter(is_needed).map(|name| (name, format!("UNSPOOL_COUNT({name})\n")));
        let sleeping = SLEEPING.split(' ').filter(is_needed).map(|name| (name, format!("UNSPOOL_SLEEP({name})\n")));
        let others = WRAPPERS.iter().filter(|it| is_called(it.0));
        let others = others.map(|&(name, body)| (name, format!("UNSPOOL_WRAP({name}, {body})\n")));
        let (names, text): (Vec<_>, String) = counted.chain(sleeping).chain(others).collect();
        self.wrapped.extend(names);
        text
    }

    pub(super) fn doubt_of_schedule(&self) -> Option<&'static str> {
        let (turns, memory) = (&self.seen.turns, &self.machine.state().memory);
        let offence = self.machine.offence().map(|it| it.pointer.object());
        let is_freed = |object: Option<ObjectId>| object.is_some_and(|id| matches!(memory[id].life, Life::Freed(_)));
        Some(match self.kind() {
            _ if !self.forces_schedule() => return None,
            _ if self.build.is_ir() => "The test cannot stop a thread at an access in IR",
            _ if turns.has_held_a_store => "The test cannot keep a store in the processor's buffer",
            _ if turns.meet_unseen() => {
                "Threads meet in a copy, a library function or a local, where the test cannot stop"
            }
            _ if ["pthread_cond_timedwait", "cnd_timedwait"].iter().any(|it| !self.seen.calls_of(it).is_empty()) => {
                "The test does not make a wait run out of time"
            }
            CheckKind::InvalidFree if is_freed(turns.last_freed()) => return None,
            CheckKind::InvalidAccess if is_freed(offence.flatten()) && !self.machine.in_library() => return None,
            CheckKind::InvalidAccess if offence == Some(None) => return None,
            _ if self.needs_address_sanitizer() => "The address sanitizer cannot be used beside the schedule's hooks",
            _ => return None,
        })
    }
}
