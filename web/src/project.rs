//! The files of a job, by their places: the first is the job's own, and the others follow.

use crate::file_form::FileForm;
use crate::state::{Job, Language};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::safe_path;
use unspool_core::{is_header, is_same_path};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// As `safe_path` gives it.
    pub name: String,
    pub source: Rc<str>,
    pub form: FileForm,
}

/// `None` unless such a file can be part of a project.
pub fn language_of(name: &str) -> Option<Language> {
    let language = name.rsplit_once('.').and_then(|(_, extension)| Language::of_extension(extension));
    language.filter(|&it| it != Language::Smt).or(is_header(name).then_some(Language::C))
}

impl File {
    pub fn is_ir(&self) -> bool {
        language_of(&self.name) == Some(Language::Ir)
    }
}

impl Job {
    /// The file with `main` comes first. `None` if there is no file.
    pub fn of_files(mut files: Vec<File>) -> Option<Self> {
        let rank = |file: &File| (is_header(&file.name), !file.source.contains("main("), file.is_ir());
        let first = (0..files.len()).min_by_key(|&index| rank(&files[index]))?;
        let File { name, source, form } = files.remove(first);
        Some(Self { files, file_form: form, ..Self::of_file(&name, &source) })
    }

    /// Whether the text that is checked is made from what the user wrote, and is not that itself.
    pub fn is_compiled(&self) -> bool {
        self.language == Language::C || !self.files.is_empty()
    }

    pub fn all_files(&self) -> Vec<File> {
        let first = File { name: self.file_name(), source: self.source.clone(), form: self.file_form.clone() };
        [first].into_iter().chain(self.files.iter().cloned()).collect()
    }

    /// The first, if there is no such place.
    pub fn file(&self, place: usize) -> File {
        let mut all = self.all_files();
        all.swap_remove(if place < all.len() { place } else { 0 })
    }

    pub fn place_of(&self, name: &str) -> Option<usize> {
        self.all_files().iter().position(|file| is_same_path(&file.name, name))
    }

    pub fn size(&self) -> usize {
        self.all_files().iter().map(|file| file.source.len()).sum()
    }

    /// What is wrong with a name for the file in this place, or with none for a new one.
    pub fn name_problem(&self, place: Option<usize>, name: &str) -> Option<String> {
        let clashes = |(index, file): (usize, &File)| {
            let holds = |folder: &str, path: &str| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
            Some(index) != place && (file.name == name || holds(&file.name, name) || holds(name, &file.name))
        };
        Some(match language_of(name) {
            _ if safe_path(name) != name => "Use letters, digits, `_` and `-`, with `/` after a folder.".into(),
            None => "End the name in `.c`, `.h`, `.cpp` or `.ll`.".into(),
            _ if place == Some(0) && is_header(name) => "The first file cannot be a header.".into(),
            _ if self.all_files().iter().enumerate().any(clashes) => format!("The name `{name}` is taken."),
            _ => return None,
        })
    }

    pub fn rename(&mut self, place: usize, name: &str) {
        match place.checked_sub(1) {
            Some(other) => self.files[other].name = name.into(),
            None => {
                let named = Self::of_file(name, "");
                (self.name, self.language, self.c_extension) = (named.name, named.language, named.c_extension);
            }
        }
    }

    /// Another takes the place of the first.
    pub fn delete(&mut self, place: usize) {
        if let Some(other) = place.checked_sub(1) {
            self.files.remove(other);
        } else if let Some(rest) = Self::of_files(self.files.clone()) {
            *self = Self { compile: self.compile.clone(), options: self.options.clone(), ..rest };
        }
    }
}

#[test]
fn a_name_stays_within_the_project_and_apart_from_the_others() {
    assert_eq!(safe_path("/../-o x/.//a b.c"), "o_x/a_b.c");
    let files = ["parts/stack.h", "main.c"].map(|name| File { name: name.into(), ..File::default() });
    let job = Job::of_files(files.into()).unwrap();
    assert_eq!((job.file_name(), job.place_of("./parts/stack.h")), ("main.c".into(), Some(1)));
    for name in ["main.c", "main.c/a.c", "../a.c", "notes.txt"] {
        assert!(job.name_problem(None, name).is_some(), "{name}");
    }
    assert_eq!(job.name_problem(Some(0), "main.c"), None);
}
