//! What the language reference leaves open about floats. The bits of a NaN that an operation makes are left to the solver
//! only if the program can see them.

use super::formats::Format;
use super::mishaps::mishap;
use crate::encode::inputs::Meaning;
use crate::encode::path::Execution;
use crate::ilr::{Op, Sort, TermId};
use crate::inputs::Choice;
use crate::library::Mishap;

pub(super) fn choice(run: &mut Execution, choice: Choice, lane: usize) -> TermId {
    let (width, name) = match choice {
        Choice::SecondZero => (1, "second_zero"),
        Choice::Nan => (4, "which_nan"),
        Choice::ZeroSign(_) => (1, "other_zero"),
    };
    run.variable(Meaning::Value(run.here.result_key(choice.leaf(lane))), Sort::bits(width), name)
}

/// The result of an operation on these floats.
pub(super) fn with_open_nan(
    run: &mut Execution,
    (result, to): (TermId, Format),
    (operands, from): (&[TermId], Format),
    lane: usize,
) -> TermId {
    run.sensitivity().makes_nans = true;
    let is_unusual = mishap(run, Mishap::NegativeNan);
    if is_unusual == TermId::FALSE {
        return result;
    }
    let (chosen, build) = (choice(run, Choice::Nan, lane), &mut *run.build);
    let [is_positive, may_signal, source] =
        [(0, 1), (1, 1), (2, 2)].map(|(low, width)| build.extract(chosen, low, width));
    let (mut payload, zeros) = (build.number(to.places, 0), build.number(to.places, 0));
    for (&operand, number) in operands.iter().zip(1..) {
        let fraction = build.extract(operand, 0, from.places);
        let padded = build.join(&[fraction, zeros]);
        let (own, is_source) = (build.extract(padded, from.places, to.places), build.against(Op::Eq, source, number));
        let is_number = from.is_number(build, operand);
        let own = build.select(is_number, zeros, own);
        payload = build.select(is_source, own, payload);
    }
    let (has_payload, quiet) =
        (build.against(Op::Ne, payload, 0), build.against(Op::Or, payload, 1 << (to.places - 1)));
    let is_unchanged = build.and(may_signal, has_payload);
    let exponent = build.extract(result, to.places, to.width - to.places - 1);
    let parts = [build.not(is_positive), exponent, build.select(is_unchanged, payload, quiet)];
    let (unusual, is_number) = (build.join(&parts), to.is_number(build, result));
    let nan = build.select(is_unusual, unusual, result);
    build.select(is_number, result, nan)
}
