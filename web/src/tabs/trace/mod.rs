//! The Trace tab: a debugger for the counterexample.

mod arrows;
pub(super) mod export;
mod inputs;
mod memory;
mod stepper;
mod threads;

pub use inputs::Inputs;
pub use stepper::keys;

use super::{Spec, Tab, proof};
use crate::components::controls::select;
use crate::components::{coloured, empty, with_code};
use crate::focus::{use_current_line, use_focus};
use crate::pipeline::{Status, use_answer, use_pipeline};
use crate::state::{adjust, use_store};
use crate::words::{counted, grouped};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::view::{Motion, Overview, Route, Sample, Spot, Stop, Stride, Trace, TraceStep, TraceValues};
use unspool_core::{CounterexampleToInduction, Report, Verdict};
use yew::prelude::*;

/// In steps. A shorter run is there before a note about waiting could be read.
const LONG_RUN: usize = 200_000;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Trace,
    name: "Trace",
    about: "An interpreter runs the program on the solver's inputs, to confirm the failure. \
            Step through the run with the buttons and then the arrow keys, or change an input and see what happens.",
    size: |summary| match summary.report.verdict {
        Verdict::Unsafe => counted(summary.report.stats.steps, "step"),
        _ if to_induction(&summary.report).is_some() => "induction".into(),
        Verdict::Unknown => "unknown".into(),
        _ => "none".into(),
    },
    view: || html! { <Counterexamples /> },
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    pub run: Trace,
    pub route: Route,
    #[serde(skip)]
    pub opened: Vec<Spot>,
}

impl View {
    /// Starts at the end of another run.
    pub fn show(&mut self, run: Trace) {
        *self = Self { run, route: Route { stride: self.route.stride, ..Route::default() }, opened: vec![] };
    }

    /// `stop` is what is on screen, which may be some motions behind.
    fn go(&mut self, motion: Motion, stop: &Stop) {
        if stop.route == self.route || matches!(motion, Motion::To(_) | Motion::End) {
            self.route = Route { from: stop.snapshot.step, motions: vec![], stride: self.route.stride };
        }
        self.route.motions.push(motion);
    }
}

/// One that can be stepped through.
fn to_induction(report: &Report) -> Option<&CounterexampleToInduction> {
    report.failed_proof.as_ref()?.counterexample.as_ref().filter(|it| it.replayed)
}

