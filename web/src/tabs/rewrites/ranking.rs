//! Leaves out each rule that fired in turn, and ranks the rules by what that costs.

use super::background::{ask, trial};
use crate::checker::{Checker, Died};
use crate::components::controls::select;
use crate::components::empty;
use crate::pipeline::{Run, Task, use_answer, use_pipeline};
use crate::words::{counted, duration, grouped};
use std::rc::Rc;
use unspool_core::rules::Form;
use unspool_core::view::RuleCounts;
use unspool_core::{Report, Verdict};
use yew::prelude::*;

/// A check without a rule may take this many times as long as the one with it, and at least `LEAST_SECONDS`.
const PATIENCE: f64 = 5.0;
const LEAST_SECONDS: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
enum Measure {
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
struct Findings {
    /// With no rule left out, measured in the same way as the others.
    baseline: Option<Report>,
    /// A rule, and the report without it unless that gave no verdict.
    without: Vec<(String, Option<Report>)>,
    running: bool,
    death: Option<Died>,
}

async fn rank(run: &Run, rules: &[String], findings: &mut Findings, publish: impl Fn(&Findings)) -> Result<(), Died> {
    let checker = Checker::start(Callback::noop()).await?;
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
    let (run, counts) = (use_pipeline().run, use_answer(Some(RuleCounts)));
    let (findings, measure) = (use_state(Findings::default), use_state(|| Measure::Terms));
    let task = use_mut_ref(|| None::<Task>);
    use_effect_with(run.clone(), {
        let (task, findings) = (task.clone(), findings.setter());
        move |_| {
            findings.set(Findings::default());
            move || drop(task.take())
        }
    });
    let (Some(run), Some(counts)) = (run, counts) else { return html! {} };
    let fired = counts.iter().filter(|(rule, count)| *count > 0 && rule.form != Form::Lowering);
    let rules: Rc<[String]> = fired.map(|(rule, _)| rule.name.clone()).collect();
    if rules.is_empty() {
        return empty("No rule that can be switched off fired here.");
    }

    let start_or_stop = {
        let (findings, rules) = (findings.clone(), rules.clone());
        move |_| {
            if findings.running {
                task.take();
                return findings.set(Findings { running: false, ..Findings::clone(&findings) });
            }
            let (run, rules, findings) = (run.clone(), rules.clone(), findings.setter());
            let mut found = Findings { running: true, ..Findings::default() };
            findings.set(found.clone());
            task.replace(Some(Task::spawn(async move {
                let death = rank(&run, &rules, &mut found, |found| findings.set(found.clone())).await.err();
                findings.set(Findings { running: false, death, ..found });
            })));
        }
    };
    let measures =
        [(Measure::Terms, "terms"), (Measure::Gates, "gates"), (Measure::Clauses, "clauses"), (Measure::Time, "time")];
    let choose = Callback::from({
        let measure = measure.setter();
        move |chosen| measure.set(chosen)
    });
    html! {
        <>
            <div class="toolbar">
                <button onclick={start_or_stop}>{if findings.running { "Stop ranking" } else { "Rank the rules" }}</button>
                if findings.running || findings.baseline.is_some() {
                    <span class="faint">{format!("{} of {} tried", findings.without.len(), counted(rules.len(), "rule"))}</span>
                }
                <span class="spacer" />
                {select("Rank by", measures, &*measure, choose)}
            </div>
            if let Some(baseline) = &findings.baseline {
                {bars(&findings, baseline, *measure)}
            } else {
                {empty(format!(
                    "This checks the program {}, each time without one of the rules that fired. \
                     A rule that makes no change may still matter: another may have stood in for it.",
                    counted(rules.len(), "time"),
                ))}
            }
            if let Some(Died(why)) = &findings.death { <p class="note" role="alert">{why}</p> }
        </>
    }
}
