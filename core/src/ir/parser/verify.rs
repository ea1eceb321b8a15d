//! The checks that need a whole function: its edges, its phis, and that definitions dominate their uses.

use super::body::User;
use super::dominators::Dominators;
use super::{Parser, Result};
use crate::ir::{BlockId, InstructionId, Operand, Operation, Place, RegisterId};

impl Parser<'_> {
    pub(super) fn verify_body(&mut self) -> Result<()> {
        let blocks: Vec<BlockId> = self.body.labels.iter().filter_map(|label| label.block).collect();
        self.replace_labels(&blocks);
        let mut successors = vec![Vec::new(); blocks.len()];
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for &(from, to, span) in &self.body.edges {
            if to.index() == 0 {
                return self.fail(span, "nothing may jump to the entry block");
            }
            // Edges come in the order of their blocks, so these lists are sorted.
            if predecessors[to.index()].last() != Some(&from) {
                predecessors[to.index()].push(from);
                successors[from.index()].push(to);
            }
        }
        self.verify_phis(&predecessors)?;
        let dominators = Dominators::of(&successors);
        self.verify_uses(&blocks, &dominators)?;
        self.forget_unavailable_places(&dominators);
        Ok(())
    }

    fn replace_labels(&mut self, blocks: &[BlockId]) {
        let replace = &mut |label: &mut BlockId| *label = blocks[label.index()];
        self.body.edges.iter_mut().for_each(|(_, label, _)| replace(label));
        for instruction in &mut self.module.instructions[self.body.blocks[0].range.start as usize..] {
            instruction.visit_blocks(&mut |label, _| replace(label));
        }
    }

    /// Also drops the values for edges that are not modelled, such as those of unwinding.
    fn verify_phis(&mut self, predecessors: &[Vec<BlockId>]) -> Result<()> {
        let mut modelled = vec![Vec::new(); predecessors.len()];
        for (index, block) in self.body.blocks.iter().enumerate() {
            for successor in self.module.instructions[block.terminator()].operation.successors() {
                modelled[successor.index()].push(BlockId::new(index));
            }
        }
        for (index, block) in self.body.blocks.iter().enumerate() {
            for id in block.instructions() {
                let instruction = &mut self.module.instructions[id];
                let Operation::Phi(incoming) = &mut instruction.operation else { break };
                let mut listed: Vec<BlockId> = incoming.iter().map(|&(_, block)| block).collect();
                listed.sort_unstable();
                incoming.retain(|(_, block)| modelled[index].binary_search(block).is_ok());
                let span = instruction.span;
                let name_outside = |these: &[BlockId], those: &[BlockId]| {
                    let block = these.iter().find(|block| those.binary_search(block).is_err())?;
                    Some(&self.body.blocks[*block].name)
                };
                if let Some(name) = name_outside(&listed, &predecessors[index]) {
                    return self.fail(span, format!("this phi lists `%{name}`, which does not jump to its block"));
                }
                if let Some(name) = name_outside(&predecessors[index], &listed) {
                    return self.fail(span, format!("this phi has no value for `%{name}`, which jumps to its block"));
                }
            }
        }
        Ok(())
    }

    fn is_available(&self, register: RegisterId, user: InstructionId, dominators: &Dominators) -> bool {
        let Some(definition) = self.body.registers[register].definition else { return true };
        let (above, below) = (self.module.instructions[definition].block, self.module.instructions[user].block);
        if above == below { definition < user } else { dominators.dominates(above, below) }
    }

    fn verify_uses(&mut self, blocks: &[BlockId], dominators: &Dominators) -> Result<()> {
        for operand in std::mem::take(&mut self.body.uses) {
            let Some(definition) = self.body.registers[operand.register].definition else { continue };
            let defining_block = self.module.instructions[definition].block;
            let available = match operand.user {
                User::DebugInfo => true,
                User::EndOf(label) => dominators.dominates(defining_block, blocks[label.index()]),
                User::Instruction(user) if dominators.is_reachable(self.module.instructions[user].block) => {
                    self.is_available(operand.register, user, dominators)
                }
                User::Instruction(user) => {
                    // Dead code may define a value by itself, which would trap a walk from uses to definitions.
                    let instruction = &mut self.module.instructions[user];
                    if definition >= user && !dominators.is_reachable(defining_block) && instruction.result.is_some() {
                        instruction.operation =
                            Operation::Unsupported { construct: "dead code".into(), operands: Vec::new() };
                    }
                    true
                }
            };
            if !available {
                return self.fail(
                    operand.span,
                    format!("{} is not defined on every path to this use", self.quote(operand.span)),
                );
            }
        }
        Ok(())
    }

    /// LLVM lets debug info name a value before it is defined.
    fn forget_unavailable_places(&mut self, dominators: &Dominators) {
        let mut bindings = std::mem::take(&mut self.body.bindings);
        for binding in &mut bindings {
            if let Place::Address(Operand::Register(register)) | Place::Value(Operand::Register(register)) =
                binding.place
                && !self.is_available(register, binding.before, dominators)
            {
                binding.place = Place::Unknown;
            }
            if let Some(fragment) = &mut binding.fragment {
                fragment.source.take_if(|source| {
                    matches!(source.0, Operand::Register(it) if !self.is_available(it, binding.before, dominators))
                });
            }
        }
        self.body.bindings = bindings;
    }
}
