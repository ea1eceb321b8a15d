//! Recognises text that failed to parse because it is not LLVM text at all.

use super::Kind;
use crate::ir::ParseError;
use logos::Logos;

const C_OPENINGS: &[&str] = &[
    "void",
    "char",
    "short",
    "int",
    "long",
    "float",
    "double",
    "signed",
    "unsigned",
    "bool",
    "_Bool",
    "struct",
    "union",
    "enum",
    "typedef",
    "extern",
    "static",
    "const",
    "volatile",
    "inline",
    "main",
    "__attribute__",
    "__extension__",
];

pub(super) fn recognise(text: &str) -> Option<ParseError> {
    // The magic numbers, bare and wrapped, with each byte that is not UTF-8 replaced.
    if text.starts_with("BC\u{fffd}") || text.starts_with("\u{fffd}\u{fffd}\u{17}\u{b}") {
        let message = "this is LLVM bitcode, not LLVM text: convert it with `llvm-dis`, or give clang `-S -emit-llvm`";
        return Some(ParseError::new(text, 0..0, message));
    }
    if text.bytes().take(64).any(|byte| byte == 0) {
        return Some(ParseError::new(text, 0..0, "this is a binary file, not LLVM text in UTF-8"));
    }
    let (_, first) =
        Kind::lexer(text).spanned().find(|(kind, _)| !matches!(kind, Ok(Kind::Newline | Kind::Comment)))?;
    let rest = text.get(first.start..)?;
    let word = text.get(first.clone())?;
    let directive = rest.strip_prefix('#').is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()));
    let has_ir = text.lines().any(|line| line.trim_start().starts_with("define ") && line.contains('@'));
    let is_c = directive || rest.starts_with("//") || C_OPENINGS.contains(&word) || word.ends_with("_t");
    let message = "this looks like C, not LLVM IR: check it as C, or compile it with `clang -S -emit-llvm -g`";
    (is_c && !has_ir).then(|| ParseError::new(text, first, message))
}
