//! The check `pointer-arithmetic`: a pointer stays in its object, and is only measured against others in it.

use super::promises::strays;
use crate::encode::path::{Execution, Flow};
use crate::ilr::{Op, TermId};
use crate::ir::Flags;
use crate::memory::ObjectId;
use crate::options::CheckKind;

/// False if the check does not apply here. Nobody knows the object of a pointer that is an input.
fn applies(run: &mut Execution, pointers: &[TermId]) -> Flow<bool> {
    if !run.task.is_on(CheckKind::PointerArithmetic)
        || run.here.function().library
        || run.here.instruction().instrumentation
    {
        return Ok(false);
    }
    for &pointer in pointers {
        let is_input = run.build.points_to_any(pointer, |_, id| id == ObjectId::INPUT);
        run.unsupported_if(is_input, "arithmetic on a pointer that is an input; write a harness")?;
    }
    Ok(true)
}

/// The steps are as for `strays`.
pub(super) fn check_move(run: &mut Execution, base: TermId, steps: &[(TermId, u64)]) -> Flow {
    if !applies(run, &[base])? {
        return Ok(());
    }
    let leaves = strays(run.build, base, steps, Flags { inbounds: true, nsw: true, ..Flags::default() });
    run.check(CheckKind::PointerArithmetic, leaves)
}

/// For two pointers that are subtracted or ordered.
pub(super) fn check_related(run: &mut Execution, pointers: [TermId; 2]) -> Flow {
    if !applies(run, &pointers)? {
        return Ok(());
    }
    let are_related = run.build.op(Op::SameObject, &pointers);
    let fails = run.build.not(are_related);
    run.check(CheckKind::PointerArithmetic, fails)
}
