//! What a search offers in place of a rule of the user's: repairs, or the general rule.

use super::change;
use crate::checker::Died;
use crate::components::sentence_of;
use crate::state::{Store, use_store};
use crate::tabs::background::use_background;
use unspool_core::rules::{Offer, body_in};
use unspool_core::view::Improve;
use yew::prelude::*;

/// Begins the search for the rule of that name, or ends it.
pub fn ask_for(store: &Store, is_repair: bool, name: Option<String>) -> Callback<MouseEvent> {
    change(store, move |view, _| *(if is_repair { &mut view.repair } else { &mut view.generalise }) = name.clone())
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub name: String,
    /// Of all the user's rules.
    pub text: String,
    pub request: Improve,
}

#[component]
pub fn Offers(Props { name, text, request }: &Props) -> Html {
    let (store, search, is_repair) = (use_store(), use_background(Some(request.clone())), request.is_refuted);
    let offer = |offer: &Offer| {
        let mut text = text.clone();
        body_in(&text, name).into_iter().for_each(|body| text.replace_range(body, &offer.body));
        let onclick = change(&store, move |view, _| {
            (view.draft, view.repair, view.generalise) = (Some(text.clone()), None, None)
        });
        let rule = offer.text.strip_suffix(&offer.condition).unwrap_or(&offer.text);
        html! {
            <div class="offer">
                <div>
                    <p><code>{rule}if is_repair { <mark>{&offer.condition}</mark> } else { {&offer.condition} }</code></p>
                    <p class="faint">{format!("{}. {}", sentence_of(&offer.proof.summary()), offer.remarks())}</p>
                </div>
                <button {onclick}>{if is_repair { "Add this condition" } else { "Use this rule" }}</button>
            </div>
        }
    };
    let (label, searching, nothing) = match is_repair {
        true => ("Repairs", "Looking for a condition…", "No short condition was found under which this rule holds."),
        false => {
            ("General rule", "Looking for the general rule…", "No more general rule was found that can be proved.")
        }
    };
    html! {
        <div class="search" role="group" aria-label={label}>
            {match search.answer.as_deref().filter(|_| search.is_current) {
                None => html! {
                    <div class="offer">
                        <p class="faint">{searching}</p>
                        <button onclick={ask_for(&store, is_repair, None)}>{"Stop looking"}</button>
                    </div>
                },
                Some(Ok(offers)) if offers.is_empty() => html! { <p>{nothing}</p> },
                Some(Ok(offers)) => offers.iter().map(offer).collect(),
                Some(Err(Died(why))) => html! { <p role="alert">{why}</p> },
            }}
        </div>
    }
}
