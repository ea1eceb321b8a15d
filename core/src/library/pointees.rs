//! What unoptimised code shows of the thing that a pointer argument points to.

use super::uses::{definition, signed_literal};
use crate::ir::{CastOp, ConstantKind, DebugInfo, FunctionId, Module, Operand, Operation, Place, Shape};
use crate::ir::{SourceType, SourceTypeId, Type, TypeId};
use std::iter::successors;

/// Far more steps than one C expression or type has; neither is checked for cycles.
const LONGEST_PATH: usize = 64;

/// An array of bytes inside a larger object.
pub(super) struct MemberArray {
    pub length: u64,
    /// Their sum is how far into it the pointer is.
    pub offsets: Vec<Operand>,
}

/// An array of length 0 or 1 is taken to be flexible.
pub(super) fn member_array(module: &Module, function: FunctionId, mut pointer: Operand) -> Option<MemberArray> {
    let bytes_in = |ty: TypeId| match module.types[ty] {
        Type::Array { length, element } if module.types[element] == Type::Int(8) => Some(length),
        _ => None,
    };
    let mut offsets = Vec::new();
    for _ in 0..LONGEST_PATH {
        if let Operand::Constant(_) = pointer {
            return Some(MemberArray { length: part_of_global(module, pointer)?.room?, offsets });
        }
        let (element, base, indices) = match definition(module, function, pointer)? {
            Operation::GetElementPtr { element, base, indices, .. } => (*element, *base, &indices[..]),
            &Operation::Cast { op: CastOp::Bitcast, value, .. } => {
                pointer = value;
                continue;
            }
            _ => return None,
        };
        let (&last, outer) = indices.split_last()?;
        if module.types[element] == Type::Int(8) {
            offsets.push(last);
            pointer = base;
            continue;
        }
        let length = bytes_in(selected(module, element, indices)?).or_else(|| {
            offsets.push(last);
            bytes_in(selected(module, element, outer).filter(|_| !outer.is_empty())?)
        });
        let whole = declared_type(module, function, base).map(|ty| module.types.allocation_size(ty));
        return length
            .filter(|&length| length > 1 && whole != Some(length))
            .map(|length| MemberArray { length, offsets });
    }
    None
}

/// The type, as LLVM spells it, of the scalar or of the array's elements.
pub(super) fn scalar(module: &Module, function: FunctionId, pointer: Operand) -> Option<String> {
    let (types, debug) = (&module.types, &module.debug);
    if let Some(part) = part_of_global(module, pointer) {
        return spell(part.scalar);
    }
    let ty = match definition(module, function, pointer) {
        // A pointer to bytes may have been cast, which leaves no trace.
        Some(Operation::GetElementPtr { element, .. }) if types[*element] == Type::Int(8) => return None,
        Some(Operation::GetElementPtr { element, indices, .. }) => selected(module, *element, indices)?,
        Some(&Operation::Load { pointer: variable, .. }) => {
            let mut bindings = module.functions[function].bindings.iter();
            let binding = bindings.find(|it| matches!(it.place, Place::Address(address) if address == variable))?;
            let Shape::Pointer(target) = plain(debug, debug.variables[binding.variable].ty?).shape else { return None };
            return spell(plain(debug, target?)).filter(|ty| ty != "i8");
        }
        _ => declared_type(module, function, pointer)?,
    };
    let inner = |&ty: &TypeId| if let Type::Array { element, .. } = types[ty] { Some(element) } else { None };
    successors(Some(ty), inner).last().filter(|&ty| types.scalar_width(ty).is_some()).map(|ty| types.spell(ty))
}

fn spell(ty: &SourceType) -> Option<String> {
    Some(match (&ty.shape, ty.bits) {
        (Shape::Float, 32) => "float".into(),
        (Shape::Float, 64) => "double".into(),
        (Shape::Pointer(_), _) => "ptr".into(),
        (Shape::Signed | Shape::Unsigned | Shape::Character { .. } | Shape::Boolean | Shape::Enumeration(_), bits) => {
            format!("i{bits}")
        }
        _ => return None,
    })
}

