//! Where one arbitrary value for each `undef` is not all that the language reference allows.
//!
//! A value made from `undef` may differ at each of its uses, and deciding a branch by it is undefined. A pair follows
//! neither, so a verdict that could depend on it is not given.

use super::{Loops, callee_name, loops::Graph};
use crate::ir::{ConstantId, ConstantKind, FunctionId, InstructionId, Module, Operand, Operation};
use rustc_hash::FxHashSet;

/// A bit for each member of a value that may be `undef`. The top one stands for all that come later too.
type Lanes = u64;

fn lane(index: u64) -> Lanes {
    1 << index.min(63)
}

#[derive(Default)]
pub(crate) struct UndefUses {
    /// One that is not followed exactly.
    pub loose: Option<InstructionId>,
    /// One that returns or stores a value made from `undef`.
    pub given_out: Option<InstructionId>,
    pub freezes: bool,
}

/// The operands that are `undef` outright where that is undefined, and so count as poison.
pub(super) fn fatal(module: &Module, function: FunctionId) -> FxHashSet<(InstructionId, usize)> {
    let is_undef =
        |operand| matches!(operand, Operand::Constant(id) if matches!(module.constants[id].kind, ConstantKind::Undef));
    let uses = module.functions[function].instructions().flat_map(|id| {
        let operands = module.instructions[id].operation.operands().into_iter().enumerate();
        operands.filter(|&(_, operand)| is_undef(operand)).map(move |(position, _)| (id, position))
    });
    uses.filter(|&(id, position)| must_be_defined(module, id, position)).collect()
}

fn must_be_defined(module: &Module, id: InstructionId, position: usize) -> bool {
    use Operation::*;
    let instruction = &module.instructions[id];
    match &instruction.operation {
        Branch { .. } | Switch { .. } | IndirectBranch { .. } | Load { .. } => true,
        Store { .. } => position == 1,
        Return(_) => module.functions[instruction.function].result_attributes.noundef,
        operation @ Call(call) => position.checked_sub(1).is_none_or(|index| {
            let declared = module.direct_callee(call.callee).and_then(|it| module.functions[it].parameters.get(index));
            call.arguments[index].1.noundef
                || declared.is_some_and(|it| it.noundef)
                || callee_name(module, operation) == Some("llvm.assume")
        }),
        _ => false,
    }
}

impl UndefUses {
    /// In a function and in those of the user's that it calls.
    pub fn of(module: &Module, root: FunctionId) -> Self {
        let mut uses = Self::default();
        let (mut pending, mut seen) = (vec![root], FxHashSet::default());
        while let Some(id) = pending.pop() {
            let function = &module.functions[id];
            if function.has_body() && !function.library && seen.insert(id) {
                uses.add(module, id, id == root);
                let operands = function.instructions().flat_map(|id| module.instructions[id].operation.operands());
                pending.extend(operands.filter_map(|operand| module.direct_callee(operand)));
            }
        }
        uses
    }

    fn add(&mut self, module: &Module, id: FunctionId, is_root: bool) {
        let function = &module.functions[id];
        let (lanes, has_loops) = (spread(module, id), !Loops::of(&Graph::of(module, function)).loops.is_empty());
        let mut is_used = vec![false; lanes.len()];
        for id in function.instructions() {
            let (instruction, operation) = (&module.instructions[id], &module.instructions[id].operation);
            self.freezes |= matches!(operation, Operation::Freeze(_));
            let operands = operation.operands().into_iter().enumerate();
            for (position, operand) in operands.filter(|&(_, it)| lanes_of(module, &lanes, it) != 0) {
                let is_loose = match operand {
                    Operand::Register(it) => {
                        let block = function.registers[it].definition.map(|it| module.instructions[it].block);
                        std::mem::replace(&mut is_used[it.index()], true)
                            || has_loops && block != Some(instruction.block)
                            || must_be_defined(module, id, position)
                    }
                    Operand::Constant(it) => {
                        must_be_defined(module, id, position)
                            && !matches!(module.constants[it].kind, ConstantKind::Undef)
                    }
                };
                let is_lost = match operation {
                    Operation::Return(_) => !is_root,
                    Operation::Call(call) => module
                        .direct_callee(call.callee)
                        .is_none_or(|it| module.functions[it].has_body() && !module.functions[it].library),
                    _ => false,
                };
                self.loose = self.loose.or((is_loose || is_lost).then_some(id));
                if matches!(operation, Operation::Return(_) | Operation::Store { .. }) {
                    self.given_out.get_or_insert(id);
                }
            }
        }
    }
}

