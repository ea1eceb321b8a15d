//! What is worked out about a function before it is encoded or run. Instructions are never changed.

mod loops;
mod promote;
mod subscripts;

pub(crate) use loops::{Loop, LoopId, Loops};
pub(crate) use subscripts::Subscript;

use crate::ir::{FunctionId, InstructionId, Module, RegisterId};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug)]
pub(crate) struct Analysis {
    pub loops: Loops,
    /// The results of the allocas that can live in a variable instead of memory.
    pub promotable: FxHashSet<RegisterId>,
    /// The results of the allocas that `lifetime.start` brings to life.
    pub scoped: FxHashSet<RegisterId>,
    /// For each load and store, the subscripts to check against their array types.
    pub subscripts: FxHashMap<InstructionId, Vec<Subscript>>,
}

impl Analysis {
    pub fn of(_module: &Module, _function: FunctionId) -> Self {
        todo!()
    }
}
