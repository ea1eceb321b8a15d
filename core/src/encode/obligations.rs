//! What the solver will be asked: can a check fail, and can a path be cut short?

use crate::analysis::LoopId;
use crate::ilr::TermId;
use crate::inputs::ScopeId;
use crate::ir::{FunctionId, InstructionId};
use crate::options::{CheckKind, Options};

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
    pub observations: Vec<Observation>,
    /// The most that a loop which was cut looks like needing; the largest number if one has no counter that tells.
    pub counted_rounds: Option<u64>,
    /// Only while a bound is looked for.
    pub rounds: Vec<Round>,
}

/// A path goes round a loop again, or re-enters a function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Round {
    /// The least `--unwind` that allows it.
    pub bound: u32,
    pub guard: TermId,
    /// So many of the checks come before it.
    pub checks_before: usize,
}

/// A path has come to one of the program's probes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Observation {
    pub instruction: InstructionId,
    pub scope: ScopeId,
    pub guard: TermId,
    pub value: Option<TermId>,
    /// So many of the checks come before it.
    pub checks_before: usize,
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
    /// One more pre-emption.
    Switches {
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
    pub(super) branches: bool,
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
    pub(super) fn append(&mut self, later: Self) {
        let offset = self.checks.len();
        let observations = later.observations.into_iter();
        self.observations.extend(observations.map(|it| Observation { checks_before: it.checks_before + offset, ..it }));
        self.rounds.extend(later.rounds.into_iter().map(|it| Round { checks_before: it.checks_before + offset, ..it }));
        self.checks.extend(later.checks);
        self.cuts.extend(later.cuts);
        self.assertions.extend(later.assertions);
        self.assumptions.extend(later.assumptions);
        self.ends.extend(later.ends);
        self.counted_rounds = self.counted_rounds.max(later.counted_rounds);
    }

    pub fn branching_assertions(&self) -> impl Iterator<Item = &Assertion> {
        self.assertions.iter().filter(|assertion| assertion.branches)
    }
}

impl CutReason {
    /// Whether a greater `--unwind` would change anything.
    pub fn is_by_unwind(&self, unwind: u32, options: &Options) -> bool {
        match *self {
            Self::Loop { bound, .. } => bound.saturating_add(options.cbmc_bounds.into()) >= unwind,
            Self::Recursion { bound, .. } | Self::Range { bound } => bound >= unwind,
            _ => false,
        }
    }

    /// If not, it is something that is not modelled.
    pub fn is_bound(&self) -> bool {
        !matches!(self, Self::Unsupported(_) | Self::Missing(_))
    }
}
