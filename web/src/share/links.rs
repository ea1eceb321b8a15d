//! Between the state of the page and a link.

use super::ExerciseForm;
use crate::file_form::FileForm;
use crate::project::File;
use crate::state::{Job, State};
use crate::tabs::{Tab, Views};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::link::{self, Link, Settings};
use unspool_core::safe_path;
use unspool_core::view::Selection;
use unspool_core::with_plain_line_ends;

/// The names in here are part of the link format.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct View {
    tab: Tab,
    selection: Option<Selection>,
    lesson: Option<String>,
    file_form: FileForm,
    /// Of the other files.
    file_forms: Vec<FileForm>,
    shown_file: usize,
    exercise_form: Option<ExerciseForm>,
    #[serde(flatten)]
    views: Views,
}

/// Terms, calls and rewrite steps are known by numbers that another release would give to others. A trace is not.
fn lasting(mut views: Views) -> Views {
    let (trace, pair) = (views.trace.clone(), views.pair.clone());
    views.forget_run();
    Views { trace, pair, ..views }
}

/// A teacher's unfinished exercise is not for others to see.
pub fn link_of(state: &State) -> Link {
    draft_of(&State { exercise_form: None, ..state.clone() })
}

pub fn draft_of(state: &State) -> Link {
    let State { job, shown_file, tab, selection, views, lesson, exercise, exercise_form } = state.clone();
    let mut link = Link::new(format!("{}.{}", job.name, job.extension()), &*job.source);
    link.files =
        job.files.iter().map(|it| link::File { name: it.name.clone(), source: it.source.to_string() }).collect();
    let file_forms = job.files.into_iter().map(|it| it.form).collect();
    link.compile = Settings::of(&job.compile);
    link.options = Settings::of(&job.options);
    link.carried_over = job.carried_over;
    link.view = Settings::of(&View {
        tab,
        selection,
        lesson,
        file_form: job.file_form,
        file_forms,
        shown_file,
        exercise_form,
        views: lasting(views),
    });
    link.exercise = exercise.as_deref().cloned();
    link
}

/// Also the options that had to be left out. Choices of view are left out silently.
pub fn state_of(link: &Link) -> (State, Vec<String>) {
    let ((compile, unknown), (options, more_unknown)) = (link.compile.read(), link.options.read());
    let View { tab, selection, lesson, file_form, file_forms, shown_file, exercise_form, views } = link.view.read().0;
    let forms = file_forms.into_iter().chain(std::iter::repeat_with(FileForm::default));
    let file = |(it, form): (&link::File, _)| File {
        name: safe_path(&it.name),
        source: with_plain_line_ends(&it.source).into(),
        form,
    };
    let files = link.files.iter().zip(forms).map(file).collect();
    let job = Job {
        files,
        compile,
        options,
        file_form,
        carried_over: link.carried_over,
        ..Job::of_file(&link.file, &link.source)
    };
    let exercise = link.exercise.clone().map(Rc::new);
    (
        State {
            job,
            shown_file: shown_file.min(link.files.len()),
            tab,
            selection,
            views: lasting(views),
            lesson,
            exercise,
            exercise_form,
        },
        [unknown, more_unknown].concat(),
    )
}

/// The state's exercise as a student first sees it.
pub fn start_of(state: &State) -> Option<Link> {
    let exercise = state.exercise.as_ref()?;
    let mut link = exercise.link_to(&state.job.file_name(), &exercise.starting_answer());
    link.view = link.view.and(&Settings::of(&View { tab: state.tab, lesson: state.lesson.clone(), ..View::default() }));
    Some(link)
}

#[cfg(test)]
mod tests {
    use super::*;
    use unspool_course::EXAMPLES;

    #[test]
    fn every_example_comes_back_from_a_link_of_under_2000_characters() {
        for example in EXAMPLES {
            let state = State { selection: Some(Selection::Ir(vec![3])), ..state_of(&example.link()).0 };
            let fragment = link_of(&state).pack().unwrap();
            assert!(fragment.len() < 2000);
            assert_eq!(state_of(&Link::unpack(&fragment).unwrap()), (state, Vec::new()));
        }
    }

    #[test]
    fn the_page_knows_every_setting_of_every_lesson() {
        for lesson in unspool_course::lessons() {
            for step in lesson.steps.values() {
                assert_eq!(state_of(&step.link).1, [""; 0], "{}", lesson.name);
                assert_eq!(step.link.view.read::<View>().1, [""; 0], "{}", lesson.name);
            }
        }
    }
}
