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
    pub scoped: FxHashMap<RegisterId, Renewal>,
    /// The scoped alloca that each lifetime marker names, through bitcasts and zero offsets.
    pub markers: FxHashMap<InstructionId, RegisterId>,
    /// For each load and store, the subscripts to check against their array types.
    pub subscripts: FxHashMap<InstructionId, Vec<Subscript>>,
}

/// What a `lifetime.start` does. Either way the contents are fresh, and keyed by the marker's site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Renewal {
    /// Ends the register's object, if any, and makes a new one at the marker; the alloca itself makes none. Chosen when
    /// the register is only used while certainly alive, or in casts that only markers use. Promotable allocas all are.
    NewObject,
    /// Revives the object that the alloca made dead.
    SameObject,
}

impl Analysis {
    pub fn of(_module: &Module, _function: FunctionId) -> Self {
        todo!()
    }
}
