//! The run with the chosen rules beside the run with all built-in ones.

use crate::pipeline::{Activity, Status, use_pipeline};
use crate::state::use_store;
use crate::tabs::background::{trial, use_background};
use crate::words::{counted, duration, grouped};
use unspool_core::{Progress, Report, Stage, Verdict};
use yew::prelude::*;

/// For the run with all rules, which nobody asked for and so cannot cancel.
const SECONDS: f64 = 20.0;

fn figures(report: &Report, outcome: Option<&str>) -> Html {
    let stats = &report.stats;
    let verdict = format!("{}{}", report.verdict, if report.unsound { " (unsound)" } else { "" });
    let gave_up = report.verdict == Verdict::Unknown;
    html! {
        <>
            for count in [stats.terms, stats.gates, stats.clauses] { <td class="count">{grouped(count)}</td> }
            <td class="count">{if outcome.is_some() { "–".into() } else { duration(stats.ms.solve) }}</td>
            <td title={report.reason.as_ref().filter(|_| gave_up).map(|it| it.replace('`', ""))}>{outcome.map_or(verdict, str::to_owned)}</td>
        </>
    }
}

fn remark(text: &str) -> Html {
    html! { <td class="faint" colspan="5">{text}</td> }
}

#[component]
pub fn Comparison() -> Html {
    let (store, pipeline) = (use_store(), use_pipeline());
    let differs = store.job.options.rules != "all" || !store.job.options.own_rules.is_empty();
    let with_all = pipeline.run.as_deref().filter(|_| differs).map(|run| {
        trial(run, |options| {
            (options.rules, options.own_rules, options.force_rules) = ("all".into(), String::new(), Vec::new());
            options.timeout = options.timeout.or(Some(SECONDS));
        })
    });
    let baseline = use_background(with_all);
    let current = match (&pipeline.status, pipeline.run.as_ref().filter(|_| !pipeline.stale)) {
        (Status::Working(Activity::Checking(Progress { stage: Stage::Solve, done, .. })), _) => {
            remark(&format!("still solving: {} learned", counted(*done as usize, "clause")))
        }
        (Status::Working(_), _) => remark("checking…"),
        (Status::Done, Some(run)) => figures(&run.summary.report, None),
        (Status::Cancelled, Some(run)) => figures(&run.summary.report, Some("cancelled")),
        (Status::Cancelled, None) => remark("cancelled"),
        _ => remark("no result"),
    };
    let (all, chosen) = match baseline.answer.as_deref().filter(|_| baseline.is_current) {
        _ if !differs => (current, remark("switch a rule off to compare")),
        Some(Ok(Ok(report))) => (figures(report, None), current),
        Some(_) => (remark("no result"), current),
        None => (remark("checking…"), current),
    };
    html! {
        <table class="facts comparison" aria-label="Comparison">
            <tr class="faint">
                <td />
                for heading in ["Terms", "Gates", "Clauses", "Solving"] { <th scope="col" class="count">{heading}</th> }
                <th scope="col">{"Verdict"}</th>
            </tr>
            <tr><th scope="row">{"All rules"}</th>{all}</tr>
            <tr><th scope="row">{"Your choice"}</th>{chosen}</tr>
        </table>
    }
}
