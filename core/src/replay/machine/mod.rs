//! The machine owns the parts of a run, and takes it from one instruction to the next.
//!
//! For each instruction it lends out just the parts that a job needs: to the `Evaluator` for a value, to the `Accessor`
//! and the `Allocator` for memory, and to the `Judge` and `Validity` for faults. Only what moves the call stack is done
//! in this folder. Whoever watches a run can read the parts, but not change them.

mod annotations;
mod bindings;
mod builtins;
mod calls;
mod locals;
mod pairs;
mod scheduling;
mod threads;
mod transfers;

use super::access::Accessor;
use super::allocation::Allocator;
use super::call_stack::{CallStack, Frame};
use super::code::Code;
use super::contents::Cause;
use super::evaluator::{Constants, Evaluator};
use super::here::Here;
use super::judge::Judge;
use super::memory::Memory;
use super::mishaps::Mishaps;
use super::outcome::{Failure, Flow, Offence, Outcome, Position, Stop, end, unsupported};
use super::pair::Turn;
use super::pure_calls::PureCalls;
use super::reads::Reads;
use super::spelling::Speller;
use super::stdin::Stdin;
use super::threads::Threads;
use super::validity::Validity;
use super::value::{ObjectId, Value};
use super::variadic::VariadicCalls;
use crate::analysis::{Analysis, Program};
use crate::host::{Host, Interrupt, Stage, poll};
use crate::inputs::{Inputs, ScopeId, Site};
use crate::ir::{BlockId, GlobalId, Instruction, InstructionId, Operand, Operation};
use crate::limit::Limit;
use crate::options::{CheckKind, Options};

const MOST_STEPS: usize = 50_000_000;
const STEPS_BETWEEN_POLLS: usize = 1 << 14;

/// The error is how the run has ended.
pub(super) type Running = Result<(), Box<Outcome>>;

pub(super) struct Machine<'a> {
    pub code: Code<'a>,
    state: State,
    constants: Constants,
    reads: Reads<'a>,
    stdin: Stdin,
    mishaps: Mishaps,
    offence: Option<Offence>,
}

/// All that a run needs to go on from a step. A clone shares most of its memory with the original.
#[derive(Clone, Debug)]
pub(super) struct State {
    /// Of the current thread.
    pub stack: CallStack,
    pub threads: Threads,
    pub memory: Memory,
    pub turn: Turn,
    /// In a counterexample to induction, the user's step from which it is shown, once the run has got there.
    pub first_shown: usize,
    variadic: VariadicCalls,
    pure_calls: PureCalls,
    /// Whether a resource has run out.
    starved: bool,
    /// The step and particulars of the last intrinsic that overflowed, for a sanitizer's handler to quote.
    last_overflow: Option<(usize, String)>,
}

/// A state, with what has come from outside the program so far.
#[derive(Clone)]
pub(super) struct Stand(State, Stdin, Mishaps);

impl<'a> Machine<'a> {
    /// Stands before the first instruction of the start function.
    pub fn new(program: &'a Program, inputs: &'a mut Inputs, options: &'a Options) -> Self {
        let state = State {
            stack: CallStack::new(Frame::new(&program.module, program.start, ScopeId::ROOT, None)),
            memory: Memory::new(program.module.types.pointer_width()),
            threads: Threads::default(),
            turn: Turn::default(),
            first_shown: 0,
            variadic: VariadicCalls::default(),
            pure_calls: PureCalls::default(),
            starved: false,
            last_overflow: None,
        };
        let mut machine = Self::resume(program, inputs, options, state);
        machine.allocator().make_globals();
        for id in (0..program.module.globals.len()).map(GlobalId::new) {
            machine.initialise_global(id, machine.code.global_object(id));
        }
        machine
    }

    pub fn resume(program: &'a Program, inputs: &'a mut Inputs, options: &'a Options, state: State) -> Self {
        Self {
            code: Code::new(program, options, inputs),
            state,
            constants: Constants::new(&program.module),
            reads: Reads::new(inputs, program.module.types.big_endian()),
            stdin: Stdin::default(),
            mishaps: Mishaps::default(),
            offence: None,
        }
    }

    /// Goes to another state of the same run, and forgets what has been read.
    pub fn restore(&mut self, state: &State) {
        (self.state, self.stdin) = (state.clone(), Stdin::default());
        self.reads.forget();
    }

