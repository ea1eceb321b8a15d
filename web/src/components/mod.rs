//! The parts of the page outside the tabs, and those that several tabs use.

mod cbmc;
mod code_field;
pub mod controls;
mod coverage;
mod editor;
mod file_tabs;
mod findings;
mod graph;
mod gutter;
mod help;
mod masthead;
mod optimiser;
mod options;
mod premises;
mod toolbar;
mod verdict;
mod virtual_list;

pub use code_field::CodeField;
pub use editor::SourceEditor;
pub use file_tabs::FileTabs;
pub use graph::GraphView;
pub use help::Welcome;
pub use masthead::Masthead;
pub use optimiser::optimiser;
pub use toolbar::Toolbar;
pub use verdict::{VerdictPanel, sentence_of, with_code};
pub use virtual_list::use_window;

use unspool_core::view::{Style, Token};
use yew::prelude::*;

pub fn token_class(style: Style) -> String {
    format!("token-{}", <&str>::from(style))
}

pub fn coloured(tokens: &[Token]) -> Html {
    let token = |token: &Token| match token.style {
        Style::Plain => html! { {&token.text} },
        style => html! { <span class={token_class(style)}>{&token.text}</span> },
    };
    tokens.iter().map(token).collect()
}

/// Says why there is nothing to show.
pub fn empty(why: impl Into<AttrValue>) -> Html {
    html! { <p class="empty">{with_code(&why.into())}</p> }
}
