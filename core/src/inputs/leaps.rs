//! Where a run of a proof's program leaps from the start of a loop to a state of the solver's choosing.

use super::Site;
use crate::ir::RegisterId;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(crate) struct Leaps {
    /// By the call that leaps, in the order in which they apply.
    pub patches: FxHashMap<Site, Vec<Patch>>,
    /// The one from which the run is shown.
    pub shown: Option<Site>,
}

/// An object goes by the site that made it.
#[derive(Clone, Debug)]
pub(crate) enum Patch {
    Local(RegisterId, Content),
    Cell {
        object: Site,
        offset: u64,
        size: u16,
        content: Content,
    },
    /// Zeros, but for these bytes.
    Bytes {
        object: Site,
        span: Range<u64>,
        bytes: Vec<(u64, u8)>,
    },
    Free(Site),
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Bits(BigUint),
    /// With no object, the offset is an address.
    Pointer(Option<Site>, u64),
}
