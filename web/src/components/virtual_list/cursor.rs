//! Picking the rows of a list by keyboard.

use super::{Props, ROW_HEIGHT, scroll_to, visible_rows};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// The id of the row that the keys stand on. Only the list that has the focus has one.
pub(super) const CURSOR: &str = "list-cursor";

fn row_element(list: &Element, first: usize, row: usize) -> Option<Element> {
    list.query_selector(&format!(".list-rows > :nth-child({})", row.checked_sub(first)? + 1)).ok()?
}

/// Where a key takes the cursor.
fn moved(key: &str, row: usize, page: usize, total: usize) -> Option<usize> {
    let row = match key {
        "ArrowDown" => row + 1,
        "ArrowUp" => row.saturating_sub(1),
        "PageDown" => row + page,
        "PageUp" => row.saturating_sub(page),
        "Home" => 0,
        "End" => total,
        _ => return None,
    };
    Some(row.min(total.checked_sub(1)?))
}

pub(super) struct Cursor {
    pub is_set: bool,
    pub onfocus: Callback<FocusEvent>,
    pub onblur: Callback<FocusEvent>,
    pub onmousedown: Callback<MouseEvent>,
    pub onkeydown: Callback<KeyboardEvent>,
}

/// Rows come and go as the list scrolls, so the list keeps the focus and names the row that it stands on.
#[hook]
pub(super) fn use_cursor(node: &NodeRef, props: &Props) -> Option<Cursor> {
    let (cursor, has_focus) = (use_mut_ref(|| None::<usize>), use_state_eq(|| false));
    let (update, &Props { first, total, reveal, .. }) = (use_force_update(), props);
    let shown = cursor.borrow().filter(|_| *has_focus);
    let list = node.clone();
    use_effect(move || {
        let row = list.cast::<Element>().zip(shown).and_then(|(list, row)| row_element(&list, first, row));
        row.iter().for_each(|row| row.set_id(CURSOR));
        move || row.iter().for_each(|row| _ = row.remove_attribute("id"))
    });

    let (node, place) = (node.clone(), cursor.clone());
    let go = Callback::from(move |row| {
        place.replace(Some(row));
        update.force_update();
    });
    let onfocus = {
        let (node, cursor, go, has_focus) = (node.clone(), cursor.clone(), go.clone(), has_focus.setter());
        move |_| {
            let Some(visible) = node.cast().map(|list| visible_rows(&list, total)) else { return };
            let known = [*cursor.borrow(), reveal].into_iter().flatten().find(|row| visible.contains(row));
            go.emit(known.unwrap_or(visible.start));
            has_focus.set(true);
        }
    };
    let onmousedown = {
        let (node, go) = (node.clone(), go.clone());
        move |event: MouseEvent| {
            let Some(top_row) = node.cast().and_then(|list| row_element(&list, first, first)) else { return };
            let below = (f64::from(event.client_y()) - top_row.get_bounding_client_rect().top()) / ROW_HEIGHT;
            go.emit((first + below as usize).min(total.saturating_sub(1)));
        }
    };
    let onkeydown = move |event: KeyboardEvent| {
        let (Some(list), Some(row)) = (node.cast::<Element>(), *cursor.borrow()) else { return };
        let key = event.key();
        if let Some(next) = moved(&key, row, visible_rows(&list, total).len(), total) {
            _ = list.unchecked_ref::<HtmlElement>().focus();
            scroll_to(&list, total, next, if next > row { 1.0 } else { 0.0 });
            go.emit(next);
        } else if matches!(&*key, "Enter" | " ") && event.target_dyn_into::<Element>().as_ref() == Some(&list) {
            row_element(&list, first, row).iter().for_each(|row| row.unchecked_ref::<HtmlElement>().click());
        } else {
            return;
        }
        event.prevent_default();
    };
    props.has_cursor.then(|| Cursor {
        is_set: shown.is_some(),
        onfocus: onfocus.into(),
        onblur: Callback::from(move |_| has_focus.set(false)),
        onmousedown: onmousedown.into(),
        onkeydown: onkeydown.into(),
    })
}
