//! Takes bodies and symbols out of a module that has no wording, and renumbers what stays.

use super::{ConstantKind, FunctionId, GlobalId, InstructionId, Module};

/// By old index, how many before it stay; one more entry has the total.
fn ranks(stays: impl Iterator<Item = bool>) -> Vec<u32> {
    let counts = stays.scan(0, |count, stays| {
        *count += u32::from(stays);
        Some(*count)
    });
    [0].into_iter().chain(counts).collect()
}

fn keep<T>(items: &mut Vec<T>, ranks: &[u32]) {
    let mut steps = ranks.windows(2);
    items.retain(|_| steps.next().is_some_and(|step| step[0] < step[1]));
}

impl Module {
    /// Makes declarations of these functions.
    pub fn drop_bodies(&mut self, goes: &dyn Fn(FunctionId) -> bool) {
        let ranks = ranks(self.instructions.iter().map(|it| !goes(it.function)));
        let renumber = |id: &mut InstructionId| {
            let stays = ranks[id.index()] < ranks[id.index() + 1];
            id.0 = ranks[id.index()];
            stays
        };
        keep(&mut self.instructions, &ranks);
        self.debug.labels.retain_mut(|(id, _)| renumber(id));
        self.debug.label_locations.retain_mut(|(id, _)| renumber(id));
        for (id, function) in (0..).map(FunctionId).zip(&mut self.functions) {
            if goes(id) {
                function.registers.truncate(function.parameters.len());
                (function.blocks, function.edges, function.bindings) = Default::default();
            }
            for block in &mut function.blocks {
                block.range = ranks[block.range.start as usize]..ranks[block.range.end as usize];
            }
            let definitions = function.registers.iter_mut().filter_map(|register| register.definition.as_mut());
            definitions.chain(function.bindings.iter_mut().map(|it| &mut it.before)).for_each(|id| _ = renumber(id));
        }
        for constant in &mut self.constants {
            if matches!(constant.kind, ConstantKind::BlockAddress(function, _) if goes(function)) {
                constant.kind = ConstantKind::Unsupported("a label of a function that has been replaced".into());
            }
        }
    }

    /// Each list has, by symbol, the index of the one that is to stand for it. Only those that stand for themselves stay.
    pub(super) fn merge_symbols(&mut self, functions: &[usize], globals: &[usize]) {
        self.drop_bodies(&|id| functions[id.index()] != id.index());
        let [function_ranks, global_ranks] =
            [functions, globals].map(|chosen| ranks(chosen.iter().enumerate().map(|(own, &chosen)| own == chosen)));
        let function = |id: &mut FunctionId| id.0 = function_ranks[functions[id.index()]];
        let global = |id: &mut GlobalId| id.0 = global_ranks[globals[id.index()]];
        keep(&mut self.functions, &function_ranks);
        keep(&mut self.globals, &global_ranks);
        self.instructions.iter_mut().for_each(|instruction| function(&mut instruction.function));
        self.aliases.iter_mut().for_each(|(_, id)| function(id));
        self.debug.globals.retain(|(id, _)| globals[id.index()] == id.index());
        self.debug.globals.iter_mut().for_each(|(id, _)| global(id));
        for constant in &mut self.constants {
            match &mut constant.kind {
                ConstantKind::Function(id) | ConstantKind::BlockAddress(id, _) => function(id),
                ConstantKind::Global(id) => global(id),
                _ => {}
            }
        }
    }
}
