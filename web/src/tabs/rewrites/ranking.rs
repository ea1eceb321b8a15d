//! Leaves out each rule that fired in turn, and ranks the rules by what that costs.

use super::change;
use crate::checker::{Checker, Died};
use crate::components::controls::select;
use crate::components::empty;
use crate::pipeline::{Run, use_answer, use_pipeline};
use crate::state::{Job, use_store};
use crate::tabs::background::{ask, trial};
use crate::tabs::experiment::use_kept;
use crate::words::{counted, duration, grouped};
use serde::{Deserialize, Serialize};
use unspool_core::rules::Form;
use unspool_core::view::RuleCounts;
use unspool_core::{Options, Report, Verdict};
use yew::prelude::*;

/// A check without a rule may take this many times as long as the one with it, and at least `LEAST_SECONDS`.
const PATIENCE: f64 = 5.0;
const LEAST_SECONDS: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    #[default]
    Terms,
    Gates,
    Clauses,
    Time,
}

impl Measure {
    fn of(self, report: &Report) -> f64 {
        let (stats, ms) = (&report.stats, &report.stats.ms);
        match self {
            Self::Terms => stats.terms as f64,
            Self::Gates => stats.gates as f64,
            Self::Clauses => stats.clauses as f64,
            Self::Time => ms.encode + ms.blast + ms.solve,
        }
    }

    fn show(self, amount: f64) -> String {
        if self == Self::Time { duration(amount) } else { grouped(amount as usize) }
    }
}

#[derive(Clone, Default)]
pub struct Findings {
    /// How many rules are to be tried.
    total: usize,
    /// With no rule left out, measured in the same way as the others.
    baseline: Option<Report>,
    /// A rule, and the report without it unless that gave no verdict.
    without: Vec<(String, Option<Report>)>,
    death: Option<Died>,
}

/// A ranking outlasts a change of rules, since that is what it invites.
pub fn still_applies(measured: &Job, now: &Job) -> bool {
    let (mut now, Options { rules, own_rules, force_rules, .. }) = (now.clone(), measured.options.clone());
    (now.options.rules, now.options.own_rules, now.options.force_rules) = (rules, own_rules, force_rules);
    now == *measured
}

async fn rank(run: &Run, rules: &[String], findings: &mut Findings, publish: impl Fn(&Findings)) -> Result<(), Died> {
    let checker = Checker::in_workshop(Callback::noop()).await?;
    let timeout = Some(LEAST_SECONDS.max(PATIENCE * Measure::Time.of(&run.summary.report) / 1000.0));
    // The first check in a worker is slowed by its start.
    for _ in 0..2 {
        findings.baseline = ask(&checker, &trial(run, |options| options.timeout = timeout)).await?.ok();
    }
    let decided = findings.baseline.as_ref().is_some_and(|report| report.verdict != Verdict::Unknown);
    for rule in rules {
        let without =
            trial(run, |options| (options.rules, options.timeout) = (format!("{},-{rule}", options.rules), timeout));
        let report = ask(&checker, &without).await?.ok();
        findings.without.push((rule.clone(), report.filter(|report| !decided || report.verdict != Verdict::Unknown)));
        publish(findings);
    }
    Ok(())
}

fn bars(findings: &Findings, baseline: &Report, measure: Measure) -> Html {
    let base = measure.of(baseline);
    let amount = |report: &Option<Report>| report.as_ref().map_or(f64::INFINITY, |report| measure.of(report));
    let mut ranked: Vec<(&str, f64)> =
        findings.without.iter().map(|(rule, report)| (&**rule, amount(report))).collect();
    ranked.sort_by(|first, second| second.1.total_cmp(&first.1));
    let widest = ranked.iter().map(|rule| (rule.1 - base).abs()).filter(|it| it.is_finite()).fold(1.0, f64::max);
    let bar = |&(rule, amount): &(&str, f64)| {
        let change = amount - base;
        let figure = match change {
            f64::INFINITY => "no verdict in time".into(),
            _ if change.abs() < 0.5 => "no change".into(),
            _ => format!("{}{}", if change > 0.0 { "+" } else { "−" }, measure.show(change.abs())),
        };
        let class = classes!("bar", (change < 0.0).then_some("saves"), change.is_infinite().then_some("endless"));
        let style = format!("width: {:.1}%", (100.0 * change.abs() / widest).min(100.0));
        html! {
            <tr key={rule}>
                <th scope="row"><code>{rule}</code></th>
                <td class="count">{figure}</td>
                <td><div {class} {style} /></td>
            </tr>
        }
    };
    html! {
        <div class="pane scrolls">
            <table class="facts ranking" aria-label="Ranking">
                <caption class="faint">{format!("The change without each rule, from {} with it", measure.show(base))}</caption>
                <tbody>{for ranked.iter().map(bar)}</tbody>
            </table>
        </div>
    }
}

#[component]
pub fn Ranking() -> Html {
    let (store, run, counts) = (use_store(), use_pipeline().run, use_answer(Some(RuleCounts)));
    let experiment = use_kept().ranking;
    let (Some(run), Some(counts)) = (run, counts) else { return html! {} };
    let fired = counts.iter().filter(|(rule, count)| *count > 0 && rule.form != Form::Lowering);
    let rules: Vec<String> = fired.map(|(rule, _)| rule.name.clone()).collect();
    let (total, kept, measure) = (rules.len(), experiment.kept.clone(), store.views.rewrites.rank_by);
    if total == 0 && kept.is_none() {
        return empty("No rule that can be switched off fired here.");
    }

    let running = kept.as_ref().is_some_and(|kept| kept.running);
    let is_of_other_rules = kept.as_ref().is_some_and(|kept| kept.job != run.job);
    let findings = kept.as_ref().map(|kept| &kept.findings);
    let start_or_stop = move |_| {
        if running {
            return experiment.stop();
        }
        let (run, rules, mut found) = (run.clone(), rules.clone(), Findings { total, ..Findings::default() });
        experiment.start(run.job.clone(), found.clone(), |publish| async move {
            let death = rank(&run, &rules, &mut found, |found| publish.emit(found.clone())).await.err();
            Findings { death, ..found }
        });
    };
    let measures =
        [(Measure::Terms, "terms"), (Measure::Gates, "gates"), (Measure::Clauses, "clauses"), (Measure::Time, "time")];
    html! {
        <>
            <div class="toolbar">
                <button disabled={total == 0 && !running} onclick={start_or_stop}>
                    {if running { "Stop ranking" } else { "Rank the rules" }}
                </button>
                if let Some(findings) = findings {
                    <span class="faint">{format!("{} of {} tried", findings.without.len(), counted(findings.total, "rule"))}</span>
                }
                <span class="spacer" />
                {select("Rank by", measures, &measure, change(&store, |view, measure| view.rank_by = measure))}
            </div>
            if let Some((findings, baseline)) = findings.and_then(|it| Some((it, it.baseline.as_ref()?))) {
                {bars(findings, baseline, measure)}
            } else {
                {empty(format!(
                    "This checks the program {}, each time without one of the rules that fired. \
                     A rule that makes no change may still matter: another may have stood in for it.",
                    counted(total, "time"),
                ))}
            }
            if is_of_other_rules {
                <p class="note">{"This was measured before you changed the rules. Rank again to measure your present choice."}</p>
            }
            if let Some(Died(why)) = findings.and_then(|it| it.death.as_ref()) { <p class="note" role="alert">{why}</p> }
        </>
    }
}
