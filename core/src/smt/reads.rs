//! Reads of the arrays and functions that the rewriter cannot take, followed down to the variables that they end in.

use super::Problem;
use super::written::{Pace, all_of};
use crate::ilr::{Node, Op, Sort, TermId, Terms};
use rustc_hash::FxHashMap;

/// An index in the reduced formula. `None` is one that differs from all that the formula has.
pub(super) type Index = Option<TermId>;

/// A written term, and the indices that lead from it to what is no array.
type Read = (TermId, Vec<Index>);

/// A part of the value of a written term, as a term of the reduced formula.
#[derive(Clone)]
pub(super) struct Cell {
    pub owner: TermId,
    pub indices: Vec<Index>,
    pub value: TermId,
}

pub(super) struct Reader<'a> {
    pub written: &'a Terms,
    /// Of the reduced formula.
    pub terms: &'a mut Terms,
    pub pace: Pace<'a>,
    /// What each written term has become, but for the arrays that are not plain.
    pub copies: FxHashMap<TermId, TermId>,
    /// For an array that is the argument of a function, a number that it shares with those that equal it.
    pub numbers: FxHashMap<TermId, TermId>,
    /// All that is needed to give the written variables their values.
    pub cells: Vec<Cell>,
    known: FxHashMap<Read, TermId>,
    /// By variable and by which indices are `None`.
    tables: FxHashMap<(TermId, Vec<bool>), Table>,
}

enum Table {
    /// Indexed by all indices in one.
    Array(TermId),
    /// Where that is too wide, the reads so far by their place in `cells`.
    List(Vec<usize>),
}

enum Step {
    Done(TermId),
    /// The first read if the condition holds, and otherwise the second.
    Choice(TermId, Read, Read),
    Same(Read),
}

impl<'a> Reader<'a> {
    pub fn new(written: &'a Terms, terms: &'a mut Terms, pace: Pace<'a>) -> Self {
        let (copies, numbers, cells, known, tables) = Default::default();
        Self { written, terms, pace, copies, numbers, cells, known, tables }
    }

    /// The element, of this width, that the indices lead to.
    pub fn read(&mut self, array: TermId, indices: &[Index], width: u32) -> Result<TermId, Problem> {
        let root = (array, indices.to_vec());
        let mut stack = vec![root.clone()];
        while let Some(read) = stack.pop() {
            self.pace.step(self.terms.count() + self.known.len())?;
            if self.known.contains_key(&read) {
                continue;
            }
            let value = match self.step(&read, width) {
                Step::Done(value) => Ok(value),
                Step::Same(other) | Step::Choice(TermId::TRUE, other, _) | Step::Choice(TermId::FALSE, _, other) => {
                    self.known.get(&other).copied().ok_or(other)
                }
                Step::Choice(condition, one, other) => match (self.known.get(&one), self.known.get(&other)) {
                    (Some(&one), Some(&other)) => Ok(self.terms.make(Op::Select, &[condition, one, other])),
                    (None, _) => Err(one),
                    (_, None) => Err(other),
                },
            };
            match value {
                Ok(value) => drop(self.known.insert(read, value)),
                Err(missing) => stack.extend([read, missing]),
            }
        }
        Ok(self.known[&root])
    }

    /// What a written index has become.
    pub fn index(&self, term: TermId) -> TermId {
        self.numbers.get(&term).copied().unwrap_or_else(|| self.copies[&term])
    }

    fn step(&mut self, (term, indices): &Read, width: u32) -> Step {
        let node = self.written[*term];
        let Some((&first, rest)) = indices.split_first() else { return Step::Done(self.copies[term]) };
        let (whole, inner) = (|at: usize| (node[at], indices.clone()), |at: usize| (node[at], rest.to_vec()));
        let from = |first| (node[0], [&[Some(first)], rest].concat());
        match (node.op, first) {
            (_, Some(index)) if self.copies.contains_key(term) => Step::Done(self.get(self.copies[term], index, width)),
            (Op::Get, _) => Step::Same((node[0], [&[Some(self.index(node[1]))], &indices[..]].concat())),
            (Op::Put, None) => Step::Same(whole(0)),
            (Op::Put, Some(index)) => Step::Choice(self.same(index, self.index(node[1])), inner(2), whole(0)),
            (Op::Select, _) => Step::Choice(self.copies[&node[0]], whole(1), whole(2)),
            (Op::Repeat, _) => Step::Same(inner(0)),
            (Op::Shift, Some(index)) => Step::Same(from(self.terms.make(Op::Add, &[index, self.index(node[1])]))),
            (Op::Overlay, Some(index)) => {
                let distance = self.terms.make(Op::Sub, &[index, self.index(node[1])]);
                Step::Choice(self.terms.make(Op::Ult, &[distance, self.index(node[2])]), whole(3), whole(0))
            }
            (Op::Variable, _) => Step::Done(self.cell(*term, indices, width)),
            (op, _) => unreachable!("{} is not read at an unnamed index", op.name()),
        }
    }

    fn get(&mut self, array: TermId, index: TermId, width: u32) -> TermId {
        self.terms.intern(Node::new(Op::Get, Sort::bits(width), 0, &[array, index]))
    }

    fn same(&mut self, one: TermId, other: TermId) -> TermId {
        match () {
            () if one == other => TermId::TRUE,
            () if [one, other].iter().all(|&it| self.terms[it].op == Op::Constant) => TermId::FALSE,
            () => self.terms.make(Op::Eq, &[one, other]),
        }
    }

    fn cell(&mut self, owner: TermId, indices: &[Index], width: u32) -> TermId {
        let (name, named) = (self.written.variable_name(owner), Vec::from_iter(indices.iter().flatten().copied()));
        let key = (owner, indices.iter().map(Option::is_none).collect());
        let table =
            self.tables.remove(&key).unwrap_or_else(|| match named.iter().map(|&it| self.terms.width(it)).sum() {
                1..=64u32 => Table::Array(self.terms.variable(Sort::Contents, name)),
                _ => Table::List(Vec::new()),
            });
        let (value, table) = match table {
            Table::Array(array) => {
                let index = named[1..].iter().fold(named[0], |high, &low| self.terms.make(Op::Concat, &[high, low]));
                (self.get(array, index, width), table)
            }
            // As Bryant, German and Velev remove functions: what an earlier read at the same place saw, or a new value.
            Table::List(mut earlier) => {
                let mut value = self.terms.variable(Sort::bits(width), format!("{name}#{}", earlier.len()));
                for &place in &earlier {
                    let cell = self.cells[place].clone();
                    let tests = named.iter().zip(cell.indices.iter().flatten()).map(|(&a, &b)| self.same(a, b));
                    let tests = Vec::from_iter(tests);
                    if !tests.contains(&TermId::FALSE) {
                        let same = all_of(self.terms, tests);
                        value = self.terms.make(Op::Select, &[same, cell.value, value]);
                    }
                }
                earlier.push(self.cells.len());
                (value, Table::List(earlier))
            }
        };
        self.tables.insert(key, table);
        self.cells.push(Cell { owner, indices: indices.to_vec(), value });
        value
    }
}
