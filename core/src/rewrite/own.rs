//! The user's own rules. Each is proved at the very widths of a match before it may fire there.

use super::RuleSet;
use super::language::{Declaration, Rule, Widths, parse_rules};
use crate::arrange::Arranged;
use crate::host::Host;
use crate::ilr::{TermId, Terms};
use crate::ir::ParseError;
use itertools::Itertools;

/// Of the user's rules that name no other.
pub const OWN_GROUP: &str = "own";
const MAX_RULES: usize = 500;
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

/// Reads rules that are to join `built_in`, so a `--rules` list must be able to tell all names apart.
pub(crate) fn parse_own_rules(text: &str, built_in: &RuleSet) -> Result<Vec<Declaration>, ParseError> {
    let own = parse_rules(text, OWN_GROUP)?;
    for (place, Declaration { name, name_span, group, .. }) in own.iter().enumerate() {
        let built_in = || built_in.ids().map(|rule| built_in.definition(rule));
        let is_group =
            |name: &str| built_in().any(|rule| rule.group() == name) || own.iter().any(|rule| rule.group == name);
        let is_reserved = |name: &str| ["all", "none"].contains(&name);
        let message = if place == MAX_RULES {
            format!("there can be at most {MAX_RULES} rules of your own")
        } else if own[..place].iter().any(|earlier| earlier.name == *name) {
            format!("there is already a rule `{name}` above")
        } else if built_in().any(|rule| rule.name() == name) {
            format!("`{name}` is the name of a built-in rule; choose another")
        } else if is_reserved(name) || is_group(name) {
            format!("`{name}` is the name of a group; choose another")
        } else if is_reserved(group) || built_in().any(|rule| rule.name() == group) {
            format!("this rule's group cannot be called `{group}`: the name is taken")
        } else {
            continue;
        };
        return Err(ParseError::new(text, name_span.clone(), message));
    }
    Ok(own)
}
