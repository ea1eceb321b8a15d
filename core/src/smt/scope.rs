//! The assertion stack: what is declared and asserted at each point of a script.

use super::Unsupported;
use super::sorts::{Sort, Value};
use super::syntax::Sexp;
use crate::ilr::TermId;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone)]
pub(super) struct Definition {
    /// Variables that stand for the arguments.
    pub parameters: Vec<Value>,
    pub body: Value,
}

#[derive(Clone)]
pub(super) enum SortDefinition<'a> {
    Plain(Sort),
    /// The names of the parameters, and the sort as written.
    Parametric(Vec<&'a str>, Sexp),
}

/// A constant or a function that a model gives a value.
#[derive(Clone)]
pub(super) struct Declaration {
    /// As written.
    pub name: String,
    pub variable: TermId,
    pub parameters: Vec<Sort>,
    pub result: Sort,
}

#[derive(Clone)]
pub(super) enum Fact {
    Assertion(TermId),
    Declaration(Declaration),
    /// The commands after it have been skipped.
    Obstacle(Unsupported),
}

/// Every fact that has been on the stack, each with the one below it.
#[derive(Default)]
pub(super) struct Facts(Vec<(Fact, Top)>);

/// A state of the stack, by the place of its last fact.
pub(super) type Top = Option<usize>;

impl Facts {
    /// From the bottom up.
    pub fn at(&self, top: Top) -> Vec<&Fact> {
        let mut facts = Vec::from_iter(std::iter::successors(top, |&it| self.0[it].1).map(|it| &self.0[it].0));
        facts.reverse();
        facts
    }
}

/// What some `push` commands in a row have saved.
struct Level {
    count: u32,
    top: Top,
    names: usize,
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub symbols: FxHashMap<&'a str, Definition>,
    pub sorts: FxHashMap<&'a str, SortDefinition<'a>>,
    pub facts: Facts,
    pub top: Top,
    /// `:global-declarations`
    pub keeps_declarations: bool,
    /// In the order of their definitions, each with whether it is a sort's.
    names: Vec<(&'a str, bool)>,
    /// Those that have outlived `reset-assertions`. The standard removes them and z3 does not, so both are allowed.
    stale: FxHashSet<(&'a str, bool)>,
    levels: Vec<Level>,
}

impl<'a> Scope<'a> {
    pub fn add(&mut self, fact: Fact) {
        self.facts.0.push((fact, self.top));
        self.top = Some(self.facts.0.len() - 1);
    }

    pub fn is_obstructed(&self) -> bool {
        self.top.is_some_and(|top| matches!(self.facts.0[top].0, Fact::Obstacle(_)))
    }

    /// False if the name is taken, like the next.
    pub fn define(&mut self, name: &'a str, definition: Definition) -> bool {
        self.names.push((name, false));
        self.symbols.insert(name, definition).is_none() | self.stale.remove(&(name, false))
    }

    pub fn define_sort(&mut self, name: &'a str, definition: SortDefinition<'a>) -> bool {
        self.names.push((name, true));
        self.sorts.insert(name, definition).is_none() | self.stale.remove(&(name, true))
    }

    pub fn push(&mut self, count: u32) {
        self.levels.extend((count > 0).then_some(Level { count, top: self.top, names: self.names.len() }));
    }

    /// False if there are fewer levels.
    pub fn pop(&mut self, mut count: u32) -> bool {
        while count > 0 {
            let Some(Level { count: saved, top, names }) = self.levels.pop() else { return false };
            self.return_to(top, names, self.keeps_declarations);
            self.levels.extend((saved > count).then(|| Level { count: saved - count, top, names }));
            count = count.saturating_sub(saved);
        }
        true
    }

    pub fn reset_assertions(&mut self) {
        while self.pop(u32::MAX) {}
        self.return_to(None, 0, true);
        self.stale.extend(&self.names);
    }

    pub fn reset(&mut self) {
        *self = Self { facts: std::mem::take(&mut self.facts), ..Self::default() };
    }

    fn return_to(&mut self, top: Top, names: usize, keeps_declarations: bool) {
        let mut kept = Vec::new();
        while let Some(last) = self.top.filter(|_| self.top != top) {
            let (fact, below) = &self.facts.0[last];
            // What was skipped may have declared something.
            kept.extend((keeps_declarations && !matches!(fact, Fact::Assertion(_))).then(|| fact.clone()));
            self.top = *below;
        }
        kept.into_iter().rev().for_each(|fact| self.add(fact));
        if !keeps_declarations {
            for (name, is_sort) in self.names.drain(names..) {
                if is_sort { drop(self.sorts.remove(name)) } else { drop(self.symbols.remove(name)) }
            }
        }
    }
}
