//! The reads, and for the chosen one the stores that it was compared with.

use crate::components::{empty, use_window};
use crate::focus::use_focus;
use crate::pipeline::use_answer;
use crate::state::{adjust, use_store};
use unspool_core::view::{FindRead, ReadRow, ReadRows, ReadStep, ReadSteps};
use yew::prelude::*;

#[component]
pub fn Reads() -> Html {
    let (store, focus) = (use_store(), use_focus());
    let reads = use_window(|rows| ReadRows { rows });
    let found = use_answer(Some(FindRead { read: store.views.arrays.read, ir_lines: focus.selected.ir_lines.clone() }));
    let chosen = found.map(|row| *row);
    let row = |number, row: &ReadRow| {
        let cells = html! { <><span class="text">{&row.text}</span><span class="aside">{&row.place}</span></> };
        let on_pick = adjust(&store, move |views, ()| views.arrays.read = Some(number));
        focus.row(
            number,
            row.ir_line.as_slice(),
            classes!((chosen == Some(number)).then_some("chosen")),
            on_pick,
            cells,
        )
    };
    if reads.total() == Some(0) {
        return empty("Nothing is read from memory here: every variable could be kept out of it.");
    }
    html! {
        <div class="down">
            <section class="pane clipped costs">
                <h2>{"Reads"}<span class="faint">{"pick one to see how it was resolved"}</span></h2>
                {reads.view("Reads", chosen, row)}
            </section>
            if let Some(read) = chosen { <Steps {read} /> }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct StepsProps {
    read: usize,
}

#[component]
fn Steps(&StepsProps { read }: &StepsProps) -> Html {
    let (focus, steps) = (use_focus(), use_window(|rows| ReadSteps { read, rows }));
    let row = |number: usize, step: &ReadStep| {
        let (focus, line) = (focus.clone(), step.ir_line);
        html! {
            <div key={number} class="row" onmouseover={move |_| focus.hover_lines(line.as_slice())}>
                <b class="outcome">{&step.outcome}</b><span>{&step.subject}</span><span class="why">{&step.why}</span>
            </div>
        }
    };
    html! {
        <section class="pane read-steps">
            <h2>{"Stores"}<span class="faint">{"newest first"}</span></h2>
            {steps.view("Stores that the read was compared with", None, row)}
        </section>
    }
}
