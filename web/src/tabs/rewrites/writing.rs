//! The user's own rules: written, proved or refuted, and put to use.

use super::background::use_background;
use super::catalogue::rule_text;
use super::change;
use super::code_field::CodeField;
use crate::checker::Died;
use crate::components::controls::select;
use crate::components::with_code;
use crate::pipeline::use_answer;
use crate::state::{Store, configure, use_store};
use crate::words::counted;
use unspool_core::Options;
use unspool_core::rules::{Assignment, Counterexample, Entry, OWN_GROUP, Proof, Switches};
use unspool_core::view::{ProveRules, RuleCounts};
use yew::prelude::*;

const EXAMPLES: [(&str, &str); 8] = [
    (
        "A sum from its parts",
        "rule sum-of-parts: add(and(x, y), or(x, y)) => add(x, y)\n  \"Each bit is counted as often as before.\"\n",
    ),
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

/// An example takes the place of another, but goes below what the user has typed.
fn with_example(draft: Option<String>, example: String) -> String {
    let is_typed = |text: &String| !text.trim().is_empty() && EXAMPLES.iter().all(|(_, known)| known != text);
    match draft.filter(is_typed) {
        Some(typed) if typed.contains(&example) => typed,
        Some(typed) => format!("{}\n\n{example}", typed.trim_end()),
        None => example,
    }
}

/// The options hold the rules that are in use one to a line.
fn name_in(line: &str) -> Option<&str> {
    Some(line.strip_prefix("rule ")?.split_once(':')?.0)
}

fn remove(options: &mut Options, name: &str) {
    options.own_rules = options.own_rules.split_inclusive('\n').filter(|line| name_in(line) != Some(name)).collect();
    options.force_rules.retain(|forced| forced != name);
    let gone = [name, if options.own_rules.is_empty() { OWN_GROUP } else { name }];
    options.rules = Switches(&options.rules).without(&gone);
}

fn put_to_use(options: &mut Options, rule: &Entry, forced: bool) {
    remove(options, &rule.name);
    options.own_rules += &rule.declaration();
    options.force_rules.extend(forced.then(|| rule.name.clone()));
    options.rules =
        Switches(&options.rules).with(&rule.name, &[&Entry { group: OWN_GROUP.into(), ..rule.clone() }], true);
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

fn card(store: &Store, (rule, proof): &(Entry, Proof)) -> Html {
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
    let in_use = store.job.options.own_rules.contains(&rule.declaration());
    let (label, kept) = (if refuted { "Force on" } else { "Switch on" }, rule.clone());
    let onclick = configure(store, move |job, _| put_to_use(&mut job.options, &kept, refuted));
    html! {
        <section class="proof" aria-label={rule.name.clone()} data-finding={finding}>
            <header>
                <span class="badge">{badge}</span>
                <h2>{&rule.name}</h2>
                <span class="spacer" />
                <button disabled={in_use} {onclick}>{if in_use { "In use" } else { label }}</button>
            </header>
            <p>{format!("{}. ", crate::components::sentence_of(&proof.summary()))}<span class="faint">{advice}</span></p>
            {for proof.counterexample.iter().map(counterexample)}
        </section>
    }
}

#[component]
fn InUse() -> Html {
    let (store, counts) = (use_store(), use_answer(Some(RuleCounts)));
    let options = &store.job.options;
    let row = |name: &str| {
        let known = counts.iter().flat_map(|counts| counts.iter()).find(|(rule, _)| rule.name == name);
        let forced = options.force_rules.iter().any(|forced| forced == name);
        let kept = name.to_owned();
        html! {
            <tr>
                <th scope="row"><code>{name}</code>if forced { <b class="forced">{" forced"}</b> }</th>
                <td>{for known.map(|(rule, _)| rule_text(rule))}</td>
                <td class="count">{for known.map(|(_, count)| format!("fired {}", counted(*count as usize, "time")))}</td>
                <td class="count">
                    <button onclick={configure(&store, move |job, _| remove(&mut job.options, &kept))}>{"Remove"}</button>
                </td>
            </tr>
        }
    };
    html! {
        if !options.own_rules.is_empty() {
            <table class="facts in-use">
                <caption>{"Your rules in this check"}</caption>
                {for options.own_rules.lines().filter_map(name_in).map(row)}
            </table>
        }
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
            <CodeField label="Your rules" {text} {error} {on_edit} />
            <div aria-live="polite">
                {match answer {
                    None => html! { <p class="proof faint">{"Proving…"}</p> },
                    Some(Ok(Ok(proofs))) => proofs.iter().map(|proof| card(&store, proof)).collect(),
                    Some(Ok(Err(_))) => html! {},
                    Some(Err(Died(why))) => html! { <p class="code-error">{why}</p> },
                }}
            </div>
            <InUse />
        </div>
    }
}
