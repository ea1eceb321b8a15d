//! `sin`, `exp` and their kin: the value for constants, and otherwise any that the model's bounds allow.

use crate::encode::inputs::Meaning;
use crate::encode::path::{Execution, Flow};
use crate::ilr::{Sort, TermId};
use crate::library::Transcendental;

pub(super) fn estimate(run: &mut Execution, function: Transcendental, x: TermId, y: TermId) -> Flow<TermId> {
    let width = run.build.width(x);
    let decode = |bits: u64| if width == 32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
    if let Some((x, y)) = run.build.known(x).zip(run.build.known(y)) {
        let value = Some(function.at(decode(x), decode(y))).filter(|it| !it.is_nan()).unwrap_or(f64::NAN);
        let bits = if width == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
        return Ok(run.build.number(width, bits));
    }
    if run.task.program.pair.is_some() {
        return run
            .unsupported(format!("`{function}` of a value that is not constant, in a function that is compared"));
    }
    Ok(run.variable(Meaning::Value(run.here.result_key(0)), Sort::bits(width), &function.to_string()))
}
