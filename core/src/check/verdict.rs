//! The questions that make a verdict, in order: can a check fail, can a path reach something that is not modelled, and
//! can a path exceed the bound?

use super::questions::{Answer, Questions};
use super::{ReachedCut, Reason, Remedy, Verdict, locate, wording};
use crate::encode::{Cut, CutReason};
use crate::ilr::TermId;
use crate::solve::{Certificate, Model};

/// How much to ask of an encoding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Nothing,
    /// Only whether a check can fail: a wider world is asked the rest.
    Bugs,
    Verdict,
}

impl Questions<'_> {
    /// The formula of a pair gains an instance for each way of choosing that had to be ruled out.
    pub fn decide(&mut self, formula: &mut Vec<TermId>, depth: Depth) -> Answer<()> {
        let (objects, coincidences) =
            (&self.encoding.rewriter.theory.objects, self.encoding.sensitivity.coincidences.clone());
        self.findings.placement_matters = objects.looks_at_addresses() || !coincidences.is_empty();
        let is_settled = objects.looks_at_addresses() || self.options.addresses.is_some();
        if depth == Depth::Nothing {
            if self.has_choices() {
                self.satisfy_for_all(formula)?;
            }
            self.give_up(Reason::NotSolved, None);
            return Ok(());
        }
        let can_fail = match self.options.decides_every_check() {
            true => self.decide_every_check()?,
            false => match self.answer_chiefly(formula)? {
                Some(model) => self.confirm(model, formula, None).map(|_| true)?,
                None => false,
            },
        };
        if self.options.lists_cuts {
            self.list_cuts()?;
        }
        if can_fail || depth == Depth::Bugs {
            return Ok(());
        }
        if !is_settled {
            self.findings.placement_matters = self.find_true(&coincidences)?.is_some();
        }
        self.conclude(formula)
    }

    /// For a formula that has no model. No check can fail then, so execution conditions are exact.
    pub fn conclude(&mut self, formula: &mut Vec<TermId>) -> Answer<()> {
        if self.find_true(&[self.encoding.layout.exhausted])?.is_some() {
            self.give_up(Reason::AddressSpace, None);
            return Ok(());
        }
        let cuts = self.encoding.obligations.cuts.iter().cloned();
        let (bounds, unsupported): (Vec<Cut>, _) = cuts.partition(|cut| cut.reason.is_bound());
        let (verdict, cut) = match self.reachable(&unsupported)? {
            Some(cut) => (Verdict::Unknown, Some(cut)),
            None => self.reachable(&bounds)?.map_or((Verdict::Safe, None), |cut| (Verdict::Bounded, Some(cut))),
        };
        if let Some(cut) = cut {
            let location = locate(&self.program.module, wording::cut_instruction(self.program, &cut));
            self.report.explain(Some(wording::cut(self.program, &cut)), Some(location));
            if let CutReason::Missing(function) = cut.reason {
                self.report
                    .remedies
                    .push(Remedy::Stub { function: self.program.module.functions[function].name.clone() });
            }
        }
        if verdict == Verdict::Bounded
            && !self.options.prove
            && self.program.pair.is_none()
            && !self.program.has_threads
        {
            self.report.remedies.push(Remedy::Prove);
        }
        if verdict == Verdict::Unknown {
            return Ok(());
        }
        if self.options.certify {
            if self.options.decides_every_check() && self.has_choices() {
                self.satisfy_for_all(formula)?;
            }
            let ruled_out = unsupported.iter().chain(bounds.iter().filter(|_| verdict == Verdict::Safe));
            if !self.certify(formula, ruled_out.map(|cut| cut.guard).collect())? {
                return Ok(());
            }
        }
        self.report.verdict = verdict;
        self.warn_if_vacuous();
        Ok(())
    }

    /// The report says how this question was answered, and the page shows the form in which it was.
    fn answer_chiefly(&mut self, formula: &mut Vec<TermId>) -> Answer<Option<Model>> {
        let model = self.satisfy_for_all(formula)?;
        (self.report.decided_by, self.weakened) = self.inquiry.take_account(&self.encoding.rewriter.rules);
        Ok(model)
    }

    /// Execution conditions are exact here only if the run goes on after a failed check.
    fn list_cuts(&mut self) -> Answer<()> {
        let (program, mut open) = (self.program, self.encoding.obligations.cuts.clone());
        while let Some(cut) = self.reachable(&open)? {
            let place = wording::cut_instruction(program, &cut);
            open.retain(|other| wording::cut_instruction(program, other) != place || other.reason != cut.reason);
            self.report.cuts.push(ReachedCut {
                reason: wording::cut(program, &cut),
                location: locate(&program.module, place),
                is_by_unwind: cut.reason.is_by_unwind(self.report.unwind, self.options),
            });
        }
        Ok(())
    }

    pub fn reachable(&mut self, cuts: &[Cut]) -> Answer<Option<Cut>> {
        let guards: Vec<TermId> = cuts.iter().map(|cut| cut.guard).collect();
        let reached = self.find_true(&guards)?;
        Ok(reached.map(|reached| cuts[reached.iter().position(|&is_reached| is_reached).unwrap_or(0)].clone()))
    }

    /// Solves afresh all that the verdict says cannot happen. False if the proof is refused.
    fn certify(&mut self, formula: &[TermId], mut cuts: Vec<TermId>) -> Answer<bool> {
        cuts.push(self.encoding.layout.exhausted);
        let any_cut = self.any(cuts)?;
        let mut checked = 0;
        for question in [formula.to_vec(), self.in_layout(any_cut)?] {
            match self.inquiry.solver.certify(&self.encoding.rewriter.terms, &question, self.host)? {
                Certificate::Checked { clauses, .. } => checked += clauses,
                Certificate::NothingToSolve => {}
                Certificate::Refused(why) => {
                    self.give_up(Reason::ProofRefused { why }, None);
                    return Ok(false);
                }
            }
        }
        let rewritten_away = self.has_rules() && formula[0] == TermId::FALSE;
        self.report.certified = checked > 0 || !rewritten_away;
        self.report.certificate = Some(match checked {
            0 if rewritten_away => {
                "Rewriting left nothing to solve, so there is no proof to check. With the rules off, more is left."
                    .into()
            }
            0 => {
                "The formula comes down to the empty clause, which needs no further proof. That says nothing about the \
                  encoding that made it."
                    .into()
            }
            _ => format!(
                "An independent checker accepted the proof that {checked} clauses cannot be satisfied. That covers the \
                 SAT solver, but not the encoding and rewriting that made the clauses."
            ),
        });
        Ok(true)
    }
}