    pub fn stand(&self) -> Stand {
        Stand(self.state.clone(), self.stdin.clone(), self.mishaps.clone())
    }

    pub fn return_to(&mut self, stand: Stand) {
        Stand(self.state, self.stdin, self.mishaps) = stand;
    }

    pub fn reads_mut(&mut self) -> &mut Reads<'a> {
        &mut self.reads
    }

    fn initialise_global(&mut self, id: GlobalId, object: ObjectId) {
        match self.code.module.globals[id].initialiser {
            Some(constant) => self.state.memory[object].contents = self.evaluator().initial_contents(constant),
            None => self.state.memory.forget(object, Site::Global(id), Cause::External),
        }
    }

    pub fn run(&mut self, host: &dyn Host) -> Outcome {
        loop {
            if let Err(outcome) = self.take_step(host) {
                return *outcome;
            }
        }
    }

    /// A step, counted and within the limits.
    pub fn take_step(&mut self, host: &dyn Host) -> Running {
        if !self.in_library() {
            self.count_user_step();
        }
        self.may_go_on(host).and_then(|()| self.step())
    }

    pub fn count_user_step(&mut self) {
        self.state.stack.count_user_step();
    }

    pub fn may_go_on(&self, host: &dyn Host) -> Running {
        let steps = self.state.stack.steps();
        if steps.is_multiple_of(STEPS_BETWEEN_POLLS) {
            poll(host, Stage::Replay, steps).map_err(Outcome::Interrupted)?;
        }
        if steps >= MOST_STEPS {
            let limit = Interrupt::Exceeded(Limit::StepsOfRun(MOST_STEPS));
            return Err(Box::new(Outcome::Interrupted(limit)));
        }
        Ok(())
    }

    pub fn step(&mut self) -> Running {
        self.state.stack.count_step();
        let stepped = if self.code.program.has_threads { self.execute_among_threads() } else { self.execute() };
        stepped.map_err(|stop| Box::new(self.conclude(*stop)))
    }

    /// An instruction that stops the run has not moved on, so the machine still stands where the fault is.
    fn conclude(&mut self, stop: Stop) -> Outcome {
        match stop {
            Stop::Other(outcome) => outcome,
            Stop::Fault { kind, .. } if let Turn::First(_) = self.state.turn => {
                let first = self.code.names.function(self.code.program.entry);
                Outcome::Ended(format!("this input does not count, since `{first}` fails the check `{kind}` on it"))
            }
            Stop::Fault { kind, detail, offence, culprit } => {
                let here = self.state.here(&self.code);
                let Position { scope, instruction } = culprit.unwrap_or_else(|| here.blame(self.reads.scopes()));
                self.offence = offence;
                Outcome::Failed(Failure { kind, instruction, scope, detail })
            }
        }
    }

    fn execute(&mut self) -> Flow {
        let instruction = self.instruction();
        let mut value = match &instruction.operation {
            Operation::Phi(_) => self.state.stack.take_incoming(),
            Operation::Alloca { .. } => self.alloca()?.into_value(),
            Operation::Load { pointer, volatile, promises } => self.load(*pointer, *volatile, promises.as_deref())?,
            Operation::Store { value, pointer, .. } => self.store(*value, *pointer).map(|()| Value::new())?,
            Operation::Nothing => Value::new(),
            Operation::Call(call) => return self.call(call),
            Operation::Return(value) => return self.leave(*value),
            Operation::Jump(target) => return self.jump(*target),
            Operation::Branch { condition, then, otherwise } => {
                let condition = self.evaluator().defined(*condition, 0, "decides a branch")?;
                return self.jump(if condition.bits.is_zero() { *otherwise } else { *then });
            }
            Operation::Switch { value, default, cases } => {
                let value = self.evaluator().defined(*value, 0, "decides a switch")?;
                for &(case, target) in cases {
                    if self.evaluator().scalar(Operand::Constant(case), 0)?.bits == value.bits {
                        return self.jump(target);
                    }
                }
                return self.jump(*default);
            }
            Operation::IndirectBranch { address, targets } => return self.jump_through(*address, targets),
            Operation::Unreachable => {
                self.judge()
                    .check(CheckKind::Unreachable, || "the program gets to a place marked as unreachable".into())?;
                return end("the program gets to a place marked as unreachable");
            }
            operation if self.judge().follows_writes() => self.evaluator().compute_from_written(operation)?,
            operation => self.evaluator().compute(operation, instruction.ty)?,
        };
        self.evaluator().loosen(instruction.fast_math, instruction.ty, &mut value, 0)?;
        self.finish(value);
        Ok(())
    }

    /// Gives the current instruction its result, and moves on to the next.
    fn finish(&mut self, value: Value) {
        if let Some(register) = self.instruction().result {
            self.state.stack.set(register, value);
        }
        self.state.stack.advance();
    }

    fn jump(&mut self, target: BlockId) -> Flow {
        let from = self.instruction().block;
        self.state.stack.follow_loops(&self.analysis().loops, target);

        // All phis read their operands before any of them is set.
        let block = &self.code.module.functions[self.frame().function].blocks[target];
        for id in block.instructions() {
            let Operation::Phi(incoming) = &self.code.module.instructions[id].operation else { break };
            let Some(position) = incoming.iter().position(|&(_, source)| source == from) else {
                return unsupported("a phi with no value for the block that leads to it");
            };
            self.state.stack.stand_at(id);
            let value = self.evaluator().operand(incoming[position].0, position)?;
            self.state.stack.hold_incoming(value);
        }
        self.state.stack.arrive(InstructionId(block.range.start));
        Ok(())
    }

    fn jump_through(&mut self, address: Operand, targets: &[BlockId]) -> Flow {
        let address = self.evaluator().defined(address, 0, "is the address of a jump")?;
        let function = ObjectId(self.frame().function.0);
        let offset = (address.object() == Some(function)).then(|| self.state.memory.offset(function, &address));
        match targets.iter().find(|target| offset == Some(u64::from(target.0) + 1)) {
            Some(&target) => self.jump(target),
            None => self.validity().bad_target(&address, "jump", "a label that it may go to"),
        }
    }
}

