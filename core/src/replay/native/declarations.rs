//! Where the arbitrary bytes of a local come from, each time that the run passes its declaration.

use crate::inputs::Site;
use crate::ir::{DebugBinding, InstructionId, Operand, Place, VariableId};
use crate::replay::contents::Cause;
use crate::replay::machine::{Machine, State};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Declarations<'a> {
    before: FxHashMap<InstructionId, Vec<&'a DebugBinding>>,
    passed: BTreeMap<VariableId, (&'a DebugBinding, Vec<Pass>)>,
}

/// The step, and where the arbitrary bytes in the local come from.
pub(super) type Pass = (usize, Option<Site>);

impl<'a> Declarations<'a> {
    pub fn of(machine: &Machine<'a>) -> Self {
        let mut declarations = Self::default();
        let bindings = machine.code.module.functions.iter().filter(|it| it.optnone).flat_map(|it| &it.bindings);
        for binding in bindings.filter(|it| machine.code.module.debug.variables[it.variable].argument.is_none()) {
            declarations.before.entry(binding.before).or_default().push(binding);
        }
        declarations
    }

    pub fn passed(&self) -> impl Iterator<Item = &(&'a DebugBinding, Vec<Pass>)> {
        self.passed.values()
    }

    /// To be called before each step.
    pub fn watch(&mut self, machine: &Machine) {
        let State { stack, memory, .. } = machine.state();
        for &binding in self.before.get(&stack.frame().at).into_iter().flatten() {
            let Place::Address(Operand::Register(register)) = binding.place else { continue };
            let object = stack.frame().registers[register.index()].first().and_then(|pointer| pointer.object());
            let first_byte =
                object.and_then(|it| memory[it].contents.read(0, 1, false, false, machine.reads().inputs()).ok());
            let source = first_byte.and_then(|found| Some(found.arbitrary.first()?.0.clone()));
            let site = source.filter(|it| it.cause == Cause::Uninitialised).map(|it| it.site);
            self.passed.entry(binding.variable).or_insert((binding, Vec::new())).1.push((stack.steps() + 1, site));
        }
    }
}
