//! The functions by which a program can steer which runs there are.

use super::Builtin;
use super::catalogue::Catalogue;
use super::classify::meaning;
use super::harness::is_from_sv_comp;
use super::meaning::Meaning;
use super::target::Target;
use crate::ir::{Function, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Assumes,
    /// Ends the run with no failure.
    Exits,
    Aborts,
    GivesInput,
}

/// By function, for a module that is not yet linked.
pub(crate) fn roles(module: &Module) -> Vec<Option<Role>> {
    let target = Target::of(module);
    let catalogue = Catalogue::new(target);
    let abort_is_assumption = module.functions.iter().any(|function| is_from_sv_comp(&function.name));
    let role = |function: &Function| match meaning(function, function.noreturn, &target, &catalogue)? {
        Meaning::Builtin(Builtin::Assume) => Some(Role::Assumes),
        Meaning::Builtin(Builtin::Abort) => Some(if abort_is_assumption { Role::Assumes } else { Role::Aborts }),
        Meaning::Builtin(Builtin::Stop | Builtin::Finish) => Some(Role::Exits),
        Meaning::Model(name) if name == "exit" => Some(Role::Exits),
        Meaning::Builtin(Builtin::Input { .. }) if function.noreturn => Some(Role::Exits),
        Meaning::Builtin(Builtin::Input { .. } | Builtin::MakeSymbolic) | Meaning::InputIn(_) => Some(Role::GivesInput),
        _ => None,
    };
    module.functions.iter().map(role).collect()
}
