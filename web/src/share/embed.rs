//! The compact view for an iframe, chosen by `?embed`.

use super::{Address, links};
use crate::state::use_store;
use yew::prelude::*;

pub fn is_embedded() -> bool {
    let query = gloo::utils::window().location().search().unwrap_or_default();
    query.split(['?', '&']).any(|part| part.split('=').next() == Some("embed"))
}

pub fn snippet(address: &Address) -> String {
    let url = address.url(true).replace('&', "&amp;").replace('"', "&quot;");
    format!(r#"<iframe src="{url}" title="Unspool" width="100%" height="520" loading="lazy"></iframe>"#)
}

/// Stands in for the masthead. An embedded view keeps no draft, so its link carries the reader's changes along.
#[component]
pub fn EmbedBar() -> Html {
    let store = use_store();
    let url = links::link_of(&store).pack().ok().map(|fragment| Address::Link(fragment).url(false));
    html! {
        <header class="toolbar masthead">
            <h1><img src="icon.svg" alt="" />{"Unspool"}</h1>
            <span class="spacer" />
            if let Some(href) = url { <a {href} target="_blank">{"Open in a tab of its own"}</a> }
        </header>
    }
}
