//! The checks `nan`, `float-overflow` and `float-division-by-zero`.

use super::formats::Format;
use super::poison::spoil;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::Scalar;
use crate::ilr::TermId;
use crate::options::CheckKind;

/// As masks of `llvm.is.fpclass`.
const NAN: u64 = 0x3;
const INFINITE: u64 = 0x204;
const ZERO: u64 = 0x60;

pub(super) fn check_divisor(run: &mut Execution, result: &mut Scalar, divisor: TermId, format: Format) -> Flow {
    spoil(run, result, CheckKind::FloatDivisionByZero, |run| format.is_in_classes(run.build, divisor, ZERO))
}

/// A NaN or an infinity is a fault where it is made, and not where it is passed on.
pub(super) fn check_result(
    run: &mut Execution,
    (result, to): (&mut Scalar, Format),
    (operands, from): (&[TermId], Format),
) -> Flow {
    let term = result.term;
    for (kind, made, excuse) in [(CheckKind::Nan, NAN, NAN), (CheckKind::FloatOverflow, INFINITE, NAN | INFINITE)] {
        spoil(run, result, kind, |run| {
            operands.iter().fold(to.is_in_classes(run.build, term, made), |fails, &operand| {
                let is_excused = from.is_in_classes(run.build, operand, excuse);
                run.build.select(is_excused, TermId::FALSE, fails)
            })
        })?;
    }
    Ok(())
}
