//! The work between the runs of clang. Only those who fetch clang need it, so it is left to the workshop.

use super::{Request, Session};
use crate::c::{ClangOutput, Compilation, CompileOptions, CompileStep};
use crate::host::Host;
use crate::options::Options;
use crate::source::is_same_path;
use serde::{Deserialize, Serialize};

/// What follows the runs so far. It keeps nothing, so one worker serves any number of compilations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextCompileStep {
    pub compile: CompileOptions,
    pub options: Options,
    pub file: String,
    /// Each with its name.
    pub files: Vec<(String, String)>,
    pub header_folder: String,
    pub include_folders: Vec<String>,
    /// Of each run: whether it succeeded, its output and its messages.
    pub outputs: Vec<(bool, String, String)>,
}

impl Request for NextCompileStep {
    type Answer = CompileStep;

    fn answer(self, _: &mut Session, _: &dyn Host) -> Option<CompileStep> {
        let compile = CompileOptions { has_several_files: self.files.len() > 1, ..self.compile };
        let mut compilation =
            Compilation::new(&compile, &self.options, &self.file, &self.header_folder).searching(self.include_folders);
        let read = |name: &str| self.files.iter().find(|it| is_same_path(&it.0, name)).map(|it| it.1.as_bytes().into());
        let first = CompileStep::Run(compilation.first_run());
        Some(self.outputs.into_iter().fold(first, |_, (succeeded, stdout, stderr)| {
            compilation.advance(ClangOutput { succeeded, stdout, stderr: &stderr }, &read)
        }))
    }
}
