//! A function's control-flow graph beside the unrolling of one of its calls.

use super::Shown;
use crate::components::GraphView;
use crate::components::controls::{checkbox, select};
use crate::focus::use_focus;
use crate::pipeline::{use_answer, use_pipeline};
use crate::state::{adjust, use_store};
use std::rc::Rc;
use unspool_core::view::{Flow, Subject};
use yew::prelude::*;

#[hook]
pub(super) fn use_flow(is_shown: bool) -> Option<Shown> {
    let (store, focus, run) = (use_store(), use_focus(), use_pipeline().run);
    let view = &store.views.graphs;
    let flow = use_answer(is_shown.then(|| Flow {
        subject: view.context.clone(),
        selected_line: focus.selected.ir_lines.first().copied(),
        instructions: view.instructions,
        trace: store.views.trace.run.clone(),
    }));
    let run = run.filter(|_| is_shown)?;

    let choose_function = adjust(&store, |views, name| views.graphs.context = Some(Subject::Function(name)));
    // A selection in another function would win over the choice.
    let choose_function = choose_function.reform(move |name| {
        focus.select(None);
        name
    });
    let functions = run.summary.functions.iter().map(|name| (name.clone(), name.clone()));
    let controls = html! {
        if let Some(flow) = &flow {
            {select("Function", functions, &flow.function, choose_function)}
            if run.compiled.is_some() {
                {checkbox("Show instructions", view.instructions, adjust(&store, |views, on| views.graphs.instructions = on))}
            }
        }
    };
    let drawings = html! {
        <div class="across">
            <GraphView title="Control-flow graph" graph={flow.as_ref().map(|flow| Rc::new(flow.original.clone()))} />
            <GraphView title="Unrolled" remark={flow.as_ref().map(|flow| flow.call.clone()).unwrap_or_default()} graph={flow.as_ref().map(|flow| Rc::new(flow.unrolled.clone()))} />
        </div>
    };
    Some(Shown { controls, drawings })
}
