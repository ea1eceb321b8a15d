//! A heap block takes its name and type from the first typed pointer that holds it.

use super::machine::Machine;
use super::memory::{Kind, ObjectId};
use super::source_types::CType;
use super::value::Scalar;
use crate::ir::{self, Operand, Variable};

impl Machine<'_> {
    pub fn name_block(&mut self, pointer: &Scalar, (holder, offset): (ObjectId, u64)) {
        let Some(block) = self.unnamed_block(pointer) else { return };
        let (debug, size) = (&self.module.debug, Some(u64::from(self.module.types.pointer_width() / 8)));
        let part = self.names.part(&self.state.memory[holder], offset, true).narrowed(debug, size);
        self.give_holder(block, &part.spell(), part.exact_type(debug, size));
    }

    /// Optimised code keeps the pointer in a register.
    pub fn name_block_after(&mut self, pointer: &Scalar, variable: &Variable) {
        if let Some(block) = self.unnamed_block(pointer) {
            self.give_holder(block, &variable.name, variable.ty.map(CType::from));
        }
    }

    /// For the result of the current call.
    pub fn name_block_in_result(&mut self, result: &[Scalar]) {
        let ([pointer], Some(register)) = (result, self.instruction().result) else { return };
        let module = self.module;
        let bindings =
            self.unnamed_block(pointer).map_or(&[][..], |_| &module.functions[self.state.frame.function].bindings);
        for binding in
            bindings.iter().filter(|it| matches!(it.place, ir::Place::Value(it) if it == Operand::Register(register)))
        {
            self.name_block_after(pointer, &module.debug.variables[binding.variable]);
        }
    }

    fn unnamed_block(&self, pointer: &Scalar) -> Option<ObjectId> {
        let memory = &self.state.memory;
        let block = pointer.object().filter(|&block| matches!(memory[block].kind, Kind::Heap { holder: None, .. }))?;
        (memory.offset(block, pointer) == 0).then_some(block)
    }

    fn give_holder(&mut self, block: ObjectId, name: &str, ty: Option<CType>) {
        if let Some(pointee) = ty.and_then(|ty| ty.pointee(&self.module.debug))
            && let Kind::Heap { holder, .. } = &mut self.state.memory[block].kind
        {
            *holder = Some((name.into(), pointee));
        }
    }
}
