//! The Graphs tab: the call graph, and one call's control-flow graph beside its unrolling.

use super::{Spec, Tab};
use crate::components::GraphView;
use crate::components::controls::{checkbox, segmented, select};
use crate::focus::use_focus;
use crate::pipeline::{use_answer, use_pipeline};
use crate::state::{adjust, use_store};
use crate::words::counted;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::view::{CallGraph, Flow, GraphNode, Subject};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Graphs,
    name: "Graphs",
    about: "Every call and every turn of a loop gets a copy of its own, until no cycle is left. \
            Heavy lines are the path of the counterexample, and dashed ones are cut off by the bound.",
    size: |summary| counted(summary.report.stats.contexts, "call"),
    view: || html! { <Graphs /> },
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    /// With none, the call graph if it has more than one node.
    pub kind: Option<Kind>,
    /// With none, the function that holds the selection.
    pub context: Option<Subject>,
    pub instructions: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Calls,
    Flow,
}

#[component]
fn Graphs() -> Html {
    let (store, focus, run) = (use_store(), use_focus(), use_pipeline().run);
    let view = &store.views.graphs;
    let has_calls = run.as_ref().is_some_and(|run| run.summary.report.stats.contexts > 1);
    let kind = view.kind.unwrap_or(if has_calls { Kind::Calls } else { Kind::Flow });
    let calls = use_answer((kind == Kind::Calls).then_some(CallGraph));
    let flow = use_answer((kind == Kind::Flow).then(|| Flow {
        subject: view.context.clone(),
        selected_line: focus.selected.ir_lines.first().copied(),
        instructions: view.instructions,
    }));
    let Some(run) = run else { return html! {} };

    let kinds = [(Kind::Calls, "Calls"), (Kind::Flow, "Control flow")];
    let choose_call =
        adjust(&store, |views, node: GraphNode| views.graphs.context = node.context.map(Subject::Context));
    let choose_function = adjust(&store, |views, name| views.graphs.context = Some(Subject::Function(name)));
    // A selection in another function would win over the choice.
    let choose_function = choose_function.reform(move |name| {
        focus.select(None);
        name
    });
    let functions = run.summary.functions.iter().map(|name| (name.clone(), name.clone()));
    html! {
        <>
            <div class="toolbar">
                {segmented("Graph", &kinds, kind, adjust(&store, |views, kind| views.graphs.kind = Some(kind)))}
                if kind == Kind::Calls {
                    <span class="faint">{"Pick a call, then see its control flow."}</span>
                } else if let Some(flow) = &flow {
                    {select("Function", functions, &flow.function, choose_function)}
                    if run.compiled.is_some() {
                        {checkbox("Show instructions", view.instructions, adjust(&store, |views, on| views.graphs.instructions = on))}
                    }
                }
            </div>
            if kind == Kind::Calls {
                <GraphView title="Call graph" graph={calls} on_pick={choose_call} />
            } else {
                <div class="across">
                    <GraphView title="Control-flow graph" graph={flow.as_ref().map(|flow| Rc::new(flow.original.clone()))} />
                    <GraphView title="Unrolled" remark={flow.as_ref().map(|flow| flow.call.clone()).unwrap_or_default()} graph={flow.as_ref().map(|flow| Rc::new(flow.unrolled.clone()))} />
                </div>
            }
        </>
    }
}
