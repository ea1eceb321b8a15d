//! The place in the program where each input comes to rest, which gives it its name.

use super::{Home, Reads, Role};
use crate::inputs::{InputKey, ScopeStep, Site};
use crate::ir::{Operand, TypeId};
use crate::library::Builtin;
use crate::replay::contents::{Arbitrary, Cause};
use crate::replay::here::Here;
use crate::replay::memory::{Kind, Memory, Place};
use crate::replay::parts::Part;
use crate::replay::source_types::Notation;
use crate::replay::value::{Scalar, fields};

impl Reads<'_> {
    /// Notes that arbitrary bytes were read. `whole` gives the place and the type of the scalar, if they make it up.
    pub fn note_bytes(
        &mut self,
        here: Here,
        memory: &Memory,
        source: &Arbitrary,
        offset: u64,
        size: u64,
        whole: Option<(Place, TypeId)>,
    ) -> Option<u32> {
        let key = |offset| InputKey::Byte { site: source.site, offset };
        if (offset..offset + size).all(|offset| self.seen.contains(&key(offset))) {
            return None;
        }
        self.seen.remove(&key(offset));
        let notation = whole.map_or(Notation::Hexadecimal, |(_, ty)| Notation::of(here.types(), ty));
        let index = self.note(here, key(offset), 8 * size as u32, notation)?;
        self.seen.extend((offset..offset + size).map(key));

        let debug = &here.module().debug;
        let part_at = |(object, offset): Place| here.code.names.part(&memory[object], offset, true);
        let mut place = (source.object, source.offset + offset);
        let mut part = part_at(place);
        // Bytes that began in a temporary go by the variable that they have been copied to.
        if let Some((copy, _)) = whole.filter(|&(copy, _)| part.ty.is_none() && part_at(copy).ty.is_some()) {
            (place, part) = (copy, part_at(copy));
        }
        let part = match &source.cause {
            Cause::MadeSymbolic(Some(name)) if place == (source.object, offset) => part.renamed(name.clone()),
            _ if part.ty.is_some() => part,
            Cause::MadeSymbolic(Some(name)) => Part::new(name.clone(), None).at(offset),
            _ => self.stand_in(here, memory, source, offset).unwrap_or(part),
        };
        let home = Home { object: place.0, offset: place.1, size, part: part.narrowed(debug, Some(size)) };
        // Clang keeps the result there, and one that was never returned is no input.
        let is_hidden = source.cause == Cause::Uninitialised && here.code.names.holds_result(&memory[place.0].kind);
        let read = &mut self.list[index as usize];
        (read.home, read.cause) = (Some(home.into()), Some(source.cause.clone()));
        read.role = if is_hidden { Role::Hidden } else { Role::Number };
        Some(index)
    }

    /// A name for bytes that lie in no variable: the call that returned them, or the pointer parameter that leads there.
    fn stand_in(&self, here: Here, memory: &Memory, source: &Arbitrary, offset: u64) -> Option<Part> {
        let Site::At(scope, _) = source.site else { return None };
        if here.code.is_argument(&memory[source.object].kind) && !here.in_library() {
            let loaded =
                here.code.names.expressions(here.frame().function).of(Operand::Register(here.instruction().result?));
            let is_fixed =
                |text: &&str| text.split('[').skip(1).all(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
            return Some(Part::new(loaded.text().filter(is_fixed)?.into(), Some(loaded.ty?)));
        }
        let is_result = source.cause == Cause::MadeSymbolic(None)
            && here.code.names.temporary(&memory[source.object].kind).is_some();
        let (_, ScopeStep::Call(call)) = self.inputs.scopes.last_step(scope).filter(|_| is_result)? else {
            return None;
        };
        Some(Part::new(format!("{}()", here.code.names.function(here.code.names.callee(call)?)), None).at(offset))
    }

    /// Names the inputs in a value after the first of the user's variables that holds them.
    pub fn name_reads(&mut self, here: Here, memory: &Memory, value: &[Scalar], (object, start): Place, ty: TypeId) {
        if value.iter().all(|leaf| leaf.read.is_none()) {
            return;
        }
        let types = here.types();
        for (leaf, (ty, offset)) in value.iter().zip(fields(types, ty).unwrap_or_default()) {
            self.name_read(
                here,
                memory,
                leaf,
                (object, start + offset),
                types.store_size(ty),
                Some(Notation::of(types, ty)),
            );
        }
    }

    /// The same for `length` bytes that have been copied to a place.
    pub fn name_copied(&mut self, here: Here, memory: &Memory, (object, start): Place, length: u64) {
        let is_nameless = |scalar: &Scalar| self.list.get(scalar.read? as usize).filter(|it| it.home.is_none());
        let scalars = memory[object].contents.scalars(start, length);
        let nameless: Vec<_> = scalars.filter(|it| is_nameless(it.2).is_some()).collect();
        for (offset, size, scalar) in nameless {
            self.name_read(here, memory, scalar, (object, offset), size, None);
        }
    }

    /// `stored_as` is `None` for a copy of bytes.
    fn name_read(
        &mut self,
        here: Here,
        memory: &Memory,
        scalar: &Scalar,
        (id, offset): Place,
        size: u64,
        stored_as: Option<Notation>,
    ) {
        let Some(index) = scalar.read.map(|index| index as usize).filter(|&it| it < self.list.len()) else {
            return;
        };
        let (read, object, debug) = (&self.list[index], &memory[id], &here.module().debug);
        if let Some(home) = &read.home {
            if (home.object, home.offset) == (id, offset) {
                self.list[index].looks.latest = 0;
            }
            return;
        }
        let is_parameter =
            matches!(read.callee.and_then(|it| here.code.program.builtin(it)), Some(Builtin::Argument(_)));
        let is_its_home = matches!(object.kind, Kind::Local(function, _) if function == here.code.program.entry)
            && here.code.names.variable(&object.kind).is_some_and(|variable| variable.argument.is_some());
        if !here.code.names.is_users(&object.kind) || is_parameter && !is_its_home {
            return;
        }
        let mut part = here.code.names.part(object, offset, true).narrowed(debug, Some(size));
        let declared = part.exact_type(debug, Some(size)).and_then(|ty| ty.notation(debug));
        let (bits, mut notation) = (self.bits_of(read), read.notation);
        if size > read.width.div_ceil(8).into() || stored_as.is_some_and(|it| it.is_float() != notation.is_float()) {
            // It has been converted, and the variable's name only fits if that has kept its value.
            let is_sign_extended = notation == Notation::Signed && scalar.bits != bits;
            if notation.is_float() && !stored_as.is_some_and(Notation::is_float)
                || is_sign_extended && declared.and_then(Notation::sign) == Some(false)
            {
                return;
            }
            if notation == Notation::Signed && !is_sign_extended && bits.bit(read.width - 1) {
                notation = Notation::Unsigned;
            }
            part = Part::new(part.spell(), None);
        } else if notation.is_float() && size < (read.width / 8).into() {
            part = Part::new(part.spell(), None);
        }
        let read = &mut self.list[index];
        (read.home, read.notation) = (Some(Home { object: id, offset, size, part }.into()), notation);
    }
}
