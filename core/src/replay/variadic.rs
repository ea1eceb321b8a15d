//! The extra arguments of a variadic call, and whether each is read as what it is.

use super::contents::{Contents, Source};
use super::machine::{Flow, Frame, Machine};
use super::memory::Kind;
use super::value::{Scalar, Value};
use crate::ir::{Call, FloatKind, Type, TypeId};
use crate::library::variadic::{Layout, Read};
use crate::options::{CheckKind, PoisonMode};
use std::rc::Rc;

impl Machine<'_> {
    pub fn pass_extra(&mut self, frame: &mut Frame, call: &Call, mut values: Vec<Value>) -> Flow {
        let (named, kind) = (call.arguments.len() - values.len(), Kind::Variadic(frame.function));
        let layout = Layout::of(self.module, self.state.frame.function, call, named);
        for ((slot, value), (_, attributes)) in layout.slots.iter().zip(&mut values).zip(&call.arguments[named..]) {
            if !slot.by_value {
                *value = self.copy_argument(frame, kind.clone(), attributes, std::mem::take(value))?;
            }
        }
        let area = self.make(kind, layout.size, Some(layout.alignment))?;
        let mut contents = Contents::filled(layout.size, Source::Repeated(Scalar::plain(0)));
        for (number, index) in layout.header.into_iter().zip(0..) {
            contents.write(4 * index, 4, Source::Scalar(Scalar::plain(number), 4));
        }
        self.state.memory[area].contents = contents;
        frame.locals.push((area, false));
        frame.variadic = Some(area);
        for (slot, value) in layout.slots.iter().zip(values) {
            let (place, size) =
                (self.state.memory.pointer(area, slot.offset), self.module.types.allocation_size(slot.ty));
            match slot.by_value {
                true => self.copy_by_value(&place, &value, size)?,
                false => self.write((area, slot.offset), slot.ty, &value)?,
            }
        }
        self.state.variadic.push((area, Rc::new(layout), 0));
        Ok(())
    }

    /// For a load or copy that may be a `va_arg`: it must fit its argument, and skip none.
    pub fn take_variadic_argument(&mut self, pointer: &Scalar, read: Read) -> Flow {
        let is_watched = self.program.poison == PoisonMode::Eager && !self.in_library();
        let found = self.state.variadic.iter_mut().find(|it| is_watched && pointer.object() == Some(it.0));
        let Some((area, layout, count)) = found else { return Ok(()) };
        let offset = self.state.memory.offset(*area, pointer);
        let index = match layout.slots.iter().position(|slot| slot.offset == offset) {
            Some(index) => index,
            None if offset >= layout.size => layout.slots.len(),
            None => return Ok(()),
        };
        let skipped = (*count..index).find(|&earlier| layout.slots[earlier].is_scalar);
        let taken = layout.taken_by(self.module, index, read);
        *count = taken.map_or(*count, |taken| (*count).max(index + taken));
        let Some(misread) = skipped.or((taken.is_none() && index < layout.slots.len()).then_some(index)) else {
            return Ok(());
        };
        let describe = |ty: TypeId| match self.module.types[ty] {
            Type::Int(width) => format!("an integer of {width} bits"),
            Type::Float(FloatKind::Float) => "a `float`".into(),
            Type::Float(FloatKind::Double) => "a `double`".into(),
            Type::Float(_) => "a `long double`".into(),
            Type::Pointer => "a pointer".into(),
            _ => format!("`{}`", self.module.types.spell(ty)),
        };
        let given = describe(layout.slots[misread].ty);
        let wanted = match read {
            Read::Value(ty) => describe(ty),
            Read::Bytes(count) => format!("a value of {count} bytes"),
        };
        self.check(CheckKind::ArgumentType, || format!("`va_arg` asks for {wanted}, but the argument is {given}"))
    }
}
