//! One firing in full, or how a term came to be.

use super::catalogue::rule_text;
use super::step_graph::StepGraph;
use super::{View, change, term};
use crate::pipeline::use_answer;
use crate::state::use_store;
use crate::words::{counted, grouped};
use std::rc::Rc;
use unspool_core::view::{Derive, Fragment, LogRow, RewriteStep};
use yew::prelude::*;

pub fn log_cells(firing: &LogRow) -> Html {
    html! {
        <>
            <span class="number">{firing.step + 1}</span>
            <span class="rule-name">{&firing.rule}</span>
            <span class="text faint">{format!("{} → {}", firing.matched, firing.result)}</span>
        </>
    }
}

fn source_line((number, text): &(u32, String)) -> Html {
    html! { <><dt>{format!("Line {number}")}</dt><dd><code>{text}</code></dd></> }
}

#[derive(Properties, PartialEq)]
pub struct StepProps {
    pub step: Rc<RewriteStep>,
    pub on_row: Callback<usize>,
}

#[component]
pub fn StepPane(StepProps { step, on_row }: &StepProps) -> Html {
    let store = use_store();
    let View { step_as_graph, notation, .. } = store.views.rewrites;
    let on_ask = change(&store, |view, term| view.asked = Some(term));
    let fact =
        |name: &str, fragments: &[Fragment]| html! { <><dt>{name}</dt><dd>{term(fragments, Some(&on_ask))}</dd></> };
    let ask = |label: &str, fragments: &[Fragment]| {
        // A term's number is greater than those of its parts.
        let whole = fragments.iter().map(|fragment| fragment.term).max().unwrap_or(0);
        html! { <button class="link" onclick={on_ask.reform(move |_| whole)}>{label}</button> }
    };
    let next = step.next_firing;
    let effect = match step.sizes {
        Some([before, after]) => format!("{} → {}", grouped(before as usize), counted(after as usize, "term")),
        None => "in a term that no check holds".into(),
    };
    let in_words = || {
        html! {
            <>
                <dl>
                    {fact("Matched", &step.matched)}
                    if !step.bindings.is_empty() {
                        <dt>{"With"}</dt>
                        <dd>
                            for (name, bound) in &step.bindings {
                                <div><code>{format!("{name} = ")}</code>{term(bound, Some(&on_ask))}</div>
                            }
                        </dd>
                    }
                    {fact("Result", &step.result)}
                    {for step.source.iter().map(source_line)}
                </dl>
                if let Some([old, new]) = &step.surroundings {
                    <h3>{"The change "}<span class="faint">{&effect}</span></h3>
                    <dl>{fact("Before", old)}{fact("After", new)}</dl>
                }
                <p class="faint">
                    {"Click any part of a term to ask how it came to be, or "}{ask("ask of the matched term", &step.matched)}{"."}
                </p>
            </>
        }
    };
    html! {
        <section aria-label="Step" class={classes!(step_as_graph.then_some("drawn"))}>
            <header>
                <h2>{format!("Step {}: {}", grouped(step.step + 1), step.rule.name)}</h2>
                <span class="faint">{step.rule.kind.to_string()}</span>
                <span class="spacer" />
                <button disabled={next.is_none()} onclick={on_row.reform(move |_| next.unwrap_or(0))}>
                    {"Next firing"}
                </button>
            </header>
            {rule_text(&step.rule)}
            if step_as_graph { <StepGraph step={step.step} {notation} effect={effect.clone()} /> } else { {in_words()} }
        </section>
    }
}

#[derive(Properties, PartialEq)]
pub struct DerivationProps {
    pub term: u32,
    pub on_step: Callback<usize>,
}

#[component]
pub fn DerivationPane(props: &DerivationProps) -> Html {
    let store = use_store();
    let derivation = use_answer(Some(Derive { term: props.term, notation: store.views.rewrites.notation }));
    let on_ask = change(&store, |view, term| view.asked = Some(term));
    let firing = |firing: &LogRow| {
        let step = firing.step;
        html! {
            <li>
                <button class="link" onclick={props.on_step.reform(move |_| step)}>
                    {format!("Step {}: {}", grouped(step + 1), firing.rule)}
                </button>
                <code class="rewrite-term">{format!("{} → {}", firing.matched, firing.result)}</code>
            </li>
        }
    };
    html! {
        <section aria-label="Derivation">
            <header>
                <h2>{"How this term came to be"}</h2>
                <span class="spacer" />
                <button onclick={change(&store, |view, _| view.asked = None)}>{"Close"}</button>
            </header>
            if let Some(derivation) = derivation {
                <dl>
                    <dt>{"Term"}</dt><dd>{term(&derivation.term, Some(&on_ask))}</dd>
                    {for derivation.source.iter().map(source_line)}
                </dl>
                <p class="faint">
                    {match (derivation.steps.len(), derivation.cut) {
                        (0, _) => "No rule led to it: the encoder made it as it is.".into(),
                        (_, false) => "These steps first led to it:".into(),
                        (steps, true) => format!("These are the {steps} nearest of the steps that first led to it:"),
                    }}
                </p>
                <ol class="derivation">{for derivation.steps.iter().map(firing)}</ol>
            }
        </section>
    }
}
