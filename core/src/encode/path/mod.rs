//! The state of a path, and the formula that all paths add to. Nothing here knows what an instruction means or which
//! comes next.

mod execution;
mod facts;
mod formula;
mod guards;
mod merge;
mod sides;
mod state;

pub(super) use execution::{Ended, Execution, Flow, Ledger};
pub(super) use formula::Formula;
pub(super) use state::{Path, Permit};
