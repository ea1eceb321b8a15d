//! Which array subscripts an access relies on, so that it can be held to a member array's own bounds.

use crate::ir::{Call, CastOp, ConstantKind, Function, InstructionId, Module, Operand, Operation, Type, TypeId};
use rustc_hash::FxHashMap;

/// The access is invalid unless `index`, read as signed, is at least 0 and below `length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Subscript {
    pub index: Operand,
    pub length: u64,
}

/// Far more steps than one C expression has; it keeps the pass linear, and ends a cycle in unreachable code.
const LONGEST_PATH: usize = 256;

/// Literal subscripts that are in range are left out.
pub(super) fn of(module: &Module, function: &Function) -> FxHashMap<InstructionId, Vec<Subscript>> {
    let optimised = !function.optnone && (module.optimiser_marks || module.compiler.is_some());
    let subscripts = |id: InstructionId| match &module.instructions[id].operation {
        &Operation::Load { pointer, .. } | &Operation::Store { pointer, .. } => {
            along(module, &path_to(module, function, pointer), optimised).0
        }
        Operation::Call(call) if function.optnone => of_assignment(module, function, call).unwrap_or_default(),
        _ => Vec::new(),
    };
    function.instructions().map(|id| (id, subscripts(id))).filter(|(_, subscripts)| !subscripts.is_empty()).collect()
}

/// Clang assigns a struct by copying exactly its bytes.
fn of_assignment(module: &Module, function: &Function, call: &Call) -> Option<Vec<Subscript>> {
    let callee = &module.functions[module.direct_callee(call.callee)?];
    let [(to, _), (from, _), (length, _), ..] = call.arguments[..] else { return None };
    let length = module.literal(length).filter(|_| callee.name.starts_with("llvm.memcpy."))?;
    let is_whole =
        |ty: TypeId| matches!(module.types[ty], Type::Struct { .. }) && module.types.allocation_size(ty) == length;
    let sides = [from, to].map(|pointer| along(module, &path_to(module, function, pointer), false));
    Some(sides.into_iter().filter(|side| side.1.is_some_and(is_whole)).flat_map(|side| side.0).collect())
}

/// The selections of fields and elements that lead to an address, the last one first. A `getelementptr`'s first index
/// is pointer arithmetic, so the path begins where one is not zero.
fn path_to<'a>(module: &'a Module, function: &Function, mut pointer: Operand) -> Vec<(TypeId, &'a [Operand])> {
    let mut path = vec![];
    for _ in 0..LONGEST_PATH {
        let operation = match pointer {
            Operand::Register(register) => {
                function.registers[register].definition.map(|id| &module.instructions[id].operation)
            }
            Operand::Constant(constant) => match &module.constants[constant].kind {
                ConstantKind::Expression(operation) => Some(&**operation),
                _ => None,
            },
        };
        match operation {
            Some(Operation::Cast { op: CastOp::Bitcast, value, .. }) => pointer = *value,
            Some(Operation::GetElementPtr { element, base, indices, .. }) if !indices.is_empty() => {
                path.push((*element, &indices[1..]));
                if module.literal(indices[0]) != Some(0) {
                    break;
                }
                pointer = *base;
            }
            _ => break,
        }
    }
    path
}

/// Also gives the type that the path selects.
fn along(module: &Module, path: &[(TypeId, &[Operand])], optimised: bool) -> (Vec<Subscript>, Option<TypeId>) {
    let (mut subscripts, mut selected) = (vec![], None);
    // The type selected so far, if it is known not to be a last member.
    let mut enclosed = None;
    for &(mut ty, indices) in path.iter().rev() {
        for &index in indices {
            match &module.types[ty] {
                Type::Struct { fields, .. } => {
                    let Some(field) = module.literal(index) else { return (subscripts, None) };
                    ty = fields[field as usize];
                    enclosed = (field as usize + 1 < fields.len()).then_some(ty);
                }
                &Type::Array { length, element } => {
                    let flexible = length == 0 || length == 1 && enclosed != Some(ty);
                    // Optimisers spell a walk over the bytes of a struct as a subscript of its leading `char` array.
                    let any_bytes = optimised && module.types[element] == Type::Int(8);
                    if !flexible && !any_bytes && may_exceed(module, index, length) {
                        subscripts.push(Subscript { index, length });
                    }
                    ty = element;
                    enclosed = Some(ty);
                }
                _ => break,
            }
        }
        selected = Some(ty);
    }
    (subscripts, selected)
}

fn may_exceed(module: &Module, index: Operand, length: u64) -> bool {
    let Operand::Constant(constant) = index else { return true };
    let constant = &module.constants[constant];
    match (&constant.kind, &module.types[constant.ty]) {
        (ConstantKind::Bits(bits), &Type::Int(width)) => bits.bit(u64::from(width - 1)) || *bits >= length.into(),
        (ConstantKind::Expression(_), _) => true,
        _ => false,
    }
}
