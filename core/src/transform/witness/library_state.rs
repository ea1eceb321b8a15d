//! The globals of the library's models, such as `errno`, which a skipped iteration may have written like any other.

use super::effects::{Obstacle, Write};
use super::iteration::Iteration;
use super::variables::{Variable, global_named};
use crate::ir::{Global, Type};

/// Forgetting a pointer that the library follows later, such as a handler, would only raise an alarm there.
pub(super) fn check_forgettable(iteration: &Iteration) -> Result<(), Obstacle> {
    let module = iteration.variables.module;
    let assigned = iteration.assignments.keys().filter_map(|variable| match *variable {
        Variable::Global(global) => Some(global),
        Variable::Local(_) => None,
    });
    let written = iteration.other_writes.iter().filter_map(|(_, write)| match *write {
        Write::GlobalObject(global) => Some(global),
        Write::Memory { pointer, .. } => global_named(module, iteration.variables.root(iteration.function, pointer)),
        Write::Variable(_) | Write::Seal(_) => None,
    });
    let holds_pointers = |global: &Global| {
        let mut cell = global.ty;
        while let Type::Array { element, .. } = module.types[cell] {
            cell = element;
        }
        module.types[cell] == Type::Pointer
    };
    match assigned.chain(written).map(|id| &module.globals[id]).any(|global| global.library && holds_pointers(global)) {
        true => Err("leaves a pointer with the library, as `atexit` and `strtok` do".into()),
        false => Ok(()),
    }
}
