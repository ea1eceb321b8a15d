//! What the program's own text suggests for a loop's invariants: its conditions and its constants.

use super::expression::{Comparison, Expression, Int};
use super::reach::Reach;
use super::vocabulary::{Root, Variable};
use crate::analysis::{LoopId, Program};
use crate::ir::{BinaryOp, CastOp, ConstantKind, FunctionId, Instruction, Module, Operand, Operation, Predicate, Type};
use crate::library::definition;
use itertools::Itertools;

const DEEPEST_CONDITION: u32 = 6;

/// In each list, what is in the loop comes first, and then what follows it.
#[derive(Clone, Default)]
pub(crate) struct Hints {
    /// Each with whether it is in the loop.
    pub conditions: Vec<(Comparison, bool)>,
    /// What is compared with or stored, and the lengths of arrays.
    pub constants: Vec<i128>,
    /// What is added or subtracted in the loop or a function that it may call.
    pub steps: Vec<i128>,
}

impl Hints {
    pub fn of(program: &Program, id: FunctionId, within: LoopId, variables: &[Variable]) -> Self {
        let (module, loops) = (&program.module, &program.analysis(id).loops);
        let extent = loops.loops[within].extent.clone();
        let instructions = |range: std::ops::Range<usize>| {
            loops.order[range].iter().flat_map(|&block| module.functions[id].blocks[block].instructions()).collect_vec()
        };
        let callees =
            Reach::of(module, id).functions.into_iter().filter(|&it| it != id && !module.functions[it].library);
        let called = callees.flat_map(|it| module.functions[it].instructions()).collect();
        let parts = [
            instructions(extent.clone()),
            called,
            instructions(extent.end..loops.order.len()),
            instructions(0..extent.start),
        ];

        let (mut hints, reader) = (Self::default(), Reader { module, function: id, variables });
        for (part, instructions) in parts.into_iter().enumerate() {
            for instruction in instructions.into_iter().map(|it| &module.instructions[it]) {
                hints.note_constants(module, instruction, part <= 1);
                if instruction.function == id {
                    hints.conditions.extend(reader.condition(instruction).map(|it| (it, part == 0)));
                }
            }
        }
        Self {
            conditions: hints.conditions.into_iter().unique_by(|it| it.0.clone()).collect(),
            constants: hints.constants.into_iter().unique().collect(),
            steps: hints.steps.into_iter().unique().collect(),
        }
    }

    fn note_constants(&mut self, module: &Module, instruction: &Instruction, is_repeated: bool) {
        let literal = |operand| {
            let width =
                module.types.scalar_width(module.type_of(instruction.function, operand)).filter(|&it| it <= 64)?;
            Some(Int { width, signed: width > 1 }.wrap(module.integer_literal(operand)?.into()))
        };
        match instruction.operation {
            Operation::Compare { left, right, .. } => {
                self.constants.extend([left, right].into_iter().filter_map(literal))
            }
            Operation::Store { value, .. } => self.constants.extend(literal(value)),
            Operation::Switch { ref cases, .. } => {
                self.constants.extend(cases.iter().filter_map(|it| literal(Operand::Constant(it.0))))
            }
            Operation::Phi(ref incoming) => self.constants.extend(incoming.iter().filter_map(|it| literal(it.0))),
            Operation::Binary { op: BinaryOp::Add | BinaryOp::Sub, right, .. } if is_repeated => {
                self.steps.extend(literal(right).map(i128::abs))
            }
            Operation::Binary { op: BinaryOp::URem | BinaryOp::SRem | BinaryOp::And, right, .. } => {
                self.constants.extend(literal(right))
            }
            Operation::GetElementPtr { element, .. } if let Type::Array { length, .. } = module.types[element] => {
                self.constants.push(length.into());
            }
            _ => {}
        }
    }
}

struct Reader<'a> {
    module: &'a Module,
    function: FunctionId,
    variables: &'a [Variable],
}

impl Reader<'_> {
    fn condition(&self, instruction: &Instruction) -> Option<Comparison> {
        use Predicate::*;
        let Operation::Compare { predicate, left, right, .. } = instruction.operation else { return None };
        let read = |it| self.expression(it, DEEPEST_CONDITION);
        let (left, right) = (read(left)?, read(right)?);
        let signed =
            if matches!(predicate, Eq | Ne) { left.ty().signed } else { matches!(predicate, Slt | Sle | Sgt | Sge) };
        let ty = Int { signed, ..left.ty() };
        Some(left.to(ty).is(predicate, &right.to(ty))).filter(|it| it.variables().next().is_some())
    }

    fn variable(&self, is_it: impl Fn(&Variable) -> bool, width: u32) -> Option<Expression> {
        let index = self.variables.iter().position(|it| it.is_integer() && it.ty.width == width && is_it(it))?;
        Some(Expression::Variable { index, on_entry: false, ty: self.variables[index].ty })
    }

    fn expression(&self, operand: Operand, depth: u32) -> Option<Expression> {
        let Type::Int(width @ ..=64) = self.module.types[self.module.type_of(self.function, operand)] else {
            return None;
        };
        let (ty, inner) = (|signed| Int { width, signed }, |it| self.expression(it, depth.checked_sub(1)?));
        if let Some(bits) = self.module.integer_literal(operand) {
            return Some(Expression::Number(ty(true).wrap(bits.into()), ty(true)));
        }
        let is_named = |it: &Variable, operand| match (it.root, operand) {
            (Root::Local(own, _) | Root::Phi(own, _) | Root::Register(own), Operand::Register(register)) => {
                own == register
            }
            (Root::Global(own), Operand::Constant(id)) => {
                matches!(self.module.constants[id].kind, ConstantKind::Global(it) if it == own)
            }
            _ => false,
        };
        if let Some(variable) = self.variable(|it| is_named(it, operand) && it.offsets.is_empty(), width) {
            return Some(variable);
        }
        match *definition(self.module, self.function, operand)? {
            Operation::Load { pointer, .. } => {
                let is_local = |it: &Variable| matches!(it.root, Root::Local(..));
                self.variable(
                    |it| is_named(it, pointer) && it.offsets == if is_local(it) { &[][..] } else { &[0] },
                    width,
                )
            }
            Operation::Cast { op: CastOp::Trunc, value, .. } => Some(inner(value)?.to(ty(false))),
            Operation::Cast { op: op @ (CastOp::ZExt | CastOp::SExt), value, .. } => {
                let narrow = inner(value)?;
                Some(narrow.to(Int { signed: op == CastOp::SExt, ..narrow.ty() }).to(ty(true)))
            }
            Operation::Binary { op, flags, left, right } if width == 32 || width == 64 => {
                use BinaryOp::*;
                let (left, right) = (inner(left)?, inner(right)?);
                let signed = match op {
                    Add | Sub | Mul => flags.nsw,
                    And | Or | Xor => left.ty().signed,
                    SDiv | SRem | UDiv | URem if matches!(right, Expression::Number(1.., _)) => {
                        matches!(op, SDiv | SRem)
                    }
                    _ => return None,
                };
                Some(left.to(ty(signed)).with(op, &right))
            }
            _ => None,
        }
    }
}
