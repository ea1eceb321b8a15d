//! Proved rules that would make this program's formula smaller.

use super::change;
use super::in_use::{InUse, use_button};
use super::writing::take_up;
use crate::checker::{Checker, Died};
use crate::components::{empty, sentence_of};
use crate::pipeline::use_pipeline;
use crate::state::{Store, use_store};
use crate::tabs::background::{ask, trial};
use crate::tabs::experiment::use_kept;
use crate::words::{counted, grouped};
use unspool_core::Unwind;
use unspool_core::view::{self, Discover, Discoveries};
use yew::prelude::*;

const ABOUT: &str = "This looks at the terms that the rules have left in the formula, and for each tries smaller terms of the \
    same value. What it can prove it offers as a rule, ranked by the clauses that the rule saves.";

/// `None` until the search has ended.
pub type Findings = Option<Result<Discoveries, String>>;

fn row(store: &Store, view::Discovery { rule, proof, firings, saved }: &view::Discovery, clauses: usize) -> Html {
    let kept = rule.clone();
    let edit = change(store, move |view, _| take_up(view, &kept.name, &kept.text));
    let saving = format!("Saves {} of {}", grouped(*saved), counted(clauses, "clause"));
    html! {
        <section class="proof offer" aria-label={rule.name.clone()}>
            <div>
                <p><code>{&rule.text}</code></p>
                <p>
                    <b>{saving}</b>
                    <span class="faint">
                        {format!(" and fires {}. {}.", counted(*firings as usize, "time"), sentence_of(&proof.summary()))}
                    </span>
                </p>
            </div>
            <button title="Take it to “Write a rule”, where it can be generalised" onclick={edit}>{"Edit"}</button>
            {use_button(store, "Add", rule, false)}
        </section>
    }
}

#[component]
pub fn Discovery() -> Html {
    let (store, run, experiment) = (use_store(), use_pipeline().run, use_kept().discovery);
    let Some(run) = run else { return html! {} };
    let kept = experiment.kept.clone();
    let running = kept.as_ref().is_some_and(|kept| kept.running);
    let is_of_other_rules = kept.as_ref().is_some_and(|kept| kept.job != run.job);
    let start_or_stop = move |_| {
        if running {
            return experiment.stop();
        }
        let request = Discover(trial(&run, |options| {
            if options.unwind == Unwind::Auto {
                options.unwind = Unwind::Times(run.summary.report.unwind);
            }
        }));
        experiment.start(run.job.clone(), None, |_| async move {
            let answer = async { ask(&Checker::in_workshop(Callback::noop()).await?, &request).await }.await;
            Some(answer.map_err(|Died(why)| why).and_then(|found| found.map_err(|error| error.to_string())))
        });
    };
    let found = kept.as_ref().and_then(|kept| kept.findings.as_ref());
    let caveats = [
        (
            matches!(found, Some(Ok(it)) if !it.is_complete),
            "The search ended before it had looked at the whole formula.",
        ),
        (found.is_some() && is_of_other_rules, "Each saving was measured before you changed the rules."),
    ];
    html! {
        <>
            <div class="toolbar">
                <button onclick={start_or_stop}>{if running { "Stop looking" } else { "Look for rules" }}</button>
                for (_, caveat) in caveats.into_iter().filter(|it| it.0) { <span class="faint">{caveat}</span> }
            </div>
            <div class="pane scrolls rewrite-bench" aria-live="polite">
                {match found {
                    None => empty(if running { "Looking…" } else { ABOUT }),
                    Some(Err(why)) => html! { <p class="code-error" role="alert">{sentence_of(why)}</p> },
                    Some(Ok(Discoveries { clauses: 0, .. })) => empty("The formula has no clauses left to save."),
                    Some(Ok(found)) if found.rules.is_empty() => {
                        empty(format!("No rule was found that saves any of the {}.", counted(found.clauses, "clause")))
                    }
                    Some(Ok(found)) => found.rules.iter().map(|it| row(&store, it, found.clauses)).collect(),
                }}
                <InUse />
            </div>
        </>
    }
}
