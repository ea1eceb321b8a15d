//! Gives an input the value that the user has typed.

use crate::analysis::Program;
use crate::inputs::{InputKey, Inputs, Site};
use crate::replay::description::{Described, Field, Form, Medium};
use crate::replay::listing::POISON;
use crate::replay::number::Number;
use crate::replay::reads::Role;
use crate::replay::text::unescape;

/// What the models of `fgets` and `scanf` take for a zero byte, since 0 is the end of the input.
const ZERO_IN_A_LINE: u64 = 0xf00;
const LONGEST_TEXT: u64 = 4096;

pub(super) fn change(program: &Program, inputs: &mut Inputs, input: &Described, text: &str) -> Result<(), String> {
    let (module, admits_poison) = (&program.module, program.pair.as_ref().is_some_and(|pair| !pair.is_from_c));
    let mut editor = Editor { inputs, big_endian: module.types.big_endian() };
    match &input.form {
        Form::Number(field) if text.trim() == "EOF" && input.read.role == Role::Character => {
            editor.set_whole(field.key, Number::largest(field.whole, false));
        }
        Form::Number(field) if text.trim() == POISON && admits_poison => editor.set_poison(*field, true),
        Form::Number(field) => {
            editor.set_poison(*field, false);
            let bits = input.read.notation.parse(&module.debug, text, field.width)?;
            match input.read.role {
                Role::Character if field.width < field.whole => editor.set_whole(field.key, bits),
                _ => editor.set(*field, &bits),
            }
        }
        Form::Event { happens } => editor.set_whole(input.read.key, (!happens).into()),
        Form::Text(fields, medium) => {
            let quoted = text.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            editor.set_text(fields.clone(), *medium, &unescape(quoted.unwrap_or(text).as_bytes())?)?;
        }
    }
    Ok(())
}

struct Editor<'a> {
    inputs: &'a mut Inputs,
    big_endian: bool,
}

impl Editor<'_> {
    fn set_whole(&mut self, key: InputKey, bits: Number) {
        self.inputs.values.insert(key, bits.big().into_parts().1);
    }

    fn set_poison(&mut self, field: Field, is_poison: bool) {
        let marks = field.key.poison_marks(u64::from(field.whole / 8));
        marks.for_each(|mark| self.set_whole(mark, is_poison.into()));
    }

    /// Leaves the other bits of the input as they are.
    fn set(&mut self, field: Field, bits: &Number) {
        let (mask, bits) = (&Number::largest(field.width, false) << field.shift, bits << field.shift);
        let (size, big_endian) = (field.whole / 8, self.big_endian);
        let mut update = |key, shift: u32, width: u32| {
            let old = self.inputs.values.get(&key).map_or(Number::ZERO, Number::from);
            let kept = &old ^ &(&old & &(&mask >> shift));
            self.set_whole(key, (&kept | &(&bits >> shift)).wrap(width));
        };
        let InputKey::Byte { site, offset } = field.key else { return update(field.key, 0, field.whole) };
        for index in 0..size {
            let weight = if big_endian { size - 1 - index } else { index };
            update(InputKey::Byte { site, offset: offset + u64::from(index) }, 8 * weight, 8);
        }
    }

    fn set_text(&mut self, mut fields: Vec<Field>, medium: Medium, text: &[u8]) -> Result<(), String> {
        let room = if let Medium::Array(room) = medium { room.min(LONGEST_TEXT) } else { LONGEST_TEXT };
        // One more than the text, for what ends it.
        while fields.len() <= text.len() && (fields.len() as u64) < room {
            let Some(next) = fields.last().and_then(|&last| self.after(last)) else { break };
            fields.push(next);
        }
        if fields.len() < text.len() {
            return Err(format!("there is room for {} characters, and the text has {}", fields.len(), text.len()));
        }
        for (index, &field) in fields.iter().enumerate() {
            let byte = text.get(index).map(|&byte| u64::from(byte));
            match (medium, byte) {
                (Medium::Line, Some(0)) => self.set_whole(field.key, ZERO_IN_A_LINE.into()),
                (Medium::Characters, None) => self.set_whole(field.key, Number::largest(field.whole, false)),
                (Medium::Line | Medium::Characters, _) => self.set_whole(field.key, byte.unwrap_or(0).into()),
                (Medium::Array(_) | Medium::Argument(_), _) => self.set(field, &byte.unwrap_or(0).into()),
            }
        }
        if let Medium::Argument(length) = medium {
            self.set(length, &(text.len() as u64).into());
        }
        Ok(())
    }

    /// Where the next character would come from: the next byte, or the same call in the next round of its loop.
    fn after(&mut self, field: Field) -> Option<Field> {
        let key = match field.key {
            InputKey::Byte { site, offset } if field.whole == 8 => InputKey::Byte { site, offset: offset + 1 },
            InputKey::Result { site: Site::At(scope, call), leaf } => {
                InputKey::Result { site: Site::At(self.inputs.scopes.next_round(scope)?, call), leaf }
            }
            _ => return None,
        };
        Some(Field { key, ..field })
    }
}
