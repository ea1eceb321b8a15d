//! What the functions of Rust's runtime mean.

use super::Builtin;
use super::meaning::Meaning;
use crate::ir::Function;

/// `None` unless the name is Rust's.
pub(super) fn meaning(name: &str, function: &Function) -> Option<Meaning> {
    let is_mangled = name.starts_with("_R") && name[2..].starts_with(['N', 'I'])
        || name.starts_with("_ZN") && {
            name.len().checked_sub(20).and_then(|hash| name.get(hash..)).is_some_and(|hash| hash.starts_with("17h"))
        };
    // A demangled name of C++ ends in its parameters.
    let is_demangled = name.contains("::") && !name.trim_end_matches(" const").ends_with(')');
    if !is_mangled && !is_demangled && !name.starts_with("__rust_") && name != "rust_begin_unwind" {
        return None;
    }
    let shims = ["__rust_alloc", "__rust_alloc_zeroed", "__rust_realloc"];
    if let Some(shim) = shims.into_iter().find(|shim| name.ends_with(shim)) {
        return Some(Meaning::Model(shim.into()));
    }
    // Both manglings spell a path's parts as a length and a name.
    let has = |part: &str| match is_demangled {
        true => name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == part),
        false => name == part || name.contains(&format!("{}{part}", part.len())),
    };
    // Nothing in `core` or `alloc` diverges but by panicking, and nothing in `core::panicking` returns.
    let panics = function.noreturn && ["core", "alloc", "panicking", "rust_begin_unwind"].into_iter().any(has)
        || ["4core9panicking", "core::panicking::"]
            .iter()
            .any(|path| name.starts_with(path) || name.starts_with(&format!("_ZN{path}")));
    Some(Meaning::Builtin(match () {
        () if name.ends_with("__rust_dealloc") => Builtin::Free,
        () if name.contains("__rust_no_alloc_shim_is_unstable") => Builtin::Nothing,
        () if has("process") && has("abort") || has("handle_alloc_error") => Builtin::Abort,
        () if has("process") && has("exit") => Builtin::Finish,
        () if panics => return Some(Meaning::Panic),
        () => Builtin::Unsupported(format!("the Rust function `{name}`, whose body is in another crate")),
    }))
}