impl State {
    fn here<'m>(&'m self, code: &'m Code) -> Here<'m> {
        Here { code, stack: &self.stack }
    }
}

/// The parts, lent out for the current instruction.
impl<'a> Machine<'a> {
    pub fn evaluator(&mut self) -> Evaluator<'_, 'a> {
        let here = self.state.here(&self.code);
        Evaluator::new(here, &self.state.memory, &mut self.constants, &mut self.reads, &mut self.mishaps)
    }

    fn accessor(&mut self) -> Accessor<'_, 'a> {
        Accessor::new(Here { code: &self.code, stack: &self.state.stack }, &mut self.state.memory, &mut self.reads)
    }

    fn allocator(&mut self) -> Allocator<'_, 'a> {
        Allocator::new(Here { code: &self.code, stack: &self.state.stack }, &mut self.state.memory, &mut self.reads)
    }

    fn judge(&self) -> Judge<'_> {
        Judge { here: self.here() }
    }

    fn validity(&self) -> Validity<'_> {
        Validity::new(self.here(), &self.state.memory)
    }

    pub fn speller(&self) -> Speller<'_> {
        Speller { code: &self.code, memory: &self.state.memory, inputs: self.reads.inputs() }
    }
}

/// What can be seen of a run.
impl<'a> Machine<'a> {
    pub fn here(&self) -> Here<'_> {
        self.state.here(&self.code)
    }

    pub fn frame(&self) -> &Frame {
        self.state.stack.frame()
    }

    pub fn instruction(&self) -> &'a Instruction {
        &self.code.module.instructions[self.frame().at]
    }

    fn analysis(&self) -> &'a Analysis {
        self.code.program.analysis(self.frame().function)
    }

    pub fn in_library(&self) -> bool {
        self.here().in_library()
    }

    pub fn position(&mut self) -> Position {
        self.state.stack.position(self.reads.scopes())
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn reads(&self) -> &Reads<'a> {
        &self.reads
    }

    pub fn stdin(&self) -> &Stdin {
        &self.stdin
    }

    pub fn mishaps(&self) -> &Mishaps {
        &self.mishaps
    }

    pub fn offence(&self) -> Option<&Offence> {
        self.offence.as_ref()
    }
}
