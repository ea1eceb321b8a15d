//! CBMC's options that need no code: those that turn checks on or off, those that do nothing, and those that are refused.

use crate::options::CheckKind::{self, *};

/// By the name between `--` or `--no-` and `-check`. `bounds` and `pointer` share one check, and are not here.
pub(super) const CHECKS: [(&str, &[CheckKind]); 11] = [
    ("div-by-zero", &[DivisionByZero]),
    ("signed-overflow", &[SignedOverflow]),
    ("undefined-shift", &[Shift]),
    ("unsigned-overflow", &[UnsignedOverflow]),
    ("memory-leak", &[MemoryLeak]),
    ("memory-cleanup", &[MemoryLeak]),
    ("pointer-overflow", &[PointerArithmetic]),
    ("conversion", &[Conversion, FloatConversion]),
    ("nan", &[Nan]),
    ("float-overflow", &[FloatOverflow]),
    ("float-div-by-zero", &[FloatDivisionByZero]),
];

/// They tune CBMC, choose its solver, or ask for what is so anyway. One that takes a value ends in `=`.
const IDLE: &str = "floatbv no-simplify no-propagation little-endian round-to-nearest gcc slice-formula full-slice \
    reachability-slice reachability-slice-fb drop-unused-functions object-bits= verbosity= flush timestamp= beautify \
    sat-solver= external-sat-solver= no-sat-preprocessor minisat cadical bitwuzla boolector cprover-smt2 cvc3 cvc4 cvc5 \
    mathsat yices z3 fpa refine refine-arrays refine-arithmetic max-node-refinement= incremental-smt2-solver= \
    arrays-uf-never arrays-uf-always max-field-sensitivity-array-size= no-array-field-sensitivity paths= \
    symex-cache-dereferences validate-goto-model validate-ssa-equation retain-trivial-checks malloc-fail-null \
    pointer-primitive-check no-pointer-primitive-check trace-hex trace-show-code trace-show-function-calls \
    trace-json-extended cpp98 cpp03 cpp11";

/// With the nearest thing that there is.
const REFUSED: [(&str, &str); 14] = [
    ("depth", "bound the loops with --unwind, or the calls with `unspool check --depth`"),
    ("partial-loops no-self-loops-to-assumptions", "use --no-unwinding-assertions"),
    ("incremental-loop unwind-min unwind-max ignore-properties-before-unwind-min", "use `unspool check --unwind auto`"),
    ("error-label", "put `assert(0)` at the label"),
    ("no-assumptions assert-to-assume cover-failed-assertions", "change the calls with a macro, as in -D'assert(x)='"),
    ("enum-range-check", "assert the range"),
    ("malloc-fail-assert", "assert that the result is not null"),
    ("xml-ui xml-interface json-interface", "use --json-ui"),
    ("graphml-witness localize-faults", "use --trace, or `unspool check --emit test`"),
    (
        "16 LP32 ILP64 LLP64 win32 winx64 i386-win32 i386-macos ppc-macos os unsigned-char",
        "use --32, --64, --big-endian or --arch arm64",
    ),
    ("round-to-plus-inf round-to-minus-inf round-to-zero", "floats are rounded to nearest"),
    ("min-null-tree-depth no-library include", "`unspool check --help` lists what there is"),
    ("string-abstraction refine-strings string-printable", "strings are arrays, so leave it out"),
    (
        "preprocess test-preprocessor show-parse-tree show-symbol-table list-goto-functions show-byte-ops \
         show-points-to-sets show-goto-symex-steps show-symex-strategies show-array-constraints smt1 dump-smt-formula \
         symex-coverage-report write-solver-stats-to export-symex-ready-goto symex-complexity-limit \
         symex-complexity-failed-child-loops-limit",
        "`unspool check --emit` prints each stage",
    ),
];

/// Those that `Command` reads itself.
const TRANSLATED: &str = "function mm show-properties show-loops stop-on-fail nondet-static 32 64 LP64 ILP32 dimacs smt2 \
    outfile json-ui unwinding-assertions no-unwinding-assertions no-standard-checks no-assertions no-malloc-may-fail \
    no-built-in-assertions show-vcc show-goto-functions show-test-suite compact-trace big-endian c89 c99 c11 c17 c23";

/// Whether it takes a value, if it does nothing.
pub(super) fn idle(name: &str) -> Option<bool> {
    IDLE.split(' ').find(|it| it.trim_end_matches('=') == name).map(|it| it.ends_with('='))
}

pub(super) fn advice(name: &str) -> Option<&'static str> {
    REFUSED.iter().find(|it| it.0.split(' ').any(|known| known == name)).map(|it| it.1)
}

pub fn is_option(argument: &str) -> bool {
    argument.strip_prefix("--").is_some_and(|name| {
        name.ends_with("-check")
            || idle(name).is_some()
            || advice(name).is_some()
            || TRANSLATED.split(' ').any(|it| it == name)
    })
}
