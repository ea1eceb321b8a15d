//! Rules that would make a program's formula smaller. Each is measured by encoding the program again with it.

use super::Trial;
use crate::arrange::Arrange;
use crate::check::{Error, Extent, Run};
use crate::host::Host;
use crate::options::Options;
use crate::rules::{Allowance, Catalogue, Entry, Proof, discover};
use crate::solve::clauses_by_term;
use crate::view::{Request, Session};
use serde::{Deserialize, Serialize};

const MOST_MEASURED: usize = 16;
const POLLS_TO_MEASURE: u64 = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Discover(pub Trial);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Discoveries {
    /// Of the question whether a check can fail, with none of these rules.
    pub clauses: usize,
    /// The greatest saving first.
    pub rules: Vec<Discovery>,
    /// If not, the search ran out of work before it had tried all that it would.
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Discovery {
    pub rule: Entry,
    pub proof: Proof,
    pub firings: u64,
    /// Clauses, by this rule alone.
    pub saved: usize,
}

impl Request for Discover {
    type Answer = Result<Discoveries, Error>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(self.search(host))
    }
}

impl Discover {
    pub fn search(&self, host: &dyn Host) -> Result<Discoveries, Error> {
        let options = Options { target: self.0.target, timeout: None, ..self.0.options.clone() };
        let (run, clauses) = self.encode(&options, host)?;
        let unfinished = || Error::Options(run.report.reason.clone().unwrap_or("the search was stopped".into()));
        let clauses = clauses.ok_or_else(unfinished)?;
        let (mut offers, is_complete) = discover(&run.encoding.rewriter.terms, &run.formula, host);
        offers.arrange_by_key(|offer| usize::MAX - offer.1);
        let is_complete = is_complete && offers.len() <= MOST_MEASURED;

        let (mut found, host) =
            (Discoveries { clauses, rules: Vec::new(), is_complete }, &Allowance::new(host, POLLS_TO_MEASURE));
        let known = &run.encoding.rewriter.rules;
        for (offer, _) in offers.into_iter().take(MOST_MEASURED) {
            let is_taken = |name: &String| {
                known.ids().any(|id| [known.name(id), known.definition(id).group()].contains(&&**name))
                    || found.rules.iter().any(|it| it.rule.name == *name)
            };
            let operator = offer.text.split(['(', '<']).next().unwrap_or_default();
            let name = (1..).map(|number| format!("found-{operator}-{number}")).find(|name| !is_taken(name));
            let name = name.expect("there is always another number");
            let declared = Catalogue::read(&format!("rule {name}: {} \"Discovered in a formula.\"", offer.text));
            let Some(rule) = declared.ok().and_then(|rules| rules.entries().next()) else { continue };

            let mut with_rule = options.clone();
            with_rule.own_rules += &format!("\n{}", rule.declaration());
            with_rule.rules += &format!(",{name}");
            // A rule that does not load, or that never lets the rewriting end, leaves no formula.
            if let Ok((run, Some(fewer))) = self.encode(&with_rule, host)
                && let Some(&firings @ 1..) = run.encoding.rewriter.counts.last()
                && fewer < clauses
            {
                found.rules.push(Discovery { rule, proof: offer.proof, firings, saved: clauses - fewer });
            }
        }
        found.is_complete &= !host.should_stop();
        found.rules.arrange_by_key(|rule| usize::MAX - rule.saved);
        Ok(found)
    }

    /// With the clauses of its formula, if that was finished.
    fn encode(&self, options: &Options, host: &dyn Host) -> Result<(Run, Option<usize>), Error> {
        let start = if self.0.is_formula { Run::of_formula } else { Run::new };
        let run = start(&self.0.ir, options, Extent { record: false, solve: false }, host)?;
        let is_whole = !run.formula.is_empty() && run.encoding.interrupt.is_none();
        let shares = clauses_by_term(&run.encoding.rewriter.terms, &run.formula, host).ok().filter(|_| is_whole);
        Ok((run, shares.map(|shares| shares.clauses)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_ranked_by_what_they_save_and_once_added_are_not_offered_again() {
        let script = "(declare-const a (_ BitVec 16)) (declare-const b (_ BitVec 16)) (declare-const c (_ BitVec 16))
            (assert (bvult (bvudiv c #x000a) #x0005))
            (assert (bvult (bvadd (bvand a b) (bvor a b)) (bvadd (bvor b c) (bvand b c))))";
        let mut request = Discover(Trial {
            ir: script.into(),
            is_formula: true,
            options: Options::default(),
            target: Default::default(),
        });
        let first = request.search(&()).unwrap();
        let rights = first.rules.iter().map(|found| (found.rule.text.split_once("=> ").unwrap().1, found.firings));
        assert_eq!(Vec::from_iter(rights), [("ult(x, 50)", 1), ("add(x, y)", 2)]);

        request.0.options.own_rules = first.rules[0].rule.declaration();
        let second = request.search(&()).unwrap();
        assert_eq!((second.clauses, second.rules.len()), (first.clauses - first.rules[0].saved, 1));
    }
}
