//! A small solver's search, forwards and backwards.

use crate::components::controls::{segmented, select, text_of};
use crate::components::{CodeField, GraphView, empty, with_code};
use crate::glue;
use crate::pipeline::use_answer;
use crate::state::{Store, adjust, use_store};
use crate::words::grouped;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::view::{Moment, NamedClauses, SearchAt, ShownClause};
use unspool_core::with_plain_line_ends;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

const LARGEST_FILE_KB: u32 = 1024;
const DISCLAIMER: &str =
    "This is a small solver, written to be read, for up to 5,000 clauses. The verdict comes from varisat.";
const EXAMPLE: &str = "\
c Three pigeons, two holes. A comment names a variable.
c 1 Ann in hole 1\nc 2 Ann in hole 2\nc 3 Bob in hole 1\nc 4 Bob in hole 2\nc 5 Cy in hole 1\nc 6 Cy in hole 2
p cnf 6 9
1 2 0\n3 4 0\n5 6 0
-1 -3 0\n-1 -5 0\n-3 -5 0\n-2 -4 0\n-2 -6 0\n-4 -6 0
";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct View {
    /// The clauses are those of `dimacs`, and not the program's.
    pub own: bool,
    pub dimacs: Option<String>,
    pub step: usize,
    pub choices: Vec<Option<i32>>,
}

impl View {
    pub fn forget_run(&mut self) {
        if !self.own {
            self.restart();
        }
    }

    fn restart(&mut self) {
        (self.step, self.choices) = (0, Vec::new());
    }
}

fn change<T: 'static>(store: &Store, change: impl Fn(&mut View, T) + Clone + 'static) -> Callback<T> {
    adjust(store, move |views, value| change(&mut views.sat.search, value))
}

#[component]
pub fn Search() -> Html {
    let store = use_store();
    let (view, unread) = (&store.views.sat.search, use_state(|| None::<String>));
    let of_program = use_answer((!view.own).then_some(NamedClauses));
    let typed = view.dimacs.clone().unwrap_or_else(|| EXAMPLE.into());
    let dimacs = if view.own { Some(typed.clone()) } else { of_program.as_deref().and_then(|it| it.clone().ok()) };
    let moment = use_answer(dimacs.map(|dimacs| SearchAt { dimacs, choices: view.choices.clone(), step: view.step }));
    let set_text = change(&store, |view, text| {
        (view.own, view.dimacs) = (true, Some(text));
        view.restart();
    });
    let set_source = change(&store, |view, own| {
        view.own = own;
        view.restart();
    });
    let open = {
        let (set_text, unread) = (set_text.clone(), unread.setter());
        move |event: Event| {
            let (input, set_text, unread) =
                (event.target_unchecked_into::<HtmlInputElement>(), set_text.clone(), unread.clone());
            let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
            input.set_value("");
            wasm_bindgen_futures::spawn_local(async move {
                unread.set(read(&file).await.map(|text| set_text.emit(text)).err())
            });
        }
    };
    let error = moment.as_deref().and_then(|it| it.as_ref().err()).cloned();
    html! {
        <div class="cdcl">
            <div class="toolbar">
                {segmented("Clauses", &[(false, "The program's"), (true, "Your own")], view.own, set_source)}
                <label class="button">{"Open DIMACS"}<input type="file" class="unseen" accept=".cnf,.dimacs,.txt" onchange={open} /></label>
                <p class="faint">{DISCLAIMER}</p>
            </div>
            if let Some(why) = &*unread { <p class="code-error" role="alert">{why}</p> }
            if view.own { <CodeField label="DIMACS" language="" text={typed} {error} on_edit={set_text} /> }
            if let Some(Err(why)) = of_program.as_deref() { {empty(format!("{why}."))} }
            if let Some(Ok(moment)) = moment.as_deref() { <Stepper moment={Rc::new(moment.clone())} /> }
        </div>
    }
}

async fn read(file: &web_sys::File) -> Result<String, String> {
    if file.size() > f64::from(LARGEST_FILE_KB << 10) {
        return Err(format!("{} is larger than {LARGEST_FILE_KB} KB, far more than this solver takes.", file.name()));
    }
    let text =
        glue::settle(file.text()).await.map_err(|cause| format!("{} could not be read: {cause}", file.name()))?;
    Ok(with_plain_line_ends(&text.as_string().unwrap_or_default()).into_owned())
}

#[derive(Properties, PartialEq)]
struct Props {
    moment: Rc<Moment>,
}

