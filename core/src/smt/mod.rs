//! Formulas as input: SMT-LIB scripts over bit-vectors, arrays and uninterpreted functions become ILR terms.
//!
//! `commands` and `elaborate` make the terms as `written`. For each `question`, the `quantifiers` and `definitions` are
//! taken out, `reduce` leaves what the rewriter takes, and `model` leads from the solver's answer back to the script.

mod commands;
mod contents;
mod definitions;
mod elaborate;
mod families;
mod model;
mod operators;
mod quantifiers;
mod question;
mod reads;
mod reduce;
mod scope;
mod sort_names;
mod sorts;
mod spelling;
mod syntax;
mod written;

pub(crate) use commands::Query;
pub(crate) use question::{Question, Script, Solution};

use crate::host::Interrupt;
use crate::ir::ParseError;

pub(crate) enum Problem {
    Malformed(ParseError),
    Unsupported(Unsupported),
    Interrupted(Interrupt),
}

#[derive(Clone)]
pub(crate) struct Unsupported {
    pub line: u32,
    pub construct: String,
}

impl From<ParseError> for Problem {
    fn from(error: ParseError) -> Self {
        Self::Malformed(error)
    }
}

impl From<Interrupt> for Problem {
    fn from(interrupt: Interrupt) -> Self {
        Self::Interrupted(interrupt)
    }
}
