//! What encoding one step of a proof by induction leaves behind, besides its obligations.

use crate::analysis::Frames;
use crate::ilr::TermId;
use crate::inputs::Site;
use crate::ir::RegisterId;
use crate::memory::ObjectId;
use std::ops::Range;

/// Each list is in the order of encoding.
#[derive(Default)]
pub(crate) struct Trail {
    /// The program's frames, if they have had to grow. The encoding then proves nothing.
    pub grown: Option<Frames>,
    pub sightings: Vec<Sighting>,
    pub leaps: Vec<Leap>,
    pub quantifiers: Vec<Quantifier>,
    /// The subscripts in the user's code, as 64 bits.
    pub indices: Vec<TermId>,
}

/// How many checks and cuts come before a place.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mark {
    pub checks: usize,
    pub cuts: usize,
}

/// A path has come to the head of a loop, or past its invariants.
#[derive(Clone)]
pub(crate) struct Sighting {
    pub number: u32,
    pub step: u32,
    /// `None` at the head.
    pub values: Option<Vec<TermId>>,
    pub is_supposed: bool,
    pub guard: TermId,
    pub mark: Mark,
}

/// A loop's frame has been made arbitrary.
pub(crate) struct Leap {
    pub number: u32,
    pub site: Site,
    pub mark: Mark,
    pub changes: Vec<Change>,
}

pub(crate) enum Change {
    Local(RegisterId, Fresh),
    Cell {
        object: ObjectId,
        offset: u64,
        size: u16,
        value: Fresh,
    },
    /// The first byte of the contents is the first of the span.
    Bytes {
        object: ObjectId,
        span: Range<u64>,
        contents: TermId,
    },
    Freed {
        object: ObjectId,
        condition: TermId,
    },
}

#[derive(Clone)]
pub(crate) enum Fresh {
    Bits(TermId),
    /// The first whose condition holds, with its offset.
    Pointer(Vec<(TermId, ObjectId, TermId)>),
}

/// A quantifier whose body has been encoded for one arbitrary value.
#[derive(Clone)]
pub(crate) struct Quantifier {
    /// The variables after this one were made in the body.
    pub variable: TermId,
    /// Whether this value is a counterexample to `forall`, or a witness of `exists`.
    pub decides: TermId,
    /// The body has been run, and no check in it has failed.
    pub is_complete: TermId,
    /// Of `Trail::indices`, those in the body.
    pub indices: Range<usize>,
}
