//! The reads, and for the chosen one the stores that it was compared with.

use crate::components::{empty, use_window, with_code};
use crate::focus::use_focus;
use crate::pipeline::use_answer;
use crate::state::{adjust, use_store};
use crate::words::counted;
use unspool_core::view::{FindRead, ReadRow, ReadRows, ReadStep, ReadSteps};
use yew::prelude::*;

/// Reasons wrap, so their rows have no one height, and come a page at a time.
const PAGE: usize = 100;

#[component]
pub fn Reads() -> Html {
    let (store, focus) = (use_store(), use_focus());
    let reads = use_window(|rows| ReadRows { rows });
    let found = use_answer(Some(FindRead { read: store.views.arrays.read, ir_lines: focus.selected.ir_lines.clone() }));
    let chosen = found.map(|row| *row);
    let row = |number, row: &ReadRow| {
        let cells = html! { <><span class="text" title={row.term.clone()}>{&row.text}</span><span class="aside">{&row.place}</span></> };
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
            if let Some(read) = chosen { <Steps key={read} {read} /> }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct StepsProps {
    read: usize,
}

#[component]
fn Steps(&StepsProps { read }: &StepsProps) -> Html {
    let (focus, limit) = (use_focus(), use_state(|| PAGE));
    let steps = use_answer(Some(ReadSteps { read, rows: 0..*limit }));
    let (total, listed) = steps.as_ref().map_or((0, &[][..]), |steps| (steps.total, &steps.rows));
    let value = use_answer((total > listed.len()).then(|| ReadSteps { read, rows: total - 1..total }));
    let row = |step: &ReadStep, before: Option<&ReadStep>| {
        let (focus, line) = (focus.clone(), step.ir_line);
        html! {
            <li onmouseover={move |_| focus.hover_lines(line.as_slice())}>
                <b>{&step.outcome}</b>
                <code title={step.term.clone()}>{&step.subject}</code>
                if !step.why.is_empty() && before.is_none_or(|before| before.why != step.why) {
                    <p class="faint">{with_code(&step.why)}</p>
                }
            </li>
        }
    };
    let left = total.saturating_sub(listed.len() + 1);
    html! {
        <section class="pane read-steps">
            <h2>{"Stores"}<span class="faint">{"newest first; a reason holds until the next"}</span></h2>
            <ol class="scrolls" aria-label="Stores that the read was compared with" tabindex="0">
                for (place, step) in listed.iter().enumerate() { {row(step, listed[..place].last())} }
                if left > 0 {
                    <li>
                        <button class="link" onclick={move |_| limit.set(*limit + PAGE)}>
                            {format!("Show more of the {}", counted(left, "other store"))}
                        </button>
                    </li>
                }
                for step in value.iter().flat_map(|value| &value.rows) { {row(step, None)} }
            </ol>
        </section>
    }
}
