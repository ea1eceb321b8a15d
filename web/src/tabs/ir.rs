//! The IR tab.

use super::{Spec, Tab};
use crate::components::controls::checkbox;
use crate::components::{coloured, use_window};
use crate::focus::{use_fate, use_focus};
use crate::pipeline::use_answer;
use crate::state::{adjust, use_store};
use crate::words::counted;
use serde::{Deserialize, Serialize};
use unspool_core::view::{FindIrRow, IrRow, IrRows, Shown};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Ir,
    name: "IR",
    about: "The checker reads LLVM IR, in which each instruction does one small thing. \
            Click an expression in the program to see its instructions, or an instruction to see where it came from.",
    size: |summary| counted(summary.report.stats.instructions, "instruction"),
    view: || html! { <Ir /> },
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    pub metadata: bool,
}

#[component]
fn Ir() -> Html {
    let (store, focus) = (use_store(), use_focus());
    let metadata = store.views.ir.metadata;
    let window = use_window(|rows| IrRows { rows, metadata });
    let first_selected = use_answer(focus.selected.ir_lines.first().map(|&line| FindIrRow { line, metadata }));
    let fate = use_fate(Shown::Ir { metadata });

    let row = |number, row: &IrRow| {
        let cells = html! { <><span class="number">{row.line}</span><span>{coloured(&row.tokens)}</span></> };
        focus.row(number, &[row.line], classes!(), Callback::noop(), cells)
    };
    html! {
        <>
            <div class="toolbar">
                {checkbox("Show debug info and attributes", metadata, adjust(&store, |views, on| views.ir.metadata = on))}
            </div>
            {window.choices("Instructions", first_selected.map(|row| *row), row)}
            {fate}
        </>
    }
}
