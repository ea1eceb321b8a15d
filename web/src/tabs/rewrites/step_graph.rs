//! One firing, drawn.

use crate::components::GraphView;
use crate::pipeline::use_answer;
use unspool_core::view::{DrawStep, Notation};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub step: usize,
    pub notation: Notation,
    /// What the step does to the size of the formula.
    pub effect: AttrValue,
}

#[component]
pub fn StepGraph(&Props { step, notation, ref effect }: &Props) -> Html {
    let opened = use_state(|| (step, Vec::new()));
    let unfolded = if opened.0 == step { opened.1.clone() } else { Vec::new() };
    let graph = use_answer(Some(DrawStep { step, notation, unfolded: unfolded.clone() }));
    let on_unfold = Callback::from(move |key| opened.set((step, [&unfolded[..], &[key]].concat())));
    html! { <GraphView title="The change" remark={effect} {graph} {on_unfold} /> }
}
