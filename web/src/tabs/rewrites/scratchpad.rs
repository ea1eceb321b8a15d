//! A term of the user's on its way to its normal form.

use super::{change, term};
use crate::checker::Died;
use crate::components::CodeField;
use crate::components::{sentence_of, with_code};
use crate::state::use_store;
use crate::tabs::background::use_background;
use crate::words::counted;
use unspool_core::view::{Normalised, Scratch};
use yew::prelude::*;

const EXAMPLE: &str = "eq(mul(add(x, 1), 4), add(shl(x, 2), sub(7, 3)))";
const REMINDER: &str = "Type a term, as in `add(x, 1)` or `x + 1`, and the rules that are switched on take it to its \
    normal form. Unsigned operators are marked, as in `x <u y`. \
    A variable has 32 bits unless it is written as in `x:8`.";

fn steps(Normalised { steps, firings, outcome, warnings }: &Normalised) -> Html {
    html! {
        <>
            for warning in warnings { <p class="proof warning">{with_code(warning)}</p> }
            if let Err(why) = outcome { <p class="code-error" role="alert">{with_code(&sentence_of(why))}{"."}</p> }
            <table class="facts normalising" aria-label="Steps to the normal form">
                for (fragments, rule) in steps {
                    <tr>
                        <td>{term(fragments, None)}</td>
                        <td title={rule.text.clone()}><code>{&rule.name}</code><p class="faint">{with_code(&rule.why)}</p></td>
                    </tr>
                }
                if *firings > steps.len() {
                    <tr><td class="faint" colspan="2">{format!("… and {}", counted(firings - steps.len(), "more step"))}</td></tr>
                }
                if let Ok(normal) = outcome {
                    <tr class="normal"><td>{term(normal, None)}</td><td>{"Normal form: no rule applies."}</td></tr>
                }
            </table>
        </>
    }
}

#[component]
pub fn Scratchpad() -> Html {
    let store = use_store();
    let (view, options) = (&store.views.rewrites, store.job.options.clone());
    let text = view.scratch.clone().unwrap_or_else(|| EXAMPLE.into());
    let request = Scratch { text: text.clone(), options, notation: view.notation };
    let normalised = use_background(Some(request).filter(|_| !text.trim().is_empty()));
    let answer = normalised.answer.as_deref();
    let error = answer.filter(|_| normalised.is_current).and_then(|it| it.as_ref().ok()?.as_ref().err()).cloned();
    html! {
        <div class="pane scrolls rewrite-bench">
            <div class="toolbar"><p class="faint">{with_code(REMINDER)}</p></div>
            <CodeField label="Term" {text} {error} on_edit={change(&store, |view, text| view.scratch = Some(text))} />
            <div aria-busy={(!normalised.is_current).to_string()}>
                {match answer {
                    Some(Ok(Ok(normalised))) => steps(normalised),
                    Some(Err(Died(why))) => html! { <p class="code-error">{why}</p> },
                    _ => html! {},
                }}
            </div>
        </div>
    }
}
