//! Whether the live locals fit the stack.

use super::here::Here;
use super::memory::{Kind, Life, Memory};
use super::names::bytes;
use super::outcome::{Flow, fail};
use super::value::ObjectId;
use crate::ir::RegisterId;
use crate::options::CheckKind;

/// `alloca` is the latest of them.
pub(super) fn check_stack_size(here: Here, memory: &Memory, alloca: RegisterId) -> Flow {
    let used: u128 = (here.stack.frames().filter(|frame| !here.module().functions[frame.function].library))
        .flat_map(|frame| frame.locals.iter().map(|&(id, _)| beyond_frame(here, memory, id)).chain([frame.reserved]))
        .map(u128::from)
        .sum();
    let limit = here.code.options.stack_size.0;
    if used <= limit.into() {
        return Ok(());
    }
    let function = here.frame().function;
    let variable =
        here.code.names.variable(&Kind::Local(function, alloca)).map(|it| format!("`{}` does not fit: ", it.name));
    let detail = format!(
        "{}the live locals come to {used} bytes, and the stack holds {}",
        variable.unwrap_or_default(),
        bytes(limit)
    );
    fail(CheckKind::StackOverflow, detail)
}

fn beyond_frame(here: Here, memory: &Memory, id: ObjectId) -> u64 {
    let object = &memory[id];
    let (Kind::Local(function, register), Life::Alive) = (&object.kind, object.life) else { return 0 };
    let analysis = here.code.program.analysis(*function);
    let definition = here.module().functions[*function].registers[*register].definition;
    let is_counted = definition.is_none_or(|id| analysis.is_in_frame(here.module(), id));
    if is_counted || analysis.promotable.contains(register) { 0 } else { object.size }
}
