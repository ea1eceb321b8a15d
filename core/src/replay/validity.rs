//! Whether a pointer may be used as it is: for an access, a call or a free. And whether a block has leaked.

use super::code::Code;
use super::here::Here;
use super::judge::Judge;
use super::memory::{Kind, Life, Memory, Permit, Place};
use super::names::bytes;
use super::number::Number;
use super::outcome::{Flow, Offence, Position, Stop, end, fail_at, unsupported};
use super::value::{ObjectId, Provenance, Scalar};
use crate::ir::{Operation, TypeId};
use crate::library::ObjectQuery;
use crate::options::CheckKind;

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Access {
    Reads,
    Writes,
}

/// An index that is outside its array, and that array's length.
pub(super) struct StraySubscript {
    pub index: Number,
    pub length: u64,
}

/// Judges the current instruction's use of memory, and changes nothing of the run.
#[derive(Clone, Copy)]
pub(super) struct Validity<'a> {
    here: Here<'a>,
    memory: &'a Memory,
}

impl<'a> Validity<'a> {
    pub fn new(here: Here<'a>, memory: &'a Memory) -> Self {
        Self { here, memory }
    }

    pub fn judge(self) -> Judge<'a> {
        Judge { here: self.here }
    }

    /// A pointer that is poison for having left its object is better reported as the access that it is.
    pub fn check_address(self, pointer: &Scalar, ty: TypeId, access: Access) -> Flow {
        let has_left = pointer.poison.as_ref().is_some_and(|poison| {
            poison.made_by.is_some_and(|id| {
                matches!(self.here.module().instructions[id].operation, Operation::GetElementPtr { .. })
            }) && self.judge().is_on(CheckKind::InvalidAccess)
                && self.fault(pointer, self.here.types().store_size(ty), access).is_some()
        });
        if !has_left {
            let role = if access == Access::Reads { "is the address of a read" } else { "is the address of a write" };
            self.judge().require_defined(std::slice::from_ref(pointer), role)?;
        }
        Ok(())
    }

    /// A pair is held to the alignment that a load or store states even without the check of that name.
    pub fn check_alignment(self, pointer: &Scalar, ty: TypeId, access: Access) -> Flow {
        let (types, address) = (self.here.types(), pointer.bits.low());
        let alignment = self.here.instruction().alignment.unwrap_or(types.alignment(ty));
        if self.here.in_library() || address.is_multiple_of(alignment) {
            return Ok(());
        }
        let size = types.store_size(ty);
        if let Some(id) = pointer.object().filter(|_| self.here.code.options.checks.contains(CheckKind::Alignment)) {
            return self.judge().check(CheckKind::Alignment, || {
                let (offset, object) =
                    (self.memory.signed_offset(id, pointer), self.here.code.names.object(&self.memory[id]));
                let place = format!("{} at offset {offset} of {object}", bytes(size));
                format!(
                    "{access} {place}, but the address {address:#x} is not a multiple of {alignment}, as the type needs"
                )
            });
        }
        if self.here.code.program.pair.is_none() {
            return Ok(());
        }
        let detail =
            format!("{access} {} at the address {address:#x}, which is not aligned to {alignment}", bytes(size));
        self.refuse(pointer, size, detail).map(drop)
    }

    /// Where the current load or store goes, if it also keeps within the arrays that it subscripts.
    pub fn locate_subscripted(
        self,
        pointer: &Scalar,
        size: u64,
        access: Access,
        stray: Option<StraySubscript>,
    ) -> Flow<Option<Place>> {
        let Some(StraySubscript { index, length }) = stray else { return self.locate(pointer, size, access) };
        let inside = pointer.object().map(|id| format!(" in {}", self.here.code.names.object(&self.memory[id])));
        let detail = self.fault(pointer, size, access).unwrap_or_else(|| {
            format!("{access} element {index} of an array{} that has {length} elements", inside.unwrap_or_default())
        });
        self.refuse(pointer, size, detail)
    }

    /// `None` if there are no bytes to touch, or if the access is invalid and that check is off.
    pub fn locate(self, pointer: &Scalar, size: u64, access: Access) -> Flow<Option<Place>> {
        if size == 0 {
            return Ok(None);
        }
        match (self.fault(pointer, size, access), pointer.object()) {
            (Some(detail), _) => self.refuse(pointer, size, detail),
            (None, Some(object)) => {
                let place = (object, self.memory.offset(object, pointer));
                if access == Access::Writes && !self.memory.permits.is_empty() {
                    self.check_permits(pointer, place, size)?;
                }
                Ok(Some(place))
            }
            (None, None) => unsupported("an access through a pointer that is an input"),
        }
    }

    /// The library's own variables are free, and those that need no memory were seen to when the clause was lowered.
    fn check_permits(self, pointer: &Scalar, (id, offset): Place, size: u64) -> Flow {
        let (memory, object) = (self.memory, &self.memory[id]);
        let is_free = match object.kind {
            Kind::Global(global) => self.here.module().globals[global].library,
            Kind::Local(function, alloca) => self.here.code.program.analysis(function).promotable.contains(&alloca),
            _ => false,
        };
        let covers = |(start, length): &(Scalar, u64)| {
            let skipped = memory.offset(id, &memory.pointer(id, offset.wrapping_sub(memory.offset(id, start))));
            start.object() == Some(id) && length.checked_sub(size).is_some_and(|room| skipped <= room)
        };
        let allows = |permit: &Permit| id.index() >= permit.limited || permit.ranges.iter().any(covers);
        if is_free || memory.permits.iter().all(allows) || !self.judge().is_on(CheckKind::Contract) {
            return Ok(());
        }
        let place = format!("{} at offset {offset} of {}", bytes(size), self.here.code.names.object(object));
        fail_at(CheckKind::Contract, format!("writes {place}, which `__CPROVER_assigns` does not allow"), pointer, size)
    }

    fn refuse(self, pointer: &Scalar, size: u64, detail: String) -> Flow<Option<Place>> {
        if !self.judge().is_on(CheckKind::InvalidAccess) {
            return Ok(None);
        }
        fail_at(CheckKind::InvalidAccess, detail, pointer, size)
    }

    /// For a pointer that is promised to be `dereferenceable`.
    pub fn require_readable(self, pointer: &Scalar, size: u64) -> Flow {
        match self.fault(pointer, size, Access::Reads).filter(|_| has_known_size(self.here.code, self.memory, pointer))
        {
            Some(fault) => self
                .refuse(
                    pointer,
                    size,
                    format!("a pointer is marked `dereferenceable`, but whoever relies on that {fault}"),
                )
                .map(drop),
            None => Ok(()),
        }
    }

    /// What is known to be wrong with an access.
    fn fault(self, pointer: &Scalar, size: u64, access: Access) -> Option<String> {
        let memory = self.memory;
        let Some(id) = pointer.object() else {
            let through =
                (pointer.provenance != Provenance::Outside).then(|| self.here.code.names.stray_pointer(pointer))?;
            let refusal = memory.refusal().map(|refusal| format!(", after {refusal}"));
            return Some(format!("{access} {} through {through}{}", bytes(size), refusal.unwrap_or_default()));
        };
        let object = &memory[id];
        let name = || self.here.code.names.object(object);
        let outside = memory.offset(id, pointer).checked_add(size).is_none_or(|end| end > object.size);
        let problem = match object.kind {
            Kind::Function(_) => format!("of {}, which is code", name()),
            _ if object.life != Life::Alive => format!("of {}, {}", name(), self.here.code.names.life(object)),
            Kind::Heap { .. } if outside => format!("at offset {} of {}", memory.signed_offset(id, pointer), name()),
            _ if outside => {
                format!("at offset {} of {}, which has {}", memory.signed_offset(id, pointer), name(), object.size)
            }
            Kind::Global(global) if access == Access::Writes && self.here.module().globals[global].constant => {
                format!("of {}, which is constant", name())
            }
            _ if access == Access::Writes && object.sealed => format!("of {}, which is constant", name()),
            _ => return None,
        };
        Some(format!("{access} {} {problem}", bytes(size)))
    }

    /// `second` is the second argument, if the query has one.
    pub fn answer(self, query: ObjectQuery, pointer: &Scalar, second: &Scalar) -> Flow<u64> {
        if [pointer, second].iter().any(|it| it.provenance == Provenance::Outside) {
            return unsupported("a question about the object of a pointer that is an input");
        }
        let (memory, object) = (self.memory, pointer.object());
        Ok(match query {
            ObjectQuery::Readable => self.fault(pointer, second.bits.low(), Access::Reads).is_none().into(),
            ObjectQuery::Writable => self.fault(pointer, second.bits.low(), Access::Writes).is_none().into(),
            ObjectQuery::Same => (object == second.object()).into(),
            ObjectQuery::IsBlock => object.is_some_and(|id| matches!(memory[id].kind, Kind::Heap { .. })).into(),
            ObjectQuery::Offset => object.map_or(pointer.bits.low(), |id| memory.offset(id, pointer)),
            ObjectQuery::Size => object.map_or(0, |id| memory[id].size),
        })
    }

    /// A call or jump through a pointer that is not `wanted`.
    pub fn bad_target<T>(self, pointer: &Scalar, action: &str, wanted: &str) -> Flow<T> {
        if pointer.provenance == Provenance::Outside {
            return unsupported(format!("a {action} through a pointer that is an input"));
        }
        let through = match pointer.object() {
            Some(id) => format!("a pointer into {}", self.here.code.names.object(&self.memory[id])),
            None => self.here.code.names.stray_pointer(pointer),
        };
        self.judge().check(CheckKind::InvalidAccess, || format!("{action}s through {through} instead of {wanted}"))?;
        unsupported(format!("a {action} through a bad pointer"))
    }

    /// For a copy of `length` bytes whose ranges must be apart. `to` points to `target`.
    pub fn check_overlap(self, to: &Scalar, target: Place, source: Place, length: u64) -> Flow {
        let overlaps = source.0 == target.0 && (1..length).contains(&source.1.abs_diff(target.1));
        if !overlaps || !self.judge().is_on(CheckKind::Overlap) {
            return Ok(());
        }
        let (size, object) = (bytes(length), self.here.code.names.object(&self.memory[source.0]));
        let detail = format!("copies {size} from offset {} to offset {} of {object}", source.1, target.1);
        fail_at(CheckKind::Overlap, detail + ", and the two ranges overlap", to, length)
    }

    /// The live heap block that starts at a pointer; `None` if there is none and that check is off.
    pub fn live_block(self, pointer: &Scalar) -> Flow<Option<ObjectId>> {
        let detail = match pointer.provenance {
            Provenance::Outside => return unsupported("freeing a pointer that is an input"),
            Provenance::Plain | Provenance::Nowhere => format!("frees {}", self.here.code.names.stray_pointer(pointer)),
            Provenance::Object(id) => {
                let (object, offset) = (&self.memory[id], self.memory.signed_offset(id, pointer));
                let name = || self.here.code.names.object(object);
                let is_given = self.here.code.program.pair.is_some() && self.here.code.is_argument(&object.kind);
                match is_given || matches!(object.kind, Kind::Heap { .. }) {
                    true if offset != 0 => {
                        format!("frees a pointer to offset {offset} of {}, not to its start", name())
                    }
                    true if object.life == Life::Alive => return Ok(Some(id)),
                    true => format!("frees {}, already {}", name(), self.here.code.names.life(object)),
                    false => format!("frees {}, which is not from the heap", name()),
                }
            }
        };
        if !self.judge().is_on(CheckKind::InvalidFree) {
            return Ok(None);
        }
        fail_at(CheckKind::InvalidFree, detail, pointer, 0)
    }

    /// Checks for leaks and ends the run.
    pub fn exit<T>(self) -> Flow<T> {
        let counts =
            |made: Position| self.here.code.focus.is_none_or(|it| it == (made.instruction, CheckKind::MemoryLeak));
        let leak = self.memory.iter().find_map(|(id, object)| match object.kind {
            Kind::Heap { made, .. } if object.life == Life::Alive && counts(made) => Some((id, object, made)),
            _ => None,
        });
        let Some((id, object, made)) = leak.filter(|_| self.here.code.options.checks.contains(CheckKind::MemoryLeak))
        else {
            return end("the program ends");
        };
        let detail = format!("{} is never freed", self.here.code.names.object(object));
        let offence = Some(Offence { pointer: self.memory.pointer(id, 0), size: 0 });
        Err(Box::new(Stop::Fault { kind: CheckKind::MemoryLeak, detail, offence, culprit: Some(made) }))
    }
}

pub(super) fn has_known_size(code: &Code, memory: &Memory, pointer: &Scalar) -> bool {
    match pointer.object().map(|id| &memory[id].kind) {
        Some(&Kind::Global(id)) if code.module.globals[id].initialiser.is_none() => {
            code.program.external_obstacle(id).is_none()
        }
        _ => true,
    }
}
