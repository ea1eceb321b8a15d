//! What the scheduler of threads needs besides running an instruction: to put a call aside, and to look at memory.

use super::Semantics;
use super::calls::current_call;
use super::heap::exit;
use super::locals::Locals;
use super::objects::{add_object, bring_to_life, end_life, global_object};
use crate::encode::company::{OwnGlobals, Stored, TouchKind};
use crate::encode::path::{Execution, Flow};
use crate::encode::value::Value;
use crate::ilr::{Op, TermId};
use crate::ir::{Function, FunctionId, GlobalId, RegisterId, TypeId};
use crate::memory::{Object, ObjectId, ObjectKind};

/// What a call has besides its slots, while another runs.
#[derive(Clone)]
pub(crate) struct ParkedFrame {
    /// The values of the registers that were live, in their order.
    pub values: Vec<Option<Value>>,
    locals: Locals,
    largest_touched: u64,
}

impl ParkedFrame {
    pub fn empty(function: FunctionId) -> Self {
        Self { values: Vec::new(), locals: Locals::new(function), largest_touched: 0 }
    }

    /// For a new thread, which owns none of the locals.
    pub fn forked(&self, function: FunctionId) -> Self {
        Self { values: self.values.clone(), ..Self::empty(function) }
    }

    /// All but the values of another path's, which must have the same `fixed_locals`.
    pub fn absorb(&mut self, other: &Self) {
        self.locals.absorb(&other.locals);
        self.note_touched(other.largest_touched);
    }

    pub fn note_touched(&mut self, size: u64) {
        self.largest_touched = self.largest_touched.max(size);
    }

    pub fn fixed_locals(&self) -> impl Iterator<Item = ObjectId> {
        self.locals.fixed()
    }

    pub fn end_locals(&self, run: &mut Execution) {
        self.locals.end_all(run);
    }
}

impl Semantics {
    /// A copy of the current frame.
    pub fn park(&self, live: &[RegisterId]) -> ParkedFrame {
        let values = live.iter().map(|&register| self.storage.operands.in_frame(register)).collect();
        ParkedFrame { values, locals: self.storage.locals.clone(), largest_touched: self.largest_touched() }
    }

    /// Drops the current frame for one that was parked.
    pub fn wake(&mut self, function: &Function, live: &[RegisterId], frame: &ParkedFrame) {
        let mut registers = vec![None; function.registers.len()];
        live.iter().zip(&frame.values).for_each(|(register, value)| registers[register.index()].clone_from(value));
        self.storage.operands.replace_registers(registers);
        self.storage.locals = frame.locals.clone();
        self.storage.memory.replace_largest_touched(frame.largest_touched);
    }

    /// Of the current call.
    pub fn argument(&mut self, run: &mut Execution, index: usize) -> Flow<TermId> {
        let operand = current_call(&run.here).arguments[index].0;
        Ok(self.storage.operands.scalar(run, operand, index + 1)?.term)
    }

    /// Whether the wait that the current call begins with is over. It is if the word cannot be read.
    pub fn is_wait_over(&mut self, run: &mut Execution) -> Flow<TermId> {
        let (pointer, mask, other) = (self.argument(run, 0)?, self.argument(run, 1)?, self.argument(run, 2)?);
        let length = run.build.offset(4);
        run.touch(TouchKind::Reads, pointer, Some(length));
        let valid = run.build.with_parameter(Op::ValidAccess, 0, &[run.path.heap, pointer, length]);
        if run.build.decided(valid) == Some(false) {
            return Ok(TermId::TRUE);
        }
        let word = self.storage.memory.cells().read_cell(run, pointer, 0, 4, false).term;
        let obstacles = run.build.op(Op::And, &[word, mask]);
        let (is_clear, is_other) = (run.build.against(Op::Eq, obstacles, 0), run.build.op(Op::Eq, &[word, other]));
        let is_over = run.build.or(is_clear, is_other);
        Ok(run.build.select(valid, is_over, TermId::TRUE))
    }

    /// With no check.
    pub fn peek(&mut self, run: &mut Execution, pointer: TermId, ty: TypeId) -> Value {
        self.storage.memory.cells().read(run, pointer, ty)
    }

    pub fn commit(&mut self, run: &mut Execution, pointer: TermId, stored: &Stored) {
        self.storage.memory.commit(run, pointer, stored);
    }

    /// For a thread that starts here.
    pub fn make_own_globals(&mut self, run: &mut Execution) -> OwnGlobals {
        let globals = (0..).map(GlobalId).zip(&run.task.module.globals).filter(|(_, global)| global.thread_local);
        let copy = |id: GlobalId| {
            let Object { name, size, alignment, initial, unsupported, unsupported_parts, .. } =
                &run.build.rewriter.theory.objects[global_object(run.task, id)];
            let (name, size, alignment, contents) = (name.clone(), *size, *alignment, initial.expect("it is a global"));
            let obstacles = (unsupported.clone(), unsupported_parts.clone());
            let object = add_object(run, ObjectKind::Local, name, run.here.site(), size, Some(alignment));
            bring_to_life(run, object, contents);
            let copy = &mut run.build.objects()[object];
            (copy.unsupported, copy.unsupported_parts) = obstacles;
            (id, object)
        };
        globals.map(|(id, _)| id).map(copy).collect()
    }

    pub fn end_own_globals(&self, run: &mut Execution, own: &OwnGlobals) {
        for &(_, object) in own.iter() {
            let start = run.build.start_of(object);
            end_life(run, start);
        }
    }

    /// Once the last thread has finished.
    pub fn exit<T>(&self, run: &mut Execution) -> Flow<T> {
        exit(run)
    }
}
