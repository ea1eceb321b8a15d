//! What a function means, going by its name: harness spellings, assertion handlers, Rust's runtime and the C library.

use super::catalogue::Catalogue;
use super::formats::Family;
use super::target::Target;
use super::{Builtin, WitnessCall, intrinsics, libc};
use crate::ir::Function;
use std::ops::Range;

/// Calling one of these is the bug, whatever its body does.
pub(crate) const ERROR_FUNCTIONS: [&str; 2] = ["reach_error", "__VERIFIER_error"];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Meaning {
    Builtin(Builtin),
    /// An input whose name promises a range, whatever type it was declared with.
    InputIn(Range<i64>),
    /// A failed assertion, and which argument is its text.
    Failure {
        message: Option<usize>,
    },
    /// A Rust panic; its first argument may be a text with no terminator.
    Panic,
    /// By its name in the catalogue.
    Model(String),
    Formatted {
        family: Family,
        has_stream: bool,
        /// `_FORTIFY_SOURCE` passes a flag before the format.
        has_flag: bool,
    },
    Alloca,
    /// By its name after `__ubsan_handle_`.
    SanitizerHandler(String),
    SanitizerTrap,
}

impl Meaning {
    pub fn unsupported(construct: String) -> Self {
        Self::Builtin(Builtin::Unsupported(construct))
    }
}

/// `None` if calling the function runs its body.
pub(super) fn meaning(function: &Function, target: &Target, catalogue: &Catalogue) -> Option<Meaning> {
    // An assembler name, as macOS headers give to much of libc, is marked with a byte 1.
    let name = match function.name.strip_prefix("\u{1}") {
        Some(symbol) => symbol.strip_prefix('_').unwrap_or(symbol).split('$').next().unwrap_or(symbol),
        None => &function.name,
    };
    if ERROR_FUNCTIONS.contains(&name) {
        return Some(Meaning::Failure { message: None });
    }
    if function.has_body() {
        return None;
    }
    if let Some(intrinsic) = name.strip_prefix("llvm.") {
        return Some(intrinsics::meaning(intrinsic, target));
    }
    if let Some(fault) = name.strip_prefix("unspool.").and_then(Builtin::fault) {
        return Some(Meaning::Builtin(fault));
    }
    let known =
        harness(name).or_else(|| rust(name, function.noreturn)).or_else(|| libc::meaning(name, target, catalogue));
    Some(known.unwrap_or_else(|| match unmodelled(name) {
        Some(construct) => Meaning::unsupported(construct),
        None => Meaning::Builtin(Builtin::Input { assumed: true }),
    }))
}

pub(crate) fn is_harness_function(name: &str) -> bool {
    ERROR_FUNCTIONS.contains(&name) || harness(name).is_some()
}

fn harness(name: &str) -> Option<Meaning> {
    Some(Meaning::Builtin(match name {
        "assume"
        | "__VERIFIER_assume"
        | "assume_abort_if_not"
        | "__CPROVER_assume"
        | "__llbmc_assume"
        | "__ESBMC_assume"
        | "klee_assume"
        | "__SEA_assume"
        | "verifier.assume" => Builtin::Assume,
        "assert"
        | "__unspool_assert"
        | "__VERIFIER_assert"
        | "__CPROVER_assert"
        | "__CPROVER_precondition"
        | "__CPROVER_postcondition"
        | "__llbmc_assert"
        | "__ESBMC_assert"
        | "klee_assert"
        | "sassert"
        | "verifier.assert" => Builtin::Assert,
        "klee_make_symbolic" | "__CPROVER_havoc_slice" => Builtin::MakeSymbolic,
        "witness-assume" => Builtin::Witness(WitnessCall::Assume),
        "witness-focus" => Builtin::Witness(WitnessCall::Focus),
        "witness-forget" => Builtin::Witness(WitnessCall::Forget),
        "witness-counter-wraps" => {
            Builtin::Unsupported("a loop counter that may wrap around, which the witness index cannot follow".into())
        }
        _ if name.starts_with("witness-any.") => Builtin::Input { assumed: false },
        "klee_silent_exit" => Builtin::Stop,
        "__CPROVER_input"
        | "__CPROVER_output"
        | "__CPROVER_cover"
        | "__CPROVER_printf"
        | "__CPROVER_atomic_begin"
        | "__CPROVER_atomic_end"
        | "__VERIFIER_atomic_begin"
        | "__VERIFIER_atomic_end"
        | "__ESBMC_atomic_begin"
        | "__ESBMC_atomic_end"
        | "klee_warning"
        | "klee_warning_once"
        | "klee_print_expr"
        | "klee_prefer_cex" => Builtin::Nothing,
        "nd" | "nondet" | "klee_int" => Builtin::Input { assumed: false },
        "klee_abort" | "verifier.error" => return Some(Meaning::Failure { message: None }),
        "klee_report_error" => return Some(Meaning::Failure { message: Some(2) }),
        _ => return named_input(name),
    }))
}

