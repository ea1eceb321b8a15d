//! The Arrays tab: how each read was resolved, the strategies side by side, and the witness index.

pub(super) mod comparison;
mod reads;
mod witness;

use super::{Spec, Tab};
use crate::components::controls::segmented;
use crate::state::{Language, adjust, use_store};
use crate::words::counted;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Arrays,
    name: "Arrays",
    about: "A read is compared with the stores before it: it hits one, skips it, or is left to the solver. \
            The strategy, under Options, decides how much is settled and how fast.",
    size: |summary| counted(summary.reads, "read"),
    view: || html! { <Arrays /> },
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    pub part: Part,
    pub read: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    #[default]
    Reads,
    Strategies,
    Witness,
}

#[component]
fn Arrays() -> Html {
    let store = use_store();
    let parts = [(Part::Reads, "Reads"), (Part::Strategies, "Strategies"), (Part::Witness, "Witness index")];
    let parts = if store.job.language == Language::Smt { &parts[..2] } else { &parts };
    let part = Some(store.views.arrays.part).filter(|&part| parts.iter().any(|it| it.0 == part)).unwrap_or_default();
    html! {
        <>
            <div class="toolbar">{segmented("Show", parts, part, adjust(&store, |views, it| views.arrays.part = it))}</div>
            {match part {
                Part::Reads => html! { <reads::Reads /> },
                Part::Strategies => html! { <comparison::Comparison /> },
                Part::Witness => html! { <witness::Witness /> },
            }}
        </>
    }
}
