//! What encoder and replay must both know of a program with threads.

use super::Linked;
use super::builtin::{Builtin, Section, ThreadCall};
use crate::ir::{AtomicAction, FunctionId, Instruction, MemoryOrdering, Operation};

/// The standard streams have a lock, so each of these is one step.
const READERS_OF_INPUT: [&str; 8] = ["scanf", "fscanf", "getchar", "getc", "fgetc", "fgets", "gets", "ungetc"];

/// For a name in the models, after `thread.`.
pub(super) fn primitive(name: &str) -> Option<Builtin> {
    Some(Builtin::Thread(match name {
        "self" => ThreadCall::Handle,
        "count" => ThreadCall::Count,
        "fork" => ThreadCall::Fork,
        "finish" => ThreadCall::Finish,
        "end" => ThreadCall::End,
        "hold" => ThreadCall::Hold,
        "drop" => ThreadCall::Drop,
        _ => ThreadCall::Begin(name.parse().ok()?),
    }))
}

/// With one thread, an atomic section is nothing.
pub(super) fn settle(builtins: &mut [Option<Builtin>]) -> bool {
    let is_mark = |it: &Builtin| matches!(it, Builtin::Thread(ThreadCall::Begin(Section::Atomic) | ThreadCall::End));
    let has_threads = builtins.iter().flatten().any(|it| matches!(it, Builtin::Thread(_)) && !is_mark(it));
    builtins.iter_mut().flatten().filter(|it| !has_threads && is_mark(it)).for_each(|it| *it = Builtin::Nothing);
    has_threads
}

impl Linked {
    pub fn starts_threads(&self) -> bool {
        self.has_threads && self.builtins.contains(&Some(Builtin::Thread(ThreadCall::Fork)))
    }

    pub fn thread_call(&self, operation: &Operation) -> Option<ThreadCall> {
        if let Builtin::Thread(call) = self.builtin_called(operation)? { Some(*call) } else { None }
    }

    /// Whether no other thread moves until this call has returned.
    pub fn is_one_step(&self, call: &Instruction, callee: FunctionId) -> bool {
        let function = &self.module.functions[callee];
        call.atomic.is_some()
            || function.name.starts_with("__VERIFIER_atomic_")
            || function.library && READERS_OF_INPUT.contains(&&*function.name)
    }

    /// Whether x86 empties the thread's store buffer first.
    pub fn is_fence(&self, instruction: &Instruction) -> bool {
        match (&instruction.operation, instruction.atomic) {
            (Operation::Load { .. }, _) => false,
            (Operation::Call(call), None) => {
                let opens = |callee| self.builtin(callee).is_none() && self.is_one_step(instruction, callee);
                matches!(
                    self.thread_call(&instruction.operation),
                    Some(ThreadCall::Begin(_) | ThreadCall::Fork | ThreadCall::Finish)
                ) || self.module.direct_callee(call.callee).is_some_and(opens)
            }
            (_, atomic) => atomic.is_some_and(|it| {
                it.action != AtomicAction::Plain || it.ordering == MemoryOrdering::SeqCst && !it.narrow_scope
            }),
        }
    }
}
