//! What a file is written in.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    /// Or C++, which the name of the file tells.
    #[default]
    C,
    Ir,
    Smt,
}

impl Language {
    pub fn extension(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Ir => "ll",
            Self::Smt => "smt2",
        }
    }

    pub fn of_extension(extension: &str) -> Option<Self> {
        Some(match &*extension.to_ascii_lowercase() {
            "c" | "i" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" => Self::C,
            "ll" => Self::Ir,
            "smt2" => Self::Smt,
            _ => return None,
        })
    }

    /// By lines that only one of them can begin with.
    pub fn guess(source: &str) -> Option<Self> {
        source.lines().find_map(|line| {
            let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
            let indented = |starts: &[&str]| starts.iter().any(|start| line.trim_start().starts_with(start));
            if indented(&[
                "; ModuleID",
                "; Function Attrs",
                "source_filename =",
                "target triple",
                "target datalayout",
                "```llvm",
            ]) || indented(&["define ", "declare "]) && line.contains('@')
                || starts(&["@", "%", "$"]) && line.contains(" = ")
            {
                Some(Self::Ir)
            } else if starts(&["(set-", "(declare-", "(define-", "(assert ", "(push"]) {
                Some(Self::Smt)
            } else {
                starts(&["#include", "#define", "//", "/*", "int ", "void ", "unsigned "]).then_some(Self::C)
            }
        })
    }
}

fn has_extension(file: &str, extensions: &[&str]) -> bool {
    file.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

pub fn is_cxx(file: &str) -> bool {
    has_extension(file, &["cc", "cpp", "cxx", "hh", "hpp"])
}

/// Among several files, such a one is only ever included.
pub fn is_header(file: &str) -> bool {
    has_extension(file, &["h", "hh", "hpp", "inc", "def"])
}
