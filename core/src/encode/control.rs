//! The walk over the unrolled program: which block comes next, and what each terminator does.

use super::calls::CallInProgress;
use super::paths::Path;
use super::plan::{Home, Plan, phis};
use super::record::{BlockCopy, Origin};
use super::value::{Scalar, Value};
use super::{CutReason, Encoder, Ended, Flow};
use crate::host::{Interrupt, Stage, poll};
use crate::ilr::{Op, TermId};
use crate::inputs::{ScopeId, Site, Step};
use crate::ir::{BlockId, Function, FunctionId, Instruction, InstructionId, Module, Operand, Operation};
use crate::memory::ObjectId;
use crate::options::CheckKind;
use crate::passes::{Analysis, LoopId};
use crate::rewrite::MAX_TERMS;
use std::collections::BTreeMap;
use std::rc::Rc;

const MOST_STEPS: usize = 200_000_000;
const STEPS_BETWEEN_POLLS: usize = 1 << 12;
/// A library loop may run over an object of constant size up to this without a bound.
const LARGEST_SELF_BOUNDING_OBJECT: u64 = 1 << 16;

pub(super) struct Frame {
    pub function: FunctionId,
    pub plan: Rc<Plan>,
    /// The instruction being encoded.
    pub at: InstructionId,
    pub registers: Vec<Option<Value>>,
    /// Of the function as a whole.
    scope: ScopeId,
    /// The loops around `at`, outermost first.
    iterations: Vec<Iteration>,
    /// By the position of the block that they wait for.
    waiting: BTreeMap<usize, Vec<Arrival>>,
    pub returned: Vec<Path>,
    pub call: Option<CallInProgress>,
    /// Each with whether lifetime markers govern it.
    pub locals: Vec<(ObjectId, bool)>,
    pub variadic: Option<ObjectId>,
    /// The bytes of stack that this frame and its callers hold.
    pub reserved: u64,
    /// The innermost call in the user's code that led here.
    pub user_call: Option<Origin>,
    /// How many of the open frames are the user's.
    pub user_depth: u32,
    /// The largest object of constant size that library code has touched.
    pub largest_touched: u64,
    /// In the record.
    pub context: usize,
    block_copy: Option<usize>,
}

struct Iteration {
    id: LoopId,
    count: u32,
    scope: ScopeId,
    /// The paths that have taken a back edge.
    next: Vec<Arrival>,
}

struct Arrival {
    path: Path,
    from: BlockId,
    from_copy: Option<usize>,
}

impl Frame {
    pub fn new(module: &Module, function: FunctionId, plan: Rc<Plan>, scope: ScopeId) -> Self {
        let definition = &module.functions[function];
        Self {
            function,
            plan,
            at: InstructionId(definition.blocks[0].range.start),
            registers: vec![None; definition.registers.len()],
            scope,
            iterations: Vec::new(),
            waiting: BTreeMap::new(),
            returned: Vec::new(),
            call: None,
            locals: Vec::new(),
            variadic: None,
            reserved: 0,
            user_call: None,
            user_depth: 0,
            largest_touched: 0,
            context: 0,
            block_copy: None,
        }
    }

    /// Of the instruction being encoded.
    pub fn scope(&self) -> ScopeId {
        self.iterations.last().map_or(self.scope, |iteration| iteration.scope)
    }
}

