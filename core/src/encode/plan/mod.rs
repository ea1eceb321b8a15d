//! What the encoder works out about a function once: which values travel with a path, where they are dead, and where
//! its assertions are decided.

mod assertions;
mod cleanups;
mod liveness;

pub(crate) use assertions::reachable_assertions;
pub(crate) use liveness::{Live, Liveness};

use super::source_types::RESULT;
use crate::analysis::{Analysis, Program, Renewal};
use crate::ir::{BlockId, Function, FunctionId, InstructionId, Module, Operand, Operation, Place, RegisterId};
use crate::library::ThreadCall;
use crate::options::Options;
use assertions::assertions_by_branch;
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

/// Where a register's value is kept.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    /// Every path that uses it has the same term for it.
    Frame,
    /// It differs between paths: it is used after its loop, or names one object after another.
    Slot(usize),
    /// An alloca that needs no memory. The slot holds its contents.
    Promoted(usize),
}

pub(crate) struct Plan {
    /// By register.
    pub homes: Vec<Home>,
    /// By slot.
    pub registers: Vec<RegisterId>,
    /// By block, the slots that may be read before they are next written.
    pub live_in: Vec<FixedBitSet>,
    /// The allocas and lifetime markers after which a promoted local may be read uninitialised.
    pub read_uninitialised: FxHashSet<InstructionId>,
    /// By block, the calls that fail an assertion which the block's branch decides.
    pub assertions: FxHashMap<BlockId, Vec<InstructionId>>,
    /// By block that only ends lives and then goes where a local says, that local's slot.
    pub cleanups: FxHashMap<BlockId, usize>,
    /// What the source calls the allocas.
    source_names: FxHashMap<RegisterId, String>,
}

enum Touch {
    Read(usize),
    Write(usize),
}

impl Plan {
    pub fn of(program: &Program, id: FunctionId, options: &Options) -> Self {
        let (module, analysis) = (&program.module, program.analysis(id));
        let function = &module.functions[id];
        let escaping = used_after_their_loops(module, function, analysis);
        // A new thread gets a copy of each local that is promoted, so that is no matter of tuning.
        let is_fork =
            |id: InstructionId| program.thread_call(&module.instructions[id].operation) == Some(ThreadCall::Fork);
        let forks = || program.has_threads && function.instructions().any(is_fork);
        let mut registers = Vec::new();
        let home = |register| {
            let home = match () {
                () if analysis.promotable.contains(&register)
                    && (!options.no_promote || forks() || function.registers[register].name == cleanups::NUMBER) =>
                {
                    Home::Promoted(registers.len())
                }
                () if escaping.contains(&register) => Home::Slot(registers.len()),
                () if analysis.scoped.get(&register) == Some(&Renewal::NewObject) => Home::Slot(registers.len()),
                () => return Home::Frame,
            };
            registers.push(register);
            home
        };
        let homes = (0..function.registers.len()).map(RegisterId::new).map(home).collect();
        let source_names = function.bindings.iter().filter_map(|binding| match binding.place {
            Place::Address(Operand::Register(register)) | Place::Value(Operand::Register(register)) => {
                let name = &module.debug.variables[binding.variable].name;
                // Clang describes the length of a variable-length array as a variable.
                (!name.is_empty() && !name.starts_with("__vla_expr")).then(|| (register, name.clone()))
            }
            _ => None,
        });
        let mut plan = Self {
            homes,
            live_in: vec![FixedBitSet::with_capacity(registers.len()); function.blocks.len()],
            registers,
            read_uninitialised: FxHashSet::default(),
            assertions: assertions_by_branch(program, id),
            cleanups: FxHashMap::default(),
            source_names: source_names.collect(),
        };
        plan.cleanups = cleanups::of(program, id, |pointer| match plan.home(pointer) {
            Home::Promoted(slot) => Some(slot),
            _ => None,
        });
        while plan.spread_liveness(module, function, analysis) {}
        plan
    }

    /// `None` for what a compiler has made up, if there is a source to take names from.
    pub fn name(&self, function: &Function, register: RegisterId) -> Option<String> {
        let own = &function.registers[register.index()].name;
        match self.source_name(register) {
            Some(name) => Some(name.to_owned()),
            None if function.library => Some(own.clone()),
            None if function.subprogram.is_none() => Some(format!("%{own}")),
            None => (own == RESULT).then(|| format!("{}.result", function.name)),
        }
    }

    pub fn source_name(&self, register: RegisterId) -> Option<&str> {
        self.source_names.get(&register).map(String::as_str)
    }

