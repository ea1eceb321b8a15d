//! The kinds of word by which the parser tells what comes next.

use crate::ir::{BinaryOp, CastOp};

pub(super) fn is_terminator(word: &str) -> bool {
    matches!(word, "ret" | "br" | "switch" | "indirectbr" | "unreachable" | "invoke" | "callbr" | "resume")
        || matches!(word, "catchswitch" | "catchret" | "cleanupret")
}

pub(super) fn is_opcode(word: &str) -> bool {
    matches!(word, "call" | "tail" | "musttail" | "notail" | "phi" | "freeze" | "alloca" | "load" | "store" | "fence")
        || matches!(word, "atomicrmw" | "cmpxchg" | "va_arg" | "landingpad" | "catchpad" | "cleanuppad")
        || is_terminator(word)
        || is_expression_opcode(word)
}

pub(super) fn is_expression_opcode(word: &str) -> bool {
    matches!(word, "getelementptr" | "icmp" | "fcmp" | "fneg" | "select" | "addrspacecast" | "ptrtoaddr")
        || matches!(word, "extractvalue" | "insertvalue" | "extractelement" | "insertelement" | "shufflevector")
        || word.parse::<BinaryOp>().is_ok()
        || word.parse::<CastOp>().is_ok()
}

pub(super) fn is_fast_math_flag(word: &str) -> bool {
    matches!(word, "fast" | "nnan" | "ninf" | "nsz" | "arcp" | "afn" | "reassoc" | "contract")
}

pub(super) fn is_constant_word(word: &str) -> bool {
    matches!(word, "true" | "false" | "null" | "none" | "undef" | "poison" | "zeroinitializer" | "splat" | "asm")
        || matches!(word, "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth")
        || is_expression_opcode(word)
}
