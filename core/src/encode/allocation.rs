//! How objects begin and end: locals, lifetime markers and the heap.

use super::inputs::Meaning;
use super::plan::Home;
use super::value::Value;
use super::{Encoder, Flow};
use crate::ilr::{Op, Sort, TermId};
use crate::inputs::Site;
use crate::ir::{FunctionId, Operand, Operation, RegisterId, Type, TypeId};
use crate::library::{Builtin, Mishap};
use crate::memory::{Object, ObjectId, ObjectKind};
use crate::options::CheckKind;
use crate::passes::Renewal;

impl Encoder<'_> {
    pub fn zeroes(&mut self) -> TermId {
        let zero = self.build.number(8, 0);
        self.build.op(Op::Repeat, &[zero])
    }

    /// With no alignment it takes no address.
    pub fn add_object(
        &mut self,
        kind: ObjectKind,
        name: String,
        site: Site,
        size: TermId,
        alignment: Option<u64>,
    ) -> ObjectId {
        let (size, (least, largest)) = (self.build.normal(size), self.build.bounds(size));
        let start = alignment.map(|alignment| self.place(alignment, size, (least, largest)));
        let (alignment, born, made_by) = (alignment.unwrap_or(1), self.guard(), self.blame());
        let object = Object {
            kind,
            name,
            site,
            made_by,
            size,
            largest,
            alignment,
            born,
            start,
            heap_before: self.path.heap,
            first_heir: None,
            replaces: None,
            sealed: TermId::FALSE,
            initial: None,
            unsupported: None,
        };
        self.build.objects().add(object)
    }

    pub fn bring_to_life(&mut self, id: ObjectId, contents: TermId) {
        let (object, size) = (id.term(self.build.terms()), self.build.objects()[id].size);
        self.path.memory = self.build.op(Op::Create, &[self.path.memory, object, contents]);
        self.path.heap = self.build.op(Op::Malloc, &[self.path.heap, object, size]);
        self.build.name(self.path.memory, || "mem".into());
        self.build.name(self.path.heap, || "live".into());
    }

    fn bring_to_life_uninitialised(&mut self, id: ObjectId) {
        let Object { name, largest, .. } = &self.build.objects()[id];
        let (name, largest) = (name.clone(), *largest);
        let contents = self.variable(Meaning::Bytes(self.site()), Sort::Contents, &name);
        self.build.objects().extents.insert(contents, largest);
        self.bring_to_life(id, contents);
    }

    pub fn is_alive(&mut self, id: ObjectId) -> TermId {
        let object = id.term(self.build.terms());
        self.build.op(Op::Alive, &[self.path.heap, object])
    }

    /// The room of what the pointer names may go to the objects made from now on.
    fn bequeath(&mut self, pointer: TermId) {
        let (targets, objects) = (self.build.targets(pointer), self.build.objects());
        let next = ObjectId::nth(objects.count());
        targets.objects().filter(|id| id.is_real()).for_each(|id| _ = objects[id].first_heir.get_or_insert(next));
    }

    /// Makes each object that the range covers a constant, or a variable again. A length of -1 covers any.
    pub fn seal(&mut self, pointer: TermId, length: TermId, is_sealed: bool) {
        let (length, targets) = (self.build.known(length), self.build.targets(pointer));
        for (id, _) in targets.iter().filter(|(id, offsets)| id.is_real() && offsets.single() == Some(0)) {
            if length.is_some_and(|length| length >= self.build.objects()[id].largest) {
                let (is_it, before) = (self.build.points_to(pointer, id), self.build.objects()[id].sealed);
                let now = self.build.deferred(Op::And, &[self.guard(), is_it]);
                let after = self.build.number(1, is_sealed.into());
                self.build.objects()[id].sealed = self.build.deferred(Op::Select, &[now, after, before]);
            }
        }
    }

    pub fn end_life(&mut self, pointer: TermId) {
        self.bequeath(pointer);
        self.path.heap = self.build.op(Op::Free, &[self.path.heap, pointer]);
        self.build.name(self.path.heap, || "live".into());
    }

    fn definition_of(&self, alloca: RegisterId) -> (TypeId, Option<Operand>, u64) {
        match self.function().registers[alloca].definition.map(|id| &self.module.instructions[id].operation) {
            Some(&Operation::Alloca { element, count, alignment }) => (element, count, alignment),
            _ => unreachable!("only allocas make locals"),
        }
    }

    pub fn alloca(&mut self) -> Flow<Option<Value>> {
        let register = self.instruction().result.expect("an alloca has a result");
        let renewal = self.analysis().scoped.get(&register);
        if self.analysis().is_in_frame(self.module, self.frame.at) {
            self.reserve_stack(self.module.types.allocation_size(self.definition_of(register).0))?;
        }
        if renewal == Some(&Renewal::NewObject) {
            return Ok(None);
        }
        let local = self.make_local(register)?;
        if let (Some(_), Some(pointer)) = (renewal, &local) {
            self.end_life(pointer[0].term);
        }
        Ok(local)
    }

    /// A pointer to the new local, or the first value of a promoted one.
    fn make_local(&mut self, register: RegisterId) -> Flow<Option<Value>> {
        let (types, (element, count, alignment)) = (&self.module.types, self.definition_of(register));
        if let Home::Promoted(slot) = self.frame.plan.homes[register.index()] {
            if !self.frame.plan.read_uninitialised.contains(&self.frame.at) {
                return Ok(None);
            }
            let value = Value::One(self.uninitialised(element, &self.local_name(register)));
            self.name_slot(slot, &value);
            return Ok(Some(value));
        }
        if let Type::Unsupported(_) = types[element] {
            return self.unsupported(format!("a value of type `{}`", types.spell(element)));
        }
        let mut size = self.offset(types.allocation_size(element));
        if let Some(count) = count {
            let count = self.defined(count, 0)?;
            let count = self.build.resize(count, types.pointer_width(), false);
            size = self.build.op(Op::Mul, &[count, size]);
        }
        let alignment = (!self.analysis().promotable.contains(&register)).then_some(alignment);
        let name = self.local_name(register);
        let object = self.add_object(ObjectKind::Local, name, self.site(), size, alignment);
        self.bring_to_life_uninitialised(object);
        self.frame.locals.push((object, self.analysis().scoped.contains_key(&register)));
        self.count_on_stack(register, object)?;
        Ok(Some(self.start_of(object).into()))
    }

    fn local_name(&self, alloca: RegisterId) -> String {
        self.frame.plan.name(self.function(), alloca).unwrap_or_else(|| "temporary".into())
    }

    fn count_on_stack(&mut self, alloca: RegisterId, object: ObjectId) -> Flow {
        let (analysis, definition) = (self.analysis(), self.function().registers[alloca].definition);
        let is_counted = definition.is_some_and(|id| analysis.is_in_frame(self.module, id));
        if is_counted || analysis.promotable.contains(&alloca) { Ok(()) } else { self.put_on_stack(object) }
    }

    /// `None` unless the current call is a marker that governs a local.
    pub fn lifetime_marker(&mut self, callee: FunctionId) -> Option<Flow> {
        let starts = match self.program.builtin(callee)? {
            Builtin::LifetimeStart => true,
            Builtin::LifetimeEnd => false,
            _ => return None,
        };
        let register = *self.analysis().markers.get(&self.frame.at)?;
        Some(self.renew(register, starts))
    }

    fn renew(&mut self, register: RegisterId, starts: bool) -> Flow {
        let current = self.register(register).map(|pointer| pointer[0].term);
        current.into_iter().for_each(|pointer| self.end_life(pointer));
        match (self.analysis().scoped[&register], self.frame.plan.homes[register.index()]) {
            (Renewal::NewObject, Home::Slot(slot) | Home::Promoted(slot)) => {
                self.path.slots[slot] = if starts { self.make_local(register)? } else { None };
            }
            _ if starts => match current.and_then(|pointer| self.build.targets(pointer).only()) {
                Some(object) => {
                    let (start, whole) = (self.start_of(object), self.build.number(64, u64::MAX));
                    self.seal(start, whole, false);
                    self.bring_to_life_uninitialised(object);
                    self.count_on_stack(register, object)?;
                }
                None => return self.unsupported("a lifetime that starts after the loop that holds its `alloca`"),
            },
            _ => {}
        }
        Ok(())
    }

    /// The token counts the frame's locals. Those that other paths made in between do not exist on this one.
    pub fn stack_save(&mut self) -> TermId {
        let count = self.offset(self.frame.locals.len() as u64);
        self.build.pointer(ObjectId::NOWHERE, count)
    }

    pub fn stack_restore(&mut self, token: TermId) -> Flow {
        let kept = self.address_of(token);
        for index in self.build.bounds(kept).0..self.frame.locals.len() as u64 {
            if let (object, false) = self.frame.locals[index as usize] {
                let (before, start) = (self.path.heap, self.start_of(object));
                self.end_life(start);
                let is_later = self.build.against(Op::Ule, kept, index);
                self.path.heap = self.build.select(is_later, self.path.heap, before);
            }
        }
        Ok(())
    }

    pub fn allocate(&mut self, size: TermId, alignment: u64, replaces: Option<TermId>) -> TermId {
        let is_absurd = self.build.against(Op::Slt, size, 0);
        let is_absurd = self.decide(is_absurd).map_or(is_absurd, |it| self.build.number(1, it.into()));
        let runs_out = if self.options.malloc_succeeds { TermId::FALSE } else { self.mishap(Mishap::Allocation) };
        let fails = self.build.or(is_absurd, runs_out);
        self.run_out_if(fails);
        if fails == TermId::TRUE {
            return self.null();
        }
        replaces.into_iter().for_each(|old| self.bequeath(old));
        let (free_address, succeeds) = (self.path.free_address, self.build.not(fails));
        self.block_count += 1;
        let object = self.add_object(
            ObjectKind::Block,
            format!("block{}", self.block_count),
            self.site(),
            size,
            Some(alignment),
        );
        self.build.objects()[object].born = self.build.deferred(Op::And, &[self.guard(), succeeds]);
        self.build.objects()[object].replaces = replaces;
        // One that only runs out still takes its addresses, so that later ones stay constant.
        self.path.free_address = self.choose_address(is_absurd, free_address, self.path.free_address);
        self.bring_to_life_uninitialised(object);
        let (start, null) = (self.start_of(object), self.null());
        let result = self.build.select(fails, null, start);
        if self.build.decided(fails).is_none() {
            self.fallible.insert(self.build.normal(result), (fails, start));
        }
        result
    }

    /// Checks that the pointer is null or starts a live block, and gives the condition under which freeing it has effect.
    fn validate_free(&mut self, pointer: TermId, allows_null: bool) -> Flow<TermId> {
        let (is_null, is_input) = (self.is_null(pointer), self.points_to_any(pointer, |_, id| id == ObjectId::INPUT));
        let is_real = self.build.not(is_null);
        let frees_input = self.build.and(is_input, is_real);
        self.unsupported_if(frees_input, "freeing a pointer that is an input; write a harness")?;
        let mut valid = self.build.op(Op::ValidFree, &[self.path.heap, pointer]);
        if !allows_null {
            valid = self.build.and(valid, is_real);
        }
        let invalid = self.build.not(valid);
        self.check(CheckKind::InvalidFree, invalid)?;
        Ok(if self.is_fatal(CheckKind::InvalidFree) { TermId::TRUE } else { valid })
    }

    pub fn free(&mut self, pointer: TermId) -> Flow {
        let (valid, before) = (self.validate_free(pointer, true)?, self.path.heap);
        self.end_life(pointer);
        self.path.heap = self.build.select(valid, self.path.heap, before);
        Ok(())
    }

    pub fn block_size(&mut self, pointer: TermId) -> Flow<TermId> {
        let (valid, zero) = (self.validate_free(pointer, false)?, self.offset(0));
        let blocks = self.build.targets(pointer);
        let mut size = None;
        for block in blocks.objects().filter(|block| block.is_real()) {
            let (own, is_it) = (self.build.objects()[block].size, self.build.points_to(pointer, block));
            size = Some(size.map_or(own, |others| self.build.select(is_it, own, others)));
        }
        Ok(self.build.select(valid, size.unwrap_or(zero), zero))
    }

    /// Checks for leaks and ends the path.
    pub fn exit<T>(&mut self) -> Flow<T> {
        if self.is_on(CheckKind::MemoryLeak) {
            let blocks = self.build.objects().iter().filter(|(_, object)| object.kind == ObjectKind::Block);
            for (id, born, made_by) in blocks.map(|(id, object)| (id, object.born, object.made_by)).collect::<Vec<_>>()
            {
                let alive = self.is_alive(id);
                let leaks = self.build.and(alive, born);
                self.oblige(CheckKind::MemoryLeak, made_by, leaks)?;
            }
        }
        self.end_program()
    }
}
