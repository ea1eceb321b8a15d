//! Everything the user has chosen, as one value that can be stored, and the actions that change it.

use crate::file_form::FileForm;
use crate::project::File;
use crate::share::ExerciseForm;
use crate::tabs::{Tab, Views};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::link::{Asks, Exercise};
use unspool_core::safe_path;
use unspool_core::view::Selection;
use unspool_core::{CompileOptions, Options, with_plain_line_ends};
use unspool_course::EXAMPLES;
use yew::prelude::*;

pub use unspool_core::Language;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct State {
    pub job: Job,
    /// The place of the file that the editor shows.
    pub shown_file: usize,
    pub tab: Tab,
    pub selection: Option<Selection>,
    pub views: Views,
    /// The name of the lesson that is shown beside the editor.
    pub lesson: Option<String>,
    pub exercise: Option<Rc<Exercise>>,
    /// What has been typed towards setting an exercise.
    pub exercise_form: Option<ExerciseForm>,
}

/// All that a verdict depends on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Job {
    /// Of the file, without its extension.
    pub name: String,
    pub language: Language,
    /// Such as `i` or `cpp`, if it is not `c`.
    pub c_extension: Option<String>,
    pub file_form: FileForm,
    /// Lines end in `\n` alone.
    pub source: Rc<str>,
    /// The others of a project.
    pub files: Vec<File>,
    pub compile: CompileOptions,
    pub options: Options,
    /// The options come from an earlier format, and the first check is to settle which of them stay.
    pub carried_over: bool,
}

impl Job {
    /// Of a form that the compiler cannot take for an option or a path.
    pub fn file_name(&self) -> String {
        if !self.files.is_empty() {
            return safe_path(&format!("{}.{}", self.name, self.extension()));
        }
        let name = self.name.replace(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it), "_");
        let name = Some(name.trim_start_matches('-')).filter(|name| !name.is_empty()).unwrap_or("program");
        format!("{name}.{}", self.extension())
    }

    pub fn extension(&self) -> &str {
        self.c_extension.as_deref().filter(|_| self.language == Language::C).unwrap_or(self.language.extension())
    }

    pub fn of_file(file_name: &str, text: &str) -> Self {
        let (name, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
        let language = Language::of_extension(extension).or_else(|| Language::guess(text)).unwrap_or_default();
        let source = with_plain_line_ends(text).into();
        let c_extension =
            matches!(extension, "i" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp").then(|| extension.into());
        Self { name: name.into(), language, c_extension, source, ..Self::default() }
    }
}

pub enum Action {
    /// Replaces everything.
    Load(Box<State>),
    /// Takes up another program, in the same tab.
    Open(Box<Job>),
    Edit(String),
    /// Changes anything about the job but its text.
    Configure(Box<dyn FnOnce(&mut Job)>),
    /// Replaces the first job, if it is still the present one, by what its check has settled it to. The run is the same.
    Settle(Box<(Job, Job)>),
    FillIn(ExerciseForm),
    ShowFile(usize),
    ShowTab(Tab),
    Select(Option<Selection>),
    /// Changes what a tab shows.
    View(Box<dyn FnOnce(&mut Views)>),
}

impl State {
    /// Whatever the user types is their work, which must be kept. The rest is only what they look at.
    pub fn has_work_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.views.rewrites, &other.views.rewrites);
        (&self.job, &self.exercise, &self.exercise_form, &ours.draft, &ours.scratch)
            == (&other.job, &other.exercise, &other.exercise_form, &theirs.draft, &theirs.scratch)
            && self.views.sat.search.dimacs == other.views.sat.search.dimacs
            && self.chosen_run() == other.chosen_run()
    }

    /// The inputs in the Trace tab, if they are the answer to an exercise.
    pub fn chosen_run(&self) -> Option<&String> {
        self.views.trace.run.inputs.as_ref().filter(|_| self.exercise.as_ref().is_some_and(|it| it.asks == Asks::Run))
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Load(state) => *self = *state,
            Action::Open(job) => {
                (self.job, self.selection, self.lesson, self.exercise) = (*job, None, None, None);
                (self.exercise_form, self.shown_file) = (None, 0);
                self.views.forget_run();
            }
            Action::Edit(text) if !self.job.files.is_empty() => {
                let other = self.shown_file.checked_sub(1).and_then(|other| self.job.files.get_mut(other));
                *other.map_or(&mut self.job.source, |file| &mut file.source) = text.into();
                self.selection = None;
                self.views.forget_run();
            }
            Action::Edit(text) => {
                let guess = Language::guess(&text).filter(|&guess| Some(guess) != Language::guess(&self.job.source));
                let origin = EXAMPLES.iter().find(|example| example.file == self.job.file_name());
                if origin.is_some_and(|example| example.is_akin_to(&self.job.source) && !example.is_akin_to(&text)) {
                    self.job.name = "program".into();
                }
                self.job.language = guess.unwrap_or(self.job.language);
                (self.job.source, self.selection) = (text.into(), None);
                self.views.forget_run();
            }
            Action::Configure(change) => {
                change(&mut self.job);
                // Lines of the IR may now be others.
                self.selection.take_if(|selection| matches!(selection, Selection::Ir(_)));
                let answer = self.chosen_run().cloned();
                self.views.forget_run();
                self.views.trace.run.inputs = answer;
            }
            Action::Settle(jobs) if self.job == jobs.0 => self.job = jobs.1,
            Action::Settle(_) => {}
            Action::FillIn(form) => self.exercise_form = Some(form),
            Action::ShowFile(place) => self.shown_file = place,
            Action::ShowTab(tab) => self.tab = tab,
            Action::Select(selection) => self.selection = selection,
            Action::View(change) => change(&mut self.views),
        }
        self.shown_file = self.shown_file.min(self.job.files.len());
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

pub type Store = UseReducerHandle<State>;

#[hook]
pub fn use_store() -> Store {
    use_context().expect("the app provides the store")
}

/// A callback that changes the job with the value it is given.
pub fn configure<T: 'static>(store: &Store, change: impl Fn(&mut Job, T) + Clone + 'static) -> Callback<T> {
    let store = store.dispatcher();
    Callback::from(move |value| {
        let change = change.clone();
        store.dispatch(Action::Configure(Box::new(move |job| change(job, value))));
    })
}

/// A callback that changes a tab's view with the value it is given.
pub fn adjust<T: 'static>(store: &Store, change: impl Fn(&mut Views, T) + Clone + 'static) -> Callback<T> {
    let store = store.dispatcher();
    Callback::from(move |value| {
        let change = change.clone();
        store.dispatch(Action::View(Box::new(move |views| change(views, value))));
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasting_the_other_language_switches_to_it_but_typing_respects_a_choice() {
        let mut state = State { job: Job::of_file("a.c", "int main() {}\r\n"), ..State::default() };
        assert_eq!(&*state.job.source, "int main() {}\n");
        state.apply(Action::Edit("define void @f() {".into()));
        assert_eq!(state.job.language, Language::Ir);
        state.apply(Action::Configure(Box::new(|job| job.language = Language::C)));
        state.apply(Action::Edit("define void @f() {}".into()));
        assert_eq!(state.job.language, Language::C);
    }

    #[test]
    fn a_state_survives_being_stored() {
        let state =
            State { selection: Some(Selection::Ir(vec![3])), job: Job::of_file("a.c", "int n;"), ..State::default() };
        assert_eq!(serde_json::from_str::<State>(&crate::glue::json(&state)).unwrap(), state);
    }
}
