//! Where very many checks fail, most can be made to by changing the few inputs of their own condition in a run that
//! passes. The replay is the judge, so the whole formula need not be solved for each.

use super::Input;
use super::questions::{Answer, Questions};
use crate::arrange::Arrange;
use crate::ilr::{Op, TermId, Terms};
use crate::inputs::{Counterexample, Inputs, Variation};
use crate::ir::InstructionId;
use crate::options::CheckKind;
use crate::replay::{CommonRun, Outcome, Replay, replay};
use crate::solve::Solver;
use rustc_hash::FxHashSet;
use std::rc::Rc;

pub(super) type Key = (InstructionId, CheckKind);

const MOST_TERMS: usize = 64;
/// Beyond one for each success.
const MOST_MISSES: usize = 8;
/// Once the violations list this many, each further one lists only how it differs from the run that passes.
const MOST_INPUTS_IN_FULL: usize = 20_000;

/// Which checks have been made to fail, and how many tries have not.
#[derive(Default)]
struct Tally {
    found: Vec<Key>,
    misses: usize,
}

impl Tally {
    fn is_hopeless(&self) -> bool {
        self.misses > MOST_MISSES + self.found.len()
    }
}

impl Questions<'_> {
    /// Reports those of the checks that fail so, and gives them back.
    pub fn nudge(&mut self, mut open: FxHashSet<Key>) -> Answer<Vec<Key>> {
        let Some(common) = self.run_that_passes()?.map(Rc::new) else { return Ok(Vec::new()) };
        let (mut tally, mut later) = (Tally::default(), Vec::new());
        let mut listed = 0;
        for check in self.encoding.obligations.checks.clone() {
            let key = (check.instruction, check.kind);
            if tally.is_hopeless() || !open.remove(&key) {
                continue;
            }
            let Some(variation) = self.variation_for(key, check.failure)? else { continue };
            // A trace takes a whole replay anyway.
            if listed < MOST_INPUTS_IN_FULL || self.options.trace {
                listed += self.try_variation(key, &common, variation, None, &mut tally)?;
            } else {
                later.push((key, variation));
            }
        }
        if later.is_empty() {
            return Ok(tally.found);
        }

        let mut inputs = Inputs::clone(&common);
        let mut shared = CommonRun::new(self.program, &mut inputs, self.options, self.host);
        later.arrange_by_key(|(_, variation)| shared.as_ref().and_then(|run| run.steps_shared(variation)));
        for (key, variation) in later {
            if !tally.is_hopeless() {
                let run = shared.as_mut().and_then(|run| run.replay(&variation, self.host));
                if run.is_some() && self.report.common_inputs.is_empty() {
                    let listed = shared.iter().flat_map(|run| &run.listed);
                    self.report.common_inputs = listed.cloned().map(Input::from).collect();
                }
                self.try_variation(key, &common, variation, run, &mut tally)?;
            }
        }
        Ok(tally.found)
    }

    /// Where checks go on after a failure, one that comes to its end will do.
    fn run_that_passes(&mut self) -> Answer<Option<Inputs>> {
        let obligations = &self.encoding.obligations;
        let (ends, failures) =
            (obligations.ends.clone(), Vec::from_iter(obligations.checks.iter().map(|it| it.failure)));
        let (ends, fails) = (self.any(ends)?, self.any(failures)?);
        let mishaps = self.any(self.encoding.sensitivity.mishap_variables.clone())?;
        let mut question = self.in_address_space(ends)?;
        question.extend([mishaps, fails].map(|it| self.terms().make(Op::Not, &[it])));
        let mut model = self.satisfy(&question)?;
        if model.is_none() && self.options.goes_on() {
            question.pop();
            model = self.satisfy(&question)?;
        }
        Ok(model.map(|model| {
            let model = self.with_smaller_inputs(model, question);
            let values = self.encoding.inputs.values(&model, self.program.module.types.big_endian());
            Inputs { scopes: self.encoding.scopes.clone(), values, ..Inputs::default() }
        }))
    }

    /// Values that make the check's own condition fail, whether or not a run then gets there.
    fn variation_for(&mut self, key: Key, failure: TermId) -> Answer<Option<Variation>> {
        let node = self.terms()[failure];
        let own = self.normal(if node.op == Op::And { node[1] } else { failure })?;
        let terms = &self.encoding.rewriter.terms;
        if terms.known(own).is_some() || !is_small(terms, own) {
            return Ok(None);
        }
        let (big_endian, focus) = (self.program.module.types.big_endian(), self.options.goes_on().then_some(key));
        let model = Solver::default().satisfy_aside(terms, &[own], self.host)?;
        let values = model.map(|model| self.encoding.inputs.values_with_zeroes(&model, big_endian));
        Ok(values.map(|values| Variation { values: values.into_iter().collect(), focus }))
    }

    /// Replays it from the start unless `run` is given, and says how many inputs that has added to the report.
    fn try_variation(
        &mut self,
        key: Key,
        common: &Rc<Inputs>,
        variation: Variation,
        run: Option<Replay>,
        tally: &mut Tally,
    ) -> Answer<usize> {
        let found = Counterexample { common: common.clone(), variation: Some(variation) };
        let run = run.unwrap_or_else(|| replay(self.program, found.inputs().to_mut(), self.options, self.host));
        if !matches!(&run.outcome, Outcome::Failed(it) if (it.instruction, it.kind) == key)
            || !run.conditions.is_empty()
        {
            tally.misses += 1;
            return Ok(0);
        }
        let listed = run.inputs.len();
        tally.found.extend(self.report_run(found, run)?);
        Ok(listed)
    }
}

fn is_small(terms: &Terms, root: TermId) -> bool {
    let mut seen = vec![root];
    for next in 0..MOST_TERMS {
        let Some(&term) = seen.get(next) else { return true };
        seen.extend(terms[term].operands());
    }
    false
}