fn named_input(name: &str) -> Option<Meaning> {
    let typed_by_name = ["__VERIFIER_nondet_", "__llbmc_nondef_", "__SMACK_nondet_"];
    let typed_by_declaration = ["nondet_", "__nondet_", "nd_", "sea_nd_", "verifier.nondet"];
    let input = Meaning::Builtin(Builtin::Input { assumed: false });
    let Some(ty) = typed_by_name.iter().find_map(|prefix| name.strip_prefix(prefix)) else {
        return typed_by_declaration.iter().any(|prefix| name.starts_with(prefix)).then_some(input);
    };
    Some(Meaning::InputIn(match ty {
        "bool" | "_Bool" => 0..2,
        "char" | "schar" | "signed_char" | "int8_t" => -0x80..0x80,
        "uchar" | "unsigned_char" | "u8" | "uint8_t" => 0..0x100,
        "short" | "signed_short" | "int16_t" => -0x8000..0x8000,
        "ushort" | "unsigned_short" | "u16" | "uint16_t" => 0..0x1_0000,
        _ => return Some(input),
    }))
}

/// Both manglings spell a path's parts as a length and a name.
fn rust(name: &str, noreturn: bool) -> Option<Meaning> {
    let is_mangled = name.starts_with("_R") && name[2..].starts_with(['N', 'I'])
        || name.starts_with("_ZN") && {
            name.len().checked_sub(20).and_then(|hash| name.get(hash..)).is_some_and(|hash| hash.starts_with("17h"))
        };
    if !is_mangled && !name.starts_with("__rust_") && name != "rust_begin_unwind" {
        return None;
    }
    let shims = ["__rust_alloc", "__rust_alloc_zeroed", "__rust_realloc"];
    if let Some(shim) = shims.into_iter().find(|shim| name.ends_with(shim)) {
        return Some(Meaning::Model(shim.into()));
    }
    let has = |part: &str| name.contains(part);
    Some(Meaning::Builtin(match () {
        () if name.ends_with("__rust_dealloc") => Builtin::Free,
        () if has("__rust_no_alloc_shim_is_unstable") => Builtin::Nothing,
        () if has("7process5abort") || has("18handle_alloc_error") => Builtin::Abort,
        () if has("7process4exit") => Builtin::Finish,
        // Nothing in `core` or `alloc` diverges but by panicking.
        () if noreturn && ["4core", "5alloc", "9panicking", "rust_begin_unwind"].into_iter().any(has) => {
            return Some(Meaning::Panic);
        }
        () => Builtin::Unsupported(format!("the Rust function `{name}`, whose body is in another crate")),
    }))
}

/// Describes a function that does something, so that it must not pass as an input.
fn unmodelled(name: &str) -> Option<String> {
    let starts = |prefixes: &str| prefixes.split(' ').any(|prefix| name.starts_with(prefix));
    Some(match () {
        () if starts("pthread_ thrd_ mtx_ cnd_ tss_ sem_ __kmpc_ omp_ GOMP_") => format!("threads (`{name}`)"),
        () if name.ends_with("setjmp") || name.contains("longjmp") => format!("a non-local jump (`{name}`)"),
        () if starts("__cxa_throw __cxa_allocate_exception __cxa_rethrow _Unwind_") => format!("exceptions (`{name}`)"),
        () if starts("__CPROVER_ __VERIFIER_ __ESBMC_ __llbmc_ __SMACK_ klee_ sea_") => {
            format!("the verifier function `{name}`, which has no model")
        }
        // C reserves the first two for its implementation; the rest are C++'s library and operators.
        () if starts("__ _IO_ _ZSt _ZNSt _ZNKSt _ZNS _ZNKS _ZN9__gnu_cxx _Znw _Zna _Zdl _Zda") || is_standard(name) => {
            format!("the library function `{name}`, which has no model")
        }
        () => return None,
    })
}

fn is_standard(name: &str) -> bool {
    let lines = include_str!("standard-names.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).any(|pattern| match pattern.split_at(pattern.len() - 1) {
        (prefix, "*") => name.starts_with(prefix),
        (stem, "~") => name
            .strip_prefix(stem)
            .is_some_and(|suffix| matches!(suffix, "" | "f" | "l" | "f16" | "f32" | "f32x" | "f64" | "f64x" | "f128")),
        _ => pattern == name,
    })
}
