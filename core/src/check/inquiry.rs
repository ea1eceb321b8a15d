//! Puts questions about one formula to the solver, whether it comes from a program or a script, each first in its weaker
//! forms.

use super::limits::Deadline;
use super::{Decider, Method, Stats};
use crate::host::{Host, Interrupt};
use crate::ilr::TermId;
use crate::memory::MemoryTheory;
use crate::options::Options;
use crate::rewrite::{Rewriter, RuleId, RuleSet, WEAKENINGS, Weakening, Weaker};
use crate::solve::{self, Model, Solver};

/// A weaker question with more is dear enough to try the question itself first, for one poll to every so many lemmas.
const MANY_LEMMAS: usize = 5_000;
const LEMMAS_PER_POLL: usize = 50;

pub(super) type Answer<T> = Result<T, Interrupt>;

/// What was refuted in place of a question.
#[derive(Clone, Debug)]
pub(crate) struct Weakened {
    pub rules: Vec<RuleId>,
    pub form: Weaker,
    pub question: Vec<TermId>,
}

pub(super) struct Inquiry<'a> {
    pub solver: Solver<'a>,
    host: &'a Deadline<'a>,
    /// Weaker questions get all the work that they need.
    is_patient: bool,
    /// Of the last question: whether the solver saw it, and in what other form.
    last: (bool, Option<Weakened>),
}

impl<'a> Inquiry<'a> {
    pub fn new(options: &Options, host: &'a Deadline<'a>) -> Self {
        // With a witness index, one loop reads back what another computed, so a product is seldom decided by its bits.
        Self { solver: Solver::new(options.tactics), is_patient: options.abstract_arrays, host, last: (false, None) }
    }

    pub fn satisfy(&mut self, rewriter: &mut Rewriter<MemoryTheory>, conditions: &[TermId]) -> Answer<Option<Model>> {
        if conditions.contains(&TermId::FALSE) {
            self.last = (false, None);
            return Ok(None);
        }
        self.last = (true, None);
        let Rewriter { terms, rules, .. } = rewriter;
        let lemma_count: usize = in_use(rules).map(|weakening| (weakening.lemma_count)(terms, conditions)).sum();
        if lemma_count > MANY_LEMMAS && self.host.other_solver().is_none() {
            let (question, host) = (with_lemmas(rewriter, conditions), self.host);
            let work = (lemma_count / LEMMAS_PER_POLL) as u64;
            // If it is the whole check that has to stop, the next question finds that out.
            if let Ok(answer) = host.within(work, || self.solver.try_to_satisfy(&rewriter.terms, &question, host)) {
                return Ok(answer);
            }
        }
        self.last.1 = self.refute_weaker(rewriter, conditions, 0)?;
        if let Some(weakened) = &self.last.1 {
            weakened.rules.iter().for_each(|rule| rewriter.counts[rule.index()] += 1);
            return Ok(None);
        }
        let question = with_lemmas(rewriter, conditions);
        self.solver.satisfy(&rewriter.terms, &question, self.host)
    }

    /// With the weakenings from this place on.
    fn refute_weaker(
        &mut self,
        rewriter: &mut Rewriter<MemoryTheory>,
        conditions: &[TermId],
        first: usize,
    ) -> Answer<Option<Weakened>> {
        for (place, weakening) in WEAKENINGS.iter().enumerate().skip(first) {
            let (rule, host) = (rewriter.rules.weakening(place), self.host);
            // One that follows another has only the work that is left to that.
            if first > 0 && !self.is_patient && (weakening.lemma_count)(&rewriter.terms, conditions) > MANY_LEMMAS {
                continue;
            }
            let commute = rewriter.rules.orders_operands();
            let form = rewriter.rules.is_on(rule).then(|| (weakening.apply)(&mut rewriter.terms, conditions, commute));
            let Some(form) = form.flatten() else { continue };
            let most_work = weakening.most_work.filter(|_| !self.is_patient);
            let refute = || {
                let question = form.question(conditions);
                if let Some(further) = self.refute_weaker(rewriter, &question, place + 1)? {
                    let rules = [&[rule], &further.rules[..]].concat();
                    return Ok(Some(Weakened { rules, form: form.followed_by(further.form), ..further }));
                }
                let is_refuted = self.solver.refutes(&rewriter.terms, &question, host)?;
                Ok(is_refuted.then(|| Weakened { rules: vec![rule], form, question }))
            };
            // If it is the whole check that has to stop, the next question finds that out.
            let refuted: Answer<_> = match most_work {
                Some(work) => host.within(work, refute).or(Ok(None)),
                None => refute(),
            };
            if let Some(weakened) = refuted? {
                return Ok(Some(weakened));
            }
        }
        Ok(None)
    }

    /// Of the last question.
    pub fn take_account(&mut self, rules: &RuleSet) -> (Option<Decider>, Option<Weakened>) {
        let (was_solved, weakened) = std::mem::take(&mut self.last);
        let (method, tactic) = match self.solver.method() {
            _ if !was_solved => (Method::Rewriting, None),
            solve::Method::Gates => (Method::Gates, None),
            solve::Method::Solver => (Method::Solver, None),
            solve::Method::Tactic(tactic) => (Method::Tactic, Some(tactic)),
        };
        let rules = weakened.iter().flat_map(|it| &it.rules).map(|&rule| rules.name(rule).to_owned()).collect();
        let solver = self.host.other_solver().filter(|_| method == Method::Solver).map(|it| it.name().to_owned());
        (Some(Decider { rules, method, tactic, solver }), weakened)
    }

    pub fn count_into(&self, stats: &mut Stats) {
        let work = self.solver.stats();
        (stats.gates, stats.variables, stats.clauses) = (work.gates, work.variables, work.clauses);
        (stats.ms.blast, stats.ms.solve) = (work.blast_ms, work.solve_ms);
        work.tactics.iter().for_each(|tactic| *stats.tactics.entry(tactic.to_string()).or_default() += 1);
    }
}

fn in_use(rules: &RuleSet) -> impl Iterator<Item = &'static Weakening> {
    WEAKENINGS.iter().enumerate().filter(|it| rules.is_on(rules.weakening(it.0))).map(|it| it.1)
}

/// The question itself, with what the weakenings know of it.
fn with_lemmas(Rewriter { terms, rules, .. }: &mut Rewriter<MemoryTheory>, conditions: &[TermId]) -> Vec<TermId> {
    let lemmas = in_use(rules).flat_map(|weakening| (weakening.lemmas)(terms, conditions, rules.orders_operands()));
    conditions.iter().copied().chain(lemmas).collect()
}
