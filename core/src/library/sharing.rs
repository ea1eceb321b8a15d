//! What the globals may hold when two functions are compared, and which of them a pointer input may reach.

use super::uses::{address_taken, definition, direct_call};
use crate::ir::{ConstantKind, FunctionId, GlobalId, Module, Operand, Operation};

#[derive(Default)]
pub(super) struct Sharing {
    pub targets: Vec<GlobalId>,
    pub unchanged: Vec<GlobalId>,
    pub arbitrary: Vec<GlobalId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    None,
    Read,
    Written,
    /// Its address goes where it is not followed.
    Escapes,
}

/// A module of C `is_whole`: no other file changes its variables.
pub(super) fn of_globals(module: &Module, pair: [FunctionId; 2], is_whole: bool) -> Sharing {
    let mut sharing = Sharing::default();
    let near = uses(module, &reachable(module, pair));
    let uses = uses(module, &vec![true; module.functions.len()]);
    for ((id, global), usage) in (0..).map(GlobalId).zip(&module.globals).zip(uses) {
        let is_hidden = global.linkage.is_local() && usage < Use::Escapes;
        let keeps_value = global.initialiser.is_some() && usage < Use::Written && (is_whole || is_hidden);
        match near[id.index()] {
            Use::None => {}
            _ if global.name.starts_with('.') && global.constant => {}
            _ if global.constant => sharing.targets.extend((!is_hidden && !is_whole).then_some(id)),
            _ if keeps_value => sharing.unchanged.push(id),
            _ => {
                sharing.arbitrary.push(id);
                sharing.targets.extend((!is_hidden).then_some(id));
            }
        }
    }
    sharing
}

/// By function, whether the pair may run it.
fn reachable(module: &Module, pair: [FunctionId; 2]) -> Vec<bool> {
    let mut is_reached = vec![false; module.functions.len()];
    let mut pending: Vec<FunctionId> = pair.into_iter().chain(address_taken(module)).collect();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_reached[id.index()], true) {
            let calls =
                module.functions[id].instructions().filter_map(|id| direct_call(module, &module.instructions[id]));
            pending.extend(calls.map(|(callee, _)| callee));
        }
    }
    is_reached
}

/// By global, in constants and in the functions that count.
fn uses(module: &Module, counts: &[bool]) -> Vec<Use> {
    let mut uses = vec![Use::None; module.globals.len()];
    let mut note = |function, operand, usage: Use| {
        if let Some(global) = root(module, function, operand) {
            uses[global.index()] = usage.max(uses[global.index()]);
        }
    };
    for instruction in module.instructions.iter().filter(|it| counts[it.function.index()]) {
        let callee = direct_call(module, instruction).map_or("", |(callee, _)| &module.functions[callee].name);
        for (position, operand) in instruction.operation.operands().into_iter().enumerate() {
            let usage = match (&instruction.operation, position) {
                (Operation::Load { .. } | Operation::GetElementPtr { .. } | Operation::Compare { .. }, _) => Use::Read,
                (Operation::Store { .. }, 1) => Use::Written,
                (_, 1) if callee.starts_with("llvm.mem") => Use::Written,
                (_, 2) if callee.starts_with("llvm.mem") => Use::Read,
                _ => Use::Escapes,
            };
            note(instruction.function, operand, usage);
        }
    }
    let parts = module.constants.iter().flat_map(|constant| match &constant.kind {
        ConstantKind::Aggregate(members) => members.iter().copied().map(Operand::Constant).collect(),
        ConstantKind::Expression(it) if !matches!(**it, Operation::GetElementPtr { .. }) => it.operands(),
        _ => Default::default(),
    });
    let initialisers = module.globals.iter().filter_map(|global| global.initialiser).map(Operand::Constant);
    parts.chain(initialisers).for_each(|operand| note(FunctionId(0), operand, Use::Escapes));
    uses
}

/// The global that an address is computed from. In code that cannot be reached, an address may be made from itself.
fn root(module: &Module, function: FunctionId, pointer: Operand) -> Option<GlobalId> {
    let base = |&pointer: &Operand| match definition(module, function, pointer)? {
        Operation::GetElementPtr { base, .. } => Some(*base),
        _ => None,
    };
    let longest = module.functions[function].registers.len() + module.constants.len();
    let Operand::Constant(id) = std::iter::successors(Some(pointer), base).take(longest).last()? else { return None };
    if let ConstantKind::Global(global) = module.constants[id].kind { Some(global) } else { None }
}
