//! The call graph, a function's control-flow graph beside its unrolling, and the formula as a graph.

mod calls;
mod excerpt;
mod flow;
mod folding;
mod formula;
mod path;
mod terms;

pub use calls::{CallGraph, CallTree};
pub(super) use excerpt::excerpt;
pub use flow::{Flow, FlowGraphs, Subject};
pub use formula::{FormulaDrawing, FormulaGraph};
pub(super) use terms::{Labels, TermGraph};

use super::Checked;
use crate::encode::Context;
use crate::inputs::{ScopeId, ScopeStep};
use itertools::Itertools;

pub(super) fn each_request(visitor: &mut impl super::Visitor) {
    visitor.visit::<CallGraph>();
    visitor.visit::<Flow>();
    visitor.visit::<FormulaGraph>();
}

impl Checked {
    fn is_own(&self, context: &Context) -> bool {
        !self.module().functions[context.function].library
    }

    /// The context itself, or that of the library function around it, whichever the program's own code calls.
    fn entered_from_own<'a>(&'a self, context: &'a Context) -> Option<&'a Context> {
        let caller = |context: &&Context| Some(&self.record().contexts[context.caller?.0]);
        std::iter::successors(Some(context), caller).find(|it| caller(it).is_some_and(|caller| self.is_own(caller)))
    }

    /// The loop iterations that lead from a function's start to this scope, outermost first, each with its count.
    fn iterations(&self, mut scope: ScopeId) -> Vec<(ScopeId, u32)> {
        let mut iterations = Vec::new();
        while let Some((parent, ScopeStep::Iteration(_, count))) = self.known_step(scope) {
            iterations.insert(0, (scope, count));
            scope = parent;
        }
        iterations
    }

    /// A run may go where the encoder did not.
    fn known_step(&self, scope: ScopeId) -> Option<(ScopeId, ScopeStep)> {
        let scopes = &self.encoding().scopes;
        (scope.index() <= scopes.count()).then(|| scopes.last_step(scope))?
    }

    /// As in "line 7, turn 2.1" for the first turn of a loop within the second of another.
    pub(super) fn place_and_turn(&self, ir_line: u32, scope: ScopeId) -> String {
        let turns = self.iterations(scope).iter().map(|(_, count)| count + 1).join(".");
        self.place_of(ir_line) + &if turns.is_empty() { turns } else { format!(", turn {turns}") }
    }
}
