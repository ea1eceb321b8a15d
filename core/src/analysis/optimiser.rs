//! Whether an optimiser has been over a module, going by what it would have left and what it would have removed.

use super::promote;
use crate::ir::{FunctionId, Module};
use crate::library::{ERROR_FUNCTIONS, VENDOR};
use crate::options::PoisonMode;

/// `None` if the module shows both, or neither.
pub(crate) fn poison_mode(module: &Module) -> Option<PoisonMode> {
    // In optimised C, the error functions are marked `optnone` so that calls to them survive.
    let own = || (0..).map(FunctionId).zip(&module.functions).filter(|(_, it)| !it.library && it.has_body());
    let kept_from_it = own().any(|(_, it)| it.optnone && !ERROR_FUNCTIONS.contains(&&*it.name));
    // Rust checks its arithmetic with branches, so its poison is deferred at any level.
    if module.compiler.as_ref().is_some_and(|name| name.starts_with("rustc")) {
        return Some(PoisonMode::Deferred);
    }
    if module.triple.split('-').nth(1).is_some_and(|vendor| vendor.starts_with(VENDOR)) {
        return Some(if kept_from_it { PoisonMode::Eager } else { PoisonMode::Deferred });
    }
    let untouched = kept_from_it || own().any(|(id, _)| promote::finds_any(module, id));
    match (module.optimiser_marks, untouched) {
        (true, false) => Some(PoisonMode::Deferred),
        (false, true) => Some(PoisonMode::Eager),
        _ => None,
    }
}
