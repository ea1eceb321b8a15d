//! The calls that the witness index leaves in a program.

use super::cells::Cells;
use crate::encode::inputs::Meaning;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::Value;
use crate::ilr::{Op, Sort, TermId};
use crate::library::WitnessCall;

/// Rounding a length up to this keeps reads of forgotten cells from being split into bytes.
const GRAIN: u64 = 64;

pub(super) fn witness_call(run: &mut Execution, cells: &mut Cells, call: WitnessCall, arguments: &[Value]) -> Flow {
    let term = |index: usize| arguments[index][0].term;
    match call {
        WitnessCall::Assume => run.restrict(term(0))?,
        WitnessCall::Focus => match run.build.known(term(0)).and_then(|it| run.path.focus.get_mut(it as usize)) {
            Some(focus) => *focus = term(1),
            None => return run.unsupported("a witness index that does not exist"),
        },
        WitnessCall::Forget => forget(run, cells, term(0), term(1), term(2)),
    }
    Ok(())
}

fn forget(run: &mut Execution, cells: &mut Cells, start: TermId, length: TermId, is_exact: TermId) {
    let width = run.task.module.types.pointer_width();
    let valid = run.build.with_parameter(Op::ValidAccess, 1, &[run.path.heap, start, length]);
    let in_part = run.build.and(is_exact, valid);

    let targets = run.build.targets(start);
    let largest = targets.objects().filter_map(|id| Some(run.build.objects().get(id)?.largest)).max().unwrap_or(0);
    let whole = largest.checked_next_multiple_of(GRAIN).unwrap_or(u64::MAX).min(u64::MAX >> (64 - width));
    let [zero, whole] = [0, whole].map(|number| run.build.number(width, number));
    let offset = run.build.offset_of(start);
    let to_the_start = run.build.op(Op::Sub, &[zero, offset]);
    let moved = run.build.select(in_part, zero, to_the_start);
    let (start, length) = (run.build.op(Op::Advance, &[start, moved]), run.build.select(in_part, length, whole));

    // The bytes may have been pointers. As inputs they have no object, so an access through one is an alarm.
    let bytes = run.variable(Meaning::Bytes(run.here.site()), Sort::Contents, "forgotten");
    let bytes = run.build.op(Op::External, &[bytes]);
    cells.note_pointers();
    run.path.memory = run.build.op(Op::Paste, &[run.path.memory, start, bytes, length]);
    run.build.name(run.path.memory, || "mem".into());
}
