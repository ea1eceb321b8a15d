//! One step of a proof by induction, as a program in which no loop that it covers needs a bound.
//!
//! Such a loop runs its first k - 1 rounds as they are. Then it *leaps* to an arbitrary state that satisfies its
//! invariants, runs k - 1 rounds in which checks are supposed to pass, and one in which they count, and must satisfy the
//! invariants again. A call of a function with a contract is replaced by what that promises.
//!
//! If no check of this program can fail, none of the original can. Take the first failure of a run: each loop around it
//! is in one of its first rounds, or its last k rounds can be followed from the state in which the first of them began.

mod conditions;
mod contracts;
mod expression;
mod reach;
mod rounds;
mod spelling;
mod stated;
mod vocabulary;

pub(crate) use conditions::Hints;
pub(crate) use contracts::{contracts_reached, obstacle};
pub(crate) use expression::{Algebra, Comparison, Expression, Int, Invariant};
pub(crate) use rounds::Steps;
pub(crate) use stated::Stated;
pub(crate) use vocabulary::{Variable, vocabulary};

use super::Transformed;
use super::annotations::calls_of;
use crate::analysis::{Frames, Program};
use crate::ir::{Builder, FunctionId, Operation};
use itertools::Itertools;
pub(crate) use rounds::Induced;

#[derive(Clone, Default)]
pub(crate) struct Design {
    pub k: u32,
    /// A loop's number is its place here.
    pub loops: Vec<Induced>,
    /// The functions that check contracts, whose calls are replaced.
    pub contracts: Vec<FunctionId>,
    /// Whether the entry is one of them, and is to be checked for every state of the globals.
    pub is_modular: bool,
    /// Whether the loops' variables are passed to the encoder. Such a program serves the search, and proves nothing.
    pub observes: bool,
}

/// A computed jump could not follow its labels.
pub(crate) fn can_cover_loops_of(program: &Program, function: FunctionId) -> bool {
    let (module, function) = (&program.module, &program.module.functions[function]);
    !function.library
        && function
            .instructions()
            .all(|id| !matches!(module.instructions[id].operation, Operation::IndirectBranch { .. }))
}

/// Its frames are still to be found.
pub(crate) fn apply(program: &Program, design: &Design) -> Transformed {
    let (module, mut builder) = (&program.module, Builder::new(&program.module));
    for &contract in &design.contracts {
        contracts::replace_call(&mut builder, program, contract, design.is_modular && contract == program.entry);
    }
    for function in design.loops.iter().map(|it| it.function).unique() {
        rounds::cover(&mut builder, program, function, design);
    }
    for call in module.functions.iter().flat_map(|it| calls_of(module, it, "__unspool_instantiates")) {
        let yes = builder.truth(true);
        builder.replace(call, Operation::Freeze(yes));
    }
    let mut transformed = Transformed::new(program, builder);
    transformed.program.frames = Some(Frames::default());
    transformed
}
