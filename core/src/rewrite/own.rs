//! The user's own rules. Each is proved at the very widths of a match before it may fire there.

use super::language::{Declaration, Rule, Widths};
use crate::arrange::Arranged;
use crate::host::Host;
use crate::ilr::{TermId, Terms};
use itertools::Itertools;

/// For one rule. One that keeps making wider terms would otherwise ask for ever larger proofs.
const MAX_PROOFS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Soundness {
    Proved,
    Refuted,
    Unfinished,
}

/// The prover, which needs the solver and so comes later in the pipeline.
pub(crate) type Judge = fn(&Rule, Widths, &dyn Host) -> Soundness;

pub(super) struct OwnRule {
    pub declaration: Declaration,
    /// A forced rule has none, and fires wherever it matches.
    pub judge: Option<Judge>,
    pub judged: Vec<(Widths, Soundness)>,
}

impl OwnRule {
    pub fn apply(&mut self, terms: &mut Terms, term: TermId, host: &dyn Host) -> Option<TermId> {
        let bindings = self.declaration.rule.match_term(terms, term)?;
        self.may_fire(bindings.widths, host).then(|| bindings.build(terms, &self.declaration.rule.right))
    }

    fn may_fire(&mut self, widths: Widths, host: &dyn Host) -> bool {
        let (Some(judge), rule) = (self.judge, &self.declaration.rule) else { return true };
        let widths = rule.plan.as_bit_vectors(widths);
        if self.judged.len() < MAX_PROOFS && self.judged.iter().all(|judged| judged.0 != widths) {
            self.judged.push((widths, judge(rule, widths, host)));
        }
        self.judged.contains(&(widths, Soundness::Proved))
    }

    /// Where it matched but was held back, a sentence for each reason.
    pub fn refusals(&self) -> impl Iterator<Item = String> {
        let reasons = [(Soundness::Refuted, "it is wrong there"), (Soundness::Unfinished, "its proof did not finish")];
        reasons.into_iter().filter_map(|(soundness, reason)| {
            let Declaration { name, rule, .. } = &self.declaration;
            let refused = self.judged.iter().filter(|judged| judged.1 == soundness);
            let widths = refused.map(|judged| rule.plan.widest(&judged.0)).arranged().dedup().join(", ");
            (!widths.is_empty()).then(|| format!("Your rule `{name}` was not applied at width {widths}: {reason}."))
        })
    }
}
