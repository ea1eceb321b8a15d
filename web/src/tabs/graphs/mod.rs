//! The Graphs tab: the call graph, one call's control-flow graph beside its unrolling, and the formula.

mod calls;
mod flow;
mod formula;

use super::{Spec, Tab};
use crate::components::controls::{segmented, select};
use crate::pipeline::use_pipeline;
use crate::state::{adjust, use_store};
use crate::words::counted;
use serde::{Deserialize, Serialize};
use unspool_core::view::{Form, Graph, Subject, Trace};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Graphs,
    name: "Graphs",
    about: "Every call and every turn of a loop gets a copy of its own, until no cycle is left. \
            Heavy lines are the path of the counterexample, and dashed ones are cut off by the bound.",
    size: |summary| counted(summary.report.stats.contexts, "call"),
    view: || html! { <Graphs /> },
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    /// With none, the call graph if it has more than one node.
    pub kind: Option<Kind>,
    /// With none, the function that holds the selection.
    pub context: Option<Subject>,
    pub instructions: bool,
    pub form: Form,
    pub calls: Unfolding,
    pub terms: Unfolding,
}

impl View {
    pub fn forget_run(&mut self) {
        (self.context, self.calls, self.terms) = Default::default();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Calls,
    Flow,
    Formula,
}

/// What one kind of graph puts into the toolbar, and below it.
struct Shown {
    controls: Html,
    drawings: Html,
}

/// What the user has opened of a graph that begins folded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Unfolding {
    /// Of folds, in order.
    pub keys: Vec<u32>,
    pub whole: bool,
}

impl Unfolding {
    /// `can_unfold` says that the drawing has folds, and room for what they hide.
    fn buttons(&self, can_unfold: bool, on_change: Callback<Self>) -> Html {
        let (is_folded, all) = (*self == Self::default(), Self { whole: true, ..self.clone() });
        html! {
            if can_unfold || !is_folded {
                <button disabled={!can_unfold || self.whole} onclick={on_change.reform(move |_| all.clone())}>{"Unfold all"}</button>
                <button disabled={is_folded} onclick={on_change.reform(|_| Self::default())}>{"Fold again"}</button>
            }
        }
    }
}

/// A sentence for the end of a note, on what can be done about the folds.
fn advice(graph: &Graph, is_full: bool) -> &'static str {
    match (graph.folds.is_empty(), is_full) {
        (true, _) => "",
        (false, false) => " A click opens a folder.",
        (false, true) => " A drawing holds no more: fold again to open other folders.",
    }
}

#[component]
fn Graphs() -> Html {
    let (store, run) = (use_store(), use_pipeline().run);
    let has_calls = run.as_ref().is_some_and(|run| run.summary.report.stats.contexts > 1);
    let kind = store.views.graphs.kind.unwrap_or(if has_calls { Kind::Calls } else { Kind::Flow });
    let calls = calls::use_calls(kind == Kind::Calls);
    let flow = flow::use_flow(kind == Kind::Flow);
    let formula = formula::use_formula(kind == Kind::Formula);
    let (Some(run), Some(Shown { controls, drawings })) = (run, calls.or(flow).or(formula)) else { return html! {} };

    let kinds = [(Kind::Calls, "Calls"), (Kind::Flow, "Control flow"), (Kind::Formula, "Formula")];
    // The choice of a counterexample is the Trace tab's too.
    let violations = &run.summary.report.violations;
    let titles = violations.iter().map(|it| format!("{} at line {}", it.kind.title(), it.location.line));
    let choose = adjust(&store, |views, violation| views.trace.show(Trace { violation, ..Trace::default() }));
    html! {
        <>
            <div class="toolbar">
                {segmented("Graph", &kinds, kind, adjust(&store, |views, kind| views.graphs.kind = Some(kind)))}
                {controls}
                if violations.len() > 1 {
                    {select("Counterexample", titles.enumerate(), &store.views.trace.run.violation, choose)}
                }
            </div>
            {drawings}
            if !violations.is_empty() && run.job.options.abstract_arrays {
                <p class="note">{"The counterexample runs the original program. With a witness index another is drawn, so no path is shown."}</p>
            }
        </>
    }
}
