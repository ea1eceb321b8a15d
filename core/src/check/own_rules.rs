//! What a report must say about the user's own rules.

use super::Report;
use super::reason::Caveat;
use crate::rewrite::RuleSet;

pub(super) fn account_for(rules: &RuleSet, report: &mut Report) {
    let forced: Vec<&str> = rules.forced().map(|rule| &*rule.name).collect();
    if !forced.is_empty() {
        report.unsound = true;
        report.summary.insert_str(0, "UNSOUND: ");
        report.warnings.insert(0, Caveat::RulesForced(&forced).at(Vec::new()));
    }
    report.warnings.extend(rules.refusals().map(|why| Caveat::RuleHeldBack(&why).at(Vec::new())));
}
