//! The calls that are open, and the bounds on them.

use super::activation::Activation;
use crate::encode::obligations::CutReason;
use crate::encode::path::Path;
use crate::encode::semantics::{Invocation, SuspendedFrame};
use crate::encode::task::Task;
use crate::ir::FunctionId;
use crate::library::CONTRACT;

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
        self.user_depth += self.levels_of(callee);
    }

    pub fn pop(&mut self, callee: FunctionId) -> Option<Caller<'a>> {
        let caller = self.callers.pop()?;
        self.open[callee.index()] -= 1;
        self.user_depth -= self.levels_of(callee);
        Some(caller)
    }

    pub fn activations(&self) -> impl Iterator<Item = &Activation<'a>> {
        self.callers.iter().map(|caller| &caller.activation)
    }

    /// The least `--unwind` that allows one more call of the function, if that matters.
    pub fn bound_for(&self, function: FunctionId) -> Option<u32> {
        let has_its_own =
            || self.task.options.unwindset.of_function(&self.task.module.functions[function].name).is_some();
        Some(self.open[function.index()]).filter(|&open| open > 0 && !has_its_own())
    }

    /// The bound that one more call of the function would exceed.
    pub fn exceeded_bound(&self, function: FunctionId) -> Option<CutReason> {
        let Task { module, options, unwind, .. } = *self.task;
        // A contract is left to the bounds on the function that it calls.
        if module.functions[function].name.ends_with(CONTRACT) {
            return None;
        }
        let bound = options.unwindset.of_function(&module.functions[function].name).unwrap_or(unwind);
        if self.open[function.index()] > bound {
            return Some(CutReason::Recursion { function, bound });
        }
        // The entry function itself is no call.
        let calls = (self.user_depth + self.levels_of(function)).saturating_sub(1);
        let bound = options.depth.filter(|&depth| calls > depth)?;
        Some(CutReason::Depth { function, bound })
    }

    /// Library code and contracts do not count towards `--depth`.
    fn levels_of(&self, function: FunctionId) -> u32 {
        let function = &self.task.module.functions[function];
        u32::from(!function.library && !function.name.ends_with(CONTRACT))
    }
}
