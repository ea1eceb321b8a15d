//! What a search in the laboratory offers, and how much work it may do.

use crate::host::Host;
use crate::rewrite::language::Draft;
use crate::rules::prove::Proof;
use serde::{Deserialize, Serialize};
use std::cell::Cell;

/// A rule to take the place of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Offer {
    /// The sides and the conditions, laid out as the other's were.
    pub body: String,
    /// The same on one line.
    pub text: String,
    /// What was added to the conditions, if anything.
    pub condition: String,
    /// It is about more than constants and widths, so it holds only where the ranges of the terms show it.
    pub needs_ranges: bool,
    /// For a repair: of the sampled cases in which the sides agree, how many in a hundred meet the condition.
    pub share: Option<u32>,
    pub proof: Proof,
}

impl Offer {
    pub(super) fn new(draft: &Draft, proof: Proof) -> Self {
        let (body, text) = (draft.body().into(), draft.on_one_line());
        Self { body, text, condition: String::new(), needs_ranges: false, share: None, proof }
    }

    /// What its reader should know besides the proof, in sentences.
    pub fn remarks(&self) -> String {
        let share = self.share.map(|share| match share {
            0 => "under 1% of".into(),
            100 => "all".into(),
            _ => format!("{share}% of"),
        });
        let share = share.map(|share| format!("It admits {share} the sampled cases in which the sides agree."));
        let ranges = "The rule then fires only where the ranges of the terms show that the condition holds.";
        Vec::from_iter(share.into_iter().chain(self.needs_ranges.then(|| ranges.into()))).join(" ")
    }
}

/// Stops a search after so many polls, which is the same on every machine.
pub(crate) struct Allowance<'h> {
    host: &'h dyn Host,
    polls: Cell<u64>,
}

impl<'h> Allowance<'h> {
    pub fn new(host: &'h dyn Host, polls: u64) -> Self {
        Self { host, polls: Cell::new(polls) }
    }
}

impl Host for Allowance<'_> {
    fn now_ms(&self) -> f64 {
        self.host.now_ms()
    }

    fn should_stop(&self) -> bool {
        self.polls.replace(self.polls.get().saturating_sub(1)) == 0 || self.host.should_stop()
    }
}
