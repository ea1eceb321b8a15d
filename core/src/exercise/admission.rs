//! What can be held against an answer from its text alone.

use super::conduct::{Deed, names_function};
use super::stretches::{NEXT_FILE, Stretches};
use super::tokens::{depths, tokens};
use crate::link::{Asks, Exercise};

/// Of the names in the code that the judge adds.
pub(super) const RESERVED_PREFIX: &str = "__judge";

pub(super) fn admit(exercise: &Exercise, answer: &Stretches) -> Result<(), String> {
    let (starter, forbid) = (&exercise.stretches(), &exercise.forbid);
    let adds_file = answer.answers().any(|place| answer.0[place].contains(NEXT_FILE));
    let is_edited = !exercise.asks.has_markers() && starter.0 != answer.0;
    if starter.0.len() != answer.0.len() || !starter.locked().eq(answer.locked()) || adds_file || is_edited {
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
        if exercise.asks == Asks::Annotations {
            admit_annotations(&found)?;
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
        if *token == "_Pragma" || *token == "#" && !includes_standard_header(next) {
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

/// A path could lead to any file of whoever marks the answer.
fn includes_standard_header(directive: &[&str]) -> bool {
    let is_word = |token: &str| token.starts_with(char::is_alphanumeric);
    match directive {
        ["include", "<", "sys", "/", name, ".", "h", ">", ..] | ["include", "<", name, ".", "h", ">", ..] => {
            is_word(name)
        }
        ["include", "<", name, ">", ..] => is_word(name),
        _ => false,
    }
}

/// They must leave the program as it is.
fn admit_annotations(tokens: &[&str]) -> Result<(), String> {
    const CLAUSES: [&str; 5] = ["loop_invariant", "decreases", "assigns", "requires", "ensures"];
    const TYPES: [&str; 11] =
        ["*", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "_Bool", "bool"];
    fn own(token: &str) -> Option<&str> {
        token.strip_prefix("__CPROVER_")
    }
    let mut depth = 0;
    for (at, &token) in tokens.iter().enumerate() {
        let (before, next) = (&tokens[..at], tokens.get(at + 1).copied().unwrap_or_default());
        let is_clause = |token: &str| own(token).is_some_and(|name| CLAUSES.contains(&name));
        if depth == 0
            && !(is_clause(token) && next == "(" || token == "(" && before.last().is_some_and(|it| is_clause(it)))
        {
            return Err(format!("The answer is to be annotations alone, and `{token}` is not in one."));
        }
        depth += i32::from(token == "(") - i32::from(token == ")");
        let has_effect = match (before, token, next) {
            ([.., "<", "<"] | [.., ">", ">"], "=", _) | (_, "+", "+") | (_, "-", "-") | (_, "(", "{") => true,
            ([.., last], "=", _) => next != "=" && !["=", "!", "<", ">"].contains(last),
            ([.., last], ")", "(") => !TYPES.contains(last) && !last.ends_with("_t"),
            (_, "]", "(") => true,
            (_, name, "(") if name.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
                name != "sizeof" && own(name).is_none_or(|name| !CLAUSES.contains(&name) && !is_pure(name))
            }
            _ => false,
        };
        if has_effect {
            return Err("An annotation may not assign, count up or down, or call a function.".into());
        }
    }
    if depth == 0 { Ok(()) } else { Err("An annotation of the answer is not closed.".into()) }
}

fn is_pure(primitive: &str) -> bool {
    ["old", "loop_entry", "is_fresh", "r_ok", "w_ok", "same_object"].contains(&primitive)
        || primitive.starts_with("object_")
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
