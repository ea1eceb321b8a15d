//! The Rewrites tab: a laboratory with six benches.

mod catalogue;
mod chart;
mod comparison;
pub(super) mod discovery;
pub(super) mod in_use;
mod offers;
mod pairs;
pub(super) mod ranking;
mod scratchpad;
mod step;
mod step_graph;
mod stepper;
mod writing;

use super::{Spec, Tab};
use crate::components::controls::{checkbox, segmented};
use crate::state::{Action, Store, adjust, use_store};
use crate::words::counted;
use serde::{Deserialize, Serialize};
use unspool_core::view::{Fragment, LogFilter, Notation};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Rewrites,
    name: "Rewrites",
    about: "Before the solver sees the formula, rules replace its terms by simpler ones of the same value. \
            Watch them fire, switch them off, or write one of your own.",
    size: |summary| counted(summary.report.stats.terms, "term"),
    view: || html! { <Rewrites /> },
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bench {
    #[default]
    Steps,
    Rules,
    Ranking,
    Write,
    Discover,
    Scratchpad,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    pub bench: Bench,
    pub notation: Notation,
    pub filter: LogFilter,
    /// Of the filtered log.
    pub row: usize,
    /// The term whose derivation is shown in place of the step.
    pub asked: Option<u32>,
    pub search: String,
    /// Whether the catalogue also lists the rules that did not fire.
    pub idle_rules: bool,
    pub rank_by: ranking::Measure,
    /// Whether a step is drawn, and not written out.
    pub step_as_graph: bool,
    /// What was typed, if it is no longer the example.
    pub draft: Option<String>,
    pub scratch: Option<String>,
    /// The rule of the draft whose repairs are shown, and that whose general form is.
    pub repair: Option<String>,
    pub generalise: Option<String>,
}

impl View {
    pub fn forget_run(&mut self) {
        self.go_to(LogFilter::default(), 0);
    }

    fn go_to(&mut self, filter: LogFilter, row: usize) {
        (self.filter, self.row, self.asked) = (filter, row, None);
    }
}

/// A button for other tabs, which opens the derivation of the chosen term.
pub(super) fn derivation_button(store: &Store, term: Option<u32>) -> Html {
    let (ask, store) =
        (change(store, |view, term| (view.bench, view.asked) = (Bench::Steps, term)), store.dispatcher());
    let onclick = move |_| {
        ask.emit(term);
        store.dispatch(Action::ShowTab(Tab::Rewrites));
    };
    html! { <button disabled={term.is_none()} title="The steps that led to the chosen row" {onclick}>{"How it came to be"}</button> }
}

/// A callback that changes this tab's view with the value it is given.
fn change<T: 'static>(store: &Store, change: impl Fn(&mut View, T) + Clone + 'static) -> Callback<T> {
    adjust(store, move |views, value| change(&mut views.rewrites, value))
}

/// With `on_ask`, a click on any part asks about the term that it belongs to.
fn term(fragments: &[Fragment], on_ask: Option<&Callback<u32>>) -> Html {
    let fragment = |&Fragment { ref text, term, .. }: &Fragment| match on_ask {
        Some(on_ask) => html! { <span onclick={on_ask.reform(move |_| term)}>{text}</span> },
        None => html! { {text} },
    };
    let run = |run: &[Fragment]| {
        let parts: Html = run.iter().map(fragment).collect();
        if run[0].marked {
            html! { <mark>{parts}</mark> }
        } else {
            parts
        }
    };
    let runs = fragments.chunk_by(|fragment, next| fragment.marked == next.marked).map(run);
    html! { <code class={classes!("rewrite-term", on_ask.map(|_| "askable"))}>{for runs}</code> }
}

#[component]
fn Rewrites() -> Html {
    let store = use_store();
    let View { bench, notation, step_as_graph, .. } = store.views.rewrites;
    let benches = [
        (Bench::Steps, "Steps"),
        (Bench::Rules, "Rules"),
        (Bench::Ranking, "Which rules matter?"),
        (Bench::Write, "Write a rule"),
        (Bench::Discover, "Discover"),
        (Bench::Scratchpad, "Scratchpad"),
    ];
    let notations = [(Notation::Ilr, "ILR"), (Notation::C, "C-like")];
    html! {
        <>
            <div class="toolbar">
                {segmented("Laboratory", &benches, bench, change(&store, |view, bench| view.bench = bench))}
                <span class="spacer" />
                if bench == Bench::Steps {
                    {checkbox("As a graph", step_as_graph, change(&store, |view, on| view.step_as_graph = on))}
                }
                if matches!(bench, Bench::Steps | Bench::Scratchpad) {
                    {segmented("Notation", &notations, notation, change(&store, |view, it| view.notation = it))}
                }
            </div>
            <pairs::OpenAsRule />
            {match bench {
                Bench::Steps => html! { <stepper::Stepper /> },
                Bench::Rules => html! { <><comparison::Comparison /><catalogue::Catalogue /></> },
                Bench::Ranking => html! { <ranking::Ranking /> },
                Bench::Write => html! { <writing::Writing /> },
                Bench::Discover => html! { <discovery::Discovery /> },
                Bench::Scratchpad => html! { <scratchpad::Scratchpad /> },
            }}
        </>
    }
}
