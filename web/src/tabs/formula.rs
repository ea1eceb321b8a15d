//! The Formula tab.

use super::{Spec, Tab};
use crate::components::controls::{segmented, text_of};
use crate::components::{token_class, use_window};
use crate::focus::{Focused, use_fate, use_focus};
use crate::pipeline::use_answer;
use crate::state::{Store, adjust, use_store};
use crate::words::{counted, grouped};
use serde::{Deserialize, Serialize};
use unspool_core::view::{
    Explained, FindFormulaRow, Form, FormulaQuery, FormulaRow, FormulaRows, FormulaTarget, Legend, Piece, Section,
    Shown, Syntax, TermRow,
};
use yew::prelude::*;

pub(super) const SPEC: Spec = Spec {
    tab: Tab::Formula,
    name: "Formula",
    about: "Each value of a variable gets a name of its own (x#1, x#2), and a guard says whether a piece of code runs. \
            The program has a bug exactly when some inputs make a line of the property true.",
    size: |summary| counted(summary.encoded_terms, "term"),
    view: || html! { <Formula /> },
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct View(FormulaQuery);

impl View {
    pub fn forget_run(&mut self) {
        self.0.folded.clear();
    }
}

fn change<T: 'static>(store: &Store, change: impl Fn(&mut FormulaQuery, T) + Clone + 'static) -> Callback<T> {
    adjust(store, move |views, value| change(&mut views.formula.0, value))
}

fn toggle<T: PartialEq>(items: &mut Vec<T>, item: T) {
    match items.iter().position(|other| *other == item) {
        Some(position) => drop(items.remove(position)),
        None => items.push(item),
    }
}

fn twisty(label: &'static str, open: bool, on_toggle: Callback<()>) -> Html {
    let onclick = on_toggle.reform(|event: MouseEvent| event.stop_propagation());
    html! { <button class="twisty" aria-label={label} title={label} aria-expanded={open.to_string()} {onclick} /> }
}

#[component]
fn Formula() -> Html {
    let (store, focus) = (use_store(), use_focus());
    let query = &store.views.formula.0;
    let window = use_window(|rows| FormulaRows { query: query.clone(), rows });

    // A pick in this list says which row to show, for as long as the selection is the one that it made.
    let picked = use_state(|| None::<(u32, Vec<u32>)>);
    let selected = &focus.selected.ir_lines;
    let chosen = picked.as_ref().filter(|(_, lines)| lines == selected).map(|&(term, _)| term);
    let by_lines = || (!selected.is_empty()).then(|| FormulaTarget::Lines(selected.clone()));
    let target = chosen.map(FormulaTarget::Term).or_else(by_lines);
    let reveal = use_answer(target.map(|target| FindFormulaRow { query: query.clone(), target }));
    let fate = use_fate(Shown::Formula(query.clone()));
    let operators = use_answer(Some(Legend { form: query.form, syntax: query.syntax }));

    let rows = RowMaker { store: &store, focus: &focus, query, chosen, pick: picked.setter() };
    let row = |number, row: &FormulaRow| match row {
        &FormulaRow::Heading { section, rows: count, discharged } => rows.heading(number, section, count, discharged),
        FormulaRow::Term(row) => rows.term(number, row),
    };
    let forms = [(Form::Encoded, "As encoded"), (Form::Rewritten, "As rewritten")];
    let syntaxes = [(Syntax::C, "C-like"), (Syntax::Ilr, "ILR"), (Syntax::SmtLib, "SMT-LIB")];
    html! {
        <>
            <div class="toolbar">
                {segmented("Form", &forms, query.form, change(&store, |query, form| query.form = form))}
                {segmented("Notation", &syntaxes, query.syntax, change(&store, |query, syntax| query.syntax = syntax))}
                {super::rewrites::derivation_button(&store, chosen)}
                <span class="spacer" />
                <input
                    type="search" aria-label="Search the formula" placeholder="Search" value={query.search.clone()}
                    oninput={change(&store, |query, text| query.search = text).reform(text_of)}
                />
            </div>
            <div class="down formula">{window.choices("Formula", reveal.map(|row| *row), row)}</div>
            {fate}
            {legend(operators.as_deref().map_or(&[], Vec::as_slice))}
        </>
    }
}

