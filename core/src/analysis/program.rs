//! A linked module together with what is known about it.

use super::optimiser::poison_mode;
use super::{Analysis, Frames, leaving, loop_numbers, undef_in_pairs};
use crate::ir::{FunctionId, Instruction, InstructionId, Module, Operand, Operation};
use crate::library::{Linked, NoEntry};
use crate::options::{Options, PoisonMode};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

/// Ready to be encoded or run.
#[derive(Debug)]
pub(crate) struct Program {
    linked: Linked,
    pub poison: PoisonMode,
    /// Neither the options nor the module say which mode it is, so a verdict must hold in both.
    pub poison_is_unclear: bool,
    /// What is taken for granted of the module, a sentence each, for the report.
    pub assumed: Vec<String>,
    /// The instructions at which encoder and replay note that a run has come, each perhaps with a value to note.
    pub probes: FxHashMap<InstructionId, Option<Operand>>,
    /// Present if the program is one step of a proof by induction.
    pub frames: Option<Frames>,
    numbers_loops_as_cbmc: bool,
    leaving: OnceCell<FxHashSet<InstructionId>>,
    /// By function.
    analyses: Vec<OnceCell<Analysis>>,
}

impl std::ops::Deref for Program {
    type Target = Linked;

    fn deref(&self) -> &Linked {
        &self.linked
    }
}

impl Program {
    pub fn link(module: Module, options: &Options) -> Result<Self, NoEntry> {
        let shown = poison_mode(&module);
        let is_optimised = shown == Some(PoisonMode::Deferred);
        let mut assumed = Vec::new();
        if is_optimised && module.compiler.as_ref().is_some_and(|name| name.contains("clang")) {
            assumed.push(
                "The optimiser removed no fault, and no uninitialised variable that was meant as an input.".into(),
            );
        }
        let linked = Linked::new(module, options, is_optimised)?;
        if linked.starts_threads() && linked.module.instructions.iter().any(is_volatile_read) {
            assumed.push("Only the program's own threads change a volatile variable.".into());
        }
        // A pair is about what an optimiser may do, unless both functions are C as it was written.
        let is_rewrite = linked.pair.as_ref().is_some_and(|it| !it.is_from_c || options.compare.len() == 1);
        let poison = options.poison.or(if is_rewrite { Some(PoisonMode::Deferred) } else { shown });
        Ok(Self {
            analyses: unanalysed(&linked.module),
            linked,
            poison: poison.unwrap_or(PoisonMode::Eager),
            poison_is_unclear: poison.is_none(),
            assumed,
            probes: FxHashMap::default(),
            frames: None,
            leaving: OnceCell::new(),
            numbers_loops_as_cbmc: options.cbmc_bounds,
        })
    }

    /// The same program with a module that was built from its own. Additions do not change the poison mode.
    pub fn with_module(&self, module: Module) -> Self {
        let analyses = unanalysed(&module);
        let (assumed, probes) = (self.assumed.clone(), FxHashMap::default());
        Self {
            linked: self.linked.with_module(module),
            assumed,
            probes,
            frames: None,
            leaving: OnceCell::new(),
            analyses,
            ..*self
        }
    }

    /// Whether the entry function, once it is here, only returns.
    pub fn is_leaving(&self, instruction: InstructionId) -> bool {
        self.leaving.get_or_init(|| leaving::of(self, self.analysis(self.entry))).contains(&instruction)
    }

    pub fn analysis(&self, function: FunctionId) -> &Analysis {
        self.analyses[function.index()].get_or_init(|| {
            let mut analysis = Analysis::of(&self.module, function);
            if self.numbers_loops_as_cbmc {
                let body = &self.module.functions[function];
                analysis.loop_numbers = loop_numbers::of(&self.module, body, &analysis.loops, true);
            }
            if self.pair.is_some() && self.poison == PoisonMode::Deferred {
                // To LLVM a subscript outside its array is no fault, and `undef` is less than poison.
                analysis.subscripts.clear();
                analysis.lasting_undefs = undef_in_pairs::fatal(&self.module, function);
            }
            analysis
        })
    }
}

fn is_volatile_read(instruction: &Instruction) -> bool {
    matches!(instruction.operation, Operation::Load { volatile: true, .. })
}

fn unanalysed(module: &Module) -> Vec<OnceCell<Analysis>> {
    module.functions.iter().map(|_| OnceCell::new()).collect()
}
