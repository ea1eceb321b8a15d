//! The files that the commands of an exported test name.

use crate::clang;
use crate::input::{Input, Language};
use crate::project::Project;
use std::fs;
use std::path::{Path, PathBuf};
use unspool_core::{NativeBuild, is_header};

pub fn build(project: &Project, clang: &clang::Arguments) -> NativeBuild {
    let input = project.first();
    // Saving the test must not overwrite the program.
    let is_taken = |it: &Input| Path::new(&it.name).file_name().is_some_and(|name| name.eq_ignore_ascii_case("test.c"));
    let in_c = project.0.iter().filter(|it| it.language == Language::C);
    let texts = in_c.map(|it| with_own_headers(Path::new(&it.name), it.text(), &clang.include));
    NativeBuild {
        program_file: if input.name == "<stdin>" { "program.ll" } else { &input.name }.into(),
        other_files: project.0[1..].iter().map(|it| it.name.clone()).filter(|name| !is_header(name)).collect(),
        test_file: if project.0.iter().any(is_taken) { "test-test.c" } else { "test.c" }.into(),
        standard: clang.options.std,
        source: (input.language == Language::C).then(|| texts.collect()),
        defines: clang.options.defines.clone(),
        include_folders: clang.include.iter().map(|folder| folder.display().to_string()).collect(),
    }
}

/// The text of a file, and of every one that it may include from beside itself or from these folders.
fn with_own_headers(file: &Path, text: String, folders: &[PathBuf]) -> String {
    let (mut all, mut found, mut pending) = (String::new(), Vec::new(), vec![(file.to_owned(), text)]);
    while let Some((file, text)) = pending.pop() {
        let directives = text.lines().filter_map(|line| line.trim().strip_prefix('#')?.trim().strip_prefix("include"));
        for name in directives.filter_map(|rest| rest.split(['"', '<', '>']).nth(1)) {
            let mut places = file.parent().into_iter().chain(folders.iter().map(PathBuf::as_path));
            let path = places.find_map(|folder| folder.join(name).canonicalize().ok());
            if let Some(path) = path.filter(|path| path.is_file() && !found.contains(path)) {
                found.push(path.clone());
                pending.extend(fs::read(&path).map(|bytes| (path, String::from_utf8_lossy(&bytes).into())));
            }
        }
        all += &(text + "\n");
    }
    all
}
