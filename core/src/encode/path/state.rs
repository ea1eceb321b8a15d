//! What differs from one path to another.

use super::guards::GuardId;
use crate::encode::builder::Builder;
use crate::encode::value::Value;
use crate::ilr::{Op, TermId};
use crate::memory::{FIRST_ADDRESS, ObjectId, Placement};
use crate::transform::witness;

#[derive(Clone)]
pub(crate) struct Path {
    /// Only a branch, an assumption or a merge changes it.
    pub(super) guard: GuardId,
    pub memory: TermId,
    pub heap: TermId,
    /// Under `uninitialised`, a second memory in which each bit says that the same bit of the first was never written.
    pub unwritten: TermId,
    /// Where the next object may start.
    pub free_address: Placement,
    /// Whether a resource has run out.
    pub starved: TermId,
    /// The locals that take stack beyond their frames'; some may have ended.
    pub on_stack: Vec<ObjectId>,
    /// The current function's variables, `None` where the value cannot matter. On the way to a block the values of its
    /// phis follow them.
    pub slots: Vec<Option<Value>>,
    /// On the way out of a function.
    pub result: Option<Value>,
    /// By level, whether the witness index is one for which checks count here.
    pub focus: [TermId; witness::MOST_LEVELS],
    /// The `assigns` clauses that are in force, outermost first. Paths that meet have the same.
    pub permits: Vec<Permit>,
    /// While this is positive, a proof by induction takes checks to have passed.
    pub supposing: u32,
}

#[derive(Clone)]
pub(crate) struct Permit {
    /// This object and those after it may be written freely.
    pub first_new: ObjectId,
    /// Each a pointer and a length.
    pub ranges: Vec<(TermId, TermId)>,
}

impl Path {
    pub fn initial(build: &mut Builder) -> Self {
        Self {
            guard: GuardId::ALWAYS,
            memory: build.op(Op::InitialMemory, &[]),
            unwritten: build.op(Op::InitialMemory, &[]),
            heap: build.op(Op::EmptyHeap, &[]),
            free_address: Placement::at(FIRST_ADDRESS.into()),
            starved: TermId::FALSE,
            on_stack: Vec::new(),
            slots: Vec::new(),
            result: None,
            focus: [TermId::TRUE; witness::MOST_LEVELS],
            permits: Vec::new(),
            supposing: 0,
        }
    }

    /// Moves the path out. What is left has no slots, and is good only for ending.
    pub fn take(&mut self) -> Self {
        let slots = std::mem::take(&mut self.slots);
        Self { slots, ..self.clone() }
    }
}
