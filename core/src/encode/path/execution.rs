//! One path at one instruction: all that an instruction can do to its execution condition and to the formula.

use super::guards::Guards;
use super::state::Path;
use crate::encode::builder::Builder;
use crate::encode::company::{Company, Touch, TouchKind};
use crate::encode::inputs::{InputVariables, Meaning};
use crate::encode::obligations::{Assertion, Assumption, Check, Cut, CutReason, Obligations, Observation, Round};
use crate::encode::pairing::{Pairing, Side};
use crate::encode::position::Position;
use crate::encode::task::Task;
use crate::encode::trail::{Mark, Trail};
use crate::encode::world::Sensitivity;
use crate::ilr::{Op, Sort, TermId};
use crate::ir::InstructionId;
use crate::options::{CheckKind, Unwind};

/// After this many, a check is left out if its execution condition plainly rules it out. In a small program it is worth
/// seeing, and under `--certify` worth proving.
const BRANCHES_OF_A_LARGE_PROGRAM: usize = 200;

/// The current path goes no further here: it has ended, or waits to be merged.
pub(crate) struct Ended;

pub(crate) type Flow<T = ()> = Result<T, Ended>;

/// What the paths have entered so far.
#[derive(Default)]
pub(crate) struct Ledger {
    pub obligations: Obligations,
    pub inputs: InputVariables,
    pub sensitivity: Sensitivity,
    pub pairing: Pairing,
    pub trail: Trail,
    /// Once threads are being scheduled.
    pub company: Option<Company>,
}

/// Lent to an instruction by `Formula::at`. The guards and the ledger can be reached only through its methods.
pub(crate) struct Execution<'e, 'a> {
    pub task: &'a Task<'a>,
    pub here: Position<'a>,
    pub build: &'e mut Builder<'a>,
    pub path: &'e mut Path,
    pub(super) guards: &'e mut Guards,
    pub(super) ledger: &'e mut Ledger,
}

/// The execution condition.
impl Execution<'_, '_> {
    pub fn guard(&self) -> TermId {
        self.guards[self.path.guard].term
    }

    /// The execution condition under which a failure or a cut counts.
    fn guard_in_focus(&mut self) -> TermId {
        self.path.focus.into_iter().fold(self.guard(), |guard, focus| self.build.deferred(Op::And, &[guard, focus]))
    }

    pub fn decide(&mut self, condition: TermId) -> Option<bool> {
        self.guards.decide(self.build, self.path.guard, condition)
    }

    /// Goes on only where the condition holds.
    pub fn restrict(&mut self, condition: TermId) -> Flow {
        match self.decide(condition) {
            Some(true) => {}
            Some(false) => return Err(Ended),
            None => self.path.guard = self.guards.narrow(self.build, self.path.guard, condition),
        }
        Ok(())
    }

    /// Runs `then` on the part of the path where the condition holds, and goes on with the rest.
    pub fn branch_off(&mut self, condition: TermId, then: impl FnOnce(&mut Self)) -> Flow {
        match self.decide(condition) {
            Some(false) => {}
            Some(true) => {
                then(self);
                return Err(Ended);
            }
            None => {
                let [taken, rest] = self.guards.split(self.build, self.path.guard, condition);
                let rest = Path { guard: rest, ..self.path.clone() };
                self.path.guard = taken;
                then(self);
                *self.path = rest;
            }
        }
        Ok(())
    }

    pub fn assume(&mut self, condition: TermId) -> Flow {
        let (instruction, before) = (self.here.blame(), self.guard());
        let outcome = self.restrict(condition);
        let after = if outcome.is_ok() { self.guard() } else { TermId::FALSE };
        // What library models assume of their own inputs is part of their meaning.
        if after != before && !self.here.function().library {
            self.ledger.obligations.assumptions.push(Assumption { instruction, condition, before, after });
            self.note_ending();
        }
        outcome
    }
}

/// Checks, and the ways in which a path ends.
impl Execution<'_, '_> {
    pub fn check(&mut self, kind: CheckKind, fails: TermId) -> Flow {
        if self.task.is_on(kind) { self.oblige(kind, self.here.blame(), fails) } else { Ok(()) }
    }

    pub fn oblige(&mut self, kind: CheckKind, instruction: InstructionId, fails: TermId) -> Flow {
        if self.path.supposing > 0 {
            // A proof's state may have poison and unwritten bits where the real one has none.
            let is_exact = !matches!(kind, CheckKind::Uninitialised | CheckKind::Poison);
            let passes = self.build.not(fails);
            return if is_exact { self.restrict(passes) } else { Ok(()) };
        }
        let is_ruled_out = self.guards.count() > BRANCHES_OF_A_LARGE_PROGRAM
            && !self.task.options.certify
            && self.build.decided(fails).is_none()
            && self.decide(fails) == Some(false);
        let fails = if is_ruled_out { TermId::FALSE } else { fails };
        let (decided, guard) = (self.build.decided(fails), self.guard_in_focus());
        if let Pairing { side: Side::First, excuses, .. } = &mut self.ledger.pairing {
            let failure = self.build.and(guard, fails);
            *excuses = Some(self.build.or(excuses.unwrap_or(TermId::FALSE), failure));
        } else if decided != Some(false) || self.task.options.decides_every_check() || self.build.record.is_some() {
            let failure = self.build.deferred(Op::And, &[guard, fails]);
            self.ledger.obligations.checks.push(Check { kind, instruction, guard, failure });
        }
        // Whatever follows a failure is left out of a list of the checks that can fail first.
        if decided != Some(false) && self.task.options.all {
            self.note_ending();
        }
        if decided == Some(true) && !self.task.options.goes_on() { Err(Ended) } else { Ok(()) }
    }

