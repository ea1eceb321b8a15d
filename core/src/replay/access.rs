//! Loads, stores and ranged operations.

use super::contents::{Arbitrary, Cause, Found, Source};
use super::here::Here;
use super::holders::name_block;
use super::memory::{Kind, Memory, Place};
use super::outcome::{Flow, unsupported};
use super::promises::keep_promises;
use super::reads::Reads;
use super::validity::{Access, Validity};
use super::value::{Poison, Provenance, Scalar, Value, fields, repack};
use crate::inputs::InputKey;
use crate::ir::{Attributes, Type, TypeId};
use std::rc::Rc;

/// Reads and writes the bytes of objects for the current instruction, and lists the inputs that it finds there.
pub(super) struct Accessor<'m, 'i> {
    here: Here<'m>,
    memory: &'m mut Memory,
    reads: &'m mut Reads<'i>,
}

impl<'m, 'i> Accessor<'m, 'i> {
    pub fn new(here: Here<'m>, memory: &'m mut Memory, reads: &'m mut Reads<'i>) -> Self {
        Self { here, memory, reads }
    }

    fn validity(&self) -> Validity<'_> {
        Validity::new(self.here, self.memory)
    }

    /// With no place, as after an invalid access that is let pass, the result is arbitrary.
    pub fn load(&mut self, place: Option<Place>, volatile: bool, promises: Option<&Attributes>) -> Flow<Value> {
        let (ty, volatile) = (self.here.instruction().ty, volatile && !self.here.code.program.starts_threads());
        match place {
            None => self.reads.input_result(self.here, ty, Provenance::Nowhere),
            Some(place) if volatile && matches!(self.memory[place.0].kind, Kind::Global(_)) => {
                let value = self.reads.input_result(self.here, ty, Provenance::Outside)?;
                keep_promises(&value, promises)?;
                self.reads.name_reads(self.here, self.memory, &value, place, ty);
                Ok(value)
            }
            Some(place) => self.read(place, ty),
        }
    }

    pub fn store(&mut self, place: Place, ty: TypeId, value: &[Scalar]) -> Flow {
        self.reads.name_reads(self.here, self.memory, value, place, ty);
        if let [stored] = value {
            name_block(&self.here.code.names, self.memory, stored, place);
        }
        self.write(place, ty, value)
    }

    /// A store that names nothing.
    pub fn write(&mut self, (object, offset): Place, ty: TypeId, value: &[Scalar]) -> Flow {
        self.memory[object].contents.write_value(self.here.types(), offset, ty, value).or_else(unsupported)
    }

    fn read(&mut self, (object, start): Place, ty: TypeId) -> Flow<Value> {
        let types = self.here.types();
        self.memory.note_load((object, start));
        if types.scalar_width(ty).is_some() {
            return Ok(self.read_scalar((object, start), ty)?.into_value());
        }
        let mut value = Value::new();
        for (ty, offset) in fields(types, ty).or_else(unsupported)? {
            let offset = start + offset;
            if let Some(count) = types.member_count(ty) {
                let bytes = (0..types.store_size(ty)).map(|index| self.read_bytes((object, offset + index), 1, None));
                let bytes = bytes.collect::<Flow<Value>>()?;
                value.extend(repack(&bytes, 8, count as usize, self.here.code.width(ty), types.big_endian()));
            } else {
                value.push(self.read_scalar((object, offset), ty)?);
            }
        }
        Ok(value)
    }

    fn read_scalar(&mut self, place: Place, ty: TypeId) -> Flow<Scalar> {
        let types = self.here.types();
        let mut scalar = self.read_bytes(place, types.store_size(ty), Some(ty))?;
        scalar.bits = scalar.bits.wrap(self.here.code.width(ty));
        Ok(if types[ty] == Type::Pointer { self.memory.resolve(scalar) } else { scalar })
    }

    fn read_bytes(&mut self, (object, offset): Place, size: u64, ty: Option<TypeId>) -> Flow<Scalar> {
        let (types, contents) = (self.here.types(), &self.memory[object].contents);
        if let Some(scalar) = contents.whole(offset, size) {
            if scalar.unset != 0 {
                self.reads.note_load(scalar);
            }
            return Ok(scalar.clone());
        }
        let pointer = ty.is_some_and(|ty| types[ty] == Type::Pointer);
        let found = contents.read(offset, size, pointer, types.big_endian(), self.reads.inputs());
        let Found { mut scalar, arbitrary } = found.or_else(|construct| unsupported(&*construct))?;
        if scalar.unset != 0 {
            contents.scalars(offset, size).for_each(|(_, _, part)| self.reads.note_load(part));
        }
        for (source, skipped, length) in arbitrary {
            if self.reads.inputs().is_poison(InputKey::Byte { site: source.site, offset: skipped }, length) {
                scalar.poison.get_or_insert_with(Poison::in_memory);
            }
            let whole = ty.filter(|_| length == size).map(|ty| ((object, offset), ty));
            scalar.read = self
                .reads
                .note_bytes(self.here, self.memory, &source, skipped, length, whole)
                .filter(|_| whole.is_some() && scalar.unset != 0);
        }
        Ok(scalar)
    }

    pub fn set(&mut self, to: &Scalar, byte: &Scalar, length: u64) -> Flow {
        self.fill(to, length, |_| Source::Repeated(Scalar::derived(byte.bits.wrap(8), [byte])))
    }

    pub fn make_symbolic(&mut self, to: &Scalar, length: u64, cause: Cause) -> Flow {
        let site = self.here.site(self.reads.scopes());
        if cause != Cause::BadCopy {
            self.reads.note_made_symbolic(site);
        }
        self.fill(to, length, |(object, offset)| Source::Arbitrary(Rc::new(Arbitrary { site, object, offset, cause })))
    }

    pub fn fill(&mut self, to: &Scalar, length: u64, source: impl FnOnce(Place) -> Source) -> Flow {
        if let Some(place) = self.validity().locate(to, length, Access::Writes)? {
            self.memory[place.0].contents.write(place.1, length, source(place));
        }
        Ok(())
    }

    pub fn copy(&mut self, to: &Scalar, from: &Scalar, length: u64, may_overlap: bool) -> Flow {
        let validity = self.validity();
        if to.provenance != Provenance::Outside && from.provenance == Provenance::Outside {
            validity.locate(to, length, Access::Writes)?;
        }
        let Some(source) = validity.locate(from, length, Access::Reads)? else {
            return self.make_symbolic(to, length, Cause::BadCopy);
        };
        let Some(target) = validity.locate(to, length, Access::Writes)? else { return Ok(()) };
        if !may_overlap {
            validity.check_overlap(to, target, source, length)?;
        }
        let runs = self.memory[source.0].contents.slice(source.1, length).collect();
        self.memory[target.0].contents.paste(target.1, runs);
        self.reads.name_copied(self.here, self.memory, target, length);
        Ok(())
    }
}
