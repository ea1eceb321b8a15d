//! A welcome for a first visitor, and Help.

use super::with_code;
use crate::share::{Address, storage, use_navigation};
use crate::state::use_store;
use unspool_course::{EXAMPLES, START};
use yew::prelude::*;

const WELCOMED_KEY: &str = "unspool-welcomed";

const HARNESS: [(&str, &str); 4] = [
    ("`nondet_int()`", "Any `int`. Likewise `nondet_char`, `nondet_unsigned`, `nondet_float` and the rest."),
    ("`assume(n > 0)`", "From here on, only the runs in which this holds count."),
    ("`assert(n < 9)`", "This must hold in every run."),
    ("Built in", "Overflow, division by zero, invalid pointers and more: see Options."),
];

const VERDICTS: [(&str, &str); 4] = [
    ("✓ Safe", "No input makes a check fail, and no run goes beyond the bound."),
    ("✕ Unsafe", "This input makes a check fail. The Trace tab steps through the run."),
    ("≤ Bounded", "Nothing fails within the bound, but a loop or recursion can go on. Raise it."),
    ("? Unknown", "There is no verdict. The sentence says why, and what to do."),
];

const KEYS: [(&str, &str); 6] = [
    ("`Ctrl+Enter`", "Check now."),
    ("`Ctrl+F`", "Find and replace in the program."),
    ("`Tab`", "Indent. `Escape` and then `Tab` leaves the editor."),
    ("`→ ← ↓ ↑`", "In Trace: step into, back, over, and back over."),
    ("`Home End`", "In Trace: go to the start, or to the failure."),
    ("`↓ ↑ Enter`", "In IR, Formula and SAT: move among the rows, and pick one."),
];

const DOCS: [(&str, &str); 8] = [
    ("page", "The page"),
    ("from-cbmc", "Coming from CBMC"),
    ("c", "Harnesses, headers and the C that is accepted"),
    ("semantics", "What a verdict means"),
    ("proofs", "Invariants, contracts and proofs"),
    ("pairs", "Comparing two functions"),
    ("course", "The course, and setting exercises"),
    ("contents", "All the docs"),
];

fn terms(rows: &[(&str, &str)]) -> Html {
    html! { <dl>for (term, meaning) in rows { <dt>{with_code(term)}</dt><dd>{with_code(meaning)}</dd> }</dl> }
}

#[component]
pub fn Help() -> Html {
    let others = "The spellings of other checkers work too, such as `__CPROVER_assume`, `__VERIFIER_nondet_int`, \
                  `reach_error`, `__llbmc_assert` and `klee_make_symbolic`.";
    html! {
        <>
            <button popovertarget="help">{"Help"}</button>
            <div id="help" class="menu" popover="auto">
                <div>
                    <section><h2>{"Say what to check"}</h2>{terms(&HARNESS)}<p class="faint">{with_code(others)}</p></section>
                    <section>
                        <h2>{"Verdicts"}</h2>{terms(&VERDICTS)}
                        <p class="faint">{"The bound is how often a loop may go round, and a function call itself."}</p>
                    </section>
                    <section><h2>{"Keys"}</h2>{terms(&KEYS)}</section>
                    <section>
                        <h2>{"Read on"}</h2>
                        <ul>
                            for (name, title) in DOCS { <li><a href={format!("docs/{name}.html")} target="_blank">{title}</a></li> }
                            <li><a href="notices.txt" target="_blank">{"Licences"}</a></li>
                        </ul>
                    </section>
                </div>
            </div>
        </>
    }
}

/// A lesson or an exercise has its own words.
#[component]
pub fn Welcome() -> Html {
    let (store, navigation) = (use_store(), use_navigation());
    let dismissed =
        use_state(|| storage().is_some_and(|storage| storage.get_item(WELCOMED_KEY).is_ok_and(|it| it.is_some())));
    if *dismissed || store.lesson.is_some() || store.exercise.is_some() {
        return html! {};
    }
    let dismiss = move |_| {
        storage().and_then(|storage| storage.set_item(WELCOMED_KEY, "yes").ok());
        dismissed.set(true);
    };
    let first = Address::lesson(&unspool_course::COURSE.weeks[0].lessons[0].name, START);
    html! {
        <aside class="welcome" aria-label="Welcome">
            <p>
                <b>{"Unspool checks a C program for every input at once, in this tab."}</b>
                {if EXAMPLES[0].file == store.job.file_name() {
                    " This one came with a bug: step through it under Trace, then mend it."
                } else {
                    " Edit it, and the verdict follows."
                }}
            </p>
            <a class="button" href={first.to_string()} onclick={navigation.follow(first)}>{"Start the course"}</a>
            <button class="quiet" aria-label="Dismiss the welcome" onclick={dismiss}>{"Dismiss"}</button>
        </aside>
    }
}
