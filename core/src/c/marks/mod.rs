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

pub(super) use insertions::HIDDEN_INTRINSIC;

use super::Diagnostic;
use crate::ir;
use body::Body;
use insertions::Insertions;
use source::Sources;

pub(super) struct Program<'a> {
    pub file: &'a str,
    pub read: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    pub starts_at_main: bool,
    pub checks_undefined: bool,
    pub will_be_optimised: bool,
}

/// `None` if there is nothing to add, or if the text cannot be read, which the checker will report.
pub(super) fn add(text: &str, program: &Program, diagnostics: &mut [Diagnostic]) -> Option<String> {
    let signs = ["!DILexicalBlock(", "DW_TAG_const_type", "ptr %retval, align", "* %retval, align", " sret(", "vla"];
    let declarations = ["\ndeclare i32 @", "\ndeclare i64 @"];
    if diagnostics.is_empty() && !signs.iter().chain(&declarations).any(|sign| text.contains(sign)) {
        return None;
    }
    let module = ir::parse(text, &()).ok()?;
    let bodies = Body::all(&module);
    let sources = Sources::new(program);
    let mut insertions = Insertions::new(text, &module, program.will_be_optimised);
    for body in &bodies {
        // First, so that what else is put in the same place finds the locals alive.
        blocks::mark(body, &sources, &mut insertions);
        constants::mark(body, &sources, &mut insertions);
        choices::mark(body, &sources, &mut insertions);
        variable_arrays::mark(body, program.checks_undefined, &mut insertions);
    }
    results::mark(&module, &bodies, &mut insertions);
    signs::mark(&module, &sources.get(program.file), &mut insertions);
    warnings::mark(&module, program, &sources, diagnostics, &mut insertions);
    insertions.apply()
}
