//! How names and strings are spelled, so that each reads back as itself and as nothing else.

use crate::ir::{Function, Module};
use rustc_hash::FxHashSet;
use std::fmt::Write;

/// C reserves such names, so if the text is checked in its turn, a call to one is not taken for an input.
const LIBRARY_PREFIX: &str = "__library.";

pub(super) fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => text.push(byte.into()),
            _ => _ = write!(text, "\\{byte:02X}"),
        }
    }
    text + "\""
}

fn number(name: &str) -> Option<u32> {
    name.parse().ok().filter(|number: &u32| number.to_string() == name)
}

/// Without its sigil.
pub(super) fn identifier(name: &str) -> String {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte))
        && name.starts_with(|first: char| !first.is_ascii_digit() && first != '-');
    if is_word || number(name).is_some() { name.into() } else { quoted(name.as_bytes()) }
}

/// The globals, then the functions. Linking and transforming may repeat a name; the first to have it keeps it.
pub(super) fn symbols(module: &Module) -> Vec<String> {
    let globals = module.globals.iter().map(|it| (&it.name, it.library));
    let functions = module.functions.iter().map(|it| (&it.name, it.library));
    let (mut taken, mut spellings) = (FxHashSet::default(), Vec::new());
    for (name, library) in globals.chain(functions) {
        let mut name = format!("{}{name}", if library { LIBRARY_PREFIX } else { "" });
        while !taken.insert(name.clone()) {
            name += &format!(".{}", spellings.len());
        }
        spellings.push(format!("@{}", identifier(&name)));
    }
    spellings
}

/// The names within one function, without their sigil.
#[derive(Default)]
pub(super) struct Locals {
    pub registers: Vec<String>,
    pub blocks: Vec<String>,
}

impl Locals {
    pub fn of(module: &Module, function: &Function) -> Self {
        // Numbers must increase. One that is out of order becomes a string.
        let mut next = 0;
        let mut spell = |name: &str| match number(name) {
            Some(number) if number < next => quoted(name.as_bytes()),
            found => {
                next = found.map_or(next, |number| number.saturating_add(1));
                identifier(name)
            }
        };
        let mut locals = Self { registers: vec![String::new(); function.registers.len()], blocks: Vec::new() };
        for index in 0..function.parameters.len() {
            locals.registers[index] = spell(&function.registers[index].name);
        }
        for block in &function.blocks {
            locals.blocks.push(spell(&block.name));
            for register in block.instructions().filter_map(|id| module.instructions[id].result) {
                locals.registers[register.index()] = spell(&function.registers[register].name);
            }
        }
        locals
    }
}
