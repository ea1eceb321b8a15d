//! The SAT tab: what each term costs, and one operator's gates and clauses.

use super::{Spec, Tab};
use crate::components::controls::select;
use crate::components::{GraphView, empty, use_window};
use crate::focus::use_focus;
use crate::pipeline::{use_answer, use_pipeline};
use crate::state::{adjust, use_store};
use crate::words::{counted, duration, grouped};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::rules::Form;
use unspool_core::view::{CircuitOf, ClauseRow, ClauseRows, CostRow, CostRows, FindCostRow, RuleCounts};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Sat,
    name: "SAT",
    about: "Each operator becomes a circuit on single bits, and each gate a few clauses for the SAT solver. \
            The bars beside the program show how many clauses each line costs.",
    size: |summary| counted(summary.report.stats.clauses, "clause"),
    view: || html! { <Sat /> },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    pub term: Option<u32>,
    /// With none, the term's own.
    pub width: Option<u32>,
}

impl Default for View {
    fn default() -> Self {
        Self { term: None, width: Some(3) }
    }
}

#[component]
fn Sat() -> Html {
    let (store, focus, run) = (use_store(), use_focus(), use_pipeline().run);
    let view = &store.views.sat;
    let costs = use_window(|rows| CostRows { rows });
    let found = use_answer(Some(FindCostRow { term: view.term, ir_lines: focus.selected.ir_lines.clone() }));
    let counts = use_answer(Some(RuleCounts));
    let Some(run) = run else { return html! {} };

    let pass =
        counts.iter().flat_map(|counts| counts.iter()).find(|(rule, count)| rule.form == Form::Pass && *count > 0);
    let chosen = found.as_ref().map(|found| found.1);
    let row = |number, row: &CostRow| {
        let term = row.term;
        let cells = html! {
            <>
                <span class="figure">{grouped(row.clauses)}</span>
                <span class="text">{&row.text}</span>
                <span class="aside">{&row.place}</span>
            </>
        };
        let on_pick = adjust(&store, move |views, ()| views.sat.term = Some(term));
        focus.row(number, &row.ir_lines, classes!((chosen == Some(term)).then_some("chosen")), on_pick, cells)
    };
    let widths =
        [(Some(2), "2 bits"), (Some(3), "3 bits"), (Some(4), "4 bits"), (Some(8), "8 bits"), (None, "Full width")];
    let stats = &run.summary.report.stats;
    html! {
        <>
            <div class="toolbar">
                <span class="figures">
                    <span><b>{grouped(stats.variables)}</b>{" variables"}</span>
                    <span><b>{grouped(stats.clauses)}</b>{" clauses"}</span>
                    <span class="faint">{format!("{} in the solver", duration(stats.ms.solve))}</span>
                    if let Some((rule, _)) = pass {
                        <span class="faint" title={rule.why.clone()}>
                            {"after "}<code>{&rule.name}</code>{", which spared it the clauses below"}
                        </span>
                    }
                </span>
                <span class="spacer" />
                {select("Circuit at", widths, &view.width, adjust(&store, |views, width| views.sat.width = width))}
            </div>
            if costs.total() == Some(0) {
                {empty("There are no clauses to show. When rewriting alone decides the question, the solver has nothing to do.")}
            } else {
                <div class="down">
                    <section class="pane clipped costs">
                        <h2>{"Clauses by term"}<span class="faint">{"pick one to see its circuit"}</span></h2>
                        {costs.view("Clauses by term", found.as_ref().map(|found| found.0), row)}
                    </section>
                    if let Some(term) = chosen { <Circuit of={CircuitOf { term, width: view.width }} /> }
                </div>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct CircuitProps {
    of: CircuitOf,
}

#[component]
fn Circuit(&CircuitProps { of }: &CircuitProps) -> Html {
    let drawing = use_answer(Some(of));
    let clauses = use_window(|rows| ClauseRows { circuit: of, rows });
    let row = |number: usize, row: &ClauseRow| match row {
        ClauseRow::Gate(text) => html! { <div key={number} class="row gate">{text}</div> },
        ClauseRow::Clause(text) => html! { <div key={number} class="row clause">{text}</div> },
    };
    match drawing.as_deref() {
        None => html! { <div class="across circuit" /> },
        Some(Err(why)) => html! { <div class="across circuit">{empty(why.clone())}</div> },
        Some(Ok(drawing)) => html! {
            <div class="across circuit">
                <GraphView title="Gates" remark={drawing.title.clone()} graph={Rc::new(drawing.graph.clone())} />
                <section class="pane"><h2>{"Clauses of each gate"}</h2>{clauses.view("Clauses", None, row)}</section>
            </div>
        },
    }
}
