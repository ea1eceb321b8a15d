//! The frame of the page, and the contexts that its parts share.

use crate::components::{Masthead, SourceEditor, Toolbar, VerdictPanel};
use crate::examples::EXAMPLES;
use crate::focus::FocusProvider;
use crate::pipeline::PipelineProvider;
use crate::state::Store;
use crate::tabs::Stages;
use yew::prelude::*;

#[component]
pub fn App() -> Html {
    let store = use_reducer_eq(|| EXAMPLES[0].state());
    use_effect_with(store.job.name.clone(), |name| gloo::utils::document().set_title(&format!("{name} · Unspool")));
    html! {
        <ContextProvider<Store> context={store.clone()}>
            <PipelineProvider job={store.job.clone()}>
                <FocusProvider>
                    <Masthead />
                    <main>
                        <section class="program" aria-label="Program and verdict">
                            <Toolbar />
                            <SourceEditor />
                            <VerdictPanel />
                        </section>
                        <Stages />
                    </main>
                </FocusProvider>
            </PipelineProvider>
        </ContextProvider<Store>>
    }
}
