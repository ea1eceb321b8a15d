//! One trip round a loop, read off its instructions: what it assigns, and its values as expressions.

use super::effects::{Effects, LASTING_SEAL, Obstacle, Write};
use super::expression::{Expression, Form, Scalar};
use super::variables::{Variable, Variables, global_named};
use crate::analysis::{Analysis, LoopId, Renewal, is_start};
use crate::ir::{
    BinaryOp, BlockId, CastOp, Function, FunctionId, InstructionId, Operand, Operation, RegisterId, Type, TypeId,
};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Keeps expressions small enough to copy and to recurse over.
const MOST_OPERATIONS: u32 = 48;

pub(super) struct Iteration<'a> {
    pub variables: &'a Variables<'a>,
    pub function: FunctionId,
    pub body: &'a Function,
    pub analysis: &'a Analysis,
    pub id: LoopId,
    pub blocks: &'a [BlockId],
    /// The blocks that run exactly once in each iteration that reaches a back edge, in order.
    pub spine: Vec<BlockId>,
    pub assignments: BTreeMap<Variable, Vec<InstructionId>>,
    pub other_writes: Vec<(InstructionId, Write)>,
    /// The locals whose life begins anew in each iteration.
    pub renewed: FxHashSet<RegisterId>,
}

impl<'a> Iteration<'a> {
    pub fn of(
        variables: &'a Variables<'a>,
        effects: &Effects,
        function: FunctionId,
        id: LoopId,
    ) -> Result<Self, Obstacle> {
        let analysis = variables.program.analysis(function);
        let mut iteration = Self {
            variables,
            function,
            body: &variables.module.functions[function],
            analysis,
            id,
            blocks: &analysis.loops.order[analysis.loops.loops[id].extent.clone()],
            spine: Vec::new(),
            assignments: BTreeMap::new(),
            other_writes: Vec::new(),
            renewed: FxHashSet::default(),
        };
        iteration.check_entries()?;
        iteration.spine = iteration.find_spine();
        iteration.renewed = iteration.find_renewed()?;
        for id in iteration.instructions() {
            if matches!(iteration.operation(id), Operation::Alloca { .. }) {
                return Err("allocates or frees memory".into());
            }
            for write in effects.writes(id)? {
                match write {
                    Write::Variable(variable) => iteration.assignments.entry(variable).or_default().push(id),
                    Write::Seal(Operand::Register(local)) if iteration.renewed.contains(&local) => {}
                    Write::Seal(_) => return Err(LASTING_SEAL.into()),
                    _ => iteration.other_writes.push((id, write)),
                }
            }
        }
        Ok(iteration)
    }

