//! The program that the witness index made, beside the original.

use crate::components::{coloured, empty, use_window, with_code};
use crate::focus::use_focus;
use crate::pipeline::use_answer;
use crate::state::{configure, use_store};
use unspool_core::view::{
    FindIrRow, FindWitnessRow, IrRow, IrRows, WitnessLoop, WitnessLoops, WitnessRow, WitnessRows,
};
use yew::prelude::*;

#[component]
pub fn Witness() -> Html {
    let (store, focus, loops) = (use_store(), use_focus(), use_answer(Some(WitnessLoops)));
    let (before, after) =
        (use_window(|rows| IrRows { rows, metadata: false }), use_window(|rows| WitnessRows { rows }));
    let line = focus.selected.ir_lines.first().copied().or_else(|| Some(loops.as_ref()?.first()?.head_line));
    let row_before = use_answer(line.map(|line| FindIrRow { line, metadata: false }));
    let row_after = use_answer(line.map(|ir_line| FindWitnessRow { ir_line }));
    if !store.job.options.abstract_arrays {
        let switch_on = configure(&store, |job, _| job.options.abstract_arrays = true);
        return html! {
            <div class="empty">
                <p>{"With a witness index, a loop over an array runs for one arbitrary index only. \
                     That can prove it safe at any size, with no bound."}</p>
                <button onclick={switch_on}>{"Use a witness index"}</button>
            </div>
        };
    }
    let Some(loops) = loops else { return html! {} };
    if loops.is_empty() {
        return empty("The program has no loops, so it is checked as it is.");
    }

    let listed = |it: &WitnessLoop| {
        let (focus, line) = (focus.clone(), it.ir_line);
        html! { <li><button onclick={move |_| focus.select_lines(&[line])}>{with_code(&it.sentence)}</button></li> }
    };
    let original = |number, row: &IrRow| {
        focus.row(number, &[row.line], classes!(), Callback::noop(), html! { <span>{coloured(&row.tokens)}</span> })
    };
    let transformed = |number, row: &WitnessRow| {
        let mark = if row.is_changed { "+" } else { " " };
        let cells = html! { <><span>{mark}</span><span>{coloured(&row.tokens)}</span></> };
        focus.row(number, &[row.ir_line], classes!(row.is_changed.then_some("changed")), Callback::noop(), cells)
    };
    html! {
        <>
            <ul class="witness-loops" aria-label="Loops">{for loops.iter().map(listed)}</ul>
            <div class="across">
                <section class="pane">
                    <h2>{"Original"}</h2>{before.view("Original", row_before.map(|row| *row), original)}
                </section>
                <section class="pane">
                    <h2>{"Transformed"}<span class="faint">{"+ marks what is new"}</span></h2>
                    {after.view("Transformed", row_after.map(|row| *row), transformed)}
                </section>
            </div>
        </>
    }
}
