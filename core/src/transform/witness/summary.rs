//! What any number of skipped iterations of a loop may have done.

use super::effects::{Obstacle, UNKNOWN_TARGET, Write};
use super::expression::{Expression, Extended, Form, Scalar, wrap};
use super::iteration::Iteration;
use super::subscripts;
use super::variables::Variable;
use crate::ir::{BlockId, CastOp, InstructionId, Operand, Operation, Type};
use crate::options::{CheckKind, Checks};
use std::collections::BTreeMap;

/// Greater steps and strides are not followed, which keeps the arithmetic on them in range.
const LONGEST_STEP: u64 = 1 << 30;

pub(super) struct Summary {
    pub iterator: Iterator,
    /// The variables that move by a constant in each iteration, the iterator among them. A pointer's step is in bytes.
    pub steps: BTreeMap<Variable, i64>,
    /// The other variables that the loop assigns; for a flag, the only value that it assigns.
    pub assigned: BTreeMap<Variable, Option<Expression>>,
    /// Each has this truth value in every iteration that goes round.
    pub guards: Vec<(Expression, bool)>,
    pub footprints: Vec<Footprint>,
}

/// The counter that the witness index is compared with.
pub(super) struct Iterator {
    pub variable: Variable,
    pub width: u32,
    pub step: i64,
    pub signed: bool,
    /// The loop works on the cell at the iterator plus this.
    pub offset: i64,
}

#[derive(PartialEq)]
pub(super) enum Footprint {
    /// `size` bytes at an address that moves by `stride` in each iteration.
    Cells { address: Expression, size: u64, stride: i64, extended: Vec<Extended> },
    /// Anywhere in the object that this points into.
    Object(Expression),
}

impl Summary {
    pub fn of(iteration: &Iteration, checks: Checks) -> Result<Self, Obstacle> {
        let carried = || iteration.assignments.keys().copied().filter(|&it| !iteration.is_renewed(it));
        let steps: BTreeMap<_, _> = carried().filter_map(|it| Some((it, step(iteration, it)?))).collect();
        let known = Known { iteration, steps: &steps };
        let guards = known.guards();
        let iterator = known.iterator(&guards).ok_or("has no integer that moves by a constant in every iteration")?;
        if !known.indexes_an_array() {
            return Err("indexes no array".into());
        }
        let mut footprints = Vec::new();
        for (id, write) in &iteration.other_writes {
            footprints.extend(known.footprint(*id, write, checks)?.filter(|it| !footprints.contains(it)));
        }
        let assigned: BTreeMap<_, _> =
            carried().filter(|it| !steps.contains_key(it)).map(|it| (it, flag_value(iteration, it))).collect();
        Ok(Self { iterator, steps, assigned, guards, footprints })
    }
}

fn step(iteration: &Iteration, variable: Variable) -> Option<i64> {
    let next = iteration.express(iteration.only_assignment(variable)?.1)?;
    let loses_bits = next.ty != Scalar::Pointer && next.any(&|part| part.width() < next.width());
    let step = wrap(next.distance_from(variable)?, next.width());
    (!loses_bits && next.width() > 1 && (1..=LONGEST_STEP).contains(&step.unsigned_abs())).then_some(step)
}

fn flag_value(iteration: &Iteration, variable: Variable) -> Option<Expression> {
    let mut values = iteration.assignments[&variable].iter().map(|&id| match *iteration.operation(id) {
        Operation::Store { value, .. } => iteration.express(value).filter(|it| it.as_number().is_some()),
        _ => None,
    });
    let first = values.next()?;
    if values.all(|value| value == first) { first } else { None }
}

/// What can be told about an iteration without running those before it.
struct Known<'a> {
    iteration: &'a Iteration<'a>,
    steps: &'a BTreeMap<Variable, i64>,
}

