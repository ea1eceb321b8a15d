//! Whether a rule is sound: at each width, both sides are equal for all values that meet its conditions.

mod claim;
#[cfg(test)]
mod tests;
mod widths;

pub(super) use claim::can_hold;
pub use claim::{Assignment, Counterexample};
pub(super) use widths::{instances as instances_at, instances_to_sample};

use crate::arrange::Arranged;
use crate::host::Host;
use crate::options::Options;
use crate::rewrite::language::{Rule, Widths, parse_term};
use crate::rewrite::{Coded, CodedRule, Definition, RuleSet, Soundness, parse_own_rules};
use claim::Claim;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use widths::{SMALL, USUAL, first_instances, instances, worth_trying};

/// How many clauses the solver may learn on one question. Unlike seconds, this gives one answer on every machine.
pub const EFFORT: u64 = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proof {
    /// Each is the width of the widest term on the left side.
    pub proved: Vec<u32>,
    pub refuted: Vec<u32>,
    pub unfinished: Vec<u32>,
    /// No case that was tried at these widths meets the conditions, so nothing is shown there.
    pub inapplicable: Vec<u32>,
    /// Whether a width counts as proved on only some choices of the narrower widths and bit positions.
    pub sampled: bool,
    pub counterexample: Option<Counterexample>,
}

#[derive(Debug)]
enum Finding {
    Holds,
    Fails(Box<Counterexample>),
    Unfinished,
}

impl Proof {
    /// There is no finding where the rule does not apply.
    fn note(&mut self, width: u32, choices: usize, finding: Option<Finding>) {
        match finding {
            None => self.inapplicable.push(width),
            Some(Finding::Holds) => {
                self.proved.push(width);
                self.sampled |= width > SMALL && choices > 1;
            }
            Some(Finding::Unfinished) => self.unfinished.push(width),
            Some(Finding::Fails(counterexample)) => {
                self.refuted.push(width);
                // A byte is the easiest to work through by hand.
                if self.counterexample.is_none() || width <= SMALL {
                    self.counterexample = Some(*counterexample);
                }
            }
        }
    }

    pub fn never_applies(&self) -> bool {
        self.proved.is_empty() && self.refuted.is_empty() && self.unfinished.is_empty()
    }

    /// As in "proved at widths 1-8; not finished at 32, 64".
    pub fn summary(&self) -> String {
        let parts = [("refuted", &self.refuted), ("proved", &self.proved), ("not finished", &self.unfinished)];
        let mut parts = parts.into_iter().filter(|part| !part.1.is_empty());
        let (first, widths) = parts.next().unwrap_or(("never applies in the cases tried,", &self.inapplicable));
        let rest = parts.map(|(what, widths)| format!("; {what} at {}", runs(widths))).join("");
        let caveat = if self.sampled { "; above 8, for some of the narrower widths and bit positions" } else { "" };
        format!("{first} at width{} {}{rest}{caveat}", if widths.len() == 1 { "" } else { "s" }, runs(widths))
    }
}

fn runs(widths: &[u32]) -> String {
    let run =
        |run: &[u32]| if let [first, _, .., last] = run { format!("{first}-{last}") } else { run.iter().join(", ") };
    widths.chunk_by(|width, next| width + 1 == *next).map(run).join(", ")
}

/// Proves a declared rule, or what a coded rule makes of its examples. `None` if there is neither.
/// With no `widths`, the rule's own numbers choose them.
pub(crate) fn prove(definition: Definition, widths: Option<&[u32]>, effort: u64, host: &dyn Host) -> Option<Proof> {
    match definition {
        Definition::Declared(declaration) => Some(prove_declared(&declaration.rule, widths, effort, host)),
        Definition::Coded(coded) if !coded.examples.is_empty() => {
            Some(prove_examples(coded, widths.unwrap_or(&USUAL), effort, host))
        }
        _ => None,
    }
}

fn prove_declared(rule: &Rule, widths: Option<&[u32]>, effort: u64, host: &dyn Host) -> Proof {
    let mut proof = Proof::default();
    widths_to_try(rule, widths).for_each(|width| prove_at(rule, width, effort, &mut proof, host));
    proof
}

