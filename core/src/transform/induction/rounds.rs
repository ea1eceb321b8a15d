//! Gives loops a count of the arrivals at their heads, which decides when they leap, suppose and stop.

use super::Design;
use super::expression::{Algebra, Int, Invariant};
use super::stated::Stated;
use super::vocabulary::Variable;
use crate::analysis::{LoopId, Loops, Program};
use crate::ir::{BinaryOp, BlockId, Builder, CastOp, Function, FunctionId, InstructionId, Module, Operand, Operation};
use crate::ir::{Predicate, RegisterId, Type};
use crate::library::ProofCall;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A loop that the proof covers.
#[derive(Clone)]
pub(crate) struct Induced {
    pub function: FunctionId,
    pub id: LoopId,
    pub stated: Stated,
    pub variables: Vec<Variable>,
    /// Beyond those that are stated.
    pub invariants: Vec<Invariant>,
}

/// The arrivals that matter.
#[derive(Clone, Copy)]
pub(crate) struct Steps {
    /// The loop leaps, and from here on checks are supposed to pass. The arrival before runs the invariants alone.
    pub leap: u32,
    /// After the invariants, checks count again.
    pub resume: u32,
    /// After the invariants, the path ends.
    pub last: u32,
}

impl Steps {
    pub fn of(k: u32) -> Self {
        Self { leap: k, resume: 2 * k - 1, last: 2 * k }
    }
}

/// What is added for one loop.
struct Scaffold<'a> {
    induced: &'a Induced,
    number: Operand,
    /// Allocas.
    step: Operand,
    is_supposing: Operand,
    entrance: Operand,
    enter: BlockId,
    again: BlockId,
    /// Where each jump into the middle of the loop leads. Those make a round of their own, before the first arrival.
    sides: Vec<BlockId>,
}

struct Writer<'b, 'a> {
    builder: &'b mut Builder<'a>,
    module: &'b Module,
    function: &'b Function,
    loops: &'b Loops,
    design: &'b Design,
    /// Outermost first.
    scaffolds: Vec<Scaffold<'b>>,
    homes: FxHashMap<RegisterId, Operand>,
    stop: BlockId,
    block_count: usize,
}

pub(super) fn cover(builder: &mut Builder, program: &Program, id: FunctionId, design: &Design) {
    let (module, loops) = (&program.module, &program.analysis(id).loops);
    let function = &module.functions[id];
    builder.work_in(id, "proof".into());
    let stop = builder.block("stop", "the proof needs no more of this path", None);
    builder.append_to(stop);
    builder.call_named("proof-stop", None, &[]);
    builder.unreachable();

    builder.insert_before(InstructionId(function.blocks[0].range.start));
    let own = design.loops.iter().zip(0..).filter(|it| it.0.function == id).sorted_by_key(|it| it.0.id);
    let scaffolds = own.map(|(induced, number)| {
        let head = Some(loops.loops[induced.id].head);
        let [step, is_supposing, entrance] = [("step", 32), ("supposing", 1), ("entrance", 32)].map(|(name, width)| {
            let ty = builder.intern(Type::Int(width));
            let alloca = builder.alloca(ty);
            builder.named(&format!("{name}{number}"), alloca)
        });
        let enter = builder.block(&format!("enter{number}"), "the loop is entered", head);
        let again = builder.block(&format!("again{number}"), "a round has ended", head);
        Scaffold {
            induced,
            number: builder.integer(32, number),
            step,
            is_supposing,
            entrance,
            enter,
            again,
            sides: Vec::new(),
        }
    });
    let scaffolds = scaffolds.collect();
    let mut writer = Writer {
        builder,
        module,
        function,
        loops,
        design,
        scaffolds,
        homes: FxHashMap::default(),
        stop,
        block_count: 0,
    };
    writer.reroute();
    (0..writer.scaffolds.len()).for_each(|index| writer.write_loop(index));
}

impl Writer<'_, '_> {
    fn name(&mut self, stem: &str) -> String {
        self.block_count += 1;
        format!("{stem}.{}", self.block_count)
    }

    /// A new block in front of an old one, to which instructions now go.
    fn open(&mut self, stem: &str, purpose: &'static str, before: BlockId) -> BlockId {
        let name = self.name(stem);
        let block = self.builder.block(&name, purpose, Some(before));
        self.builder.append_to(block);
        block
    }

