//! Facts about a linked program and its functions. Nothing here changes a module.

mod decisions;
mod frames;
mod goals;
mod leaving;
mod lifetimes;
mod loop_numbers;
mod loops;
mod optimiser;
mod program;
mod promote;
mod subscripts;
mod undef;
mod undef_in_pairs;
pub(crate) mod uses_of_values;

pub(crate) use frames::{Frame, Frames, Lineage, Pointee, Pointees, Written};
pub(crate) use goals::{Fact, Goal, Test, goals};
pub(crate) use lifetimes::is_start;
pub(crate) use loop_numbers::is_idle;
pub(crate) use loops::{LoopId, Loops};
pub(crate) use optimiser::poison_mode;
pub(crate) use program::Program;
pub(crate) use subscripts::Subscript;
pub(crate) use undef_in_pairs::UndefUses;

use crate::ir::{FunctionId, InstructionId, Module, Operation, RegisterId};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug)]
pub(crate) struct Analysis {
    pub loops: Loops,
    /// By loop, the number that a bound or a message names it by. A quantifier's has none, and needs no bound.
    pub loop_numbers: Vec<Option<u32>>,
    /// The results of the allocas that can live in a variable instead of memory.
    pub promotable: FxHashSet<RegisterId>,
    /// The results of the allocas that `lifetime.start` brings to life.
    pub scoped: FxHashMap<RegisterId, Renewal>,
    /// The scoped alloca that each lifetime marker names, through bitcasts and zero offsets.
    pub markers: FxHashMap<InstructionId, RegisterId>,
    /// For each load and store, the subscripts to check against their array types.
    pub subscripts: FxHashMap<InstructionId, Vec<Subscript>>,
    /// The operands, by instruction and position, where `undef` counts as poison does in deferred mode.
    pub lasting_undefs: FxHashSet<(InstructionId, usize)>,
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
    pub fn of(module: &Module, id: FunctionId) -> Self {
        let function = &module.functions[id];
        let graph = loops::Graph::of(module, function);
        let lifetimes = lifetimes::Lifetimes::of(module, function, &graph);
        let promotable = promote::promotable(module, id, &lifetimes);
        let loops = Loops::of(&graph);
        Self {
            loop_numbers: loop_numbers::of(module, function, &loops, false),
            loops,
            subscripts: subscripts::of(module, function),
            lasting_undefs: undef::lasting(module, function, &promotable),
            promotable,
            scoped: lifetimes.scoped,
            markers: lifetimes.markers,
        }
    }

    /// Whether an alloca takes stack for the whole call. Unoptimised code shares no room between blocks.
    pub fn is_in_frame(&self, module: &Module, alloca: InstructionId) -> bool {
        let instruction = &module.instructions[alloca];
        let is_scoped = instruction.result.is_some_and(|register| self.scoped.contains_key(&register));
        matches!(instruction.operation, Operation::Alloca { count: None, .. })
            && instruction.block.index() == 0
            && (module.functions[instruction.function].optnone || !is_scoped)
    }
}

/// The name of the function that an operation calls outright.
fn callee_name<'a>(module: &'a Module, operation: &Operation) -> Option<&'a str> {
    let Operation::Call(call) = operation else { return None };
    Some(&module.functions[module.direct_callee(call.callee)?].name)
}
