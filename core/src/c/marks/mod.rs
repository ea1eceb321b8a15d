//! Writes into clang's unoptimised IR what C forbids and that IR does not show, so that the checker need not know C.
//!
//! Each part reads the parsed module and asks for insertions. What is there keeps its name.

mod blocks;
mod body;
mod choices;
mod constants;
mod insertions;
mod results;
mod signs;
mod source;
mod variable_arrays;
mod warnings;

use super::Diagnostic;
use crate::ir::{Builder, FunctionId, Module};
use body::Body;
use insertions::{DISGUISE, Insertions};
use source::Sources;
pub(super) use source::token_length;

pub(super) struct Program<'a> {
    pub file: &'a str,
    pub read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    pub starts_at_main: bool,
    pub checks_undefined: bool,
    pub will_be_optimised: bool,
}

/// `None` if there is nothing to add.
pub(super) fn add(module: &Module, program: &Program, diagnostics: &mut [Diagnostic]) -> Option<Module> {
    let bodies = Body::all(module);
    let sources = Sources::new(program);
    let mut insertions = Insertions::new(module, program.will_be_optimised);
    // C++ has other rules, and temporaries that these would take for locals.
    let is_c = !crate::source::is_cxx(program.file);
    for body in bodies.iter().filter(|_| is_c) {
        // First, so that what else is put in the same place finds the locals alive.
        blocks::mark(body, &sources, &mut insertions);
        constants::mark(body, &sources, &mut insertions);
        choices::mark(body, &sources, &mut insertions);
        variable_arrays::mark(body, program.checks_undefined, &mut insertions);
    }
    if is_c {
        results::mark(module, &bodies, &mut insertions);
    }
    signs::mark(module, &sources.get(program.file), &mut insertions);
    warnings::mark(module, program, &sources, diagnostics, &mut insertions);
    insertions.finish()
}

/// Takes out what only served to hold the optimiser back. An access through null is a fault all the same.
pub(super) fn after_optimiser(module: &Module) -> Module {
    let mut builder = Builder::new(module);
    builder.drop_attribute("null_pointer_is_valid");
    for (id, function) in (0..).map(FunctionId).zip(&module.functions) {
        if let Some(name) = function.name.strip_prefix(DISGUISE).filter(|name| name.starts_with("llvm.")) {
            builder.rename(id, name.into());
        }
    }
    builder.finish().0
}
