//! Makes a `const` local a constant, just before anything but its initialiser gets the means to write it.

use super::body::{Body, Use, place};
use super::insertions::{Insertions, Marker};
use super::source::Sources;
use crate::ir::*;
use itertools::Itertools;

pub(super) fn mark(body: &Body, sources: &Sources, insertions: &mut Insertions) {
    let module = body.module;
    for (local, binding) in body.declarations() {
        let variable = &module.debug.variables[binding.variable];
        // Other `return`s may write the place of the result.
        let is_wanted = is_constant(module, variable.ty) && body.name(local) != "retval";
        let Some(ty) = body.local_type(local).filter(|_| is_wanted) else { continue };
        let uses = body.uses(local);
        let risks = uses.iter().filter(|&&(id, kind)| id >= binding.before && matches!(kind, Use::Write | Use::Escape));

        let declared = place(module, binding.location);
        let initialises = |id: InstructionId| {
            let (Some((file, start)), Some((written_in, at))) =
                (declared, place(module, module.instructions[id].location))
            else {
                return true;
            };
            at <= start || written_in != file || sources.get(file).end_of_clause(start).is_none_or(|end| at <= end)
        };
        let writes = risks.clone().filter(|&&(_, kind)| kind == Use::Write && variable.argument.is_none());
        let initialised = writes.map(|&(id, _)| id).rfind(|&id| initialises(id));

        let later = risks.map(|&(id, _)| id).filter(|&id| Some(id) > initialised);
        let later = later
            .dedup_by(|&one, &other| module.instructions[one].block == module.instructions[other].block)
            .collect_vec();
        // A jump back may initialise it again within one life.
        if !later.is_empty() && initialised.is_some() && uses.iter().all(|&(_, kind)| kind != Use::LifetimeMarker) {
            insertions.marker(binding.before, Marker::InvariantEnd, local, ty);
        }
        for id in later {
            insertions.marker(id, Marker::InvariantStart, local, ty);
        }
    }
}

fn is_constant(module: &Module, ty: Option<SourceTypeId>) -> bool {
    let types = &module.debug.types;
    let inner = |&ty: &SourceTypeId| match types[ty].shape {
        Shape::Alias(inner) => inner,
        Shape::Array { element, .. } => Some(element),
        _ => None,
    };
    std::iter::successors(ty, inner).any(|ty| types[ty].constant)
}
