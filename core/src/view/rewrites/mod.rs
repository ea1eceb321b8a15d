//! The rewrite laboratory: the rules and their firings in a check, and rules and terms that the user writes.

mod discovery;
mod drawing;
mod fragments;
mod history;
mod steps;
mod writing;

pub use discovery::*;
pub use drawing::DrawStep;
pub use fragments::Fragment;
pub use steps::*;
pub use writing::*;

use super::{Request, Session, Visitor};
use crate::check::{Error, Report};
use crate::host::Host;
use crate::options::{Options, Target};
use crate::rewrite::RuleId;
use crate::rules::{Entry, by_group};
use serde::{Deserialize, Serialize};

pub(super) fn each_request(visitor: &mut impl Visitor) {
    visitor.visit::<RuleCounts>();
    visitor.visit::<Sizes>();
    visitor.visit::<LogRows>();
    visitor.visit::<ShowStep>();
    visitor.visit::<DrawStep>();
    visitor.visit::<Derive>();
}

pub(super) fn each_further_request(visitor: &mut impl Visitor) {
    visitor.visit::<Trial>();
    visitor.visit::<ProveRules>();
    visitor.visit::<Improve>();
    visitor.visit::<RuleAsPair>();
    visitor.visit::<PairAsRule>();
    visitor.visit::<Discover>();
    visitor.visit::<Scratch>();
}

/// Every rule of the check, group by group, with how often it fired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleCounts;

impl Request for RuleCounts {
    type Answer = Vec<(Entry, u64)>;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Self::Answer> {
        let rewriter = &session.checked()?.encoding().rewriter;
        let counted = |rule: RuleId| (Entry::of(&rewriter.rules, rule), rewriter.counts[rule.index()]);
        Some(by_group(&rewriter.rules).into_iter().map(counted).collect())
    }
}

/// A check of which only the report is kept, to compare one set of rules with another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub ir: String,
    /// `ir` is an SMT-LIB script instead.
    pub is_formula: bool,
    pub options: Options,
    /// Of IR that has no data layout.
    pub target: Target,
}

impl Request for Trial {
    type Answer = Result<Report, Error>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        let check = if self.is_formula { crate::check_formula } else { crate::check };
        Some(check(&self.ir, &Options { target: self.target, ..self.options }, host))
    }
}
