//! The SAT tab: what each term costs, one operator's gates and clauses, and a search to watch.

mod search;

use super::{Spec, Tab};
use crate::components::controls::{segmented, select};
use crate::components::{GraphView, empty, use_window, with_code};
use crate::focus::{use_fate, use_focus};
use crate::pipeline::{use_answer, use_pipeline};
use crate::state::{adjust, use_store};
use crate::words::{counted, duration, grouped};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::Verdict;
use unspool_core::view::{CircuitOf, ClauseRow, ClauseRows, CostRow, CostRows, FindCircuit, Offer, Shown};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Sat,
    name: "SAT",
    about: "Each operator becomes a circuit on single bits, and each gate a few clauses for the SAT solver. \
            The bars beside the program show how many clauses each line costs.",
    size: |summary| match (summary.report.verdict, summary.report.stats.clauses) {
        (Verdict::Unknown, 0) if summary.report.stats.terms > 1 => "not solved".into(),
        (_, clauses) => counted(clauses, "clause"),
    },
    view: || html! { <Sat /> },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    pub term: Option<u32>,
    /// With none, the term's own.
    pub width: Option<u32>,
    pub shows_search: bool,
    pub search: search::View,
}

impl Default for View {
    fn default() -> Self {
        Self { term: None, width: Some(3), shows_search: false, search: search::View::default() }
    }
}

#[component]
fn Sat() -> Html {
    let (store, focus, run) = (use_store(), use_focus(), use_pipeline().run);
    let view = &store.views.sat;
    let costs = use_window(|rows| CostRows { rows });
    let found = use_answer(Some(FindCircuit { term: view.term, selection: store.selection.clone() }));
    let fate = use_fate(Shown::Sat);
    let Some(run) = run else { return html! {} };

    let chosen = found.as_ref().and_then(|found| found.term);
    let choose = |term| adjust(&store, move |views, ()| views.sat.term = Some(term));
    let row = |number, row: &CostRow| {
        let term = row.term;
        let cells = html! {
            <>
                <span class="figure">{grouped(row.clauses)}</span>
                <span class="text">{&row.text}</span>
                <span class="aside">{&row.place}</span>
            </>
        };
        focus.row(number, &row.ir_lines, classes!((chosen == Some(term)).then_some("chosen")), choose(term), cells)
    };
    let offers = found.as_ref().map_or(&[][..], |found| &found.offers);
    let offer = |offer: &Offer| {
        html! {
            <button aria-pressed={(chosen == Some(offer.term)).to_string()} onclick={choose(offer.term).reform(drop)}>
                <code>{&offer.text}</code>
                if !offer.is_listed { <span title="The solver does not get this operator">{" as written"}</span> }
            </button>
        }
    };
    let widths =
        [(Some(2), "2 bits"), (Some(3), "3 bits"), (Some(4), "4 bits"), (Some(8), "8 bits"), (None, "Full width")];
    let stats = &run.summary.report.stats;
    let (variables, clauses) = match &found {
        // The check ended before the solver had counted them.
        Some(found) if stats.clauses == 0 => (found.variables, found.clauses),
        _ => (stats.variables, stats.clauses),
    };
    let is_unsolved = run.summary.report.verdict == Verdict::Unknown && stats.ms.solve == 0.0;
    let time = if is_unsolved { "not solved".into() } else { format!("{} in the solver", duration(stats.ms.solve)) };
    let obstacle = found.as_ref().and_then(|found| found.obstacle.as_ref());
    let show_search = adjust(&store, |views, is_shown| views.sat.shows_search = is_shown);
    let circuits = html! {
        <div class="down">
            if let Some(why) = obstacle {
                {empty(format!("The clauses could not be made: {why}."))}
            } else if costs.total() == Some(0) {
                {empty("There are no clauses to show. When rewriting alone decides the question, the solver has nothing to do.")}
            } else {
                <section class="pane clipped costs">
                    <h2>{"Clauses by term"}<span class="faint">{"pick one to see its circuit"}</span></h2>
                    {costs.choices("Clauses by term", found.as_ref().and_then(|found| found.row), row)}
                </section>
            }
            {fate}
            if offers.len() > 1 || offers.iter().any(|offer| !offer.is_listed) {
                <div class="offers" role="group" aria-label="Circuits of the selection">{for offers.iter().map(offer)}</div>
            }
            if let Some(term) = chosen { <Circuit of={CircuitOf { term, width: view.width }} /> }
        </div>
    };
    html! {
        <>
            <div class="toolbar">
                <span class="figures">
                    <span><b>{grouped(variables)}</b>{" variables"}</span>
                    <span><b>{grouped(clauses)}</b>{" clauses"}</span>
                    <span class="faint">{time}</span>
                    if let Some(decider) = &run.summary.report.decided_by {
                        <span class="faint">{with_code(&format!("decided by {decider}"))}</span>
                    }
                </span>
                <span class="spacer" />
                if !view.shows_search {
                    {select("Circuit at", widths, &view.width, adjust(&store, |views, width| views.sat.width = width))}
                }
                {segmented("Show", &[(false, "Circuits"), (true, "Search")], view.shows_search, show_search)}
            </div>
            if view.shows_search { <search::Search /> } else { {circuits} }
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
