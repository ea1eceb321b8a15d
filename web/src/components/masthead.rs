//! The top of the page: the ways in and out, and the theme.

use super::controls::select;
use super::file_tabs::add_file;
use super::help::Help;
use crate::share::{Address, CourseMenu, Downloads, Drafts, NewFile, OpenFile, Share, use_navigation};
use crate::state::use_store;
use unspool_course::{EXAMPLES, Example};
use yew::prelude::*;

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
            if store.job.files.is_empty() { {add_file(&store, None)} }
            <Drafts />
            <Downloads />
            <Share />
            <Help />
            <button class="quiet" onclick={|_| crate::theme::switch()}>{"Light / dark"}</button>
        </header>
    }
}
