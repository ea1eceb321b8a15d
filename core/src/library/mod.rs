//! What surrounds the user's module: start-up code, the harness spellings, and models of the C library.
//!
//! Models are written in LLVM text and linked in, so the encoder and the replay only need to know the builtins.

mod builtin;

pub(crate) use builtin::*;

use crate::ir::{FunctionId, Module};
use crate::options::{Options, PoisonMode};
use crate::passes::Analysis;
use std::cell::OnceCell;

/// A module with its library linked in, ready to be encoded or run.
#[derive(Debug)]
pub(crate) struct Program {
    pub module: Module,
    /// Library code with no parameters: runs constructors, calls the entry with arbitrary arguments, then exits.
    pub start: FunctionId,
    pub entry: FunctionId,
    pub poison: PoisonMode,
    /// Whether `unsigned-overflow` is left to the sanitizer calls in the module, as it is for C.
    pub unsigned_overflow_instrumented: bool,
    builtins: Vec<Option<Builtin>>,
    analyses: Vec<OnceCell<Analysis>>,
}

/// Why no entry function could be chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NoEntry {
    pub message: String,
    /// The functions with a body.
    pub candidates: Vec<String>,
}

impl Program {
    pub fn link(_module: Module, _options: &Options) -> Result<Self, NoEntry> {
        todo!()
    }

    /// What calling the function does; `None` means running its body. Every function without one is a builtin.
    pub fn builtin(&self, function: FunctionId) -> Option<&Builtin> {
        self.builtins[function.index()].as_ref()
    }

    pub fn analysis(&self, function: FunctionId) -> &Analysis {
        self.analyses[function.index()].get_or_init(|| Analysis::of(&self.module, function))
    }
}
