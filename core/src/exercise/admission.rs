//! What can be held against an answer from its text alone.

use super::conduct::{Deed, names_function};
use super::stretches::Stretches;
use super::tokens::{depths, tokens};

/// Of the names in the code that the judge adds.
pub(super) const RESERVED_PREFIX: &str = "__judge";

pub(super) fn admit(starter: &Stretches, answer: &Stretches, forbid: &[String]) -> Result<(), String> {
    if starter.0.len() != answer.0.len() || !starter.locked().eq(answer.locked()) {
        return Err("The locked lines have changed. Start the exercise again.".into());
    }
    let is_c = starter.is_c();
    for place in answer.answers() {
        let text = &answer.0[place];
        let found = tokens(text, is_c).filter(|_| !text.lines().any(|line| line.trim_end().ends_with('\\')));
        let found = found.ok_or("A comment or a line of the answer runs on into the next lines.")?;
        if is_c {
            refuse_disguises(&found)?;
            if leaves_function(answer, place) && !leaves_function(starter, place) {
                return Err("The answer closes the function that it is part of. Is there a `}` too many?".into());
            }
        }
        if let Some(word) = forbid.iter().find(|word| Deed::named(word).is_none() && uses(&found, word)) {
            return Err(format!("This exercise is to be solved without `{word}`."));
        }
    }
    Ok(())
}

/// Each of these could change what the locked lines mean, or hide that from the judge.
fn refuse_disguises(tokens: &[&str]) -> Result<(), String> {
    for (at, token) in tokens.iter().enumerate() {
        let next = &tokens[at + 1..];
        if *token == "_Pragma" || *token == "#" && !next.starts_with(&["include", "<"]) {
            return Err("An answer may not use the preprocessor, except for `#include <…>`.".into());
        }
        let is_raw =
            ["R", "LR", "uR", "UR", "u8R"].contains(token) && next.first().is_some_and(|it| it.starts_with('"'));
        if is_raw {
            return Err("An answer may not use a raw string.".into());
        }
        if token.starts_with(RESERVED_PREFIX) {
            return Err(format!("The name `{token}` belongs to the judge."));
        }
    }
    Ok(())
}

fn leaves_function(program: &Stretches, answer: usize) -> bool {
    let before = program.0[..answer].concat();
    let depth = depths(&tokens(&before, true).unwrap_or_default(), 0).last().unwrap_or(0);
    depth > 0 && depths(&tokens(&program.0[answer], true).unwrap_or_default(), depth).any(|depth| depth <= 0)
}

/// Clang turns a builtin into code of its own, so only its name shows what it was.
fn uses(found: &[&str], word: &str) -> bool {
    let wanted = tokens(word, true).unwrap_or_default();
    let is_builtin = |token: &&str| token.strip_prefix("__builtin_").is_some_and(|name| names_function(word, name));
    !wanted.is_empty() && (found.windows(wanted.len()).any(|window| window == wanted) || found.iter().any(is_builtin))
}
