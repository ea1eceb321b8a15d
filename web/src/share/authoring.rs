//! The form that turns the program into an exercise.

use super::exercise_form::{Refusal, stretches_in};
use super::judging::is_clang_free;
use super::{ExerciseForm, use_navigation};
use crate::components::controls::{lines_of, select, text_of};
use crate::components::with_code;
use crate::pipeline::{Task, use_pipeline};
use crate::state::{Action, Language, State, Store, use_store};
use std::rc::Rc;
use unspool_core::link::{Asks, Claim, ClaimKind, Exercise, Variant};
use unspool_core::view::PinTrace;
use yew::prelude::*;

const ANSWERS: [(Asks, &str); 4] = [
    (Asks::Code, "Lines of the program"),
    (Asks::Annotations, "Invariants, measures or contracts"),
    (Asks::Run, "The inputs and schedule of a failing run"),
    (Asks::Rule, "A rewrite rule"),
];

/// For lines of the program.
const KINDS: [(ClaimKind, &str); 6] = [
    (ClaimKind::Agrees, "An expression agrees with a reference"),
    (ClaimKind::Possible, "These cases stay possible"),
    (ClaimKind::Caught, "Every run of a variant fails"),
    (ClaimKind::Safe, "No run of a variant fails"),
    (ClaimKind::Covers, "Every locked line is reached"),
    (ClaimKind::Terminates, "Every loop ends"),
];

/// The kinds of claim that fit, the usual one first.
fn kinds(asks: Asks) -> &'static [(ClaimKind, &'static str)] {
    match asks {
        Asks::Run => &[(ClaimKind::Fails, "The run fails in a variant too")],
        Asks::Rule => &[(ClaimKind::Safe, "The rules decide a variant too")],
        Asks::Code | Asks::Annotations => &KINDS,
    }
}

#[derive(Clone)]
struct Fields {
    form: Rc<ExerciseForm>,
    store: Store,
}

type Place = Rc<dyn Fn(&mut ExerciseForm) -> &mut String>;

impl Fields {
    fn change(&self, change: &dyn Fn(&mut ExerciseForm)) {
        let mut form = (*self.form).clone();
        change(&mut form);
        self.store.dispatch(Action::FillIn(form));
    }

    /// The text at a place in the form, and a way to change it.
    fn text(&self, place: Place) -> (String, Callback<String>) {
        let (fields, value) = (self.clone(), place(&mut (*self.form).clone()).clone());
        (value, Callback::from(move |text: String| fields.change(&|form| *place(form) = text.clone())))
    }

    fn line(&self, label: &'static str, hint: &'static str, place: Place) -> Html {
        let (value, on_change) = self.text(place);
        html! {
            <label class="field">
                <span>{label}</span>
                <input type="text" spellcheck="false" placeholder={hint} {value} oninput={on_change.reform(text_of)} />
            </label>
        }
    }

    fn lines(&self, label: &'static str, hint: &'static str, class: &'static str, place: Place) -> Html {
        let (value, on_change) = self.text(place);
        let oninput = on_change.reform(lines_of);
        html! { <label class="field"><span>{label}</span><textarea {class} rows="2" placeholder={hint} {value} {oninput} /></label> }
    }

    fn button(&self, label: &'static str, enabled: bool, change: Rc<dyn Fn(&mut ExerciseForm)>) -> Html {
        let fields = self.clone();
        html! { <button disabled={!enabled} onclick={move |_| fields.change(&*change)}>{label}</button> }
    }

    fn start(&self, at: usize) -> Html {
        let place: Place = Rc::new(move |form| {
            form.starts.resize(form.starts.len().max(at + 1), String::new());
            &mut form.starts[at]
        });
        self.lines("Begin with", "What students find in place of your answer", "code", place)
    }

    fn claim(&self, at: usize) -> Html {
        let (fields, kind) = (self.clone(), self.form.claims[at].kind);
        let choose = Callback::from(move |kind| fields.change(&|form| form.claims[at].kind = kind));
        let (goal, find, with) = match kind {
            ClaimKind::Agrees => {
                ("It is right for all inputs", ("Expression", "mid(a, b)"), ("Reference", "((long)a + b) / 2"))
            }
            ClaimKind::Possible => ("No good input is ruled out", ("", ""), ("Condition", "n >= 0")),
            ClaimKind::Caught => {
                ("It catches every wrong result", ("Replace", "f(n);"), ("With", "nondet_int(); assume(r != f(n));"))
            }
            ClaimKind::Safe => ("It works for a longer array", ("Replace", "N 4"), ("With", "N 6")),
            ClaimKind::Fails => ("The count ends at 2", ("Replace", "count == 6"), ("With", "count != 2")),
            ClaimKind::Covers => ("Every line is reached", ("", ""), ("", "")),
            ClaimKind::Terminates => ("The loop ends", ("", ""), ("", "")),
        };
        html! {
            <fieldset>
                <legend>{format!("Claim {}", at + 1)}</legend>
                {select("Kind", kinds(self.form.asks).iter().copied(), &kind, choose)}
                {self.line("Goal", goal, Rc::new(move |form| &mut form.claims[at].goal))}
                if kind.replaces() { {self.line(find.0, find.1, Rc::new(move |form| &mut form.claims[at].find))} }
                if !with.0.is_empty() { {self.line(with.0, with.1, Rc::new(move |form| &mut form.claims[at].with))} }
                {self.button("Remove", true, Rc::new(move |form| drop(form.claims.remove(at))))}
            </fieldset>
        }
    }

