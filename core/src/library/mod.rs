//! What surrounds the user's module: start-up code, the harness spellings, and models of the C library.
//!
//! Models are written in LLVM text and linked in, so the encoder and the replay only need to know the builtins.

mod accepts;
mod adapters;
mod aliasing;
mod annotations;
mod atomics;
mod builtin;
mod catalogue;
mod classify;
mod ctype;
mod effects;
mod entry;
mod expansions;
mod format_text;
mod formats;
mod harness;
mod intrinsics;
mod lanes;
mod libc;
mod linker;
mod marks;
mod meaning;
mod members;
mod missing;
mod niceties;
mod pair;
mod pledges;
mod pointees;
mod pointer_inputs;
mod primitives;
mod printing;
mod printing_text;
mod roles;
mod rounding;
mod rust;
mod sanitizers;
mod scanning;
mod scanning_text;
mod sharing;
mod start;
mod target;
#[cfg(test)]
mod tests;
mod thread_names;
mod threads;
mod transcendental;
mod uses;
pub(crate) mod variadic;

pub(crate) use annotations::{CONTRACT, INVARIANTS, contract_of};
pub(crate) use builtin::*;
pub(crate) use harness::{ERROR_FUNCTIONS, is_harness_function, type_in_name};
pub(crate) use pair::{Pair, UNOPTIMISED};
pub(crate) use pointees::plain_id;
pub(crate) use roles::{Role, roles};
pub(crate) use target::{VENDOR, VENDOR_WITH_UNSIGNED_CHECKS, WITH_CONVERSION_CHECKS, is_from_c};
pub(crate) use transcendental::Transcendental;
pub(crate) use uses::{address_taken, constant_bytes, definition};

use crate::ir::{FunctionId, InstructionId, Module, Operation};
use crate::options::{CheckKind, Options};
use linker::Linker;
use meaning::Meaning;

/// A module with its library linked in.
#[derive(Debug)]
pub(crate) struct Linked {
    pub module: Module,
    /// Library code with no parameters: runs constructors, calls the entry with arbitrary arguments, then exits.
    pub start: FunctionId,
    /// Of a pair, its first function.
    pub entry: FunctionId,
    pub pair: Option<Pair>,
    /// The program uses SV-COMP's names.
    pub abort_is_assumption: bool,
    /// Whether `unsigned-overflow` is left to the sanitizer calls in the module, as it is for C.
    pub unsigned_overflow_instrumented: bool,
    pub conversions_instrumented: bool,
    /// Whether `--pointer-inputs` has made any object.
    pub has_pointer_inputs: bool,
    /// Whether the program calls a function of threads or locks.
    pub has_threads: bool,
    /// The functions that `--stub` applies to.
    pub stubbed: Vec<FunctionId>,
    builtins: Vec<Option<Builtin>>,
}

/// Why no entry function could be chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NoEntry {
    pub message: String,
    /// The functions with a body.
    pub candidates: Vec<String>,
}

impl Linked {
    pub fn new(mut module: Module, options: &Options, is_optimised: bool) -> Result<Self, NoEntry> {
        missing::drop_what_is_replaced(&mut module, options);
        let address_taken = uses::address_taken(&module);
        let pair = Pair::set_up(&mut module, options)?;
        let entry = match &pair {
            Some(pair) => pair.first,
            None => {
                let chosen = entry::choose(&module, options.entry.as_deref(), &address_taken)?;
                contract_of(&module, chosen).unwrap_or(chosen)
            }
        };
        if pair.is_none() {
            rust::promise_what_is_assumed(&mut module, entry);
        }
        let abort_is_assumption = module.functions.iter().any(|function| harness::is_from_sv_comp(&function.name));

        let mut linker = Linker::new(&module, options.checks, is_optimised);
        // What clang promises of C follows from the code, or from rules that are not checked.
        let is_from_c = target::is_from_c(&module);
        linker.is_pair_in_ir = pair.is_some() && !is_from_c;
        linker.resolve(&address_taken, &options.stub);
        if !is_from_c {
            linker.hold_to_pledges(pair.as_ref());
        }
        pair.iter().filter(|_| !is_from_c).for_each(|pair| linker.refuse_niceties(pair));
        match &pair {
            Some(pair) => linker.write_pair_start(pair),
            None => linker.write_start(entry, options),
        }
        let unsigned_overflow_instrumented = linker.unsigned_overflow_instrumented;
        let conversions_instrumented = target::vendor(&module).ends_with(WITH_CONVERSION_CHECKS)
            || module.functions.iter().any(|it| it.name.starts_with("__ubsan_handle_implicit_conversion"));
        let has_pointer_inputs = !linker.input_objects.is_empty();
        let (start, mut builtins) = linker.finish().apply(&mut module).map_err(|error| NoEntry {
            message: format!("the start-up code and the C library do not fit this module: {}", error.message),
            candidates: Vec::new(),
        })?;

        let has_threads = threads::settle(&mut builtins);
        marks::refuse_checker_labels(&mut module);
        if is_from_c && options.checks.contains(CheckKind::Alignment) {
            marks::restore_alignments(&mut module);
        }
        marks::allow_dropped_counts(&mut module);
        sanitizers::mark_signed_shifts(&mut module);
        sanitizers::skip_function_signatures(&mut module);

        let is_stub =
            |&id: &FunctionId| missing::is_stub(&module.functions[id], builtins[id.index()].as_ref(), &options.stub);
        let stubbed = (0..builtins.len()).map(FunctionId::new).filter(is_stub).collect();
        Ok(Self {
            module,
            start,
            entry,
            pair,
            abort_is_assumption,
            unsigned_overflow_instrumented,
            conversions_instrumented,
            has_pointer_inputs,
            has_threads,
            stubbed,
            builtins,
        })
    }

    /// The same with a module that was built from its own. A function that is new there and has no body
    /// means what its name does in a harness.
    pub fn with_module(&self, module: Module) -> Self {
        let added = module.functions[self.builtins.len()..].iter().map(|function| {
            (!function.has_body()).then(|| match harness::meaning(&function.name) {
                Some(Meaning::Builtin(builtin)) => builtin,
                _ => Builtin::Unsupported(format!("the function `{}`, which has no model", function.name)),
            })
        });
        Self {
            builtins: self.builtins.iter().cloned().chain(added).collect(),
            module,
            stubbed: self.stubbed.clone(),
            pair: self.pair.clone(),
            ..*self
        }
    }

    /// What calling the function does; `None` means running its body. Every function without one is a builtin.
    pub fn builtin(&self, function: FunctionId) -> Option<&Builtin> {
        self.builtins[function.index()].as_ref()
    }

    /// The builtin that an operation calls outright.
    pub fn builtin_called(&self, operation: &Operation) -> Option<&Builtin> {
        let Operation::Call(call) = operation else { return None };
        self.builtin(self.module.direct_callee(call.callee)?)
    }

    /// Invariants or contracts.
    pub fn has_annotations(&self) -> bool {
        self.module.functions.iter().any(|it| it.name.ends_with(CONTRACT) || it.name == INVARIANTS[0])
    }

    /// Of the entry function. It answers for what start-up code does.
    pub fn first_instruction(&self) -> InstructionId {
        InstructionId(self.module.functions[self.entry].blocks[0].range.start)
    }

    /// Then all that the language reference allows counts, and not just what happens on Linux.
    pub fn is_pair_in_ir(&self) -> bool {
        self.pair.as_ref().is_some_and(|pair| !pair.is_from_c)
    }

    pub fn allocates(&self) -> bool {
        self.builtins.contains(&Some(Builtin::Allocate))
    }
}
