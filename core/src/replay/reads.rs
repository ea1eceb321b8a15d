//! The inputs that a run reads, and the place in the program where each comes to rest.

use super::access::Place;
use super::contents::{Arbitrary, Cause};
use super::machine::{Flow, Machine, Position};
use super::memory::{Kind, ObjectId};
use super::number::Number;
use super::parts::Part;
use super::source_types::Notation;
use super::value::{Provenance, Scalar, Value, fields};
use crate::inputs::{InputKey, Site, Step};
use crate::ir::{FunctionId, Operand, TypeId};
use crate::library::Builtin;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub(super) use super::listing::Listed;

/// Later inputs still have their values, but are not listed.
const MOST_LISTED: usize = 200_000;

#[derive(Default)]
pub(super) struct Reads {
    pub list: Vec<Read>,
    /// The calls that made memory symbolic, in order.
    pub made_symbolic: Vec<Site>,
    seen: FxHashSet<InputKey>,
}

#[derive(Clone, Debug)]
pub(super) struct Read {
    /// For `InputKey::Byte`, of the first of `width / 8` bytes.
    pub key: InputKey,
    pub width: u32,
    pub notation: Notation,
    /// How many instructions had begun, the library's included.
    pub step: usize,
    /// The same for the user's alone.
    pub user_step: usize,
    /// Where the user's code was.
    pub user: Option<Position>,
    /// The function with no body that returned it.
    pub callee: Option<FunctionId>,
    /// Where it lay, or was first stored.
    pub home: Option<Rc<Home>>,
    pub cause: Option<Cause>,
    pub role: Role,
    pub looks: Looks,
}

#[derive(Debug)]
pub(super) struct Home {
    pub object: ObjectId,
    pub offset: u64,
    pub size: u64,
    pub part: Part,
}

/// What an input is to the user.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    Number,
    /// Nothing: it is the compiler's or the library's own business.
    Hidden,
    /// The library gives it this name. If it is one bit, that says what happens.
    Named(Rc<str>),
    /// A character of standard input that is read on its own, or its end.
    Character,
    /// A character of a line or word from standard input. The one that ends a word is looked at, but not taken.
    InText {
        is_taken: bool,
    },
}

/// Setting a bit-field loads its neighbours too, and stores them back. That is not a look at them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Looks {
    earlier: u64,
    /// The bits that were unset at the last load, unless they have been stored back.
    latest: u64,
}

impl Looks {
    /// The bits that the program may have looked at while they were unset.
    pub fn bits(self) -> u64 {
        self.earlier | self.latest
    }
}

impl Reads {
    pub fn credit(&mut self, value: &[Scalar], callee: FunctionId) {
        for index in value.iter().filter_map(|leaf| leaf.read) {
            self.list[index as usize].callee = Some(callee);
        }
    }

    /// A run that is resumed has forgotten the earlier ones.
    pub fn of(&mut self, scalar: &Scalar) -> Option<&mut Read> {
        self.list.get_mut(scalar.read? as usize)
    }

    /// What a mask clears straight after the load is not looked at.
    pub fn note_mask(&mut self, masked: &Scalar) {
        if let Some(read) = self.of(masked) {
            read.looks.latest &= masked.unset;
        }
    }

    pub fn note_load(&mut self, scalar: &Scalar) {
        if let Some(read) = self.of(scalar) {
            read.looks = Looks { earlier: read.looks.bits(), latest: scalar.unset };
        }
    }
}