#[component]
fn Counterexamples() -> Html {
    let (store, pipeline) = (use_store(), use_pipeline());
    let trace = &store.views.trace.run;
    let overview = use_answer(Some(trace.clone()));
    let Some(report) = pipeline.run.as_ref().map(|run| &run.summary.report) else { return html! {} };
    let show = adjust(&store, |views, run| views.trace.show(run));
    let titles = report.violations.iter().map(|it| format!("{} at line {}", it.kind.title(), it.location.line));
    let choose = show.reform(|violation| Trace { violation, inputs: None });
    html! {
        <>
            if report.violations.len() > 1 {
                <div class="toolbar counterexamples">{select("Counterexample", titles.enumerate(), &trace.violation, choose)}</div>
            }
            {for to_induction(report).map(|it| proof::warning(it, html! {}))}
            {match (if to_induction(report).is_some() { Verdict::Unsafe } else { report.verdict }, overview.as_deref()) {
                (verdict, _) if pipeline.status == Status::Cancelled && (verdict == Verdict::Unknown || verdict != Verdict::Unsafe && pipeline.stale) => {
                    empty("The check was cancelled before it could tell whether there is a counterexample.")
                }
                (Verdict::Safe, _) => empty("No check can fail, so there is no counterexample to step through."),
                (Verdict::Bounded, _) => empty("No check fails within the bound, so there is no counterexample."),
                (Verdict::Unknown, _) => empty("The check could not tell whether there is a counterexample. The verdict says why."),
                (_, Some(Ok(overview))) => html! { <Debugger overview={Rc::new(overview.clone())} /> },
                (_, Some(Err(problem))) => html! {
                    <p class="empty" title={problem.replace('`', "")}>
                        {"The saved inputs no longer fit this program, so their run cannot be shown. The verdict does not rest on them. "}
                        <button class="link" onclick={show.reform(|_| Trace::default())}>{"Show the solver's counterexample"}</button>
                    </p>
                },
                (_, None) if report.stats.steps > LONG_RUN => empty("Running the program on the solver's inputs…"),
                (_, None) => html! {},
            }}
        </>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    overview: Rc<Overview>,
}

#[component]
fn Debugger(Props { overview }: &Props) -> Html {
    let (store, selected) = (use_store(), use_focus().selected);
    let View { run: trace, route, opened } = store.views.trace.clone();
    let stride = route.stride;
    let stop = use_answer(Some(TraceStep { trace: trace.clone(), route, opened }));
    let ir_lines = Some(selected.ir_lines.clone()).filter(|lines| !lines.is_empty());
    let values = use_answer(ir_lines.map(|ir_lines| TraceValues { trace: trace.clone(), ir_lines }));
    use_current_line(stop.as_ref().map(|stop| stop.snapshot.ir_line));

    let go = adjust(&store, {
        let stop = stop.clone();
        move |views, motion| stop.iter().for_each(|stop| views.trace.go(motion, stop))
    });
    let step = stop.as_ref().map_or(0, |stop| stop.snapshot.step);
    let set_stride =
        adjust(&store, move |views, stride| views.trace.route = Route { from: step, motions: vec![], stride });
    let open = adjust(&store, |views, spot| views.trace.opened.push(spot));
    let has_inputs = use_pipeline().run.is_some_and(|run| run.summary.report.verdict == Verdict::Unsafe);
    let is_running = overview.inputs != trace.inputs;
    let at_end = step + 1 >= overview.steps;
    html! {
        <div class="down debugger" tabindex="-1" onkeydown={keys(go.clone())}>
            if has_inputs { <Inputs trace={trace.clone()} overview={overview} go={go.clone()} /> }
            if let Some(stop) = &stop {
                {stepper::controls(overview, step, stride, &go, set_stride)}
                {position(stop, stride)}
            }
            if is_running {
                <p class="ending">{"Running the program with these inputs…"}</p>
            } else if at_end && (stop.is_some() || overview.steps == 0) {
                <p class={classes!("ending", overview.failed.then_some("failed"))}>{with_code(&overview.ending)}</p>
            }
            if let Some(values) = values { {selected_values(&values, step, &go)} }
            if let Some(stop) = stop.clone().filter(|_| !overview.threads.is_empty()) {
                <threads::Threads {trace} overview={overview} {stop} {go} />
            }
            if let Some(stop) = stop { <memory::Memory {stop} {open} /> }
        </div>
    }
}

/// What runs next.
fn position(stop: &Stop, stride: Stride) -> Html {
    let frame = stop.snapshot.frames.last();
    html! {
        <div class="position" aria-live="polite">
            if let Some(source) = &stop.source {
                <span class="faint">{for frame.map(|frame| format!("{}, {}", frame.function, frame.line))}</span>
                <code>{source}</code>
            }
            if stop.source.is_none() || stride == Stride::Instruction {
                <span class="faint">{format!("IR line {}", stop.snapshot.ir_line)}</span>
                <code>{coloured(&stop.instruction)}</code>
            }
        </div>
    }
}

fn selected_values(samples: &[Sample], step: u32, go: &Callback<Motion>) -> Html {
    let sample = |sample: &Sample| {
        let to = sample.step;
        html! { <>
            if sample.follows_gap { <span class="faint">{"… and at the end"}</span> }
            <button
                aria-current={(to == step).then_some("step")} onclick={go.reform(move |_| Motion::To(to))}
                title={format!("Go to step {}", grouped(to as usize + 1))}
            >
                <span class="faint">{&sample.name}{" = "}</span>{&sample.value}
            </button>
        </> }
    };
    html! {
        <div class="samples" role="group" aria-label="Values of the selection">
            <h2>{"Selection"}</h2>
            {for samples.iter().map(sample)}
            if samples.is_empty() { <span class="faint">{"It gives no value in this run."}</span> }
        </div>
    }
}
