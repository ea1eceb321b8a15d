//! The numbers that users know loops by, as the 0 in `main.0`.

use super::Loops;
use crate::arrange::Arrange;
use crate::ir::{BlockId, Function, Module, Operation};

/// The loop that stands for `__CPROVER_forall` or `__CPROVER_exists` calls this at its head.
const QUANTIFIER: &str = "__unspool_quantifier";

/// By loop. That of a quantifier is none of the user's and has no number. CBMC numbers a loop where it jumps back.
pub(super) fn of(module: &Module, function: &Function, loops: &Loops, as_cbmc: bool) -> Vec<Option<u32>> {
    let operations =
        |block: BlockId| function.blocks[block].instructions().map(|id| &module.instructions[id].operation);
    let last_jump_back = |&index: &usize| {
        let it = &loops.loops[index];
        let goes_back = |block: &&BlockId| operations(**block).any(|jump| jump.successors().contains(&it.head));
        loops.order[it.extent.clone()].iter().filter(goes_back).map(|block| block.0).max()
    };
    let is_quantifier = |head| operations(head).any(|it| module.callee_name(it).starts_with(QUANTIFIER));
    let mut own = Vec::from_iter((0..loops.loops.len()).filter(|&index| !is_quantifier(loops.loops[index].head)));
    if as_cbmc {
        own.arrange_by_key(last_jump_back);
    }
    let mut numbers = vec![None; loops.loops.len()];
    own.into_iter().zip(0..).for_each(|(index, number)| numbers[index] = Some(number));
    numbers
}

/// Whether a loop is nothing but jumps, as `while (1);` is.
pub(crate) fn is_idle(module: &Module, function: &Function, blocks: &[BlockId]) -> bool {
    let mut instructions = blocks.iter().flat_map(|&block| function.blocks[block].instructions());
    instructions.all(|id| matches!(module.instructions[id].operation, Operation::Jump(_)))
}
