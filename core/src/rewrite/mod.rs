//! Named rewrite rules, and the engine that takes a term to its normal form with them.

mod coded;
mod definition;
mod engine;
mod index;
pub(crate) mod language;
mod library;
mod own;
mod registry;
mod rule_file;
#[cfg(test)]
mod tests;
mod timeline;
mod weakening;

pub(crate) use coded::Coded;
pub use definition::Kind;
pub(crate) use definition::{CodedRule, Definition};
pub(crate) use engine::{Firing, MAX_TERMS, Rewriter, Theory};
pub(crate) use own::Soundness;
pub(crate) use registry::{RuleId, RuleSet};
pub use rule_file::OWN_GROUP;
pub(crate) use rule_file::parse_own_rules;
pub(crate) use timeline::Timeline;
pub(crate) use weakening::{WEAKENINGS, Weakening, Weaker};
