//! Which rules changed a term, and which took it out of the formula.

use crate::ilr::{Op, TermId};
use crate::rewrite::RuleId;
use crate::view::Checked;
use crate::view::formula::goals;
use rustc_hash::FxHashMap;

/// By term, the place in the log of the firing that replaced it, or after the log, of its rebuilding.
struct Steps(FxHashMap<TermId, u32>);

impl Checked {
    /// What a term gave way to, and by which rule; with none, only its operands changed.
    fn step_from(&self, term: TermId) -> Option<(TermId, Option<RuleId>)> {
        let rewriter = &self.encoding().rewriter;
        let log = rewriter.log.as_deref().unwrap_or_default();
        let steps = self.kept.once(|| {
            let replaced = log.iter().map(|it| it.matched).chain(rewriter.rebuilds.iter().map(|it| it.from));
            // What was under way when the rewriter was stopped may go round in a circle.
            Steps(replaced.zip(0..).filter(|&(term, _)| rewriter.cached(term).is_some_and(|it| it != term)).collect())
        });
        let place = *steps.0.get(&term)? as usize;
        Some(match log.get(place) {
            Some(firing) => (firing.result, Some(firing.rule)),
            None => (rewriter.rebuilds[place - log.len()].to, None),
        })
    }

    fn steps_from(&self, raw: TermId) -> impl Iterator<Item = (TermId, Option<RuleId>)> {
        std::iter::successors(self.step_from(raw), |&(term, _)| self.step_from(term))
    }

    /// Those that fired on the term itself, in order and each once.
    pub(super) fn rules_on(&self, raw: TermId) -> Vec<String> {
        let mut names = Vec::new();
        for name in self.steps_from(raw).filter_map(|step| step.1).map(|rule| self.rule_name(rule)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The rule that rewrote a term around this one to something without it. `None` if nothing around it was rewritten.
    pub(super) fn rule_that_dropped(&self, raw: TermId) -> Option<String> {
        let (terms, rewriter) = (self.terms(), &self.encoding().rewriter);
        let mut holds = vec![false; terms.count()];
        for term in self.steps_from(raw).map(|step| step.0).chain([raw]) {
            holds[term.index()] = terms[term].op != Op::Constant;
        }
        for term in (0..terms.count()).map(TermId::new) {
            holds[term.index()] |= terms[term].operands().iter().any(|operand| holds[operand.index()]);
        }
        let loses_it =
            |term: &TermId| holds[term.index()] && rewriter.cached(*term).is_some_and(|it| !holds[it.index()]);
        // That a check was dropped whole says less about its parts than what happened inside one that is left.
        let losers = || goals(self).map(|goal| goal.term).filter(loses_it);
        let mut term =
            losers().find(|&goal| rewriter.cached(goal) != Some(TermId::FALSE)).or_else(|| losers().next())?;
        loop {
            term = match self.step_from(term)? {
                (next, _) if holds[next.index()] => next,
                (_, Some(rule)) => return Some(self.rule_name(rule)),
                (_, None) => terms[term].operands().iter().copied().find(loses_it)?,
            };
        }
    }

    /// For a term that only the formula before its weakening has.
    pub(super) fn weakening_that_dropped(&self, raw: TermId) -> Option<String> {
        let (weakened, normal) = (self.run.weakened.as_ref()?, self.encoding().rewriter.cached(raw)?);
        let was_asked = self.terms().cone(self.run.formula.iter().copied()).binary_search(&normal).is_ok();
        was_asked.then(|| self.rule_name(weakened.rules[0]))
    }

    fn rule_name(&self, rule: RuleId) -> String {
        self.encoding().rewriter.rules.name(rule).into()
    }
}
