//! What each instruction means: the terms that it makes, what it does to a path, and what it checks.
//!
//! An instruction sees an `Execution` and nothing of the schedule. It says where control goes by its `Outcome`.
//! What needs no state of its own, such as arithmetic, is a plain function.

mod addresses;
mod among_threads;
mod arbitrary;
mod assigns;
mod branches;
mod builtins;
mod byte_loops;
mod calls;
mod cells;
mod changes;
mod choices;
mod coincidences;
mod compute;
mod estimates;
mod fast_math;
mod float_faults;
mod floats;
mod forgetting;
mod formats;
mod given;
mod globals;
mod heap;
mod induction;
mod input_calls;
mod integers;
mod lanes;
mod locals;
mod memory;
mod mishaps;
mod nan_signs;
mod object_queries;
mod objects;
mod operands;
mod pair_inputs;
mod pair_runs;
mod pointer_arithmetic;
mod poison;
mod promises;
mod pure_calls;
mod stack;
mod storage;
mod unwritten;
mod validity;
mod variadic;
mod witness;

pub(super) use among_threads::ParkedFrame;
pub(super) use calls::{Invocation, accept_arguments};
pub(super) use storage::SuspendedFrame;

use super::path::{Execution, Flow};
use super::value::Value;
use crate::ir::{BlockId, Call, ConstantKind, FunctionId, Operand, Operation};
use crate::library::definition;
use crate::options::CheckKind;
use branches::branch;
use builtins::Builtins;
use calls::{Arguments, Callee, enter, leave};
use fast_math::loosen;
use globals::make_globals;
use std::collections::BTreeSet;
use storage::Storage;

pub(super) enum Outcome {
    /// The result is in its register, and the next instruction follows.
    Onward,
    Invokes(Invocation),
    Returns(Option<Value>),
}

pub(super) struct Semantics {
    storage: Storage,
    builtins: Builtins,
}

impl Semantics {
    /// Makes the objects that exist before the program starts.
    pub fn new(run: &mut Execution) -> Self {
        let mut storage = Storage::new(&run.here);
        make_globals(run, &mut storage.operands, storage.memory.cells());
        Self { storage, builtins: Builtins::default() }
    }

    /// A branch hands each part of the path to `jump`, with its target, and so ends it.
    pub fn execute(&mut self, run: &mut Execution, jump: impl FnMut(&mut Execution, BlockId)) -> Flow<Outcome> {
        let (instruction, Storage { operands, memory, locals }) = (run.here.instruction(), &mut self.storage);
        if !run.task.program.probes.is_empty()
            && let Some(probe) = run.task.program.probes.get(&run.here.at)
        {
            let value = probe.map(|operand| operands.scalar(run, operand, 0)).transpose()?;
            run.observe(value.map(|scalar| scalar.term));
        }
        let value = match &instruction.operation {
            Operation::Load { volatile: true, .. } | Operation::Store { volatile: true, .. }
                if run.task.program.pair.is_some() =>
            {
                return run.unsupported("a volatile access, inside a function that is compared");
            }
            Operation::Alloca { .. } => locals.alloca(run, operands)?,
            Operation::Load { pointer, volatile, promises } => {
                Some(memory.load(run, operands, *pointer, *volatile, promises.as_deref())?)
            }
            Operation::Store { value, pointer, .. } => memory.store(run, operands, *value, *pointer).map(|()| None)?,
            Operation::Nothing => None,
            Operation::Call(call) => return self.call(run, call),
            Operation::Return(value) => {
                let result = leave(run, operands, *value)?;
                self.builtins.pair.compare_if_second(run, memory.cells(), result.as_deref().unwrap_or_default())?;
                return Ok(Outcome::Returns(result));
            }
            Operation::Jump(_)
            | Operation::Branch { .. }
            | Operation::Switch { .. }
            | Operation::IndirectBranch { .. } => {
                return branch(run, operands, jump);
            }
            Operation::Unreachable => return run.fail(CheckKind::Unreachable),
            operation => Some(operands.evaluate(run, operation, instruction.ty)?),
        };
        self.define(run, value);
        Ok(Outcome::Onward)
    }