fn legend(operators: &[Explained]) -> Html {
    const NAMES: [(&str, &str); 6] = [
        ("x#2", "the third value that the variable x takes"),
        ("f.result#0", "a value that the function f returns"),
        ("g#1", "a guard: true when a piece of code runs"),
        ("mem#1", "what all objects in memory hold at one moment"),
        ("live#1", "which objects are alive at one moment"),
        ("t4", "a term that is shared, or too large for one line"),
    ];
    let entries = operators.iter().map(|it| (&*it.form, &*it.meaning)).chain(NAMES);
    let names: Vec<&str> = operators.iter().map(|it| &*it.name).collect();
    html! {
        <details class="legend">
            <summary>{"What the names and operators mean "}<code class="faint">{names.join("  ")}</code></summary>
            <dl tabindex="0">
                for (form, meaning) in entries { <div><dt><code>{form}</code></dt><dd>{meaning}</dd></div> }
            </dl>
        </details>
    }
}

struct RowMaker<'a> {
    store: &'a Store,
    focus: &'a Focused,
    query: &'a FormulaQuery,
    chosen: Option<u32>,
    pick: UseStateSetter<Option<(u32, Vec<u32>)>>,
}

impl RowMaker<'_> {
    fn heading(&self, number: usize, section: Section, count: usize, discharged: usize) -> Html {
        let (title, meaning) = match section {
            Section::Inputs => ("Inputs", "the solver may choose these"),
            Section::Constraints => ("Constraints", "what the program computes"),
            Section::Layout => ("Layout", "taken to be true of where objects lie"),
            Section::Lemmas => ("Lemmas", "all that is kept of what a rule on the whole question took out"),
            Section::Property => ("Property", "a check fails if its line is true"),
            Section::Limits => ("Limits", "the verdict is not “safe” if one can be true"),
        };
        let discharged =
            if discharged > 0 { format!("; {} always false, not shown", grouped(discharged)) } else { String::new() };
        let on_toggle = change(self.store, move |query, ()| toggle(&mut query.closed, section));
        html! {
            <div key={number} class="row heading" onclick={on_toggle.reform(drop)}>
                {twisty(title, !self.query.closed.contains(&section), on_toggle.clone())}
                <span>{title}<span class="faint">{format!("  {}: {meaning}{discharged}", counted(count, "line"))}</span></span>
            </div>
        }
    }

    fn term(&self, number: usize, row: &TermRow) -> Html {
        let term = row.term;
        let folded = self.query.folded.contains(&term);
        let cells = html! {
            <>
                if row.foldable {
                    {twisty("What this is made from", !folded, change(self.store, move |query, ()| toggle(&mut query.folded, term)))}
                } else {
                    <span class="twisty" />
                }
                <span class="text">{for row.pieces.iter().map(|piece| self.piece(term, piece))}</span>
                <span class="aside">{&row.remark}</span>
            </>
        };
        let (pick, lines) = (self.pick.clone(), row.ir_lines.clone());
        let on_pick = Callback::from(move |()| pick.set(Some((term, lines.clone()))));
        self.focus.row(number, &row.ir_lines, classes!((self.chosen == Some(term)).then_some("chosen")), on_pick, cells)
    }

    fn piece(&self, row_term: u32, piece: &Piece) -> Html {
        let (pick, focus) = (self.pick.clone(), self.focus.clone());
        let marked = focus.selected.touches(&piece.ir_lines).then_some("marked");
        if let Some(term) = piece.refers_to {
            let onclick = move |event: MouseEvent| {
                event.stop_propagation();
                pick.set(Some((term, focus.selected.ir_lines.clone())));
            };
            let class = classes!("reference", marked.map(|_| "mentioned"));
            return html! { <button {class} title="Go to its definition" {onclick}>{&piece.text}</button> };
        }
        let marked = marked.filter(|_| piece.text.contains(|letter| !"(), ".contains(letter)));
        let title = Some(piece.meaning.clone()).filter(|meaning| !meaning.is_empty());
        let lines = piece.ir_lines.clone();
        let onclick = (!lines.is_empty()).then_some(move |event: MouseEvent| {
            event.stop_propagation();
            focus.select_lines(&lines);
            pick.set(Some((row_term, lines.clone())));
        });
        html! { <span class={classes!(token_class(piece.style), marked)} {title} {onclick}>{&piece.text}</span> }
    }
}
