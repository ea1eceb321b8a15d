//! Where poison is made and where it is used, in either mode.

use super::arbitrary::input;
use super::lanes::zero;
use super::unwritten::require_written;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::Scalar;
use crate::ilr::TermId;
use crate::inputs::InputKey;
use crate::ir::TypeId;
use crate::memory::ObjectId;
use crate::options::{CheckKind, PoisonMode};

/// If the check is on, fails or poisons the result where `fault` holds, as the mode says.
pub(super) fn spoil(
    run: &mut Execution,
    result: &mut Scalar,
    kind: CheckKind,
    fault: impl FnOnce(&mut Execution) -> TermId,
) -> Flow {
    if !run.task.is_on(kind) {
        return Ok(());
    }
    let fault = fault(run);
    run.sensitivity().poison |= run.build.decided(fault) != Some(false);
    match run.task.program.poison {
        PoisonMode::Eager => run.check(kind, fault)?,
        PoisonMode::Deferred => result.poison = run.build.or(result.poison, fault),
    }
    Ok(())
}

/// `usual`, but where `fault` holds the check fails or makes poison, or if it is off the value is arbitrary.
pub(super) fn unless(
    run: &mut Execution,
    fault: TermId,
    kind: CheckKind,
    key: InputKey,
    ty: TypeId,
    usual: Scalar,
) -> Flow<Scalar> {
    let mut result = usual;
    if !run.task.is_fatal(kind) {
        let arbitrary = input(run, key, ty, ObjectId::NOWHERE, "arbitrary");
        result = Scalar { poison: usual.poison, ..run.build.choose(fault, arbitrary, usual) };
    }
    spoil(run, &mut result, kind, |_| fault)?;
    Ok(result)
}

/// An `undef`, or a `poison` if `is_poison`.
pub(super) fn undefined(run: &mut Execution, key: InputKey, ty: TypeId, is_poison: bool) -> Flow<Scalar> {
    if !is_poison {
        return Ok(input(run, key, ty, ObjectId::NOWHERE, "undef"));
    }
    let zero = zero(run, ty)[0];
    unless(run, TermId::TRUE, CheckKind::Poison, key, ty, zero)
}

pub(super) fn require_defined(run: &mut Execution, value: &[Scalar]) -> Flow {
    require_written(run, value)?;
    match run.build.derived(TermId::FALSE, value).poison {
        TermId::FALSE => Ok(()),
        poison => run.oblige(CheckKind::Poison, run.here.blame(), poison),
    }
}
