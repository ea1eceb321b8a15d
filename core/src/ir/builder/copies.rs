//! Copies of the old module's functions, which an optimiser must leave as they are.

use super::{Addition, Builder, Draft};
use crate::ir::wording::{Gap, Item, ItemKind};
use crate::ir::{Block, BlockId, ConstantKind, Function, FunctionId, Import, Instruction, InstructionId, Linkage};
use crate::ir::{Operation, Type};

impl Builder<'_> {
    /// For a function with no block whose address is taken. The copy has no debug info. `copy_body` must follow.
    pub fn declare_copy(&mut self, original: FunctionId, name: String) -> FunctionId {
        let copy = FunctionId::new(self.module.functions.len());
        // If nothing else could call it, an optimiser might change its parameters.
        self.module.functions.push(Function {
            name,
            linkage: Linkage::External,
            optnone: true,
            subprogram: None,
            bindings: Vec::new(),
            debug_records: Vec::new(),
            ..self.old.functions[original].clone()
        });
        self.drafts.push(Draft::default());

        let Some(wording) = &mut self.module.wording else { return copy };
        let is_header = |item: &Item| matches!(item.kind, ItemKind::Symbol(Import::Function(id)) if id == original);
        if let Some(place) = wording.items.iter().position(is_header) {
            let mut header = Item { kind: ItemKind::Symbol(Import::Function(copy)), ..wording.items[place].clone() };
            for (at, gap) in &mut header.phrase.gaps {
                match gap {
                    Gap::Symbol(symbol) | Gap::Linkage(symbol) => *symbol = Import::Function(copy),
                    // The old attributes may ask for what `optnone` forbids.
                    Gap::Properties => header.phrase.words.replace_range(*at as usize.., " noinline optnone {"),
                    _ => {}
                }
            }
            wording.items.insert(place + 1, header);
        }
        copy
    }

    /// A direct call goes to what `instead` gives for its callee, if anything.
    pub fn copy_body(
        &mut self,
        original: FunctionId,
        copy: FunctionId,
        instead: &dyn Fn(FunctionId) -> Option<FunctionId>,
    ) {
        let (old, mut draft) = (self.old, Draft::default());
        for (index, block) in old.functions[original].blocks.iter().enumerate() {
            let mut appended = Vec::new();
            for id in block.instructions() {
                let mut instruction = Instruction { function: copy, location: None, ..old.instructions[id].clone() };
                if let Operation::Call(call) = &mut instruction.operation
                    && let Some(callee) = old.direct_callee(call.callee)
                    && let Some(new) = instead(callee)
                {
                    call.callee = self.constant(Type::Pointer, ConstantKind::Function(new));
                    // The callee is the first thing that a call names, unless it goes by an alias.
                    if let Some((_, Gap::Symbol(named))) =
                        instruction.phrase.as_mut().and_then(|it| it.gaps.first_mut())
                        && *named == Import::Function(callee)
                    {
                        *named = Import::Function(new);
                    }
                }
                let id = InstructionId::new(self.module.instructions.len());
                if let Some(result) = instruction.result {
                    self.module.functions[copy].registers[result].definition = Some(id);
                }
                self.module.instructions.push(instruction);
                appended.push(Addition::Instruction(id));
            }
            self.module.functions[copy].blocks[index] = Block { range: 0..0, ..block.clone() };
            draft.order.push(BlockId::new(index));
            draft.appended.push(appended);
            draft.purposes.push(Some("a copy"));
            draft.is_dissolved.push(false);
        }
        self.drafts[copy.index()] = draft;
    }
}
