//! The picture of one state: the call stack and the globals on the left, the heap on the right.

use super::arrows::{room_for_lanes, use_arrows};
use crate::components::with_code;
use crate::words::{counted, grouped};
use std::rc::Rc;
use unspool_core::view::{BlockView, Cell, Content, FrameView, Snapshot, Spot, Stop};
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
    let context = &Context { open: open.clone(), targets: targets(snapshot) };
    let frames = snapshot.frames.iter().enumerate().rev();
    html! {
        <div class="memory scrolls">
            <div class="canvas" ref={canvas}>
                <div class="column">
                    <div class="cards" role="group" aria-label="Call stack">
                        <h2>{"Call stack"}</h2>
                        {for frames.map(|(index, it)| frame(it, index + 1 == snapshot.frames.len(), context))}
                    </div>
                    {group("Globals", &snapshot.globals, context)}
                </div>
                <div class="column">
                    {group("Registers", &snapshot.registers, context)}
                    if !snapshot.blocks.is_empty() {
                        <div class="cards" role="group" aria-label="Heap">
                            <h2>{"Heap and other objects"}</h2>
                            {for snapshot.blocks.iter().map(|it| block(it, context))}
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

/// What drawing a cell needs to know.
struct Context {
    open: Callback<Spot>,
    /// The cell that each arrow points to.
    targets: Vec<u32>,
}

fn targets(snapshot: &Snapshot) -> Vec<u32> {
    let variables = snapshot.frames.iter().flat_map(|frame| &frame.variables);
    let blocks = snapshot.blocks.iter().map(|block| &block.cell);
    let mut pending: Vec<&Cell> = variables.chain(&snapshot.globals).chain(&snapshot.registers).chain(blocks).collect();
    let mut targets = Vec::new();
    while let Some(cell) = pending.pop() {
        pending.extend(cell.parts());
        if let Content::Pointer { target, .. } = cell.content {
            targets.extend(target);
        }
    }
    targets
}

fn group(title: &'static str, cells: &[Cell], context: &Context) -> Html {
    html! {
        if !cells.is_empty() {
            <div class="cards" role="group" aria-label={title}>
                <h2>{title}</h2>
                <div class="card">{rows(cells, context)}</div>
            </div>
        }
    }
}

fn frame(frame: &FrameView, innermost: bool, context: &Context) -> Html {
    html! {
        <>
            <div class={classes!("card", innermost.then_some("innermost"))}>
                <h3>
                    <code>{&frame.function}</code>{" "}
                    <span class="faint">{&frame.line}{for frame.inlined.then_some(", inlined")}</span>
                </h3>
                {rows(&frame.variables, context)}
            </div>
            if frame.hidden_before > 0 { <p class="faint">{counted(frame.hidden_before as usize, "more call")}</p> }
        </>
    }
}

fn block(BlockView { about, dead, cell }: &BlockView, context: &Context) -> Html {
    let class = classes!("card", dead.is_some().then_some("dead"), cell.offending.then_some("offending"));
    html! {
        <div {class} data-cell={cell.id.to_string()}>
            <h3><code>{&cell.name}</code>{" "}<span class="faint">{with_code(about)}</span></h3>
            {match (dead, &cell.content) {
                (Some(why), _) => html! { <p class="fate">{with_code(why)}</p> },
                (None, Content::Members(members)) => rows(members, context),
                (None, _) => rows(&[Cell { id: 0, name: String::new(), offending: false, ..cell.clone() }], context),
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
fn rows(cells: &[Cell], context: &Context) -> Html {
    let row = |cell: &Cell| {
        let (class, words) = marks(cell);
        let is_narrow = |part: &Cell| part.parts().is_empty() && !matches!(part.content, Content::Pointer { .. });
        let parts = match &cell.content {
            Content::Elements(elements) if elements.iter().all(is_narrow) => strip(elements, context),
            Content::Elements(parts) | Content::Members(parts) => {
                html! { <div class="parts">{rows(parts, context)}</div> }
            }
            _ => html! {},
        };
        let is_index = cell.name.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        html! {
            <>
                <div class={classes!("cell", class)} data-cell={cell.id.to_string()}>
                    <span class="name">{if is_index { format!("[{}]", cell.name) } else { cell.name.clone() }}</span>{" "}
                    <span class="type" title={cell.ty.clone()}>{&cell.ty}</span>{" "}
                    {value(cell, context)}{words}
                </div>
                {parts}
            </>
        }
    };
    cells.iter().map(row).collect()
}

/// Numbers side by side, each under its index.
fn strip(elements: &[Cell], context: &Context) -> Html {
    let element = |cell: &Cell| {
        let (class, words) = marks(cell);
        let outside = matches!(cell.content, Content::Outside | Content::End).then_some("outside");
        html! {
            <div class={classes!("element", class, outside)} data-cell={cell.id.to_string()}>
                <span class="index">{&cell.name}</span>{" "}{value(cell, context)}{words}
            </div>
        }
    };
    let arrows = context.targets.iter().filter(|&&target| elements.iter().any(|cell| cell.id == target)).count();
    html! { <div class="strip" style={format!("--lanes: {}px", room_for_lanes(arrows))}>{for elements.iter().map(element)}</div> }
}

fn value(cell: &Cell, context: &Context) -> Html {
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
            <button class="link value" onclick={context.open.reform(move |_| start)}>{grouped(count as usize)}{" more"}</button>
        },
        Content::Outside => html! { <span class="value">{"outside"}</span> },
        Content::End => html! { <span class="value faint" title="Just past the last element">{"end"}</span> },
        Content::Absent(why) => html! { <span class="value faint">{why}</span> },
        Content::Elements(_) | Content::Members(_) => html! {
            if let Some(string) = &cell.string { <span class="value string">{string}</span> }
        },
    }
}
