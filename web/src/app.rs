//! The frame of the page, and the contexts that its parts share.

use crate::components::{FileTabs, Masthead, SourceEditor, Toolbar, VerdictPanel, Welcome};
use crate::focus::FocusProvider;
use crate::pipeline::PipelineProvider;
use crate::share::{EmbedBar, Guide, NavigationProvider, Notice, Start, is_embedded};
use crate::state::Store;
use crate::tabs::Stages;
use yew::prelude::*;

#[component]
pub fn App() -> Html {
    let start = use_memo((), |()| Start::find());
    let store = use_reducer_eq(|| start.state.clone());
    use_effect_with(store.job.name.clone(), |name| gloo::utils::document().set_title(&format!("{name} · Unspool")));
    html! {
        <ContextProvider<Store> context={store.clone()}>
            <NavigationProvider {start}>
                <PipelineProvider job={store.job.clone()}>
                    <FocusProvider>
                        if is_embedded() { <EmbedBar /> } else { <Masthead /><Welcome /> }
                        <Notice />
                        <main>
                            <Guide />
                            <section class="program" aria-label="Program and verdict">
                                <Toolbar />
                                <FileTabs />
                                <SourceEditor />
                                <VerdictPanel />
                            </section>
                            <Stages />
                        </main>
                    </FocusProvider>
                </PipelineProvider>
            </NavigationProvider>
        </ContextProvider<Store>>
    }
}
