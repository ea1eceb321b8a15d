//! A call's arguments and result as C has them, however they travel in the IR.

use crate::ir::{Member, Operand, Place, SourceTypeId, TypeId};
use crate::replay::call_stack::Frame;
use crate::replay::contents::{Contents, Source};
use crate::replay::machine::Machine;
use crate::replay::memory::Life;
use crate::replay::source_types::{CType, Notation, Parts};
use crate::replay::spelling::Speller;
use crate::replay::value::{Scalar, fields};

/// A struct or array is spelled to this depth, and with this many parts at each.
const DEEPEST: usize = 3;
const MOST_PARTS: usize = 8;
/// In bytes.
const LONGEST_SCALAR: u64 = 16;

/// Some bytes, and how many.
#[derive(Clone, Copy)]
struct Bytes<'b>(&'b Contents, u64);

/// At the start of a function that debug info says nothing about.
pub(super) fn arguments_without_source(speller: Speller, frame: &Frame) -> Vec<(u32, String)> {
    let function = &speller.code.module.functions[frame.function];
    let count = if function.bindings.is_empty() { function.parameters.len() } else { 0 };
    let parameters = function.registers[..count].iter().zip(&frame.registers).zip(1..);
    parameters
        .map(|((it, value), place)| (place, format!("%{} = {}", it.name, speller.spell_value(value, it.ty))))
        .collect()
}

/// Adds the parameters that debug info first binds here. By then a struct that came in pieces is put together.
pub(super) fn note_arguments(machine: &mut Machine, arguments: &mut Vec<(u32, String)>) {
    let (module, at) = (machine.code.module, machine.frame().at);
    let (bindings, debug) = (&module.functions[machine.frame().function].bindings, &module.debug);
    let first = bindings.partition_point(|binding| binding.before < at);
    for binding in bindings[first..].iter().take_while(|binding| binding.before == at) {
        let variable = &debug.variables[binding.variable];
        let is_inlined = binding.location.is_some_and(|id| debug.locations[id].inlined_at.is_some());
        let Some((place, ty)) = variable.argument.zip(variable.ty).filter(|_| !is_inlined) else { continue };
        let Err(index) = arguments.binary_search_by_key(&place, |known| known.0) else { continue };
        let value = match binding.place {
            Place::Address(operand) => {
                machine.evaluator().operand(operand, 0).ok().and_then(|it| spell_at(machine.speller(), it.first()?, ty))
            }
            Place::Value(operand @ Operand::Register(_)) => spell_operand(machine, operand, ty),
            Place::Value(operand @ Operand::Constant(id)) => match module.constants[id].kind {
                crate::ir::ConstantKind::Bits(_) | crate::ir::ConstantKind::Zero => spell_operand(machine, operand, ty),
                _ => None,
            },
            Place::Unknown => None,
        };
        arguments.insert(index, (place, format!("{} = {}", variable.name, value.as_deref().unwrap_or("?"))));
    }
}

/// Just before a return.
pub(super) fn spell_result(machine: &mut Machine, operand: Option<Operand>) -> Option<String> {
    let (module, function) = (machine.code.module, &machine.code.module.functions[machine.frame().function]);
    let declared = function.subprogram.and_then(|id| module.debug.subprograms[id].result);
    match (operand, declared) {
        (Some(operand), Some(ty)) => spell_operand(machine, operand, ty),
        (Some(operand), None) => {
            machine.evaluator().operand(operand, 0).ok().map(|it| machine.speller().spell_value(&it, function.result))
        }
        (None, _) => {
            let destination = function.parameters.iter().position(|parameter| parameter.sret.is_some())?;
            spell_at(machine.speller(), machine.frame().registers[destination].first()?, declared?)
        }
    }
}

fn spell_operand(machine: &mut Machine, operand: Operand, ty: SourceTypeId) -> Option<String> {
    let (value, held, debug) =
        (machine.evaluator().operand(operand, 0).ok()?, machine.here().type_of(operand), &machine.code.module.debug);
    match (CType::from(ty).notation(debug), &value[..]) {
        (Some(notation), [scalar]) => {
            Some(spell_typed(machine.speller(), scalar.clone(), ty.into(), notation, machine.code.width(held)))
        }
        _ => {
            let size = machine.code.module.types.allocation_size(held);
            Some(spell_bytes(
                machine.speller(),
                Bytes(&laid_out(machine.speller(), &value, held, size)?, size),
                0,
                ty.into(),
                0,
            ))
        }
    }
}

