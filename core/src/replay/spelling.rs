//! Values as text, with pointers named after what they point to.

use super::machine::Machine;
use super::memory::{Kind, ObjectId};
use super::names::bytes;
use super::source_types::Notation;
use super::text::{character_literal, string_literal};
use super::value::Scalar;
use crate::ir::TypeId;

const MOST_LEAVES: usize = 16;
const LONGEST_STRING: u64 = 40;

impl Machine<'_> {
    /// A register's value.
    pub fn spell_value(&self, value: &[Scalar], ty: TypeId) -> String {
        let types = &self.module.types;
        let leaves = value.iter().zip(self.leaves(ty).unwrap_or_default()).take(MOST_LEAVES);
        let leaves = leaves.map(|(leaf, ty)| self.spell_scalar(leaf, Notation::of(types, ty), self.width(ty), None));
        let text = leaves.collect::<Vec<_>>().join(", ");
        match types.member_count(ty) {
            Some(_) => format!("{{{text}{}}}", if value.len() > MOST_LEAVES { ", …" } else { "" }),
            None => text,
        }
    }

    /// `pointee` is the size of what a pointer points to.
    pub fn spell_scalar(&self, scalar: &Scalar, notation: Notation, width: u32, pointee: Option<u64>) -> String {
        let text = notation.write(&self.module.debug, &scalar.bits, width);
        match (notation, scalar.object(), scalar.bits.low() as u8) {
            _ if scalar.poison.is_some() => "poison".into(),
            (Notation::Character { .. }, _, byte @ b' '..=b'~') => format!("{text} {}", character_literal(byte)),
            (Notation::Pointer, Some(id), _) => self.spell_pointer(id, scalar, pointee),
            _ => text,
        }
    }

    fn spell_pointer(&self, id: ObjectId, pointer: &Scalar, pointee: Option<u64>) -> String {
        let (object, offset) = (&self.state.memory[id], self.state.memory.signed_offset(id, pointer));
        let label = self.names.label(object);
        let named = matches!(object.kind, Kind::Function(_)) || self.names.literal(&object.kind).is_some();
        let part = |offset| self.names.part(object, offset, false).narrowed(&self.module.debug, pointee);
        match u64::try_from(offset) {
            Ok(0) if named => label,
            Ok(0) if self.names.argument_number(&object.kind).is_some() => self.spell_argument(id, LONGEST_STRING),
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
            let found = self.state.memory[id].contents.read(offset, 1, false, false, self.inputs).ok()?;
            match found.scalar.bits.low() as u8 {
                _ if found.arbitrary.iter().any(|(source, offset, _)| !self.is_given(source, *offset)) => return None,
                0 => return Some(string_literal(&text)),
                _ if offset - start == LONGEST_STRING => return Some(string_literal(&text) + "…"),
                byte => text.push(byte),
            }
        }
        None
    }
}
