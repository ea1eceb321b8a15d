//! Rules and terms that the user types. Neither needs a check.

use super::fragments::{Fragment, Writer};
use crate::host::Host;
use crate::ilr::Notation;
use crate::ir::ParseError;
use crate::memory::MemoryTheory;
use crate::options::Options;
use crate::rewrite::language::parse_infix_term;
use crate::rewrite::{Rewriter, Timeline};
use crate::rules::{Catalogue, EFFORT, Entry, Offer, Proof, as_pair, generalise, of_pair, repair, rule_set};
use crate::view::{Request, Session};
use serde::{Deserialize, Serialize};

const DEFAULT_WIDTH: u32 = 32;
const ROOM: usize = 60;
const MOST_STEPS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProveRules {
    pub text: String,
}

impl Request for ProveRules {
    type Answer = Result<Vec<(Entry, Proof)>, ParseError>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(Catalogue::read(&self.text).map(|rules| {
            rules.proofs(None, EFFORT, host).map(|(rule, proof)| (rule, proof.unwrap_or_default())).collect()
        }))
    }
}

/// Repairs a refuted rule, or generalises a proved one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Improve {
    /// Its sides and conditions.
    pub body: String,
    pub is_refuted: bool,
}

impl Request for Improve {
    type Answer = Vec<Offer>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(if self.is_refuted { repair(&self.body, host) } else { Vec::from_iter(generalise(&self.body, host)) })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleAsPair {
    pub body: String,
    /// Those at which it is proved.
    pub widths: Vec<u32>,
}

impl Request for RuleAsPair {
    type Answer = Result<String, String>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(as_pair(&self.body, &self.widths, host))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PairAsRule {
    pub ir: String,
}

impl Request for PairAsRule {
    type Answer = Result<Option<String>, ParseError>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(of_pair(&self.ir, host))
    }
}

/// Takes a term to its normal form under the rules of these options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scratch {
    pub text: String,
    pub options: Options,
    pub notation: Notation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Normalised {
    /// The first steps: the whole term with what matches marked, and the rule.
    pub steps: Vec<(Vec<Fragment>, Entry)>,
    pub firings: usize,
    /// The normal form, or why there is none.
    pub outcome: Result<Vec<Fragment>, String>,
    pub warnings: Vec<String>,
}

impl Request for Scratch {
    type Answer = Result<Normalised, ParseError>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(self.normalise(host))
    }
}

impl Scratch {
    fn normalise(&self, host: &dyn Host) -> Result<Normalised, ParseError> {
        let written = parse_infix_term(&self.text, DEFAULT_WIDTH)?;
        let rules = match rule_set(MemoryTheory::lowerings(), &self.options, host) {
            Ok(rules) => rules,
            Err(why) => return Ok(Normalised { steps: vec![], firings: 0, outcome: Err(why), warnings: vec![] }),
        };
        let mut rewriter = Rewriter::new(rules, (), true);
        let root = written.build_term(&mut rewriter.terms).ok_or_else(|| {
            let message = format!("the widths do not fit together; those not stated, as in `x:8`, are {DEFAULT_WIDTH}");
            ParseError::new(&self.text, 0..self.text.len(), message)
        })?;
        let normal = rewriter.normalise(root, host);

        let (timeline, log) = (Timeline::new(&rewriter), rewriter.log.as_deref().unwrap_or_default());
        let writer = Writer {
            terms: &rewriter.terms,
            names: &Default::default(),
            notation: self.notation,
            room: ROOM,
            reach: 1,
        };
        let steps = log.iter().take(MOST_STEPS).enumerate().map(|(step, firing)| {
            let mut ancestors = timeline.ancestors(&rewriter.terms, &[root], step, firing.matched);
            ancestors.extend(ancestors.is_empty().then_some(firing.matched));
            let [before, _] = writer.change(&timeline, step, &ancestors);
            (before, Entry::of(&rewriter.rules, firing.rule))
        });
        let forced = rewriter.rules.forced().map(|rule| format!("`{}` is forced, so this may be wrong.", rule.name));
        Ok(Normalised {
            steps: steps.collect(),
            firings: log.len(),
            outcome: normal.map(|normal| writer.fragments(normal)).map_err(|interrupt| interrupt.to_string()),
            warnings: forced.chain(rewriter.rules.refusals()).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scratch(text: &str) -> Result<Normalised, ParseError> {
        Scratch { text: text.into(), options: Options::default(), notation: Notation::C }.normalise(&())
    }

    #[test]
    fn each_step_shows_the_whole_term_with_the_match_marked() {
        let Normalised { steps, outcome, .. } = scratch("sub(mul(add(x, 0), 1), x)").unwrap();
        let show = |fragments: &[Fragment]| -> String {
            let runs = fragments.chunk_by(|fragment, next| fragment.marked == next.marked);
            let text = |run: &[Fragment]| run.iter().map(|fragment| &*fragment.text).collect::<String>();
            runs.map(|run| if run[0].marked { format!("[{}]", text(run)) } else { text(run) }).collect()
        };
        let steps: Vec<String> = steps.iter().map(|(term, rule)| format!("{} {}", show(term), rule.name)).collect();
        assert_eq!(steps, ["[(x + 0)] * 1 - x add-zero", "[x * 1] - x mul-one", "[x - x] sub-self"]);
        assert_eq!(show(&outcome.unwrap()), "0");
        assert!(scratch("zext<8>(x)").unwrap_err().message.contains("do not fit"));
    }
}