    /// Fails the check if it is on, and ends the path either way.
    pub fn fail<T>(&mut self, kind: CheckKind) -> Flow<T> {
        self.check(kind, TermId::TRUE)?;
        self.end_program()
    }

    pub fn note_assertion(&mut self, instruction: InstructionId, branches: bool) {
        let assertion = Assertion { instruction, guard: self.guard(), branches };
        if self.ledger.obligations.assertions.last() != Some(&assertion) {
            self.ledger.obligations.assertions.push(assertion);
        }
    }

    pub fn observe(&mut self, value: Option<TermId>) {
        let (instruction, scope, guard) = (self.here.at, self.here.scope, self.guard());
        let Obligations { checks, observations, .. } = &mut self.ledger.obligations;
        observations.push(Observation { instruction, scope, guard, value, checks_before: checks.len() });
    }

    /// A smaller `--unwind` than this would cut the path here.
    pub fn note_round(&mut self, bound: u32) {
        if self.task.options.unwind == Unwind::Auto {
            let (guard, obligations) = (self.guard_in_focus(), &mut self.ledger.obligations);
            obligations.rounds.push(Round { bound, guard, checks_before: obligations.checks.len() });
        }
    }

    /// Of a loop that is about to be cut.
    pub fn note_counted_rounds(&mut self, rounds: u64) {
        let most = &mut self.ledger.obligations.counted_rounds;
        *most = Some(rounds).max(*most);
    }

    pub fn end_program<T>(&mut self) -> Flow<T> {
        self.ledger.obligations.ends.push(self.guard());
        self.note_ending();
        Err(Ended)
    }

    /// The path is not followed any further.
    pub fn cut(&mut self, reason: CutReason) {
        self.cut_at(reason, self.here.blame());
    }

    pub fn cut_at(&mut self, reason: CutReason, instruction: InstructionId) {
        let mut guard = self.guard_in_focus();
        if let Some(excuses) = self.ledger.pairing.excuses {
            let counts = self.build.not(excuses);
            guard = self.build.deferred(Op::And, &[guard, counts]);
        }
        self.ledger.obligations.cuts.push(Cut { reason, instruction, guard });
        self.note_ending();
    }

    pub fn unsupported<T>(&mut self, construct: impl Into<String>) -> Flow<T> {
        self.cut(CutReason::Unsupported(construct.into()));
        Err(Ended)
    }

    pub fn unsupported_if(&mut self, condition: TermId, construct: &str) -> Flow {
        self.branch_off(condition, |taken| taken.cut(CutReason::Unsupported(construct.into())))
    }

    /// Gives back the obligations that `work` incurs, in place of entering them.
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Obligations) {
        let earlier = std::mem::take(&mut self.ledger.obligations);
        let outcome = work(self);
        (outcome, std::mem::replace(&mut self.ledger.obligations, earlier))
    }
}

/// What is left to the solver, and what is taken for granted.
impl Execution<'_, '_> {
    pub fn variable(&mut self, meaning: Meaning, sort: Sort, name: &str) -> TermId {
        let variable = self.ledger.inputs.variable(self.build.terms(), meaning, sort, name);
        if let Some(record) = &mut self.build.record {
            record.made(variable);
        }
        match &mut self.ledger.pairing {
            Pairing { side: Side::First, choices, .. } => choices.push(variable),
            Pairing { side: Side::Second, hints, .. } => hints.push(variable),
            _ => {}
        }
        variable
    }

    /// Users read this input as a whole number.
    pub fn note_integer(&mut self, input: TermId) {
        self.ledger.inputs.integers.push(input);
    }

    pub fn trail(&mut self) -> &mut Trail {
        &mut self.ledger.trail
    }

    /// How far the lists of obligations have got.
    pub fn mark(&self) -> Mark {
        Mark { checks: self.ledger.obligations.checks.len(), cuts: self.ledger.obligations.cuts.len() }
    }

    pub fn failures_since(&self, mark: Mark) -> Vec<TermId> {
        self.ledger.obligations.checks[mark.checks..].iter().map(|check| check.failure).collect()
    }

    pub fn sensitivity(&mut self) -> &mut Sensitivity {
        &mut self.ledger.sensitivity
    }
}

/// What matters only among threads.
impl Execution<'_, '_> {
    pub fn company(&mut self) -> Option<&mut Company> {
        self.ledger.company.as_mut()
    }

    /// With no length, it is about the life of the object.
    pub fn touch(&mut self, kind: TouchKind, pointer: TermId, length: Option<TermId>) {
        if let Some(company) = self.company() {
            company.touches.push(Touch { kind, pointer, length, stored: None });
        }
    }

    pub fn note_ending(&mut self) {
        if let Some(company) = self.company() {
            company.endings += 1;
        }
    }
}
