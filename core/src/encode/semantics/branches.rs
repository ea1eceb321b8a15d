//! Branches: the condition under which each target is taken, and what a path brings there.

use super::objects::function_object;
use super::operands::Operands;
use crate::encode::path::{Ended, Execution, Flow};
use crate::encode::plan::phis;
use crate::ilr::{Op, TermId};
use crate::ir::{BlockId, Operand, Operation};
use crate::memory::ObjectId;
use crate::options::CheckKind;

/// Hands each part of the path to `jump`, so that none is left.
pub(super) fn branch<T>(
    run: &mut Execution,
    operands: &mut Operands,
    mut jump: impl FnMut(&mut Execution, BlockId),
) -> Flow<T> {
    let mut go = |run: &mut Execution, operands: &Operands, target| {
        pack_for(run, operands, target);
        jump(run, target);
    };
    let last = match &run.here.instruction().operation {
        &Operation::Jump(target) => target,
        &Operation::Branch { condition, then, otherwise } => {
            let condition = decisive_value(run, operands, condition)?;
            run.branch_off(condition, |taken| go(taken, operands, then))?;
            otherwise
        }
        Operation::Switch { value, default, cases } => {
            let value = decisive_value(run, operands, *value)?;
            for &(case, target) in cases {
                let case = operands.scalar(run, Operand::Constant(case), 0)?.term;
                let matches = run.build.op(Op::Eq, &[value, case]);
                run.branch_off(matches, |taken| go(taken, operands, target))?;
            }
            *default
        }
        Operation::IndirectBranch { address, targets } => {
            let (address, function) = (operands.defined(run, *address, 0)?, function_object(run.here.function));
            for &target in targets {
                let goes_there = run.build.is_at(address, function, u64::from(target.0) + 1);
                run.branch_off(goes_there, |taken| go(taken, operands, target))?;
            }
            return bad_target(run, address, "jump");
        }
        _ => unreachable!("only branches get here"),
    };
    go(run, operands, last);
    Err(Ended)
}

/// What the current branch depends on. The assertions that it decides count as reached.
fn decisive_value(run: &mut Execution, operands: &mut Operands, operand: Operand) -> Flow<TermId> {
    for &call in run.here.plan.assertions.get(&run.here.instruction().block).into_iter().flatten() {
        run.note_assertion(call, true);
    }
    let value = operands.defined(run, operand, 0)?;
    run.here.note_value(run.build, &[value.into()]);
    Ok(value)
}

/// Adds the values of the target's phis to the path's slots, and drops those that are dead there.
fn pack_for(run: &mut Execution, operands: &Operands, target: BlockId) {
    let from = run.here.instruction().block;
    for (phi, incoming) in phis(run.task.module, run.here.function(), target) {
        // Constants and fast-math flags wait for the target's scope, which their choices are keyed by.
        let value = match incoming.iter().find(|(_, source)| *source == from) {
            _ if run.task.module.instructions[phi].fast_math != Default::default() => None,
            Some(&(Operand::Register(register), _)) => operands.register(run, register),
            _ => None,
        };
        run.path.slots.push(value);
    }
    for dead in run.here.plan.live_in[target.index()].zeroes() {
        run.path.slots[dead] = None;
    }
}

pub(super) fn bad_target<T>(run: &mut Execution, pointer: TermId, action: &str) -> Flow<T> {
    let is_input = run.build.points_to(pointer, ObjectId::INPUT);
    run.unsupported_if(is_input, &format!("a {action} through a pointer that is an input; write a harness"))?;
    run.check(CheckKind::InvalidAccess, TermId::TRUE)?;
    run.unsupported(format!("a {action} through a bad pointer"))
}
