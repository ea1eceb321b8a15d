//! Work in progress, kept in the browser's local storage, one key for each draft. The page never deletes one.

use super::address::Address;
use super::{close_popover, links, use_navigation};
use crate::components::controls::is_sure;
use crate::glue;
use crate::state::State;
use crate::words::counted;
use js_sys::Date;
use serde::{Deserialize, Serialize};
use unspool_core::link::{FORMAT, Link};
use wasm_bindgen::JsValue;
use web_sys::Storage;
use yew::prelude::*;

const PREFIX: &str = "unspool/draft/";
/// Browsers give a site about five million characters in all.
const LARGEST_SOURCE: usize = 2_000_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Stored {
    /// Milliseconds since 1970.
    saved: f64,
    format: Option<u32>,
    /// Format 1 has no number, and calls this `link`. Under another name, a tab that still runs that release cannot take
    /// it for its own and write it back with other meanings.
    #[serde(alias = "link")]
    work: Link,
}

impl Stored {
    fn parse(text: &str) -> Option<Self> {
        let Self { saved, format, work } = serde_json::from_str(text).ok()?;
        Some(Self { saved, format: Some(FORMAT), work: work.migrated_from(format.unwrap_or(1)).ok()? })
    }
}

#[derive(Clone, PartialEq)]
pub struct Draft {
    id: String,
    /// What this tab last read or wrote.
    seen: Option<String>,
}

pub fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

/// What is stored under each key that begins so, with the rest of the key.
pub fn stored_under(prefix: &str) -> Vec<(String, String)> {
    let Some(storage) = storage() else { return Vec::new() };
    let entry = |place| {
        let key = storage.key(place).ok()??;
        Some((key.strip_prefix(prefix)?.to_owned(), storage.get_item(&key).ok()??))
    };
    (0..storage.length().unwrap_or(0)).filter_map(entry).collect()
}

pub fn random_id() -> String {
    format!("{:010x}", (js_sys::Math::random() * 2f64.powi(40)) as u64)
}

fn read(id: &str) -> Option<String> {
    storage()?.get_item(&format!("{PREFIX}{id}")).ok()?
}

fn failure(cause: &str) -> String {
    format!("Your changes are not being saved: {cause}. Use Share or Download to keep them.")
}

impl Draft {
    pub fn new() -> Self {
        Self { id: random_id(), seen: None }
    }

    pub fn open(id: &str) -> Option<(Self, Link)> {
        let text = read(id)?;
        let stored = Stored::parse(&text)?;
        Some((Self { id: id.into(), seen: Some(text) }, stored.work))
    }

    pub fn changed_elsewhere(&self) -> bool {
        read(&self.id) != self.seen
    }

    /// If another tab has written to the draft meanwhile, this one carries on in a copy.
    pub fn save(&mut self, state: &State) -> Result<Address, String> {
        if state.job.size() > LARGEST_SOURCE {
            return Err(failure("a draft holds at most 2 MB"));
        }
        if self.changed_elsewhere() {
            *self = Self::new();
        }
        let work = links::draft_of(state);
        self.write(glue::json(&Stored { saved: Date::now(), format: Some(work.format()), work }))
    }

    /// If another tab has written other work over the draft, moves to a copy of what it held.
    pub fn rescue(&mut self) -> Option<Result<Address, String>> {
        let (mine, theirs) = self.seen.clone().zip(read(&self.id)).filter(|(mine, theirs)| mine != theirs)?;
        let state = |text| Some(links::state_of(&Stored::parse(text)?.work).0);
        if state(&mine).zip(state(&theirs)).is_some_and(|(mine, theirs)| mine.has_work_of(&theirs)) {
            self.seen = Some(theirs);
            return None;
        }
        *self = Self::new();
        Some(self.write(mine))
    }

