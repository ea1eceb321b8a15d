//! Which calls are assertions, and which branch decides each.

use crate::analysis::Program;
use crate::arrange::Arrange;
use crate::ir::{BlockId, FunctionId, InstructionId, Operation};
use crate::library::Builtin;
use crate::options::CheckKind;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn called_builtin(program: &Program, id: InstructionId) -> Option<&Builtin> {
    let Operation::Call(call) = &program.module.instructions[id].operation else { return None };
    program.builtin(program.module.direct_callee(call.callee)?)
}

/// `assert(c)` is a branch around a call that fails. It counts as reached when the first branch of `c` is: the nearest
/// one that every path to the call passes.
pub(super) fn assertions_by_branch(program: &Program, id: FunctionId) -> FxHashMap<BlockId, Vec<InstructionId>> {
    let (module, function) = (&program.module, &program.module.functions[id]);
    let fails = |&call: &InstructionId| called_builtin(program, call) == Some(&Builtin::Fail(CheckKind::Assertion));
    let calls: Vec<InstructionId> = function.instructions().filter(fails).collect();
    let mut by_branch = FxHashMap::<BlockId, Vec<InstructionId>>::default();
    if calls.is_empty() || function.library {
        return by_branch;
    }
    let loops = &program.analysis(id).loops;
    let successors =
        |place: usize| module.instructions[function.blocks[loops.order[place]].terminator()].operation.successors();
    // By place in the order, ignoring back edges.
    let mut dominator: Vec<Option<usize>> = vec![None; loops.order.len()];
    for source in 0..loops.order.len() {
        for target in successors(source).iter().map(|block| loops.position[block.index()]).filter(|&it| it > source) {
            let (mut a, mut b) = (source, dominator[target].unwrap_or(source));
            while a != b {
                (a, b) = (a.min(b), dominator[a.max(b)].unwrap_or(0));
            }
            dominator[target] = Some(a);
        }
    }
    for call in calls {
        let first = dominator.get(loops.position[module.instructions[call].block.index()]).copied().flatten();
        if let Some(place) =
            std::iter::successors(first, |&place| dominator[place]).find(|&it| successors(it).len() > 1)
        {
            by_branch.entry(loops.order[place]).or_default().push(call);
        }
    }
    by_branch
}

/// The assertions in the functions that the entry calls by name, directly or not.
pub(crate) fn reachable_assertions(program: &Program) -> Vec<InstructionId> {
    let module = &program.module;
    let (mut pending, mut seen, mut assertions) = (vec![program.entry], FxHashSet::default(), Vec::new());
    while let Some(function) = pending.pop() {
        if !seen.insert(function) || module.functions[function].library || program.builtin(function).is_some() {
            continue;
        }
        assertions.extend(assertions_by_branch(program, function).into_values().flatten());
        for id in module.functions[function].instructions() {
            if let Operation::Call(call) = &module.instructions[id].operation {
                pending.extend(module.direct_callee(call.callee));
                assertions.extend((called_builtin(program, id) == Some(&Builtin::Assert)).then_some(id));
            }
        }
    }
    assertions.arrange();
    assertions
}
