//! Whether a verdict of no bug says nothing, because no run gets as far as what it is about.

use super::questions::{Answer, Questions};
use super::reason::Caveat;
use super::{Warning, locate};
use crate::encode::reachable_assertions;
use crate::ilr::TermId;
use crate::ir::InstructionId;
use crate::options::CheckKind;
use itertools::Itertools;

/// Beyond as much again as the verdict took.
const EXTRA_WORK: u64 = 2_000;

impl Questions<'_> {
    pub fn warn_if_vacuous(&mut self) {
        let host = self.host;
        let warning = host.within(host.work_done() + EXTRA_WORK, || self.vacuity());
        let warning = warning.unwrap_or_else(|_| Some(Caveat::VacuityUndecided.at(Vec::new())));
        self.report.warnings.extend(warning);
    }

    fn vacuity(&mut self) -> Answer<Option<Warning>> {
        let obligations = &self.encoding.obligations;
        let assertions: Vec<TermId> = obligations.assertions.iter().map(|assertion| assertion.guard).collect();
        let ends: Vec<TermId> =
            obligations.ends.iter().copied().chain(obligations.cuts.iter().map(|cut| cut.guard)).collect();
        let has_assumptions = !obligations.assumptions.is_empty();
        let mut stated = reachable_assertions(self.program);
        stated.retain(|_| self.options.checks.contains(CheckKind::Assertion));

        if self.program.pair.is_some() {
            let first = &self.program.module.functions[self.program.entry].name;
            return Ok((!self.is_possible(&ends)?).then(|| Caveat::FirstAlwaysFails(first).at(Vec::new())));
        }
        let caveat = if has_assumptions && !self.is_possible(&ends)? {
            Caveat::AssumptionsBlock
        } else if !stated.is_empty() && !self.is_possible(&assertions)? {
            Caveat::NoAssertionReached
        } else {
            return Ok(None);
        };
        let blamed = Some(self.blocking_assumptions()?).filter(|blocking| !blocking.is_empty()).unwrap_or(stated);
        let locations = blamed.into_iter().map(|instruction| locate(&self.program.module, instruction)).collect();
        Ok(Some(caveat.at(locations)))
    }

    /// The first condition is tried alone, as the one with the least behind it.
    fn is_possible(&mut self, conditions: &[TermId]) -> Answer<bool> {
        if conditions.len() > 1 && self.is_possible(&conditions[..1])? {
            return Ok(true);
        }
        let any = self.any(conditions.iter().copied())?;
        let question = self.in_layout(any)?;
        Ok(any != TermId::FALSE
            && self.inquiry.solver.satisfy_aside(&self.encoding.rewriter.terms, &question, self.host)?.is_some())
    }

    /// Those that some run reaches and none gets past, with the earlier ones that they contradict.
    fn blocking_assumptions(&mut self) -> Answer<Vec<InstructionId>> {
        let assumptions = self.encoding.obligations.assumptions.clone();
        let mut blamed = Vec::new();
        for (position, blocking) in assumptions.iter().enumerate() {
            if blamed.contains(&blocking.instruction)
                || self.is_possible(&[blocking.after])?
                || !self.is_possible(&[blocking.before])?
            {
                continue;
            }
            if self.is_possible(&[blocking.condition])? {
                for earlier in &assumptions[..position] {
                    let both = self.terms().make(crate::ilr::Op::And, &[earlier.condition, blocking.condition]);
                    blamed.extend((!self.is_possible(&[both])?).then_some(earlier.instruction));
                }
            }
            blamed.push(blocking.instruction);
        }
        Ok(blamed.into_iter().unique().collect())
    }
}
