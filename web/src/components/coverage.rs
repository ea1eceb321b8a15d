//! The tests that cover a program's goals, and the goals that none does.

use super::editor::{go_to, position_of};
use super::with_code;
use crate::focus::use_focus;
use crate::glue;
use crate::pipeline::Run;
use crate::tabs::native_build;
use std::rc::Rc;
use unspool_core::view::NativeSuite;
use unspool_core::{GoalResult, GoalStatus};
use yew::prelude::*;

const MOST_ROWS: usize = 100;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub run: Rc<Run>,
}

#[component]
pub fn CoverageReport(Props { run }: &Props) -> Html {
    let focus = use_focus();
    let Some(coverage) = &run.summary.report.coverage else { return html! {} };
    let missed = |goal: &GoalResult| {
        let why = if goal.status == GoalStatus::Unreached { "No input within the bound" } else { "Undecided" };
        let place = position_of(&goal.location, &run.job).map(|at| go_to(at, &run.job, &focus));
        html! { <tr><td colspan="2"><span class="fails">{why}</span>{": "}{&goal.description}</td><td>{place}</td></tr> }
    };
    let export = {
        let run = run.clone();
        move |_| {
            let (run, request) = (run.clone(), NativeSuite(native_build(&run.job)));
            wasm_bindgen_futures::spawn_local(async move {
                if let Ok(Some(suite)) = run.checker.ask(&request).await {
                    glue::download(&request.0.test_file, "text/x-c", &suite.text);
                }
            });
        }
    };
    html! {
        <details open=true class="goals">
            <summary>{with_code(&coverage.summary())}</summary>
            <table class="facts checks" aria-label="Coverage">
                for (test, number) in coverage.tests.iter().zip(1..=MOST_ROWS) {
                    <tr><td class="holds">{format!("Test {number}")}</td><td colspan="2"><code>{test.in_words()}</code></td></tr>
                }
                {for coverage.goals.iter().filter(|it| it.status != GoalStatus::Covered).take(MOST_ROWS).map(missed)}
            </table>
            if !coverage.tests.is_empty() {
                <button title="Save one C file with every test, and the commands that run them" onclick={export}>{"Export the tests"}</button>
            }
        </details>
    }
}
