//! Whether the live locals fit the stack.

use super::machine::{Flow, Machine};
use super::memory::{Kind, Life, ObjectId};
use super::names::bytes;
use crate::ir::RegisterId;
use crate::options::CheckKind;

impl Machine<'_> {
    /// The stack ends only where the inputs say that it may, so that a bug that needs no small stack can be shown.
    pub fn check_stack(&mut self, alloca: RegisterId) -> Flow {
        if !self.is_on(CheckKind::StackOverflow) || self.in_library() || !self.is_mishap_chosen() {
            return Ok(());
        }
        let used: u128 = (self.state.frames().filter(|frame| !self.module.functions[frame.function].library))
            .flat_map(|frame| frame.locals.iter().map(|&(id, _)| self.beyond_frame(id)).chain([frame.reserved]))
            .map(u128::from)
            .sum();
        let limit = self.options.stack_size.0;
        if used <= limit.into() {
            return Ok(());
        }
        let function = self.state.frame.function;
        let variable =
            self.names.variable(&Kind::Local(function, alloca)).map(|it| format!("`{}` does not fit: ", it.name));
        let detail = format!(
            "{}the live locals come to {used} bytes, and the stack holds {}",
            variable.unwrap_or_default(),
            bytes(limit)
        );
        self.fail(CheckKind::StackOverflow, detail)
    }

    fn beyond_frame(&self, id: ObjectId) -> u64 {
        let object = &self.state.memory[id];
        let (Kind::Local(function, register), Life::Alive) = (&object.kind, object.life) else { return 0 };
        let analysis = self.program.analysis(*function);
        let definition = self.module.functions[*function].registers[*register].definition;
        let is_counted = definition.is_none_or(|id| analysis.is_in_frame(self.module, id));
        if is_counted || analysis.promotable.contains(register) { 0 } else { object.size }
    }
}
