//! What the user's code does with its functions and with the results of calls.

use super::accepts::literal;
use crate::ir::{Call, ConstantKind, FunctionId, Instruction, Module, Operand, Operation, Predicate};
use rustc_hash::FxHashSet;

/// How much of a value matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    None,
    /// It is only compared with zero.
    Sign,
    Value,
}

/// By register.
pub(super) fn of_registers(module: &Module, function: FunctionId) -> Vec<Use> {
    let function = &module.functions[function];
    let mut uses = vec![Use::None; function.registers.len()];
    for instruction in function.instructions() {
        let operation = &module.instructions[instruction].operation;
        let how = match *operation {
            Operation::Compare { predicate, right, .. } => match (predicate, literal(module, right)) {
                (_, Some(0)) | (Predicate::Slt | Predicate::Sge, Some(1)) => Use::Sign,
                _ => Use::Value,
            },
            _ => Use::Value,
        };
        for operand in operation.operands() {
            if let Operand::Register(register) = operand {
                uses[register.index()] = uses[register.index()].max(how);
            }
        }
    }
    uses
}

pub(super) fn direct_call<'a>(module: &Module, instruction: &'a Instruction) -> Option<(FunctionId, &'a Call)> {
    let Operation::Call(call) = &instruction.operation else { return None };
    Some((module.direct_callee(call.callee)?, call))
}

/// The functions that are named other than to be called.
pub(super) fn address_taken(module: &Module) -> FxHashSet<FunctionId> {
    let in_code = module.instructions.iter().flat_map(|instruction| {
        let is_call = matches!(instruction.operation, Operation::Call(_));
        instruction.operation.operands().into_iter().skip(usize::from(is_call))
    });
    let in_constants = module.constants.iter().flat_map(|constant| match &constant.kind {
        ConstantKind::Aggregate(members) => members.iter().copied().map(Operand::Constant).collect(),
        ConstantKind::Expression(operation) => operation.operands(),
        _ => Default::default(),
    });
    let in_globals = module.globals.iter().filter_map(|global| global.initialiser).map(Operand::Constant);
    in_code.chain(in_constants).chain(in_globals).filter_map(|operand| module.direct_callee(operand)).collect()
}

/// The contents of the constant character array whose start the operand names.
pub(super) fn constant_bytes(module: &Module, operand: Operand) -> Option<&[u8]> {
    let kind_of = |operand| match operand {
        Operand::Constant(constant) => Some(&module.constants[constant].kind),
        Operand::Register(_) => None,
    };
    let mut kind = kind_of(operand)?;
    if let ConstantKind::Expression(operation) = kind
        && let Operation::GetElementPtr { base, indices, .. } = &**operation
        && indices.iter().all(|&index| literal(module, index) == Some(0))
    {
        kind = kind_of(*base)?;
    }
    let &ConstantKind::Global(global) = kind else { return None };
    let global = Some(&module.globals[global]).filter(|global| global.constant)?;
    match &module.constants[global.initialiser?].kind {
        ConstantKind::Bytes(bytes) => Some(bytes),
        ConstantKind::Zero if module.types.store_size(global.ty) > 0 => Some(&[0]),
        _ => None,
    }
}