    /// One pass backwards; says whether anything changed.
    fn spread_liveness(&mut self, module: &Module, function: &Function, analysis: &Analysis) -> bool {
        let mut changed = false;
        for &block in analysis.loops.order.iter().rev() {
            let mut live = FixedBitSet::with_capacity(self.registers.len());
            for successor in module.instructions[function.blocks[block].terminator()].operation.successors() {
                live.union_with(&self.live_in[successor.index()]);
                let incoming = phis(module, function, successor).flat_map(|(_, incoming)| incoming);
                live.extend(
                    incoming.filter(|(_, from)| *from == block).filter_map(|&(value, _)| self.slot_read(value)),
                );
            }
            for id in function.blocks[block].instructions().rev() {
                for touch in self.touches(module, analysis, id) {
                    match touch {
                        Touch::Read(slot) => live.insert(slot),
                        Touch::Write(slot) if live.contains(slot) => {
                            self.read_uninitialised.insert(id);
                            live.remove(slot);
                        }
                        Touch::Write(_) => {}
                    }
                }
            }
            changed |= live != self.live_in[block.index()];
            self.live_in[block.index()] = live;
        }
        changed && !analysis.loops.loops.is_empty()
    }

    fn slot_read(&self, operand: Operand) -> Option<usize> {
        match self.home(operand) {
            Home::Slot(slot) => Some(slot),
            _ => None,
        }
    }

    pub fn home(&self, operand: Operand) -> Home {
        if let Operand::Register(register) = operand { self.homes[register.index()] } else { Home::Frame }
    }

    /// The last first.
    fn touches(&self, module: &Module, analysis: &Analysis, id: InstructionId) -> smallvec::SmallVec<[Touch; 4]> {
        let instruction = &module.instructions[id];
        let mut touches = smallvec::SmallVec::new();
        let defined = instruction.result.map(|register| self.homes[register.index()]);
        if let Some(Home::Slot(slot) | Home::Promoted(slot)) = defined {
            touches.push(Touch::Write(slot));
        }
        match (&instruction.operation, analysis.markers.get(&id).map(|alloca| self.homes[alloca.index()])) {
            (Operation::Phi(_), _) => return touches,
            (_, Some(Home::Promoted(slot))) => touches.push(Touch::Write(slot)),
            (&Operation::Load { pointer, .. }, _) => {
                if let Home::Promoted(slot) = self.home(pointer) {
                    touches.push(Touch::Read(slot));
                }
            }
            (&Operation::Store { pointer, .. }, _) => {
                if let Home::Promoted(slot) = self.home(pointer) {
                    touches.push(Touch::Write(slot));
                }
            }
            _ => {}
        }
        touches.extend(uses(module, analysis, id).filter_map(|it| self.slot_read(it)).map(Touch::Read));
        touches
    }
}

/// An instruction's operands, the subscripts that it checks, and the alloca that it marks.
fn uses<'a>(module: &Module, analysis: &'a Analysis, id: InstructionId) -> impl Iterator<Item = Operand> + use<'a> {
    let subscripts = analysis.subscripts.get(&id).into_iter().flatten().map(|subscript| subscript.index);
    let marked = analysis.markers.get(&id).map(|&alloca| Operand::Register(alloca));
    module.instructions[id].operation.operands().into_iter().chain(subscripts).chain(marked)
}

pub(crate) fn phis<'a>(
    module: &'a Module,
    function: &Function,
    block: BlockId,
) -> impl Iterator<Item = (InstructionId, &'a [(Operand, BlockId)])> + use<'a> {
    function.blocks[block].instructions().map_while(|id| match &module.instructions[id].operation {
        Operation::Phi(incoming) => Some((id, &incoming[..])),
        _ => None,
    })
}

fn used_after_their_loops(module: &Module, function: &Function, analysis: &Analysis) -> FxHashSet<RegisterId> {
    let (loops, mut escaping) = (&analysis.loops, FxHashSet::default());
    let mut note = |operand, user: BlockId| {
        if let Operand::Register(register) = operand
            && let Some(definition) = function.registers[register].definition
            && loops.innermost[module.instructions[definition].block.index()]
                .is_some_and(|id| !loops.contains(id, user))
        {
            escaping.insert(register);
        }
    };
    for (id, instruction) in function.instructions().map(|id| (id, &module.instructions[id])) {
        match &instruction.operation {
            Operation::Phi(incoming) => incoming.iter().for_each(|&(value, from)| note(value, from)),
            _ => uses(module, analysis, id).for_each(|value| note(value, instruction.block)),
        }
    }
    escaping
}
