//! A list of any length, of which only the rows on screen exist.

mod cursor;

use crate::pipeline::use_answer;
use cursor::{CURSOR, use_cursor};
use gloo::events::EventListener;
use std::ops::Range;
use std::rc::Rc;
use unspool_core::view::{Request, Rows};
use web_sys::Element;
use yew::prelude::*;

/// In pixels; the style sheet reads it from `--row-height`.
const ROW_HEIGHT: f64 = 24.0;
/// Rows are fetched in multiples of this, with one such batch to spare on either side.
const BATCH: usize = 20;
/// Browsers draw nothing taller than 17 to 33 million pixels, so beyond this a pixel scrolls by more than a pixel.
const TALLEST: f64 = 15e6;

/// The rows that a list has asked for, and the means to ask for others.
pub struct Window<T> {
    pub rows: Option<Rc<Rows<T>>>,
    on_range: Callback<Range<usize>>,
}

#[hook]
pub fn use_window<R, T, F>(request: F) -> Window<T>
where
    R: Request<Answer = Rows<T>> + PartialEq + Clone + 'static,
    T: 'static,
    F: FnOnce(Range<usize>) -> R,
{
    let range = use_state_eq(|| 0..3 * BATCH);
    let rows = use_answer(Some(request((*range).clone())));
    Window { rows, on_range: use_callback(range.setter(), |wanted, range| range.set(wanted)) }
}

impl<T> Window<T> {
    pub fn total(&self) -> Option<usize> {
        self.rows.as_ref().map(|rows| rows.total)
    }

    /// `row` draws one row, given its number. The list scrolls to `reveal` whenever that changes.
    pub fn view(&self, label: &'static str, reveal: Option<usize>, row: impl Fn(usize, &T) -> Html) -> Html {
        self.list(label, reveal, false, &row)
    }

    /// Like `view`, for rows that can be clicked: the arrow keys go from one to the next, and Enter or Space picks it.
    pub fn choices(&self, label: &'static str, reveal: Option<usize>, row: impl Fn(usize, &T) -> Html) -> Html {
        self.list(label, reveal, true, &row)
    }

    fn list(
        &self,
        label: &'static str,
        reveal: Option<usize>,
        has_cursor: bool,
        row: &dyn Fn(usize, &T) -> Html,
    ) -> Html {
        let Some(rows) = &self.rows else { return html! { <div class="list" /> } };
        let children: Html = (rows.first..).zip(&rows.rows).map(|(number, item)| row(number, item)).collect();
        html! {
            <VirtualList {label} total={rows.total} first={rows.first} {reveal} {has_cursor} on_range={&self.on_range}>
                {children}
            </VirtualList>
        }
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    label: &'static str,
    total: usize,
    first: usize,
    reveal: Option<usize>,
    has_cursor: bool,
    on_range: Callback<Range<usize>>,
    children: Html,
}

#[derive(Clone, Copy)]
struct Geometry {
    full: f64,
    visible: f64,
}

impl Geometry {
    fn of(list: &Element, total: usize) -> Self {
        Self { full: total as f64 * ROW_HEIGHT, visible: list.client_height().into() }
    }

    /// Pixels of rows for each pixel scrolled.
    fn stretch(self) -> f64 {
        if self.full > TALLEST { (self.full - self.visible) / (TALLEST - self.visible) } else { 1.0 }
    }
}

/// The rows that are wholly on screen.
fn visible_rows(list: &Element, total: usize) -> Range<usize> {
    let geometry = Geometry::of(list, total);
    let top = f64::from(list.scroll_top()) * geometry.stretch();
    (top / ROW_HEIGHT).ceil() as usize..((top + geometry.visible) / ROW_HEIGHT) as usize
}

/// Unless a row is on screen, puts it this share of the way down.
fn scroll_to(list: &Element, total: usize, row: usize, share: f64) {
    let geometry = Geometry::of(list, total);
    if !visible_rows(list, total).contains(&row) {
        let top = row as f64 * ROW_HEIGHT - (geometry.visible - ROW_HEIGHT) * share;
        list.set_scroll_top((top / geometry.stretch()) as i32);
    }
}

#[component]
fn VirtualList(props: &Props) -> Html {
    let node = use_node_ref();
    let shift = use_state_eq(|| 0.0);
    let measure = use_callback((node.clone(), props.total, props.on_range.clone(), shift.setter()), {
        |(), (node, total, on_range, shift)| {
            let Some(list) = node.cast::<Element>() else { return };
            let (geometry, scrolled) = (Geometry::of(&list, *total), f64::from(list.scroll_top()));
            let top = scrolled * geometry.stretch();
            shift.set(scrolled - top);
            let batch_at = |y: f64| (y / ROW_HEIGHT) as usize / BATCH;
            on_range.emit(batch_at(top).saturating_sub(1) * BATCH..(batch_at(top + geometry.visible) + 2) * BATCH);
        }
    });
    use_effect_with(measure.clone(), |measure| {
        measure.emit(());
        let measure = measure.clone();
        let listener = EventListener::new(&gloo::utils::window(), "resize", move |_| measure.emit(()));
        || drop(listener)
    });
    use_effect_with((props.reveal, props.total), {
        let node = node.clone();
        move |&(reveal, total)| {
            let (Some(row), Some(list)) = (reveal, node.cast::<Element>()) else { return };
            // Someone who picks a row with the keys is looking at that row.
            if !(list.has_attribute("aria-activedescendant") && list.matches(":focus-visible").unwrap_or(false)) {
                scroll_to(&list, total, row, 1.0 / 3.0);
            }
        }
    });
    let cursor = use_cursor(&node, props);
    let cursor = cursor.as_ref();

    let height = (props.total as f64 * ROW_HEIGHT).min(TALLEST) as i64;
    let offset = (props.first as f64 * ROW_HEIGHT + *shift) as i64;
    html! {
        <div
            class="list" ref={node} role="group" aria-label={props.label} tabindex="0" onscroll={measure.reform(drop)}
            aria-activedescendant={cursor.filter(|it| it.is_set).map(|_| CURSOR)}
            onfocus={cursor.map(|it| it.onfocus.clone())} onblur={cursor.map(|it| it.onblur.clone())}
            onmousedown={cursor.map(|it| it.onmousedown.clone())} onkeydown={cursor.map(|it| it.onkeydown.clone())}
        >
            <div class="list-extent" style={format!("height: {height}px; --row-height: {}px", ROW_HEIGHT as u32)}>
                <div class="list-rows" style={format!("top: {offset}px")}>{props.children.clone()}</div>
            </div>
        </div>
    }
}