    pub fn instructions(&self) -> impl Iterator<Item = InstructionId> + use<'a> {
        let body = self.body;
        self.blocks.iter().flat_map(move |&block| body.blocks[block].instructions())
    }

    pub fn operation(&self, id: InstructionId) -> &'a Operation {
        &self.variables.module.instructions[id].operation
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.analysis.loops.contains(self.id, block)
    }

    fn check_entries(&self) -> Result<(), Obstacle> {
        let head = self.blocks[0];
        for &(from, to, _) in &self.body.edges {
            let computed =
                matches!(self.operation(self.body.blocks[from].terminator()), Operation::IndirectBranch { .. });
            if to == head && computed
                || to != head && self.contains(to) && !self.contains(from) && self.is_reachable(from)
            {
                return Err("is entered by a jump into its body or through a label's address".into());
            }
        }
        match self.instructions().next().map(|first| self.operation(first)) {
            Some(Operation::Phi(_)) => Err("carries values in phis, where unoptimised code has variables".into()),
            _ => Ok(()),
        }
    }

    fn is_reachable(&self, block: BlockId) -> bool {
        self.analysis.loops.position[block.index()] != usize::MAX
    }

    /// In a topological order, every path passes a block if no edge leaps over it.
    fn find_spine(&self) -> Vec<BlockId> {
        let loops = &self.analysis.loops;
        let (mut spine, mut furthest) = (Vec::new(), 0);
        for &block in self.blocks {
            if furthest <= loops.position[block.index()] && loops.innermost[block.index()] == Some(self.id) {
                spine.push(block);
            }
            for next in self.operation(self.body.blocks[block].terminator()).successors() {
                if self.contains(next) {
                    furthest =
                        furthest.max(if next == self.blocks[0] { usize::MAX } else { loops.position[next.index()] });
                }
            }
        }
        spine
    }

    /// A local that is dead when the loop is entered, and only used while certainly alive, carries nothing round it.
    fn find_renewed(&self) -> Result<FxHashSet<RegisterId>, Obstacle> {
        let instructions = &self.variables.module.instructions;
        let markers = &self.analysis.markers;
        let renewed: FxHashSet<_> = self.instructions().filter_map(|id| markers.get(&id).copied()).collect();
        let starts_outside = markers.iter().any(|(&marker, local)| {
            let marker = &instructions[marker];
            renewed.contains(local)
                && !self.contains(marker.block)
                && is_start(self.variables.module, &marker.operation)
        });
        if starts_outside || renewed.iter().any(|local| self.analysis.scoped[local] != Renewal::NewObject) {
            return Err("begins or ends the life of a local that outlasts an iteration".into());
        }
        Ok(renewed)
    }

    pub fn is_renewed(&self, variable: Variable) -> bool {
        matches!(variable, Variable::Local(local) if self.renewed.contains(&local))
    }

    /// The only assignment to a variable, if each full iteration makes it exactly once, and the value assigned.
    pub fn only_assignment(&self, variable: Variable) -> Option<(InstructionId, Operand)> {
        let &[store] = &self.assignments.get(&variable)?[..] else { return None };
        let Operation::Store { value, .. } = *self.operation(store) else { return None };
        self.spine.contains(&self.variables.module.instructions[store].block).then_some((store, value))
    }

    pub fn scalar(&self, ty: TypeId) -> Option<Scalar> {
        match self.variables.module.types[ty] {
            Type::Int(width @ ..=64) => Some(Scalar::Int(width)),
            Type::Pointer => Some(Scalar::Pointer),
            _ => None,
        }
    }

    /// The value that an operand has in any iteration that computes it.
    pub fn express(&self, operand: Operand) -> Option<Expression> {
        self.express_within(operand, &mut { MOST_OPERATIONS })
    }

    fn express_within(&self, operand: Operand, budget: &mut u32) -> Option<Expression> {
        *budget = budget.checked_sub(1)?;
        let module = self.variables.module;
        let ty = self.scalar(module.type_of(self.function, operand))?;
        let leaf = |form| Some(Expression { ty, form });
        if let Some(global) = global_named(module, operand) {
            return leaf(Form::Global(global)).filter(|_| !module.globals[global].linkage.may_be_null());
        }
        let id = match (operand, module.literal(operand), ty) {
            (_, Some(value), Scalar::Int(width)) => return Some(Expression::number(width, value as i64)),
            (_, Some(_), Scalar::Pointer) => return leaf(Form::Number(0)),
            (Operand::Register(register), ..) if self.renewed.contains(&register) => return None,
            (Operand::Register(register), ..) => match self.body.registers[register].definition {
                Some(id) if self.contains(module.instructions[id].block) => Some(id),
                _ => return leaf(Form::Register(register)),
            },
            _ => None,
        };
        let mut express = |operand| self.express_within(operand, budget);
        match (self.variables.definition(self.function, operand)?, ty) {
            (&Operation::Load { pointer, .. }, _) => {
                let variable = self.variables.at(self.function, pointer)?;
                let place =
                    |id: InstructionId| (self.analysis.loops.position[module.instructions[id].block.index()], id);
                match self.only_assignment(variable) {
                    // Between two markers, a renewed variable could lose the value.
                    Some((store, value)) if place(store) < place(id?) && self.keeps_assigned_value(variable) => {
                        express(value)
                    }
                    None if self.assignments.contains_key(&variable) => None,
                    _ => leaf(Form::Variable(variable)).filter(|_| !self.is_renewed(variable)),
                }
            }
            (&Operation::Binary { op, left, right, .. }, Scalar::Int(width)) => {
                let (left, right) = (express(left)?, express(right)?);
                use BinaryOp::*;
                let cannot_fail = match op {
                    Shl | LShr | AShr => right.as_number().is_some_and(|it| (0..width.into()).contains(&it)),
                    UDiv | SDiv | URem | SRem => right.as_number().is_some_and(|it| it > 0),
                    _ => true,
                };
                cannot_fail.then(|| Expression::binary(op, left, right))
            }
            (
                &Operation::Cast { op: op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt), value, .. },
                Scalar::Int(width),
            ) => Some(express(value)?.resize(op, width)),
            (&Operation::Cast { op: CastOp::Bitcast, value, .. }, Scalar::Pointer) => express(value),
            (&Operation::Compare { predicate, left, right, .. }, _) => {
                leaf(Form::Compare(predicate, Box::new([express(left)?, express(right)?])))
            }
            (Operation::GetElementPtr { element, base, indices, .. }, _) => {
                let (types, mut selected, mut address) = (&module.types, *element, express(*base)?);
                let width = types.pointer_width();
                for (position, &index) in indices.iter().enumerate() {
                    let index = express(index)?;
                    match types[selected] {
                        _ if position == 0 => {}
                        Type::Array { element, .. } => selected = element,
                        Type::Struct { .. } => {
                            let offset;
                            (selected, offset) = types.member(selected, index.as_number()? as u64);
                            address = address.advance(Expression::number(width, offset as i64));
                            continue;
                        }
                        _ => return None,
                    }
                    let size = Expression::number(width, types.allocation_size(selected) as i64);
                    address =
                        address.advance(Expression::binary(BinaryOp::Mul, index.resize(CastOp::SExt, width), size));
                }
                Some(address)
            }
            _ => None,
        }
    }

    /// Whether the variable's life, if it begins in the loop, begins only before its assignment.
    fn keeps_assigned_value(&self, variable: Variable) -> bool {
        let (Variable::Local(local), Some((store, _))) = (variable, self.only_assignment(variable)) else {
            return true;
        };
        !self.instructions().skip_while(|&id| id != store).any(|id| {
            self.analysis.markers.get(&id) == Some(&local) && is_start(self.variables.module, self.operation(id))
        })
    }
}
