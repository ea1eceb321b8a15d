//! The pipeline as a strip of tabs. Each tab is a file here, with a `SPEC` and, if it has choices, a field in `Views`.

mod arrays;
mod background;
mod experiment;
mod formula;
mod graphs;
mod ir;
mod pair;
mod proof;
mod rewrites;
mod sat;
mod trace;

pub use rewrites::in_use::without_own_rules;
pub use trace::export::native_build;

use crate::components::empty;
use crate::focus::use_focus;
use crate::pipeline::{Status, use_pipeline};
use crate::state::{Action, use_store};
use experiment::{Experiments, use_experiments};
use serde::{Deserialize, Serialize};
use unspool_core::view::Summary;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tab {
    #[default]
    Ir,
    Graphs,
    Formula,
    Rewrites,
    Arrays,
    Sat,
    Trace,
    Pair,
    Proof,
}

const PANEL_ID: &str = "stage";

/// In the order of the pipeline.
const TABS: &[Spec] = &[
    // From the program to the formula.
    ir::SPEC,
    graphs::SPEC,
    formula::SPEC,
    // From the formula to the verdict.
    rewrites::SPEC,
    arrays::SPEC,
    sat::SPEC,
    proof::SPEC,
    trace::SPEC,
    pair::SPEC,
];

struct Spec {
    tab: Tab,
    name: &'static str,
    /// Two sentences on what it shows.
    about: &'static str,
    size: fn(&Summary) -> String,
    /// Called only when there is a run.
    view: fn() -> Html,
}

/// What the user has chosen within the tabs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Views {
    pub ir: ir::View,
    pub graphs: graphs::View,
    pub formula: formula::View,
    pub arrays: arrays::View,
    pub sat: sat::View,
    pub trace: trace::View,
    pub rewrites: rewrites::View,
    pub pair: pair::View,
}

impl Views {
    /// Drops what only means something in one run, and keeps preferences.
    pub fn forget_run(&mut self) {
        self.graphs.forget_run();
        self.formula.forget_run();
        self.arrays.read = None;
        self.sat.term = None;
        self.sat.search.forget_run();
        self.trace.show(Default::default());
        self.pair.step = None;
        self.rewrites.forget_run();
    }
}

/// A formula has no program to show, and a program that reads no memory has nothing to say about arrays.
fn applies(tab: Tab, summary: &Summary, chosen: Tab) -> bool {
    match tab {
        Tab::Ir | Tab::Graphs | Tab::Trace => summary.report.model.is_none(),
        Tab::Arrays => summary.reads > 0 || chosen == Tab::Arrays,
        Tab::Pair => summary.report.compared.is_some(),
        Tab::Proof => proof::of(&summary.report).is_some(),
        _ => true,
    }
}

fn id_of(spec: &Spec) -> String {
    format!("tab-{}", spec.name.to_lowercase())
}

#[component]
pub fn Stages() -> Html {
    let (store, pipeline, focus) = (use_store(), use_pipeline(), use_focus());
    let experiments = use_experiments();
    let is_shown = |spec: &&Spec| match &pipeline.run {
        Some(run) => applies(spec.tab, &run.summary, store.tab),
        None => ![Tab::Pair, Tab::Proof].contains(&spec.tab) || store.tab == spec.tab,
    };
    let tabs: Vec<&'static Spec> = TABS.iter().filter(is_shown).collect();
    let position = tabs.iter().position(|spec| spec.tab == store.tab).unwrap_or(0);
    let open = tabs[position];
    // On a narrow screen the strip scrolls.
    use_effect_with(id_of(open), |id| {
        let button = gloo::utils::document().get_element_by_id(id);
        if let Some((strip, button)) =
            button.and_then(|it| Some((it.parent_element()?, it.unchecked_into::<HtmlElement>())))
        {
            let left = button.offset_left() - strip.unchecked_ref::<HtmlElement>().offset_left();
            strip.set_scroll_left(left - (strip.client_width() - button.offset_width()) / 2);
        }
    });

    let tab = |spec: &'static Spec| {
        let (chosen, store) = (spec.tab == open.tab, store.dispatcher());
        html! {
            <button
                role="tab" id={id_of(spec)} aria-selected={chosen.to_string()} aria-controls={PANEL_ID}
                tabindex={if chosen { "0" } else { "-1" }} onclick={move |_| store.dispatch(Action::ShowTab(spec.tab))}
            >
                <span class="name">{spec.name}</span>{" "}
                <span class="size">{pipeline.run.as_ref().map_or("…".into(), |run| (spec.size)(&run.summary))}</span>
            </button>
        }
    };
    let onkeydown = {
        let (store, tabs) = (store.dispatcher(), tabs.clone());
        move |event: KeyboardEvent| {
            let next = match event.key().as_str() {
                "ArrowRight" => tabs[(position + 1) % tabs.len()],
                "ArrowLeft" => tabs[(position + tabs.len() - 1) % tabs.len()],
                "Home" => tabs[0],
                "End" => tabs[tabs.len() - 1],
                _ => return,
            };
            event.prevent_default();
            store.dispatch(Action::ShowTab(next.tab));
            let button = gloo::utils::document().get_element_by_id(&id_of(next));
            button.map(|button| button.unchecked_into::<HtmlElement>().focus());
        }
    };
    let working = matches!(pipeline.status, Status::Working(_));
    html! {
        <section class={classes!("pipeline", pipeline.stale.then_some("stale"))} aria-label="Pipeline">
            <div role="tablist" aria-label="Stages" {onkeydown}>{for tabs.into_iter().map(tab)}</div>
            <div
                class="panel" id={PANEL_ID} role="tabpanel" aria-labelledby={id_of(open)}
                onmouseleave={move |_| focus.hover(None)}
            >
                <p class="about">{open.about}</p>
                if pipeline.run.is_some() {
                    <ContextProvider<Experiments> context={experiments}>{(open.view)()}</ContextProvider<Experiments>>
                } else {
                    {empty(if working { "Checking…" } else { "The stages appear here once the program is checked." })}
                }
                if pipeline.run.as_ref().is_some_and(|run| run.summary.report.unsound) {
                    <p class="note warning">{"A rule is forced on without a proof, so what this shows is unsound."}</p>
                }
                if pipeline.stale && !working {
                    <p class="note">{"This is from the last program that could be checked, not the one in the editor."}</p>
                }
            </div>
        </section>
    }
}
