//! Clang's messages, read from its standard error.

use crate::library::is_harness_function;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    /// Belongs to the message before it.
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// As clang was given it. Empty for a message about no place, whose line is 0.
    pub file: String,
    pub line: u32,
    /// In bytes from 1.
    pub column: u32,
    /// The columns of that line to mark; empty if clang names only a point.
    pub columns: Range<u32>,
    pub message: String,
    /// It warns of a fault, and the IR fails a check if its place is reached.
    #[serde(default)]
    pub checked: bool,
}

const SEVERITIES: [(&str, Severity); 4] = [
    ("fatal error: ", Severity::Error),
    ("error: ", Severity::Error),
    ("warning: ", Severity::Warning),
    ("note: ", Severity::Note),
];

impl Diagnostic {
    /// One of our own, about no place.
    pub(super) fn error(message: String) -> Self {
        Self {
            severity: Severity::Error,
            file: String::new(),
            line: 0,
            column: 0,
            columns: 0..0,
            message,
            checked: false,
        }
    }

    pub(super) fn parse_all(stderr: &str) -> Vec<Self> {
        stderr.lines().filter_map(Self::parse).collect()
    }

    /// Each message with its notes.
    pub fn groups(all: &[Self]) -> impl Iterator<Item = &[Self]> {
        all.chunk_by(|_, next| next.severity == Severity::Note)
    }

    /// Leaves out that `assert`, `assume` or an input is not declared, and that a sound constant has been folded.
    pub(super) fn without_noise(all: &[Self]) -> Vec<Self> {
        let is_noise = |first: &Self| {
            first.severity == Severity::Warning && first.undeclared_harness().is_some()
                || first.message.contains("; folding it to a constant") && !first.checked
        };
        Self::groups(all).filter(|group| !is_noise(&group[0])).flatten().cloned().collect()
    }

    /// Reads `FILE:LINE:COLUMN:{RANGE}...: SEVERITY: MESSAGE`, where all before the severity may be missing.
    fn parse(text: &str) -> Option<Self> {
        let mut starts = std::iter::once(0).chain(text.match_indices(": ").map(|(at, _)| at + 2));
        let (place, severity, message) = starts.find_map(|at| {
            let (label, severity) = SEVERITIES.into_iter().find(|(label, _)| text[at..].starts_with(label))?;
            Some((text[..at].trim_end_matches([':', ' ']), severity, &text[at + label.len()..]))
        })?;
        let (place, ranges) = place.strip_suffix('}').and_then(|place| place.rsplit_once(":{")).unwrap_or((place, ""));
        let located = place.rsplit_once(':').and_then(|(rest, column)| {
            let (file, line) = rest.rsplit_once(':')?;
            Some((file, line.parse().ok()?, column.parse().ok()?))
        });
        let (file, line, column) = located.unwrap_or(("", 0, 0));

        let numbers: Vec<u32> = ranges.split([':', '-', '{', '}']).filter_map(|number| number.parse().ok()).collect();
        let on_line = numbers.chunks_exact(4).filter(|range| range[0] == line && range[2] == line);
        let columns = on_line.fold(column..column, |all, range| all.start.min(range[1])..all.end.max(range[3]));
        Some(Self { severity, file: file.into(), line, column, columns, message: message.into(), checked: false })
    }

    /// The name of the assertion, assumption or input that this says has no declaration.
    pub(super) fn undeclared_harness(&self) -> Option<&str> {
        let name = self.message.strip_suffix("[-Wimplicit-function-declaration]")?.split('\'').nth(1)?;
        is_harness_function(name).then_some(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_places_and_ranges_and_drops_noise() {
        let stderr = "In file included from a.c:1:
C:\\my files\\b.h:6:23:{6:21-6:22}{6:26-6:28}{7:1-9:2}: warning: odd: error: shift [-Wshift]
a.c:3:3: warning: call to undeclared function 'assume'; ISO C99 [-Wimplicit-function-declaration]
a.c:1:1: note: about assume
a.c:4:3: warning: call to undeclared function 'asume'; ISO C99 [-Wimplicit-function-declaration]
a.c:9:10: fatal error: 'x.h' file not found
clang: error: no input files
2 errors generated.";
        let shown: Vec<String> = Diagnostic::without_noise(&Diagnostic::parse_all(stderr))
            .iter()
            .map(|it| {
                format!("{} {} {}:{} {:?} {:.17}", it.severity, it.file, it.line, it.column, it.columns, it.message)
            })
            .collect();
        let expected = [
            "warning C:\\my files\\b.h 6:23 21..28 odd: error: shift",
            "warning a.c 4:3 3..3 call to undeclare",
            "error a.c 9:10 10..10 'x.h' file not fo",
            "error  0:0 0..0 no input files",
        ];
        assert_eq!(shown, expected);
    }
}