#[component]
fn Stepper(Props { moment }: &Props) -> Html {
    let store = use_store();
    let Moment { step, steps, conflicts: [last_conflict, next_conflict], next_decision, .. } = **moment;
    let go = change(&store, |view, step| view.step = step);
    // Counted from the step that was asked for, so that no press is lost while its answer is on its way.
    let nudge = change(&store, move |view, by| view.step = view.step.min(steps).saturating_add_signed(by).min(steps));
    let jump = |name: &'static str, hint: &'static str, to: usize| {
        html! { <button title={hint} onclick={go.reform(move |_| to)}>{name}</button> }
    };
    let onkeydown = nudge.filter_reform(|event: KeyboardEvent| {
        let is_taken = event.target_dyn_into::<Element>()?.matches("input, select, .canvas").unwrap_or(true);
        let by = [("ArrowLeft", -1), ("ArrowRight", 1)].into_iter().find(|it| it.0 == event.key() && !is_taken)?.1;
        event.prevent_default();
        Some(by)
    });
    let place = format!("Step {} of {}", grouped(step), grouped(steps));
    html! {
        <div class="steps" onkeydown={move |event| _ = onkeydown.emit(event)}>
            <div class="toolbar stepper">
                <div class="segmented" role="group" aria-label="Step">
                    {jump("Start", "Go to before the first step", 0)}
                    {jump("Last conflict", "Go back to the conflict before", last_conflict.unwrap_or(0))}
                    <button title="Step back (←)" onclick={nudge.reform(|_| -1)}>{"Back"}</button>
                    <button title="Step forward (→)" onclick={nudge.reform(|_| 1)}>{"Step"}</button>
                    {jump("Next decision", "Go on until a decision is due", next_decision.unwrap_or(steps))}
                    {jump("Next conflict", "Go on until a clause is false", next_conflict.unwrap_or(steps))}
                    {jump("End", "Go to the answer", steps)}
                </div>
                <input
                    type="range" aria-label="Step of the search" aria-valuetext={place.clone()} max={steps.to_string()}
                    value={step.to_string()} oninput={go.reform(|event| text_of(event).parse().unwrap_or(0))}
                />
                <span class="faint count">{place}</span>
            </div>
            <div class="story">
                <p aria-live="polite">{with_code(&moment.story)}</p>
                {for moment.cited.iter().map(clause)}
                if let Some((number, free)) = moment.due.clone() { <Decision key={step} {step} {number} {free} /> }
            </div>
            <div class="findings">
                if let Some(graph) = moment.graph.clone() {
                    <GraphView title="Implication graph" graph={Rc::new(graph)} />
                } else {
                    {empty("The implication graph appears once a variable has a value.")}
                }
                <div class="lists" tabindex="0" role="group" aria-label="Trail and learnt clauses">
                    <h2>{"Trail "}<span class="faint">{format!("{} assigned, newest first, each @ its level", grouped(moment.assigned))}</span></h2>
                    <table aria-label="Trail">
                        for it in &moment.trail {
                            <tr class={classes!(it.reason.is_none().then_some("decision"))}>
                                <td class="faint">{format!("@{}", it.level)}</td>
                                <td><code>{&it.literal}</code></td>
                                <td class="faint">{it.reason.as_deref().unwrap_or("decision")}</td>
                                <td>{with_code(&it.meaning)}</td>
                            </tr>
                        }
                    </table>
                    if !moment.learnt.is_empty() { <h2>{"Learnt clauses"}</h2> }
                    {for moment.learnt.iter().map(clause)}
                </div>
            </div>
        </div>
    }
}

fn clause(clause: &ShownClause) -> Html {
    let literal = |(place, (text, meaning, value)): (usize, &(String, String, Option<bool>))| {
        let value = value.map_or("free".into(), |it| it.to_string());
        html! { <>{if place > 0 { " ∨ " } else { "" }}<code title={format!("{value} {meaning}")} class={value}>{text}</code></> }
    };
    html! { <p class="clause"><b>{&clause.name}</b>{" "}{for clause.literals.iter().enumerate().map(literal)}</p> }
}

#[derive(Properties, PartialEq)]
struct DecisionProps {
    step: usize,
    number: usize,
    free: Vec<(i32, String)>,
}

#[component]
fn Decision(&DecisionProps { step, number, ref free }: &DecisionProps) -> Html {
    let (store, picked) = (use_store(), use_state(|| None));
    let variable = picked.filter(|picked| free.iter().any(|it| it.0 == *picked)).unwrap_or(free[0].0);
    let decide = change(&store, move |view, literal| {
        view.choices.resize(number, None);
        view.choices.push(Some(literal));
        view.step = step + 1;
    });
    let choices = free.iter().map(|(variable, name)| (*variable, name.replace('`', "")));
    html! {
        <div class="choices" role="group" aria-label="Your decision">
            {select("Decide yourself", choices, &variable, Callback::from(move |it| picked.set(Some(it))))}
            <button onclick={decide.reform(move |_| variable)}>{"Make it true"}</button>
            <button onclick={decide.reform(move |_| -variable)}>{"Make it false"}</button>
        </div>
    }
}
