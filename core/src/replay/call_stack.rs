//! The calls that are running, their registers, and which instruction comes next.

use super::outcome::Position;
use super::value::{ObjectId, Scalar, Value};
use crate::analysis::{LoopId, Loops};
use crate::inputs::{ScopeId, ScopeStep, Scopes};
use crate::ir::{BlockId, FunctionId, GlobalId, InstructionId, Module, RegisterId};
use std::cell::Cell;
use std::rc::Rc;

/// Cheap to clone: the copies share the callers' frames.
#[derive(Clone, Debug)]
pub(super) struct CallStack {
    frame: Frame,
    callers: Vec<Rc<Frame>>,
    /// The thread's copies of the thread-local variables. The main thread has the originals.
    pub own_globals: Rc<[(GlobalId, ObjectId)]>,
    /// Of all threads.
    steps: usize,
    user_steps: usize,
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
    /// No other thread moves until it returns.
    pub ends_step: bool,
    /// Only kept for a trace: the debug bindings in force, by their place in the function's, with their operands.
    pub bound: Vec<(usize, Value)>,
}

#[derive(Clone, Debug)]
struct Iteration {
    id: LoopId,
    count: u32,
    /// Made on demand: most iterations read no input.
    scope: Cell<Option<ScopeId>>,
}

impl Iteration {
    fn new(id: LoopId, count: u32) -> Self {
        Self { id, count, scope: Cell::new(None) }
    }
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
            ends_step: false,
            bound: vec![],
        }
    }

    /// How often the innermost loop has gone round.
    pub fn rounds(&self) -> u32 {
        self.iterations.last().map_or(0, |iteration| iteration.count)
    }
}

impl CallStack {
    pub fn new(frame: Frame) -> Self {
        Self { frame, callers: vec![], own_globals: Rc::default(), steps: 0, user_steps: 0 }
    }

    /// The innermost.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Innermost first.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        std::iter::once(&self.frame).chain(self.callers.iter().rev().map(|frame| &**frame))
    }

    pub fn caller(&self) -> Option<&Frame> {
        self.callers.last().map(|frame| &**frame)
    }

    /// How many callers there are.
    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    /// How many instructions have begun.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The same outside the library, if whoever drives the run counts them.
    pub fn user_steps(&self) -> usize {
        self.user_steps
    }

    pub fn count_step(&mut self) {
        self.steps += 1;
    }

    pub fn count_user_step(&mut self) {
        self.user_steps += 1;
    }

    /// Takes over the counts of the thread that ran before.
    pub fn count_as(&mut self, other: &Self) {
        (self.steps, self.user_steps) = (other.steps, other.user_steps);
    }

    /// For a new thread: a copy of the innermost frame, in no loop and with no locals.
    pub fn forked(&self, scope: ScopeId, user_call: Option<Position>) -> Self {
        let (iterations, locals) = Default::default();
        Self::new(Frame { scope, user_call, iterations, locals, ends_step: false, ..self.frame.clone() })
    }

    /// Whatever points to the start of a local points to another in its place.
    pub fn redirect(&mut self, local: ObjectId, other: &Scalar) {
        let values = self.frame.registers.iter_mut().chain(self.frame.bound.iter_mut().map(|it| &mut it.1));
        values.flatten().filter(|it| it.object() == Some(local)).for_each(|it| *it = other.clone());
    }

    /// Whether the phi that runs next gives its register another value.
    pub fn phi_changes(&self, register: Option<RegisterId>) -> bool {
        let values = self.frame.incoming.last().zip(register.map(|it| &self.frame.registers[it.index()]));
        values.is_some_and(|(new, old)| !new.iter().map(|it| &it.bits).eq(old.iter().map(|it| &it.bits)))
    }

    pub fn position(&self, scopes: &mut Scopes) -> Position {
        let scope = self.frame.iterations.iter().fold(self.frame.scope, |outer, Iteration { id, count, scope }| {
            let inner = scope.get().unwrap_or_else(|| scopes.child(outer, ScopeStep::Iteration(*id, *count)));
            scope.set(Some(inner));
            inner
        });
        Position { scope, instruction: self.frame.at }
    }

    pub fn push(&mut self, frame: Frame) {
        let caller = std::mem::replace(&mut self.frame, frame);
        self.callers.push(Rc::new(caller));
    }

    /// Gives the frame that ends.
    pub fn pop(&mut self) -> Frame {
        let caller = Rc::unwrap_or_clone(self.callers.pop().expect("there is a caller"));
        std::mem::replace(&mut self.frame, caller)
    }

    pub fn set(&mut self, register: RegisterId, value: Value) {
        self.frame.registers[register.index()] = value;
    }

    /// Moves on to the next instruction of the block.
    pub fn advance(&mut self) {
        self.frame.at.0 += 1;
    }

    /// Leaves, goes round and enters loops as a jump to `target` does.
    pub fn follow_loops(&mut self, loops: &Loops, target: BlockId) {
        let frame = &mut self.frame;
        while frame.iterations.pop_if(|last| !loops.contains(last.id, target)).is_some() {}
        if let Some(last) = frame.iterations.last_mut().filter(|last| loops.loops[last.id].head == target) {
            *last = Iteration::new(last.id, last.count + 1);
        }
        let (kept, around) = (frame.iterations.len(), frame.iterations.last().map(|last| last.id));
        let entered = std::iter::successors(loops.innermost[target.index()], |&id| loops.loops[id].parent);
        let entered = entered.take_while(|&id| Some(id) != around);
        frame.iterations.extend(entered.map(|id| Iteration::new(id, 0)));
        frame.iterations[kept..].reverse();
    }

    /// During a jump, so that a phi's operand is read at the phi.
    pub fn stand_at(&mut self, phi: InstructionId) {
        self.frame.at = phi;
    }

    /// Keeps the value of a phi until it runs.
    pub fn hold_incoming(&mut self, value: Value) {
        self.frame.incoming.push(value);
    }

    /// Ends a jump, once the values of all the phis are held.
    pub fn arrive(&mut self, first: InstructionId) {
        self.frame.incoming.reverse();
        self.frame.at = first;
    }

    pub fn take_incoming(&mut self) -> Value {
        self.frame.incoming.pop().expect("a jump has evaluated the phis")
    }

    pub fn reserve(&mut self, bytes: u64) {
        self.frame.reserved = self.frame.reserved.saturating_add(bytes);
    }

    pub fn add_local(&mut self, object: ObjectId, is_scoped: bool) {
        self.frame.locals.push((object, is_scoped));
    }

    /// Takes out the locals after the first `kept`, except those that lifetime markers govern.
    pub fn drop_locals(&mut self, kept: usize) -> impl Iterator<Item = ObjectId> {
        self.frame.locals.extract_if(kept.., |(_, scoped)| !*scoped).map(|(object, _)| object)
    }

    /// Puts a debug binding in force, in the place of those that it replaces.
    pub fn bind(&mut self, index: usize, value: Value, replaces: impl Fn(usize) -> bool) {
        let bound = &mut self.frame.bound;
        let place = bound.iter().position(|old| replaces(old.0)).unwrap_or(bound.len());
        bound.retain(|old| !replaces(old.0));
        bound.insert(place, (index, value));
    }
}