impl Machine<'_> {
    pub fn input_bits(&self, key: InputKey, width: u32) -> Number {
        self.inputs.value(key).map_or(Number::ZERO, |bits| Number::from(bits).wrap(width))
    }

    fn note(&mut self, key: InputKey, width: u32, notation: Notation) -> Option<u32> {
        if self.reads.list.len() >= MOST_LISTED || !self.reads.seen.insert(key) {
            return None;
        }
        let user = self.user_position();
        self.reads.list.push(Read {
            key,
            width,
            notation,
            step: self.state.steps,
            user_step: self.user_steps,
            user,
            callee: None,
            home: None,
            cause: None,
            role: Role::Number,
            looks: Looks { earlier: 0, latest: u64::MAX },
        });
        Some(self.reads.list.len() as u32 - 1)
    }

    /// `provenance` applies if the type is a pointer.
    pub fn input(&mut self, key: InputKey, ty: TypeId, provenance: Provenance) -> Scalar {
        let (width, notation) = (self.width(ty), Notation::of(&self.module.types, ty));
        let provenance = if notation == Notation::Pointer { provenance } else { Provenance::Plain };
        Scalar { read: self.note(key, width, notation), ..Scalar::with(self.input_bits(key, width), provenance) }
    }

    /// An arbitrary result for the current instruction.
    pub fn input_result(&mut self, ty: TypeId, provenance: Provenance) -> Flow<Value> {
        let site = self.site();
        let leaves = self.leaves(ty)?.into_iter().zip(0..);
        Ok(leaves.map(|(ty, leaf)| self.input(InputKey::Result { site, leaf }, ty, provenance)).collect())
    }

    pub fn mishap_happens(&mut self) -> bool {
        let key = InputKey::Mishap(self.site());
        self.note(key, 1, Notation::Unsigned);
        !self.input_bits(key, 1).is_zero()
    }

    /// Notes that arbitrary bytes were read. `whole` gives the place and the type of the scalar, if they make it up.
    pub fn note_bytes(
        &mut self,
        source: &Arbitrary,
        offset: u64,
        size: u64,
        whole: Option<(Place, TypeId)>,
    ) -> Option<u32> {
        let key = |offset| InputKey::Byte { site: source.site, offset };
        if (offset..offset + size).all(|offset| self.reads.seen.contains(&key(offset))) {
            return None;
        }
        self.reads.seen.remove(&key(offset));
        let notation = whole.map_or(Notation::Hexadecimal, |(_, ty)| Notation::of(&self.module.types, ty));
        let index = self.note(key(offset), 8 * size as u32, notation)?;
        self.reads.seen.extend((offset..offset + size).map(key));

        let (memory, debug) = (&self.state.memory, &self.module.debug);
        let part_at = |(object, offset): Place| self.names.part(&memory[object], offset, true);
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
            _ => self.stand_in(source, offset).unwrap_or(part),
        };
        let home = Home { object: place.0, offset: place.1, size, part: part.narrowed(debug, Some(size)) };
        // Clang keeps the result there, and one that was never returned is no input.
        let is_hidden = source.cause == Cause::Uninitialised && self.names.holds_result(&memory[place.0].kind);
        let read = &mut self.reads.list[index as usize];
        (read.home, read.cause) = (Some(home.into()), Some(source.cause.clone()));
        read.role = if is_hidden { Role::Hidden } else { Role::Number };
        Some(index)
    }

    /// A name for bytes that lie in no variable: the call that returned them, or the pointer parameter that leads there.
    fn stand_in(&self, source: &Arbitrary, offset: u64) -> Option<Part> {
        let Site::At(scope, _) = source.site else { return None };
        if self.is_argument(source.object) && !self.in_library() {
            let loaded =
                self.names.expressions(self.state.frame.function).of(Operand::Register(self.instruction().result?));
            let is_fixed =
                |text: &&str| text.split('[').skip(1).all(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
            return Some(Part::new(loaded.text().filter(is_fixed)?.into(), Some(loaded.ty?)));
        }
        let is_result = source.cause == Cause::MadeSymbolic(None)
            && self.names.temporary(&self.state.memory[source.object].kind).is_some();
        let (_, Step::Call(call)) = self.inputs.scopes.last_step(scope).filter(|_| is_result)? else { return None };
        Some(Part::new(format!("{}()", self.names.function(self.names.callee(call)?)), None).at(offset))
    }

    /// Names the inputs in a value after the first of the user's variables that holds them.
    pub fn name_reads(&mut self, value: &[Scalar], (object, start): Place, ty: TypeId) {
        if value.iter().all(|leaf| leaf.read.is_none()) {
            return;
        }
        let types = &self.module.types;
        for (leaf, (ty, offset)) in value.iter().zip(fields(types, ty).unwrap_or_default()) {
            self.name_read(leaf, (object, start + offset), types.store_size(ty), Some(Notation::of(types, ty)));
        }
    }

    /// `stored_as` is `None` for a copy of bytes.
    pub fn name_read(&mut self, scalar: &Scalar, (id, offset): Place, size: u64, stored_as: Option<Notation>) {
        let Some(index) = scalar.read.map(|index| index as usize).filter(|&it| it < self.reads.list.len()) else {
            return;
        };
        let (read, object, debug) = (&self.reads.list[index], &self.state.memory[id], &self.module.debug);
        if let Some(home) = &read.home {
            if (home.object, home.offset) == (id, offset) {
                self.reads.list[index].looks.latest = 0;
            }
            return;
        }
        let is_parameter = matches!(read.callee.and_then(|it| self.program.builtin(it)), Some(Builtin::Argument(_)));
        let is_its_home = matches!(object.kind, Kind::Local(function, _) if function == self.program.entry)
            && self.names.variable(&object.kind).is_some_and(|variable| variable.argument.is_some());
        if !self.names.is_users(&object.kind) || is_parameter && !is_its_home {
            return;
        }
        let mut part = self.names.part(object, offset, true).narrowed(debug, Some(size));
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
        let read = &mut self.reads.list[index];
        (read.home, read.notation) = (Some(Home { object: id, offset, size, part }.into()), notation);
    }

    pub fn bits_of(&self, read: &Read) -> Number {
        let InputKey::Byte { site, offset } = read.key else { return self.input_bits(read.key, read.width) };
        let mut offsets: Vec<u64> = (offset..offset + u64::from(read.width / 8)).collect();
        if !self.module.types.big_endian() {
            offsets.reverse();
        }
        let bytes = offsets.into_iter().map(|offset| self.input_bits(InputKey::Byte { site, offset }, 8));
        bytes.fold(Number::ZERO, |bits, byte| &(&bits << 8) | &byte)
    }
}