    fn call(&mut self, call: ProofCall, arguments: &[Operand]) {
        self.builder.call_named(&format!("proof-{call}"), None, arguments);
    }

    fn load(&mut self, alloca: Operand, width: u32) -> Operand {
        let ty = self.builder.intern(Type::Int(width));
        self.builder.load(ty, alloca)
    }

    fn set(&mut self, alloca: Operand, width: u32, value: i128) {
        let value = self.builder.integer(width, value);
        self.builder.store(value, alloca);
    }

    /// Goes to `then` if the number is this one, and on otherwise.
    fn jump_if(&mut self, value: Operand, number: i128, then: BlockId) {
        let (number, name) = (self.builder.integer(32, number), self.name("else"));
        let (is_it, otherwise) =
            (self.builder.compare(Predicate::Eq, value, number), self.builder.label(&name, "otherwise"));
        self.builder.branch(is_it, then, otherwise);
        self.builder.begin(otherwise);
    }

    fn around(&self, block: BlockId) -> Vec<usize> {
        self.scaffolds.iter().positions(|it| self.loops.contains(it.induced.id, block)).collect()
    }

    fn head(&self, index: usize) -> BlockId {
        self.loops.loops[self.scaffolds[index].induced.id].head
    }

    /// Sends each edge that enters, repeats or leaves a loop through that loop's scaffold.
    fn reroute(&mut self) {
        let successors =
            |from: BlockId| self.module.instructions[self.function.blocks[from].terminator()].operation.successors();
        let edges = self.loops.order.iter().flat_map(|&from| successors(from).into_iter().map(move |to| (from, to)));
        let is_special = |&(from, to): &(BlockId, BlockId)| {
            self.around(from) != self.around(to) || self.around(to).last().is_some_and(|&it| self.head(it) == to)
        };
        let edges = edges.unique().filter(is_special).collect_vec();
        edges.iter().map(|edge| edge.1).unique().for_each(|block| self.demote_phis(block));
        for (from, to) in edges {
            let (before, after) = (self.around(from), self.around(to));
            let shared = before.iter().zip(&after).take_while(|(a, b)| a == b).count();
            let mut target = match after[..shared].last() {
                Some(&index) if self.head(index) == to => self.scaffolds[index].again,
                _ => to,
            };
            for &index in after[shared..].iter().rev() {
                let is_side = self.head(index) != to;
                self.scaffolds[index].sides.extend(is_side.then_some(target));
                let Scaffold { entrance, enter, ref sides, .. } = self.scaffolds[index];
                let number = if is_side { sides.len() as i128 } else { 0 };
                target = self.open("entrance", "which way the loop is entered", to);
                self.set(entrance, 32, number);
                self.builder.jump(enter);
            }
            for &index in &before[shared..] {
                let exit = self.open("exit", "a round that is only supposed does not leave the loop", to);
                let is_supposing = self.load(self.scaffolds[index].is_supposing, 1);
                self.builder.branch(is_supposing, self.stop, target);
                target = exit;
            }
            self.builder.redirect(from, to, target);
        }
    }

    fn demote_phis(&mut self, block: BlockId) {
        for id in self.function.blocks[block].instructions() {
            let instruction = &self.module.instructions[id];
            let (Operation::Phi(incoming), Some(phi)) = (&instruction.operation, instruction.result) else { break };
            self.builder.insert_before(InstructionId(self.function.blocks[0].range.start));
            let home = self.builder.alloca(instruction.ty);
            self.homes.insert(phi, self.builder.named(&self.function.registers[phi].name, home));
            for &(value, from) in incoming {
                self.builder.insert_before(self.function.blocks[from].terminator());
                self.builder.store(value, home);
            }
            self.builder.replace(id, Operation::Load { pointer: home, volatile: false, promises: None });
        }
    }

