//! A place in the unrolled program. The schedule moves it; everything else is handed a copy.

use super::builder::Builder;
use super::plan::Plan;
use super::record::Origin;
use super::task::Task;
use super::value::{Scalar, Value};
use crate::analysis::{Analysis, Lineage};
use crate::fingerprint::fingerprint;
use crate::ilr::TermId;
use crate::inputs::{InputKey, ScopeId, Site};
use crate::ir::{Function, FunctionId, Instruction, InstructionId, Operand, TypeId};

#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    pub task: &'a Task<'a>,
    pub function: FunctionId,
    pub plan: &'a Plan,
    pub at: InstructionId,
    /// The calls and rounds of loops that lead here.
    pub scope: ScopeId,
    /// The call that the function returns to; the start function has none.
    pub call: Option<InstructionId>,
    /// Of the current call.
    pub lineage: Lineage,
    /// The innermost call in the user's code that led here.
    user_call: Option<Origin>,
}

impl<'a> Position<'a> {
    pub fn start(task: &'a Task<'a>) -> Self {
        Self::first_in(task, task.program.start, ScopeId::ROOT)
    }

    /// Where the current call leads.
    pub fn entering(&self, callee: FunctionId, scope: ScopeId) -> Self {
        let lineage = self.lineage_of(self.site());
        Self { call: Some(self.at), lineage, user_call: self.origin(), ..Self::first_in(self.task, callee, scope) }
    }

    fn first_in(task: &'a Task<'a>, function: FunctionId, scope: ScopeId) -> Self {
        let at = InstructionId(task.module.functions[function].blocks[0].range.start);
        Self { task, function, plan: task.plan(function), at, scope, call: None, lineage: 0, user_call: None }
    }

    pub fn function(&self) -> &'a Function {
        &self.task.module.functions[self.function]
    }

    pub fn analysis(&self) -> &'a Analysis {
        self.task.program.analysis(self.function)
    }

    pub fn instruction(&self) -> &'a Instruction {
        &self.task.module.instructions[self.at]
    }

    pub fn type_of(&self, operand: Operand) -> TypeId {
        self.task.module.type_of(self.function, operand)
    }

    pub fn site(&self) -> Site {
        Site::At(self.scope, self.at)
    }

    /// Of what the current call makes at a site, in whichever round.
    pub fn lineage_of(&self, site: Site) -> Lineage {
        let site = if let Site::At(_, instruction) = site { Site::At(ScopeId::ROOT, instruction) } else { site };
        fingerprint((self.lineage, site))
    }

    pub fn result_key(&self, leaf: usize) -> InputKey {
        InputKey::Result { site: self.site(), leaf: leaf as u32 }
    }

    /// Where the user's code is; `None` in start-up code.
    pub fn origin(&self) -> Option<Origin> {
        let here = Origin { scope: self.scope, instruction: self.at };
        if self.function().library { self.user_call } else { Some(here) }
    }

    /// What to hold responsible for the current instruction.
    pub fn blame(&self) -> InstructionId {
        self.origin().map_or_else(|| self.task.program.first_instruction(), |origin| origin.instruction)
    }

    /// Puts the terms that are made from now on down to this instruction.
    pub fn note_origin(&self, build: &mut Builder) {
        if let Some(record) = &mut build.record {
            record.move_to(self.origin(), TermId::new(build.rewriter.terms.count()));
        }
    }

    /// Records what the current instruction gives, stores, returns or branches on.
    pub fn note_value(&self, build: &mut Builder, value: &[Scalar]) {
        if let Some(record) = &mut build.record
            && !self.function().library
        {
            value.iter().for_each(|scalar| record.handled(scalar.term, self.at));
        }
    }

    pub fn name_slot(&self, build: &mut Builder, slot: usize, value: &Value) {
        let (function, plan) = (self.function(), self.plan);
        if let (Value::One(scalar), Some(&register), false) = (value, plan.registers.get(slot), function.library)
            && build.record.is_some()
            && let Some(name) = plan.name(function, register)
        {
            build.name(scalar.term, || name);
        }
    }
}
