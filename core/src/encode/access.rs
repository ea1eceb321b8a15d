//! Loads, stores and ranged operations, and whether each is valid.

use super::inputs::Meaning;
use super::plan::Home;
use super::value::{Scalar, Value, lane_count, parts};
use super::{Encoder, Flow};
use crate::ilr::{Lane, Node, Op, Sort, TermId};
use crate::ir::{Attributes, Operand, Type, TypeId};
use crate::library::variadic::Read;
use crate::memory::ObjectId;
use crate::options::{CheckKind, Ranges};
use smallvec::SmallVec;

/// What is loaded or stored in one go: its offset, its size in bytes, and the value.
type Cells = SmallVec<[(u64, u16, TermId); 1]>;

impl Encoder<'_> {
    pub fn load(&mut self, pointer: Operand, volatile: bool, promises: Option<&Attributes>) -> Flow<Value> {
        let ty = self.instruction().ty;
        let mut value = match self.frame.plan.home(pointer) {
            Home::Promoted(slot) => match self.path.slots[slot].clone() {
                Some(value) => value,
                None => return self.unsupported("a read of a local that has no value"),
            },
            _ => {
                let pointer = self.defined(pointer, 0)?;
                self.take_variadic_argument(pointer, Read::Value(ty))?;
                let valid = self.validate_subscripted(pointer, ty, false)?;
                promises.into_iter().try_for_each(|promises| self.keep_promises_of_given(pointer, ty, promises))?;
                self.watch_load(pointer, ty);
                let mut value = self.read(pointer, ty);
                if volatile {
                    value = self.read_volatile(pointer, valid, value, promises)?;
                }
                if valid != TermId::TRUE {
                    let arbitrary = self.input_result(ObjectId::NOWHERE, "arbitrary");
                    value = self.choose_leaves(valid, &value, &arbitrary);
                }
                value
            }
        };
        if self.world.strays_find_objects && self.module.types[ty] == Type::Pointer {
            value = Value::One(Scalar { term: self.settle(value[0].term, ObjectId::NOWHERE), ..value[0] });
        }
        if let Some(promises) = promises {
            value = self.hold_to(value, promises)?;
            if promises.noundef {
                self.require_defined(&value)?;
            }
        }
        Ok(value)
    }

    fn choose_leaves(&mut self, condition: TermId, then: &Value, otherwise: &Value) -> Value {
        then.iter().zip(otherwise.iter()).map(|(&then, &otherwise)| self.choose(condition, then, otherwise)).collect()
    }

    /// Something outside the program may change a volatile global.
    fn read_volatile(
        &mut self,
        pointer: TermId,
        valid: TermId,
        stored: Value,
        promises: Option<&Attributes>,
    ) -> Flow<Value> {
        let is_global = self.points_to_any(pointer, |this, object| this.build.objects().is_global(object));
        if self.build.decided(is_global) == Some(false) {
            return Ok(stored);
        }
        let input = self.input_result(ObjectId::INPUT, "volatile");
        // The same variables stand for a bad read, which makes no promises.
        if valid == TermId::TRUE {
            self.keep_promises(&input, promises)?;
        }
        Ok(self.choose_leaves(is_global, &input, &stored))
    }

    pub fn store(&mut self, value: Operand, pointer: Operand) -> Flow {
        let (ty, value) = (self.type_of(value), self.operand(value, 0)?);
        self.note_value(&value);
        if let Home::Promoted(slot) = self.frame.plan.home(pointer) {
            self.name_slot(slot, &value);
            self.path.slots[slot] = Some(value);
            return Ok(());
        }
        let pointer = self.defined(pointer, 1)?;
        let (valid, before) = (self.validate_subscripted(pointer, ty, true)?, self.path.memory);
        self.write(pointer, ty, &value);
        self.keep_write_if(valid, before);
        Ok(())
    }

    fn keep_write_if(&mut self, valid: TermId, before: TermId) {
        self.path.memory = self.build.select(valid, self.path.memory, before);
        self.build.name(self.path.memory, || "mem".into());
    }

    pub fn write(&mut self, pointer: TermId, ty: TypeId, value: &[Scalar]) {
        self.watch_store(pointer, ty);
        for (offset, size, cell) in self.cells(ty, value) {
            let place = self.advance(pointer, offset);
            self.path.memory = self.build.with_parameter(Op::Store, size, &[self.path.memory, place, cell]);
        }
    }

    /// Padding is left out. The lanes of a vector are packed into bytes unless they are whole bytes already.
    pub fn cells(&mut self, ty: TypeId, mut leaves: &[Scalar]) -> Cells {
        let (types, mut cells) = (&self.module.types, Cells::new());
        for (ty, offset) in parts(types, ty) {
            let own;
            (own, leaves) = leaves.split_at(lane_count(types, ty));
            let (count, size) = self.units(ty);
            let packed = (types.lane(ty) != ty && !self.width(ty).is_multiple_of(8))
                .then(|| self.build.repack(own, count, 8, types.big_endian()));
            for (&scalar, index) in packed.as_deref().unwrap_or(own).iter().zip(0..) {
                cells.push((offset + index * u64::from(size), size, self.cell(scalar, size)));
            }
        }
        cells
    }

    /// How many cells a scalar or vector takes, and the size of each.
    fn units(&self, ty: TypeId) -> (usize, u16) {
        let (types, width) = (&self.module.types, self.width(ty));
        match types.lane(ty) == ty || width.is_multiple_of(8) {
            true => (lane_count(types, ty), width.div_ceil(8) as u16),
            false => (types.store_size(ty) as usize, 1),
        }
    }

    pub fn cell(&mut self, scalar: Scalar, size: u16) -> TermId {
        let mut cell = scalar.term;
        if self.build.width(cell) == 0 {
            self.pointer_stored = true;
        } else {
            cell = self.build.resize(cell, u32::from(size) * 8, false);
            if let Some(origin) = self.real_origin(scalar.origin) {
                cell = self.build.op(Op::Tagged, &[cell, origin]);
                self.pointer_stored = true;
            }
        }
        if scalar.poison != TermId::FALSE {
            cell = self.build.op(Op::Poisoned, &[cell, scalar.poison]);
            self.poison_stored = true;
        }
        cell
    }

    pub fn read(&mut self, pointer: TermId, ty: TypeId) -> Value {
        let (types, mut leaves) = (&self.module.types, SmallVec::<[Scalar; 1]>::new());
        for (ty, offset) in parts(types, ty) {
            let ((count, size), width) = (self.units(ty), self.width(ty));
            let is_pointer = types[types.lane(ty)] == Type::Pointer;
            let places = (0..count as u64).map(|index| offset + index * u64::from(size));
            let cells: Value = places.map(|offset| self.read_cell(pointer, offset, size, is_pointer)).collect();
            match width.is_multiple_of(8) {
                true => leaves.extend_from_slice(&cells),
                false => leaves.extend_from_slice(&self.build.repack(
                    &cells,
                    lane_count(types, ty),
                    width,
                    types.big_endian(),
                )),
            }
        }
        leaves.into_iter().collect()
    }

    pub fn read_cell(&mut self, pointer: TermId, offset: u64, size: u16, is_pointer: bool) -> Scalar {
        let pointer = self.advance(pointer, offset);
        let operands = [self.memory_with_facts(pointer), pointer];
        let load = |lane: Lane| Node::new(lane.load(), lane.sort(size), size, &operands);
        let poison = if self.poison_stored { self.build.node(load(Lane::Poison)) } else { TermId::FALSE };
        if is_pointer {
            let loaded = self.build.node(load(Lane::Pointer));
            return Scalar { term: self.settle(loaded, ObjectId::INTEGER), poison, origin: None };
        }
        let origin = self.pointer_stored.then(|| self.build.terms().intern(load(Lane::Provenance)));
        Scalar { term: self.build.node(load(Lane::Bits)), poison, origin }
    }

    /// The memory for a load, with whatever of the execution condition could help to resolve it.
    fn memory_with_facts(&mut self, pointer: TermId) -> TermId {
        let pointer = self.build.normal(pointer);
        if !self.build.rewriter.theory.wants_facts(&self.build.rewriter.terms, pointer) {
            return self.path.memory;
        }
        let guard = self.build.normal(self.guard());
        match self.build.rewriter.theory.facts_for(&self.build.rewriter.terms, pointer, guard) {
            TermId::TRUE => self.path.memory,
            facts => self.build.op(Op::Given, &[self.path.memory, facts]),
        }
    }

    pub fn make_symbolic(&mut self, to: TermId, length: TermId) -> Flow {
        let bytes = self.variable(Meaning::Bytes(self.site()), Sort::Contents, "symbolic");
        self.fill(Op::Paste, to, bytes, length)
    }

    /// A set or a paste.
    pub fn fill(&mut self, op: Op, to: TermId, source: TermId, length: TermId) -> Flow {
        let (valid, before) = (self.validate(to, length, true)?, self.path.memory);
        if self.build.known(length) != Some(0) {
            match self.options.ranges {
                Ranges::Loops if op == Op::Set => self.set_by_loop(to, source, length, valid)?,
                _ => self.path.memory = self.build.op(op, &[before, to, source, length]),
            }
            self.keep_write_if(valid, before);
        }
        Ok(())
    }

    pub fn copy(&mut self, to: TermId, from: TermId, length: TermId, may_overlap: bool) -> Flow {
        if self.build.known(length) == Some(0) {
            return Ok(());
        }
        self.check_subscripts()?;
        self.build.known(length).map_or(Ok(()), |count| self.take_variadic_argument(from, Read::Bytes(count)))?;
        self.watch_copy(to, from, length);
        let (readable, writable) = (self.validate(from, length, false)?, self.validate(to, length, true)?);
        if !may_overlap && self.is_on(CheckKind::Overlap) {
            let (overlap, both_valid) = (self.overlap(to, from, length), self.build.and(readable, writable));
            let fails = self.build.and(both_valid, overlap);
            self.check(CheckKind::Overlap, fails)?;
        }
        let before = self.path.memory;
        match self.options.ranges {
            Ranges::Loops => self.copy_by_loop(to, from, length, writable)?,
            _ => self.path.memory = self.build.op(Op::Copy, &[before, to, from, length]),
        }
        if readable != TermId::TRUE {
            let bytes = self.variable(Meaning::Bytes(self.site()), Sort::Contents, "arbitrary");
            let scrambled = self.build.op(Op::Paste, &[before, to, bytes, length]);
            self.path.memory = self.build.select(readable, self.path.memory, scrambled);
        }
        self.keep_write_if(writable, before);
        Ok(())
    }

    /// Of two valid ranges. Equal ones do not count.
    fn overlap(&mut self, to: TermId, from: TermId, length: TermId) -> TermId {
        let same_object = self.build.op(Op::SameObject, &[to, from]);
        if self.build.decided(same_object) == Some(false) {
            return same_object;
        }
        let [to, from] = [to, from].map(|pointer| self.offset_of(pointer));
        let [ahead, behind] = [[to, from], [from, to]].map(|[later, earlier]| {
            let (is_later, distance) =
                (self.build.op(Op::Ult, &[earlier, later]), self.build.op(Op::Sub, &[later, earlier]));
            let is_near = self.build.op(Op::Ult, &[distance, length]);
            self.build.and(is_later, is_near)
        });
        let near = self.build.or(ahead, behind);
        self.build.and(same_object, near)
    }

    /// Like `validate`, for the current load or store, which must also keep within the arrays that it subscripts.
    fn validate_subscripted(&mut self, pointer: TermId, ty: TypeId, write: bool) -> Flow<TermId> {
        let within = self.check_subscripts()?;
        let size = self.offset(self.module.types.store_size(ty));
        let valid = self.validate(pointer, size, write)?;
        Ok(self.build.and(within, valid))
    }

    fn check_subscripts(&mut self) -> Flow<TermId> {
        let mut within = TermId::TRUE;
        for subscript in self.analysis().subscripts.get(&self.frame.at).into_iter().flatten() {
            let index = self.scalar(subscript.index, 0)?.term;
            let width = self.build.width(index);
            let is_short = width > 64 || subscript.length >> (width - 1) == 0;
            let index = if is_short { index } else { self.build.resize(index, 64, true) };
            let in_range = self.build.against(Op::Ult, index, subscript.length);
            within = self.build.and(within, in_range);
        }
        if within == TermId::TRUE { Ok(within) } else { self.check_access(within) }
    }

    /// Checks an access, and gives the condition under which it takes effect.
    fn validate(&mut self, pointer: TermId, length: TermId, write: bool) -> Flow<TermId> {
        let is_empty = match self.build.known(length) {
            Some(0) => return Ok(TermId::TRUE),
            Some(_) => TermId::FALSE,
            None => self.build.against(Op::Eq, length, 0),
        };
        let mut is_constant = TermId::FALSE;
        for id in self.build.targets(pointer).objects() {
            let sealed = self.build.objects().get(id).map(|object| object.sealed);
            if let Some(sealed) = sealed.filter(|&sealed| write && sealed != TermId::FALSE) {
                let is_it = self.build.points_to(pointer, id);
                is_constant = self.build.select(is_it, sealed, is_constant);
            }
            let object = self.build.rewriter.theory.objects.get(id);
            if let Some(object) = object.filter(|object| self.build.rewriter.terms.known(object.size).is_some()) {
                self.frame.largest_touched = self.frame.largest_touched.max(object.largest);
            }
            let construct = match object {
                None if id == ObjectId::INPUT => {
                    Some("an access through a pointer that is an input; write a harness".into())
                }
                _ => object.and_then(|object| object.unsupported.clone()),
            };
            if let Some(construct) = construct {
                let (points_there, touches) = (self.build.points_to(pointer, id), self.build.not(is_empty));
                let reached = self.build.and(points_there, touches);
                self.unsupported_if(reached, &construct)?;
            }
        }
        let valid = self.build.with_parameter(Op::ValidAccess, write.into(), &[self.path.heap, pointer, length]);
        let valid = self.build.select(is_constant, TermId::FALSE, valid);
        let harmless = self.build.or(is_empty, valid);
        self.check_access(harmless)
    }

    fn check_access(&mut self, valid: TermId) -> Flow<TermId> {
        let invalid = self.build.not(valid);
        self.check(CheckKind::InvalidAccess, invalid)?;
        Ok(if self.is_fatal(CheckKind::InvalidAccess) || self.decide(valid) == Some(true) {
            TermId::TRUE
        } else {
            valid
        })
    }
}