/// Of the local or global that the operand names outright.
fn declared_type(module: &Module, function: FunctionId, operand: Operand) -> Option<TypeId> {
    match (operand, definition(module, function, operand)) {
        (_, Some(&Operation::Alloca { element, .. })) => Some(element),
        (Operand::Constant(constant), _) => match module.constants[constant].kind {
            ConstantKind::Global(global) => Some(module.globals[global].ty),
            _ => None,
        },
        _ => None,
    }
}

/// The type that a `getelementptr` leads to.
fn selected(module: &Module, element: TypeId, indices: &[Operand]) -> Option<TypeId> {
    indices.iter().skip(1).try_fold(element, |ty, &index| match &module.types[ty] {
        Type::Struct { fields, .. } => fields.get(module.integer_literal(index)? as usize).copied(),
        &Type::Array { element, .. } => Some(element),
        _ => None,
    })
}

struct Part<'a> {
    scalar: &'a SourceType,
    /// How many bytes are left of the member array of bytes that it is in.
    room: Option<u64>,
}

/// Clang folds the selection of a first member away, and gives a global the type of its initialiser. So this goes by
/// offset and debug info, and takes a pointer to mean the innermost part that lies there.
fn part_of_global(module: &Module, pointer: Operand) -> Option<Part<'_>> {
    let debug = &module.debug;
    let (mut ty, mut offset) = place_in_global(module, pointer)?;
    let (whole, mut room) = (plain(debug, ty).bits / 8, None);
    for _ in 0..LONGEST_PATH {
        match &plain(debug, ty).shape {
            Shape::Record { union: false, members } => {
                let member = members.iter().rfind(|member| member.offset_bits / 8 <= offset)?;
                (ty, offset) = (member.ty, offset - member.offset_bits / 8);
                if member.field_bits.is_some() || offset >= plain(debug, ty).bits / 8 {
                    return None;
                }
            }
            Shape::Array { element, lengths } => {
                let size = plain(debug, *element).bits / 8;
                let row = lengths.last().copied().flatten().filter(|&row| size == 1 && row > 1 && row != whole);
                (ty, offset, room) = (*element, offset.checked_rem(size)?, row.map(|row| row - offset % row));
            }
            _ => return Some(Part { scalar: plain(debug, ty), room }),
        }
    }
    None
}

/// The global's source type, and the offset in it.
fn place_in_global(module: &Module, mut pointer: Operand) -> Option<(SourceTypeId, u64)> {
    let mut offset = 0u64;
    while let Operand::Constant(constant) = pointer {
        match &module.constants[constant].kind {
            ConstantKind::Global(global) => {
                let &(_, variable) = module.debug.globals.iter().find(|(it, _)| it == global)?;
                return Some((module.debug.variables[variable].ty?, offset));
            }
            ConstantKind::Expression(operation) => {
                let Operation::GetElementPtr { element, base, indices, .. } = &**operation else { break };
                let mut ty = *element;
                for (position, &index) in indices.iter().enumerate() {
                    let (index, step) = (signed_literal(module, index)? as u64, module.types.allocation_size(ty));
                    let distance;
                    (ty, distance) =
                        if position == 0 { (ty, step.wrapping_mul(index)) } else { module.types.member(ty, index) };
                    offset = offset.wrapping_add(distance);
                }
                pointer = *base;
            }
            _ => break,
        }
    }
    None
}

/// Looks through typedefs and qualifiers.
pub(crate) fn plain_id(debug: &DebugInfo, ty: SourceTypeId) -> SourceTypeId {
    let target = |id: &SourceTypeId| if let Shape::Alias(target) = debug.types[*id].shape { target } else { None };
    successors(Some(ty), target).take(LONGEST_PATH).last().unwrap_or(ty)
}

fn plain(debug: &DebugInfo, ty: SourceTypeId) -> &SourceType {
    &debug.types[plain_id(debug, ty)]
}
