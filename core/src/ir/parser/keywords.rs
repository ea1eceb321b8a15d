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
    matches!(word, "getelementptr" | "icmp" | "fcmp" | "fneg" | "select" | "addrspacecast")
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

/// Whether an attribute or a kind of metadata promises something that the module keeps only as words.
pub(super) fn is_pledge(word: &str) -> bool {
    matches!(word, "memory" | "readnone" | "readonly" | "writeonly" | "argmemonly" | "inaccessiblememonly")
        || matches!(word, "inaccessiblemem_or_argmemonly" | "captures" | "nocapture" | "nofree" | "nosync")
        || matches!(word, "norecurse" | "willreturn" | "speculatable" | "returned" | "initializes" | "writable")
        || matches!(word, "dead_on_return" | "byref" | "inalloca" | "preallocated" | "allockind" | "allocsize")
        || matches!(word, "nocreateundeforpoison" | "!tbaa" | "!noalias" | "!invariant.load" | "!invariant.group")
        || matches!(word, "!fpmath" | "!callees" | "!captures" | "!nofpclass")
        || word.ends_with("cc") && word != "ccc"
}
