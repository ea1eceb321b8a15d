//! Fails a call whose result is used although the function returned none.
//!
//! Such a function raises a global flag as it returns. Each call that may lead to one lowers the flag, and looks at it
//! first if it uses the result.

use super::body::{Body, Use};
use super::insertions::{Flag, Insertions};
use crate::ir::*;
use crate::options::CheckKind::Undefined;
use rustc_hash::FxHashSet;

pub(super) fn mark(module: &Module, bodies: &[Body], insertions: &mut Insertions) {
    let lacking: Vec<_> = bodies.iter().filter_map(|body| Some((body, writes_if_lacking(body)?))).collect();
    if lacking.is_empty() {
        return;
    }
    let missing = insertions.global_flag("unspool.no.result");
    let lacking_ids: FxHashSet<FunctionId> = lacking.iter().map(|(body, _)| body.id).collect();
    let may_be_pointed_to = address_is_taken(module, &lacking_ids);
    for body in bodies {
        for (id, instruction) in body.instructions() {
            let Operation::Call(call) = &instruction.operation else { continue };
            let function = match module.direct_callee(call.callee) {
                Some(callee) if lacking_ids.contains(&callee) => format!("`{}`", module.functions[callee].name),
                None if may_be_pointed_to => "the function".into(),
                _ => continue,
            };
            if result_is_used(body, id, call) {
                // A handler of `atexit` may have left it up.
                insertions.store(id, missing, false);
                let detail = format!("{function} returned no value, but its result is used");
                insertions.fail_after(id, missing, Undefined, &detail);
            }
            insertions.store(InstructionId(id.0 + 1), missing, false);
        }
    }
    // Last, since a call may come just before a return.
    for (body, writes) in lacking {
        tell_caller(body, &writes, missing, insertions);
    }
}

/// The instructions that give the function its result, if a path returns without passing any.
fn writes_if_lacking(body: &Body) -> Option<Vec<InstructionId>> {
    let Body { module, function, .. } = body;
    let in_memory = function.parameters.iter().position(|parameter| parameter.sret.is_some());
    let local = || function.registers.iter().position(|it| it.name == "retval" && it.definition.is_some());
    let result =
        RegisterId::new(in_memory.or_else(|| local().filter(|_| module.types[function.result] != Type::Void))?);
    let is_write = |&(id, kind): &(InstructionId, Use)| {
        kind == Use::Write || kind == Use::Escape && module.instructions[id].location.is_some()
    };
    let mut writes: Vec<_> = body.uses(result).into_iter().filter(is_write).map(|(id, _)| id).collect();
    // A variable that is built in the place of the result is returned with no instruction.
    if body.declarations().any(|(local, _)| local == result) {
        return None;
    }
    writes.dedup_by_key(|&mut id| module.instructions[id].block);

    let mut closed: FxHashSet<BlockId> = writes.iter().map(|&id| module.instructions[id].block).collect();
    let mut open = vec![BlockId(0)];
    while let Some(block) = open.pop() {
        match &module.instructions[function.blocks[block].terminator()].operation {
            _ if !closed.insert(block) => {}
            Operation::Return(_) => return Some(writes),
            jump => open.extend(jump.successors()),
        }
    }
    None
}

fn tell_caller(body: &Body, writes: &[InstructionId], missing: Flag, insertions: &mut Insertions) {
    let first = InstructionId(body.function.blocks[0].range.start);
    let unwritten = insertions.local_flag(first, "no.result");
    insertions.store(first, unwritten, true);
    for &write in writes {
        insertions.store(write, unwritten, false);
    }
    for (id, _) in body.instructions().filter(|(_, it)| matches!(it.operation, Operation::Return(_))) {
        insertions.copy(id, missing, unwritten);
    }
}

fn address_is_taken(module: &Module, functions: &FxHashSet<FunctionId>) -> bool {
    let is_one = |operand| module.direct_callee(operand).is_some_and(|function| functions.contains(&function));
    let in_code = module.instructions.iter().any(|Instruction { operation, .. }| {
        operation.operands().into_iter().skip(matches!(operation, Operation::Call(_)).into()).any(is_one)
    });
    let in_data = module.constants.iter().any(|constant| match &constant.kind {
        ConstantKind::Aggregate(parts) => parts.iter().any(|&part| is_one(Operand::Constant(part))),
        ConstantKind::Expression(operation) => operation.operands().into_iter().any(is_one),
        _ => false,
    });
    in_code || in_data || module.globals.iter().filter_map(|it| it.initialiser).any(|it| is_one(Operand::Constant(it)))
}

/// Clang moves even a dropped result about: through casts, phis and its own temporaries.
fn result_is_used(body: &Body, id: InstructionId, call: &Call) -> bool {
    let temporary = |mut pointer| loop {
        pointer = match body.definition(pointer)? {
            (_, Operation::GetElementPtr { base: inner, .. } | Operation::Cast { value: inner, .. }) => *inner,
            (local, Operation::Alloca { .. }) => {
                let is_own = ["tmp", "coerce", "agg.tmp"].iter().any(|stem| body.name(local).starts_with(stem));
                return (is_own && body.declarations().all(|(variable, _)| variable != local)).then_some(local);
            }
            _ => return None,
        };
    };
    let mut holders = Vec::from_iter(body.module.instructions[id].result);
    for (pointer, _) in call.arguments.iter().filter(|(_, attributes)| attributes.sret.is_some()) {
        let Some(local) = temporary(*pointer) else { return true };
        holders.push(local);
    }
    let mut next = 0;
    while let Some(&holder) = holders.get(next) {
        next += 1;
        for &user in body.users(holder).iter().filter(|&&user| user != id) {
            let Instruction { operation, result, .. } = &body.module.instructions[user];
            let callee = body.module.callee_name(operation);
            let onward = match operation {
                Operation::Cast { .. }
                | Operation::Phi(_)
                | Operation::ExtractValue { .. }
                | Operation::GetElementPtr { .. } => *result,
                Operation::Load { pointer, .. } => temporary(*pointer).and(*result),
                Operation::Store { pointer, .. } => temporary(*pointer),
                Operation::Call(_) if callee.starts_with("llvm.lifetime.") => continue,
                Operation::Call(other)
                    if callee.starts_with("llvm.memcpy")
                        || other.arguments.first().is_some_and(|(it, attributes)| {
                            attributes.sret.is_some() && *it == Operand::Register(holder)
                        }) =>
                {
                    temporary(other.arguments[0].0)
                }
                _ => None,
            };
            let Some(onward) = onward else { return true };
            holders.extend((!holders.contains(&onward)).then_some(onward));
        }
    }
    false
}
