//! Where a run stands: the current instruction, and the user's code that answers for it.

use super::call_stack::{CallStack, Frame};
use super::code::Code;
use super::outcome::Position;
use crate::analysis::Analysis;
use crate::inputs::{ScopeId, Scopes, Site};
use crate::ir::{Instruction, InstructionId, Module, Operand, TypeId, Types};

#[derive(Clone, Copy)]
pub(super) struct Here<'a> {
    pub code: &'a Code<'a>,
    pub stack: &'a CallStack,
}

impl<'a> Here<'a> {
    pub fn module(self) -> &'a Module {
        self.code.module
    }

    pub fn types(self) -> &'a Types {
        &self.code.module.types
    }

    pub fn frame(self) -> &'a Frame {
        self.stack.frame()
    }

    pub fn instruction(self) -> &'a Instruction {
        &self.code.module.instructions[self.frame().at]
    }

    /// Of the current function.
    pub fn analysis(self) -> &'a Analysis {
        self.code.program.analysis(self.frame().function)
    }

    pub fn type_of(self, operand: Operand) -> TypeId {
        self.code.module.type_of(self.frame().function, operand)
    }

    pub fn in_library(self) -> bool {
        self.code.module.functions[self.frame().function].library
    }

    pub fn site(self, scopes: &mut Scopes) -> Site {
        let Position { scope, instruction } = self.stack.position(scopes);
        Site::At(scope, instruction)
    }

    /// Where the user's code is; `None` in start-up code.
    pub fn user_position(self, scopes: &mut Scopes) -> Option<Position> {
        if self.in_library() { self.frame().user_call } else { Some(self.stack.position(scopes)) }
    }

    /// The instruction of `user_position`.
    pub fn user_instruction(self) -> Option<InstructionId> {
        if self.in_library() { self.frame().user_call.map(|call| call.instruction) } else { Some(self.frame().at) }
    }

    /// What to hold responsible for the current instruction.
    pub fn blame(self, scopes: &mut Scopes) -> Position {
        let scope = self.user_position(scopes).map_or(ScopeId::ROOT, |user| user.scope);
        Position { scope, instruction: self.blamed_instruction() }
    }

    pub fn blamed_instruction(self) -> InstructionId {
        self.user_instruction().unwrap_or_else(|| self.code.program.first_instruction())
    }

    /// As in "`malloc` at line 7".
    pub fn call_in_words(self) -> String {
        let (names, id) = (&self.code.names, self.blamed_instruction());
        let name = names.callee(id).map_or("the operation".into(), |it| format!("`{}`", names.function(it)));
        format!("{name} at {}", names.line(id))
    }
}
