//! Finds the text of the format that a call of `printf` or `scanf` is given.

use super::uses::{definition, direct_call};
use crate::ir::{
    CastOp, Constant, ConstantId, ConstantKind, FunctionId, InstructionId, Module, Operand, Operation, Type,
};

/// The object that a pointer is made from by casts and `getelementptr`, and whether it points to the start of that.
fn origin(module: &Module, function: FunctionId, mut pointer: Operand) -> (Operand, bool) {
    let mut is_start = true;
    loop {
        pointer = match definition(module, function, pointer) {
            Some(&Operation::Cast { op: CastOp::Bitcast, value, .. }) => value,
            Some(Operation::GetElementPtr { base, indices, .. }) => {
                is_start &= indices.iter().all(|&index| module.integer_literal(index) == Some(0));
                *base
            }
            _ => return (pointer, is_start),
        }
    }
}

/// What this argument of a call points to, if that is sure to be the same bytes whenever the call is made.
pub(super) fn format_bytes(module: &Module, id: InstructionId, position: usize) -> Option<Vec<u8>> {
    let function = module.instructions[id].function;
    let (callee, call) = direct_call(module, &module.instructions[id])?;
    let (object, true) = origin(module, function, call.arguments.get(position)?.0) else { return None };
    let global_of = |operand| match operand {
        Operand::Constant(constant) => match module.constants[constant].kind {
            ConstantKind::Global(global) => Some(global),
            _ => None,
        },
        Operand::Register(_) => None,
    };
    let global = global_of(object).map(|global| &module.globals[global]);
    if let Some(global) = global.filter(|global| global.constant) {
        return bytes_of(module, global.initialiser?);
    }
    // Small compilers keep a format in a variable, and do nothing else with that.
    let is_it = |user: FunctionId, operand| match origin(module, user, operand).0 {
        found if global.is_some() => global_of(found) == global_of(object),
        found => user == function && found == object,
    };
    let mut contents = global.and_then(|global| global.initialiser);
    for (other, instruction) in (0..).map(InstructionId).zip(&module.instructions) {
        let uses = instruction.operation.operands().into_iter().filter(|&it| is_it(instruction.function, it)).count();
        let comes_first = other < id && [0, module.instructions[id].block.index()].contains(&instruction.block.index());
        match (&instruction.operation, direct_call(module, instruction)) {
            _ if uses == 0 => {}
            (Operation::Cast { op: CastOp::Bitcast, .. } | Operation::GetElementPtr { .. }, _) => {}
            (_, Some((called, call))) if called == callee && uses == 1 => {
                call.arguments.get(position).filter(|it| is_it(instruction.function, it.0))?;
            }
            (&Operation::Store { value: Operand::Constant(value), pointer, .. }, _)
                if global.is_none() && pointer == object && comes_first && contents.is_none() =>
            {
                let Some(&Operation::Alloca { element, count: None, .. }) = definition(module, function, object) else {
                    return None;
                };
                contents = Some(Some(value).filter(|&it| module.constants[it].ty == element)?);
            }
            _ => return None,
        }
    }
    let is_kept_in_data = |constant: &Constant| match &constant.kind {
        ConstantKind::Aggregate(members) => members.iter().any(|&it| is_it(function, Operand::Constant(it))),
        ConstantKind::Expression(operation) => {
            !matches!(**operation, Operation::GetElementPtr { .. })
                && operation.operands().into_iter().any(|it| is_it(function, it))
        }
        _ => false,
    };
    let mut initialisers = module.globals.iter().filter_map(|global| global.initialiser);
    if module.constants.iter().any(is_kept_in_data) || initialisers.any(|it| is_it(function, Operand::Constant(it))) {
        return None;
    }
    bytes_of(module, contents?)
}

fn bytes_of(module: &Module, constant: ConstantId) -> Option<Vec<u8>> {
    let Constant { ty, kind } = &module.constants[constant];
    let byte = |&member: &ConstantId| {
        let is_byte = module.types[module.constants[member].ty] == Type::Int(8);
        Some(module.literal(Operand::Constant(member)).filter(|_| is_byte)? as u8)
    };
    match kind {
        ConstantKind::Bytes(bytes) => Some(bytes.clone()),
        ConstantKind::Aggregate(members) => members.iter().map(byte).collect(),
        ConstantKind::Zero if module.types.store_size(*ty) > 0 => Some(vec![0]),
        _ => None,
    }
}
