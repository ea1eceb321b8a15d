//! The way back from a module that was built to the one that it was built from.

use super::printer::{Line, Subject, print};
use super::{FunctionId, GlobalId, InstructionId, Module};

#[derive(Debug)]
pub(crate) struct Derivation {
    /// By instruction of the new module.
    pub(super) origins: Vec<Origin>,
    /// By function and block of the new module, why the block was added.
    pub(super) purposes: Vec<Vec<Option<&'static str>>>,
    /// So many of the globals and functions are the old module's, with their old ids.
    pub(super) old_globals: usize,
    pub(super) old_functions: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Origin {
    Kept(InstructionId),
    /// Such as a terminator that has other targets now.
    Changed(InstructionId),
    Added,
}

impl Derivation {
    /// `None` if it was added, as for the next two.
    pub fn old_instruction(&self, id: InstructionId) -> Option<InstructionId> {
        match self.origins[id.index()] {
            Origin::Kept(old) | Origin::Changed(old) => Some(old),
            Origin::Added => None,
        }
    }

    pub fn old_global(&self, id: GlobalId) -> Option<GlobalId> {
        (id.index() < self.old_globals).then_some(id)
    }

    pub fn old_function(&self, id: FunctionId) -> Option<FunctionId> {
        (id.index() < self.old_functions).then_some(id)
    }

    /// Whether the old module has no such line.
    pub fn is_new(&self, subject: Subject) -> bool {
        match subject {
            Subject::Global(id) => self.old_global(id).is_none(),
            Subject::Function(id) | Subject::End(id) => self.old_function(id).is_none(),
            Subject::Block(function, block) => self.purposes[function.index()][block.index()].is_some(),
            Subject::Instruction(id) => !matches!(self.origins[id.index()], Origin::Kept(_)),
            Subject::Other => false,
        }
    }

    /// The new module, with a comment on each added block.
    pub fn print(&self, module: &Module) -> Vec<Line> {
        let mut lines = print(module);
        for line in &mut lines {
            if let Subject::Block(function, block) = line.subject
                && let Some(purpose) = self.purposes[function.index()][block.index()]
            {
                line.text += &format!(" ; {purpose}");
            }
        }
        lines
    }
}
