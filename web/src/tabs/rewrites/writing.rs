//! The user's own rules: written, proved or refuted, and put to use.

use super::in_use::{InUse, use_button};
use super::offers::{Offers, ask_for};
use super::pairs::OpenAsPair;
use super::{Bench, View, change};
use crate::checker::Died;
use crate::components::CodeField;
use crate::components::controls::select;
use crate::components::with_code;
use crate::state::{Store, use_store};
use crate::tabs::background::use_background;
use crate::words::counted;
use unspool_core::rules::{Assignment, Counterexample, Entry, Proof, body_in, has_numbers};
use unspool_core::view::{Improve, ProveRules, RuleAsPair};
use yew::prelude::*;

const EXAMPLES: [(&str, &str); 10] = [
    (
        "A sum from its parts",
        "rule sum-of-parts: add(and(x, y), or(x, y)) => add(x, y)\n  \"Each bit is counted as often as before.\"\n",
    ),
    ("One case of a law", "rule low-bits: urem(x:32, 8) => and(x, 7)\n  \"A remainder is a mask.\"\n"),
    ("Only true without overflow", "rule cancel: udiv(mul(x, #c), #c) => x\n  \"Dividing undoes multiplying.\"\n"),
    ("Only true for bytes", "rule full-mask: and(x, 255) => x\n  \"The mask keeps every bit.\"\n"),
    (
        "Too hard for SAT",
        "rule distribute: mul(x, add(y, z)) => add(mul(x, y), mul(x, z))\n  \"True, but the solver gives up on wide products.\"\n",
    ),
    ("True, but it loops", "rule swap: add(x, y) => add(y, x)\n  \"Its result matches it again.\"\n"),
    ("Merz A.8h as printed", "rule printed-a8h: and(or(a:1, b), or(a, not(b))) => b\n"),
    ("Merz A.17k as printed", "rule printed-a17k: uaddo(sext<w>(x:u), sext(y:v)) => false if u < w, v < w\n"),
    ("Merz A.18a as printed", "rule printed-a18a: and(1, x) => x\n"),
    ("Merz A.22f as printed", "rule printed-a22f: shl(x, 0) => 0\n"),
];

const REMINDER: &str = "Write `rule name: left => right`, and after it any `if condition`. `x` is any term, `#c` a constant \
    and `x:w` a term of width `w`. Each built-in rule under Rules is an example.";

/// Shows a rule for writing on, below those that the user has typed. Its name gets a number if one of them has it.
pub fn take_up(view: &mut View, name: &str, body: &str) {
    let typed = view.draft.clone().unwrap_or_default();
    let mut names = (1..).map(|number| if number == 1 { name.to_owned() } else { format!("{name}-{number}") });
    let name = names.find(|name| body_in(&typed, name).is_none_or(|known| typed[known] == *body)).unwrap_or_default();
    (view.draft, view.bench) = (Some(with_example(view.draft.take(), format!("rule {name}: {body}\n"))), Bench::Write);
}

/// An example takes the place of another, but goes below what the user has typed.
fn with_example(draft: Option<String>, example: String) -> String {
    let is_typed = |text: &String| !text.trim().is_empty() && EXAMPLES.iter().all(|(_, known)| known != text);
    match draft.filter(is_typed) {
        Some(typed) if typed.contains(&example) => typed,
        Some(typed) => format!("{}\n\n{example}", typed.trim_end()),
        None => example,
    }
}

fn counterexample(Counterexample { variables, left, right, .. }: &Counterexample) -> Html {
    let row = |role: &str, Assignment { term, width, value, .. }: &Assignment| {
        html! {
            <tr>
                <th scope="row" class="faint">{role}</th>
                <td><code>{term}{" = "}<b>{value}</b></code></td>
                <td class="faint">{counted(*width as usize, "bit")}</td>
            </tr>
        }
    };
    html! {
        <table class="counterexample" aria-label="Counterexample">
            for (place, variable) in variables.iter().enumerate() { {row(if place == 0 { "With" } else { "" }, variable)} }
            {row("Left", left)}
            {row("Right", right)}
        </table>
    }
}