    fn call(&mut self, run: &mut Execution, call: &Call) -> Flow<Outcome> {
        let Storage { operands, locals, .. } = &mut self.storage;
        let direct = run.task.module.direct_callee(call.callee);
        if let Some(marker) = direct.and_then(|callee| locals.lifetime_marker(run, operands, callee)) {
            marker?;
            self.define(run, None);
            return Ok(Outcome::Onward);
        }
        let callee = match direct {
            Some(function) => Callee::Named(function),
            None => Callee::Pointer(operands.defined(run, call.callee, 0)?),
        };
        let arguments =
            call.arguments.iter().zip(1..).map(|(&(operand, _), position)| operands.operand(run, operand, position));
        let arguments: Arguments = arguments.collect::<Flow<_>>()?;
        if let Some(builtin) = direct.filter(|&callee| run.task.program.builtin(callee).is_some()) {
            let value = self.call_builtin(run, builtin, &arguments)?;
            self.define(run, value);
            return Ok(Outcome::Onward);
        }
        Ok(Outcome::Invokes(Invocation::new(run, callee, arguments)))
    }

    /// How far apart the two sides of a comparison are, if it has just been made of constants.
    pub fn distance(&self, run: &mut Execution, condition: Operand) -> Option<u64> {
        let module = run.task.module;
        let &Operation::Compare { left, right, .. } = definition(module, run.here.function, condition)? else {
            return None;
        };
        let mut value = |operand| match operand {
            Operand::Register(register) => {
                let value = self.storage.operands.register(run, register)?;
                run.build.known(value[0].term)
            }
            Operand::Constant(constant) => match &module.constants[constant].kind {
                ConstantKind::Bits(bits) => bits.try_into().ok(),
                _ => None,
            },
        };
        Some(value(left)?.abs_diff(value(right)?))
    }

    /// Gives the current instruction its result.
    pub fn define(&mut self, run: &mut Execution, value: Option<Value>) {
        self.storage.operands.define(run, value);
    }

    /// The value of the current phi on a path that comes from this block.
    pub fn incoming(&mut self, run: &mut Execution, from: BlockId) -> Flow<Value> {
        let Operation::Phi(incoming) = &run.here.instruction().operation else { unreachable!("it is a phi") };
        match incoming.iter().position(|&(_, source)| source == from) {
            Some(position) => {
                let (phi, value) =
                    (run.here.instruction(), self.storage.operands.operand(run, incoming[position].0, position)?);
                loosen(run, phi.fast_math, phi.ty, value, 0)
            }
            None => run.unsupported("a phi with no value for the block that leads to it"),
        }
    }

    /// The result of the current call, where it leads to this builtin.
    pub fn call_builtin(
        &mut self,
        run: &mut Execution,
        callee: FunctionId,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        self.builtins.call(run, &mut self.storage, callee, arguments)
    }

    /// Passes what `accept_arguments` gave, and makes the callee's frame the current one.
    pub fn enter(&mut self, run: &mut Execution, callee: FunctionId, arguments: &[Value]) -> Flow<SuspendedFrame> {
        enter(run, &mut self.storage, callee, arguments)
    }

    /// For a path that leaves the current frame.
    pub fn end_locals(&self, run: &mut Execution) {
        self.storage.locals.end_all(run);
    }

    /// Drops the current frame for its caller's.
    pub fn resume(&mut self, caller: SuspendedFrame) {
        self.storage.resume(caller);
    }

    /// The largest object of constant size that the current call has touched, by itself or through its callees.
    pub fn largest_touched(&self) -> u64 {
        self.storage.memory.largest_touched()
    }

    /// The functions with no body whose calls were taken to be harmless.
    pub fn into_assumed_functions(self) -> BTreeSet<FunctionId> {
        self.builtins.into_assumed_functions()
    }
}
