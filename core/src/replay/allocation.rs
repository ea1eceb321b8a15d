//! How objects begin and end: locals, lifetime markers and the heap.

use super::contents::{Arbitrary, Cause, Contents, Source};
use super::machine::{Flow, Machine, Offence, Position, end, limit, unsupported};
use super::memory::{Kind, Life, ObjectId, Placement};
use super::number::Number;
use super::value::{Provenance, Scalar};
use super::{Failure, Outcome};
use crate::inputs::{InputKey, Site};
use crate::ir::{Operation, RegisterId, Type};
use crate::options::CheckKind;
use crate::passes::Renewal;
use std::rc::Rc;

const MOST_OBJECTS: usize = 4_000_000;

impl Machine<'_> {
    pub fn placement(&self, site: Site, alignment: u64) -> Placement {
        match self.is_placed_by_inputs {
            false => Placement::Next(alignment),
            true => Placement::At(self.input_bits(InputKey::Address(site), self.module.types.pointer_width()).low()),
        }
    }

    /// Makes an uninitialised object at the current instruction. With no alignment it takes no address.
    pub fn make(&mut self, kind: Kind, size: u64, alignment: Option<u64>) -> Flow<ObjectId> {
        if self.state.memory.count() >= MOST_OBJECTS {
            return limit(format!("the run makes more than {MOST_OBJECTS} objects"));
        }
        let site = self.site();
        let placement = alignment.map_or(Placement::Unplaced, |alignment| self.placement(site, alignment));
        let object = self.state.memory.add(kind, size, placement);
        self.forget(object, site, Cause::Uninitialised);
        Ok(object)
    }

    /// Makes all of an object's bytes inputs.
    pub fn forget(&mut self, id: ObjectId, site: Site, cause: Cause) {
        let object = &mut self.state.memory[id];
        let source = Source::Arbitrary(Rc::new(Arbitrary { site, object: id, offset: 0, cause }));
        object.contents = Contents::filled(object.size, source);
    }

    pub fn alloca(&mut self) -> Flow<Scalar> {
        let register = self.instruction().result.expect("an alloca has a result");
        let analysis = self.program.analysis(self.state.frame.function);
        let renewal = analysis.scoped.get(&register);
        if let Operation::Alloca { element, .. } = self.instruction().operation
            && analysis.is_in_frame(self.module, self.state.frame.at)
        {
            let frame = &mut self.state.frame;
            frame.reserved = frame.reserved.saturating_add(self.module.types.allocation_size(element));
            self.check_stack(register)?;
        }
        if renewal == Some(&Renewal::NewObject) {
            return Ok(Scalar::null());
        }
        let object = self.make_local(register)?;
        if renewal.is_some() {
            self.state.memory.end(object, Life::Unborn);
        }
        Ok(self.state.memory.pointer(object, 0))
    }

    fn make_local(&mut self, register: RegisterId) -> Flow<ObjectId> {
        let (function, types) = (self.state.frame.function, &self.module.types);
        let definition = self.module.functions[function].registers[register].definition;
        let Some(&Operation::Alloca { element, count, alignment }) =
            definition.map(|id| &self.module.instructions[id].operation)
        else {
            unreachable!("only allocas make locals")
        };
        if let Type::Unsupported(_) = types[element] {
            self.leaves(element)?;
        }
        let count = count.map(|count| self.defined(count, 0, "is the length of an array")).transpose()?;
        let size = &count.map_or(Number::ONE, |count| count.bits) * &types.allocation_size(element).into();
        let analysis = self.program.analysis(function);
        let alignment = (!analysis.promotable.contains(&register)).then_some(alignment);
        let object = self.make(Kind::Local(function, register), size.wrap(types.pointer_width()).low(), alignment)?;
        self.state.frame.locals.push((object, analysis.scoped.contains_key(&register)));
        self.check_stack(register)?;
        Ok(object)
    }

    pub fn lifetime_marker(&mut self, start: bool) -> Flow {
        let analysis = self.program.analysis(self.state.frame.function);
        let Some(&register) = analysis.markers.get(&self.state.frame.at) else { return Ok(()) };
        let current = self.state.frame.registers[register.index()][0].object();
        if let Some(object) = current {
            self.state.memory.end(object, Life::OutOfScope);
        }
        match current.filter(|_| analysis.scoped[&register] == Renewal::SameObject) {
            _ if !start => {}
            Some(object) => {
                let site = self.site();
                (self.state.memory[object].life, self.state.memory[object].sealed) = (Life::Alive, false);
                self.forget(object, site, Cause::Uninitialised);
                self.check_stack(register)?;
            }
            None => {
                let object = self.make_local(register)?;
                self.state.frame.registers[register.index()] = self.state.memory.pointer(object, 0).into_value();
            }
        }
        Ok(())
    }

    /// Makes an object that the range covers a constant, or a variable again.
    pub fn seal(&mut self, pointer: &Scalar, length: u64, is_sealed: bool) {
        let memory = &mut self.state.memory;
        if let Some(id) = pointer.object().filter(|&id| memory.offset(id, pointer) == 0 && length >= memory[id].size) {
            memory[id].sealed = is_sealed;
        }
    }

    /// The token counts the frame's locals.
    pub fn stack_save(&self) -> Scalar {
        Scalar::with(self.state.frame.locals.len() as u64, Provenance::Nowhere)
    }

    pub fn stack_restore(&mut self, token: &Scalar) {
        let locals = &mut self.state.frame.locals;
        let kept = token.bits.at_most(locals.len() as u64) as usize;
        for (object, _) in locals.extract_if(kept.., |(_, scoped)| !*scoped) {
            self.state.memory.end(object, Life::OutOfScope);
        }
    }

    pub fn allocate(&mut self, size: u64, alignment: u64) -> Flow<Scalar> {
        if size >> (self.module.types.pointer_width() - 1) != 0 {
            self.state.refusal = Some(format!("{} was refused {size} bytes", self.call_in_words()).into());
            self.state.starved = true;
            return Ok(Scalar::null());
        }
        if !self.options.malloc_succeeds && self.runs_out() {
            self.allocation_failed = true;
            self.state.memory.take_addresses(size, alignment);
            return Ok(Scalar::null());
        }
        self.state.blocks += 1;
        let kind = Kind::Heap { number: self.state.blocks, made: self.blame(), holder: None };
        let object = self.make(kind, size, Some(alignment))?;
        Ok(self.state.memory.pointer(object, 0))
    }

    pub fn free(&mut self, pointer: &Scalar) -> Flow {
        if !pointer.is_null()
            && let Some(block) = self.live_block(pointer)?
        {
            let freed = Life::Freed(self.blame());
            self.state.memory.end(block, freed);
        }
        Ok(())
    }

    /// The live heap block that starts at a pointer; `None` if there is none and that check is off.
    pub fn live_block(&mut self, pointer: &Scalar) -> Flow<Option<ObjectId>> {
        let detail = match pointer.provenance {
            Provenance::Outside => return unsupported("freeing a pointer that is an input"),
            Provenance::Plain | Provenance::Nowhere => format!("frees {}", self.names.stray_pointer(pointer)),
            Provenance::Object(id) => {
                let (object, offset) = (&self.state.memory[id], self.state.memory.signed_offset(id, pointer));
                let name = || self.names.object(object);
                match object.kind {
                    Kind::Heap { .. } if offset != 0 => {
                        format!("frees a pointer to offset {offset} of {}, not to its start", name())
                    }
                    Kind::Heap { .. } if object.life == Life::Alive => return Ok(Some(id)),
                    Kind::Heap { .. } => format!("frees {}, already {}", name(), self.names.life(object)),
                    _ => format!("frees {}, which is not from the heap", name()),
                }
            }
        };
        if !self.is_on(CheckKind::InvalidFree) {
            return Ok(None);
        }
        self.offence = Some(Offence { pointer: pointer.clone(), size: 0 });
        self.fail(CheckKind::InvalidFree, detail)
    }

    /// Checks for leaks and ends the run.
    pub fn exit<T>(&mut self) -> Flow<T> {
        let counts =
            |made: Position| self.inputs.focus.is_none_or(|it| it == (made.instruction, CheckKind::MemoryLeak));
        let leak = self.state.memory.iter().find_map(|(id, object)| match object.kind {
            Kind::Heap { made, .. } if object.life == Life::Alive && counts(made) => Some((id, object, made)),
            _ => None,
        });
        let Some((id, object, Position { scope, instruction })) =
            leak.filter(|_| self.options.checks.contains(CheckKind::MemoryLeak))
        else {
            return end("the program ends");
        };
        let detail = format!("{} is never freed", self.names.object(object));
        self.offence = Some(Offence { pointer: self.state.memory.pointer(id, 0), size: 0 });
        Err(Box::new(Outcome::Failed(Failure { kind: CheckKind::MemoryLeak, instruction, scope, detail })))
    }
}
