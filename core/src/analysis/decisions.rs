//! The ways through an expression of `&&` and `||`, found by the names that clang gives its blocks.

use crate::ir::{BlockId, Function, InstructionId, Module, Operand, Operation};

/// A longer decision is cut off, and what follows counts as an outcome.
const MOST_CONDITIONS: usize = 16;

/// With the value that it has on a path.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Condition {
    pub probe: InstructionId,
    pub operand: Operand,
    pub shown_at: InstructionId,
    pub value: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Value(bool),
    Block(BlockId),
}

pub(super) struct Path {
    pub conditions: Vec<Condition>,
    outcome: Outcome,
}

impl Path {
    /// Whether the other path has another outcome, and of the conditions that both evaluate differs in this one alone.
    pub fn turns_on(&self, condition: &Condition, other: &Self) -> bool {
        let clashes = |ours: &&Condition| other.conditions.contains(&Condition { value: !ours.value, ..**ours });
        self.outcome != other.outcome && self.conditions.iter().filter(clashes).eq([condition])
    }
}

fn is_operand_block(name: &str) -> bool {
    ["land.lhs", "land.rhs", "lor.lhs", "lor.rhs"].iter().any(|it| name.starts_with(it))
}

fn is_join(name: &str) -> bool {
    name.starts_with("land.end") || name.starts_with("lor.end")
}

/// None, unless a decision begins with this branch.
pub(super) fn paths(module: &Module, branch: InstructionId) -> Vec<Path> {
    let instruction = &module.instructions[branch];
    let mut walk = Walk { module, function: &module.functions[instruction.function], paths: Vec::new() };
    if let Operation::Branch { condition, .. } = instruction.operation
        && walk.definition(condition).is_some_and(|id| !matches!(module.instructions[id].operation, Operation::Phi(_)))
        && !is_operand_block(&walk.function.blocks[instruction.block].name)
    {
        walk.leave(instruction.block, Vec::new());
    }
    walk.paths
}

struct Walk<'a> {
    module: &'a Module,
    function: &'a Function,
    paths: Vec<Path>,
}

impl Walk<'_> {
    fn definition(&self, operand: Operand) -> Option<InstructionId> {
        let Operand::Register(register) = operand else { return None };
        self.function.registers[register].definition.or(Some(self.function.blocks[0].terminator()))
    }

    /// The conditions so far, with each value of one more at the end of a block.
    fn split(&self, block: BlockId, operand: Operand, conditions: &[Condition]) -> [(bool, Vec<Condition>); 2] {
        let probe = self.function.blocks[block].terminator();
        let shown_at = self.definition(operand).unwrap_or(probe);
        [true, false].map(|value| (value, [conditions, &[Condition { probe, operand, shown_at, value }]].concat()))
    }

    fn leave(&mut self, block: BlockId, conditions: Vec<Condition>) {
        match self.module.instructions[self.function.blocks[block].terminator()].operation {
            Operation::Branch { condition, then, otherwise } if conditions.len() < MOST_CONDITIONS => {
                for (value, conditions) in self.split(block, condition, &conditions) {
                    self.enter(block, if value { then } else { otherwise }, conditions, None);
                }
            }
            Operation::Jump(target) if is_join(&self.function.blocks[target].name) => {
                self.enter(block, target, conditions, None)
            }
            _ => self.paths.push(Path { conditions, outcome: Outcome::Block(block) }),
        }
    }

    /// `joined` is the value of an inner `&&` or `||` that has just ended.
    fn enter(&mut self, from: BlockId, id: BlockId, conditions: Vec<Condition>, joined: Option<bool>) {
        let block = &self.function.blocks[id];
        let incoming = match &self.module.instructions[block.range.start as usize].operation {
            Operation::Phi(incoming) if is_join(&block.name) => incoming.iter().find(|it| it.1 == from),
            _ if is_operand_block(&block.name) => return self.leave(id, conditions),
            _ => None,
        };
        let Some(&(operand, _)) = incoming else {
            return self.paths.push(Path { conditions, outcome: Outcome::Block(id) });
        };
        let cases = match joined.or(self.module.literal(operand).map(|it| it != 0)) {
            Some(value) => vec![(value, conditions)],
            None => self.split(from, operand, &conditions).into(),
        };
        for (value, conditions) in cases {
            match self.module.instructions[block.range.start as usize + 1].operation {
                Operation::Jump(outer) if outer > id && is_join(&self.function.blocks[outer].name) => {
                    self.enter(id, outer, conditions, Some(value));
                }
                _ => self.paths.push(Path { conditions, outcome: Outcome::Value(value) }),
            }
        }
    }
}
