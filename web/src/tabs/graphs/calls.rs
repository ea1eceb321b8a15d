//! The call graph, which opens folded around the counterexample.

use super::{Shown, advice};
use crate::components::GraphView;
use crate::pipeline::use_answer;
use crate::state::{adjust, use_store};
use crate::tabs::PANEL_ID;
use crate::words::{counted, grouped};
use std::rc::Rc;
use unspool_core::view::{CallGraph, CallTree, GraphNode, Subject};
use yew::prelude::*;

/// Of a label that is comfortable to read, in pixels.
const CHARACTER_WIDTH: usize = 7;

fn columns_of_pane() -> usize {
    let pane = gloo::utils::document().get_element_by_id(PANEL_ID);
    pane.map_or(0, |pane| pane.client_width() as usize) / CHARACTER_WIDTH
}

fn note(&CallTree { ref graph, calls, drawn, cut, is_full }: &CallTree) -> String {
    let mut note = counted(calls, "call");
    if drawn < calls {
        note += &format!(", {} of them drawn", grouped(drawn));
    }
    if cut > 0 {
        note += &format!("; the bound cuts off {} more", grouped(cut));
    }
    format!("{note}.{} Pick a call, then see its control flow.", advice(graph, is_full))
}

#[hook]
pub(super) fn use_calls(is_shown: bool) -> Option<Shown> {
    let store = use_store();
    let view = &store.views.graphs;
    let tree = use_answer(is_shown.then(|| CallGraph {
        trace: store.views.trace.run.clone(),
        columns: columns_of_pane(),
        unfolded: view.calls.keys.clone(),
        whole: view.calls.whole,
    }));
    let can_unfold = tree.as_ref().is_some_and(|tree| !tree.graph.folds.is_empty() && !tree.is_full);
    let on_pick = adjust(&store, |views, node: GraphNode| views.graphs.context = node.context.map(Subject::Context));
    let on_unfold = adjust(&store, |views, key| views.graphs.calls.keys.push(key));
    let picked = if let Some(Subject::Context(context)) = view.context { Some(context) } else { None };
    is_shown.then(|| Shown {
        controls: view.calls.buttons(can_unfold, adjust(&store, |views, calls| views.graphs.calls = calls)),
        drawings: html! {
            <>
                <GraphView key="calls" title="Call graph" graph={tree.as_ref().map(|tree| Rc::new(tree.graph.clone()))} {picked} {on_pick} {on_unfold} />
                <p key="note" class="note">{tree.as_deref().map(note).unwrap_or_default()}</p>
            </>
        },
    })
}
