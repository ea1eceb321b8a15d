//! What the solver will be asked: can a check fail, and can a path be cut short?

use super::value::Scalar;
use super::{Encoder, Ended, Flow};
use crate::ilr::{Op, TermId};
use crate::ir::{FunctionId, InstructionId};
use crate::options::{CheckKind, PoisonMode};
use crate::passes::LoopId;

/// Each list is in the order of encoding. The conditions are not yet rewritten.
#[derive(Default)]
pub(crate) struct Obligations {
    /// Those that cannot fail are left out, unless they are to be listed or shown.
    pub checks: Vec<Check>,
    pub cuts: Vec<Cut>,
    pub assertions: Vec<Milestone>,
    /// Each with the execution condition after it.
    pub assumptions: Vec<(Milestone, TermId)>,
    /// The execution conditions under which the program ends.
    pub ends: Vec<TermId>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Check {
    /// For a use of deferred poison, `Poison` stands for whichever check made it.
    pub kind: CheckKind,
    /// In the user's code.
    pub instruction: InstructionId,
    pub guard: TermId,
    /// It runs and fails. Earlier checks are not taken to have passed.
    pub failure: TermId,
}

#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub reason: CutReason,
    /// In the user's code.
    pub instruction: InstructionId,
    pub guard: TermId,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CutReason {
    Loop { function: FunctionId, id: LoopId, bound: u32 },
    Recursion { function: FunctionId, bound: u32 },
    Depth { function: FunctionId, bound: u32 },
    Unsupported(String),
}

/// One execution of an assertion or an assumption.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Milestone {
    pub instruction: InstructionId,
    pub guard: TermId,
}

impl Encoder<'_> {
    /// What to hold responsible for the current instruction.
    pub fn blame(&self) -> InstructionId {
        let entry = || self.module.functions[self.program.entry].instructions().next();
        self.origin().map(|origin| origin.instruction).or_else(entry).unwrap_or(self.frame.at)
    }

    pub fn is_on(&self, kind: CheckKind) -> bool {
        self.options.checks.contains(kind)
    }

    /// Whether what follows a failure of this check may be left meaningless.
    pub fn is_fatal(&self, kind: CheckKind) -> bool {
        self.is_on(kind) && !self.options.keep_going
    }

    pub fn check(&mut self, kind: CheckKind, fails: TermId) -> Flow {
        if self.is_on(kind) { self.oblige(kind, self.blame(), fails) } else { Ok(()) }
    }

    pub fn oblige(&mut self, kind: CheckKind, instruction: InstructionId, fails: TermId) -> Flow {
        let (decided, guard) = (self.decide(fails), self.guard());
        if decided != Some(false) || self.options.all || self.build.record.is_some() {
            let failure = self.build.deferred(Op::And, &[guard, fails]);
            self.obligations.checks.push(Check { kind, instruction, guard, failure });
        }
        if decided == Some(true) && !self.options.keep_going { Err(Ended) } else { Ok(()) }
    }

    /// Fails the check if it is on, and ends the path either way.
    pub fn fail<T>(&mut self, kind: CheckKind) -> Flow<T> {
        self.check(kind, TermId::TRUE)?;
        self.end_program()
    }

    pub fn end_program<T>(&mut self) -> Flow<T> {
        self.obligations.ends.push(self.guard());
        Err(Ended)
    }

    /// If the check is on, fails or poisons the result where `fault` holds, as the mode says.
    pub fn spoil(&mut self, result: &mut Scalar, kind: CheckKind, fault: impl FnOnce(&mut Self) -> TermId) -> Flow {
        if !self.is_on(kind) {
            return Ok(());
        }
        let fault = fault(self);
        match self.program.poison {
            PoisonMode::Eager => self.check(kind, fault)?,
            PoisonMode::Deferred => result.poison = self.build.or(result.poison, fault),
        }
        Ok(())
    }

    pub fn require_defined(&mut self, value: &[Scalar]) -> Flow {
        match self.build.derived(TermId::FALSE, value).poison {
            TermId::FALSE => Ok(()),
            poison => self.oblige(CheckKind::Poison, self.blame(), poison),
        }
    }

    pub fn assume(&mut self, condition: TermId) -> Flow {
        let before = Milestone { instruction: self.blame(), guard: self.guard() };
        let outcome = self.restrict(condition);
        let after = if outcome.is_ok() { self.guard() } else { TermId::FALSE };
        if after != before.guard {
            self.obligations.assumptions.push((before, after));
        }
        outcome
    }

    pub fn note_assertion(&mut self, instruction: InstructionId) {
        let guard = self.guard();
        if self.obligations.assertions.last().is_none_or(|last| (last.instruction, last.guard) != (instruction, guard)) {
            self.obligations.assertions.push(Milestone { instruction, guard });
        }
    }

    /// Notes the assertions that the current branch decides.
    pub fn note_assertions(&mut self) {
        if let Some(calls) = self.frame.plan.assertions.get(&self.instruction().block) {
            calls.clone().into_iter().for_each(|call| self.note_assertion(call));
        }
    }

    /// The path is not followed any further.
    pub fn cut(&mut self, reason: CutReason) {
        self.obligations.cuts.push(Cut { reason, instruction: self.blame(), guard: self.guard() });
    }

    pub fn unsupported<T>(&mut self, construct: impl Into<String>) -> Flow<T> {
        self.cut(CutReason::Unsupported(construct.into()));
        Err(Ended)
    }

    pub fn unsupported_if(&mut self, condition: TermId, construct: &str) -> Flow {
        self.branch_off(condition, |taken| taken.cut(CutReason::Unsupported(construct.into())))
    }
}
