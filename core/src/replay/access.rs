//! Loads, stores and ranged operations, and whether each is valid.

use super::contents::{Arbitrary, Cause, Contents, Found, Source};
use super::machine::{Flow, Machine, Offence, unsupported};
use super::memory::{Kind, Life, ObjectId};
use super::names::bytes;
use super::number::Number;
use super::value::{Provenance, Scalar, Value, fields, repack};
use crate::ir::{Attributes, Operand, Operation, Type, TypeId, Types};
use crate::library::variadic::Read;
use crate::options::CheckKind;
use std::rc::Rc;

/// In bytes. A picture shows all of a smaller object.
const LARGE_OBJECT: u64 = 32;

/// An object and an offset in it.
pub(super) type Place = (ObjectId, u64);

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Access {
    Reads,
    Writes,
}

/// Padding is left as it is. The error names what is not supported.
pub(super) fn write(
    types: &Types,
    contents: &mut Contents,
    start: u64,
    ty: TypeId,
    value: &[Scalar],
) -> Result<(), String> {
    let mut rest = value;
    for (ty, offset) in fields(types, ty)? {
        let size = types.store_size(ty);
        let leaves;
        (leaves, rest) = rest.split_at(types.member_count(ty).unwrap_or(1) as usize);
        match types[types.lane(ty)] {
            Type::Int(width) if types.lane(ty) != ty => {
                for (byte, index) in repack(leaves, width, size as usize, 8, types.big_endian()).into_iter().zip(0..) {
                    contents.write(start + offset + index, 1, Source::Scalar(byte, 1));
                }
            }
            _ => contents.write(start + offset, size, Source::Scalar(leaves[0].clone(), size)),
        }
    }
    Ok(())
}

