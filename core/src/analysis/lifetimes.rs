//! Which allocas have lifetime markers, and whether each is only used while it is certainly alive.

use super::loops::Graph;
use super::{Renewal, callee_name};
use crate::ir::{BlockId, CastOp, Function, InstructionId, Module, Operand, Operation, RegisterId, Type};
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub(super) struct Lifetimes {
    pub scoped: FxHashMap<RegisterId, Renewal>,
    pub markers: FxHashMap<InstructionId, RegisterId>,
    /// The markers, and the casts that only markers use: these name an alloca without using it.
    pub bookkeeping: FxHashSet<InstructionId>,
}

impl Lifetimes {
    pub fn of(module: &Module, function: &Function, graph: &Graph) -> Self {
        // Definitions come before their uses, phis aside.
        let reachable = graph.reverse_postorder.iter().flat_map(|&block| function.blocks[block].instructions());
        let reachable: Vec<_> = reachable.collect();
        let mut result = Self::default();
        let mut allocas = FxHashMap::default();
        let mut starts = FxHashMap::<RegisterId, u32>::default();
        for &id in &reachable {
            let instruction = &module.instructions[id];
            let operation = &instruction.operation;
            let alloca_of = |operand| allocas.get(&operand).copied();
            if let Some(register) = instruction.result {
                let alloca = match operation {
                    Operation::Alloca { .. } => Some(register),
                    _ => same_address(module, id).and_then(alloca_of),
                };
                allocas.extend(alloca.map(|alloca| (Operand::Register(register), alloca)));
            } else if callee_name(module, operation).is_some_and(|name| name.starts_with("llvm.lifetime."))
                && let Some(alloca) = operation.operands().last().copied().and_then(alloca_of)
            {
                result.markers.insert(id, alloca);
                if is_start(module, operation) {
                    *starts.entry(alloca).or_default() += 1;
                }
            }
        }
        result.markers.retain(|_, alloca| starts.contains_key(alloca));
        if !starts.is_empty() {
            result.scoped = starts.keys().map(|&alloca| (alloca, Renewal::NewObject)).collect();
            result.find_bookkeeping(module, &reachable);
            result.find_stray_uses(module, function, graph, &starts);
        }
        result
    }

    fn find_bookkeeping(&mut self, module: &Module, reachable: &[InstructionId]) {
        let is_cast = |id: &InstructionId| same_address(module, *id).is_some();
        let users = reachable.iter().filter(|&id| !is_cast(id) && !self.markers.contains_key(id));
        let mut used: FxHashSet<_> = users.flat_map(|&id| module.instructions[id].operation.operands()).collect();
        self.bookkeeping.extend(self.markers.keys());
        for &cast in reachable.iter().rev().filter(|id| is_cast(id)) {
            if module.instructions[cast].result.is_some_and(|result| used.contains(&Operand::Register(result))) {
                used.extend(same_address(module, cast));
            } else {
                self.bookkeeping.insert(cast);
            }
        }
    }

    /// Marks as `SameObject` each alloca whose register may be needed while it is dead.
    fn find_stray_uses(
        &mut self,
        module: &Module,
        function: &Function,
        graph: &Graph,
        starts: &FxHashMap<RegisterId, u32>,
    ) {
        let bits: FxHashMap<RegisterId, u64> = starts.keys().copied().zip(0..).collect();
        let apply = |dead: &mut BigUint, id: InstructionId| {
            let instruction = &module.instructions[id];
            if let Some(&bit) = self.markers.get(&id).or(instruction.result.as_ref()).and_then(|it| bits.get(it)) {
                dead.set_bit(bit, !is_start(module, &instruction.operation));
            }
        };
        // By block, the set of allocas that may be dead when it ends.
        let mut dead_after = vec![BigUint::ZERO; function.blocks.len()];
        let dead_before = |dead_after: &[BigUint], block: BlockId| {
            graph.predecessors[block.index()].iter().fold(BigUint::ZERO, |dead, from| dead | &dead_after[from.index()])
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &graph.reverse_postorder {
                let mut dead = dead_before(&dead_after, block);
                function.blocks[block].instructions().for_each(|id| apply(&mut dead, id));
                changed |= dead != dead_after[block.index()];
                dead_after[block.index()] = dead;
            }
        }

        for &block in &graph.reverse_postorder {
            let mut dead = dead_before(&dead_after, block);
            for id in function.blocks[block].instructions() {
                let instruction = &module.instructions[id];
                if let (Operation::Alloca { count: Some(_), .. }, Some(alloca)) =
                    (&instruction.operation, instruction.result)
                {
                    self.scoped.entry(alloca).and_modify(|renewal| *renewal = Renewal::SameObject);
                }
                for (position, operand) in instruction.operation.operands().into_iter().enumerate() {
                    let Operand::Register(alloca) = operand else { continue };
                    let Some(&bit) = bits.get(&alloca).filter(|_| !self.bookkeeping.contains(&id)) else { continue };
                    let stray = match &instruction.operation {
                        Operation::Phi(incoming) => dead_after[incoming[position].1.index()].bit(bit),
                        Operation::Load { .. } | Operation::Store { .. } | Operation::Call(_) => dead.bit(bit),
                        // With several starts, an optimiser may reuse in one lifetime an address derived in another.
                        _ => dead.bit(bit) || starts[&alloca] > 1,
                    };
                    if stray {
                        self.scoped.insert(alloca, Renewal::SameObject);
                    }
                }
                apply(&mut dead, id);
            }
        }
    }
}

pub(crate) fn is_start(module: &Module, operation: &Operation) -> bool {
    callee_name(module, operation).is_some_and(|name| name.starts_with("llvm.lifetime.start"))
}

/// The pointer that an instruction gives back unchanged.
fn same_address(module: &Module, id: InstructionId) -> Option<Operand> {
    let instruction = &module.instructions[id];
    let source = match &instruction.operation {
        Operation::Cast { op: CastOp::Bitcast, value, .. } => *value,
        Operation::GetElementPtr { base, indices, .. } if indices.iter().all(|&it| module.literal(it) == Some(0)) => {
            *base
        }
        _ => return None,
    };
    (module.types[instruction.ty] == Type::Pointer).then_some(source)
}
