//! Arrows from each `[data-target]` in the picture to the `[data-cell]` that it names, laid over the picture.

use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// In pixels, between arrows that run side by side.
const LANE: f64 = 5.0;
/// Between a strip and the first lane under it.
const UNDER_STRIP: f64 = 10.0;
/// More arrows than this have to move closer together.
const MOST_LANES: usize = 7;

#[derive(Clone, PartialEq)]
struct Arrow {
    path: String,
    dangling: bool,
}

/// Relative to the canvas.
#[derive(Clone, Copy, PartialEq)]
struct Bounds {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

/// The two cells that an arrow joins.
struct Link {
    from: Bounds,
    to: Bounds,
    /// The top of the strip that `to` is an element of.
    strip: Option<f64>,
    dangling: bool,
}

impl Link {
    fn length(&self) -> f64 {
        (self.from.top - self.to.top).abs()
    }
}

/// How much room a row of a strip needs below it.
pub fn room_for_lanes(arrows: usize) -> f64 {
    UNDER_STRIP + 3.0 + LANE * (arrows.clamp(1, MOST_LANES) - 1) as f64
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
    let link = |index| {
        let pointer: Element = pointers.item(index)?.unchecked_into();
        let target =
            canvas.query_selector(&format!("[data-cell='{}']", pointer.get_attribute("data-target")?)).ok()??;
        let strip = target.closest(".strip").ok()?.map(|strip| bounds(&strip).top);
        let (from, to) = (bounds(&pointer.parent_element()?), bounds(&target));
        Some(Link { from, to, strip, dangling: pointer.matches(".dangling").ok()? })
    };
    let links: Vec<Link> = (0..pointers.length()).filter_map(link).collect();
    Some(links.iter().map(|link| Arrow { path: route(link, &links), dangling: link.dangling }).collect())
}

/// How many of the links that share something with this one are shorter, and how many share it.
fn rank(link: &Link, all: &[Link], shares: &dyn Fn(&Link) -> bool) -> (f64, f64) {
    let key = |link: &Link| (link.length(), link.from.top, link.from.left);
    let sharing = || all.iter().filter(|other| shares(other));
    (sharing().filter(|other| key(other) < key(link)).count() as f64, sharing().count() as f64)
}

/// Leaves the right end of a row. An element of a strip is met from below, so that no value is crossed out. No two
/// arrows share a stretch, or the point where they land.
fn route(link: &Link, all: &[Link]) -> String {
    const HALF_ROW: f64 = 12.0;
    let Link { from, to, .. } = *link;
    let (x, y) = (from.right, (from.top + from.bottom) / 2.0);
    let (place, count) = rank(link, all, &|other| other.to == to);
    let aside = |room: f64| (place - (count - 1.0) / 2.0) * (room / count).min(LANE + 4.0);
    let spacing = |count: f64| LANE * ((MOST_LANES - 1) as f64 / (count - 1.0).max(1.0)).min(1.0);
    if link.strip.is_some() {
        let (channel, channels) =
            rank(link, all, &|other| other.strip.is_some() && (other.from.right - x).abs() < LANE);
        let (lane, lanes) = rank(link, all, &|other| other.strip == link.strip && other.to.bottom == to.bottom);
        // The shortest goes innermost. Most pointers are declared below their array, and for them that is the lowest lane.
        let lane = lanes - 1.0 - lane;
        let (out, under) = (x + 7.0 + channel * spacing(channels), to.bottom + UNDER_STRIP + lane * spacing(lanes));
        let landing = (to.left + to.right) / 2.0 + aside(to.right - to.left);
        return format!("M{x:.0} {y:.0}H{out:.0}V{under:.0}H{landing:.0}V{:.0}", to.bottom);
    }
    let side_y = to.top + HALF_ROW.min((to.bottom - to.top) / 2.0) + aside(2.0 * HALF_ROW);
    // Longer arrows swing out further, so that they do not lie on one another.
    let swing = (24.0 + (side_y - y).abs() / 8.0).min(70.0);
    let (control, end) =
        if to.left > x { (to.left - swing, to.left) } else { (to.right + swing + 8.0, to.right + 3.0) };
    format!("M{x:.0} {y:.0}C{:.0} {y:.0} {control:.0} {side_y:.0} {end:.0} {side_y:.0}", x + swing)
}
