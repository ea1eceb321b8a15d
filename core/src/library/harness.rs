//! The names that checkers give to inputs, assumptions and assertions.

use super::meaning::Meaning;
use super::{Builtin, Section, ThreadCall, WitnessCall, annotations};

/// Calling one of these is the bug, whatever its body does.
pub(crate) const ERROR_FUNCTIONS: [&str; 2] = ["reach_error", "__VERIFIER_error"];

const CHECKER_PREFIXES: [&str; 9] =
    ["__CPROVER_", "__VERIFIER_", "__ESBMC_", "__llbmc_", "__SMACK_", "klee_", "sea_", "verifier.", "seahorn."];

/// How the names of inputs begin, and whether the rest says the type even where the declaration says another.
const INPUT_PREFIXES: [(&str, bool); 8] = [
    ("__VERIFIER_nondet_", true),
    ("__llbmc_nondef_", true),
    ("__SMACK_nondet_", true),
    ("nondet_", false),
    ("__nondet_", false),
    ("nd_", false),
    ("sea_nd_", false),
    ("verifier.nondet", false),
];

/// Such a name means something to a checker, so it is either modelled or `unknown`.
pub(super) fn belongs_to_a_checker(name: &str) -> bool {
    // In a C++ name, it may follow a length, a namespace or a result type.
    let is_compound = name.starts_with("_Z") || name.starts_with('?') || name.contains('(');
    CHECKER_PREFIXES.iter().any(|prefix| name.starts_with(prefix) || is_compound && name.contains(prefix))
}

/// By SV-COMP's rules, `abort` ends a run without a bug.
pub(super) fn is_from_sv_comp(name: &str) -> bool {
    matches!(unmangled(name), "reach_error" | "assume_abort_if_not") || unmangled(name).starts_with("__VERIFIER_")
}

/// The identifier of a C++ function outside any namespace, mangled in either way or as a demangler prints it.
pub(super) fn unmangled(name: &str) -> &str {
    let name = crate::ir::without_file_suffix(name);
    let itanium = || {
        let rest = name.strip_prefix("_ZL").or(name.strip_prefix("_Z"))?;
        let (length, rest) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
        rest.get(..length.parse().ok()?)
    };
    let microsoft = || Some(name.strip_prefix('?')?.split_once("@@")?.0);
    let printed = || name.split_once('(')?.0.split('<').next()?.rsplit(' ').next();
    itanium().or_else(microsoft).or_else(printed).unwrap_or(name)
}

pub(crate) fn is_harness_function(name: &str) -> bool {
    ERROR_FUNCTIONS.contains(&name) || meaning(name).is_some()
}

pub(super) fn meaning(name: &str) -> Option<Meaning> {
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
        "__CPROVER_atomic_begin" | "__VERIFIER_atomic_begin" | "__ESBMC_atomic_begin" => {
            Builtin::Thread(ThreadCall::Begin(Section::Atomic))
        }
        "__CPROVER_atomic_end" | "__VERIFIER_atomic_end" | "__ESBMC_atomic_end" => Builtin::Thread(ThreadCall::End),
        "__unspool_fork" => Builtin::Thread(ThreadCall::Fork),
        "__unspool_finish" => Builtin::Thread(ThreadCall::Finish),
        "klee_silent_exit" => Builtin::Stop,
        "__CPROVER_input" | "__CPROVER_output" | "__CPROVER_cover" | "__CPROVER_printf" | "klee_warning"
        | "klee_warning_once" | "klee_print_expr" | "klee_prefer_cex" => Builtin::Nothing,
        "nd" | "nondet" | "klee_int" => Builtin::Input { assumed: false },
        "klee_abort" | "verifier.error" | "seahorn.fail" => return Some(Meaning::Failure { message: None }),
        "klee_report_error" => return Some(Meaning::Failure { message: Some(2) }),
        _ if let Some(builtin) = annotations::builtin(name) => builtin,
        _ => return named_input(name),
    }))
}

/// What follows the prefix of an input's name, as `uint` does in `nondet_uint`, and whether that overrules a declaration.
pub(crate) fn type_in_name(name: &str) -> Option<(&str, bool)> {
    INPUT_PREFIXES.iter().find_map(|&(prefix, overrules)| Some((name.strip_prefix(prefix)?, overrules)))
}

fn named_input(name: &str) -> Option<Meaning> {
    let input = Meaning::Builtin(Builtin::Input { assumed: false });
    let (ty, true) = type_in_name(name)? else { return Some(input) };
    Some(Meaning::InputIn(match ty {
        "bool" | "_Bool" => 0..2,
        "char" | "schar" | "signed_char" | "int8_t" => -0x80..0x80,
        "uchar" | "unsigned_char" | "u8" | "uint8_t" => 0..0x100,
        "short" | "signed_short" | "int16_t" => -0x8000..0x8000,
        "ushort" | "unsigned_short" | "u16" | "uint16_t" => 0..0x1_0000,
        _ => return Some(input),
    }))
}