impl Known<'_> {
    fn express(&self, operand: Operand) -> Option<Expression> {
        let unknown = |it: Variable| self.iteration.assignments.contains_key(&it) && !self.steps.contains_key(&it);
        let expression = self.iteration.express(operand)?;
        (!expression.any(&|part| matches!(part.form, Form::Variable(it) if unknown(it)))).then_some(expression)
    }

    fn branch(&self, block: BlockId) -> Option<(Operand, BlockId, BlockId)> {
        match *self.iteration.operation(self.iteration.body.blocks[block].terminator()) {
            Operation::Branch { condition, then, otherwise } if then != otherwise => Some((condition, then, otherwise)),
            _ => None,
        }
    }

    fn guards(&self) -> Vec<(Expression, bool)> {
        let iteration = self.iteration;
        let mut conditions = Vec::new();
        for &block in &iteration.spine {
            let Some((condition, then, otherwise)) = self.branch(block) else { continue };
            if iteration.contains(then) != iteration.contains(otherwise) {
                conditions.push((condition, iteration.contains(then)));
                self.split_short_circuit(block, condition, iteration.contains(then), &mut conditions);
            }
        }
        conditions.into_iter().filter_map(|(condition, truth)| Some((self.express(condition)?, truth))).collect()
    }

    /// `a && b` is a phi that only one edge can make true, so the branches that lead to that edge were taken too.
    fn split_short_circuit(&self, join: BlockId, phi: Operand, truth: bool, conditions: &mut Vec<(Operand, bool)>) {
        let Iteration { variables, body, function, .. } = *self.iteration;
        let Operand::Register(register) = phi else { return };
        let in_join =
            body.registers[register].definition.is_some_and(|id| variables.module.instructions[id].block == join);
        let Some(Operation::Phi(incoming)) = variables.definition(function, phi).filter(|_| in_join) else { return };
        let possible = incoming.iter().filter(|it| variables.module.literal(it.0) != Some(u64::from(!truth)));
        let [&(value, mut block)] = possible.collect::<Vec<_>>()[..] else { return };
        conditions.push((value, truth));
        while !self.iteration.spine.contains(&block) && self.iteration.contains(block) {
            let [&(from, ..)] = body.edges.iter().filter(|edge| edge.1 == block).collect::<Vec<_>>()[..] else {
                return;
            };
            conditions.extend(self.branch(from).map(|(condition, then, _)| (condition, then == block)));
            block = from;
        }
    }

    /// Any counter would be sound, read either way and with any offset; these choices make for the fewest alarms.
    fn iterator(&self, guards: &[(Expression, bool)]) -> Option<Iterator> {
        let iteration = self.iteration;
        let integers = self.steps.iter().filter_map(|(&variable, &step)| {
            match iteration.scalar(iteration.variables.type_of(iteration.function, variable))? {
                Scalar::Int(width) => Some((variable, width, step)),
                Scalar::Pointer => None,
            }
        });
        let (variable, width, step) =
            integers.min_by_key(|&(variable, ..)| !guards.iter().any(|(guard, _)| guard.mentions(variable)))?;

        let update = iteration.variables.definition(iteration.function, iteration.only_assignment(variable)?.1);
        let sign_extended = |part: &Expression| matches!(&part.form, Form::Cast(CastOp::SExt, it) if it.form == Form::Variable(variable));
        let signed = matches!(update, Some(Operation::Binary { flags, .. }) if flags.nsw)
            || guards.iter().any(|(guard, _)| guard.any(&sign_extended));

        let written = iteration.other_writes.iter().map(|&(id, _)| id);
        let mut indices = written.chain(iteration.instructions()).flat_map(|id| self.indices(id));
        let offset = indices.find_map(|index| self.express(index)?.distance_from(variable));
        Some(Iterator { variable, width, step, signed, offset: offset.map_or(0, |it| wrap(it, width)) })
    }

    fn indices(&self, id: InstructionId) -> Vec<Operand> {
        subscripts::accessed_by(self.iteration.variables, id)
    }

    /// A call that is given a pointer or a counter may index one.
    fn indexes_an_array(&self) -> bool {
        let Iteration { variables, function, .. } = *self.iteration;
        let is_pointer = |&it: &Variable| variables.module.types[variables.type_of(function, it)] == Type::Pointer;
        self.steps.keys().any(is_pointer)
            || self.iteration.instructions().any(|id| match self.iteration.operation(id) {
                Operation::GetElementPtr { indices, .. } => indices.iter().any(|it| matches!(it, Operand::Register(_))),
                Operation::Call(call) => variables.module.direct_callee(call.callee).is_some_and(|callee| {
                    variables.module.functions[callee].instructions().any(|id| !self.indices(id).is_empty())
                }),
                _ => false,
            })
    }

    /// `None` if nothing outlasts the iteration.
    fn footprint(&self, id: InstructionId, write: &Write, checks: Checks) -> Result<Option<Footprint>, Obstacle> {
        let (pointer, size) = match *write {
            Write::Memory { pointer, size } => (pointer, size),
            Write::GlobalObject(global) => {
                return Ok(Some(Footprint::Object(Expression { ty: Scalar::Pointer, form: Form::Global(global) })));
            }
            Write::Variable(_) | Write::Seal(_) => unreachable!("these are kept apart"),
        };
        let root = self.iteration.variables.root(self.iteration.function, pointer);
        if matches!(root, Operand::Register(local) if self.iteration.renewed.contains(&local)) {
            return Ok(None);
        }
        let row = self.row(id, pointer).filter(|_| checks.contains(CheckKind::InvalidAccess));
        let cells = size.and_then(|size| {
            let row = row.filter(|&(_, _, element)| size <= element);
            self.cells(pointer, size).or_else(|| row.and_then(|(start, size, _)| self.cells(start, size)))
        });
        Ok(Some(cells.or_else(|| self.express(root).map(Footprint::Object)).ok_or(UNKNOWN_TARGET)?))
    }

    fn cells(&self, pointer: Operand, size: u64) -> Option<Footprint> {
        let (address, mut extended) = (self.express(pointer)?, Vec::new());
        let stride = address.slope(&|variable| self.steps.get(&variable).copied().unwrap_or(0), &mut extended)?;
        let slopes = extended.iter().map(|it| it.slope).chain([stride]);
        let moderate = slopes.map(i64::unsigned_abs).chain([size]).all(|it| it <= LONGEST_STEP);
        moderate.then_some(Footprint::Cells { address, size, stride, extended })
    }

    /// The array that a checked subscript keeps a store within: its address, its size and its elements' size.
    fn row(&self, store: InstructionId, pointer: Operand) -> Option<(Operand, u64, u64)> {
        let Iteration { variables, function, analysis, .. } = *self.iteration;
        let types = &variables.module.types;
        let Operation::GetElementPtr { element: row, base, indices, .. } = variables.definition(function, pointer)?
        else {
            return None;
        };
        let (&[first, index], &Type::Array { length, element }) = (&indices[..], &types[*row]) else { return None };
        let checked = analysis.subscripts.get(&store)?.iter().any(|it| it.index == index && it.length == length);
        (checked && variables.module.literal(first) == Some(0))
            .then(|| (*base, types.allocation_size(*row), types.allocation_size(element)))
    }
}
