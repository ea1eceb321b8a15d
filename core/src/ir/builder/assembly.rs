//! Puts what was added in its place, and renumbers all that refers to a block or an instruction.

use super::{Builder, Draft};
use crate::arrange::Arrange;
use crate::ir::derivation::{Derivation, Origin};
use crate::ir::{Block, BlockId, ConstantKind, Instruction, InstructionId, Module};

impl Builder<'_> {
    /// Globals, functions and registers keep their ids.
    pub fn finish(self) -> (Module, Derivation) {
        let Self { old, mut module, drafts, inserted, is_redirected, .. } = self;
        let unplaced = std::mem::take(&mut module.instructions);
        let new_blocks: Vec<Vec<BlockId>> = drafts.iter().map(Draft::places).collect();
        let mut new_ids = vec![InstructionId(0); unplaced.len()];
        let mut origins = Vec::new();

        for ((function, draft), places) in module.functions.iter_mut().zip(&drafts).zip(&new_blocks) {
            let (first, blocks) = (origins.len(), std::mem::take(&mut function.blocks));
            for &block in &draft.order {
                let start = origins.len() as u32;
                let kept = blocks[block].instructions().flat_map(|id| inserted[id.index()].iter().copied().chain([id]));
                for id in kept.chain(draft.appended[block.index()].iter().copied()) {
                    let mut instruction = Instruction { block: places[block.index()], ..unplaced[id].clone() };
                    instruction.operation.visit_blocks(&mut |it| *it = places[it.index()]);
                    module.instructions.push(instruction);
                    new_ids[id.index()] = InstructionId::new(origins.len());
                    origins.push(match is_redirected.get(id.index()) {
                        Some(false) => Origin::Kept(id),
                        Some(true) => Origin::Redirected(id),
                        None => Origin::Added,
                    });
                }
                function.blocks.push(Block { range: start..origins.len() as u32, ..blocks[block].clone() });
            }
            lend_places(&mut module.instructions[first..], &origins[first..]);
            for (from, to, _) in &mut function.edges {
                (*from, *to) = (places[from.index()], places[to.index()]);
            }
            function.edges.arrange_by_key(|edge| edge.0);
        }

        let renumber = |id: &mut InstructionId| *id = new_ids[id.index()];
        for function in &mut module.functions {
            function.registers.iter_mut().filter_map(|register| register.definition.as_mut()).for_each(renumber);
            function.bindings.iter_mut().for_each(|binding| renumber(&mut binding.before));
        }
        module.debug.labels.iter_mut().for_each(|(id, _)| renumber(id));
        module.debug.label_locations.iter_mut().for_each(|(id, _)| renumber(id));
        for constant in &mut module.constants {
            if let ConstantKind::BlockAddress(function, block) = &mut constant.kind {
                *block = new_blocks[function.index()][block.index()];
            }
        }
        let purposes = drafts.iter().map(|it| it.order.iter().map(|block| it.purposes[block.index()]).collect());
        let (old_globals, old_functions) = (old.globals.len(), old.functions.len());
        (module, Derivation { origins, purposes: purposes.collect(), old_globals, old_functions })
    }
}

impl Draft {
    /// By block, its final id.
    fn places(&self) -> Vec<BlockId> {
        let mut places = self.order.clone();
        for (place, block) in self.order.iter().enumerate() {
            places[block.index()] = BlockId::new(place);
        }
        places
    }
}

/// An added instruction takes the lines of what follows it, in the source and in the IR, for messages to name.
fn lend_places(instructions: &mut [Instruction], origins: &[Origin]) {
    let (mut location, mut span) = (None, None);
    for (instruction, origin) in instructions.iter_mut().zip(origins).rev() {
        match origin {
            Origin::Added => (instruction.location, instruction.span) = (location, span.unwrap_or(instruction.span)),
            _ => (location, span) = (instruction.location.or(location), Some(instruction.span)),
        }
    }
}
