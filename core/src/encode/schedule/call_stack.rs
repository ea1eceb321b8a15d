//! The calls that are open, and the bounds on them.

use super::activation::Activation;
use super::bounds::{Nesting, levels_of};
use crate::encode::path::Path;
use crate::encode::semantics::{Invocation, SuspendedFrame};
use crate::encode::task::Task;
use crate::ir::FunctionId;

/// A call through a pointer may have several callees, which are encoded in turn.
pub(super) struct CallInProgress {
    pub invocation: Invocation,
    /// A path for each callee so far that returns.
    pub returned: Vec<Path>,
}

pub(super) struct Caller<'a> {
    pub activation: Activation<'a>,
    pub call: CallInProgress,
    pub frame: SuspendedFrame,
}

pub(super) struct CallStack<'a> {
    task: &'a Task<'a>,
    callers: Vec<Caller<'a>>,
    /// By function, how many calls of it are open.
    open: Vec<u32>,
    /// How many of the open calls are of the user's functions.
    user_depth: u32,
}

impl<'a> CallStack<'a> {
    pub fn new(task: &'a Task<'a>) -> Self {
        Self { task, callers: Vec::new(), open: vec![0; task.module.functions.len()], user_depth: 0 }
    }

    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    pub fn push(&mut self, caller: Caller<'a>, callee: FunctionId) {
        self.callers.push(caller);
        self.open[callee.index()] += 1;
        self.user_depth += levels_of(self.task, callee);
    }

    pub fn pop(&mut self, callee: FunctionId) -> Option<Caller<'a>> {
        let caller = self.callers.pop()?;
        self.open[callee.index()] -= 1;
        self.user_depth -= levels_of(self.task, callee);
        Some(caller)
    }

    pub fn activations(&self) -> impl Iterator<Item = &Activation<'a>> {
        self.callers.iter().map(|caller| &caller.activation)
    }

    pub fn nesting(&self, function: FunctionId) -> Nesting<'a> {
        Nesting { task: self.task, function, open: self.open[function.index()], user_depth: self.user_depth }
    }
}
