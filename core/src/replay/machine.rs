//! The state of a run, its step from one instruction to the next, and the ways in which it stops.

use super::memory::{Memory, ObjectId};
use super::names::Names;
use super::reads::Reads;
use super::stdin::Stdin;
use super::value::{Poison, Scalar, Value};
use super::{Failure, Outcome};
use crate::host::{Host, Interrupt, Stage, poll};
use crate::inputs::{Inputs, ScopeId, Site, Step};
use crate::ir::{BlockId, FunctionId, Instruction, InstructionId, Module, Operand, Operation, TypeId};
use crate::library::Program;
use crate::library::variadic::Layout;
use crate::options::{Addresses, CheckKind, Options, PoisonMode};
use crate::passes::LoopId;
use std::rc::Rc;

const MOST_STEPS: usize = 50_000_000;
const STEPS_BETWEEN_POLLS: usize = 1 << 14;

/// The error is how the run ends.
pub(super) type Flow<T = ()> = Result<T, Box<Outcome>>;

/// One execution of an instruction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Position {
    pub scope: ScopeId,
    pub instruction: InstructionId,
}

pub(super) struct Machine<'a> {
    pub program: &'a Program,
    pub module: &'a Module,
    pub options: &'a Options,
    pub inputs: &'a mut Inputs,
    pub names: Names<'a>,
    pub state: State,
    pub reads: Reads,
    pub stdin: Stdin,
    /// By constant, the values that are the same at each use.
    pub constants: Vec<Option<Value>>,
    /// Whether objects lie where the inputs say.
    pub is_placed_by_inputs: bool,
    pub stray_found_object: bool,
    pub allocation_failed: bool,
    /// Those that have been met so far, in words.
    pub mishaps: Vec<String>,
    /// The access or free that failed.
    pub offence: Option<Offence>,
    /// How many instructions outside the library have begun.
    pub user_steps: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Offence {
    pub pointer: Scalar,
    pub size: u64,
}

/// All that changes during a run. A clone shares most of its memory with the original.
#[derive(Clone, Debug)]
pub(super) struct State {
    pub memory: Memory,
    pub frame: Frame,
    pub callers: Vec<Rc<Frame>>,
    pub steps: usize,
    /// How many heap blocks have been made.
    pub blocks: u32,
    /// Whether a resource has run out.
    pub starved: bool,
    /// The particulars of the last allocation that was too large for any machine.
    pub refusal: Option<Rc<str>>,
    /// Of the variadic calls that are running: the area, its layout, and how many arguments have been read.
    pub variadic: Vec<(ObjectId, Rc<Layout>, usize)>,
    /// The step and particulars of the last intrinsic that overflowed, for a sanitizer's handler to quote.
    pub last_overflow: Option<(usize, String)>,
    /// The places of the latest loads from large objects, the newest first, so that a picture can show them.
    pub last_loads: [Option<(ObjectId, u64)>; 4],
}

#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub function: FunctionId,
    /// The instruction that runs next, or the call that is running.
    pub at: InstructionId,
    pub registers: Vec<Value>,
    /// Of the function as a whole.
    pub scope: ScopeId,
    /// The loops around `at`, outermost first.
    iterations: Vec<Iteration>,
    /// The values of the phis still to run in this block, the last first.
    incoming: Vec<Value>,
    /// Each with whether lifetime markers govern it.
    pub locals: Vec<(ObjectId, bool)>,
    pub variadic: Option<ObjectId>,
    /// The bytes of stack that it holds until it returns.
    pub reserved: u64,
    /// The innermost call in the user's code that led here.
    pub user_call: Option<Position>,
    /// Only kept for a trace: the debug bindings in force, by their place in the function's, with their operands.
    pub bound: Vec<(usize, Value)>,
}

#[derive(Clone, Debug)]
struct Iteration {
    id: LoopId,
    count: u32,
    /// Made on demand: most iterations read no input.
    scope: Option<ScopeId>,
}

impl Frame {
    pub fn new(module: &Module, function: FunctionId, scope: ScopeId, user_call: Option<Position>) -> Self {
        let definition = &module.functions[function];
        Self {
            function,
            at: InstructionId(definition.blocks[0].range.start),
            registers: vec![Value::new(); definition.registers.len()],
            scope,
            iterations: vec![],
            incoming: vec![],
            locals: vec![],
            variadic: None,
            reserved: 0,
            user_call,
            bound: vec![],
        }
    }
}

impl State {
    /// Innermost first.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        std::iter::once(&self.frame).chain(self.callers.iter().rev().map(|frame| &**frame))
    }
}

pub(super) fn unsupported<T>(construct: impl Into<String>) -> Flow<T> {
    Err(Box::new(Outcome::Unsupported(construct.into())))
}

pub(super) fn end<T>(how: impl Into<String>) -> Flow<T> {
    Err(Box::new(Outcome::Ended(how.into())))
}

pub(super) fn limit<T>(what: String) -> Flow<T> {
    Err(Box::new(Outcome::Interrupted(Interrupt::Limit(what))))
}