    fn write_loop(&mut self, index: usize) {
        let Scaffold { induced, number, step, is_supposing, entrance, enter, again, ref sides } = self.scaffolds[index];
        let (head, sides, steps) = (self.head(index), sides.clone(), Steps::of(self.design.k));
        let top = self.open("top", "each round begins here", head);
        let [leap, begin] =
            [("leap", "any state may come next"), ("begin", "the round begins")].map(|it| self.open(it.0, it.1, head));

        self.builder.append_to(enter);
        self.set(step, 32, if sides.is_empty() { 0 } else { -1 });
        self.set(is_supposing, 1, 0);
        let on_entry = self.read(induced, true);
        self.builder.jump(top);

        self.builder.append_to(again);
        let (before, one) = (self.load(step, 32), self.builder.integer(32, 1));
        let next = self.builder.binary(BinaryOp::Add, before, one);
        self.builder.store(next, step);
        self.builder.jump(top);

        let lead_in = (!sides.is_empty()).then(|| {
            let block = self.open("lead-in", "a jump into the loop goes on", head);
            let way = self.load(entrance, 32);
            sides.iter().zip(1..).for_each(|(&side, number)| self.jump_if(way, number, side));
            self.builder.jump(again);
            block
        });
        self.builder.append_to(top);
        self.call(ProofCall::Loop, &[]);
        let arrival = self.load(step, 32);
        lead_in.into_iter().for_each(|block| self.jump_if(arrival, -1, block));
        self.call(ProofCall::Arrive, &[number, arrival]);
        self.jump_if(arrival, steps.leap.into(), leap);
        self.builder.jump(begin);

        self.builder.append_to(leap);
        self.call(ProofCall::Forget, &[number]);
        self.set(step, 32, steps.leap.into());
        self.set(is_supposing, 1, 1);
        self.call(ProofCall::Suppose, &[one]);
        self.builder.jump(begin);

        match induced.stated.end {
            Some(end) => self.builder.insert_before(end),
            None => self.builder.append_to(begin),
        }
        self.write_invariants(index, on_entry);
        self.builder.append_to(begin);
        self.builder.jump(head);
    }

    /// By variable, those that are needed.
    fn read(&mut self, induced: &Induced, on_entry: bool) -> Vec<Option<Operand>> {
        let needed =
            induced.invariants.iter().flat_map(Invariant::comparisons).flat_map(|it| it.variables()).collect_vec();
        let observes = self.design.observes;
        let read = |(index, variable): (usize, &Variable)| {
            (observes || needed.contains(&(index, on_entry)))
                .then(|| variable.read(self.builder, &self.homes, !observes))
        };
        induced.variables.iter().enumerate().map(read).collect()
    }

    /// Claims the invariants, and goes on as the step says.
    fn write_invariants(&mut self, index: usize, on_entry: Vec<Option<Operand>>) {
        let Scaffold { induced, number, step, is_supposing, again, .. } = self.scaffolds[index];
        let (steps, values) = (Steps::of(self.design.k), [self.read(induced, false), on_entry]);
        for invariant in &induced.invariants {
            let holds = invariant.value(&mut Instructions { builder: self.builder, values: &values });
            self.call(ProofCall::Claim, &[holds]);
        }
        let arrival = self.load(step, 32);
        let observed = values.iter().flatten().flatten().copied().filter(|_| self.design.observes);
        self.call(ProofCall::Pass, &[number, arrival].into_iter().chain(observed).collect_vec());
        self.jump_if(arrival, (steps.leap - 1).into(), again);
        self.jump_if(arrival, steps.last.into(), self.stop);

        let [resume, less, same] = [steps.resume.into(), -1, 0].map(|it| self.builder.integer(32, it));
        let (resumes, no) = (self.builder.compare(Predicate::Eq, arrival, resume), self.builder.truth(false));
        let (change, before) = (self.builder.select(resumes, less, same), self.load(is_supposing, 1));
        self.call(ProofCall::Suppose, &[change]);
        let after = self.builder.select(resumes, no, before);
        self.builder.store(after, is_supposing);
    }
}

struct Instructions<'b, 'a> {
    builder: &'b mut Builder<'a>,
    /// Now, and on entry.
    values: &'b [Vec<Option<Operand>>; 2],
}

impl Algebra for Instructions<'_, '_> {
    type Value = Operand;

    fn number(&mut self, value: i128, ty: Int) -> Operand {
        self.builder.integer(ty.width, value)
    }

    fn variable(&mut self, index: usize, on_entry: bool, _: Int) -> Operand {
        self.values[usize::from(on_entry)][index].expect("it has been read")
    }

    fn convert(&mut self, value: Operand, from: Int, to: Int) -> Operand {
        self.builder.resize(value, if from.signed { CastOp::SExt } else { CastOp::ZExt }, to.width)
    }

    fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand, _: Int) -> Operand {
        self.builder.binary(op, left, right)
    }

    fn compare(&mut self, predicate: Predicate, left: Operand, right: Operand) -> Operand {
        self.builder.compare(predicate, left, right)
    }
}
