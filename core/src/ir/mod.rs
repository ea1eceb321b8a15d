//! A typed, validated module with source spans, data layout and debug info; its parser, builder and printer.

mod atomic;
mod builder;
mod debug;
mod derivation;
mod instruction;
mod layout;
mod module;
mod parser;
mod printer;
mod project;
mod references;
mod removal;
mod round_trip;
#[cfg(test)]
mod tests;
mod types;
mod wording;

pub(crate) use atomic::*;
pub(crate) use builder::Builder;
pub(crate) use debug::*;
pub(crate) use derivation::Derivation;
pub(crate) use instruction::*;
pub(crate) use module::*;
pub(crate) use printer::{Line, Subject, print, text_of};
pub(crate) use project::{resolve_symbols, without_file_suffix};
pub(crate) use references::*;
pub use round_trip::check_round_trip;
pub(crate) use types::*;
use wording::{Phrase, Wording};

use crate::host::Host;
use crate::options::Target;
use crate::source::{FileId, Part, with_plain_line_ends};
use serde::{Deserialize, Serialize};

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
#[non_exhaustive]
pub struct ParseError {
    pub message: String,
    #[serde(default, skip_serializing_if = "FileId::is_first")]
    pub file: FileId,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// The bytes to mark, in the text with plain line ends.
    pub span: std::ops::Range<usize>,
}

impl ParseError {
    pub(crate) fn new(text: &str, span: std::ops::Range<usize>, message: impl Into<String>) -> Self {
        let before = text[..text.floor_char_boundary(span.start)].trim_start_matches('\u{feff}');
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            message: message.into(),
            file: FileId::FIRST,
            line: before.matches('\n').count() as u32 + 1,
            column: before[line_start..].chars().count() as u32 + 1,
            span,
        }
    }
}

/// Parses and validates a whole module. If the host asks to stop, that is the error.
pub(crate) fn parse(text: &str, host: &dyn Host) -> Result<Module, ParseError> {
    parse_for(Target::default(), text, host)
}

/// The same, where a text with no data layout and no triple is for this target. The files of a project share no symbol
/// until `resolve_symbols` has run.
pub(crate) fn parse_for(target: Target, text: &str, host: &dyn Host) -> Result<Module, ParseError> {
    let (mut module, text) = (Module::default(), &*with_plain_line_ends(text));
    match Part::all_of(text) {
        parts if parts.is_empty() => parser::read_into(&mut module, FileId::FIRST, text, &[], target, host)?,
        parts => project::read_parts(&mut module, text, parts, target, host)?,
    }
    Ok(module)
}

/// For a module that is to be edited and printed: it keeps its wording, so that nothing is lost.
pub(crate) fn parse_to_edit(text: &str) -> Result<Module, ParseError> {
    let mut module = Module { wording: Some(Wording::default()), ..Module::default() };
    parser::read_into(&mut module, FileId::FIRST, text, &[], Target::default(), &())?;
    Ok(module)
}

/// Adds the globals and functions of `text` to `module`, marked `library`. Its names are its own, so they never clash
/// with the module's, and it reaches a symbol of the module only under a name that `imports` gives to that.
pub(crate) fn parse_library(module: &mut Module, text: &str, imports: &[(String, Import)]) -> Result<(), ParseError> {
    parser::read_into(module, FileId::LIBRARY, text, imports, Target::default(), &())
}
