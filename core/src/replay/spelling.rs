//! Values as text, with pointers named after what they point to.

use super::code::Code;
use super::contents::{Arbitrary, Cause};
use super::memory::{Kind, Memory};
use super::names::bytes;
use super::source_types::Notation;
use super::text::{character_literal, string_literal};
use super::value::{ObjectId, Scalar};
use crate::inputs::{InputKey, Inputs};
use crate::ir::TypeId;

const MOST_LEAVES: usize = 16;
const LONGEST_STRING: u64 = 40;
/// Stands for a byte that the run never looks at, and so can be anything.
pub(super) const ANY_BYTE: u8 = b'?';

#[derive(Clone, Copy)]
pub(super) struct Speller<'a> {
    pub code: &'a Code<'a>,
    pub memory: &'a Memory,
    pub inputs: &'a Inputs,
}

impl Speller<'_> {
    /// A register's value.
    pub fn spell_value(&self, value: &[Scalar], ty: TypeId) -> String {
        let types = &self.code.module.types;
        let leaves = value.iter().zip(self.code.leaves(ty).unwrap_or_default()).take(MOST_LEAVES);
        let leaves =
            leaves.map(|(leaf, ty)| self.spell_scalar(leaf, Notation::of(types, ty), self.code.width(ty), None));
        let text = leaves.collect::<Vec<_>>().join(", ");
        match types.member_count(ty) {
            Some(_) => format!("{{{text}{}}}", if value.len() > MOST_LEAVES { ", …" } else { "" }),
            None => text,
        }
    }

    /// What the entry function returns, by its type in C if that is known.
    pub fn spell_result(&self, value: &[Scalar]) -> String {
        let (module, entry) = (self.code.module, self.code.described_entry());
        let ty = module.functions[entry].result;
        match (value, self.code.names.result_type(entry).and_then(|ty| ty.notation(&module.debug))) {
            ([scalar], Some(notation)) => self.spell_scalar(scalar, notation, self.code.width(ty), None),
            _ => self.spell_value(value, ty),
        }
    }

    /// `pointee` is the size of what a pointer points to.
    pub fn spell_scalar(&self, scalar: &Scalar, notation: Notation, width: u32, pointee: Option<u64>) -> String {
        let text = notation.write(&self.code.module.debug, &scalar.bits, width);
        match (notation, scalar.object(), scalar.bits.low() as u8) {
            _ if scalar.poison.is_some() => "poison".into(),
            (Notation::Character { .. }, _, byte @ b' '..=b'~') => format!("{text} {}", character_literal(byte)),
            (Notation::Pointer, Some(id), _) => self.spell_pointer(id, scalar, pointee),
            _ => text,
        }
    }

    fn spell_pointer(&self, id: ObjectId, pointer: &Scalar, pointee: Option<u64>) -> String {
        let (object, offset) = (&self.memory[id], self.memory.signed_offset(id, pointer));
        let label = self.code.names.label(object);
        let named = matches!(object.kind, Kind::Function(_)) || self.code.names.quoted(&object.kind).is_some();
        let part = |offset| self.code.names.part(object, offset, false).narrowed(&self.code.module.debug, pointee);
        match u64::try_from(offset) {
            Ok(0) if named || self.code.names.passed_as(&object.kind).is_some() => label,
            Ok(0) if self.code.names.argument_number(&object.kind).is_some() => self.spell_argument(id, LONGEST_STRING),
            Ok(0) if object.size == 0 || pointee.is_none_or(|size| size >= object.size) => format!("&{label}"),
            Ok(offset) if offset < object.size && !named => part(offset).spell_address(),
            // C lets a pointer go just past the end of an array.
            Ok(offset) if offset == object.size && part(offset).element.is_some() => part(offset).spell_address(),
            _ => format!("{label} {} {}", if offset < 0 { '-' } else { '+' }, bytes(offset.unsigned_abs() as u64)),
        }
    }

    /// The string that starts at an offset and ends within `room` bytes, if all of it has been set. A long one is cut.
    pub fn spell_string(&self, id: ObjectId, start: u64, room: u64) -> Option<String> {
        let mut text = Vec::new();
        for offset in start..start + room.min(LONGEST_STRING + 1) {
            let found = self.memory[id].contents.read(offset, 1, false, false, self.inputs).ok()?;
            match found.scalar.bits.low() as u8 {
                _ if found.arbitrary.iter().any(|(source, offset, _)| !self.is_given(source, *offset)) => return None,
                0 => return Some(string_literal(&text)),
                _ if offset - start == LONGEST_STRING => return Some(string_literal(&text) + "…"),
                byte => text.push(byte),
            }
        }
        None
    }

    /// A string of `argv` as far as the run reads it, and at most `longest` bytes. Needs the inputs of a recorded run.
    fn spell_argument(&self, id: ObjectId, longest: u64) -> String {
        let object = &self.memory[id];
        let byte = |offset| {
            let found = object.contents.read(offset, 1, false, false, self.inputs).ok()?;
            let is_given = found.arbitrary.iter().all(|(source, offset, _)| self.is_given(source, *offset));
            is_given.then(|| found.scalar.bits.low() as u8)
        };
        let mut bytes: Vec<Option<u8>> =
            (0..object.size.min(longest)).map(byte).take_while(|&it| it != Some(0)).collect();
        let is_cut = bytes.len() as u64 == longest && bytes.last().is_some_and(Option::is_some);
        while bytes.pop_if(|last| last.is_none()).is_some() {}
        let bytes: Vec<u8> = bytes.into_iter().map(|byte| byte.unwrap_or(ANY_BYTE)).collect();
        string_literal(&bytes) + if is_cut { "…" } else { "" }
    }

    /// The text that a pointer points to, if it is all printable.
    pub fn text_at(&self, pointer: &Scalar) -> Option<String> {
        const LONGEST: usize = 400;
        let object = &self.memory[pointer.object()?];
        let offsets = self.memory.offset(pointer.object()?, pointer)..object.size;
        let byte =
            |offset| Some(object.contents.read(offset, 1, false, false, self.inputs).ok()?.scalar.bits.low() as u8);
        let text: Vec<u8> = offsets.take(LONGEST).map_while(byte).take_while(|&byte| byte != 0).collect();
        let text = String::from_utf8_lossy(&text).trim().to_owned();
        (!text.is_empty() && text.chars().all(|it| !it.is_control() || it.is_whitespace())).then_some(text)
    }

    /// Whether an arbitrary byte has a value that means something: not so, if it was only left unset and is never read.
    pub fn is_given(&self, source: &Arbitrary, offset: u64) -> bool {
        source.cause != Cause::Uninitialised
            || self.inputs.values.contains_key(&InputKey::Byte { site: source.site, offset })
    }
}
