//! Named rewrite rules, and the engine that takes a term to its normal form with them.

mod engine;
mod registry;

pub(crate) use engine::{Firing, Rewriter, Theory};
pub(crate) use registry::{CodedRule, Kind, RuleId, RuleSet};
