//! The solver's answer as values of a script's constants and functions, and terms evaluated under them.
//!
//! Evaluation uses no rule, no memory strategy and no axiom of arrays, so it checks them and the solver.

use super::contents::Content;
use super::reduce::Reduced;
use super::sorts::{ELEMENT_WIDTH, Sort};
use crate::arrange::Arrange;
use crate::host::{self, Host, Interrupt, Stage};
use crate::ilr::{Op, TermId, Terms, Word, apply};
use crate::memory::Bytes;
use crate::solve::Model;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Whatever is missing is zero.
#[derive(Default)]
pub(super) struct Interpretation {
    variables: FxHashMap<TermId, Content>,
    /// The arrays that functions are applied to, each with the number that stands for it as an index, and its sort.
    pub arguments: Vec<(Content, BigUint, Sort)>,
}

/// The indices of a cell, with `None` for all that no other cell has, and what it holds.
type Entry = (Vec<Option<Word>>, Content);

impl Interpretation {
    /// Of the variables of the reduced formula.
    pub fn of(model: &Model, layouts: &BTreeMap<TermId, Bytes>) -> Self {
        let mut planes = FxHashMap::default();
        for (&array, bytes) in layouts {
            planes.extend(bytes.planes.iter().zip(0..).map(|(&plane, rank)| (plane, (array, rank, bytes))));
        }
        let mut this = Self::default();
        this.variables
            .extend(model.variables.iter().map(|(it, word)| (*it, Content::Uniform(word.unsigned().clone()))));
        for &(plane, offset, byte) in model.bytes.iter().filter(|it| it.2 != 0) {
            let (array, rank, bytes) = planes[&plane];
            let (array, size) = (this.variables.entry(array).or_default(), u64::from(bytes.size));
            let index = BigUint::from(offset / size);
            let bits = BigUint::from(byte) << (8 * (rank * size + offset % size));
            // An element need not fill its last byte.
            let element = Word::new(bytes.element_width, array.get(&index).number() | bits);
            array.put(&index, Content::Uniform(element.unsigned().clone()), bytes.index_width);
        }
        this
    }

    /// Of the written variables, from that of the reduced formula, which has these terms.
    pub fn lift(&self, reduced: &Reduced, terms: &Terms, host: &dyn Host) -> Result<Self, Interrupt> {
        let parts = reduced.cells.iter().flat_map(|cell| cell.indices.iter().flatten().chain([&cell.value]));
        let roots = Vec::from_iter(parts.chain(reduced.arguments.iter().map(|it| &it.1)).copied());
        let values = self.evaluate(terms, &roots, host)?;
        let mut entries = FxHashMap::<_, Vec<Entry>>::default();
        for cell in &reduced.cells {
            let word = |index| Word::new(terms.width(index), values[&index].number().clone());
            let entry = (cell.indices.iter().map(|it| it.map(word)).collect(), values[&cell.value].clone());
            entries.entry(cell.owner).or_default().push(entry);
        }
        let mut lifted = Self::default();
        for (owner, mut entries) in entries {
            entries.arrange_by_key(|it| Vec::from_iter(it.0.iter().map(|it| Some(it.as_ref()?.unsigned().clone()))));
            // A variable that is an argument too is listed whole and by its cells.
            let whole = entries.first().is_some_and(|it| it.0.is_empty());
            lifted.variables.insert(owner, assemble(&entries[..if whole { 1 } else { entries.len() }], 0));
        }
        for (array, number, sort) in &reduced.arguments {
            let array = lifted.variables.get(array).cloned().unwrap_or_default();
            lifted.arguments.push((array, values[number].number().clone(), *sort));
        }
        Ok(lifted)
    }

    /// Holds at least the value of each root. They have no quantifiers.
    pub fn evaluate(
        &self,
        terms: &Terms,
        roots: &[TermId],
        host: &dyn Host,
    ) -> Result<FxHashMap<TermId, Content>, Interrupt> {
        let cone = terms.cone(roots.iter().copied());
        // A value is dropped after its last use, so that a chain of stores is updated in place.
        let mut last_use = FxHashMap::default();
        for &term in &cone {
            last_use.extend(terms[term].operands().iter().map(|&operand| (operand, term)));
        }
        for root in roots {
            last_use.remove(root);
        }
        let mut values = FxHashMap::<TermId, Content>::default();
        for (count, &term) in cone.iter().enumerate() {
            if count % 4096 == 0 {
                host::poll(host, Stage::Replay, count)?;
            }
            let spent = terms[term].operands().iter().filter(|it| last_use.get(it) == Some(&term));
            let operands = terms[term].operands().iter().map(|it| values[it].clone()).collect();
            spent.for_each(|it| drop(values.remove(it)));
            values.insert(term, self.compute(terms, term, operands));
        }
        Ok(values)
    }

    fn compute(&self, terms: &Terms, term: TermId, mut operands: Vec<Content>) -> Content {
        let node = &terms[term];
        let width = |position: usize| terms.width(node[position]);
        match (node.op, &mut operands[..]) {
            (Op::Constant, _) => Content::Uniform(terms.value(term).expect("it is a constant").unsigned().clone()),
            (Op::Variable, _) => self.variables.get(&term).cloned().unwrap_or_default(),
            (Op::Eq, [one, other]) => Content::Uniform(u8::from(one == other).into()),
            (Op::Select, [condition, one, other]) => {
                std::mem::take(if *condition == Content::default() { other } else { one })
            }
            (Op::Repeat, [element]) => element.clone().repeated(),
            (Op::Get, [array, argument]) if width(1) == 0 => {
                let is_it = |it: &&(_, _, _)| it.0 == *argument && it.2 == Sort::Array(node.parameter);
                let number = self.arguments.iter().find(is_it).map(|it| it.1.clone());
                array.get(&number.unwrap_or_else(|| Word::ones(ELEMENT_WIDTH).unsigned().clone())).clone()
            }
            (Op::Get, [array, index]) => array.get(index.number()).clone(),
            (Op::Put, [array, index, element]) => {
                array.put(index.number(), element.clone(), width(1));
                std::mem::take(array)
            }
            (Op::Overlay, [array, start, length, source]) => {
                array.paste(start.number(), source, start.number(), Some(length.number()), width(1));
                std::mem::take(array)
            }
            (Op::Shift, [source, distance]) => {
                let mut array = Content::default();
                array.paste(&BigUint::ZERO, source, distance.number(), None, width(1));
                array
            }
            (_, operands) => {
                let words =
                    operands.iter().zip(0..).map(|(it, position)| Word::new(width(position), it.number().clone()));
                Content::Uniform(apply(node, &Vec::from_iter(words)).unsigned().clone())
            }
        }
    }
}

/// From sorted entries that agree in their first `depth` indices.
fn assemble(entries: &[Entry], depth: usize) -> Content {
    if entries[0].0.len() == depth {
        return entries[0].1.clone();
    }
    let mut array = Content::default();
    for group in entries.chunk_by(|one, other| one.0[depth] == other.0[depth]) {
        let element = assemble(group, depth + 1);
        match &group[0].0[depth] {
            None => array = element.repeated(),
            Some(index) => array.put(index.unsigned(), element, index.width()),
        }
    }
    array
}
