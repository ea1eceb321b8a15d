//! How a program is built natively beside its exported test, and what it expects of Unspool's own way of compiling it.

use super::arguments::MACROS;
use super::headers::{C_HEADERS, HARNESS_HEADERS};
use super::{Standard, dialect, undeclared};
use crate::library::is_harness_function;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

const STDLIB: &[&str] = &["stdlib.h", "malloc.h"];
/// Each with the headers that declare it.
const ALLOCATORS: [(&str, &[&str], &str); 4] = [
    ("malloc", STDLIB, "void *malloc(__SIZE_TYPE__);"),
    ("calloc", STDLIB, "void *calloc(__SIZE_TYPE__, __SIZE_TYPE__);"),
    ("realloc", STDLIB, "void *realloc(void *, __SIZE_TYPE__);"),
    ("strdup", &["string.h", "memory.h"], "char *strdup(const char *);"),
];

/// A counterexample as a C file that, compiled with the program, makes it fail natively.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportedTest {
    pub text: String,
    /// For a POSIX shell, as in the heading. The last runs the program.
    pub commands: Vec<String>,
    /// The heading's sentences on why the commands may not show the failure.
    pub caveats: Vec<String>,
}

/// The files of a native build, as the commands are to name them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NativeBuild {
    pub program_file: String,
    /// Those that are linked with it.
    pub other_files: Vec<String>,
    pub test_file: String,
    pub standard: Option<Standard>,
    /// The text of the program's file, then of its own headers and the other files. `None` if the program is IR.
    pub source: Option<String>,
    /// As for `-D`.
    pub defines: Vec<String>,
    /// As for `-I`.
    pub include_folders: Vec<String>,
}

impl Default for NativeBuild {
    fn default() -> Self {
        Self {
            program_file: "program.c".into(),
            other_files: Vec::new(),
            test_file: "test.c".into(),
            standard: None,
            source: Some(String::new()),
            defines: Vec::new(),
            include_folders: Vec::new(),
        }
    }
}

impl NativeBuild {
    pub(crate) fn is_ir(&self) -> bool {
        self.source.is_none()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        [&self.program_file].into_iter().chain(&self.other_files).map(String::as_str)
    }

    pub(crate) fn is_in_dialect(&self) -> bool {
        let lacks_declarations = self.files().any(crate::source::is_cxx) && self.text().contains("__CPROVER_");
        lacks_declarations
            || self.text().contains("__CPROVER_overflow")
            || self.text().contains(super::dialect::ASYNC)
            || dialect::reword(self.text(), false).is_some()
    }

    fn text(&self) -> &str {
        self.source.as_deref().unwrap_or_default()
    }

    /// The paths and texts of the headers that the program includes and no system has.
    pub(crate) fn harness_headers(&self) -> Vec<(&'static str, &'static str)> {
        let mut found: Vec<(&str, &str)> = Vec::new();
        for path in HARNESS_HEADERS {
            let includes = |text: &str| text.lines().any(|line| line.contains("include") && line.contains(path));
            if includes(self.text()) || found.iter().any(|(_, text)| includes(text)) {
                found.extend(C_HEADERS.iter().find(|header| header.0 == path));
            }
        }
        found
    }

    /// Those of Unspool's that the program names, and the user's, each as `NAME[=VALUE]`.
    pub(crate) fn macros(&self) -> Vec<&str> {
        let ours = MACROS.split(' ').map(|flag| &flag[2..]);
        let named = ours.filter(|define| define.split('=').next().is_some_and(|name| self.text().contains(name)));
        let given = self.defines.iter().map(|define| define.trim()).filter(|define| !define.is_empty());
        named.chain(given.filter(|_| !self.is_ir())).collect()
    }

    /// What Unspool has read before the program, if that is a `.i` file.
    pub(crate) fn preprocessed_header(&self) -> Option<&'static str> {
        let header = C_HEADERS.iter().find(|(path, _)| *path == "unspool/preprocessed.h")?;
        self.program_file.ends_with(".i").then_some(header.1)
    }

    /// Those that compilers define and Unspool does not, if the program names them.
    pub(crate) fn unwanted_macros(&self) -> impl Iterator<Item = &'static str> {
        ["linux", "unix", "i386"].into_iter().filter(|name| self.words().any(|word| word == *name))
    }

    /// The inputs that the program calls with no declaration and whose types a compiler would guess wrong, with those.
    pub(crate) fn undeclared_inputs(&self) -> impl Iterator<Item = (&str, String)> {
        let names = self.words().filter(|word| is_harness_function(word)).unique().filter(|name| !self.declares(name));
        names.filter_map(|name| Some((name, undeclared::type_of(name).filter(|ty| ty != "int")?)))
    }

    /// The prototypes of the allocators that the program calls with none. Under `-fno-builtin` they would return `int`.
    pub(crate) fn undeclared_allocators(&self) -> impl Iterator<Item = &'static str> {
        let lacks = |name: &str, headers: &[&str]| {
            self.words().any(|word| word == name)
                && !self.declares(name)
                && !headers.iter().any(|header| self.text().contains(header))
        };
        ALLOCATORS.into_iter().filter(move |(name, headers, _)| lacks(name, headers)).map(|(.., prototype)| prototype)
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.text().split(|it: char| !it.is_alphanumeric() && it != '_')
    }

    fn declares(&self, function: &str) -> bool {
        let text = self.text();
        text.match_indices(function).any(|(at, _)| {
            let statement = text[..at].rsplit([';', '{', '}', '\n']).next().unwrap_or_default();
            statement.ends_with([' ', '\t', '*', ','])
                && starts_declaration(statement)
                && text[at + function.len()..].trim_start().starts_with('(')
        })
    }
}

/// Whether a compiler may put its own in the place of a function of this name.
pub(crate) fn is_library_function(name: &str) -> bool {
    let spellings = [format!(" {name}("), format!("*{name}("), format!(" {name}##s(")];
    let mut standard = C_HEADERS.iter().filter(|(path, _)| !HARNESS_HEADERS.contains(path) && !path.contains('/'));
    standard.any(|(_, text)| spellings.iter().any(|it| text.contains(it)))
}

/// Whether a name that follows this text is being declared.
fn starts_declaration(text: &str) -> bool {
    let words =
        ["extern", "void", "_Bool", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"];
    let first = text.split([' ', '\t', '*']).find(|word| !word.is_empty()).unwrap_or_default();
    let is_closed = |open, close| text.matches(open).count() == text.matches(close).count();
    (words.contains(&first) || first.ends_with("_t"))
        && !text.contains('=')
        && is_closed('(', ')')
        && is_closed('[', ']')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_is_told_from_a_call() {
        let type_in = |source: &str| {
            let build = NativeBuild { source: Some(source.into()), ..NativeBuild::default() };
            build.undeclared_inputs().next().map(|(_, ty)| ty)
        };
        for declared in ["int nondet_uint();", "extern uint8_t f(), *nondet_uint ();", "{ char nondet_uint(); }"] {
            assert_eq!(type_in(declared), None, "{declared}");
        }
        for called in ["int n = nondet_uint();", "int a[nondet_uint()];", "return n * nondet_uint();"] {
            assert_eq!(type_in(called).as_deref(), Some("unsigned int"), "{called}");
        }
    }
}
