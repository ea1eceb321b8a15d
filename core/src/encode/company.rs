//! What instructions tell the scheduler of threads, and what they must know of it.

use super::value::Value;
use crate::ilr::TermId;
use crate::inputs::Site;
use crate::ir::{GlobalId, TypeId};
use crate::memory::{ObjectId, Placement};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A thread's copies of the thread-local variables. The main thread has the originals.
pub(crate) type OwnGlobals = Rc<[(GlobalId, ObjectId)]>;

#[derive(Default)]
pub(crate) struct Company {
    /// Since the scheduler last took them.
    pub touches: Vec<Touch>,
    /// How often some part of a path has gone no further.
    pub endings: usize,
    /// Of the thread that runs.
    pub own_globals: OwnGlobals,
    /// An instruction makes the same object in every interleaving: by its site, how many it has made before, and size.
    pub objects: FxHashMap<(Site, usize, TermId), ObjectId>,
    pub made_by_instruction: usize,
    /// Objects have one place in all interleavings.
    pub free_address: Option<Placement>,
}

#[derive(Clone)]
pub(crate) struct Touch {
    pub kind: TouchKind,
    pub pointer: TermId,
    /// `None` if it is about the object's life.
    pub length: Option<TermId>,
    pub stored: Option<Stored>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TouchKind {
    Reads,
    Writes,
}

/// By a `store`.
#[derive(Clone)]
pub(crate) struct Stored {
    pub ty: TypeId,
    pub value: Value,
    pub takes_effect: TermId,
}
