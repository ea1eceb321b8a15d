//! The buttons, slider and keys that move through a trace.

use crate::components::controls::{segmented, text_of};
use crate::words::grouped;
use unspool_core::view::{Motion, Overview, Stride};
use web_sys::Element;
use yew::prelude::*;

pub fn keys(go: Callback<Motion>) -> Callback<KeyboardEvent> {
    Callback::from(move |event| motion_of_key(event).into_iter().for_each(|motion| go.emit(motion)))
}

fn motion_of_key(event: KeyboardEvent) -> Option<Motion> {
    let typing = event.target_dyn_into::<Element>()?.matches("input[type=text], select").unwrap_or(false);
    let motion = match (event.key().as_str(), event.shift_key()) {
        _ if typing || event.ctrl_key() || event.alt_key() || event.meta_key() => return None,
        ("ArrowRight", _) => Motion::Into,
        ("ArrowLeft", _) => Motion::Back,
        ("ArrowDown", false) => Motion::Over,
        ("ArrowDown", true) => Motion::Out,
        ("ArrowUp", _) => Motion::BackOver,
        ("Home", _) => Motion::To(0),
        ("End", _) => Motion::End,
        _ => return None,
    };
    event.prevent_default();
    Some(motion)
}

pub fn controls(
    overview: &Overview,
    step: u32,
    stride: Stride,
    go: &Callback<Motion>,
    set_stride: Callback<Stride>,
) -> Html {
    // No button is ever disabled: that would take the keyboard's focus out of the debugger.
    let button = |name: &'static str, hint: &'static str, motion: Motion| {
        html! { <button title={hint} onclick={go.reform(move |_| motion)}>{name}</button> }
    };
    let [shown, count] = [step + 1, overview.steps].map(|it| grouped(it.saturating_sub(overview.first_step) as usize));
    let place = format!("Step {shown} of {count}");
    let strides = [(Stride::Line, "Line"), (Stride::Instruction, "Instruction")];
    html! {
        <div class="toolbar stepper">
            <div class="segmented" role="group" aria-label="Step">
                {button("Start", "Go to the first step (Home)", Motion::To(0))}
                {button("Back", "Step back (←, or ↑ to pass over calls)", Motion::Back)}
                {button("Into", "Step forward, into calls (→)", Motion::Into)}
                {button("Over", "Step forward, over calls (↓)", Motion::Over)}
                {button("Out", "Run until this function returns (Shift+↓)", Motion::Out)}
                {button(if overview.failed { "Failure" } else { "End" }, "Go to the last step (End)", Motion::End)}
            </div>
            if overview.has_source { {segmented("Step by", &strides, stride, set_stride)} }
            <input
                type="range" aria-label="Step of the trace" aria-valuetext={place.clone()}
                min={overview.first_step.to_string()} max={overview.steps.saturating_sub(1).to_string()} value={step.to_string()}
                oninput={go.reform(|event| Motion::To(text_of(event).parse().unwrap_or(0)))}
            />
            <span class="faint count">{place}</span>
        </div>
    }
}
