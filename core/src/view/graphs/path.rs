//! The way of the chosen counterexample through the calls and blocks that were encoded.

use crate::encode::BlockCopy;
use crate::host::Host;
use crate::inputs::Inputs;
use crate::ir::InstructionId;
use crate::replay::Visits;
use crate::view::{Checked, Trace};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

pub(super) struct Path<'a> {
    checked: &'a Checked,
    pub visits: Cow<'a, Visits>,
    /// By context, its place among the calls of the run.
    calls: Vec<Option<usize>>,
    /// The context in which the run fails, then its callers. If it fails beyond the bound, the last that it was in.
    pub stack: Vec<usize>,
}

impl<'a> Path<'a> {
    /// Empty if there is no such counterexample.
    pub fn of(checked: &'a Checked, trace: &Trace, host: &dyn Host) -> Self {
        let visits = match *trace == Trace::default() {
            true => Cow::Borrowed(checked.visits(host)),
            false => Cow::Owned(checked.visits_of(trace, host).unwrap_or_default()),
        };
        let contexts = &checked.record().contexts;
        // A run enters a scope once.
        let by_scope: FxHashMap<u32, usize> = visits.calls.iter().map(|call| call.scope.0).zip(0..).collect();
        let calls = contexts.iter().map(|context| {
            by_scope.get(&context.scope.0).copied().filter(|&call| visits.calls[call].function == context.function)
        });
        let mut path = Self { checked, calls: calls.collect(), visits, stack: Vec::new() };
        let caller = |&context: &usize| Some(contexts[context].caller?.0);
        path.stack = std::iter::successors(path.failing_context(), caller).collect();
        path
    }

    fn failing_context(&self) -> Option<usize> {
        self.visits.failure?;
        let copy = self.checked.record().blocks.iter().find(|copy| self.fails_in(copy));
        let unfinished = || self.calls.iter().rposition(|call| call.is_some_and(|it| !self.visits.calls[it].returns));
        copy.map(|copy| copy.context).or_else(unfinished).or_else(|| self.calls.iter().position(Option::is_some))
    }

    /// The place among the run's calls of the one that a context stands for.
    pub fn call(&self, context: usize) -> Option<usize> {
        self.calls[context]
    }

    pub fn runs(&self, copy: &BlockCopy) -> bool {
        let function = &self.checked.module().functions[self.checked.record().contexts[copy.context].function];
        self.visits.blocks.contains(&(copy.scope, InstructionId(function.blocks[copy.block].range.start)))
    }

    pub fn fails_in(&self, copy: &BlockCopy) -> bool {
        self.visits.failure.is_some_and(|(scope, at, _)| {
            let (at, context) =
                (&self.checked.module().instructions[at], &self.checked.record().contexts[copy.context]);
            (scope, at.function, at.block) == (copy.scope, context.function, copy.block)
        })
    }
}

impl Checked {
    fn visits_of(&self, trace: &Trace, host: &dyn Host) -> Option<Visits> {
        let program = self.program_as_run()?;
        let found = self.run.counterexamples.get(trace.violation)?.inputs();
        let inputs = match &trace.inputs {
            Some(text) => Inputs { focus: found.focus, ..Inputs::from_text(program, text).ok()? },
            None => found.into_owned(),
        };
        Some(Visits::among(&self.encoding().scopes, program, inputs, &self.options, host))
    }
}
