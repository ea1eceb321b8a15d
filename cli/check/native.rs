//! The files that the commands of an exported test name.

use crate::input::{Input, Language};
use std::fs;
use std::path::{Path, PathBuf};
use unspool_core::NativeBuild;

pub fn build(input: &Input, defines: &[String], include_folders: &[PathBuf]) -> NativeBuild {
    let program = Path::new(if input.name == "<stdin>" { "program.ll" } else { &input.name });
    // Saving the test must not overwrite the program.
    let is_taken = program.file_name().is_some_and(|name| name.eq_ignore_ascii_case("test.c"));
    NativeBuild {
        program_file: program.display().to_string(),
        test_file: if is_taken { "test-test.c" } else { "test.c" }.into(),
        source: (input.language == Language::C).then(|| with_own_headers(program, input.text(), include_folders)),
        defines: defines.to_vec(),
        include_folders: include_folders.iter().map(|folder| folder.display().to_string()).collect(),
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
