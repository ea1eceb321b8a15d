//! How far the loops have got when a check fails, as in `i = 54321`.

use super::call_stack::{CallStack, Frame};
use super::code::Code;
use super::memory::{Kind, Memory};
use super::number::Number;
use super::outcome::Outcome;
use super::source_types::CType;
use crate::analysis::LoopId;
use crate::ir::{BinaryOp, BlockId, ConstantKind, Function, Operand, Operation, Place, Variable};
use crate::options::CheckKind;

const MOST_COUNTERS: usize = 3;
const FRAMES_SEARCHED: usize = 16;
/// How many blocks may lie between a loop and a call that ends the program from within it.
const LONGEST_WAY_OUT: usize = 4;

/// A sentence to go after another, or nothing.
pub(crate) fn fails_at(counters: &[String]) -> String {
    if counters.is_empty() { String::new() } else { format!(" It fails at {}.", counters.join(", ")) }
}

/// Of the innermost loops around a failure and the calls that lead to it, outermost first.
pub(super) fn counters_at(code: &Code, stack: &CallStack, memory: &Memory, outcome: &Outcome) -> Vec<String> {
    match outcome {
        // A leak is put where the block was made, long before, and a deadlock perhaps in another thread.
        Outcome::Failed(failure) if !matches!(failure.kind, CheckKind::MemoryLeak | CheckKind::Deadlock) => {
            Counters { code, memory }.of(stack)
        }
        _ => Vec::new(),
    }
}

struct Counters<'a> {
    code: &'a Code<'a>,
    memory: &'a Memory,
}

impl Counters<'_> {
    fn of(&self, stack: &CallStack) -> Vec<String> {
        let frames = stack.frames().filter(|frame| !self.code.module.functions[frame.function].library);
        let mut counters = Vec::new();
        for (depth, frame) in frames.take(FRAMES_SEARCHED).enumerate() {
            let loops = &self.code.program.analysis(frame.function).loops.loops;
            let owner =
                if depth == 0 { String::new() } else { format!(" in `{}`", self.code.names.function(frame.function)) };
            for id in std::iter::successors(self.loop_around(frame), |&id| loops[id].parent).take(MOST_COUNTERS) {
                counters.extend(self.counter(frame, id).map(|it| it + &owner).filter(|it| !counters.contains(it)));
            }
        }
        counters.truncate(MOST_COUNTERS);
        counters.reverse();
        counters
    }

    /// A block that ends the program is in no loop, since it never goes round, even if its source is.
    fn loop_around(&self, frame: &Frame) -> Option<LoopId> {
        let (function, loops) =
            (&self.code.module.functions[frame.function], &self.code.program.analysis(frame.function).loops);
        let end = |block: BlockId| &self.code.module.instructions[function.blocks[block].terminator()].operation;
        let block = self.code.module.instructions[frame.at].block;
        if !matches!(end(block), Operation::Unreachable) {
            return loops.innermost[block.index()];
        }
        let only_source = |&block: &BlockId| {
            let mut sources = function.edges.iter().filter(|edge| edge.1 == block).map(|edge| edge.0);
            sources.next().filter(|_| sources.next().is_none())
        };
        let mut way = std::iter::successors(Some(block), only_source).take(LONGEST_WAY_OUT);
        let (exit, id) = way.find_map(|block| Some((block, loops.innermost[block.index()]?)))?;
        let head = loops.loops[id].head;
        let has_finished = exit == head || end(exit).successors().contains(&head);
        if has_finished { loops.loops[id].parent } else { Some(id) }
    }

    /// The integer that the loop steps by a constant: the last that its condition reads, or else the last.
    fn counter(&self, frame: &Frame, id: LoopId) -> Option<String> {
        let (module, function) = (self.code.module, &self.code.module.functions[frame.function]);
        let loops = &self.code.program.analysis(frame.function).loops;
        let own =
            loops.order[loops.loops[id].extent.clone()].iter().filter(|it| loops.innermost[it.index()] == Some(id));
        let head = &function.blocks[loops.loops[id].head];
        let is_tested = |place: Operand| {
            let mut operations = head.instructions().map(|id| &module.instructions[id].operation);
            operations.any(|it| matches!(*it, Operation::Load { pointer, .. } if pointer == place))
        };
        let instructions = own.flat_map(|&block| function.blocks[block].instructions());
        let stepped = instructions.map(|id| &module.instructions[id]).filter_map(|it| match it.operation {
            Operation::Store { value, pointer, .. } => {
                let before = self.definition(function, self.before_step(function, value)?)?;
                let is_stepped = matches!(*before, Operation::Load { pointer: from, .. } if from == pointer);
                Some((is_tested(pointer), is_stepped.then(|| self.counter_at(frame, pointer))??))
            }
            Operation::Phi(ref incoming) => {
                let phi = Operand::Register(it.result?);
                incoming.iter().find(|(next, _)| self.before_step(function, *next) == Some(phi))?;
                let binding =
                    function.bindings.iter().find(|it| matches!(it.place, Place::Value(held) if held == phi))?;
                let value = frame.registers[it.result?.index()].first()?;
                Some((false, self.spell_counter(&module.debug.variables[binding.variable], &value.bits)?))
            }
            _ => None,
        });
        stepped.max_by_key(|&(is_tested, _)| is_tested).map(|(_, counter)| counter)
    }

    fn definition(&self, function: &Function, operand: Operand) -> Option<&Operation> {
        let Operand::Register(register) = operand else { return None };
        Some(&self.code.module.instructions[function.registers[register].definition?].operation)
    }

    /// For `x + 1` and the like, `x`.
    fn before_step(&self, function: &Function, value: Operand) -> Option<Operand> {
        let uncast = |operand| match self.definition(function, operand) {
            Some(&Operation::Cast { value, .. }) => value,
            _ => operand,
        };
        let (before, step) = match *self.definition(function, uncast(value))? {
            Operation::Binary { op: BinaryOp::Add | BinaryOp::Sub, left, right, .. } => (left, right),
            // The sanitizer's form of it.
            Operation::ExtractValue { aggregate, .. } => match self.definition(function, aggregate)? {
                Operation::Call(call) if call.arguments.len() == 2 => (call.arguments[0].0, call.arguments[1].0),
                _ => return None,
            },
            _ => return None,
        };
        matches!(step, Operand::Constant(_)).then(|| uncast(before))
    }

    fn counter_at(&self, frame: &Frame, pointer: Operand) -> Option<String> {
        let (kind, id) = match pointer {
            Operand::Register(it) => (Kind::Local(frame.function, it), frame.registers[it.index()].first()?.object()?),
            Operand::Constant(it) => match self.code.module.constants[it].kind {
                ConstantKind::Global(global) => (Kind::Global(global), self.code.global_object(global)),
                _ => return None,
            },
        };
        let (variable, object) = (self.code.names.variable(&kind)?, &self.memory[id]);
        self.spell_counter(variable, &object.contents.whole(0, object.size)?.bits)
    }

    fn spell_counter(&self, variable: &Variable, bits: &Number) -> Option<String> {
        let (debug, ty) = (&self.code.module.debug, CType::from(variable.ty?));
        let notation = ty.notation(debug).filter(|notation| notation.sign().is_some())?;
        let width = 8 * ty.size(debug).filter(|&size| size <= 16)? as u32;
        Some(format!("{} = {}", variable.name, notation.write(debug, &bits.wrap(width), width)))
    }
}
