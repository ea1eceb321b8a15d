//! Keeps the address, the browser's history and the drafts in step with the state.
//!
//! Whatever is opened stays as it was. The first change to it begins a draft, which gets an entry in the history.

use super::address::{Address, Opened};
use super::drafts::{self, Draft};
use super::is_embedded;
use crate::components::with_code;
use crate::state::{Action, Job, State, use_store};
use gloo::events::EventListener;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use unspool_course::EXAMPLES;
use wasm_bindgen::JsValue;
use yew::prelude::*;

/// Up to this size a draft is also saved when only the view changes.
const SMALL_SOURCE: usize = 100_000;

/// What the page opens on.
#[derive(Clone, PartialEq)]
pub struct Start {
    pub state: State,
    place: Rc<RefCell<Place>>,
    notice: Option<String>,
}

#[derive(PartialEq)]
struct Place {
    address: Address,
    /// The state as it was last opened or saved. `None` after a file is opened, which nothing else holds.
    kept: Option<State>,
    draft: Option<Draft>,
    /// So that a failure to save is said once and not at every key.
    warned: bool,
}

impl Place {
    fn of(address: Address, opened: &Opened) -> Self {
        Self { address, kept: Some(opened.state.clone()), draft: opened.draft.clone(), warned: false }
    }

    /// Browsers ration these calls, and an embedded view must leave its host's history alone.
    fn show(&self, new_entry: bool) {
        if Address::current().as_ref() != Some(&self.address) && !is_embedded() {
            let (history, url) = (gloo::utils::history(), self.address.to_string());
            let change = if new_entry {
                web_sys::History::push_state_with_url
            } else {
                web_sys::History::replace_state_with_url
            };
            change(&history, &JsValue::NULL, "", Some(&url)).ok();
        }
    }

    fn keep(&mut self, state: &State) -> Result<(), String> {
        let edited = self.kept.as_ref().is_none_or(|kept| !kept.has_work_of(state));
        let viewed = self.kept.as_ref() != Some(state) && state.job.size() <= SMALL_SOURCE;
        if edited {
            self.address = self.draft.get_or_insert_with(Draft::new).save(state)?;
            self.show(true);
        } else if let Some(draft) = self.draft.as_mut().filter(|draft| viewed && !draft.changed_elsewhere()) {
            draft.save(state)?;
        }
        self.kept = Some(state.clone());
        Ok(())
    }
}

impl Start {
    /// What the address names; failing that, the latest draft; failing that, the first example.
    pub fn find() -> Self {
        let latest = (!is_embedded()).then(drafts::latest).flatten();
        let mut notice = None;
        let open = |address: Address| match address.open() {
            Ok(opened) => Some((address, opened)),
            Err(problem) => {
                notice.get_or_insert(problem);
                None
            }
        };
        let mut choices = Address::current().into_iter().chain(latest).chain([Address::example(&EXAMPLES[0])]);
        let (address, opened) = choices.find_map(open).expect("an example always opens");
        let place = Place::of(address, &opened);
        place.show(false);
        Self { state: opened.state, place: Rc::new(place.into()), notice: notice.or(opened.warning) }
    }
}

#[derive(Clone, PartialEq)]
pub struct Navigation {
    place: Rc<RefCell<Place>>,
    store: UseReducerDispatcher<State>,
    notice: UseStateHandle<Option<String>>,
    /// A copy of the place's, so that what shows it is drawn again.
    address: UseStateHandle<Address>,
    /// Counts the documents that have been opened.
    openings: Rc<Cell<u32>>,
}

impl Navigation {
    pub fn go(&self, address: Address) {
        self.arrive(address, true);
    }

    /// A click handler for a link to `address`. With a modifier key the browser does as it would.
    pub fn follow(&self, address: Address) -> Callback<MouseEvent> {
        self.follow_to(move || address.clone())
    }

