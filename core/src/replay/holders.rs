//! A heap block takes its name and type from the first typed pointer that holds it.

use super::here::Here;
use super::memory::{Kind, Memory, Place};
use super::names::Names;
use super::source_types::CType;
use super::value::{ObjectId, Scalar};
use crate::ir::{self, DebugInfo, Operand, Variable};

pub(super) fn name_block(names: &Names, memory: &mut Memory, pointer: &Scalar, (holder, offset): Place) {
    let Some(block) = unnamed_block(memory, pointer) else { return };
    let (debug, size) = (&names.module.debug, Some(u64::from(names.module.types.pointer_width() / 8)));
    let part = names.part(&memory[holder], offset, true).narrowed(debug, size);
    give_holder(debug, memory, block, &part.spell(), part.exact_type(debug, size));
}

/// Optimised code keeps the pointer in a register.
pub(super) fn name_block_after(debug: &DebugInfo, memory: &mut Memory, pointer: &Scalar, variable: &Variable) {
    if let Some(block) = unnamed_block(memory, pointer) {
        give_holder(debug, memory, block, &variable.name, variable.ty.map(CType::from));
    }
}

/// For the result of the current call.
pub(super) fn name_block_in_result(here: Here, memory: &mut Memory, result: &[Scalar]) {
    let ([pointer], Some(register)) = (result, here.instruction().result) else { return };
    let module = here.module();
    let bindings =
        unnamed_block(memory, pointer).map_or(&[][..], |_| &module.functions[here.frame().function].bindings);
    for binding in
        bindings.iter().filter(|it| matches!(it.place, ir::Place::Value(it) if it == Operand::Register(register)))
    {
        name_block_after(&module.debug, memory, pointer, &module.debug.variables[binding.variable]);
    }
}

fn unnamed_block(memory: &Memory, pointer: &Scalar) -> Option<ObjectId> {
    let block = pointer.object().filter(|&block| matches!(memory[block].kind, Kind::Heap { holder: None, .. }))?;
    (memory.offset(block, pointer) == 0).then_some(block)
}

fn give_holder(debug: &DebugInfo, memory: &mut Memory, block: ObjectId, name: &str, ty: Option<CType>) {
    if let Some(pointee) = ty.and_then(|ty| ty.pointee(debug))
        && let Kind::Heap { holder, .. } = &mut memory[block].kind
    {
        *holder = Some((name.into(), pointee));
    }
}
