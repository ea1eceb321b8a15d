//! Transformations, through `ir::Builder`. `annotations` and `jumps` come before linking; the others make a new program
//! from a linked one, with a way back.

pub(crate) mod annotations;
pub(crate) mod induction;
pub(crate) mod jumps;
pub(crate) mod loosening;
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