/// For a guess, of which there are many. It ends at a counterexample, and once one width is proved it gives up sooner.
pub(super) fn prove_until_refuted(rule: &Rule, host: &dyn Host) -> Proof {
    const FEW_BITS: u32 = 16;
    let mut proof = Proof::default();
    for width in widths_to_try(rule, None) {
        let effort = match () {
            () if !proof.refuted.is_empty() => break,
            () if !proof.unfinished.is_empty() => EFFORT / 100,
            () if proof.proved.is_empty() || width * rule.variables.len() as u32 <= FEW_BITS => EFFORT,
            () if width > SMALL => EFFORT / 2,
            () => claim::EFFORT_BEFORE_TRYING,
        };
        prove_at(rule, width, effort, &mut proof, host);
    }
    proof
}

pub(super) fn widths_to_try(rule: &Rule, given: Option<&[u32]>) -> impl Iterator<Item = u32> {
    let mut widths = given.map_or_else(|| worth_trying(rule), |widths| widths.iter().copied().collect());
    widths.extend(rule.plan.fixed_numbers());
    widths.into_iter().filter(|&width| width > 0)
}

fn prove_at(rule: &Rule, width: u32, effort: u64, proof: &mut Proof, host: &dyn Host) {
    let Some(instances) = instances(rule, width) else { return proof.unfinished.push(width) };
    let finding = match decide_each(rule, &instances, Claim::of_rule, effort, host) {
        // Where the conditions cannot hold, any rule at all has no counterexample.
        Some(Finding::Holds) => decide_each(rule, &instances, Claim::that_it_never_applies, effort, host).and_then(
            |finding| match finding {
                Finding::Holds => None,
                Finding::Fails(_) => Some(Finding::Holds),
                Finding::Unfinished => Some(Finding::Unfinished),
            },
        ),
        finding => finding,
    };
    proof.note(width, instances.len(), finding);
}

fn prove_examples(coded: &Coded, widths: &[u32], effort: u64, host: &dyn Host) -> Proof {
    let examples: Vec<Rule> =
        coded.examples.iter().map(|text| parse_term(text, None).expect("it is built in")).collect();
    let mut proof = Proof::default();
    for width in widths.iter().copied().arranged().dedup() {
        let mut choices = 0;
        let claims = examples.iter().flat_map(|example| {
            let instances = instances(example, width).unwrap_or_default();
            choices = instances.len().max(choices);
            instances.into_iter().filter_map(move |widths| Claim::of_example(coded, example, widths))
        });
        let finding = first_doubt(claims.map(|claim| claim.decide(effort, host)));
        proof.note(width, choices, finding);
    }
    proof
}

fn decide_each(
    rule: &Rule,
    instances: &[Widths],
    claim: fn(&Rule, Widths) -> Claim,
    effort: u64,
    host: &dyn Host,
) -> Option<Finding> {
    first_doubt(instances.iter().map(|&widths| claim(rule, widths).decide(effort, host)))
}

/// `None` if there are no findings.
fn first_doubt(findings: impl Iterator<Item = Finding>) -> Option<Finding> {
    findings.take_while_inclusive(|finding| matches!(finding, Finding::Holds)).last()
}

fn judge(rule: &Rule, widths: Widths, host: &dyn Host) -> Soundness {
    match Claim::of_rule(rule, widths).decide(EFFORT, host) {
        Finding::Holds => Soundness::Proved,
        Finding::Fails(_) => Soundness::Refuted,
        Finding::Unfinished => Soundness::Unfinished,
    }
}

/// The rules that the options ask for. A user's rule that fails at a small width is an error unless it is forced.
pub(crate) fn rule_set(
    lowerings: impl IntoIterator<Item = CodedRule>,
    options: &Options,
    host: &dyn Host,
) -> Result<RuleSet, String> {
    let mut rules = RuleSet::new(lowerings);
    let own = parse_own_rules(&options.own_rules, &rules).map_err(|error| format!("in your rules, {error}"))?;
    if let Some(name) = options.force_rules.iter().find(|&name| own.iter().all(|rule| rule.name != *name)) {
        return Err(format!("`{name}` cannot be forced: none of your own rules has that name"));
    }
    for declaration in own {
        let forced = options.force_rules.contains(&declaration.name);
        rules.add(declaration, (!forced).then_some(judge));
    }
    rules.switch(&options.rules)?;
    for declaration in rules.guarded() {
        let rule = &declaration.rule;
        for instances in first_instances(rule) {
            let Some(Finding::Fails(counterexample)) = decide_each(rule, &instances, Claim::of_rule, EFFORT, host)
            else {
                continue;
            };
            let name = &declaration.name;
            return Err(format!(
                "your rule `{name}` is wrong: {counterexample}. Mend it, or force it on to see what it does"
            ));
        }
    }
    Ok(rules)
}
