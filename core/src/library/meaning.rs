//! What can stand behind a function that the program names.

use super::Builtin;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Meaning {
    Builtin(Builtin),
    /// An input whose name promises a range, whatever type it was declared with.
    InputIn(Range<i64>),
    /// A failed assertion, and which argument is its text.
    Failure {
        message: Option<usize>,
    },
    /// A Rust panic; its first argument may be a text with no terminator.
    Panic,
    /// By its name in the catalogue.
    Model(String),
    /// An intrinsic that is no builtin, by its name after `llvm.`.
    Expanded(String),
    Formatted {
        family: Family,
        has_stream: bool,
        /// `_FORTIFY_SOURCE` passes a flag before the format.
        has_flag: bool,
    },
    Alloca,
    /// By its name after `__ubsan_handle_`.
    SanitizerHandler(String),
    SanitizerTrap,
}

impl Meaning {
    pub fn unsupported(construct: String) -> Self {
        Self::Builtin(Builtin::Unsupported(construct))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Print,
    Scan,
}
