//! Light or dark: the system's choice, until the user makes one.

use gloo::utils::{document_element, window};

const KEY: &str = "unspool-theme";
const ATTRIBUTE: &str = "data-theme";

fn apply(theme: &str) {
    document_element().set_attribute(ATTRIBUTE, theme).expect("the name is valid");
}

pub fn restore() {
    if let Some(theme) = crate::share::storage().and_then(|storage| storage.get_item(KEY).ok()?) {
        apply(&theme);
    }
}

pub fn switch() {
    let prefers_dark = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    let chosen = document_element().get_attribute(ATTRIBUTE);
    let is_dark = chosen.map_or(prefers_dark.is_some_and(|it| it.matches()), |it| it == "dark");
    let theme = if is_dark { "light" } else { "dark" };
    apply(theme);
    // Without storage the choice lasts until the tab is closed.
    crate::share::storage().and_then(|storage| storage.set_item(KEY, theme).ok());
}
