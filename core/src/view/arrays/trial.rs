//! One check, for comparing strategies.

use crate::check::{Error, Extent, Report, Run};
use crate::host::Host;
use crate::memory::Effect;
use crate::options::{Options, Target};
use crate::view::{Request, Session};
use serde::{Deserialize, Serialize};

/// It needs no check before it, and records nothing, so that its time is the command line's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TryStrategy {
    pub text: String,
    pub is_formula: bool,
    pub options: Options,
    /// Of IR that has no data layout.
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StrategyResult {
    pub report: Report,
    /// How often a read could neither pass nor take a store or a map of them, and became a choice.
    pub reads_left: u64,
}

impl Request for TryStrategy {
    type Answer = Result<StrategyResult, Error>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        let start = if self.is_formula { Run::of_formula } else { Run::new };
        let options = Options { target: self.target, ..self.options };
        Some(start(&self.text, &options, Extent { record: false, solve: true }, host).map(|run| {
            let rewriter = &run.encoding.rewriter;
            let open = rewriter.rules.ids().filter(|&rule| Effect::of(rule) == Some(Effect::Leaves));
            StrategyResult { reads_left: open.map(|rule| rewriter.counts[rule.index()]).sum(), report: run.report }
        }))
    }
}
