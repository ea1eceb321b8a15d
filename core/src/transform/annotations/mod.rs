//! Puts invariants and contracts where they run. Clang has compiled each where it was written: see `c/annotations.rs`.
//!
//! One whose check is off is left where nothing reaches it.

mod contracts;
mod loops;

use crate::ir::{Builder, Function, FunctionId, InstructionId, Module, Operand, Operation};
use crate::options::Checks;

/// In a contract, this comes before the call of the function that it is about.
pub(super) const CONTRACT_CALL: &str = "__unspool_contract_call";
pub(super) const ASSIGNS: &str = "__unspool_assigns";
pub(super) const BEGIN_ASSIGNS: &str = "__unspool_assigns_begin";
const CLAUSE: &str = "__unspool_clause";

/// The error names an annotation that stands where it means nothing.
pub(crate) fn lower(module: Module, checks: Checks) -> Result<Module, String> {
    if [CLAUSE, CONTRACT_CALL].iter().all(|name| module.function_named(name).is_none()) {
        return Ok(module);
    }
    let mut builder = Builder::new(&module);
    contracts::attach(&mut builder, &module, checks)?;
    for function in (0..module.functions.len()).map(FunctionId::new) {
        loops::move_clauses(&mut builder, &module, function, checks)?;
    }
    Ok(builder.finish().0)
}

pub(super) fn calls_of<'a>(
    module: &'a Module,
    function: &'a Function,
    name: &'a str,
) -> impl Iterator<Item = InstructionId> {
    function.instructions().filter(move |&id| module.callee_name(&module.instructions[id].operation) == name)
}

pub(super) fn arguments(module: &Module, call: InstructionId) -> Vec<Operand> {
    module.instructions[call].operation.operands()[1..].into()
}

/// The call that a contract is about.
pub(super) fn subject_call(module: &Module, contract: &Function) -> Option<(InstructionId, FunctionId)> {
    let marker = calls_of(module, contract, CONTRACT_CALL).next()?;
    contract.instructions().filter(|&id| id > marker).find_map(|id| {
        let Operation::Call(call) = &module.instructions[id].operation else { return None };
        Some((id, module.direct_callee(call.callee).filter(|&it| !module.functions[it].name.starts_with("llvm."))?))
    })
}

/// As in "line 7".
fn line_of(module: &Module, id: InstructionId) -> String {
    let instruction = &module.instructions[id];
    match instruction.location.map(|location| &module.debug.locations[location]) {
        Some(at) if !module.debug.project.is_empty() => {
            format!("line {} of {}", at.line, module.debug.file_of(at).name)
        }
        Some(at) => format!("line {}", at.line),
        None => format!("line {}", instruction.span.line),
    }
}

/// Lets a range be written until the current `assigns` ends.
fn allow(builder: &mut Builder, pointer: Operand, size: u64) {
    let size = builder.integer(builder.pointer_width(), size.into());
    builder.call_named(ASSIGNS, None, &[pointer, size]);
}
