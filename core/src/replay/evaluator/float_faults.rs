//! The checks `nan`, `float-overflow` and `float-division-by-zero`.

use crate::ir::BinaryOp;
use crate::options::CheckKind;
use crate::replay::float::Format;
use crate::replay::judge::Judge;
use crate::replay::outcome::Flow;
use crate::replay::value::Scalar;

pub(super) fn check_binary(
    judge: Judge,
    op: BinaryOp,
    format: Format,
    operands: [&Scalar; 2],
    result: &mut Scalar,
) -> Flow {
    let sign = match op {
        BinaryOp::FAdd => '+',
        BinaryOp::FSub => '-',
        BinaryOp::FMul => '*',
        BinaryOp::FDiv => '/',
        _ => '%',
    };
    let describe = || format!("{} {sign} {}", format.spell(&operands[0].bits), format.spell(&operands[1].bits));
    let values = operands.map(|it| format.decode(&it.bits));
    if matches!(op, BinaryOp::FDiv | BinaryOp::FRem) && values[1] == 0.0 {
        judge.spoil(result, CheckKind::FloatDivisionByZero, || format!("{} divides by zero", describe()))?;
    }
    check_result(judge, format, &values, result, &describe)
}

/// `describe` gives the operation, as the subject of a sentence.
pub(super) fn check_result(
    judge: Judge,
    format: Format,
    operands: &[f64],
    result: &mut Scalar,
    describe: &dyn Fn() -> String,
) -> Flow {
    let value = format.decode(&result.bits);
    if value.is_nan() && !operands.iter().any(|it| it.is_nan()) {
        judge.spoil(result, CheckKind::Nan, || format!("{} gives NaN, which is not a number", describe()))?;
    }
    if value.is_infinite() && operands.iter().all(|it| it.is_finite()) {
        judge.spoil(result, CheckKind::FloatOverflow, || format!("{} gives an infinity", describe()))?;
    }
    Ok(())
}
