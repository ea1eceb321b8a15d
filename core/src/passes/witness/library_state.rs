//! The globals of the library's models, such as `errno`, which a skipped iteration may have written like any other.
//!
//! They are not in the program's text, and one of the program's own may have the same name. So the new text declares
//! a stand-in for each, which linking replaces.

use super::effects::{Obstacle, Write};
use super::iteration::Iteration;
use super::variables::{Variable, global_named};
use crate::ir::{ConstantKind, Global, GlobalId, Module, Type};

pub(super) const STAND_IN: &str = "witness-library.";

/// Declarations of the stand-ins that a loop needs.
pub(super) fn declarations(iteration: &Iteration) -> Result<Vec<String>, Obstacle> {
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
    let declare = |global: &Global| {
        let mut cell = global.ty;
        while let Type::Array { element, .. } = module.types[cell] {
            cell = element;
        }
        // Forgetting a pointer that the library follows later, such as a handler, would only raise an alarm there.
        match module.types[cell] == Type::Pointer {
            true => Err("leaves a pointer with the library, as `atexit` and `strtok` do".into()),
            false => Ok(format!("@{STAND_IN}{} = external global i8", global.name)),
        }
    };
    assigned.chain(written).map(|id| &module.globals[id]).filter(|global| global.library).map(declare).collect()
}

/// Makes each mention of a stand-in name the library's global.
pub(crate) fn replace_stand_ins(module: &mut Module) {
    for constant in &mut module.constants {
        if let ConstantKind::Global(id) = &mut constant.kind
            && let Some(name) = module.globals[*id].name.strip_prefix(STAND_IN)
            && let Some(real) = module.globals.iter().position(|global| global.library && global.name == name)
        {
            *id = GlobalId::new(real);
        }
    }
}
