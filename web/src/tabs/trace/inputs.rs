//! The inputs of the run, each in a field that runs the program again when it is changed.

use super::export::ExportTest;
use crate::components::controls::text_of;
use crate::components::with_code;
use crate::pipeline::{use_answer, use_pipeline};
use crate::state::{adjust, use_store};
use crate::words::grouped;
use std::rc::Rc;
use unspool_core::view::{ChangeInput, InputKind, InputRow, Motion, Overview, Trace, TraceInputs};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

const PAGE: usize = 24;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub trace: Trace,
    pub overview: Rc<Overview>,
    pub go: Callback<Motion>,
}

#[component]
pub fn Inputs(Props { trace, overview, go }: &Props) -> Html {
    let count = overview.input_count as usize;
    let (store, page) = (use_store(), use_state(|| 0));
    let first = (*page).min(count.saturating_sub(1) / PAGE) * PAGE;
    let rows = use_answer(Some(TraceInputs { trace: trace.clone(), first, count: PAGE }));
    let problem = use_state(|| None::<(Trace, String)>);

    let is_pair = use_pipeline().run.is_some_and(|run| run.summary.report.compared.is_some());

    let restore = adjust(&store, |views, _| views.trace.show(Trace { inputs: None, ..views.trace.run.clone() }));
    let turn = |name: &'static str, to: Option<usize>| {
        let page = page.setter();
        html! { <button class="link" disabled={to.is_none()} onclick={move |_| page.set(to.unwrap_or(0))}>{name}</button> }
    };
    let report = Callback::from({
        let (problem, trace) = (problem.setter(), trace.clone());
        move |text: Option<String>| problem.set(text.map(|text| (trace.clone(), text)))
    });
    html! {
        <section class="inputs" aria-label="Inputs">
            <h2>{"Inputs"}</h2>
            <div class="fields">
                for row in rows.iter().flat_map(|rows| rows.iter()) {
                    <Field key={row.index} row={row.clone()} trace={trace.clone()} go={go.clone()} report={report.clone()} />
                }
                if count == 0 && overview.stdin.is_none() { <span class="faint">{"This run reads none."}</span> }
                if count > PAGE {
                    <span class="faint">
                        {format!("{}–{} of {}", grouped(first + 1), grouped((first + PAGE).min(count)), grouped(count))}
                    </span>
                    {turn("Earlier", (first / PAGE).checked_sub(1))}
                    {turn("Later", (first + PAGE < count).then_some(first / PAGE + 1))}
                }
                if let Some(typed) = &overview.stdin {
                    <span class="typed"><span class="faint">{"Standard input "}</span><code>{typed}</code></span>
                }
            </div>
            if overview.changed {
                <button title="Go back to the solver's inputs" onclick={restore}>{"Restore"}</button>
            }
            if !is_pair { <ExportTest trace={trace.clone()} /> }
            if let Some((_, problem)) = problem.as_ref().filter(|(of, _)| of == trace) {
                <p class="refusal" role="alert">{with_code(problem)}</p>
            }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct FieldProps {
    row: InputRow,
    trace: Trace,
    go: Callback<Motion>,
    /// Told what is wrong with a value.
    report: Callback<Option<String>>,
}

#[component]
fn Field(FieldProps { row, trace, go, report }: &FieldProps) -> Html {
    let (store, run) = (use_store(), use_pipeline().run);
    let (typed, refused) = (use_state_eq(|| None::<String>), use_state_eq(|| false));
    use_effect_with((row.clone(), trace.clone()), {
        let (typed, refused) = (typed.setter(), refused.setter());
        move |_| {
            typed.set(None);
            refused.set(false);
        }
    });
    let text = (*typed).clone().unwrap_or_else(|| row.value.clone());
    let change = {
        let (show, refused) = (adjust(&store, |views, run| views.trace.show(run)), refused.setter());
        let (trace, index, name, report) = (trace.clone(), row.index, row.name.clone(), report.clone());
        Callback::from(move |value| {
            let Some(run) = run.clone() else { return };
            let request = ChangeInput { trace: trace.clone(), index, value };
            let (show, refused, report, name) = (show.clone(), refused.clone(), report.clone(), name.clone());
            spawn_local(async move {
                let Ok(Some(answer)) = run.checker.ask(&request).await else { return };
                refused.set(answer.is_err());
                report.emit(answer.as_ref().err().map(|problem| format!("`{name}` is unchanged: {problem}.")));
                answer.into_iter().for_each(|run| show.emit(run));
            });
        })
    };
    let onchange = change.reform(|event: Event| event.target_unchecked_into::<web_sys::HtmlInputElement>().value());
    let (step, is_event) = (row.step, row.kind == InputKind::Event);
    let widest = if row.kind == InputKind::Text { 48 } else { 24 };
    html! {
        <span class={classes!("input", is_event.then_some("mishap"))}>
            <button
                class="name" title={format!("Go to where it is read: {}", row.origin)}
                onclick={go.reform(move |_| Motion::To(step))}
            >{&row.name}</button>
            if is_event {
                <button class="link" onclick={change.reform(|_| String::new())}>{"Run without this"}</button>
            } else {
                {"="}
                <input
                    type="text" spellcheck="false" autocomplete="off" aria-label={format!("Value of {}", row.name)}
                    aria-invalid={refused.to_string()} size={(text.chars().count() + 1).clamp(3, widest).to_string()}
                    value={text.clone()} oninput={move |event| typed.set(Some(text_of(event)))} {onchange}
                />
            }
        </span>
    }
}
