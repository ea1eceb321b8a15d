//! `--ranges loops`: a set or copy as a loop over its bytes, under the bound.

use super::cells::Cells;
use crate::encode::obligations::CutReason;
use crate::encode::path::{Execution, Flow};
use crate::ilr::{Op, TermId};

pub(super) fn set_by_loop(
    run: &mut Execution,
    cells: &mut Cells,
    to: TermId,
    byte: TermId,
    length: TermId,
    valid: TermId,
) -> Flow {
    write_by_loop(run, cells, to, length, valid, |_, _, _| byte)
}

pub(super) fn copy_by_loop(
    run: &mut Execution,
    cells: &mut Cells,
    to: TermId,
    from: TermId,
    length: TermId,
    valid: TermId,
) -> Flow {
    write_by_loop(run, cells, to, length, valid, |run, cells, offset| {
        let byte = cells.read_cell(run, from, offset, 1, false);
        cells.cell(run.build, byte, 1)
    })
}

/// All bytes are read before any is written, so the ranges may overlap. An invalid range takes no iterations.
fn write_by_loop(
    run: &mut Execution,
    cells: &mut Cells,
    to: TermId,
    length: TermId,
    valid: TermId,
    mut byte: impl FnMut(&mut Execution, &mut Cells, u64) -> TermId,
) -> Flow {
    let (bound, longest) = (run.task.unwind, run.build.bounds(length).1);
    if longest > bound.into() {
        let too_long = run.build.against(Op::Ugt, length, bound.into());
        let exceeds = run.build.and(valid, too_long);
        run.branch_off(exceeds, |taken| taken.cut(CutReason::Range { bound }))?;
    }
    let mut bytes = Vec::new();
    while (bytes.len() as u64) < longest.min(bound.into()) && !run.build.is_interrupted() {
        bytes.push(byte(run, cells, bytes.len() as u64));
    }
    for (cell, offset) in bytes.into_iter().zip(0..) {
        let (place, before) = (run.build.advance(to, offset), run.path.memory);
        let after = run.build.with_parameter(Op::Store, 1, &[before, place, cell]);
        let goes_on = run.build.against(Op::Ugt, length, offset);
        run.path.memory = run.build.select(goes_on, after, before);
    }
    Ok(())
}