    /// The same, for an address that is only worked out at the click.
    pub fn follow_to(&self, address: impl Fn() -> Address + 'static) -> Callback<MouseEvent> {
        let navigation = self.clone();
        Callback::from(move |event: MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                navigation.go(address());
            }
        })
    }

    /// Takes up work that has no address, as a draft of its own.
    pub fn begin(&self, action: Action) {
        let mut place = self.place.borrow_mut();
        (place.kept, place.draft, place.warned) = (None, None, false);
        drop(place);
        self.openings.update(|count| count + 1);
        self.notice.set(None);
        self.store.dispatch(action);
    }

    /// Settling what was carried over is no change of the user's, so it begins no draft.
    pub fn settle(&self, given: Job, settled: Job) {
        if let Some(kept) = self.place.borrow_mut().kept.as_mut().filter(|kept| kept.job == given && given.carried_over)
        {
            kept.job = settled.clone();
        }
        self.store.dispatch(Action::Settle(Box::new((given, settled))));
    }

    /// Puts another address for the present state in the address bar.
    pub fn rename(&self, address: Address) {
        self.address.set(address.clone());
        let mut place = self.place.borrow_mut();
        place.address = address;
        place.show(true);
    }

    pub fn address(&self) -> Address {
        (*self.address).clone()
    }

    /// Whether the present draft has options that a new document will not.
    pub fn has_own_options(&self) -> bool {
        let place = self.place.borrow();
        let is_own = |job: &Job| job.options != Default::default() || job.compile != Default::default();
        place.draft.is_some() && place.kept.as_ref().is_some_and(|kept| is_own(&kept.job))
    }

    /// Changes when another document is opened, but not when this one gets another address.
    pub fn opening(&self) -> u32 {
        self.openings.get()
    }

    pub fn say(&self, notice: String) {
        self.notice.set(Some(notice));
    }

    fn arrive(&self, address: Address, new_entry: bool) {
        match address.open() {
            Ok(opened) => {
                self.address.set(address.clone());
                self.place.replace(Place::of(address, &opened));
                self.place.borrow().show(new_entry);
                self.openings.update(|count| count + 1);
                self.notice.set(opened.warning);
                self.store.dispatch(Action::Load(Box::new(opened.state)));
            }
            Err(problem) => {
                self.place.borrow().show(false);
                self.say(problem);
            }
        }
    }

    fn rescue_draft(&self) {
        let mut place = self.place.borrow_mut();
        let rescued = place.draft.as_mut().and_then(Draft::rescue);
        match rescued {
            Some(Ok(address)) => {
                place.address = address.clone();
                place.show(false);
                drop(place);
                self.address.set(address);
            }
            Some(Err(problem)) => {
                drop(place);
                self.say(problem);
            }
            None => {}
        }
    }

    fn keep(&self, state: &State) {
        let mut place = self.place.borrow_mut();
        let problem = place.keep(state).err();
        let warned = std::mem::replace(&mut place.warned, problem.is_some());
        let address = place.address.clone();
        drop(place);
        self.address.set(address);
        if problem.is_some() != warned {
            self.notice.set(problem);
        }
    }
}

#[hook]
pub fn use_navigation() -> Navigation {
    use_context().expect("the app provides the navigation")
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub start: Rc<Start>,
    pub children: Html,
}

#[component]
pub fn NavigationProvider(props: &Props) -> Html {
    let store = use_store();
    let notice = use_state_eq(|| props.start.notice.clone());
    let address = use_state_eq(|| props.start.place.borrow().address.clone());
    let openings = use_memo((), |()| Cell::new(0));
    let context = Navigation { place: props.start.place.clone(), store: store.dispatcher(), notice, address, openings };

    let navigation = context.clone();
    use_effect_with((), move |()| {
        let (window, other) = (gloo::utils::window(), navigation.clone());
        let listeners = [
            EventListener::new(&window, "storage", move |_| other.rescue_draft()),
            EventListener::new(&window, "hashchange", move |_| {
                Address::current().into_iter().for_each(|address| navigation.arrive(address, false));
            }),
        ];
        move || drop(listeners)
    });
    let navigation = context.clone();
    use_effect_with((*store).clone(), move |state| {
        if !is_embedded() {
            navigation.keep(state);
        }
    });
    html! { <ContextProvider<Navigation> {context}>{props.children.clone()}</ContextProvider<Navigation>> }
}

#[component]
pub fn Notice() -> Html {
    let notice = use_navigation().notice;
    let Some(text) = (*notice).clone() else { return html! {} };
    html! {
        <p class="notice" role="alert"><span>{with_code(&text)}</span><button class="quiet" onclick={move |_| notice.set(None)}>{"Dismiss"}</button></p>
    }
}
