//! Where an instruction stands, in the source and in the IR.

use crate::arrange::Arrange;
use crate::ir::{InstructionId, LocationId, Module};
use crate::source::{FileId, Position};

/// For code that was inlined from a header, the place of the call.
pub(super) fn position(module: &Module, instruction: InstructionId) -> Option<Position> {
    let instruction = &module.instructions[instruction];
    module.debug.in_ir_file(instruction.span).map(|(_, at)| at).or_else(|| located(module, instruction.location))
}

pub(super) fn located(module: &Module, location: Option<LocationId>) -> Option<Position> {
    let debug = &module.debug;
    let first = location.map(|id| &debug.locations[id]);
    std::iter::successors(first, |location| location.inlined_at.map(|id| &debug.locations[id]))
        .take(debug.locations.len())
        .find_map(|location| debug.position(location))
}

/// `None` in library code.
pub(super) fn ir_line(module: &Module, instruction: InstructionId) -> Option<u32> {
    Some(module.instructions[instruction].span).filter(|span| span.file != FileId::LIBRARY).map(|span| span.line)
}

pub(super) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.arrange();
    items.dedup();
    items
}