impl<'a> Machine<'a> {
    /// Stands before the first instruction of the start function.
    pub fn new(program: &'a Program, inputs: &'a mut Inputs, options: &'a Options) -> Self {
        let state = State {
            memory: Memory::new(program.module.types.pointer_width()),
            frame: Frame::new(&program.module, program.start, ScopeId::ROOT, None),
            callers: vec![],
            steps: 0,
            blocks: 0,
            starved: false,
            refusal: None,
            variadic: vec![],
            last_overflow: None,
            last_loads: [None; 4],
        };
        let mut machine = Self::resume(program, inputs, options, state);
        machine.make_globals();
        machine
    }

    pub fn resume(program: &'a Program, inputs: &'a mut Inputs, options: &'a Options, state: State) -> Self {
        let module = &program.module;
        let constants = vec![None; module.constants.len()];
        let names = Names::new(module);
        Self {
            program,
            module,
            options,
            is_placed_by_inputs: options.addresses == Some(Addresses::Symbolic) || inputs.has_addresses(),
            stray_found_object: false,
            allocation_failed: false,
            mishaps: Vec::new(),
            inputs,
            names,
            state,
            reads: Reads::default(),
            stdin: Stdin::default(),
            constants,
            offence: None,
            user_steps: 0,
        }
    }

    pub fn run(&mut self, host: &dyn Host) -> Outcome {
        loop {
            self.user_steps += usize::from(!self.in_library());
            if let Err(outcome) = self.may_go_on(host).and_then(|()| self.step()) {
                return *outcome;
            }
        }
    }

    pub fn may_go_on(&self, host: &dyn Host) -> Flow {
        if self.state.steps.is_multiple_of(STEPS_BETWEEN_POLLS) {
            poll(host, Stage::Replay, self.state.steps).map_err(Outcome::Interrupted)?;
        }
        if self.state.steps >= MOST_STEPS {
            return limit(format!("the run takes more than {MOST_STEPS} steps"));
        }
        Ok(())
    }

    pub fn step(&mut self) -> Flow {
        self.state.steps += 1;
        let instruction = self.instruction();
        let value = match &instruction.operation {
            Operation::Phi(_) => self.state.frame.incoming.pop().expect("a jump has evaluated the phis"),
            Operation::Alloca { .. } => self.alloca()?.into_value(),
            Operation::Load { pointer, volatile, promises } => self.load(*pointer, *volatile, promises.as_deref())?,
            Operation::Store { value, pointer, .. } => self.store(*value, *pointer).map(|()| Value::new())?,
            Operation::Nothing => Value::new(),
            Operation::Call(call) => return self.call(call),
            Operation::Return(value) => return self.leave(*value),
            Operation::Jump(target) => return self.jump(*target),
            Operation::Branch { condition, then, otherwise } => {
                let condition = self.defined(*condition, 0, "decides a branch")?;
                return self.jump(if condition.bits.is_zero() { *otherwise } else { *then });
            }
            Operation::Switch { value, default, cases } => {
                let value = self.defined(*value, 0, "decides a switch")?;
                for &(case, target) in cases {
                    if self.scalar(Operand::Constant(case), 0)?.bits == value.bits {
                        return self.jump(target);
                    }
                }
                return self.jump(*default);
            }
            Operation::IndirectBranch { address, targets } => return self.jump_through(*address, targets),
            Operation::Unreachable => {
                self.check(CheckKind::Unreachable, || "the program gets to a place marked as unreachable".into())?;
                return end("the program gets to a place marked as unreachable");
            }
            operation => self.compute(operation, instruction.ty)?,
        };
        self.finish(value);
        Ok(())
    }

    /// Gives the current instruction its result, and moves on to the next.
    pub fn finish(&mut self, value: Value) {
        if let Some(register) = self.instruction().result {
            self.state.frame.registers[register.index()] = value;
        }
        self.state.frame.at.0 += 1;
    }

    fn jump(&mut self, target: BlockId) -> Flow {
        let from = self.instruction().block;
        let frame = &mut self.state.frame;
        let loops = &self.program.analysis(frame.function).loops;
        while frame.iterations.pop_if(|last| !loops.contains(last.id, target)).is_some() {}
        if let Some(last) = frame.iterations.last_mut().filter(|last| loops.loops[last.id].head == target) {
            *last = Iteration { id: last.id, count: last.count + 1, scope: None };
        }
        let (kept, around) = (frame.iterations.len(), frame.iterations.last().map(|last| last.id));
        let entered = std::iter::successors(loops.innermost[target.index()], |&id| loops.loops[id].parent);
        let entered = entered.take_while(|&id| Some(id) != around);
        frame.iterations.extend(entered.map(|id| Iteration { id, count: 0, scope: None }));
        frame.iterations[kept..].reverse();

        // All phis read their operands before any of them is set.
        let block = &self.module.functions[frame.function].blocks[target];
        for id in block.instructions() {
            let Operation::Phi(incoming) = &self.module.instructions[id].operation else { break };
            let Some(position) = incoming.iter().position(|&(_, source)| source == from) else {
                return unsupported("a phi with no value for the block that leads to it");
            };
            self.state.frame.at = id;
            let value = self.operand(incoming[position].0, position)?;
            self.state.frame.incoming.push(value);
        }
        self.state.frame.incoming.reverse();
        self.state.frame.at = InstructionId(block.range.start);
        Ok(())
    }

