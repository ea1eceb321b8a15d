//! The call graph, and a function's control-flow graph beside its unrolling.

mod calls;
mod excerpt;
mod flow;

pub use calls::CallGraph;
pub use flow::{Flow, FlowGraphs, Subject};

use super::Checked;
use crate::encode::{BlockCopy, Context};
use crate::inputs::{ScopeId, Step};
use crate::replay::Visits;

pub(super) fn each_request(visitor: &mut impl super::Visitor) {
    visitor.visit::<CallGraph>();
    visitor.visit::<Flow>();
}

impl Checked {
    fn is_own(&self, context: &Context) -> bool {
        !self.module().functions[context.function].library
    }

    /// The loop iterations that lead from a function's start to this scope, outermost first, each with its count.
    fn iterations(&self, mut scope: ScopeId) -> Vec<(ScopeId, u32)> {
        let mut iterations = Vec::new();
        while let Some((parent, Step::Iteration(_, count))) = self.encoding().scopes.last_step(scope) {
            iterations.insert(0, (scope, count));
            scope = parent;
        }
        iterations
    }

    fn is_failing(&self, visits: &Visits, copy: &BlockCopy) -> bool {
        visits
            .failure
            .is_some_and(|(scope, at)| (scope, self.module().instructions[at].block) == (copy.scope, copy.block))
    }

    /// The context in which the counterexample fails, then its callers.
    fn failing_stack(&self, visits: &Visits) -> Vec<usize> {
        let record = self.record();
        let innermost = record.blocks.iter().find(|copy| self.is_failing(visits, copy)).map(|copy| copy.context);
        std::iter::successors(innermost, |&context| Some(record.contexts[context].caller?.0)).collect()
    }
}
