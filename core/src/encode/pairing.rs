//! What is known of a pair as its two functions are encoded, one after the other.

use crate::ilr::TermId;
use crate::ir::InstructionId;
use crate::memory::ObjectId;
use std::ops::Range;

pub(crate) const LOOSE_UNDEF: &str =
    "a value made from `undef`, which may differ at each use; use `poison` or `freeze`";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Side {
    /// In start-up code, and wherever there is no pair.
    #[default]
    Neither,
    First,
    Second,
}

#[derive(Default)]
pub(crate) struct Pairing {
    pub(super) side: Side,
    /// The conditions under which the first function fails a check. Any input for which it does is left out.
    pub(super) excuses: Option<TermId>,
    pub(super) draws: Vec<Draw>,
    /// The variables that stand for choices of the first function. A counterexample must hold for all their values.
    pub choices: Vec<TermId>,
    /// Those of the second, and its results: what a choice is likely to have to match.
    pub hints: Vec<TermId>,
    /// The inputs of the second function, each with the term that says whether it is one that the first has read.
    pub copies: Vec<(TermId, TermId)>,
    /// The input that lets allocation fail at all.
    pub memory_is_tight: Option<TermId>,
    /// Of the pointer arguments in their blocks.
    pub offsets: Vec<TermId>,
    /// The offset at which memory is compared. It stands for all.
    pub witness: Option<TermId>,
    /// Those that the first function made, whose addresses are choices too.
    pub first_objects: Option<Range<ObjectId>>,
    /// Where the first function has more choice than its variables give it.
    pub loose_undef: Option<InstructionId>,
    /// The first function may make a NaN whose bits matter, and this world gives it no choice of them.
    pub lacks_nan_choices: bool,
}

/// One input that a function reads as it runs.
pub(super) struct Draw {
    pub source: String,
    pub side: Side,
    pub guard: TermId,
    pub value: TermId,
    /// How many came before it from that source, on this side.
    pub ordinal: TermId,
}
