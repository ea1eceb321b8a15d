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
    pub assertions: Vec<Assertion>,
    pub assumptions: Vec<Assumption>,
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
    Loop {
        function: FunctionId,
        id: LoopId,
        bound: u32,
    },
    Recursion {
        function: FunctionId,
        bound: u32,
    },
    Depth {
        function: FunctionId,
        bound: u32,
    },
    /// A set or copy, under `--ranges loops`.
    Range {
        bound: u32,
    },
    Unsupported(String),
    /// A call of a function that has no body and is no stub.
    Missing(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Assertion {
    pub instruction: InstructionId,
    pub guard: TermId,
    /// It is a branch around a call that fails, and the guard is the branch's.
    branches: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Assumption {
    pub instruction: InstructionId,
    pub condition: TermId,
    /// The execution conditions.
    pub before: TermId,
    pub after: TermId,
}

impl Obligations {
    pub fn branching_assertions(&self) -> impl Iterator<Item = &Assertion> {
        self.assertions.iter().filter(|assertion| assertion.branches)
    }

    /// Whether a greater `--unwind` would change anything.
    pub fn is_cut_by_unwind(&self, unwind: u32) -> bool {
        let is_its = |cut: &Cut| matches!(cut.reason, CutReason::Loop { bound, .. } | CutReason::Recursion { bound, .. } | CutReason::Range { bound } if bound >= unwind);
        self.cuts.iter().any(is_its)
    }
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
        let (decided, guard) = (self.build.decided(fails), self.guard_in_focus());
        if decided != Some(false) || self.options.decides_every_check() || self.build.record.is_some() {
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
        self.sensitivity.poison |= self.build.decided(fault) != Some(false);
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
        let (instruction, before) = (self.blame(), self.guard());
        let outcome = self.restrict(condition);
        let after = if outcome.is_ok() { self.guard() } else { TermId::FALSE };
        // What library models assume of their own inputs is part of their meaning.
        if after != before && !self.function().library {
            self.obligations.assumptions.push(Assumption { instruction, condition, before, after });
        }
        outcome
    }

    pub fn note_assertion(&mut self, instruction: InstructionId, branches: bool) {
        let assertion = Assertion { instruction, guard: self.guard(), branches };
        if self.obligations.assertions.last() != Some(&assertion) {
            self.obligations.assertions.push(assertion);
        }
    }

    /// Notes the assertions that the current branch decides.
    pub fn note_assertions(&mut self) {
        if let Some(calls) = self.frame.plan.assertions.get(&self.instruction().block) {
            calls.clone().into_iter().for_each(|call| self.note_assertion(call, true));
        }
    }

    /// The path is not followed any further.
    pub fn cut(&mut self, reason: CutReason) {
        let guard = self.guard_in_focus();
        self.obligations.cuts.push(Cut { reason, instruction: self.blame(), guard });
    }

    pub fn unsupported<T>(&mut self, construct: impl Into<String>) -> Flow<T> {
        self.cut(CutReason::Unsupported(construct.into()));
        Err(Ended)
    }

    pub fn unsupported_if(&mut self, condition: TermId, construct: &str) -> Flow {
        self.branch_off(condition, |taken| taken.cut(CutReason::Unsupported(construct.into())))
    }
}
