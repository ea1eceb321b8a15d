//! Named rewrite rules, and the engine that takes a term to its normal form with them.

mod coded;
mod engine;
mod index;
pub(crate) mod language;
mod library;
mod registry;
#[cfg(test)]
mod tests;

pub(crate) use engine::{Firing, Rewriter, Theory};
pub(crate) use registry::{CodedRule, Definition, Kind, RuleId, RuleSet};