/// A small struct travels as numbers that hold its bytes.
fn laid_out(speller: Speller, value: &[Scalar], ty: TypeId, size: u64) -> Option<Contents> {
    let types = &speller.code.module.types;
    let mut contents = Contents::filled(size, Source::Repeated(Scalar::plain(0)));
    for ((ty, offset), scalar) in fields(types, ty).ok()?.into_iter().zip(value) {
        contents.write(offset, types.store_size(ty), Source::Scalar(scalar.clone(), types.store_size(ty)));
    }
    Some(contents)
}

fn spell_at(speller: Speller, address: &Scalar, ty: SourceTypeId) -> Option<String> {
    let (memory, id) = (speller.memory, address.object()?);
    let object = Some(&memory[id]).filter(|object| object.life == Life::Alive)?;
    Some(spell_bytes(speller, Bytes(&object.contents, object.size), memory.offset(id, address), ty.into(), 0))
}

fn spell_bytes(speller: Speller, bytes: Bytes, start: u64, ty: CType, depth: usize) -> String {
    let debug = &speller.code.module.debug;
    let (parts, count): (Vec<String>, u64) = match ty.parts(debug) {
        Parts::None => {
            let scalar = ty.notation(debug).zip(ty.value_size(debug)).and_then(|(notation, size)| {
                let scalar = scalar_in(speller, bytes, start, size, notation)?;
                Some(spell_typed(speller, scalar, ty, notation, 8 * size as u32))
            });
            return scalar.unwrap_or_else(|| "?".into());
        }
        _ if depth == DEEPEST => return "{…}".into(),
        Parts::Elements(element, length) => {
            let (stride, length) = (element.size(debug).unwrap_or(0), length.unwrap_or(0));
            let at = |index: u64| start.saturating_add(index.saturating_mul(stride));
            (
                (0..length)
                    .take(MOST_PARTS)
                    .map(|it| spell_bytes(speller, bytes, at(it), element, depth + 1))
                    .collect(),
                length,
            )
        }
        Parts::Members(members) => {
            let spell = |member| spell_member(speller, bytes, start, member, depth + 1);
            (members.iter().take(MOST_PARTS).map(spell).collect(), members.len() as u64)
        }
    };
    format!("{{{}{}}}", parts.join(", "), if count > MOST_PARTS as u64 { ", …" } else { "" })
}

fn spell_member(speller: Speller, bytes: Bytes, start: u64, member: &Member, depth: usize) -> String {
    let (debug, ty) = (&speller.code.module.debug, CType::from(member.ty));
    let (start, skipped) = (start.saturating_add(member.offset_bits / 8), member.offset_bits % 8);
    let field = |width: u64| {
        let (size, notation) = (skipped.checked_add(width)?.div_ceil(8), ty.notation(debug)?);
        let whole = scalar_in(speller, bytes, start, size, notation).filter(|_| width > 0)?;
        let shift = if speller.code.module.types.big_endian() { 8 * size - skipped - width } else { skipped };
        Some(notation.write(debug, &(&whole.bits >> shift as u32).wrap(width as u32), width as u32))
    };
    let value = match member.field_bits {
        Some(width) => field(width).unwrap_or_else(|| "?".into()),
        None => spell_bytes(speller, bytes, start, ty, depth),
    };
    if member.name.is_empty() { value } else { format!(".{} = {value}", member.name) }
}

fn scalar_in(
    speller: Speller,
    Bytes(contents, room): Bytes,
    start: u64,
    size: u64,
    notation: Notation,
) -> Option<Scalar> {
    let is_inside = (1..=LONGEST_SCALAR).contains(&size) && start.checked_add(size)? <= room;
    let read = || {
        contents.read(
            start,
            size,
            notation == Notation::Pointer,
            speller.code.module.types.big_endian(),
            speller.inputs,
        )
    };
    Some(is_inside.then(read)?.ok()?.scalar)
}

/// A pointer to characters is followed by the string that it points to.
fn spell_typed(speller: Speller, scalar: Scalar, ty: CType, notation: Notation, width: u32) -> String {
    let (debug, memory) = (&speller.code.module.debug, speller.memory);
    let scalar = if notation == Notation::Pointer { memory.resolve(scalar) } else { scalar };
    let pointee = ty.pointee(debug).map(CType::from);
    let text = speller.spell_scalar(&scalar, notation, width, pointee.and_then(|it| it.size(debug)));
    let is_string = pointee.is_some_and(|it| it.is_plain_char(debug)) && !text.starts_with('"');
    let string = scalar.object().filter(|&id| is_string && memory[id].life == Life::Alive).and_then(|id| {
        let start = memory.offset(id, &scalar);
        speller.spell_string(id, start, memory[id].size.checked_sub(start)?)
    });
    string.map_or_else(|| text.clone(), |string| format!("{text} {string}"))
}
