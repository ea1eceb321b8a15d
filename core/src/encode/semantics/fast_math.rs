//! `nnan`, `ninf` and `nsz`, which apply to each operand and to the result.

use super::choices::choice;
use super::formats::Format;
use super::lanes::lanes;
use super::poison::spoil;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Value, leaf_types};
use crate::ilr::Op;
use crate::inputs::Choice;
use crate::ir::{FastMath, Type, TypeId};
use crate::options::CheckKind;

/// Masks of `llvm.is.fpclass`.
const NANS: u64 = 3;
const INFINITIES: u64 = 516;
const ZEROS: u64 = 96;

/// `position` is as for `Choice::ZeroSign`.
#[inline]
pub(super) fn loosen(run: &mut Execution, flags: FastMath, ty: TypeId, value: Value, position: usize) -> Flow<Value> {
    if flags == FastMath::default() { Ok(value) } else { apply(run, flags, ty, value, position) }
}

fn apply(run: &mut Execution, flags: FastMath, ty: TypeId, value: Value, position: usize) -> Flow<Value> {
    let leaves = leaf_types(&run.task.module.types, ty);
    lanes(run, value.len(), |run, lane| {
        let (mut leaf, bits) = (value[lane], value[lane].term);
        if !matches!(run.task.module.types[leaves[lane]], Type::Float(_)) {
            return Ok(leaf);
        }
        let format = Format::of(run, leaves[lane])?;
        if flags.nsz {
            let (flips, is_zero) =
                (choice(run, Choice::ZeroSign(position), lane), format.is_in_classes(run.build, bits, ZEROS));
            let (flips, negated) =
                (run.build.and(flips, is_zero), run.build.against(Op::Xor, bits, 1 << (format.width - 1)));
            leaf.term = run.build.select(flips, negated, bits);
        }
        let excluded = u64::from(flags.nnan) * NANS + u64::from(flags.ninf) * INFINITIES;
        spoil(run, &mut leaf, CheckKind::Poison, |run| format.is_in_classes(run.build, bits, excluded))?;
        Ok(leaf)
    })
}
