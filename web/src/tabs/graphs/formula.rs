//! The formula as a graph of shared terms.

use super::{Shown, Unfolding, advice};
use crate::components::GraphView;
use crate::components::controls::segmented;
use crate::focus::{use_fate, use_focus};
use crate::pipeline::use_answer;
use crate::state::{adjust, use_store};
use crate::words::{counted, grouped};
use std::rc::Rc;
use unspool_core::view::{self, Form, FormulaDrawing, FormulaGraph, FormulaQuery, GraphNode};
use yew::prelude::*;

fn note(drawing: &FormulaDrawing) -> String {
    let mut note = format!("The checks have {}", counted(drawing.terms, "term"));
    if drawing.terms_of_cuts > 0 {
        note += &format!(", and the cuts {} more", grouped(drawing.terms_of_cuts));
    }
    if drawing.shared > 0 {
        let (all, are) = (drawing.written_out, if drawing.shared == 1 { "is" } else { "are" });
        let all = if all < 1e9 { grouped(all as usize) } else { "over a billion".into() };
        note += &format!(". {} {are} shared (×): written out, there would be {all}", grouped(drawing.shared));
    }
    if drawing.discharged > 0 {
        note += &format!(". {} cannot fail", counted(drawing.discharged, "further check"));
    }
    format!("{note}.{}", advice(&drawing.graph, drawing.is_full))
}

#[derive(Properties, PartialEq)]
struct FateProps {
    form: Form,
}

/// Says why nothing is marked, as the Formula tab does.
#[component]
fn Fate(&FateProps { form }: &FateProps) -> Html {
    use_fate(view::Shown::Formula(FormulaQuery { form, ..FormulaQuery::default() }))
}

#[hook]
pub(super) fn use_formula(is_shown: bool) -> Option<Shown> {
    let (store, focus) = (use_store(), use_focus());
    let view = &store.views.graphs;
    // A selection that was made in the drawing must not lay it out anew under the pointer.
    let (picked, around) = (use_mut_ref(Vec::new), use_mut_ref(Vec::new));
    if !focus.selected.touches(&picked.borrow()) && !focus.selected.ir_lines.is_empty() || store.selection.is_none() {
        around.replace(focus.selected.ir_lines.clone());
    }
    let drawing = use_answer(is_shown.then(|| FormulaGraph {
        form: view.form,
        trace: store.views.trace.run.clone(),
        around: around.borrow().clone(),
        unfolded: view.terms.keys.clone(),
        whole: view.terms.whole,
    }));
    if !is_shown {
        picked.take();
        return None;
    }

    let can_unfold = drawing.as_ref().is_some_and(|drawing| !drawing.graph.folds.is_empty() && !drawing.is_full);
    let forms = [(Form::Encoded, "As encoded"), (Form::Rewritten, "As rewritten")];
    let choose = adjust(&store, |views, form| (views.graphs.form, views.graphs.terms) = (form, Unfolding::default()));
    let controls = html! {
        <>
            {segmented("Form", &forms, view.form, choose)}
            {view.terms.buttons(can_unfold, adjust(&store, |views, terms| views.graphs.terms = terms))}
        </>
    };
    let selected = focus.selected.ir_lines.clone();
    // Until the new selection has been resolved, the one before it stands.
    let on_pick = Callback::from(move |node: GraphNode| _ = picked.replace([&node.ir_lines[..], &selected].concat()));
    let on_unfold = adjust(&store, |views, key| views.graphs.terms.keys.push(key));
    let drawings = match drawing.as_deref() {
        Some(drawing) if drawing.graph.nodes.is_empty() => {
            crate::components::empty("Nothing is left to ask the solver: no check can fail, and no path is cut.")
        }
        drawing => html! {
            <>
                <GraphView key="formula" title="Formula" graph={drawing.map(|it| Rc::new(it.graph.clone()))} {on_pick} {on_unfold} />
                <Fate key="fate" form={view.form} />
                <p key="note" class="note">{drawing.map(note).unwrap_or_default()}</p>
            </>
        },
    };
    Some(Shown { controls, drawings })
}
