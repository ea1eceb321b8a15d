//! Whether each extra argument of a variadic call is read as what it is.

use super::here::Here;
use super::judge::Judge;
use super::memory::Memory;
use super::outcome::Flow;
use super::value::{ObjectId, Scalar};
use crate::ir::{FloatKind, Type, TypeId};
use crate::library::variadic::{Layout, Read};
use crate::options::{CheckKind, PoisonMode};
use std::rc::Rc;

/// Of each that is running: the area of its arguments, their layout, and how many have been read.
#[derive(Clone, Debug, Default)]
pub(super) struct VariadicCalls(Vec<(ObjectId, Rc<Layout>, usize)>);

impl VariadicCalls {
    pub fn begin(&mut self, area: ObjectId, layout: Layout) {
        self.0.push((area, Rc::new(layout), 0));
    }

    /// For a function that returns, with its area if it has one.
    pub fn end(&mut self, area: Option<ObjectId>) {
        self.0.pop_if(|last| area == Some(last.0));
    }

    /// For a load or copy that may be a `va_arg`: it must fit its argument, and skip none.
    pub fn take_argument(&mut self, here: Here, memory: &Memory, pointer: &Scalar, read: Read) -> Flow {
        let is_watched = here.code.program.poison == PoisonMode::Eager && !here.in_library();
        let found = self.0.iter_mut().find(|it| is_watched && pointer.object() == Some(it.0));
        let Some((area, layout, count)) = found else { return Ok(()) };
        let offset = memory.offset(*area, pointer);
        let index = match layout.slots.iter().position(|slot| slot.offset == offset) {
            Some(index) => index,
            None if offset >= layout.size => layout.slots.len(),
            None => return Ok(()),
        };
        let skipped = (*count..index).find(|&earlier| layout.slots[earlier].is_scalar);
        let taken = layout.taken_by(here.module(), index, read);
        *count = taken.map_or(*count, |taken| (*count).max(index + taken));
        let Some(misread) = skipped.or((taken.is_none() && index < layout.slots.len()).then_some(index)) else {
            return Ok(());
        };
        let describe = |ty: TypeId| match here.types()[ty] {
            Type::Int(width) => format!("an integer of {width} bits"),
            Type::Float(FloatKind::Float) => "a `float`".into(),
            Type::Float(FloatKind::Double) => "a `double`".into(),
            Type::Float(_) => "a `long double`".into(),
            Type::Pointer => "a pointer".into(),
            _ => format!("`{}`", here.types().spell(ty)),
        };
        let given = describe(layout.slots[misread].ty);
        let wanted = match read {
            Read::Value(ty) => describe(ty),
            Read::Bytes(count) => format!("a value of {count} bytes"),
        };
        Judge { here }
            .check(CheckKind::ArgumentType, || format!("`va_arg` asks for {wanted}, but the argument is {given}"))
    }
}