impl<'a> Encoder<'a> {
    pub fn function(&self) -> &'a Function {
        &self.module.functions[self.frame.function]
    }

    pub fn analysis(&self) -> &'a Analysis {
        self.program.analysis(self.frame.function)
    }

    pub fn instruction(&self) -> &'a Instruction {
        &self.module.instructions[self.frame.at]
    }

    pub fn site(&self) -> Site {
        Site::At(self.frame.scope(), self.frame.at)
    }

    /// Where the user's code is; `None` in start-up code.
    pub fn origin(&self) -> Option<Origin> {
        let here = Origin { scope: self.frame.scope(), instruction: self.frame.at };
        if self.function().library { self.frame.user_call } else { Some(here) }
    }

    pub fn run(&mut self) {
        self.record_context(self.program.start, ScopeId::ROOT, false);
        self.begin_function();
        for steps in 1..=MOST_STEPS {
            if steps.is_multiple_of(STEPS_BETWEEN_POLLS) && self.build.interrupt.is_none() {
                self.build.interrupt = self.may_go_on().err();
            }
            if self.build.interrupt.is_some() || self.step().is_err() && !self.take_next_path() {
                return;
            }
        }
        let limit = format!("the unrolled program has more than {MOST_STEPS} instructions; lower the bound");
        self.build.interrupt = Some(Interrupt::Limit(limit));
    }

    /// What else the encoder keeps is weighed in terms, by the memory that it takes.
    fn may_go_on(&mut self) -> Result<(), Interrupt> {
        let (terms, obligations) = (self.build.rewriter.terms.count(), &self.obligations);
        let recorded = self.build.record.as_ref().map_or(0, |record| record.origins.len() / 4 + record.blocks.len());
        let kept =
            self.scopes.count() / 2 + self.guards.count() + obligations.checks.len() / 4 + obligations.cuts.len();
        if terms + recorded + kept + 16 * self.build.objects().count() > MAX_TERMS {
            return Err(Interrupt::Limit(format!(
                "the unrolled program takes more than {MAX_TERMS} terms; lower the bound"
            )));
        }
        poll(self.build.host, Stage::Encode, terms)
    }

    pub fn begin_function(&mut self) {
        self.path.slots = vec![None; self.frame.plan.registers.len()];
        self.wait_for(BlockId(0), BlockId(0));
        self.enter_next_block();
    }

    pub fn note_origin(&mut self) {
        if self.build.record.is_some() {
            let (origin, next_term) = (self.origin(), TermId::new(self.build.rewriter.terms.count()));
            self.build.record.iter_mut().for_each(|record| record.move_to(origin, next_term));
        }
    }

    /// Records what the current instruction gives, stores, returns or branches on.
    pub fn note_value(&mut self, value: &[Scalar]) {
        if let Some(record) = &mut self.build.record
            && !self.module.functions[self.frame.function].library
        {
            value.iter().for_each(|scalar| record.handled(scalar.term, self.frame.at));
        }
    }

    fn step(&mut self) -> Flow {
        self.note_origin();
        let instruction = self.instruction();
        let value = match &instruction.operation {
            Operation::Alloca { .. } => self.alloca()?,
            Operation::Load { pointer, volatile, promises } => {
                Some(self.load(*pointer, *volatile, promises.as_deref())?)
            }
            Operation::Store { value, pointer, .. } => self.store(*value, *pointer).map(|()| None)?,
            Operation::Nothing => None,
            Operation::Call(call) => self.call(call)?,
            Operation::Return(value) => return self.leave(*value),
            Operation::Jump(target) => {
                self.jump(*target);
                return Err(Ended);
            }
            Operation::Branch { condition, then, otherwise } => {
                self.note_assertions();
                let condition = self.defined(*condition, 0)?;
                self.note_value(&[condition.into()]);
                self.branch_off(condition, |taken| taken.jump(*then))?;
                self.jump(*otherwise);
                return Err(Ended);
            }
            Operation::Switch { value, default, cases } => {
                self.note_assertions();
                let value = self.defined(*value, 0)?;
                self.note_value(&[value.into()]);
                for &(case, target) in cases {
                    let case = self.scalar(Operand::Constant(case), 0)?.term;
                    let matches = self.build.op(Op::Eq, &[value, case]);
                    self.branch_off(matches, |taken| taken.jump(target))?;
                }
                self.jump(*default);
                return Err(Ended);
            }
            Operation::IndirectBranch { address, targets } => return self.jump_through(*address, targets),
            Operation::Unreachable => return self.fail(CheckKind::Unreachable),
            operation => Some(self.compute(operation, instruction.ty)?),
        };
        self.finish(value);
        Ok(())
    }

    /// Gives the current instruction its result, and moves on to the next.
    pub fn finish(&mut self, value: Option<Value>) {
        if let Some(register) = self.instruction().result {
            value.iter().for_each(|value| self.note_value(value));
            if let (Some(Value::One(scalar)), Some(_)) = (&value, &self.build.record)
                && !matches!(self.instruction().operation, Operation::Alloca { .. })
                && let Some(name) = self.frame.plan.source_name(register)
            {
                self.build.name(scalar.term, || name.to_owned());
            }
            match self.frame.plan.homes[register.index()] {
                Home::Frame => self.frame.registers[register.index()] = value,
                Home::Slot(slot) | Home::Promoted(slot) => self.path.slots[slot] = value,
            }
        }
        self.frame.at.0 += 1;
    }

    pub fn name_slot(&mut self, slot: usize, value: &Value) {
        let (function, plan) = (self.function(), &self.frame.plan);
        if let (Value::One(scalar), Some(&register), false) = (value, plan.registers.get(slot), function.library)
            && self.build.record.is_some()
            && let Some(name) = plan.name(function, register)
        {
            self.build.name(scalar.term, || name);
        }
    }

    fn jump_through(&mut self, address: Operand, targets: &[BlockId]) -> Flow {
        let address = self.defined(address, 0)?;
        let function = self.function_object(self.frame.function);
        for &target in targets {
            let goes_there = self.is_at(address, function, u64::from(target.0) + 1);
            self.branch_off(goes_there, |taken| taken.jump(target))?;
        }
        self.bad_target(address, "jump")
    }

    /// Puts the path aside until its target's turn comes.
    fn jump(&mut self, target: BlockId) {
        let (from, plan) = (self.instruction().block, self.frame.plan.clone());
        for (_, incoming) in phis(self.module, self.function(), target) {
            // A constant is read in the target's scope, which its `undef`s are keyed by.
            let value = match incoming.iter().find(|(_, source)| *source == from) {
                Some(&(Operand::Register(register), _)) => self.register(register),
                _ => None,
            };
            self.path.slots.push(value);
        }
        for dead in plan.live_in[target.index()].zeroes() {
            self.path.slots[dead] = None;
        }
        self.wait_for(target, from);
    }

    fn wait_for(&mut self, target: BlockId, from: BlockId) {
        let loops = &self.analysis().loops;
        let repeated = self.frame.iterations.iter().rposition(|iteration| loops.loops[iteration.id].head == target);
        if let Some(&Iteration { id, count, .. }) = repeated.map(|depth| &self.frame.iterations[depth])
            && count >= self.loop_bound(id)
        {
            if let (Some(record), Some(copy)) = (&mut self.build.record, self.frame.block_copy) {
                record.blocks[copy].cut_edges.push(target);
            }
            return self.cut(CutReason::Loop { function: self.frame.function, id, bound: count });
        }
        let arrival = Arrival { path: self.take_path(), from, from_copy: self.frame.block_copy };
        match repeated {
            Some(depth) => self.frame.iterations[depth].next.push(arrival),
            None => self.frame.waiting.entry(loops.position[target.index()]).or_default().push(arrival),
        }
    }

    fn loop_bound(&self, id: LoopId) -> u32 {
        match self.function() {
            Function { library: true, .. } => {
                self.unwind.max(self.frame.largest_touched.min(LARGEST_SELF_BOUNDING_OBJECT) as u32 + 1)
            }
            Function { name, .. } => self.options.unwindset.of_loop(name, id.0).unwrap_or(self.unwind),
        }
    }

    /// Finds another path to go on with; false once the whole program is encoded.
    fn take_next_path(&mut self) -> bool {
        while self.build.interrupt.is_none() {
            if self.frame.call.is_some() {
                if self.continue_call() {
                    return true;
                }
            } else if self.enter_next_block() {
                return true;
            } else if !self.end_function() {
                break;
            }
        }
        false
    }

    fn enter_next_block(&mut self) -> bool {
        let loops = &self.analysis().loops;
        loop {
            let next = self.frame.waiting.first_key_value().map(|(&position, _)| position);
            let is_done = |last: &mut Iteration| next.is_none_or(|next| next >= loops.loops[last.id].extent.end);
            if let Some(Iteration { id, count, next, .. }) = self.frame.iterations.pop_if(is_done) {
                if !next.is_empty() {
                    self.begin_iteration(id, count + 1);
                    self.frame.waiting.insert(loops.loops[id].extent.start, next);
                }
                continue;
            }
            let Some((position, mut arrivals)) = self.frame.waiting.pop_first() else { return false };
            let (block, around) = (loops.order[position], self.frame.iterations.last().map(|last| last.id));
            if let Some(&slot) = self.frame.plan.cleanups.get(&block) {
                let first = arrivals[0].path.slots[slot].clone();
                let others: Vec<Arrival> = arrivals.extract_if(.., |it| it.path.slots[slot] != first).collect();
                self.frame.waiting.extend((!others.is_empty()).then_some((position, others)));
            }
            let entered = std::iter::successors(loops.innermost[block.index()], |&id| loops.loops[id].parent);
            for id in entered.take_while(|&id| Some(id) != around).collect::<Vec<_>>().into_iter().rev() {
                self.begin_iteration(id, 0);
            }
            if self.enter_block(block, arrivals) {
                return true;
            }
        }
    }

    fn begin_iteration(&mut self, id: LoopId, count: u32) {
        let scope = self.scopes.child(self.frame.scope(), Step::Iteration(id, count));
        self.frame.iterations.push(Iteration { id, count, scope, next: Vec::new() });
    }

    fn enter_block(&mut self, block: BlockId, arrivals: Vec<Arrival>) -> bool {
        let predecessors = self.build.record.as_ref().map(|_| arrivals.iter().filter_map(|it| it.from_copy).collect());
        let paths = arrivals.into_iter().filter_map(|arrival| self.complete_phis(block, arrival).ok()).collect();
        self.frame.at = InstructionId(self.function().blocks[block].range.start);
        self.note_origin();
        let Some(path) = self.merge(paths) else { return false };
        self.path = path;
        for value in self.path.slots.split_off(self.frame.plan.registers.len()) {
            self.note_origin();
            self.finish(value);
        }
        let (context, scope, guard) = (self.frame.context, self.frame.scope(), self.guard());
        if let (Some(record), Some(predecessors)) = (&mut self.build.record, predecessors) {
            self.frame.block_copy = Some(record.blocks.len());
            record.blocks.push(BlockCopy { context, scope, block, guard, predecessors, cut_edges: Vec::new() });
        }
        true
    }

    fn complete_phis(&mut self, block: BlockId, arrival: Arrival) -> Flow<Path> {
        self.path = arrival.path;
        for ((id, incoming), slot) in phis(self.module, self.function(), block).zip(self.frame.plan.registers.len()..) {
            if self.path.slots[slot].is_none() {
                self.frame.at = id;
                let Some(position) = incoming.iter().position(|&(_, source)| source == arrival.from) else {
                    return self.unsupported("a phi with no value for the block that leads to it");
                };
                self.path.slots[slot] = Some(self.operand(incoming[position].0, position)?);
            }
        }
        Ok(self.take_path())
    }
}
