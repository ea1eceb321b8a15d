//! What a function means, going by its name: a harness spelling, a part of a library, or nothing known.

use super::catalogue::Catalogue;
use super::meaning::Meaning;
use super::target::Target;
use super::{Builtin, ERROR_FUNCTIONS, harness, intrinsics, libc, rust};
use crate::ir::Function;

/// `None` if calling the function runs its body.
pub(super) fn meaning(function: &Function, diverges: bool, target: &Target, catalogue: &Catalogue) -> Option<Meaning> {
    // An assembler name, as macOS headers give to much of libc, is marked with a byte 1.
    let name = match function.name.strip_prefix("\u{1}") {
        Some(symbol) => symbol.strip_prefix('_').unwrap_or(symbol).split('$').next().unwrap_or(symbol),
        None => &function.name,
    };
    if ERROR_FUNCTIONS.contains(&harness::unmangled(name)) || diverges && is_panic(name) {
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
    let known = harness::meaning(harness::unmangled(name))
        .or_else(|| rust::meaning(name, diverges))
        .or_else(|| libc::meaning(name, target, catalogue));
    Some(known.unwrap_or_else(|| match unmodelled(name) {
        Some(construct) => Meaning::unsupported(construct),
        None => Meaning::Builtin(Builtin::Input { assumed: true }),
    }))
}

/// Of Swift or Zig. A body would only print and abort.
fn is_panic(name: &str) -> bool {
    let of_swift =
        ["$ss17_assertionFailure", "$ss18_fatalErrorMessage", "$ss27_diagnoseUnexpected", "swift_unexpectedError"];
    let is_of_zig = ["builtin.", "debug.", "std.builtin.", "std.debug."].iter().any(|it| name.starts_with(it));
    of_swift.iter().any(|it| name.starts_with(it)) || is_of_zig && (name.contains("panic") || name.contains("Panic"))
}

/// Describes a function that does something, so that it must not pass as an input.
fn unmodelled(name: &str) -> Option<String> {
    let starts = |prefixes: &str| prefixes.split(' ').any(|prefix| name.starts_with(prefix));
    Some(match () {
        () if starts("pthread_ thrd_ mtx_ cnd_ tss_ sem_ __kmpc_ omp_ GOMP_") => {
            format!("the thread function `{name}`, which has no model")
        }
        () if name.ends_with("setjmp") || name.contains("longjmp") => format!("a non-local jump (`{name}`)"),
        () if starts("__cxa_throw __cxa_allocate_exception __cxa_rethrow _Unwind_") => format!("exceptions (`{name}`)"),
        () if harness::belongs_to_a_checker(name) => {
            format!("the verifier function `{name}`, which has no model")
        }
        // C reserves the first two for its implementation; the rest are C++'s library and operators.
        () if starts("__ _IO_ _ZSt _ZNSt _ZNKSt _ZNS _ZNKS _ZN9__gnu_cxx _Znw _Zna _Zdl _Zda std:: operator")
            || is_standard(name) =>
        {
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
