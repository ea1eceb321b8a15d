//! The size of the formula after each step.

use crate::words::grouped;
use std::rc::Rc;
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Pairs of firings so far and terms, up to the last firing.
    pub sizes: Rc<Vec<(usize, u32)>>,
    pub step: Option<usize>,
    pub on_pick: Callback<usize>,
}

#[component]
pub fn Chart(Props { sizes, step, on_pick }: &Props) -> Html {
    let node = use_node_ref();
    let (first, (steps, last)) = (sizes[0].1, sizes[sizes.len() - 1]);
    let peak = sizes.iter().map(|point| point.1).max().unwrap_or(0).max(1);
    let line: String = sizes.iter().map(|(time, size)| format!("{time},{} ", peak - size)).collect();
    let onclick = on_pick.reform({
        let node = node.clone();
        move |event: MouseEvent| {
            let width = node.cast::<Element>().map_or(1, |plot| plot.client_width());
            ((f64::from(event.offset_x()) / f64::from(width) * steps as f64) as usize).min(steps - 1)
        }
    });
    let [first, last, top] = [first, last, peak].map(|size| grouped(size as usize));
    let label = format!("Terms after each step: {first} at first, at most {top}, {last} at last");
    html! {
        <div class="size-chart">
            <div class="axis" aria-hidden="true"><span>{format!("{top} terms")}</span><span>{"0"}</span></div>
            <div class="plot" ref={node} {onclick}>
                <svg role="img" aria-label={label} viewBox={format!("0 0 {steps} {peak}")} preserveAspectRatio="none">
                    <polygon points={format!("0,{peak} {line}{steps},{peak}")} />
                    <polyline points={line} />
                    if let Some(at) = step.map(|step| (step + 1).to_string()) {
                        <line x1={at.clone()} x2={at} y1="0" y2={peak.to_string()} />
                    }
                </svg>
            </div>
        </div>
    }
}
