//! Loads, stores and ranged operations.

use super::addresses::settle;
use super::arbitrary::input_result;
use super::byte_loops::{copy_by_loop, set_by_loop};
use super::cells::Cells;
use super::forgetting::refuse_forgotten_pointer;
use super::given::Given;
use super::nan_signs::FloatCells;
use super::operands::Operands;
use super::promises::{hold_to, insist_on, keep_promises};
use super::unwritten;
use super::validity::{Validator, check_alignment, check_subscripts};
use super::variadic::VariadicAreas;
use crate::encode::builder::Builder;
use crate::encode::company::Stored;
use crate::encode::inputs::Meaning;
use crate::encode::path::{Execution, Flow};
use crate::encode::plan::Home;
use crate::encode::value::{Scalar, Value};
use crate::ilr::{Op, Sort, TermId};
use crate::ir::{Attributes, Operand, Type, TypeId};
use crate::library::variadic::{Layout, Read};
use crate::memory::ObjectId;
use crate::options::{CheckKind, Ranges};

#[derive(Default)]
pub(super) struct Memory {
    cells: Cells,
    validator: Validator,
    floats: FloatCells,
    variadic: VariadicAreas,
    given: Option<Given>,
}

impl Memory {
    pub fn cells(&mut self) -> &mut Cells {
        &mut self.cells
    }

    pub fn largest_touched(&self) -> u64 {
        self.validator.largest_touched
    }

    pub fn replace_largest_touched(&mut self, size: u64) -> u64 {
        std::mem::replace(&mut self.validator.largest_touched, size)
    }

    /// The entry function is about to begin.
    pub fn note_given(&mut self, run: &mut Execution) {
        self.given = Some(Given::now(run));
    }

    /// From now on, each read of the area must fit an argument.
    pub fn watch_variadic_area(&mut self, area: ObjectId, layout: Layout) {
        self.variadic.add(area, layout);
    }

    pub fn load(
        &mut self,
        run: &mut Execution,
        operands: &mut Operands,
        pointer: Operand,
        volatile: bool,
        promises: Option<&Attributes>,
    ) -> Flow<Value> {
        let ty = run.here.instruction().ty;
        let mut value = match run.here.plan.home(pointer) {
            Home::Promoted(slot) => match run.path.slots[slot].clone() {
                Some(value) => value,
                None => return run.unsupported("a read of a local that has no value"),
            },
            _ => {
                let pointer = operands.defined(run, pointer, 0)?;
                self.variadic.take_argument(run, &self.cells, pointer, Read::Value(ty))?;
                let valid = self.validate_subscripted(run, operands, pointer, ty, false)?;
                if let (Some(given), Some(promises)) = (&self.given, promises) {
                    given.keep_promises(run, &self.cells, pointer, ty, promises)?;
                }
                self.floats.watch_load(run, pointer, ty);
                let value = self.cells.read(run, pointer, ty);
                let mut value = unwritten::load(run, pointer, ty, value);
                if volatile && !run.task.program.starts_threads() {
                    value = read_volatile(run, pointer, valid, value, promises)?;
                }
                if valid != TermId::TRUE {
                    let arbitrary = input_result(run, ObjectId::NOWHERE, "arbitrary");
                    value = choose_leaves(run.build, valid, &value, &arbitrary);
                }
                value
            }
        };
        if run.task.program.frames.is_some() {
            value.iter().try_for_each(|scalar| refuse_forgotten_pointer(run, scalar.term))?;
        }
        if run.task.world.strays_find_objects && run.task.module.types[ty] == Type::Pointer {
            value = Value::One(Scalar { term: settle(run.build, value[0].term, ObjectId::NOWHERE), ..value[0] });
        }
        if let Some(promises) = promises {
            value = hold_to(run, value, promises)?;
            insist_on(run, &value, promises)?;
        }
        Ok(value)
    }

    pub fn store(&mut self, run: &mut Execution, operands: &mut Operands, value: Operand, pointer: Operand) -> Flow {
        let (ty, value) = (run.here.type_of(value), operands.operand(run, value, 0)?);
        run.here.note_value(run.build, &value);
        if let Home::Promoted(slot) = run.here.plan.home(pointer) {
            run.here.name_slot(run.build, slot, &value);
            run.path.slots[slot] = Some(value);
            return Ok(());
        }
        let pointer = operands.defined(run, pointer, 1)?;
        let (valid, before) = (self.validate_subscripted(run, operands, pointer, ty, true)?, Before::of(run));
        self.write(run, pointer, ty, &value);
        keep_write_if(run, valid, before);
        if let Some(touch) = run.company().and_then(|company| company.touches.last_mut()) {
            touch.stored = Some(Stored { ty, value, takes_effect: valid });
        }
        Ok(())
    }

    /// A store that has been checked, and taken back for a while.
    pub fn commit(&mut self, run: &mut Execution, pointer: TermId, stored: &Stored) {
        let before = Before::of(run);
        self.write(run, pointer, stored.ty, &stored.value);
        keep_write_if(run, stored.takes_effect, before);
    }

    pub fn write(&mut self, run: &mut Execution, pointer: TermId, ty: TypeId, value: &[Scalar]) {
        self.floats.watch_store(run, pointer, ty);
        unwritten::store(run, pointer, ty, value);
        for (offset, size, cell) in self.cells.split(run, ty, value) {
            let place = run.build.advance(pointer, offset);
            run.path.memory = run.build.with_parameter(Op::Store, size, &[run.path.memory, place, cell]);
        }
    }

