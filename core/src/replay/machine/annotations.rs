//! The calls of contracts, and those of a proof's program, which is run to show a counterexample to induction.

use super::Machine;
use crate::inputs::{Content, Patch, Site};
use crate::library::{Annotation, ObjectQuery, ProofCall};
use crate::options::CheckKind;
use crate::replay::contents::Source;
use crate::replay::memory::{Life, Permit, Place};
use crate::replay::outcome::{Flow, fail, unsupported};
use crate::replay::value::{ObjectId, Provenance, Scalar, Value};

impl Machine<'_> {
    pub(super) fn annotation(&mut self, call: Annotation, arguments: &[Value]) -> Value {
        let memory = &mut self.state.memory;
        match call {
            Annotation::IsEntry => {
                let caller = self.state.stack.caller().map(|frame| frame.function);
                return Scalar::plain(caller == Some(self.code.program.start)).into_value();
            }
            Annotation::BeginAssigns => {
                let limited = if arguments[0][0].bits.is_zero() { 0 } else { memory.count() };
                memory.permits.push(Permit { limited, ranges: Vec::new() });
            }
            Annotation::Assigns => {
                let range = (arguments[0][0].clone(), arguments[1][0].bits.low());
                memory.permits.last_mut().into_iter().for_each(|permit| permit.ranges.push(range.clone()));
            }
            Annotation::EndAssigns => _ = memory.permits.pop(),
        }
        Value::new()
    }

    pub(super) fn proof_call(&mut self, call: ProofCall, arguments: &[Value]) -> Flow<Value> {
        let ty = self.instruction().ty;
        match call {
            _ if self.code.program.frames.is_none() => return unsupported("a call that only a proof may make"),
            ProofCall::Forget => self.leap(),
            ProofCall::Claim if arguments[0][0].bits.is_zero() => {
                return fail(CheckKind::Invariant, "what the proof claims here is false".into());
            }
            ProofCall::Plain => return Ok(Scalar { poison: None, unset: 0, ..arguments[0][0].clone() }.into_value()),
            ProofCall::Peek => {
                let (base, size) = (&arguments[0][0], Scalar::plain(self.code.module.types.store_size(ty)));
                let offset = |object| self.state.memory.offset(object, base).wrapping_add(arguments[1][0].bits.low());
                if let Some(object) = base.object()
                    && let pointer = &self.state.memory.pointer(object, offset(object))
                    && self.validity().answer(ObjectQuery::Readable, pointer, &size)? == 1
                {
                    let place = (object, self.state.memory.offset(object, pointer));
                    let value = self.accessor().load(Some(place), false, None)?;
                    return Ok(Scalar { poison: None, unset: 0, ..value[0].clone() }.into_value());
                }
            }
            ProofCall::Offset | ProofCall::Size => {
                let (pointer, memory) = (&arguments[0][0], &self.state.memory);
                let (offset, size) = pointer
                    .object()
                    .map_or((pointer.bits.low(), 0), |id| (memory.offset(id, pointer), memory[id].size));
                return Ok(Scalar::plain(if call == ProofCall::Size { size } else { offset }).into_value());
            }
            ProofCall::Instance => {
                return self.reads.input_result(self.state.here(&self.code), ty, Provenance::Nowhere);
            }
            _ => {}
        }
        self.code.zero(ty)
    }

    fn leap(&mut self) {
        let site = self.state.here(&self.code).site(self.reads.scopes());
        let leaps = &self.reads.inputs().leaps;
        if leaps.shown == Some(site) {
            self.state.first_shown = self.state.stack.user_steps();
        }
        // What cannot be applied is left out. The run then does not fail, and is not shown.
        for patch in leaps.patches.get(&site).cloned().into_iter().flatten() {
            self.apply(patch);
        }
    }

    fn object_made_at(&self, site: Site) -> Option<ObjectId> {
        match site {
            Site::Global(global) => Some(self.code.global_object(global)),
            Site::Function(function) => Some(ObjectId(function.0)),
            Site::At(..) => self.state.memory.iter().find(|it| it.1.made_at == Some(site)).map(|it| it.0),
        }
    }

    fn apply(&mut self, patch: Patch) -> Option<()> {
        let scalar = |machine: &Self, content| match content {
            Content::Bits(bits) => Some(Scalar::plain(&bits)),
            Content::Pointer(None, address) => Some(Scalar::with(address, Provenance::Nowhere)),
            Content::Pointer(Some(site), offset) => {
                Some(machine.state.memory.pointer(machine.object_made_at(site)?, offset))
            }
        };
        match patch {
            Patch::Local(alloca, content) => {
                let object = self.frame().registers[alloca.index()].first()?.object()?;
                let size = self.state.memory[object].size;
                self.overwrite((object, 0), size, Source::Scalar(scalar(self, content)?, size));
            }
            Patch::Cell { object, offset, size, content } => {
                let source = Source::Scalar(scalar(self, content)?, size.into());
                self.overwrite((self.object_made_at(object)?, offset), size.into(), source);
            }
            Patch::Bytes { object, span, bytes } => {
                let object = self.object_made_at(object)?;
                self.overwrite((object, span.start), span.end - span.start, Source::Repeated(Scalar::plain(0)));
                for (offset, byte) in bytes {
                    self.overwrite((object, offset), 1, Source::Scalar(Scalar::plain(u64::from(byte)), 1));
                }
            }
            Patch::Free(site) => {
                let freed = Life::Freed(self.state.here(&self.code).blame(self.reads.scopes()));
                self.state.memory.end(self.object_made_at(site)?, freed);
            }
        }
        Some(())
    }

    fn overwrite(&mut self, (object, offset): Place, length: u64, source: Source) {
        let object = &mut self.state.memory[object];
        if object.life == Life::Alive && offset < object.size {
            object.contents.write(offset, length.min(object.size - offset), source);
        }
    }
}
