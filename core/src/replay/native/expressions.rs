//! The expressions whose operands gcc evaluates in another order than clang, as found in clang's unoptimised IR.

use crate::ir::{BinaryOp, BlockId, FunctionId, InstructionId, Module, Operand, Operation, Place, RegisterId, Type};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// One that clang evaluates from its first part to its last, and gcc for x86 from its last to its first.
pub(super) struct Expression {
    /// The first instruction of each part.
    pub starts: Vec<InstructionId>,
    /// What the parts are the operands of.
    pub end: InstructionId,
    /// In `a[f()] = g()` gcc calls `f` first unless the result of `g` changes its sign, which the IR does not show.
    pub is_certain: bool,
}

/// Those with a call in them: arguments, and under gcc's sanitizer the operands of divisions and shifts.
pub(super) fn expressions(module: &Module, function: FunctionId) -> Vec<Expression> {
    use BinaryOp::*;
    let body = Body::new(module, function);
    let expression = |end: InstructionId| {
        let start = |value: Operand| body.start(value, end);
        let operation = &module.instructions[end].operation;
        let mut starts: Vec<InstructionId> = match *operation {
            Operation::Call(ref call) => call.arguments.iter().filter_map(|&(value, _)| start(value)).collect(),
            Operation::Binary { op: UDiv | SDiv | URem | SRem | Shl | LShr | AShr, left, right, .. } => {
                [left, right].into_iter().filter_map(start).collect()
            }
            Operation::Store { value, pointer, .. } => {
                vec![body.definition(value).filter(|&id| is_call(module, id))?, start(pointer)?]
            }
            _ => return None,
        };
        // A struct may be split over two arguments, and is loaded only when all of them have been evaluated.
        starts.reverse();
        starts.dedup_by(|earlier, later| earlier >= later);
        starts.reverse();
        let is_certain = !matches!(operation, Operation::Store { .. });
        (starts.len() > 1 && has_call(module, starts[0], end)).then_some(Expression { starts, end, is_certain })
    };
    module.functions[function].instructions().filter_map(expression).collect()
}

/// Other than of an intrinsic, from the first instruction to just before the second.
pub(super) fn has_call(module: &Module, from: InstructionId, to: InstructionId) -> bool {
    (from.0..to.0).any(|id| is_call(module, InstructionId(id)))
}

fn is_call(module: &Module, id: InstructionId) -> bool {
    let instruction = &module.instructions[id];
    let Operation::Call(call) = &instruction.operation else { return false };
    let is_intrinsic = |callee: FunctionId| module.functions[callee].name.starts_with("llvm.");
    !instruction.instrumentation && !module.direct_callee(call.callee).is_some_and(is_intrinsic)
}

struct Body<'a> {
    module: &'a Module,
    function: FunctionId,
    users: FxHashMap<RegisterId, Vec<InstructionId>>,
    /// The allocas that hold the source's variables. The others are temporaries, each of one expression.
    variables: FxHashSet<Operand>,
}

impl<'a> Body<'a> {
    fn new(module: &'a Module, function: FunctionId) -> Self {
        let mut users = FxHashMap::<_, Vec<_>>::default();
        for id in module.functions[function].instructions() {
            for operand in module.instructions[id].operation.operands() {
                if let Operand::Register(register) = operand {
                    users.entry(register).or_default().push(id);
                }
            }
        }
        let addresses = module.functions[function].bindings.iter().filter_map(|binding| match binding.place {
            Place::Address(address) => Some(address),
            _ => None,
        });
        Self { module, function, users, variables: addresses.collect() }
    }

    fn definition(&self, value: Operand) -> Option<InstructionId> {
        let Operand::Register(register) = value else { return None };
        self.module.functions[self.function].registers[register].definition
    }

    /// The first instruction that an operand of `end` is computed by.
    fn start(&self, value: Operand, end: InstructionId) -> Option<InstructionId> {
        let (mut found, mut pending) = (BTreeSet::new(), self.sources(value, end));
        while let Some(id) = pending.pop() {
            let instruction = &self.module.instructions[id];
            if id >= end || self.is_array_length(id, end) || !found.insert(id) {
                continue;
            }
            pending.extend(instruction.operation.operands().into_iter().flat_map(|it| self.sources(it, end)));
            if let Operation::Phi(_) = instruction.operation {
                pending.extend(self.branches_to(instruction.block));
            }
        }
        found.first().copied()
    }

    /// What defines a value, or for a temporary, what fills it.
    fn sources(&self, value: Operand, end: InstructionId) -> Vec<InstructionId> {
        let Some(id) = self.definition(value).filter(|_| !self.variables.contains(&value)) else { return Vec::new() };
        if !matches!(self.module.instructions[id].operation, Operation::Alloca { .. }) {
            return vec![id];
        }
        let (mut sources, mut addresses) = (Vec::new(), vec![id]);
        while let Some(address) = addresses.pop() {
            let users = self.module.instructions[address].result.and_then(|register| self.users.get(&register));
            for &user in users.into_iter().flatten().filter(|&&user| user > address && user < end) {
                sources.push(user);
                if let Operation::GetElementPtr { .. } = self.module.instructions[user].operation {
                    addresses.push(user);
                }
            }
        }
        sources
    }

    /// The length of a variable-length array is the one value that stays in a register from an earlier statement.
    fn is_array_length(&self, id: InstructionId, end: InstructionId) -> bool {
        let (module, instruction) = (self.module, &self.module.instructions[id]);
        let line = |id: InstructionId| module.instructions[id].location.map(|it| module.debug.locations[it].line);
        module.types[instruction.ty] == Type::Int(module.types.pointer_width())
            && matches!(instruction.operation, Operation::Cast { .. } | Operation::Load { .. })
            && line(id) < line(end)
            && instruction.result.is_some_and(|it| self.users.get(&it).is_some_and(|users| users.len() > 1))
    }

    /// The terminators between a block and the one where the ways to it part.
    fn branches_to(&self, block: BlockId) -> Vec<InstructionId> {
        let function = &self.module.functions[self.function];
        let before = |to: BlockId| function.edges.iter().filter(move |it| it.1 == to && it.0 < to).map(|it| it.0);
        let (mut branches, mut frontier) = (Vec::new(), BTreeSet::from_iter(before(block)));
        while let Some(last) = frontier.pop_last() {
            branches.push(function.blocks[last].terminator());
            if !frontier.is_empty() {
                frontier.extend(before(last));
            }
        }
        branches
    }
}