/// By register. Once such a value has been stored, any load may find it.
fn spread(module: &Module, function: FunctionId) -> Vec<Lanes> {
    let function = &module.functions[function];
    let (mut lanes, mut is_stored) = (vec![0; function.registers.len()], false);
    loop {
        let before = (lanes.clone(), is_stored);
        for instruction in function.instructions().map(|id| &module.instructions[id]) {
            let of = |operand| lanes_of(module, &lanes, operand);
            let any = instruction.operation.operands().into_iter().fold(0, |any, operand| any | of(operand));
            let all_if = |holds: bool| if holds { all_lanes(module.types.member_count(instruction.ty)) } else { 0 };
            let inserted = |whole, part, at| of(whole) & !(lane(at) & !lane(63)) | all_if(of(part) != 0) & lane(at);
            let result = match &instruction.operation {
                Operation::Freeze(_) => 0,
                Operation::Load { .. } => all_if(is_stored),
                Operation::Store { value, .. } => {
                    is_stored |= of(*value) != 0;
                    0
                }
                Operation::Phi(_) | Operation::Binary { .. } | Operation::Compare { .. } => any,
                &Operation::InsertElement { vector, value, index } if let Some(at) = module.literal(index) => {
                    inserted(vector, value, at)
                }
                Operation::InsertValue { aggregate, value, path } if path.len() == 1 => {
                    inserted(*aggregate, *value, path[0].into())
                }
                &Operation::ExtractElement { vector, index } if let Some(at) = module.literal(index) => {
                    all_if(of(vector) & lane(at) != 0)
                }
                Operation::ExtractValue { aggregate, path } => all_if(of(*aggregate) & lane(path[0].into()) != 0),
                Operation::ShuffleVector { left, right, mask } => {
                    let count = module.types.member_count(module.type_of(instruction.function, *left)).unwrap_or(0);
                    let is_open =
                        |at: u64| if at < count { of(*left) & lane(at) } else { of(*right) & lane(at - count) };
                    let open = mask.iter().zip(0..).filter(|(at, _)| at.is_some_and(|at| is_open(at.into()) != 0));
                    open.fold(0, |all, (_, at)| all | lane(at))
                }
                _ => all_if(any != 0),
            };
            instruction.result.into_iter().for_each(|it| lanes[it.index()] |= result);
        }
        if (&lanes, is_stored) == (&before.0, before.1) {
            return lanes;
        }
    }
}

fn all_lanes(count: Option<u64>) -> Lanes {
    Lanes::MAX >> (64 - count.unwrap_or(1).clamp(1, 64))
}

fn lanes_of(module: &Module, registers: &[Lanes], operand: Operand) -> Lanes {
    match operand {
        Operand::Register(register) => registers[register.index()],
        Operand::Constant(constant) => in_constant(module, constant),
    }
}

/// The parser limits how deeply constants nest.
fn in_constant(module: &Module, id: ConstantId) -> Lanes {
    let all = all_lanes(module.types.member_count(module.constants[id].ty));
    match &module.constants[id].kind {
        ConstantKind::Undef => all,
        ConstantKind::Aggregate(members) => {
            members.iter().zip(0..).filter(|it| in_constant(module, *it.0) != 0).fold(0, |all, (_, at)| all | lane(at))
        }
        ConstantKind::Expression(it) if it.operands().iter().any(|&it| lanes_of(module, &[], it) != 0) => all,
        _ => 0,
    }
}
