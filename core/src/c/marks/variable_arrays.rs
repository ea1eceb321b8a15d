//! Holds a variable-length array to a positive length, and each subscript to its row.

use super::body::Body;
use super::insertions::Insertions;
use crate::ir::*;
use crate::options::CheckKind::InvalidAccess;
use rustc_hash::FxHashSet;

const NOT_POSITIVE: &str = "the length of a variable-length array is not positive";
const OUTSIDE_ROW: &str = "the subscript is outside its row of a variable-length array";

/// A length of zero spoils no memory by itself, so it counts only if `forbids_empty`.
pub(super) fn mark(body: &Body, forbids_empty: bool, insertions: &mut Insertions) {
    let mut checked = FxHashSet::default();
    for (id, instruction) in body.instructions() {
        let callee = body.module.callee_name(&instruction.operation);
        let accessed = match &instruction.operation {
            &Operation::Load { pointer, .. } | &Operation::Store { pointer, .. } => vec![pointer],
            // Clang copies a struct to assign it, and passes a large one by its address.
            Operation::Call(call) if callee.starts_with("llvm.memcpy") => {
                vec![call.arguments[0].0, call.arguments[1].0]
            }
            Operation::Call(_) if callee.starts_with("__ubsan_handle_vla_bound") => {
                match tested_length(body, instruction.block) {
                    _ if forbids_empty => insertions.fail(id, InvalidAccess, NOT_POSITIVE),
                    Some(length) => {
                        let is_negative = insertions.compare(id, Predicate::Slt, length, None);
                        insertions.fail_if(id, is_negative, InvalidAccess, NOT_POSITIVE);
                    }
                    None => {}
                }
                insertions.remove(id);
                continue;
            }
            Operation::Call(call) => call.arguments.iter().filter(|it| it.1.byval.is_some()).map(|it| it.0).collect(),
            // Its sanitizer skips a length that is unsigned.
            &Operation::Alloca { count: Some(count @ Operand::Register(_)), .. }
                if forbids_empty
                    && body.module.is_from_clang_14()
                    && instruction.result.is_some_and(|it| body.name(it).starts_with("vla")) =>
            {
                let is_empty = insertions.compare(id, Predicate::Eq, count, None);
                insertions.fail_if(id, is_empty, InvalidAccess, NOT_POSITIVE);
                continue;
            }
            _ => continue,
        };
        for mut pointer in accessed.into_iter().map(|pointer| whole_element(body, pointer)) {
            while let Some((row, index, length)) = column(body, pointer).filter(|_| checked.insert(pointer)) {
                let is_outside = insertions.compare(id, Predicate::Uge, index, Some(length));
                insertions.fail_if(id, is_outside, InvalidAccess, OUTSIDE_ROW);
                pointer = row;
            }
        }
    }
}

/// The length that the sanitizer found wanting, on its way to this block.
fn tested_length(body: &Body, handler: BlockId) -> Option<Operand> {
    body.instructions().find_map(|(_, instruction)| match instruction.operation {
        Operation::Branch { condition, otherwise, .. } if otherwise == handler => match body.definition(condition)? {
            (_, &Operation::Compare { left, .. }) => Some(left),
            _ => None,
        },
        _ => None,
    })
}

/// Goes back over the selections of fields, and of elements of arrays of fixed length.
fn whole_element(body: &Body, mut pointer: Operand) -> Operand {
    loop {
        pointer = match body.definition(pointer) {
            Some((_, Operation::Cast { op: CastOp::Bitcast, value, .. })) => *value,
            Some((_, Operation::GetElementPtr { base, indices, .. }))
                if indices.len() > 1 && body.module.literal(indices[0]) == Some(0) =>
            {
                *base
            }
            _ => return pointer,
        };
    }
}

/// If the pointer is a subscript of a row: the row, and the offset and the row's length, both in elements.
fn column(body: &Body, pointer: Operand) -> Option<(Operand, Operand, Operand)> {
    let step = |pointer| match body.definition(pointer)? {
        (register, Operation::GetElementPtr { element, base, indices, .. }) if indices.len() == 1 => {
            Some((body.name(register), *element, *base, indices[0]))
        }
        _ => None,
    };
    let (name, element, row, index) = step(pointer)?;
    let (_, row_element, _, row_index) = step(row)?;
    let length = stride(body, row_index)?;
    // `(grid + 1)[i]` picks another row.
    let same_level = stride(body, index).is_some_and(|inner| factors(body, inner) == factors(body, length));
    let can_be_spelled = matches!(index, Operand::Register(_)) || body.module.literal(index).is_some();
    (name.starts_with("arrayidx") && element == row_element && !same_level && can_be_spelled)
        .then_some((row, index, length))
}

/// The length of a row, if clang has multiplied a subscript by it. The program's own products have other names.
fn stride(body: &Body, index: Operand) -> Option<Operand> {
    let (register, &Operation::Binary { op: BinaryOp::Mul, flags, right, .. }) = body.definition(index)? else {
        return None;
    };
    let name = body.name(register);
    (flags.nsw && (name.starts_with("vla.index") || name.parse::<u32>().is_ok())).then_some(right)
}

/// The lengths of the dimensions that make up a row.
fn factors(body: &Body, mut length: Operand) -> Vec<Operand> {
    let mut factors = Vec::new();
    while let Some((_, &Operation::Binary { op: BinaryOp::Mul, flags: Flags { nuw: true, .. }, left, right })) =
        body.definition(length)
    {
        factors.push(right);
        length = left;
    }
    factors.push(length);
    factors
}
