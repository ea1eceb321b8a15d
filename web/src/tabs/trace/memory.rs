//! The picture of one state: the call stack and the globals on the left, the heap on the right.

use super::arrows::use_arrows;
use super::with_code;
use crate::words::{counted, grouped};
use std::rc::Rc;
use unspool_core::view::{BlockView, Cell, Content, FrameView, Spot, Stop};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub stop: Rc<Stop>,
    /// Asked to show the elements at a spot.
    pub open: Callback<Spot>,
}

#[component]
pub fn Memory(Props { stop, open }: &Props) -> Html {
    let (snapshot, canvas) = (&stop.snapshot, use_node_ref());
    let arrows = use_arrows(canvas.clone());
    let frames = snapshot.frames.iter().enumerate().rev();
    html! {
        <div class="memory scrolls">
            <div class="canvas" ref={canvas}>
                <div class="column">
                    <div class="cards" role="group" aria-label="Call stack">
                        <h2>{"Call stack"}</h2>
                        {for frames.map(|(index, it)| frame(it, index + 1 == snapshot.frames.len(), open))}
                    </div>
                    {group("Globals", &snapshot.globals, open)}
                </div>
                <div class="column">
                    {group("Registers", &snapshot.registers, open)}
                    if !snapshot.blocks.is_empty() {
                        <div class="cards" role="group" aria-label="Heap">
                            <h2>{"Heap and other objects"}</h2>
                            {for snapshot.blocks.iter().map(|it| block(it, open))}
                            if snapshot.hidden_blocks > 0 {
                                <p class="faint">{counted(snapshot.hidden_blocks as usize, "more block")}</p>
                            }
                        </div>
                    }
                </div>
                {arrows}
            </div>
        </div>
    }
}

fn group(title: &'static str, cells: &[Cell], open: &Callback<Spot>) -> Html {
    html! {
        if !cells.is_empty() {
            <div class="cards" role="group" aria-label={title}>
                <h2>{title}</h2>
                <div class="card">{rows(cells, open)}</div>
            </div>
        }
    }
}

fn frame(frame: &FrameView, innermost: bool, open: &Callback<Spot>) -> Html {
    html! {
        <>
            <div class={classes!("card", innermost.then_some("innermost"))}>
                <h3>
                    <code>{&frame.function}</code>{" "}
                    <span class="faint">{&frame.line}{for frame.inlined.then_some(", inlined")}</span>
                </h3>
                {rows(&frame.variables, open)}
            </div>
            if frame.hidden_before > 0 { <p class="faint">{counted(frame.hidden_before as usize, "more call")}</p> }
        </>
    }
}

fn block(BlockView { about, dead, cell }: &BlockView, open: &Callback<Spot>) -> Html {
    let class = classes!("card", dead.is_some().then_some("dead"), cell.offending.then_some("offending"));
    html! {
        <div {class} data-cell={cell.id.to_string()}>
            <h3><code>{&cell.name}</code>{" "}<span class="faint">{with_code(about)}</span></h3>
            {match (dead, &cell.content) {
                (Some(why), _) => html! { <p class="fate">{with_code(why)}</p> },
                (None, Content::Members(members)) => rows(members, open),
                (None, _) => rows(&[Cell { id: 0, name: String::new(), offending: false, ..cell.clone() }], open),
            }}
            if cell.offending { <p class="fate">{"The failure is here"}</p> }
        </div>
    }
}

fn marks(cell: &Cell) -> (Classes, Html) {
    let words = [(cell.changed, " (changed)"), (cell.offending, " (the failure is here)")];
    let words: String = words.into_iter().filter_map(|(applies, words)| applies.then_some(words)).collect();
    let class = classes!(cell.changed.then_some("changed"), cell.offending.then_some("offending"));
    (class, html! { if !words.is_empty() { <span class="unseen">{words}</span> } })
}

/// One cell to a row. Types nest no deeper than the core follows them.
fn rows(cells: &[Cell], open: &Callback<Spot>) -> Html {
    let row = |cell: &Cell| {
        let (class, words) = marks(cell);
        let is_narrow = |part: &Cell| part.parts().is_empty() && !matches!(part.content, Content::Pointer { .. });
        let parts = match &cell.content {
            Content::Elements(elements) if elements.iter().all(is_narrow) => strip(elements, open),
            Content::Elements(parts) | Content::Members(parts) => {
                html! { <div class="parts">{rows(parts, open)}</div> }
            }
            _ => html! {},
        };
        let is_index = cell.name.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        html! {
            <>
                <div class={classes!("cell", class)} data-cell={cell.id.to_string()}>
                    <span class="name">{if is_index { format!("[{}]", cell.name) } else { cell.name.clone() }}</span>{" "}
                    <span class="type" title={cell.ty.clone()}>{&cell.ty}</span>{" "}
                    {value(cell, open)}{words}
                </div>
                {parts}
            </>
        }
    };
    cells.iter().map(row).collect()
}

/// Numbers side by side, each under its index.
fn strip(elements: &[Cell], open: &Callback<Spot>) -> Html {
    let element = |cell: &Cell| {
        let (class, words) = marks(cell);
        let outside = matches!(cell.content, Content::Outside).then_some("outside");
        html! {
            <div class={classes!("element", class, outside)} data-cell={cell.id.to_string()}>
                <span class="index">{&cell.name}</span>{" "}{value(cell, open)}{words}
            </div>
        }
    };
    html! { <div class="strip">{for elements.iter().map(element)}</div> }
}

fn value(cell: &Cell, open: &Callback<Spot>) -> Html {
    match &cell.content {
        Content::Value(text) => html! { <span class="value">{text}</span> },
        Content::Uninitialised(found) => html! {
            <span class="value faint" title="Not initialised">{found.clone().unwrap_or_default()}{"?"}</span>
        },
        Content::Pointer { text, target, dangling } => html! {
            <span class={classes!("value", dangling.then_some("dangling"))} data-target={target.map(|id| id.to_string())}>
                {text}{for dangling.then_some(" (dangling)")}
            </span>
        },
        &Content::Gap { count, start } => html! {
            <button class="link value" onclick={open.reform(move |_| start)}>{grouped(count as usize)}{" more"}</button>
        },
        Content::Outside => html! { <span class="value">{"outside"}</span> },
        Content::Absent(why) => html! { <span class="value faint">{why}</span> },
        Content::Elements(_) | Content::Members(_) => html! {},
    }
}
