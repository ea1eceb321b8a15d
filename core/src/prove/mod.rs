//! Whether a rule is sound: at each width, both sides are equal for all values that meet its conditions.

mod claim;
#[cfg(test)]
mod tests;

pub use claim::{Assignment, Counterexample};

use crate::host::Host;
use crate::options::Options;
use crate::rewrite::language::{Rule, Widths, parse_term};
use crate::rewrite::{Coded, CodedRule, Definition, RuleSet, Soundness, parse_own_rules};
use claim::Claim;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Up to this width, every choice of the narrower widths and of bit positions is tried.
const SMALL: u32 = 8;
/// The widths at which a rule is proved unless others are asked for.
pub const WIDTHS: [u32; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 32, 64];
/// How many clauses the solver may learn on one question. Unlike seconds, this gives one answer on every machine.
pub const EFFORT: u64 = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proof {
    /// Each is the width of the widest term on the left side.
    pub proved: Vec<u32>,
    pub refuted: Vec<u32>,
    pub unfinished: Vec<u32>,
    pub counterexample: Option<Counterexample>,
}

#[derive(Debug)]
enum Finding {
    Holds,
    Fails(Counterexample),
    Unfinished,
}

impl Proof {
    fn note(&mut self, width: u32, finding: Finding) {
        match finding {
            Finding::Holds => self.proved.push(width),
            Finding::Unfinished => self.unfinished.push(width),
            Finding::Fails(counterexample) => {
                self.refuted.push(width);
                // A byte is the easiest to work through by hand.
                if self.counterexample.is_none() || width <= SMALL {
                    self.counterexample = Some(counterexample);
                }
            }
        }
    }

    /// As in "proved at widths 1-8; not finished at 32, 64".
    pub fn summary(&self) -> String {
        let parts = [("refuted", &self.refuted), ("proved", &self.proved), ("not finished", &self.unfinished)];
        let mut parts = parts.into_iter().filter(|part| !part.1.is_empty());
        let Some((first, widths)) = parts.next() else { return "fits none of the widths that were tried".into() };
        let rest = parts.map(|(what, widths)| format!("; {what} at {}", runs(widths))).join("");
        format!("{first} at width{} {}{rest}", if widths.len() == 1 { "" } else { "s" }, runs(widths))
    }
}

fn runs(widths: &[u32]) -> String {
    let run =
        |run: &[u32]| if let [first, _, .., last] = run { format!("{first}-{last}") } else { run.iter().join(", ") };
    widths.chunk_by(|width, next| width + 1 == *next).map(run).join(", ")
}

/// Proves a declared rule, or what a coded rule makes of its examples. `None` if there is neither.
pub(crate) fn prove(definition: Definition, widths: &[u32], effort: u64, host: &dyn Host) -> Option<Proof> {
    match definition {
        Definition::Declared(declaration) => Some(prove_declared(&declaration.rule, widths, effort, host)),
        Definition::Coded(coded) if !coded.examples.is_empty() => Some(prove_examples(coded, widths, effort, host)),
        _ => None,
    }
}

fn prove_declared(rule: &Rule, widths: &[u32], effort: u64, host: &dyn Host) -> Proof {
    let mut proof = Proof::default();
    let fixed = rule.plan.fixed_numbers().filter(|&width| width > 0);
    for width in widths.iter().copied().chain(fixed).sorted().dedup() {
        let finding = match instances(rule, width) {
            Some(instances) => {
                first_doubt(instances.into_iter().map(|widths| Claim::of_rule(rule, widths).decide(effort, host)))
            }
            None => Some(Finding::Unfinished),
        };
        finding.into_iter().for_each(|finding| proof.note(width, finding));
    }
    proof
}

fn prove_examples(coded: &Coded, widths: &[u32], effort: u64, host: &dyn Host) -> Proof {
    let examples: Vec<Rule> =
        coded.examples.iter().map(|text| parse_term(text, None).expect("it is built in")).collect();
    let mut proof = Proof::default();
    for width in widths.iter().copied().sorted().dedup() {
        let claims = examples.iter().flat_map(|example| {
            let instances = instances(example, width).unwrap_or_default();
            instances.into_iter().filter_map(move |widths| Claim::of_example(coded, example, widths))
        });
        let finding = first_doubt(claims.map(|claim| claim.decide(effort, host)));
        finding.into_iter().for_each(|finding| proof.note(width, finding));
    }
    proof
}

/// `None` if there are no findings.
fn first_doubt(findings: impl Iterator<Item = Finding>) -> Option<Finding> {
    findings.take_while_inclusive(|finding| matches!(finding, Finding::Holds)).last()
}

/// The choices of widths and bit positions in which the widest term has `width` bits; `None` if there are too many.
fn instances(rule: &Rule, width: u32) -> Option<Vec<Widths>> {
    let values: Vec<u32> = match width {
        ..=SMALL => (0..=width).collect(),
        _ => [0, 1, 8, 16, 32, width - 8, width - 1, width].into_iter().chain(rule.plan.fixed_numbers()).collect(),
    };
    let values: Vec<u32> = values.into_iter().filter(|&value| value <= width).sorted().rev().dedup().collect();
    let mut instances = rule.plan.instances(&values, width)?;
    instances.retain(|widths| rule.left.numbers_fit(widths));
    Some(instances)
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
        let proof = prove_declared(&declaration.rule, &WIDTHS[..SMALL as usize], EFFORT, host);
        if let Some(counterexample) = proof.counterexample {
            let name = &declaration.name;
            return Err(format!(
                "your rule `{name}` is wrong: {counterexample}. Mend it, or see what it does with `--force-rules {name}`"
            ));
        }
    }
    Ok(rules)
}
