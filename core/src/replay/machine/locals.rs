//! The locals of a frame: allocas, lifetime markers, and saving and restoring the stack.

use super::Machine;
use crate::analysis::Renewal;
use crate::ir::{Operation, RegisterId};
use crate::options::CheckKind;
use crate::replay::memory::{Kind, Life};
use crate::replay::number::Number;
use crate::replay::outcome::Flow;
use crate::replay::stack_size::check_stack_size;
use crate::replay::value::{ObjectId, Provenance, Scalar};

impl Machine<'_> {
    pub(super) fn alloca(&mut self) -> Flow<Scalar> {
        let register = self.instruction().result.expect("an alloca has a result");
        let analysis = self.analysis();
        let renewal = analysis.scoped.get(&register);
        if let Operation::Alloca { element, .. } = self.instruction().operation
            && analysis.is_in_frame(self.code.module, self.frame().at)
        {
            self.state.stack.reserve(self.code.module.types.allocation_size(element));
            self.check_stack(register)?;
        }
        if renewal == Some(&Renewal::NewObject) {
            return Ok(Scalar::null());
        }
        let object = self.make_local(register)?;
        if renewal.is_some() {
            self.state.memory.end(object, Life::Unborn);
        }
        Ok(self.state.memory.pointer(object, 0))
    }

    fn make_local(&mut self, register: RegisterId) -> Flow<ObjectId> {
        let (function, types) = (self.frame().function, &self.code.module.types);
        let definition = self.code.module.functions[function].registers[register].definition;
        let Some(&Operation::Alloca { element, count, alignment }) =
            definition.map(|id| &self.code.module.instructions[id].operation)
        else {
            unreachable!("only allocas make locals")
        };
        self.code.require_modelled(element)?;
        let count = count.map(|count| self.evaluator().defined(count, 0, "is the length of an array")).transpose()?;
        let size = &count.map_or(Number::ONE, |count| count.bits) * &types.allocation_size(element).into();
        let analysis = self.code.program.analysis(function);
        let alignment = (!analysis.promotable.contains(&register)).then_some(alignment);
        let object = self.allocator().make(
            Kind::Local(function, register),
            size.wrap(types.pointer_width()).low(),
            alignment,
        )?;
        self.state.stack.add_local(object, analysis.scoped.contains_key(&register));
        self.check_stack(register)?;
        Ok(object)
    }

    pub(super) fn lifetime_marker(&mut self, start: bool) -> Flow {
        let analysis = self.analysis();
        let Some(&register) = analysis.markers.get(&self.frame().at) else { return Ok(()) };
        let current = self.frame().registers[register.index()][0].object();
        if let Some(object) = current {
            self.state.memory.end(object, Life::OutOfScope);
        }
        match current.filter(|_| analysis.scoped[&register] == Renewal::SameObject) {
            _ if !start => {}
            Some(object) => {
                self.allocator().renew(object);
                self.check_stack(register)?;
            }
            None => {
                let object = self.make_local(register)?;
                self.state.stack.set(register, self.state.memory.pointer(object, 0).into_value());
            }
        }
        Ok(())
    }

    /// The token counts the frame's locals.
    pub(super) fn stack_save(&self) -> Scalar {
        Scalar::with(self.frame().locals.len() as u64, Provenance::Nowhere)
    }

    pub(super) fn stack_restore(&mut self, token: &Scalar) {
        let kept = token.bits.at_most(self.frame().locals.len() as u64) as usize;
        for object in self.state.stack.drop_locals(kept) {
            self.state.memory.end(object, Life::OutOfScope);
        }
    }

    /// The stack ends only where the inputs say that it may, so that a bug that needs no small stack can be shown.
    fn check_stack(&mut self, alloca: RegisterId) -> Flow {
        let here = self.state.here(&self.code);
        let may_end = self.judge().is_on(CheckKind::StackOverflow) && !here.in_library();
        if may_end && self.reads.is_mishap_chosen(here) {
            check_stack_size(here, &self.state.memory, alloca)
        } else {
            Ok(())
        }
    }
}