    fn jump_through(&mut self, address: Operand, targets: &[BlockId]) -> Flow {
        let address = self.defined(address, 0, "is the address of a jump")?;
        let function = ObjectId(self.state.frame.function.0);
        let offset = (address.object() == Some(function)).then(|| self.state.memory.offset(function, &address));
        match targets.iter().find(|target| offset == Some(u64::from(target.0) + 1)) {
            Some(&target) => self.jump(target),
            None => self.bad_target(&address, "jump", "a label that it may go to"),
        }
    }

    pub fn instruction(&self) -> &'a Instruction {
        &self.module.instructions[self.state.frame.at]
    }

    pub fn type_of(&self, operand: Operand) -> TypeId {
        self.module.type_of(self.state.frame.function, operand)
    }

    /// Of a scalar, or of a vector's lanes.
    pub fn width(&self, ty: TypeId) -> u32 {
        let types = &self.module.types;
        types.scalar_width(types.lane(ty)).expect("only scalars and vectors of them have lanes")
    }

    pub fn in_library(&self) -> bool {
        self.module.functions[self.state.frame.function].library
    }

    pub fn position(&mut self) -> Position {
        let frame = &mut self.state.frame;
        let scope = frame.iterations.iter_mut().fold(frame.scope, |outer, Iteration { id, count, scope }| {
            *scope.get_or_insert_with(|| self.inputs.scopes.child(outer, Step::Iteration(*id, *count)))
        });
        Position { scope, instruction: frame.at }
    }

    pub fn site(&mut self) -> Site {
        let Position { scope, instruction } = self.position();
        Site::At(scope, instruction)
    }

    /// Where the user's code is; `None` in start-up code.
    pub fn user_position(&mut self) -> Option<Position> {
        if self.in_library() { self.state.frame.user_call } else { Some(self.position()) }
    }

    /// What to hold responsible for the current instruction.
    pub fn blame(&mut self) -> Position {
        self.user_position().unwrap_or_else(|| {
            let entry = self.module.functions[self.program.entry].instructions().next();
            Position { scope: ScopeId::ROOT, instruction: entry.unwrap_or(self.state.frame.at) }
        })
    }

    pub fn is_on(&self, kind: CheckKind) -> bool {
        self.options.checks.contains(kind) && self.is_in_focus(kind)
    }

    fn is_in_focus(&self, kind: CheckKind) -> bool {
        let frame = &self.state.frame;
        let here = if self.in_library() { frame.user_call.map(|call| call.instruction) } else { Some(frame.at) };
        self.inputs.focus.is_none_or(|(instruction, wanted)| wanted == kind && here.is_none_or(|it| it == instruction))
    }

    pub fn fail<T>(&mut self, kind: CheckKind, detail: String) -> Flow<T> {
        let Position { scope, instruction } = self.blame();
        Err(Box::new(Outcome::Failed(Failure { kind, instruction, scope, detail })))
    }

    /// Fails at once if the check is on.
    pub fn check(&mut self, kind: CheckKind, detail: impl FnOnce() -> String) -> Flow {
        if self.is_on(kind) { self.fail(kind, detail()) } else { Ok(()) }
    }

    /// If the check is on, fails or poisons the result, as the mode says.
    pub fn spoil(&mut self, result: &mut Scalar, kind: CheckKind, detail: impl FnOnce() -> String) -> Flow {
        if self.program.poison == PoisonMode::Eager {
            return self.check(kind, detail);
        }
        if self.options.checks.contains(kind) && result.poison.is_none() {
            result.poison = Some(Rc::new(Poison { kind, made_by: self.blame().instruction, detail: detail() }));
        }
        Ok(())
    }

    /// Fails if a value is poison. `role` goes on from "the result", as in "decides a branch".
    pub fn require_defined(&mut self, value: &[Scalar], role: &str) -> Flow {
        let Some(poison) = value.iter().find_map(|leaf| leaf.poison.as_ref()) else { return Ok(()) };
        if !self.is_in_focus(CheckKind::Poison) {
            return Ok(());
        }
        let detail = format!("at {}, {}, and the result {role}", self.names.line(poison.made_by), poison.detail);
        self.fail(poison.kind, detail)
    }

    pub fn defined(&mut self, operand: Operand, position: usize, role: &str) -> Flow<Scalar> {
        let scalar = self.scalar(operand, position)?;
        self.require_defined(std::slice::from_ref(&scalar), role)?;
        Ok(scalar)
    }
}
