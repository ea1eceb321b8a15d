//! Lets some statements do anything: whatever they store, test, pass, return or leave for others becomes an input.
//!
//! Their own checks stay, and are made on the values that they really get.

use super::Transformed;
use crate::analysis::Program;
use crate::ir::{Builder, InstructionId, Operand, Operation, RegisterId, Type};
use crate::library::{Builtin, definition};
use rustc_hash::{FxHashMap, FxHashSet};

/// Instructions of one function that are loosened together, such as those of a line.
pub(crate) type Statement = Vec<InstructionId>;

/// The operands, by position, through which an instruction acts on the run.
pub(crate) fn outlets(program: &Program, id: InstructionId) -> Vec<usize> {
    let (module, instruction) = (&program.module, &program.module.instructions[id]);
    let operands = instruction.operation.operands();
    let is_address = |operand| match operand {
        Operand::Constant(_) => module.types[module.type_of(instruction.function, operand)] == Type::Pointer,
        _ => matches!(definition(module, instruction.function, operand), Some(Operation::Alloca { .. })),
    };
    match (&instruction.operation, program.builtin_called(&instruction.operation)) {
        _ if instruction.instrumentation => Vec::new(),
        (
            Operation::Store { .. } | Operation::Branch { .. } | Operation::Switch { .. } | Operation::Return(Some(_)),
            _,
        ) => {
            vec![0]
        }
        (_, Some(Builtin::Assume | Builtin::Assert)) => vec![1],
        _ if ["memset", "memcpy", "memmove"].contains(&bulk_operation(program, id)) => vec![2],
        (Operation::Call(_), _) if !module.callee_name(&instruction.operation).starts_with("llvm.") => {
            (1..operands.len()).filter(|&at| !is_address(operands[at])).collect()
        }
        _ => Vec::new(),
    }
}

/// The name of a library function or an intrinsic with a destination, a source and a length.
fn bulk_operation(program: &Program, id: InstructionId) -> &str {
    let (module, operation) = (&program.module, &program.module.instructions[id].operation);
    let name = module.callee_name(operation).trim_start_matches("llvm.").split('.').next().unwrap_or_default();
    if operation.operands().len() > 3 { name } else { "" }
}

/// The results of a statement that others use, each with a user.
pub(crate) fn exports(program: &Program, statement: &Statement) -> Vec<(RegisterId, InstructionId)> {
    let (module, own) = (&program.module, FxHashSet::from_iter(statement));
    let function = &module.functions[module.instructions[statement[0]].function];
    let is_exported = |register: RegisterId| {
        function.registers[register].definition.filter(|id| own.contains(id)).is_some_and(|id| {
            let source = &module.instructions[id];
            !source.instrumentation && !matches!(source.operation, Operation::Alloca { .. })
        })
    };
    let uses = |user: InstructionId| {
        module.instructions[user].operation.operands().into_iter().filter_map(move |operand| match operand {
            Operand::Register(register) if is_exported(register) => Some((register, user)),
            _ => None,
        })
    };
    function.instructions().filter(|user| !own.contains(user)).flat_map(uses).collect()
}

pub(crate) fn apply(program: &Program, statements: &[&Statement]) -> Transformed {
    let module = &program.module;
    let mut builder = Builder::new(module);
    let any = |builder: &mut Builder, like: Operand, before: InstructionId| {
        builder.insert_before(before);
        builder.call_named("proof-any", Some(builder.type_of(like)), &[]).expect("it has a result")
    };
    for (number, statement) in statements.iter().enumerate() {
        let function = module.instructions[statement[0]].function;
        builder.work_in(function, format!("loose.{number}"));
        let mut substitutes = FxHashMap::default();
        for (register, user) in exports(program, statement) {
            let source = module.functions[function].registers[register].definition.expect("it is a result");
            let is_phi = |id: &InstructionId| matches!(module.instructions[*id].operation, Operation::Phi(_));
            let next = (source.0 + 1..).map(InstructionId).find(|id| !is_phi(id)).expect("a block has an end");
            let old = Operand::Register(register);
            let new = *substitutes.entry(register).or_insert_with(|| any(&mut builder, old, next));
            builder.change_operands(user, &|_, operand| if operand == old { new } else { operand });
        }
        for &id in *statement {
            let operands = module.instructions[id].operation.operands();
            if ["memcpy", "memmove"].contains(&bulk_operation(program, id)) {
                builder.insert_before(InstructionId(id.0 + 1));
                builder.call_named("proof-havoc", None, &[operands[1], operands[3]]);
                continue;
            }
            for position in outlets(program, id) {
                let new = any(&mut builder, operands[position], id);
                builder.change_operands(id, &|at, operand| if at == position { new } else { operand });
            }
        }
    }
    Transformed::new(program, builder)
}