    fn write(&mut self, text: String) -> Result<Address, String> {
        let storage = storage().ok_or_else(|| failure("this browser blocks storage"))?;
        let written = storage.set_item(&format!("{PREFIX}{}", self.id), &text);
        written.map_err(|_| failure("the browser's storage is full, and deleting old drafts may make room"))?;
        if self.seen.replace(text).is_none() {
            glue::ask_to_keep_storage();
        }
        Ok(Address::Draft(self.id.clone()))
    }
}

/// The latest first.
fn all() -> Vec<(String, Stored)> {
    let mut drafts =
        Vec::from_iter(stored_under(PREFIX).into_iter().filter_map(|(id, text)| Some((id, Stored::parse(&text)?))));
    drafts.sort_by(|(_, a), (_, b)| b.saved.total_cmp(&a.saved));
    drafts
}

/// The latest first.
pub fn all_work() -> Vec<Link> {
    all().into_iter().map(|(_, stored)| stored.work).collect()
}

pub fn latest() -> Option<Address> {
    all().into_iter().next().map(|(id, _)| Address::Draft(id))
}

/// The latest work on a lesson's exercise.
pub fn answer_to(lesson: &str) -> Option<Address> {
    let is_answer = |work: &Link| work.exercise.is_some() && links::state_of(work).0.lesson.as_deref() == Some(lesson);
    all().into_iter().find(|(_, stored)| is_answer(&stored.work)).map(|(id, _)| Address::Draft(id))
}

fn moment(saved: f64) -> String {
    Date::new(&saved.into()).to_locale_string("default", &JsValue::UNDEFINED).into()
}

/// Each with its source, and a link that opens all the rest.
fn download_all() {
    let entry = |(_, Stored { saved, work, .. }): (String, Stored)| {
        let link = work.pack().map_or_else(|error| error.to_string(), |fragment| Address::Link(fragment).url(false));
        let others = String::from_iter(work.files.iter().map(|it| format!("---- {} ----\n{}\n\n", it.name, it.source)));
        format!("==== {}, {} ====\n{link}\n\n{}\n\n{others}", work.file, moment(saved), work.source)
    };
    glue::download("unspool-drafts.txt", "text/plain", &all().into_iter().map(entry).collect::<String>());
}

#[component]
pub fn Drafts() -> Html {
    let navigation = use_navigation();
    let drafts = use_state(Vec::new);
    let row = |(id, Stored { saved, work: link, .. }): &(String, Stored)| {
        let address = Address::Draft(id.clone());
        let when = moment(*saved);
        let delete = {
            let (drafts, key) = (drafts.setter(), format!("{PREFIX}{id}"));
            let question = format!("Delete the draft of {} from {when}?", link.file);
            move |_| {
                if is_sure(&question) {
                    storage().map(|storage| storage.remove_item(&key));
                    drafts.set(all());
                }
            }
        };
        let open = navigation.follow(address.clone()).reform(|event| {
            close_popover("drafts");
            event
        });
        html! {
            <tr>
                <th scope="row"><a href={address.to_string()} onclick={open}>{&link.file}</a></th>
                <td class="faint">
                    {counted(link.source.lines().count(), "line")}
                    if !link.files.is_empty() { {format!(" and {}", counted(link.files.len(), "other file"))} }
                    if link.exercise.is_some() { {", exercise"} }
                    if address == navigation.address() { {", open now"} }
                </td>
                <td class="faint">{when}</td>
                <td><button class="quiet" onclick={delete}>{"Delete"}</button></td>
            </tr>
        }
    };
    let refresh = drafts.setter();
    html! {
        <>
            <button popovertarget="drafts" onclick={move |_| refresh.set(all())}>{"Drafts"}</button>
            <div id="drafts" class="menu" popover="auto">
                <p class="faint">
                    {"Whatever you change is kept in this browser as a draft. A browser may erase them: \
                      Safari does after seven days without a visit."}
                </p>
                if !drafts.is_empty() {
                    <table class="facts">{for drafts.iter().map(row)}</table>
                    <div class="choices"><button onclick={|_| download_all()}>{"Save all as one file"}</button></div>
                }
            </div>
        </>
    }
}
