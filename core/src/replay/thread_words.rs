//! Threads in words.

use super::call_stack::CallStack;
use super::code::Code;
use super::here::Here;
use super::memory::{Memory, Place};
use super::threads::{Threads, Touch, Wait};
use super::value::Scalar;
use crate::library::Section;
use itertools::Itertools;

pub(super) fn thread_name(number: usize) -> String {
    if number == 0 { "the main thread".into() } else { format!("thread {number}") }
}

#[derive(Clone, Copy)]
pub(super) struct ThreadWords<'a> {
    /// In the current thread.
    pub here: Here<'a>,
    pub memory: &'a Memory,
    pub threads: &'a Threads,
}

impl<'a> ThreadWords<'a> {
    pub fn stack(self, number: usize) -> &'a CallStack {
        self.threads.all[number].stack.as_ref().unwrap_or(self.here.stack)
    }

    pub fn here_in(self, number: usize) -> Here<'a> {
        Here { stack: self.stack(number), ..self.here }
    }

    pub fn place(self, (object, offset): Place, length: u64) -> String {
        let Code { names, module, .. } = self.here.code;
        names.part(&self.memory[object], offset, true).narrowed(&module.debug, Some(length)).spell()
    }

    /// A lock or the like, and not one of its members.
    pub fn object(self, pointer: &Scalar) -> String {
        let Some(object) = pointer.object() else { return "something".into() };
        let name = self.place((object, self.memory.offset(object, pointer)), 4);
        let is_member = |&(_, rest): &(&str, &str)| rest.starts_with("__");
        let parts = name.match_indices(['.', '>']).map(|(at, _)| (&name[..at], &name[at + 1..]));
        match parts.into_iter().find(is_member) {
            Some((whole, _)) => whole.strip_suffix('-').map_or(whole.into(), |pointer| format!("*{pointer}")),
            None => name,
        }
    }

    /// Goes on from "waits for".
    pub fn wait(self, Wait { section, word, other, .. }: &Wait) -> String {
        let holders = self.threads.holders(word).map(thread_name).join(" and ");
        match section {
            Section::Join => format!("{} to finish", thread_name(*other as usize - 1)),
            Section::Sleep | Section::Nap => format!("a signal on `{}`", self.object(word)),
            Section::Lock if holders.is_empty() => format!("`{}`, which was never initialised", self.object(word)),
            Section::Lock => format!("`{}`, held by {holders}", self.object(word)),
            _ => format!("`{}`", self.object(word)),
        }
    }

    pub fn deadlock(self) -> String {
        let waiting = self.threads.all.iter().enumerate().filter_map(|(number, thread)| {
            let line = self.here.code.names.line(self.here_in(number).blamed_instruction());
            Some(format!("{} waits at {line} for {}", thread_name(number), self.wait(thread.wait.as_ref()?)))
        });
        format!("no thread can move: {}", waiting.format("; "))
    }

    /// As in "writes `count` at line 7".
    pub fn access(self, touch: &Touch) -> String {
        let (verb, line) =
            (if touch.writes { "writes" } else { "reads" }, self.here.code.names.line(touch.instruction));
        format!("{verb} `{}` at {line}", self.place(touch.place, touch.length))
    }
}
