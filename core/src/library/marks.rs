//! Mends the user's code where it does not mean what it says.

use super::{harness, uses};
use crate::ir::{
    BinaryOp, Constant, ConstantId, ConstantKind, Instruction, InstructionId, Module, Operand, Operation, Type,
};

/// A label such as `__CPROVER_ASYNC_1` changes the meaning of its statement.
pub(super) fn refuse_checker_labels(module: &mut Module) {
    let blocks = module.functions.iter().flat_map(|function| &function.blocks);
    // A block with a dot in its name is a compiler's own; a label that was inlined is still in the debug info.
    let named = blocks.filter(|it| !it.name.contains('.')).map(|it| (InstructionId(it.range.start), &it.name));
    let labels = named.chain(module.debug.labels.iter().map(|(id, name)| (*id, name)));
    for (id, name) in labels.filter(|(_, name)| harness::belongs_to_a_checker(name) && *name != "__CPROVER_HIDE") {
        let is_phi = |it: &&mut Instruction| matches!(it.operation, Operation::Phi(_));
        let construct = match name.starts_with("__CPROVER_ASYNC_") {
            true => format!("the label `{name}`, which is understood only where the checked C file spells it out"),
            false => format!("the verifier's label `{name}`, which has no model"),
        };
        if let Some(first) = module.instructions[id.index()..].iter_mut().find(|it| !is_phi(it)) {
            first.operation = Operation::Unsupported { construct, operands: first.operation.operands().to_vec() };
        }
    }
}

/// Where clang sees that a pointer comes from an array of bytes, an access through it states no more alignment than that
/// has. C asks for that of the type all the same.
pub(super) fn restore_alignments(module: &mut Module) {
    for index in 0..module.instructions.len() {
        let (instruction, types) = (&module.instructions[index], &module.types);
        let (pointer, ty) = match instruction.operation {
            Operation::Load { pointer, .. } => (pointer, instruction.ty),
            Operation::Store { pointer, value, .. } => (pointer, module.type_of(instruction.function, value)),
            _ => continue,
        };
        let holds_bytes = |ty| match types[ty] {
            Type::Array { element, .. } => types[element] == Type::Int(8),
            ref other => *other == Type::Int(8),
        };
        // Clang spells any constant address in bytes, that of a packed member too.
        let is_array_of_bytes = |base| match base {
            Operand::Constant(id) => {
                matches!(module.constants[id].kind, ConstantKind::Global(it) if holds_bytes(module.globals[it].ty))
            }
            Operand::Register(_) => false,
        };
        let is_in_bytes = match (pointer, uses::definition(module, instruction.function, pointer)) {
            (Operand::Register(_), Some(Operation::GetElementPtr { element, .. })) => holds_bytes(*element),
            (_, Some(Operation::GetElementPtr { base, .. })) => is_array_of_bytes(*base),
            _ => is_array_of_bytes(pointer),
        };
        let is_unoptimised = module.functions[instruction.function].optnone;
        if is_in_bytes && is_unoptimised && types.scalar_width(ty).is_some() {
            module.instructions[index].alignment = Some(types.alignment(ty));
        }
    }
}

/// For `ffs` and the like, clang counts the zeros of a number as if it were not 0, and drops the count if it is.
pub(super) fn allow_dropped_counts(module: &mut Module) {
    for index in 0..module.instructions.len() {
        let Some(ty) = dropped_count(module, InstructionId::new(index)).map(|flag| module.constants[flag].ty) else {
            continue;
        };
        if let Operation::Call(call) = &mut module.instructions[index].operation {
            call.arguments[1].0 = Operand::Constant(ConstantId::new(module.constants.len()));
            module.constants.push(Constant { ty, kind: ConstantKind::Zero });
        }
    }
}

/// The flag of such a count.
fn dropped_count(module: &Module, id: InstructionId) -> Option<ConstantId> {
    let instruction = &module.instructions[id];
    let (callee, call) = uses::direct_call(module, instruction)?;
    let is_count = ["llvm.cttz.", "llvm.ctlz."].iter().any(|name| module.functions[callee].name.starts_with(name));
    let ([(number, _), (Operand::Constant(flag), _)], true) = (&call.arguments[..], is_count) else { return None };
    let function = &module.functions[instruction.function];
    let tests_number = |condition| match condition {
        Operand::Constant(_) => matches!(number, Operand::Constant(_)),
        Operand::Register(register) => function.registers[register].definition.is_some_and(|id| {
            matches!(module.instructions[id].operation, Operation::Compare { left, right, .. }
                if left == *number && module.integer_literal(right) == Some(0))
        }),
    };
    let mut value = Operand::Register(instruction.result?);
    for user in (id.0 + 1..function.blocks[instruction.block].range.end).map(|id| &module.instructions[id as usize]) {
        match user.operation {
            _ if !user.operation.operands().contains(&value) => {}
            Operation::Binary { op: BinaryOp::Add, .. } | Operation::Cast { .. } => {
                value = Operand::Register(user.result?)
            }
            Operation::Select { condition, otherwise, .. } if otherwise == value && tests_number(condition) => {
                return Some(*flag);
            }
            _ => break,
        }
    }
    None
}
