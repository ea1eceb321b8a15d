//! The threads of a run: a lane for each, with where it stands, the lines that it runs, and the buttons that let it move.

use crate::components::with_code;
use crate::pipeline::{use_answer, use_pipeline};
use crate::state::{adjust, use_store};
use crate::words::counted;
use std::rc::Rc;
use unspool_core::view::{ChangeSchedule, Lane, LaneStatus, Motion, Move, Overview, Route, Stop, Timeline, Trace};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// Of the timeline, before and after the current line.
const LINES_AROUND: usize = 150;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub trace: Trace,
    pub overview: Rc<Overview>,
    pub stop: Rc<Stop>,
    pub go: Callback<Motion>,
}

#[component]
pub fn Threads(Props { trace, overview, stop, go }: &Props) -> Html {
    let (store, run, current) = (use_store(), use_pipeline().run, use_node_ref());
    let (timeline, step) = (use_answer(Some(Timeline(trace.clone()))), stop.snapshot.step);
    use_effect_with((step, timeline.clone()), {
        let current = current.clone();
        move |_| current.cast::<web_sys::HtmlElement>().as_ref().map_or((), scroll_to)
    });
    let show = adjust(&store, move |views, run| {
        let route = Route { from: step, motions: vec![], stride: views.trace.route.stride };
        (views.trace.run, views.trace.route) = (run, route);
    });
    let make = Callback::from({
        let trace = trace.clone();
        move |made| {
            let (run, show, request) = (run.clone(), show.clone(), ChangeSchedule { trace: trace.clone(), step, made });
            spawn_local(async move {
                if let Some(run) = run
                    && let Ok(Some(changed)) = run.checker.ask(&request).await
                {
                    show.emit(changed);
                }
            });
        }
    });

    let lines = timeline.as_deref().map_or(&[][..], Vec::as_slice);
    let here = lines.partition_point(|(line, _)| line.step <= step).saturating_sub(1);
    let shown = lines.iter().enumerate().skip(here.saturating_sub(LINES_AROUND)).take(2 * LINES_AROUND);
    let count = overview.threads.len();
    let rows = shown.map(|(place, (line, text))| {
        let (to, changes) =
            (line.step, Vec::from_iter(line.changes.iter().map(|(name, value)| format!("{name} = {value}"))));
        html! {
            <tr class={classes!((place > here).then_some("later"))}>
                for thread in 0..count {
                    <td>
                        if thread == usize::from(line.thread) {
                            <button
                                ref={if place == here { current.clone() } else { NodeRef::default() }}
                                aria-current={(place == here).then_some("step")} tabindex="-1"
                                title={text.clone()} onclick={go.reform(move |_| Motion::To(to))}
                            >
                                <span class="faint">{line.location.line}</span>{" "}{text}
                            </button>
                            if !changes.is_empty() { <span class="changes">{changes.join(", ")}</span> }
                        }
                    </td>
                }
            </tr>
        }
    });
    let fate = if overview.failed { "This run fails" } else { "This run does not fail" };
    html! {
        <section class="threads" aria-label="Threads">
            <p class="schedule" data-fails={overview.failed.to_string()} aria-live="polite">
                <strong>{fate}</strong>{format!(", with {}. ", counted(overview.preemptions as usize, "pre-emption"))}
                <span class="faint">{"Be the scheduler: go to a step and pick who moves next."}</span>
            </p>
            <div class="lanes scrolls" tabindex="0" role="group" aria-label="Lanes">
                <table style={format!("--count: {count}")}>
                    <thead>
                        <tr>{for (0..count).map(|number| heading(number, overview, stop.snapshot.lanes.get(number), &make))}</tr>
                    </thead>
                    <tbody>{for rows}</tbody>
                </table>
            </div>
        </section>
    }
}

/// Within the lanes alone, and clear of their headings.
fn scroll_to(line: &web_sys::HtmlElement) {
    let Ok(Some(lanes)) = line.closest(".lanes") else { return };
    let (ours, theirs) = (line.get_bounding_client_rect(), lanes.get_bounding_client_rect());
    lanes.set_scroll_top(lanes.scroll_top() + (ours.bottom() + 2.0 * ours.height() - theirs.bottom()) as i32);
}

fn heading(number: usize, overview: &Overview, lane: Option<&Lane>, make: &Callback<Move>) -> Html {
    let name = if number == 0 { "Main thread".into() } else { format!("Thread {number}") };
    let title = html! { <h3>{&name}{" "}<code>{overview.threads[number].clone()}</code></h3> };
    let Some(lane) = lane else { return html! { <th scope="col">{title}<p class="faint">{"Not started"}</p></th> } };
    let status = match (lane.status, &lane.waits_for) {
        (LaneStatus::Finished, _) => "Finished".into(),
        (_, Some(what)) => format!("Waits for {what}"),
        (LaneStatus::Running, _) => format!("Runs {}", lane.line),
        _ => format!("Ready at {}", lane.line),
    };
    let holds = lane.holds.iter().map(|(lock, reads)| format!("`{lock}`{}", if *reads { " to read" } else { "" }));
    let button = |&made: &Move| {
        let (text, hint) = match made {
            Move::Run(_) if lane.status == LaneStatus::Waiting => ("Wake", "Let it wake with no signal"),
            Move::Run(_) => ("Run", "Let it move next, and go on for as long as it can"),
            Move::Hold(_) => ("Run, buffering", "Let it move next, and keep its next store in its buffer"),
            Move::Flush(_) => ("Flush", "Let the oldest store in its buffer reach memory"),
        };
        html! { <button title={hint} aria-label={format!("{text}: {name}")} onclick={make.reform(move |_| made)}>{text}</button> }
    };
    let is_culprit = lane.is_in_cycle || lane.race.is_some();
    html! {
        <th scope="col" class={classes!((lane.status == LaneStatus::Running).then_some("running"), is_culprit.then_some("culprit"))}>
            {title}
            <p>{with_code(&status)}</p>
            if !lane.holds.is_empty() { <p>{with_code(&format!("Holds {}", Vec::from_iter(holds).join(", ")))}</p> }
            if !lane.buffer.is_empty() { <p>{"Buffer: "}<code>{lane.buffer.join(", ")}</code></p> }
            if lane.is_in_cycle { <p class="fate in-cycle">{"In the cycle of the deadlock"}</p> }
            if let Some(access) = &lane.race { <p class="fate">{with_code(&format!("Races: {access}"))}</p> }
            <div class="moves">{for lane.moves.iter().map(button)}</div>
        </th>
    }
}