impl Machine<'_> {
    pub fn load(&mut self, pointer: Operand, volatile: bool, promises: Option<&Attributes>) -> Flow<Value> {
        let ty = self.instruction().ty;
        let pointer = self.address(pointer, 0, ty, Access::Reads)?;
        self.take_variadic_argument(&pointer, Read::Value(ty))?;
        let mut value = match self.locate_subscripted(&pointer, ty, Access::Reads)? {
            None => self.input_result(ty, Provenance::Nowhere)?,
            Some(place) if volatile && matches!(self.state.memory[place.0].kind, Kind::Global(_)) => {
                let value = self.input_result(ty, Provenance::Outside)?;
                self.keep_promises(&value, promises)?;
                self.name_reads(&value, place, ty);
                value
            }
            Some(place) => self.read(place, ty)?,
        };
        if let ([stray], Type::Pointer) = (&mut value[..], &self.module.types[ty])
            && stray.provenance == Provenance::Nowhere
        {
            *stray = self.state.memory.resolve(Scalar { provenance: Provenance::Plain, ..stray.clone() });
            self.stray_found_object |= stray.object().is_some();
        }
        self.hold_to(&mut value, [promises, None], "is loaded as `!noundef`")?;
        Ok(value)
    }

    /// A pointer that is poison for having left its object is better reported as the access that it is.
    fn address(&mut self, operand: Operand, position: usize, ty: TypeId, access: Access) -> Flow<Scalar> {
        let pointer = self.scalar(operand, position)?;
        let has_left = pointer.poison.as_ref().is_some_and(|poison| {
            matches!(self.module.instructions[poison.made_by].operation, Operation::GetElementPtr { .. })
                && self.is_on(CheckKind::InvalidAccess)
                && self.fault(&pointer, self.module.types.store_size(ty), access).is_some()
        });
        if !has_left {
            let role = if access == Access::Reads { "is the address of a read" } else { "is the address of a write" };
            self.require_defined(std::slice::from_ref(&pointer), role)?;
        }
        Ok(pointer)
    }

    pub fn store(&mut self, value: Operand, pointer: Operand) -> Flow {
        let (ty, value) = (self.type_of(value), self.operand(value, 0)?);
        let pointer = self.address(pointer, 1, ty, Access::Writes)?;
        let Some(place) = self.locate_subscripted(&pointer, ty, Access::Writes)? else { return Ok(()) };
        self.name_reads(&value, place, ty);
        if let [stored] = &value[..] {
            self.name_block(stored, place);
        }
        self.write(place, ty, &value)
    }

    pub fn write(&mut self, (object, offset): Place, ty: TypeId, value: &[Scalar]) -> Flow {
        write(&self.module.types, &mut self.state.memory[object].contents, offset, ty, value).or_else(unsupported)
    }

    fn read(&mut self, (object, start): Place, ty: TypeId) -> Flow<Value> {
        let types = &self.module.types;
        if self.state.memory[object].size > LARGE_OBJECT {
            let [first, second, third, _] = self.state.last_loads;
            self.state.last_loads = [Some((object, start)), first, second, third];
        }
        if types.scalar_width(ty).is_some() {
            return Ok(self.read_scalar((object, start), ty)?.into_value());
        }
        let mut value = Value::new();
        for (ty, offset) in fields(types, ty).or_else(unsupported)? {
            let offset = start + offset;
            if let Some(count) = types.member_count(ty) {
                let bytes = (0..types.store_size(ty)).map(|index| self.read_bytes((object, offset + index), 1, None));
                let bytes = bytes.collect::<Flow<Value>>()?;
                value.extend(repack(&bytes, 8, count as usize, self.width(ty), types.big_endian()));
            } else {
                value.push(self.read_scalar((object, offset), ty)?);
            }
        }
        Ok(value)
    }

    fn read_scalar(&mut self, place: Place, ty: TypeId) -> Flow<Scalar> {
        let types = &self.module.types;
        let mut scalar = self.read_bytes(place, types.store_size(ty), Some(ty))?;
        scalar.bits = scalar.bits.wrap(self.width(ty));
        Ok(if types[ty] == Type::Pointer { self.state.memory.resolve(scalar) } else { scalar })
    }

    fn read_bytes(&mut self, (object, offset): Place, size: u64, ty: Option<TypeId>) -> Flow<Scalar> {
        let (types, contents) = (&self.module.types, &self.state.memory[object].contents);
        if let Some(scalar) = contents.whole(offset, size) {
            if scalar.unset != 0 {
                self.reads.note_load(scalar);
            }
            return Ok(scalar.clone());
        }
        let pointer = ty.is_some_and(|ty| types[ty] == Type::Pointer);
        let found = contents.read(offset, size, pointer, types.big_endian(), self.inputs);
        let Found { mut scalar, arbitrary } = found.or_else(|construct| unsupported(&*construct))?;
        if scalar.unset != 0 {
            contents.scalars(offset, size).for_each(|(_, _, part)| self.reads.note_load(part));
        }
        for (source, skipped, length) in arbitrary {
            let whole = ty.filter(|_| length == size).map(|ty| ((object, offset), ty));
            scalar.read =
                self.note_bytes(&source, skipped, length, whole).filter(|_| whole.is_some() && scalar.unset != 0);
        }
        Ok(scalar)
    }

    pub fn set(&mut self, to: &Scalar, byte: &Scalar, length: u64) -> Flow {
        self.fill(to, length, |_| Source::Repeated(Scalar::plain(byte.bits.wrap(8))))
    }

    pub fn make_symbolic(&mut self, to: &Scalar, length: u64, cause: Cause) -> Flow {
        let site = self.site();
        if cause != Cause::BadCopy {
            self.reads.made_symbolic.push(site);
        }
        self.fill(to, length, |(object, offset)| Source::Arbitrary(Rc::new(Arbitrary { site, object, offset, cause })))
    }

    pub fn fill(&mut self, to: &Scalar, length: u64, source: impl FnOnce(Place) -> Source) -> Flow {
        if let Some(place) = self.locate(to, length, Access::Writes)? {
            self.state.memory[place.0].contents.write(place.1, length, source(place));
        }
        Ok(())
    }

    pub fn copy(&mut self, to: &Scalar, from: &Scalar, length: u64, may_overlap: bool) -> Flow {
        if let Some((index, elements)) = self.stray_subscript()? {
            let detail = || format!("an assignment uses element {index} of an array that has {elements} elements");
            self.check(CheckKind::InvalidAccess, detail)?;
        }
        self.take_variadic_argument(from, Read::Bytes(length))?;
        if to.provenance != Provenance::Outside && from.provenance == Provenance::Outside {
            self.locate(to, length, Access::Writes)?;
        }
        let Some((source, source_offset)) = self.locate(from, length, Access::Reads)? else {
            return self.make_symbolic(to, length, Cause::BadCopy);
        };
        let Some((target, target_offset)) = self.locate(to, length, Access::Writes)? else { return Ok(()) };
        let overlaps = source == target && (1..length).contains(&source_offset.abs_diff(target_offset));
        if overlaps && !may_overlap && self.is_on(CheckKind::Overlap) {
            let (size, object) = (bytes(length), self.names.object(&self.state.memory[source]));
            self.offence = Some(Offence { pointer: to.clone(), size: length });
            let detail = format!("copies {size} from offset {source_offset} to offset {target_offset} of {object}");
            return self.fail(CheckKind::Overlap, detail + ", and the two ranges overlap");
        }
        let runs = self.state.memory[source].contents.slice(source_offset, length).collect();
        self.state.memory[target].contents.paste(target_offset, runs);
        let scalars = self.state.memory[target].contents.scalars(target_offset, length);
        let is_nameless = |scalar: &Scalar| self.reads.list.get(scalar.read? as usize).filter(|it| it.home.is_none());
        let nameless: Vec<_> = scalars
            .filter(|it| is_nameless(it.2).is_some())
            .map(|(offset, size, it)| (offset, size, it.clone()))
            .collect();
        for (offset, size, scalar) in nameless {
            self.name_read(&scalar, (target, offset), size, None);
        }
        Ok(())
    }

    /// Where the current load or store goes, if it also keeps within the arrays that it subscripts.
    fn locate_subscripted(&mut self, pointer: &Scalar, ty: TypeId, access: Access) -> Flow<Option<Place>> {
        if let Type::Unsupported(_) = self.module.types[ty] {
            self.leaves(ty)?;
        }
        let size = self.module.types.store_size(ty);
        let Some((index, length)) = self.stray_subscript()? else { return self.locate(pointer, size, access) };
        let inside = pointer.object().map(|id| format!(" in {}", self.names.object(&self.state.memory[id])));
        let detail = self.fault(pointer, size, access).unwrap_or_else(|| {
            format!("{access} element {index} of an array{} that has {length} elements", inside.unwrap_or_default())
        });
        self.refuse(pointer, size, detail)
    }

    /// An index of the current instruction that is outside its array, and that array's length.
    fn stray_subscript(&mut self) -> Flow<Option<(Number, u64)>> {
        let subscripts = self.program.analysis(self.state.frame.function).subscripts.get(&self.state.frame.at);
        for subscript in subscripts.into_iter().flatten() {
            let index = self.scalar(subscript.index, 0)?.bits.read(self.width(self.type_of(subscript.index)), true);
            if index.is_negative() || index >= subscript.length.into() {
                return Ok(Some((index, subscript.length)));
            }
        }
        Ok(None)
    }

    /// `None` if there are no bytes to touch, or if the access is invalid and that check is off.
    fn locate(&mut self, pointer: &Scalar, size: u64, access: Access) -> Flow<Option<Place>> {
        if size == 0 {
            return Ok(None);
        }
        match (self.fault(pointer, size, access), pointer.object()) {
            (Some(detail), _) => self.refuse(pointer, size, detail),
            (None, Some(object)) => Ok(Some((object, self.state.memory.offset(object, pointer)))),
            (None, None) => unsupported("an access through a pointer that is an input"),
        }
    }

    fn refuse(&mut self, pointer: &Scalar, size: u64, detail: String) -> Flow<Option<Place>> {
        if !self.is_on(CheckKind::InvalidAccess) {
            return Ok(None);
        }
        self.offence = Some(Offence { pointer: pointer.clone(), size });
        self.fail(CheckKind::InvalidAccess, detail)
    }

    /// What is known to be wrong with an access.
    fn fault(&self, pointer: &Scalar, size: u64, access: Access) -> Option<String> {
        let memory = &self.state.memory;
        let Some(id) = pointer.object() else {
            let through = (pointer.provenance != Provenance::Outside).then(|| self.names.stray_pointer(pointer))?;
            let refusal = self.state.refusal.as_ref().map(|refusal| format!(", after {refusal}"));
            return Some(format!("{access} {} through {through}{}", bytes(size), refusal.unwrap_or_default()));
        };
        let object = &memory[id];
        let name = || self.names.object(object);
        let outside = memory.offset(id, pointer).checked_add(size).is_none_or(|end| end > object.size);
        let problem = match object.kind {
            Kind::Function(_) => format!("of {}, which is code", name()),
            _ if object.life != Life::Alive => format!("of {}, {}", name(), self.names.life(object)),
            Kind::Heap { .. } if outside => format!("at offset {} of {}", memory.signed_offset(id, pointer), name()),
            _ if outside => {
                format!("at offset {} of {}, which has {}", memory.signed_offset(id, pointer), name(), object.size)
            }
            Kind::Global(global) if access == Access::Writes && self.module.globals[global].constant => {
                format!("of {}, which is constant", name())
            }
            _ if access == Access::Writes && object.sealed => format!("of {}, which is constant", name()),
            _ => return None,
        };
        Some(format!("{access} {} {problem}", bytes(size)))
    }

    /// A call or jump through a pointer that is not `wanted`.
    pub fn bad_target<T>(&mut self, pointer: &Scalar, action: &str, wanted: &str) -> Flow<T> {
        if pointer.provenance == Provenance::Outside {
            return unsupported(format!("a {action} through a pointer that is an input"));
        }
        let through = match pointer.object() {
            Some(id) => format!("a pointer into {}", self.names.object(&self.state.memory[id])),
            None => self.names.stray_pointer(pointer),
        };
        self.check(CheckKind::InvalidAccess, || format!("{action}s through {through} instead of {wanted}"))?;
        unsupported(format!("a {action} through a bad pointer"))
    }

    /// The text that a pointer points to, if it is all printable.
    pub fn text_at(&self, pointer: &Scalar) -> Option<String> {
        const LONGEST: usize = 400;
        let object = &self.state.memory[pointer.object()?];
        let offsets = self.state.memory.offset(pointer.object()?, pointer)..object.size;
        let byte =
            |offset| Some(object.contents.read(offset, 1, false, false, self.inputs).ok()?.scalar.bits.low() as u8);
        let text: Vec<u8> = offsets.take(LONGEST).map_while(byte).take_while(|&byte| byte != 0).collect();
        let text = String::from_utf8_lossy(&text).trim().to_owned();
        (!text.is_empty() && text.chars().all(|it| !it.is_control() || it.is_whitespace())).then_some(text)
    }
}
