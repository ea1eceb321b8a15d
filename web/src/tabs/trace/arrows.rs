//! Arrows from each `[data-target]` in the picture to the `[data-cell]` that it names, laid over the picture.

use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
struct Arrow {
    path: String,
    dangling: bool,
}

/// Relative to the canvas.
#[derive(Clone, Copy)]
struct Bounds {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

/// The cells are measured after each rendering, and again when the window's size changes.
#[hook]
pub fn use_arrows(canvas: NodeRef) -> Html {
    let arrows = use_state_eq(Vec::new);
    use_effect({
        let arrows = arrows.setter();
        move || {
            let update = move || arrows.set(canvas.cast().and_then(|canvas| measure(&canvas)).unwrap_or_default());
            update();
            let listener = EventListener::new(&gloo::utils::window(), "resize", move |_| update());
            move || drop(listener)
        }
    });
    html! {
        <svg class="arrows" aria-hidden="true">
            <marker id="arrow-tail" viewBox="-1 -1 2 2" markerWidth="4" markerHeight="4"><circle r="1" /></marker>
            <marker id="arrow-head" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="6" markerHeight="6" orient="auto">
                <path d="M0 0.5 6 3 0 5.5z" />
            </marker>
            for arrow in arrows.iter() {
                <path class={classes!("arrow", arrow.dangling.then_some("dangling"))} d={arrow.path.clone()} />
            }
        </svg>
    }
}

fn measure(canvas: &Element) -> Option<Vec<Arrow>> {
    let origin = canvas.get_bounding_client_rect();
    let bounds = |element: &Element| {
        let (it, x, y) = (element.get_bounding_client_rect(), origin.left(), origin.top());
        Bounds { left: it.left() - x, top: it.top() - y, right: it.right() - x, bottom: it.bottom() - y }
    };
    let pointers = canvas.query_selector_all("[data-target]").ok()?;
    let arrow = |index| {
        let pointer: Element = pointers.item(index)?.unchecked_into();
        let target =
            canvas.query_selector(&format!("[data-cell='{}']", pointer.get_attribute("data-target")?)).ok()??;
        let (from, to) = (bounds(&pointer.parent_element()?), bounds(&target));
        let path = route(from, to, target.matches(".element").ok()?);
        Some(Arrow { path, dangling: pointer.matches(".dangling").ok()? })
    };
    Some((0..pointers.length()).filter_map(arrow).collect())
}

/// Leaves the right end of a row. An element of a strip is met from below, so that no value is crossed out.
fn route(from: Bounds, to: Bounds, in_strip: bool) -> String {
    const HALF_ROW: f64 = 12.0;
    const UNDER_STRIP: f64 = 10.0;
    let (x, y) = (from.right, (from.top + from.bottom) / 2.0);
    let side_y = to.top + HALF_ROW.min((to.bottom - to.top) / 2.0);
    // Longer arrows swing out further, so that they do not lie on one another.
    let swing = (24.0 + (side_y - y).abs() / 8.0).min(70.0);
    if in_strip {
        let (middle, lane) = ((to.left + to.right) / 2.0, to.bottom + UNDER_STRIP);
        return format!("M{x:.0} {y:.0}H{:.0}V{lane:.0}H{middle:.0}V{:.0}", x + swing / 2.0, to.bottom);
    }
    let (control, end) = if to.left > x {
        ((to.left - swing, side_y), (to.left, side_y))
    } else {
        ((to.right + swing + 8.0, side_y), (to.right + 3.0, side_y))
    };
    format!("M{x:.0} {y:.0}C{:.0} {y:.0} {:.0} {:.0} {:.0} {:.0}", x + swing, control.0, control.1, end.0, end.1)
}
