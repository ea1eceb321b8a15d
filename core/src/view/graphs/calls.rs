//! The call graph, with a node for each context of the program's own functions.

use crate::host::Host;
use crate::view::dot::{Drawing, Graph, GraphNode, Look, MAX_NODES};
use crate::view::focus::ir_line;
use crate::view::listing::shortened;
use crate::view::{Checked, Request, Session};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallGraph;

impl Request for CallGraph {
    type Answer = Graph;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Graph> {
        Some(session.checked()?.call_graph(host))
    }
}

impl Checked {
    /// By context, the nearest of the program's own that calls it, and how many of those lie above it.
    fn own_callers(&self) -> Vec<(Option<usize>, usize)> {
        let (contexts, mut callers) = (&self.record().contexts, Vec::<(Option<usize>, usize)>::new());
        for context in contexts {
            callers.push(match context.caller {
                Some((caller, _)) if self.is_own(&contexts[caller]) => (Some(caller), callers[caller].1 + 1),
                Some((caller, _)) => callers[caller],
                None => (None, 0),
            });
        }
        callers
    }

    fn call_graph(&self, host: &dyn Host) -> Graph {
        let (contexts, callers, visits) = (&self.record().contexts, self.own_callers(), self.visits(host));
        let stack = self.failing_stack(visits);
        let on_stack: FxHashSet<usize> = stack.iter().copied().collect();
        let entered = |index: usize| visits.blocks.contains(&(contexts[index].scope, crate::ir::BlockId(0)));

        // In this order every caller comes before its callees.
        let mut shown: Vec<usize> = contexts.iter().positions(|context| self.is_own(context)).collect();
        let total = shown.len();
        shown.sort_by_key(|index| (!on_stack.contains(index), callers[*index].1));
        shown.truncate(MAX_NODES);
        shown.sort_unstable();

        let (mut drawing, mut nodes) = (Drawing::new("ordering=out"), FxHashMap::default());
        for index in shown {
            let context = &contexts[index];
            let look = match () {
                () if context.cut => Look::Cut,
                () if stack.first() == Some(&index) => Look::Failure,
                () => Look::path_if(entered(index)),
            };
            let function = &self.module().functions[context.function];
            let call = context.caller.and_then(|(_, call)| ir_line(self.module(), call));
            let around = self.encoding().scopes.last_step(context.scope).map(|(scope, _)| self.iterations(scope));
            let turns = around.unwrap_or_default().iter().map(|(_, count)| count + 1).join(".");
            let lines = [
                call.map(|line| self.place_of(line)),
                (!turns.is_empty()).then(|| format!("turn {turns}")),
                match look {
                    Look::Cut => Some("cut by the bound".into()),
                    Look::Failure => Some("fails here".into()),
                    _ => None,
                },
            ];
            let node = GraphNode { ir_lines: Vec::from_iter(call), context: (!context.cut).then_some(index as u32) };
            let lines: Vec<String> = lines.into_iter().flatten().collect();
            nodes.insert(index, drawing.node(node, look, &shortened(&function.name, 32), "", &lines));
            if let Some(caller) = callers[index].0 {
                drawing.edge(nodes[&caller], nodes[&index], look, "");
            }
        }
        drawing.finish((total > MAX_NODES).then(|| {
            format!("Of {total} calls, {MAX_NODES} are drawn: those that lead to a failure, then the outermost.")
        }))
    }
}
