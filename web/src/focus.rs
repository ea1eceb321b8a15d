//! The one selection that every stage shows, and its preview under the pointer.

use crate::components::with_code;
use crate::pipeline::use_answer;
use crate::state::{Action, Store, use_store};
use std::rc::Rc;
use unspool_core::Position;
use unspool_core::view::{FateOf, Focus, Selection, Shown};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Focused {
    pub selected: Rc<Focus>,
    pub hovered: Rc<Focus>,
    /// Where the debugger stands.
    pub current: Rc<Focus>,
    /// Where the caret is to go, until the editor has put it there.
    pub caret: UseStateHandle<Option<Position>>,
    hover: UseStateSetter<Option<Selection>>,
    stand_at: UseStateSetter<Option<u32>>,
    store: UseReducerDispatcher<crate::state::State>,
}

impl Focused {
    pub fn select(&self, selection: Option<Selection>) {
        self.store.dispatch(Action::Select(selection));
    }

    pub fn edit_at(&self, position: Position) {
        self.caret.set(Some(position));
    }

    pub fn hover(&self, selection: Option<Selection>) {
        self.hover.set(selection);
    }

    /// A click on what stands for no lines, such as a gate, leaves the selection as it is.
    pub fn select_lines(&self, ir_lines: &[u32]) {
        if let Some(selection) = selection_of(ir_lines) {
            self.select(Some(selection));
        }
    }

    pub fn hover_lines(&self, ir_lines: &[u32]) {
        self.hover(selection_of(ir_lines));
    }

    /// A row of a list that stands for these lines of the IR: it shows the selection, and a click selects it.
    pub fn row(&self, number: usize, ir_lines: &[u32], class: Classes, on_pick: Callback<()>, cells: Html) -> Html {
        let selected = self.selected.touches(ir_lines).then_some("selected");
        let hovered = self.hovered.touches(ir_lines).then_some("hovered");
        let (selection, hover) = (selection_of(ir_lines), self.hover.clone());
        let onclick = {
            let (store, selection) = (self.store.clone(), selection.clone());
            move |_| {
                store.dispatch(Action::Select(selection.clone()));
                on_pick.emit(());
            }
        };
        let onmouseover = move |_| hover.set(selection.clone());
        html! {
            <div key={number} class={classes!("row", class, selected, hovered)} {onclick} {onmouseover}>{cells}</div>
        }
    }
}

fn selection_of(ir_lines: &[u32]) -> Option<Selection> {
    (!ir_lines.is_empty()).then(|| Selection::Ir(ir_lines.to_vec()))
}

#[hook]
pub fn use_focus() -> Focused {
    use_context().expect("the app provides the focus")
}

/// Has the editor point at this line of the IR, or at the C that it came from, while the calling component is shown.
#[hook]
pub fn use_current_line(ir_line: Option<u32>) {
    let stand_at = use_focus().stand_at;
    use_effect_with((), {
        let stand_at = stand_at.clone();
        move |()| move || stand_at.set(None)
    });
    use_effect_with(ir_line, move |&ir_line| stand_at.set(ir_line));
}

/// A line that says what became of the selection in a stage, where the marks do not.
#[hook]
pub fn use_fate(shown: Shown) -> Html {
    let store = use_store();
    let account = use_answer(store.selection.clone().map(|selection| FateOf { selection, shown }));
    let sentence = account.as_ref().map(|account| &*account.sentence).filter(|sentence| !sentence.is_empty());
    html! {
        <div class="fate" aria-live="polite">
            if let Some(sentence) = sentence { <p><b>{"Selection: "}</b>{with_code(sentence)}</p> }
        </div>
    }
}

#[hook]
fn use_resolved(selection: Option<Selection>) -> Rc<Focus> {
    use_answer(selection).unwrap_or_default()
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub children: Html,
}

#[component]
pub fn FocusProvider(props: &Props) -> Html {
    let store: Store = use_store();
    let hover = use_state_eq(|| None);
    let selected = use_resolved(store.selection.clone());
    let hovered = use_resolved((*hover).clone());
    let standing = use_state_eq(|| None);
    let current = use_resolved(standing.map(|line| Selection::Ir(vec![line])));
    let (hover, stand_at) = (hover.setter(), standing.setter());
    let caret = use_state_eq(|| None);
    let context = Focused { selected, hovered, current, caret, hover, stand_at, store: store.dispatcher() };
    html! { <ContextProvider<Focused> {context}>{props.children.clone()}</ContextProvider<Focused>> }
}
