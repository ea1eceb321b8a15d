//! What the user's code does with its functions and with the results of calls.

use crate::arrange::Arrange;
use crate::ir::{Call, ConstantKind, FunctionId, Instruction, Module, Operand, Operation, Predicate, Type};
use rustc_hash::FxHashSet;

/// How much of a value matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    None,
    /// It is only compared in ways that cannot tell two positive numbers apart.
    Sign,
    Value,
}

/// By function, whether it never returns. Where attributes were cut, the `unreachable` after each call still shows it.
pub(super) fn diverging(module: &Module) -> Vec<bool> {
    let mut verdicts = vec![None; module.functions.len()];
    for (call, next) in module.instructions.iter().zip(module.instructions.iter().skip(1)) {
        let Some((callee, _)) = direct_call(module, call) else { continue };
        let next = match next.operation {
            Operation::Jump(target) => {
                &module.instructions[module.functions[call.function].blocks[target].range.start as usize]
            }
            _ => next,
        };
        *verdicts[callee.index()].get_or_insert(true) &= matches!(next.operation, Operation::Unreachable);
    }
    module
        .functions
        .iter()
        .zip(verdicts)
        .map(|(function, verdict)| function.noreturn || verdict == Some(true))
        .collect()
}

/// By register. A value that is stored in a plain variable is used as the loads of that variable are.
pub(super) fn of_registers(module: &Module, function: FunctionId) -> Vec<Use> {
    let is_local = |pointer| matches!(definition(module, function, pointer), Some(Operation::Alloca { .. }));
    let function = &module.functions[function];
    let mut uses = vec![Use::None; function.registers.len()];
    let raise = |uses: &mut [Use], operand: Operand, how: Use| {
        if let Operand::Register(register) = operand {
            uses[register.index()] = uses[register.index()].max(how);
        }
    };
    // The use of a variable's register stands for that of its contents, so each of these raises one use to another.
    let mut flows = Vec::new();
    for instruction in function.instructions().map(|id| &module.instructions[id]) {
        let (operation, result) = (&instruction.operation, instruction.result.map(Operand::Register));
        let callee = direct_call(module, instruction).map(|(callee, _)| &module.functions[callee].name);
        let how = match *operation {
            Operation::Compare { predicate, right, .. } => match (predicate, signed_literal(module, right)) {
                (_, Some(-1 | 0)) | (Predicate::Slt | Predicate::Sge, Some(1)) => Use::Sign,
                _ => Use::Value,
            },
            Operation::Load { pointer, .. } if holds_whole(module, pointer, instruction) => {
                flows.extend(result.map(|result| (pointer, result)));
                Use::Sign
            }
            Operation::Store { value, pointer, .. } if holds_whole(module, pointer, instruction) => {
                flows.push((value, pointer));
                Use::Sign
            }
            _ if callee.is_some_and(|name| name.starts_with("llvm.lifetime.")) => Use::Sign,
            _ => Use::Value,
        };
        operation.operands().into_iter().for_each(|operand| raise(&mut uses, operand, how));
    }
    // One variable is followed; a value that goes on to a second is taken to be used in full.
    let stored = flows.iter().filter(|&&(_, to)| is_local(to));
    let stored: FxHashSet<Operand> = stored.map(|&(value, _)| value).collect();
    flows.arrange_by_key(|&(_, to)| is_local(to));
    for (from, to) in flows {
        let Operand::Register(register) = to else { continue };
        let how = if stored.contains(&to) { Use::Value } else { uses[register.index()] };
        raise(&mut uses, from, how);
    }
    uses
}

/// Whether a load or store moves an integer of the type that its `alloca` has.
fn holds_whole(module: &Module, local: Operand, access: &Instruction) -> bool {
    let ty = match access.operation {
        Operation::Store { value, .. } => module.type_of(access.function, value),
        _ => access.ty,
    };
    matches!(module.types[ty], Type::Int(_))
        && matches!(definition(module, access.function, local), Some(&Operation::Alloca { element, .. }) if element == ty)
}

/// The instruction or constant expression that gives an operand.
pub(crate) fn definition(module: &Module, function: FunctionId, operand: Operand) -> Option<&Operation> {
    match operand {
        Operand::Register(register) => {
            Some(&module.instructions[module.functions[function].registers[register].definition?].operation)
        }
        Operand::Constant(constant) => match &module.constants[constant].kind {
            ConstantKind::Expression(operation) => Some(operation),
            _ => None,
        },
    }
}

pub(super) fn signed_literal(module: &Module, operand: Operand) -> Option<i64> {
    let Operand::Constant(constant) = operand else { return None };
    let spare = 64u32.checked_sub(module.types.scalar_width(module.constants[constant].ty)?)?;
    Some((module.integer_literal(operand)? as i64) << spare >> spare)
}

pub(super) fn direct_call<'a>(module: &Module, instruction: &'a Instruction) -> Option<(FunctionId, &'a Call)> {
    let Operation::Call(call) = &instruction.operation else { return None };
    Some((module.direct_callee(call.callee)?, call))
}

/// The functions that are named other than to be called.
pub(crate) fn address_taken(module: &Module) -> FxHashSet<FunctionId> {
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
pub(crate) fn constant_bytes(module: &Module, operand: Operand) -> Option<&[u8]> {
    let kind_of = |operand| match operand {
        Operand::Constant(constant) => Some(&module.constants[constant].kind),
        Operand::Register(_) => None,
    };
    let mut kind = kind_of(operand)?;
    if let ConstantKind::Expression(operation) = kind
        && let Operation::GetElementPtr { base, indices, .. } = &**operation
        && indices.iter().all(|&index| module.integer_literal(index) == Some(0))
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
