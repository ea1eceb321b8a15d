//! What the program itself says of a loop.

use crate::analysis::{LoopId, Program};
use crate::ir::{BlockId, FunctionId, InstructionId};
use crate::library::INVARIANTS;
use crate::library::constant_bytes;
use crate::transform::annotations::{arguments, calls_of};

#[derive(Clone, Default)]
pub(crate) struct Stated {
    /// As they were written.
    pub invariants: Vec<String>,
    pub has_measure: bool,
    /// The call that follows them, in each round.
    pub(super) end: Option<InstructionId>,
}

impl Stated {
    pub fn of(program: &Program, function: FunctionId, id: LoopId) -> Self {
        let (module, loops) = (&program.module, &program.analysis(function).loops);
        let (function, head) = (&module.functions[function], loops.loops[id].head);
        let own = |name| {
            calls_of(module, function, name)
                .filter(|&it| loops.innermost[module.instructions[it].block.index()] == Some(id))
        };
        // The transformation would be unsound if a round could go past it.
        let is_unavoidable = |end: &InstructionId| {
            let (mut seen, mut pending) = (vec![module.instructions[*end].block], vec![head]);
            while let Some(block) = pending.pop() {
                if loops.contains(id, block) && !seen.contains(&block) {
                    seen.push(block);
                    let successors = module.instructions[function.blocks[block].terminator()].operation.successors();
                    if successors.contains(&head) {
                        return false;
                    }
                    pending.extend::<Vec<BlockId>>(successors.into_vec());
                }
            }
            true
        };
        let begins = own(INVARIANTS[0]).any(|it| it.0 == function.blocks[head].range.start);
        let end = own(INVARIANTS[1]).min_by_key(|&it| loops.position[module.instructions[it].block.index()]);
        let end = end.filter(|_| begins).filter(is_unavoidable);
        let text = |fault| {
            let bytes = constant_bytes(module, *arguments(module, fault).get(1)?)?;
            Some(String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned())
        };
        let texts = Vec::from_iter(own("unspool.fault.invariant").filter(|_| end.is_some()).map(text));
        Self { has_measure: texts.contains(&None), invariants: texts.into_iter().flatten().collect(), end }
    }
}
