//! What the rounds of each loop may change, for a proof by induction.
//!
//! Nothing here is trusted. The encoder makes a frame arbitrary, compares the state after each round with the one before,
//! and says what the frame lacks. A proof counts only once that is nothing.

use crate::ir::RegisterId;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Tells places in the program apart by the calls that lead to them, and is the same in each encoding. If two share one,
/// more is made arbitrary than need be.
pub(crate) type Lineage = u64;

/// By the number of a loop, and the lineage of the call that it runs in.
pub(crate) type Frames = BTreeMap<(u32, Lineage), Frame>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    /// The variables that need no memory.
    pub locals: BTreeMap<RegisterId, Pointees>,
    pub objects: BTreeMap<Lineage, Written>,
    /// The blocks that may be freed.
    pub freed: BTreeSet<Lineage>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Written {
    /// By offset and size, the scalars that are stored at a constant place.
    pub cells: BTreeMap<(u64, u16), Pointees>,
    /// Holds all other writes.
    pub span: Option<Range<u64>>,
}

/// What a pointer may point into, each with whether its offset may be other than zero. A number has none.
pub(crate) type Pointees = BTreeMap<Pointee, bool>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pointee {
    Nothing,
    Input,
    Object(Lineage),
}
