//! The array indices that an access uses. They only guide the choice of the witness, so a poor guess is still sound.

use super::variables::Variables;
use crate::ir::{InstructionId, Operand, Operation, Type};
use crate::library::Builtin;

/// Outermost first. For a copy, those of the destination if it has any, else those of the source.
pub(super) fn accessed_by(variables: &Variables, id: InstructionId) -> Vec<Operand> {
    let Variables { module, program, .. } = variables;
    let pointers = match &module.instructions[id].operation {
        &(Operation::Load { pointer, .. } | Operation::Store { pointer, .. }) => vec![pointer],
        Operation::Call(call) => match module.direct_callee(call.callee).and_then(|callee| program.builtin(callee)) {
            Some(Builtin::Copy { .. }) => call.arguments.iter().take(2).map(|it| it.0).collect(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    pointers.into_iter().map(|pointer| along(variables, id, pointer)).find(|it| !it.is_empty()).unwrap_or_default()
}

fn along(variables: &Variables, id: InstructionId, mut pointer: Operand) -> Vec<Operand> {
    let (module, function) = (variables.module, variables.module.instructions[id].function);
    let mut found = Vec::new();
    for _ in 0..super::LONGEST_CHAIN {
        let Some(operation) = variables.definition(function, pointer) else { break };
        if let Operation::GetElementPtr { element, indices, .. } = operation
            && let [first, rest @ ..] = &indices[..]
        {
            let mut here = Vec::from_iter((rest.is_empty() || module.literal(*first) != Some(0)).then_some(*first));
            let mut selected = *element;
            for &index in rest {
                here.extend(matches!(module.types[selected], Type::Array { .. }).then_some(index));
                selected = module.types.member(selected, module.literal(index).unwrap_or(0)).0;
            }
            found.splice(..0, here);
        }
        let Some(base) = variables.offset_from(function, operation) else { break };
        pointer = base;
    }
    found
}