fn card(store: &Store, text: &str, (rule, proof): &(Entry, Proof)) -> Html {
    let refuted = proof.counterexample.is_some();
    let (finding, badge, advice) = match (refuted, proof.proved.is_empty(), proof.unfinished.is_empty()) {
        (true, ..) => {
            ("refuted", "✕ Refuted", "Forced on, it fires wherever it matches, and the verdict is marked unsound.")
        }
        (_, false, true) => (
            "proved",
            "✓ Proved where tried",
            "It may be wrong at other widths, so it is proved anew at those of each match before it fires.",
        ),
        (_, true, true) => ("idle", "? Never applies", "Its conditions did not hold once, so nothing was shown."),
        (_, false, _) => (
            "partly",
            "? Partly proved",
            "Where the solver gave up it is neither proved nor refuted, and will not fire.",
        ),
        _ => ("open", "? Not decided", "It is neither proved nor refuted, and fires only where a proof succeeds."),
    };
    let (name, view) = (&rule.name, &store.views.rewrites);
    let (body, is_proved) = (body_in(text, name).map_or(&*rule.text, |body| &text[body]), !proof.proved.is_empty());
    let is_open = [&view.generalise, &view.repair][usize::from(refuted)].as_ref() == Some(name);
    html! {
        <section class="proof" aria-label={rule.name.clone()} data-finding={finding}>
            <header>
                <span class="badge">{badge}</span>
                <h2>{&rule.name}</h2>
                <span class="spacer" />
                if refuted || is_proved && has_numbers(body) {
                    <button aria-expanded={is_open.to_string()} onclick={ask_for(store, refuted, (!is_open).then(|| name.clone()))}>
                        {if refuted { "Repair" } else { "Generalise" }}
                    </button>
                }
                if is_proved && !refuted {
                    <OpenAsPair name={name.clone()} request={RuleAsPair { body: body.into(), widths: proof.proved.clone() }} />
                }
                {use_button(store, if refuted { "Force on" } else { "Switch on" }, rule, refuted)}
            </header>
            <p>{format!("{}. ", crate::components::sentence_of(&proof.summary()))}<span class="faint">{advice}</span></p>
            {for proof.counterexample.iter().map(counterexample)}
            if is_open {
                <Offers name={name.clone()} text={text.to_owned()} request={Improve { body: body.into(), is_refuted: refuted }} />
            }
        </section>
    }
}

#[component]
pub fn Writing() -> Html {
    let store = use_store();
    let text = store.views.rewrites.draft.clone().unwrap_or_else(|| EXAMPLES[0].1.into());
    let proofs = use_background(Some(ProveRules { text: text.clone() }));
    let on_edit = change(&store, |view, text| view.draft = Some(text));
    let answer = proofs.answer.as_deref().filter(|_| proofs.is_current);
    let error = answer.and_then(|answer| answer.as_ref().ok()?.as_ref().err()).cloned();
    let start_from =
        change(&store, |view, example: String| view.draft = Some(with_example(view.draft.take(), example)));
    let examples = EXAMPLES.map(|(title, text)| (text.to_owned(), title));
    html! {
        <div class="pane scrolls rewrite-bench">
            <div class="toolbar">
                <p class="faint">{with_code(REMINDER)}</p>
                {select("Start from", examples, &text, start_from)}
            </div>
            <CodeField label="Your rules" text={text.clone()} {error} {on_edit} />
            <div aria-live="polite">
                {match answer {
                    None => html! { <p class="proof faint">{"Proving…"}</p> },
                    Some(Ok(Ok(proofs))) => proofs.iter().map(|proof| card(&store, &text, proof)).collect(),
                    Some(Ok(Err(_))) => html! {},
                    Some(Err(Died(why))) => html! { <p class="code-error">{why}</p> },
                }}
            </div>
            <InUse />
        </div>
    }
}
