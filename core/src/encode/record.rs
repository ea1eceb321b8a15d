//! What is kept for showing: the unrolled graphs, and the names and origins of terms.

use crate::ilr::TermId;
use crate::inputs::ScopeId;
use crate::ir::{BlockId, FunctionId, InstructionId};
use rustc_hash::FxHashMap;

/// Beyond this many, only the first value of each instruction is kept.
const MOST_VALUES: usize = 4_000_000;

#[derive(Default)]
pub(crate) struct Record {
    /// The call graph, parents first; 0 is the start function. Library functions are among them.
    pub contexts: Vec<Context>,
    /// The unrolled control-flow graphs, in the order of encoding.
    pub blocks: Vec<BlockCopy>,
    /// Each raw term, with every execution of an instruction that made it.
    pub origins: Vec<(TermId, Origin)>,
    /// Rising: the terms from this id on, those of rewriting too, first appeared in this execution.
    pub first_seen: Vec<(TermId, Origin)>,
    /// Of raw terms, as in `x#2`, `g#1` for a guard and `mem#3`.
    pub names: FxHashMap<TermId, String>,
    /// The raw terms that the user's instructions gave, stored, returned or branched on, whoever made them, and the
    /// fixed addresses that they passed.
    pub values: Vec<(TermId, InstructionId)>,
    /// The inputs that stand for the entry function's parameters.
    pub parameters: Vec<TermId>,
    /// By instruction.
    progress: Vec<Progress>,
    /// By the index of a guard, the branch or assumption that added its literal.
    branches: Vec<Option<Origin>>,
    uses_of_name: FxHashMap<String, u32>,
    current: Option<Origin>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    reached: bool,
    latest_value: Option<TermId>,
}

/// One execution of an instruction of the user's; for library code, the instruction that called it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub scope: ScopeId,
    pub instruction: InstructionId,
}

#[derive(Clone, Debug)]
pub(crate) struct Context {
    /// The calling context and the call.
    pub caller: Option<(usize, InstructionId)>,
    pub function: FunctionId,
    pub scope: ScopeId,
    /// The bound kept the call from being followed.
    pub cut: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct BlockCopy {
    pub context: usize,
    pub scope: ScopeId,
    pub block: BlockId,
    /// Its execution condition.
    pub guard: TermId,
    pub predecessors: Vec<usize>,
    /// The loop heads to which the bound kept it from going back.
    pub cut_edges: Vec<BlockId>,
}

impl Record {
    pub(super) fn move_to(&mut self, origin: Option<Origin>, next_term: TermId) {
        self.current = origin;
        if let Some(origin) = origin {
            self.first_seen.pop_if(|last| last.0 == next_term);
            self.first_seen.push((next_term, origin));
            self.progress_of(origin.instruction).reached = true;
        }
    }

    /// Whether some path within the bound gets to an instruction of the user's.
    pub fn reaches(&self, instruction: InstructionId) -> bool {
        self.progress.get(instruction.index()).is_some_and(|progress| progress.reached)
    }

    fn progress_of(&mut self, instruction: InstructionId) -> &mut Progress {
        if self.progress.len() <= instruction.index() {
            self.progress.resize(instruction.index() + 1, Progress::default());
        }
        &mut self.progress[instruction.index()]
    }

    pub(super) fn handled(&mut self, term: TermId, instruction: InstructionId) {
        match self.progress_of(instruction).latest_value.replace(term) {
            Some(latest) if latest == term || self.values.len() >= MOST_VALUES => {}
            _ => self.values.push((term, instruction)),
        }
    }

    pub(super) fn branched(&mut self, guard: usize) {
        self.branches.resize(guard + 1, None);
        self.branches[guard] = self.current;
    }

    pub(super) fn move_to_branch(&mut self, guard: usize, next_term: TermId) {
        self.move_to(self.branches[guard], next_term);
    }

    pub(super) fn made(&mut self, term: TermId) {
        self.origins.extend(self.current.map(|origin| (term, origin)));
    }

    pub(super) fn name(&mut self, term: TermId, stem: impl FnOnce() -> String) {
        // An assignment that only copies a value is one of its origins too.
        self.made(term);
        self.names.entry(term).or_insert_with(|| {
            let stem = stem();
            let uses = self.uses_of_name.entry(stem.clone()).or_default();
            *uses += 1;
            format!("{stem}#{}", *uses - 1)
        });
    }
}
