//! `--all`: a result for each check of the program, over all its copies in the unrolling.

use super::nudging::Key;
use super::properties::selection;
use super::questions::{Answer, Questions};
use super::{CheckResult, CheckStatus, locate};
use crate::arrange::Arrange;
use crate::encode::reachable_assertions;
use crate::ilr::{Op, TermId};
use crate::options::CheckKind;
use std::collections::BTreeMap;

/// Once this many have failed and more are open, a cheaper way is tried for the rest.
const FAILURES_BEFORE_NUDGING: usize = 12;

/// For each copy, the conditions that it runs and that it fails, with no fatal failure before it.
struct Copies {
    runs: Vec<TermId>,
    fails: Vec<TermId>,
    status: CheckStatus,
}

impl Questions<'_> {
    /// Says whether any check can fail.
    pub fn decide_every_check(&mut self) -> Answer<bool> {
        let mut checks = self.gather()?;
        let outcome =
            self.find_failures(&mut checks).and_then(|can_fail| self.find_reached(&mut checks).map(|()| can_fail));
        let module = &self.program.module;
        let result = |(&(instruction, kind), copies): (&Key, &Copies)| CheckResult {
            kind,
            location: locate(module, instruction),
            status: copies.status,
            instruction: Some(instruction),
        };
        self.report.checks = checks.iter().map(result).collect();
        let mut found: Vec<_> = self.report.violations.drain(..).zip(self.counterexamples.drain(..)).collect();
        found.arrange_by_key(|(violation, _)| {
            (
                !violation.conditions.is_empty() || violation.kind == CheckKind::StackOverflow,
                violation.location.line,
                violation.location.ir_line,
            )
        });
        (self.report.violations, self.counterexamples) = found.into_iter().unzip();
        outcome
    }

    fn gather(&mut self) -> Answer<BTreeMap<Key, Copies>> {
        let mut checks = BTreeMap::new();
        let mut add = |key, runs, fails| {
            let blank = || Copies { runs: Vec::new(), fails: Vec::new(), status: CheckStatus::Undecided };
            let copies = checks.entry(key).or_insert_with(blank);
            copies.runs.push(runs);
            copies.fails.push(fails);
        };
        let mut unharmed = TermId::TRUE;
        for check in self.encoding.obligations.checks.clone() {
            let [runs, fails] = [check.guard, check.failure].map(|it| self.terms().make(Op::And, &[unharmed, it]));
            add((check.instruction, check.kind), runs, fails);
            if !self.options.goes_on() && self.normal(check.failure)? != TermId::FALSE {
                let passes = self.terms().make(Op::Not, &[check.failure]);
                unharmed = self.terms().make(Op::And, &[unharmed, passes]);
            }
        }
        // An assertion that is a branch has a check only on its failing arm.
        if self.options.checks.contains(CheckKind::Assertion) {
            let never = reachable_assertions(self.program).into_iter().map(|call| (call, TermId::FALSE));
            let decided = self.encoding.obligations.branching_assertions().map(|it| (it.instruction, it.guard));
            never.chain(decided).for_each(|(call, runs)| add((call, CheckKind::Assertion), runs, TermId::FALSE));
        }
        let is_wanted = selection(self.program, self.options);
        checks.retain(|&(instruction, kind), _| is_wanted(instruction, kind));
        Ok(checks)
    }

    fn find_failures(&mut self, checks: &mut BTreeMap<Key, Copies>) -> Answer<bool> {
        let mut open: Vec<(Key, TermId)> = Vec::new();
        for (&key, copies) in checks.iter() {
            open.push((key, self.any(copies.fails.iter().copied())?));
        }
        let mut can_fail = false;
        for round in 0.. {
            if round == FAILURES_BEFORE_NUDGING
                && open.len() > round
                && self.program.pair.is_none()
                && !self.program.has_threads
            {
                for key in self.nudge(open.iter().map(|it| it.0).collect())? {
                    checks.entry(key).and_modify(|copies| copies.status = CheckStatus::Fails);
                }
                open.retain(|(key, _)| checks[key].status != CheckStatus::Fails);
            }
            let failures: Vec<TermId> = open.iter().map(|&(_, fails)| fails).collect();
            let any = self.any(failures.iter().copied())?;
            let mut question = self.in_address_space(any)?;
            let Some(model) = self.satisfy_for_all(&mut question)? else { break };
            can_fail = true;
            let position = self.truth_in(&model, &failures)?.iter().position(|&fails| fails).unwrap_or(0);
            let (key, fails) = open.remove(position);
            let question = self.in_address_space(fails)?;
            let found = self.confirm(model, &question, self.options.goes_on().then_some(key))?;
            if found.is_some_and(|(instruction, _)| instruction == key.0) {
                checks.entry(key).and_modify(|copies| copies.status = CheckStatus::Fails);
            }
        }
        // Until `find_reached` knows better.
        for (key, _) in open {
            checks.entry(key).and_modify(|copies| copies.status = CheckStatus::Holds);
        }
        Ok(can_fail)
    }

    fn find_reached(&mut self, checks: &mut BTreeMap<Key, Copies>) -> Answer<()> {
        let mut open = Vec::new();
        for copies in checks.values_mut().filter(|copies| copies.status == CheckStatus::Holds) {
            let runs = self.any(copies.runs.iter().copied())?;
            open.push((copies, runs));
        }
        while let Some(reached) = self.find_true(&open.iter().map(|&(_, runs)| runs).collect::<Vec<_>>())? {
            let mut reached = reached.into_iter();
            open.retain(|_| reached.next() == Some(false));
        }
        open.into_iter().for_each(|(copies, _)| copies.status = CheckStatus::Unreachable);
        Ok(())
    }
}
