//! A linked module together with what is known about it.

use super::Analysis;
use super::optimiser::poison_mode;
use crate::ir::{FunctionId, Module};
use crate::library::{Linked, NoEntry};
use crate::options::{Options, PoisonMode};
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
        let (linked, poison) = (Linked::new(module, options, is_optimised)?, options.poison.or(shown));
        Ok(Self {
            analyses: unanalysed(&linked.module),
            linked,
            poison: poison.unwrap_or(PoisonMode::Eager),
            poison_is_unclear: poison.is_none(),
            assumed,
        })
    }

    /// The same program with a module that was built from its own. Additions do not change the poison mode.
    pub fn with_module(&self, module: Module) -> Self {
        let analyses = unanalysed(&module);
        Self { linked: self.linked.with_module(module), assumed: self.assumed.clone(), analyses, ..*self }
    }

    pub fn analysis(&self, function: FunctionId) -> &Analysis {
        self.analyses[function.index()].get_or_init(|| Analysis::of(&self.module, function))
    }
}

fn unanalysed(module: &Module) -> Vec<OnceCell<Analysis>> {
    module.functions.iter().map(|_| OnceCell::new()).collect()
}