    pub fn make_symbolic(&mut self, run: &mut Execution, to: TermId, length: TermId) -> Flow {
        let bytes = run.variable(Meaning::Bytes(run.here.site()), Sort::Contents, "symbolic");
        self.fill(run, Op::Paste, to, bytes, length)
    }

    pub fn set(&mut self, run: &mut Execution, to: TermId, byte: Scalar, length: TermId) -> Flow {
        let byte = self.cells.cell(run.build, Scalar { origin: None, ..byte }, 1);
        self.fill(run, Op::Set, to, byte, length)
    }

    /// A set or a paste.
    pub fn fill(&mut self, run: &mut Execution, op: Op, to: TermId, source: TermId, length: TermId) -> Flow {
        let (valid, before) = (self.validator.validate(run, to, length, true)?, Before::of(run));
        if run.build.known(length) != Some(0) {
            match run.task.options.ranges {
                Ranges::Loops if op == Op::Set => set_by_loop(run, &mut self.cells, to, source, length, valid)?,
                _ => run.path.memory = run.build.op(op, &[before.memory, to, source, length]),
            }
            unwritten::fill(run, to, length);
            keep_write_if(run, valid, before);
        }
        Ok(())
    }

    pub fn copy(
        &mut self,
        run: &mut Execution,
        operands: &mut Operands,
        to: TermId,
        from: TermId,
        length: TermId,
        may_overlap: bool,
    ) -> Flow {
        if run.build.known(length) == Some(0) {
            return Ok(());
        }
        check_subscripts(run, operands)?;
        if let Some(count) = run.build.known(length) {
            self.variadic.take_argument(run, &self.cells, from, Read::Bytes(count))?;
        }
        self.floats.watch_copy(run, to, from, length);
        let readable = self.validator.validate(run, from, length, false)?;
        let writable = self.validator.validate(run, to, length, true)?;
        if !may_overlap && run.task.is_on(CheckKind::Overlap) {
            let (overlap, both_valid) = (overlap(run.build, to, from, length), run.build.and(readable, writable));
            let fails = run.build.and(both_valid, overlap);
            run.check(CheckKind::Overlap, fails)?;
        }
        let before = Before::of(run);
        unwritten::copy(run, to, from, length, readable);
        match run.task.options.ranges {
            Ranges::Loops => copy_by_loop(run, &mut self.cells, to, from, length, writable)?,
            _ => run.path.memory = run.build.op(Op::Copy, &[before.memory, to, from, length]),
        }
        if readable != TermId::TRUE {
            let bytes = run.variable(Meaning::Bytes(run.here.site()), Sort::Contents, "arbitrary");
            let scrambled = run.build.op(Op::Paste, &[before.memory, to, bytes, length]);
            run.path.memory = run.build.select(readable, run.path.memory, scrambled);
        }
        keep_write_if(run, writable, before);
        Ok(())
    }

    /// Like `Validator::validate`, for the current load or store, which must also keep within the arrays that it subscripts.
    fn validate_subscripted(
        &mut self,
        run: &mut Execution,
        operands: &mut Operands,
        pointer: TermId,
        ty: TypeId,
        write: bool,
    ) -> Flow<TermId> {
        check_alignment(run, pointer, ty)?;
        let within = check_subscripts(run, operands)?;
        let size = run.build.offset(run.task.module.types.store_size(ty));
        let valid = self.validator.validate(run, pointer, size, write)?;
        Ok(run.build.and(within, valid))
    }
}

fn choose_leaves(build: &mut Builder, condition: TermId, then: &Value, otherwise: &Value) -> Value {
    then.iter().zip(otherwise.iter()).map(|(&then, &otherwise)| build.choose(condition, then, otherwise)).collect()
}

/// Something outside the program may change a volatile global.
fn read_volatile(
    run: &mut Execution,
    pointer: TermId,
    valid: TermId,
    stored: Value,
    promises: Option<&Attributes>,
) -> Flow<Value> {
    let is_global = run.build.points_to_any(pointer, |objects, object| objects.is_global(object));
    if run.build.decided(is_global) == Some(false) {
        return Ok(stored);
    }
    let input = input_result(run, ObjectId::INPUT, "volatile");
    // The same variables stand for a bad read, which makes no promises.
    if valid == TermId::TRUE {
        keep_promises(run, &input, promises)?;
    }
    Ok(choose_leaves(run.build, is_global, &input, &stored))
}

/// What a write changes.
struct Before {
    memory: TermId,
    unwritten: TermId,
}

impl Before {
    fn of(run: &Execution) -> Self {
        Self { memory: run.path.memory, unwritten: run.path.unwritten }
    }
}

fn keep_write_if(run: &mut Execution, valid: TermId, before: Before) {
    run.path.memory = run.build.select(valid, run.path.memory, before.memory);
    run.path.unwritten = run.build.select(valid, run.path.unwritten, before.unwritten);
    run.build.name(run.path.memory, || "mem".into());
}

/// Of two valid ranges. Equal ones do not count.
fn overlap(build: &mut Builder, to: TermId, from: TermId, length: TermId) -> TermId {
    let same_object = build.op(Op::SameObject, &[to, from]);
    if build.decided(same_object) == Some(false) {
        return same_object;
    }
    let [to, from] = [to, from].map(|pointer| build.offset_of(pointer));
    let [ahead, behind] = [[to, from], [from, to]].map(|[later, earlier]| {
        let (is_later, distance) = (build.op(Op::Ult, &[earlier, later]), build.op(Op::Sub, &[later, earlier]));
        let is_near = build.op(Op::Ult, &[distance, length]);
        build.and(is_later, is_near)
    });
    let near = build.or(ahead, behind);
    build.and(same_object, near)
}
