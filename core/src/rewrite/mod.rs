//! Named rewrite rules, and the engine that takes a term to its normal form with them.

mod coded;
mod engine;
mod index;
pub(crate) mod language;
mod library;
mod own;
mod registry;
#[cfg(test)]
mod tests;
mod timeline;
mod weakening;

pub(crate) use coded::Coded;
pub(crate) use engine::{Firing, MAX_TERMS, Rewriter, Theory};
pub use own::OWN_GROUP;
pub(crate) use own::{Soundness, parse_own_rules};
pub use registry::Kind;
pub(crate) use registry::{CodedRule, Definition, RuleId, RuleSet};
pub(crate) use timeline::Timeline;
pub(crate) use weakening::{WEAKENINGS, Weaker};
