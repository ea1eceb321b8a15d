//! Changes and removes what the old module has. That nothing which stays needs what goes is up to the caller.

use super::{Builder, Fate};
use crate::ir::wording::ItemKind;
use crate::ir::{
    BlockId, Call, ConstantKind, FunctionId, Import, Instruction, InstructionId, Linkage, Operand, Operation,
    RegisterId, Type,
};

impl Builder<'_> {
    fn change(&mut self, id: InstructionId) -> &mut Instruction {
        self.fates[id.index()] = Fate::Changed;
        &mut self.module.instructions[id]
    }

    /// Every edge from the old block `from` to the block `to`, which has no phis, goes to `instead`.
    pub fn redirect(&mut self, from: BlockId, to: BlockId, instead: BlockId) {
        let blocks = &self.old.functions[self.function].blocks;
        let first = blocks.get(to.index()).map(|block| &self.module.instructions[block.range.start as usize]);
        assert!(!first.is_some_and(|it| matches!(it.operation, Operation::Phi(_))));
        let replace = |target: &mut BlockId| *target = if *target == to { instead } else { *target };
        self.change(blocks[from].terminator()).visit_blocks(&mut |target, _| replace(target));
        let edges = self.module.functions[self.function].edges.iter_mut();
        edges.filter(|edge| edge.0 == from).for_each(|edge| replace(&mut edge.1));
    }

    /// The instruction computes its result in another way, as the program's own. Of its metadata only the location stays.
    pub fn replace(&mut self, id: InstructionId, operation: Operation) {
        assert!(operation.successors().is_empty());
        let instruction = self.change(id);
        (instruction.operation, instruction.instrumentation, instruction.phrase) = (operation, false, None);
    }

    /// `replace` is given each operand with its position, and gives one of the same type.
    pub fn change_operands(&mut self, id: InstructionId, replace: &dyn Fn(usize, Operand) -> Operand) {
        let instruction = self.change(id);
        instruction.operation.operands_mut().into_iter().enumerate().for_each(|(at, it)| *it = replace(at, *it));
        instruction.phrase = None;
    }

    /// A call goes to this function instead, with the arguments that it has.
    pub fn change_callee(&mut self, id: InstructionId, function: FunctionId) {
        let callee = self.constant(Type::Pointer, ConstantKind::Function(function));
        let Operation::Call(call) = &self.old.instructions[id].operation else { panic!("a call is needed") };
        self.replace(id, Operation::Call(Box::new(Call { callee, ..(**call).clone() })));
    }

    /// What was inserted before it stays, and so does debug info.
    pub fn remove(&mut self, id: InstructionId) {
        let Instruction { function, result, .. } = self.old.instructions[id];
        self.fates[id.index()] = Fate::Removed;
        self.drafts[function.index()].has_removals = true;
        if let Some(result) = result {
            self.module.functions[function].registers[result].definition = None;
        }
    }

    /// Removes those old instructions of this function that may go, and whose result no other old one uses.
    pub fn remove_unused(&mut self, may_go: fn(&Instruction) -> bool) {
        let (old, function) = (self.old, &self.old.functions[self.function]);
        let mut is_used = vec![false; self.module.functions[self.function].registers.len()];
        let staying = Vec::from_iter(function.instructions().filter(|id| self.fates[id.index()] != Fate::Removed));
        let note = |is_used: &mut [bool], registers: Vec<RegisterId>| {
            registers.iter().for_each(|it| is_used[it.index()] = true)
        };
        function.debug_records.iter().for_each(|(_, record)| note(&mut is_used, record.registers().collect()));
        // Going backwards meets every use before its definition, but for those by phis.
        for &id in &staying {
            if let Operation::Phi(_) | Operation::Unsupported { .. } = old.instructions[id].operation {
                note(&mut is_used, self.module.instructions[id].registers());
            }
        }
        for &id in staying.iter().rev() {
            let instruction = &self.module.instructions[id];
            match instruction.result {
                Some(result) if !is_used[result.index()] && may_go(instruction) => self.remove(id),
                _ => note(&mut is_used, instruction.registers()),
            }
        }
    }

    /// Removes the label of an old block, so that what is left of it continues the block that is listed before it.
    pub fn dissolve(&mut self, block: BlockId) {
        let draft = &mut self.drafts[self.function.index()];
        (draft.is_dissolved[block.index()], draft.has_removals) = (true, true);
    }

    pub fn rename(&mut self, function: FunctionId, name: String) {
        self.module.functions[function].name = name;
    }

    /// The name that messages give it, too.
    pub fn rename_in_source(&mut self, function: FunctionId, name: String) {
        if let Some(subprogram) = self.module.functions[function].subprogram {
            self.module.debug.subprograms[subprogram].name = name;
        }
    }

    /// Whatever has named one function so far names another.
    pub fn substitute(&mut self, function: FunctionId, instead: FunctionId) {
        for constant in &mut self.module.constants {
            if matches!(constant.kind, ConstantKind::Function(named) if named == function) {
                constant.kind = ConstantKind::Function(instead);
            }
        }
    }

    /// Other modules may use it, so an optimiser keeps it and assumes nothing of what it is given.
    pub fn export(&mut self, symbol: Import) {
        let linkage = match symbol {
            Import::Function(id) => &mut self.module.functions[id].linkage,
            Import::Global(id) => &mut self.module.globals[id].linkage,
        };
        if linkage.is_local() {
            *linkage = Linkage::External;
        }
    }

    pub fn zero_extend_result(&mut self, function: FunctionId) {
        self.module.functions[function].result_attributes.zeroext = true;
    }

    pub fn keep_calls_apart(&mut self, function: FunctionId) {
        self.module.functions[function].nomerge = true;
    }

    /// Takes an attribute out of every group of the wording.
    pub fn drop_attribute(&mut self, attribute: &str) {
        for item in self.module.wording.iter_mut().flat_map(|wording| &mut wording.items) {
            if let ItemKind::Attributes(attributes) = &mut item.kind {
                attributes.retain(|it| it != attribute);
            }
        }
    }

    /// The wording loses a variable or a declaration unless something names it. It keeps its id all the same.
    pub fn drop_if_unused(&mut self, symbol: Import) {
        self.module.wording.iter_mut().for_each(|wording| wording.dispensable.push(symbol));
    }
}
