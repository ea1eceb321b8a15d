//! Where an instruction stands, in the source and in the IR.

use crate::arrange::Arrange;
use crate::ir::{InstructionId, LocationId, Module};
use serde::{Deserialize, Serialize};

/// A place in the program's own source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    /// In bytes from 1; 0 stands for the whole line.
    pub column: u32,
}

/// For code that was inlined from a header, the place of the call.
pub(super) fn position(module: &Module, instruction: InstructionId) -> Option<Position> {
    located(module, module.instructions[instruction].location)
}

pub(super) fn located(module: &Module, location: Option<LocationId>) -> Option<Position> {
    let debug = &module.debug;
    let first = location.map(|id| &debug.locations[id]);
    std::iter::successors(first, |location| location.inlined_at.map(|id| &debug.locations[id]))
        .take(debug.locations.len())
        .find(|location| debug.scopes[location.scope].file == 0 && location.line > 0)
        .map(|location| Position { line: location.line, column: location.column })
}

/// `None` in library code.
pub(super) fn ir_line(module: &Module, instruction: InstructionId) -> Option<u32> {
    let instruction = &module.instructions[instruction];
    (!module.functions[instruction.function].library).then_some(instruction.span.line)
}

pub(super) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.arrange();
    items.dedup();
    items
}
