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
        medium: Medium,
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

/// What the arguments before a format name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Medium {
    /// Nothing: it is standard input or output.
    Standard,
    Stream,
    Text,
    /// An array and its size.
    SizedText,
}

impl Medium {
    /// What stands before `printf` or `scanf`. It has a letter for each argument.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Standard => "",
            Self::Stream => "f",
            Self::Text => "s",
            Self::SizedText => "sn",
        }
    }
}
