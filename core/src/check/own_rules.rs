//! What a report must say about the user's own rules.

use super::{Report, Warning};
use crate::rewrite::RuleSet;
use itertools::Itertools;

pub(super) fn account_for(rules: &RuleSet, report: &mut Report) {
    let warning = |kind: &str, message| Warning { kind: kind.into(), message, locations: Vec::new() };
    let forced = rules.forced().map(|rule| format!("`{}`", rule.name)).join(", ");
    if !forced.is_empty() {
        report.unsound = true;
        report.summary.insert_str(0, "UNSOUND: ");
        let message = format!("This verdict is unsound and may be wrong. Forced on without a proof: {forced}.");
        report.warnings.insert(0, warning("unsound", message));
    }
    report.warnings.extend(rules.refusals().map(|message| warning("rule-not-applied", message)));
}
