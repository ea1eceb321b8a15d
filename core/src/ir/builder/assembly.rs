//! Puts what was added in its place, and renumbers all that refers to a block or an instruction.

use super::{Addition, Builder, Draft, Fate};
use crate::ir::derivation::{Derivation, Origin};
use crate::ir::{Block, BlockId, ConstantKind, Function, Instruction, InstructionId, Module};
use rustc_hash::FxHashSet;

/// The instructions of the new module so far.
struct Assembly<'a> {
    /// By the id that each had while the module was built, like `fates`, `inserted` and `new_ids`.
    unplaced: Vec<Option<Instruction>>,
    fates: &'a [Fate],
    inserted: &'a [Vec<Addition>],
    /// One that is removed gets the id of the next.
    new_ids: Vec<InstructionId>,
    instructions: Vec<Instruction>,
    origins: Vec<Origin>,
    purposes: Vec<Vec<Option<&'static str>>>,
}

impl Builder<'_> {
    /// Globals, functions and registers keep their ids.
    pub fn finish(self) -> (Module, Derivation) {
        let Self { old, mut module, drafts, inserted, fates, located, .. } = self;
        let mut assembly = Assembly {
            new_ids: vec![InstructionId(0); module.instructions.len()],
            unplaced: std::mem::take(&mut module.instructions).into_iter().map(Some).collect(),
            fates: &fates,
            inserted: &inserted,
            instructions: Vec::new(),
            origins: Vec::new(),
            purposes: Vec::new(),
        };
        let functions = module.functions.iter_mut().zip(&drafts);
        let new_blocks: Vec<_> = functions.map(|(function, draft)| assembly.place(function, draft)).collect();
        let Assembly { new_ids, instructions, origins, purposes, .. } = assembly;
        module.instructions = instructions;

        let located = located.iter().map(|id| new_ids[id.index()]).collect();
        let renumber = |id: &mut InstructionId| *id = new_ids[id.index()];
        for function in &mut module.functions {
            lend_places(function, &mut module.instructions, &origins, &located);
            function.registers.iter_mut().filter_map(|register| register.definition.as_mut()).for_each(renumber);
            function.bindings.iter_mut().for_each(|binding| renumber(&mut binding.before));
            function.debug_records.iter_mut().for_each(|(id, _)| renumber(id));
        }
        module.debug.labels.iter_mut().for_each(|(id, _)| renumber(id));
        module.debug.label_locations.iter_mut().for_each(|(id, _)| renumber(id));
        for constant in &mut module.constants {
            if let ConstantKind::BlockAddress(function, block) = &mut constant.kind {
                *block = new_blocks[function.index()][block.index()];
            }
        }
        let (old_globals, old_functions) = (old.globals.len(), old.functions.len());
        (module, Derivation { origins, purposes, old_globals, old_functions })
    }
}

impl Assembly<'_> {
    /// Returns each block's final id.
    fn place(&mut self, function: &mut Function, draft: &Draft) -> Vec<BlockId> {
        let (first, mut purposes) = (self.instructions.len(), Vec::new());
        let (blocks, edges) = (std::mem::take(&mut function.blocks), std::mem::take(&mut function.edges));
        // By block, where it begins and ends once it has been split or dissolved.
        let (mut heads, mut tails) = (vec![BlockId(0); blocks.len()], vec![BlockId(0); blocks.len()]);
        for &block in &draft.order {
            let label = (!draft.is_dissolved[block.index()]).then_some(Addition::Label(block));
            let inserted = self.inserted;
            let with_additions =
                |id: InstructionId| inserted[id.index()].iter().copied().chain([Addition::Instruction(id)]);
            let appended = draft.appended[block.index()].iter().copied();
            for entry in label.into_iter().chain(blocks[block].instructions().flat_map(with_additions)).chain(appended)
            {
                let next = self.instructions.len() as u32;
                let id = match entry {
                    Addition::Instruction(id) => id,
                    Addition::Label(label) => {
                        heads[label.index()] = BlockId::new(function.blocks.len());
                        function.blocks.push(Block { range: next..next, ..blocks[label].clone() });
                        purposes.push(draft.purposes[label.index()]);
                        continue;
                    }
                };
                self.new_ids[id.index()] = InstructionId(next);
                let origin = match self.fates.get(id.index()) {
                    Some(Fate::Removed) => continue,
                    Some(Fate::Kept) => Origin::Kept(id),
                    Some(Fate::Changed) => Origin::Changed(id),
                    None => Origin::Added,
                };
                let current = BlockId::new(function.blocks.len() - 1);
                let instruction = self.unplaced[id.index()].take().expect("an instruction has one place");
                if let Origin::Added = origin {
                    let targets = instruction.operation.successors().into_iter();
                    function.edges.extend(targets.map(|target| (current, target, instruction.span)));
                } else if id == blocks[block].terminator() {
                    let own = edges[edges.partition_point(|edge| edge.0 < block)..].iter();
                    function.edges.extend(own.take_while(|edge| edge.0 == block).map(|edge| (current, edge.1, edge.2)));
                }
                function.blocks[current].range.end += 1;
                self.instructions.push(Instruction { block: current, ..instruction });
                self.origins.push(origin);
            }
            tails[block.index()] = BlockId::new(function.blocks.len() - 1);
        }
        for instruction in &mut self.instructions[first..] {
            instruction.visit_blocks(&mut |it, is_source| *it = if is_source { &tails } else { &heads }[it.index()]);
        }
        function.edges.iter_mut().for_each(|edge| edge.1 = heads[edge.1.index()]);
        if draft.has_removals {
            close_gaps_in_numbers(function, &self.instructions);
        }
        self.purposes.push(purposes);
        heads
    }
}

/// Before version 18, LLVM wants none.
fn close_gaps_in_numbers(function: &mut Function, instructions: &[Instruction]) {
    let mut next = 0_u32;
    let mut number = |name: &mut String| {
        if name.parse::<u32>().is_ok() {
            (*name, next) = (next.to_string(), next + 1);
        }
    };
    function.registers[..function.parameters.len()].iter_mut().for_each(|parameter| number(&mut parameter.name));
    for block in &mut function.blocks {
        number(&mut block.name);
        let results = block.instructions().filter_map(|id| instructions[id.index()].result);
        results.for_each(|result| number(&mut function.registers[result].name));
    }
}

/// An added instruction takes the lines of what follows it, in the IR and unless it was `located` in the source too, for
/// messages to name.
fn lend_places(
    function: &Function,
    instructions: &mut [Instruction],
    origins: &[Origin],
    located: &FxHashSet<InstructionId>,
) {
    let (mut location, mut span) = (None, None);
    for id in function.blocks.iter().flat_map(Block::instructions).rev() {
        let instruction = &mut instructions[id.index()];
        if let Origin::Added = origins[id.index()] {
            instruction.span = span.unwrap_or(instruction.span);
            instruction.location = if located.contains(&id) { instruction.location } else { location };
        } else {
            (location, span) = (instruction.location.or(location), Some(instruction.span));
        }
    }
}
