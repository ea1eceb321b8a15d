//! The log of firings, and the controls that walk through it.

use super::chart::Chart;
use super::step::{DerivationPane, StepPane, log_cells};
use super::{View, change};
use crate::components::controls::{select, text_of};
use crate::components::{empty, use_window};
use crate::focus::{use_current_line, use_focus};
use crate::pipeline::{use_answer, use_pipeline};
use crate::state::use_store;
use crate::words::{counted, grouped};
use gloo::timers::callback::Timeout;
use unspool_core::rules::{Form, Kind};
use unspool_core::view::{LogFilter, LogRow, LogRows, RuleCounts, ShowStep, Sizes};
use yew::prelude::*;

const MS_PER_STEP: u32 = 700;

#[component]
pub fn Stepper() -> Html {
    let (store, focus, pipeline) = (use_store(), use_focus(), use_pipeline());
    let View { ref filter, row, notation, asked, step_as_graph, .. } = store.views.rewrites;
    let window = use_window(|rows| LogRows { rows, filter: filter.clone(), notation });
    let step = use_answer(Some(ShowStep { row, filter: filter.clone(), notation }));
    let (sizes, counts) = (use_answer(Some(Sizes)), use_answer(Some(RuleCounts)));
    use_current_line(step.as_ref().and_then(|step| step.ir_line));

    let total = window.total().unwrap_or(0);
    let last = total.saturating_sub(1);
    let go = change(&store, move |view, row: usize| (view.row, view.asked) = (row.min(last), None));
    let advance = change(&store, move |view, by: isize| {
        (view.row, view.asked) = (view.row.saturating_add_signed(by).min(last), None);
    });
    let playing = use_state_eq(|| false);
    use_effect_with((*playing, row, last), {
        let (advance, playing) = (advance.clone(), playing.setter());
        move |&(on, row, last)| {
            playing.set(on && row < last);
            let timer = on.then(|| Timeout::new(MS_PER_STEP, move || advance.emit(1)));
            || drop(timer)
        }
    });
    let (Some(sizes), Some(counts)) = (sizes, counts) else { return html! {} };
    let (firings, size) = sizes[sizes.len() - 1];
    if firings == 0 {
        return empty("No rule fired: the solver gets the formula as it was encoded.");
    }

    let play = {
        let (playing, go) = (playing.clone(), go.clone());
        move |_| {
            go.emit(if row == last { 0 } else { row });
            playing.set(!*playing);
        }
    };
    let onkeydown = advance.filter_reform(|event: KeyboardEvent| {
        let by = match event.key().as_str() {
            "ArrowDown" | "ArrowRight" => 1,
            "ArrowUp" | "ArrowLeft" => -1,
            "Home" => isize::MIN,
            "End" => isize::MAX,
            _ => return None,
        };
        event.prevent_default();
        Some(by)
    });
    let onkeydown = move |event| _ = onkeydown.emit(event);
    let mut fired: Vec<_> = counts.iter().filter(|(rule, count)| *count > 0 && rule.form != Form::Pass).collect();
    fired.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let rules = fired.iter().map(|(rule, count)| (Some(rule.name.clone()), format!("{} ({count})", rule.name)));
    let kinds = [Kind::Simplify, Kind::Heap, Kind::Reduce].map(|kind| (Some(kind), kind.to_string()));
    let by_kind = change(&store, |view, kind| view.go_to(LogFilter { kind, rule: None }, 0));
    let by_rule = change(&store, |view, rule| view.go_to(LogFilter { kind: None, rule }, 0));
    let to_step = change(&store, |view, step| view.go_to(LogFilter::default(), step));
    let log_row = |number, firing: &LogRow| {
        let chosen = classes!((number == row).then_some("chosen"));
        focus.row(number, &firing.ir_lines, chosen, go.reform(move |()| number), log_cells(firing))
    };
    let joined = pipeline.run.map(|run| run.summary.report.stats.terms).filter(|&terms| terms != size as usize);
    let headline = format!(
        "{} fired {}, and took the formula from {} to {}{}.",
        counted(fired.len(), "rule"),
        counted(firings, "time"),
        grouped(sizes[0].1 as usize),
        counted(size as usize, "term"),
        joined.map_or(String::new(), |terms| format!(" ({} with its checks joined)", grouped(terms))),
    );
    html! {
        <>
            <p class="rewrite-headline">{headline}</p>
            if !step_as_graph {
                <Chart {sizes} step={step.as_ref().map(|step| step.step)} on_pick={&to_step} />
            }
            <div class="toolbar rewrite-controls">
                <button disabled={row == 0} onclick={advance.reform(|_| -1)}>{"Back"}</button>
                <button disabled={row >= last} onclick={advance.reform(|_| 1)}>{"Forward"}</button>
                <button class="play" disabled={last == 0} onclick={play}>{if *playing { "Pause" } else { "Play" }}</button>
                <input
                    type="range" aria-label="Rewrite step" min="1" max={total.to_string()} value={(row + 1).to_string()}
                    oninput={go.reform(|event| text_of(event).parse().map_or(0, |row: usize| row.saturating_sub(1)))}
                />
                <span class="faint">{format!("{} of {}", grouped(total.min(row + 1)), grouped(total))}</span>
                {select("Kind", [(None, "all".into())].into_iter().chain(kinds), &filter.kind, by_kind)}
                {select("Rule", [(None, "all".into())].into_iter().chain(rules), &filter.rule, by_rule)}
            </div>
            if window.total() == Some(0) {
                {empty("No rule of this kind fired.")}
            } else {
                <div class="across" {onkeydown}>
                    <div class="pane clipped rewrite-log">{window.view("Firings", Some(row), log_row)}</div>
                    <div class="pane scrolls rewrite-detail">
                        if let Some(term) = asked {
                            <DerivationPane {term} on_step={to_step} />
                        } else if let Some(step) = step {
                            <StepPane {step} on_row={go} />
                        }
                    </div>
                </div>
            }
        </>
    }
}
