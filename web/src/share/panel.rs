//! The Share button, and what it offers.

use super::authoring::Authoring;
use super::{Address, embed, links, use_navigation};
use crate::glue;
use crate::pipeline::{Task, use_pipeline};
use crate::state::{State, use_store};
use crate::tabs::Tab;
use crate::words::counted;
use unspool_core::view::PinTrace;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct CopyableProps {
    pub label: &'static str,
    pub text: AttrValue,
}

#[component]
pub fn Copyable(CopyableProps { label, text }: &CopyableProps) -> Html {
    let outcome = use_state(|| None::<(AttrValue, bool)>);
    let onclick = {
        let (text, outcome) = (text.clone(), outcome.setter());
        move |_| {
            let (text, outcome, copying) = (text.clone(), outcome.clone(), glue::copy(&text));
            wasm_bindgen_futures::spawn_local(
                async move { outcome.set(Some((text, glue::settle(copying).await.is_ok()))) },
            );
        }
    };
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <div class="copyable">
            <label class="field"><span>{*label}</span><input type="text" readonly=true value={text} {onfocus} /></label>
            <button {onclick} aria-live="polite">
                {match &*outcome {
                    Some((copied, true)) if copied == text => "Copied",
                    Some((_, false)) => "Select it and copy",
                    _ => "Copy",
                }}
            </button>
        </div>
    }
}

#[component]
pub fn Share() -> Html {
    let (store, pipeline, navigation) = (use_store(), use_pipeline(), use_navigation());
    let (made, task) = (use_state(|| None), use_mut_ref(|| None));
    let share = {
        let (made, run) = (made.setter(), pipeline.run);
        Callback::from(move |mut state: State| {
            let (made, navigation) = (made.clone(), navigation.clone());
            let run = run.clone().filter(|run| run.job == state.job && matches!(state.tab, Tab::Trace | Tab::Pair));
            made.set(None);
            task.replace(Some(Task::spawn(async move {
                if let Some(run) = run
                    && let Ok(Some(pinned)) = run.checker.ask(&PinTrace(state.views.trace.run.clone())).await
                {
                    state.views.trace.run = pinned;
                }
                let address = links::link_of(&state).pack().map(Address::Link);
                address.iter().for_each(|address| navigation.rename(address.clone()));
                made.set(Some(address));
            })));
        })
    };
    let onclick = share.reform({
        let store = store.clone();
        move |_| (*store).clone()
    });
    html! {
        <>
            <button popovertarget="share" popovertargetaction="show" {onclick}>
                {"Share"}
            </button>
            <div id="share" class="menu" popover="auto">
                {match &*made {
                    Some(Ok(address)) => html! {
                        <>
                            <Copyable label="Link" text={address.url(false)} />
                            <p class="faint">
                                {"It holds the program, its options and what you see now, in "}
                                {counted(address.url(false).len(), "character")}{". Nothing is uploaded."}
                            </p>
                            <Copyable label="Embed" text={embed::snippet(address)} />
                            <p class="faint">{"A compact view for slides or a course page."}</p>
                        </>
                    },
                    Some(Err(error)) => html! { <p role="alert">{error.to_string()}</p> },
                    None => html! {},
                }}
                <Authoring key={store.job.name.clone()} on_made={share} />
            </div>
        </>
    }
}
