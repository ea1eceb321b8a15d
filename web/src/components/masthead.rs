//! The top of the page: the ways in and out, and the theme.

use super::controls::select;
use crate::examples::{EXAMPLES, Example};
use crate::share::{Address, CourseMenu, Downloads, Drafts, NewFile, OpenFile, Share, use_navigation};
use crate::state::use_store;
use yew::prelude::*;

fn switch_theme() {
    let root = gloo::utils::document_element();
    let prefers_dark = gloo::utils::window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let dark = root.get_attribute("data-theme").map_or(prefers_dark.is_some_and(|it| it.matches()), |it| it == "dark");
    root.set_attribute("data-theme", if dark { "light" } else { "dark" }).expect("the name is valid");
}

#[component]
pub fn Masthead() -> Html {
    let (store, navigation) = (use_store(), use_navigation());
    let shown = Example::holding(&store.job.source).map(Address::example);
    let own = shown.is_none().then_some((None, "Choose one…"));
    let examples = EXAMPLES.iter().map(|example| (Some(Address::example(example)), example.title));
    let open_example = move |address: Option<Address>| address.into_iter().for_each(|address| navigation.go(address));
    html! {
        <header class="toolbar masthead">
            <h1><img src="icon.svg" alt="" />{"Unspool"}</h1>
            <span class="faint tagline">{"a bounded model checker, step by step"}</span>
            <span class="spacer" />
            <CourseMenu />
            {select("Example", own.into_iter().chain(examples), &shown, open_example.into())}
            <NewFile />
            <OpenFile />
            <Drafts />
            <Downloads />
            <Share />
            <button class="quiet" onclick={|_| switch_theme()}>{"Light / dark"}</button>
            <a href="notices.txt" target="_blank">{"Licences"}</a>
        </header>
    }
}
