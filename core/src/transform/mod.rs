//! Transformations: each makes a new program from a linked one, through `ir::Builder`, with a way back.

pub(crate) mod witness;

use crate::analysis::Program;
use crate::ir::{Builder, Derivation};

pub(crate) struct Transformed {
    pub program: Program,
    pub derivation: Derivation,
}

impl Transformed {
    /// `builder` has worked on the module of `original`.
    fn new(original: &Program, builder: Builder) -> Self {
        let (module, derivation) = builder.finish();
        Self { program: original.with_module(module), derivation }
    }
}
