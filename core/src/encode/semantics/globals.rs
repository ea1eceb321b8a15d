//! The objects that exist before the program starts, and their initial contents.

use super::cells::Cells;
use super::lanes::zero;
use super::objects::{add_object, global_object, zeroes};
use super::operands::Operands;
use super::pair_inputs::given_contents;
use super::unwritten;
use crate::encode::obligations::CutReason;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Scalar, Value};
use crate::ilr::{Node, Op, Sort, TermId};
use crate::inputs::Site;
use crate::ir::{ConstantId, ConstantKind, FunctionId, GlobalId, Operand};
use crate::memory::ObjectKind;
use std::ops::Range;

struct Initial {
    contents: TermId,
    unsupported_parts: Vec<(Range<u64>, String)>,
}

pub(super) fn make_globals(run: &mut Execution, operands: &mut Operands, cells: &mut Cells) {
    let (module, one) = (run.task.module, run.build.offset(1));
    for (index, function) in module.functions.iter().enumerate() {
        let id = FunctionId::new(index);
        add_object(run, ObjectKind::Function(id), function.name.clone(), Site::Function(id), one, Some(1));
    }
    let globals = || (0..).map(GlobalId).zip(&module.globals);
    for (id, global) in globals() {
        let (kind, size) = (ObjectKind::Global { constant: global.constant }, module.types.allocation_size(global.ty));
        let size = run.build.offset(size);
        let object = add_object(run, kind, global.name.clone(), Site::Global(id), size, Some(global.alignment));
        unwritten::create(run, object, true);
    }
    for (id, global) in globals() {
        let mut initial = Initial { contents: zeroes(run.build), unsupported_parts: Vec::new() };
        // What is wrong with an initialiser matters only to a path that touches the variable.
        let (outcome, faults) = run.aside(|run| match global.initialiser {
            Some(constant) => initialise(run, operands, cells, &mut initial, constant, 0),
            None => {
                initial.contents = given_contents(run, cells, Site::Global(id), &global.name);
                Ok(())
            }
        });
        let unsupported = match faults.cuts.into_iter().next().map(|cut| cut.reason) {
            Some(CutReason::Unsupported(construct)) => Some(construct),
            _ if outcome.is_ok() && faults.checks.iter().all(|it| run.build.decided(it.failure) == Some(false)) => None,
            _ => Some("an initialiser whose value is undefined".into()),
        };
        let unsupported =
            if global.initialiser.is_none() { run.task.program.external_obstacle(id) } else { unsupported };
        let object = global_object(run.task, id);
        let object = &mut run.build.objects()[object];
        (object.initial, object.unsupported) = (Some(initial.contents), unsupported);
        object.unsupported_parts = initial.unsupported_parts;
    }
}

/// The terms are deferred: a large table that is never read costs little.
fn initialise(
    run: &mut Execution,
    operands: &mut Operands,
    cells: &mut Cells,
    initial: &mut Initial,
    id: ConstantId,
    offset: u64,
) -> Flow {
    let (constants, types) = (&run.task.module.constants, &run.task.module.types);
    let ty = constants[id].ty;
    match &constants[id].kind {
        ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {}
        ConstantKind::Unsupported(construct) if types.unsupported_part(ty).is_none() => {
            initial.unsupported_parts.push((offset..offset + types.allocation_size(ty), construct.clone()));
        }
        ConstantKind::Bytes(bytes) => {
            for (&byte, at) in bytes.iter().zip(offset..) {
                let byte = run.build.number(8, byte.into());
                write_initial(run, &mut initial.contents, at, 1, byte);
            }
        }
        ConstantKind::Aggregate(members) if types.lane(ty) == ty => {
            for (&member, index) in members.iter().zip(0..) {
                initialise(run, operands, cells, initial, member, offset + types.member(ty, index).1)?;
            }
        }
        kind => {
            let value = match kind {
                ConstantKind::Aggregate(lanes) => {
                    lanes.iter().map(|&lane| initial_lane(run, operands, lane)).collect::<Flow<Value>>()?
                }
                _ => operands.operand(run, Operand::Constant(id), 0)?,
            };
            for (at, size, cell) in cells.split(run, ty, &value) {
                write_initial(run, &mut initial.contents, offset + at, size, cell);
            }
        }
    }
    Ok(())
}

fn initial_lane(run: &mut Execution, operands: &mut Operands, id: ConstantId) -> Flow<Scalar> {
    let constant = &run.task.module.constants[id];
    match constant.kind {
        ConstantKind::Undef | ConstantKind::Poison => Ok(zero(run, constant.ty)[0]),
        _ => operands.scalar(run, Operand::Constant(id), 0),
    }
}

fn write_initial(run: &mut Execution, contents: &mut TermId, offset: u64, size: u16, cell: TermId) {
    if run.build.rewriter.terms.small_value(cell) != Some(0) {
        let offset = run.build.offset(offset);
        *contents = run.build.deferred_node(Node::new(Op::Write, Sort::Contents, size, &[*contents, offset, cell]));
    }
}