    fn variant(&self, at: usize) -> Html {
        html! {
            <fieldset>
                <legend>{format!("Faulty variant {}", at + 1)}</legend>
                {self.line("Goal", "It catches an off-by-one", Rc::new(move |form| &mut form.variants[at].goal))}
                {self.line("Replace", "i < n", Rc::new(move |form| &mut form.variants[at].find))}
                {self.line("With", "i <= n", Rc::new(move |form| &mut form.variants[at].replace))}
                {self.button("Remove", true, Rc::new(move |form| drop(form.variants.remove(at))))}
            </fieldset>
        }
    }
}

#[derive(Clone, PartialEq)]
enum Progress {
    Judging,
    Refused(String),
    Made,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_made: Callback<State>,
}

#[component]
pub fn Authoring(props: &Props) -> Html {
    let (store, navigation, pipeline) = (use_store(), use_navigation(), use_pipeline());
    let (form, progress) = (Rc::new(ExerciseForm::of(&store)), use_state(|| None));
    let judging = *progress == Some(Progress::Judging);
    use_effect_with((judging && is_clang_free(&pipeline)).then(|| (form.clone(), store.job.clone())), {
        let (progress, on_made, store, run) =
            (progress.setter(), props.on_made.clone(), store.clone(), pipeline.run.clone());
        move |asked| {
            let task = asked.clone().map(|(form, _)| {
                Task::spawn(async move {
                    let mut state = (*store).clone();
                    if let Some(run) = run.filter(|_| form.asks == Asks::Run)
                        && let Ok(Some(pinned)) = run.checker.ask(&PinTrace(state.views.trace.run.clone())).await
                    {
                        state.views.trace.run = pinned;
                    }
                    match form.set(&state).await {
                        Ok(state) => {
                            progress.set(Some(Progress::Made));
                            // The author's own draft stays as it is.
                            navigation.begin(Action::Load(Box::new(state.clone())));
                            on_made.emit(state);
                        }
                        Err(Refusal { reason, marked }) => {
                            progress.set(Some(Progress::Refused(reason)));
                            marked.into_iter().for_each(|source| store.dispatch(Action::Edit(source)));
                        }
                    }
                })
            });
            move || drop(task)
        }
    });

    let fields = Fields { form: form.clone(), store: store.clone() };
    let stretches = *use_memo(store.job.clone(), stretches_in);
    let ask = Callback::from({
        let fields = fields.clone();
        move |asks| {
            fields.change(&|form| {
                let unfit = form.claims.iter_mut().filter(|claim| kinds(asks).iter().all(|it| it.0 != claim.kind));
                unfit.for_each(|claim| claim.kind = kinds(asks)[0].0);
                form.asks = asks;
            })
        }
    });
    let add_claim =
        |form: &mut ExerciseForm| form.claims.push(Claim { kind: kinds(form.asks)[0].0, ..Claim::default() });
    let about = match form.asks {
        Asks::Run => {
            "The run in the Trace tab is your answer, which the link leaves out. Students see the solver's too, \
            so add a claim that singles out the run that you want."
        }
        Asks::Rule => {
            "Your own rules that are in use are your answer, which the link leaves out. An answer passes if its \
            rules are proved, and rewriting alone then proves the program and each variant."
        }
        Asks::Code | Asks::Annotations => {
            "The program in the editor is your answer, which the link leaves out. \
            An answer passes if it is safe under the present options, meets each claim and catches each variant."
        }
    };
    let can_claim = form.claims.len() < Exercise::MAX_GOALS && store.job.language == Language::C;
    let is_untouched = |exercise: &Rc<Exercise>| exercise.starter == *store.job.source && store.exercise_form.is_none();
    let made = *progress == Some(Progress::Made) && store.exercise.as_ref().is_some_and(is_untouched);
    let make = progress.setter();
    html! {
        <details class={classes!("authoring", made.then_some("made"))}>
            <summary>{"Set it as an exercise"}</summary>
            <p class="faint">{about}</p>
            {select("Ask for", ANSWERS, &form.asks, ask)}
            {fields.lines("Task", "In Markdown", "", Rc::new(|form| &mut form.task))}
            if form.asks.has_markers() {
                if stretches == 0 { {fields.line("Lines to edit", "7-9", Rc::new(|form| &mut form.lines))} }
                for at in 0..stretches.max(1) { {fields.start(at)} }
                {fields.line("Forbid", "assume, exit, loop", Rc::new(|form| &mut form.forbid))}
            }
            for at in 0..form.claims.len() { {fields.claim(at)} }
            for at in (0..form.variants.len()).filter(|_| form.asks.has_markers()) { {fields.variant(at)} }
            <div class="choices">
                {fields.button("Add a claim", can_claim, Rc::new(add_claim))}
                {fields.button(
                    "Add a faulty variant",
                    form.variants.len() < Exercise::MAX_GOALS && form.asks.has_markers(),
                    Rc::new(|form| form.variants.push(Variant::default())),
                )}
                <button class="primary" onclick={move |_| make.set(Some(Progress::Judging))}>{"Make the link"}</button>
            </div>
            {match &*progress {
                Some(Progress::Judging) => html! { <p>{"Judging your answer, and what students begin with…"}</p> },
                Some(Progress::Refused(problem)) => html! { <p role="alert">{with_code(problem)}</p> },
                Some(Progress::Made) if made => html! { <p>{"The link above now sets the exercise."}</p> },
                _ => html! {},
            }}
        </details>
    }
}
