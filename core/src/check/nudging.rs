//! Where very many checks fail, most can be made to by changing the few inputs of their own condition in a run that
//! passes. The replay is the judge, so the whole formula need not be solved for each.

use super::questions::{Answer, Questions};
use crate::ilr::{Op, TermId, Terms};
use crate::inputs::Inputs;
use crate::ir::InstructionId;
use crate::options::CheckKind;
use crate::replay::{Outcome, replay};
use crate::solve::Solver;
use rustc_hash::FxHashSet;

pub(super) type Key = (InstructionId, CheckKind);

const MOST_TERMS: usize = 64;
/// Beyond one for each success.
const MOST_MISSES: usize = 8;

impl Questions<'_> {
    /// Reports those of the checks that fail so, and gives them back. `passes` says that a run fails none.
    pub fn nudge(&mut self, mut open: FxHashSet<Key>, passes: TermId) -> Answer<Vec<Key>> {
        let (mut found, mut misses) = (Vec::new(), 0);
        let (ends, calm) = (self.encoding.obligations.ends.clone(), self.encoding.sensitivity.mishap_variables.clone());
        let (ends, mishaps) = (self.any(ends)?, self.any(calm)?);
        let mut question = self.in_address_space(ends)?;
        question.extend([self.normal(passes)?, self.terms().make(Op::Not, &[mishaps])]);
        let Some(model) = self.satisfy(&question)? else { return Ok(found) };
        let (model, big_endian) = (self.with_smaller_inputs(model, question), self.program.module.types.big_endian());
        let values = self.encoding.inputs.values(&model, big_endian);

        for check in self.encoding.obligations.checks.clone() {
            let (key, failure) = ((check.instruction, check.kind), self.terms()[check.failure]);
            if misses > MOST_MISSES + found.len() || !open.remove(&key) {
                continue;
            }
            let own = self.normal(if failure.op == Op::And { failure[1] } else { check.failure })?;
            let terms = &self.encoding.rewriter.terms;
            if terms.known(own).is_some() || !is_small(terms, own) {
                continue;
            }
            let Some(change) = Solver::default().satisfy_aside(terms, &[own], self.host)? else { continue };
            let focus = self.options.goes_on().then_some(key);
            let mut inputs =
                Inputs { scopes: self.encoding.scopes.clone(), values: values.clone(), focus, ..Inputs::default() };
            inputs.values.extend(self.encoding.inputs.values_with_zeroes(&change, big_endian));
            let run = replay(self.program, &mut inputs, self.options, self.host);
            if matches!(&run.outcome, Outcome::Failed(it) if (it.instruction, it.kind) == key)
                && run.conditions.is_empty()
            {
                found.extend(self.report_run(inputs, run)?);
            } else {
                misses += 1;
            }
        }
        Ok(found)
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
