//! The solver's answer as values of the formula's constants, and the formula as written evaluated under them.

use super::sorts::{Scalar, Sort};
use super::{Declaration, Formula};
use crate::host::{self, Host, Interrupt, Stage};
use crate::ilr::{Op, TermId, Terms, Word, apply};
use crate::memory::Bytes;
use crate::solve::Model;
use imbl::OrdMap;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Whatever is missing is zero.
pub(crate) struct Interpretation {
    scalars: FxHashMap<TermId, Word>,
    arrays: FxHashMap<TermId, BTreeMap<u64, BigUint>>,
}

/// Stores over an array that is no store and no select.
#[derive(Clone)]
struct Array {
    stored: OrdMap<u64, Word>,
    below: TermId,
}

impl Interpretation {
    pub fn of(model: &Model, layouts: &BTreeMap<TermId, Bytes>) -> Self {
        let mut planes = FxHashMap::default();
        for (&array, bytes) in layouts {
            planes.extend(
                bytes.planes.iter().zip(0..).map(|(&plane, rank)| (plane, (array, rank, u64::from(bytes.size)))),
            );
        }
        let mut arrays = FxHashMap::<_, BTreeMap<_, BigUint>>::default();
        for &(plane, offset, byte) in model.bytes.iter().filter(|it| it.2 != 0) {
            let (array, rank, size) = planes[&plane];
            let element = arrays.entry(array).or_default().entry(offset / size).or_default();
            *element |= BigUint::from(byte) << (8 * (rank * size + offset % size));
        }
        Self { scalars: model.variables.iter().cloned().collect(), arrays }
    }

    /// In SMT-LIB's notation.
    pub fn write(&self, Declaration { value, .. }: &Declaration) -> String {
        let (index, element) = match value.sort {
            Sort::Array { index, element } => (index, element),
            Sort::Scalar(sort) => {
                return literal(sort, self.scalars.get(&value.term).map_or(&BigUint::ZERO, Word::unsigned));
            }
        };
        let cells = self.arrays.get(&value.term).into_iter().flatten();
        let stores: Vec<_> =
            cells.map(|(&at, held)| format!(" {} {})", literal(index, &at.into()), literal(element, held))).collect();
        let zeroes = format!("((as const {}) {})", value.sort, literal(element, &BigUint::ZERO));
        "(store ".repeat(stores.len()) + &zeroes + &stores.concat()
    }

    /// Whether every assertion holds. This uses no rule and no memory strategy, so it checks them and the solver.
    pub fn satisfies(&self, formula: &Formula, terms: &Terms, host: &dyn Host) -> Result<bool, Interrupt> {
        let cone = terms.cone(formula.assertions.iter().copied());
        // An array is dropped after its last use, so that a chain of stores is updated in place.
        let mut last_use = FxHashMap::default();
        for &term in &cone {
            let is_lazy = matches!(terms[term].op, Op::Overlay | Op::Shift);
            for &operand in terms[term].operands().iter().filter(|&&it| terms.width(it) == 0) {
                let last = last_use.entry(operand).or_insert(term);
                *last = if is_lazy { TermId(u32::MAX) } else { term.max(*last) };
            }
        }
        let (mut words, mut arrays) = (FxHashMap::<TermId, Word>::default(), FxHashMap::<TermId, Array>::default());
        for (count, &term) in cone.iter().enumerate() {
            if count % 4096 == 0 {
                host::poll(host, Stage::Replay, count)?;
            }
            let node = &terms[term];
            let mut array = match node.op {
                Op::Put => Some(arrays[&node[0]].clone()),
                Op::Select if node.width() == 0 => {
                    Some(arrays[&node[if words[&node[0]].is_zero() { 2 } else { 1 }]].clone())
                }
                _ => (node.width() == 0).then(|| Array { stored: OrdMap::new(), below: term }),
            };
            let word = match node.op {
                _ if array.is_some() => None,
                Op::Constant => terms.value(term),
                Op::Variable => self.scalars.get(&term).cloned().or(Some(Word::from_u64(node.width(), 0))),
                Op::Get => Some(self.element(terms, term, &words, &arrays)),
                _ => Some(apply(node, &node.operands().iter().map(|it| words[it].clone()).collect::<Vec<_>>())),
            };
            node.operands().iter().filter(|it| last_use.get(it) == Some(&term)).for_each(|it| drop(arrays.remove(it)));
            if let (Op::Put, Some(array)) = (node.op, &mut array) {
                array.stored.insert(small(&words[&node[1]]), words[&node[2]].clone());
            }
            arrays.extend(array.map(|array| (term, array)));
            words.extend(word.map(|word| (term, word)));
        }
        Ok(formula.assertions.iter().all(|it| !words[it].is_zero()))
    }

    fn element(
        &self,
        terms: &Terms,
        get: TermId,
        words: &FxHashMap<TermId, Word>,
        arrays: &FxHashMap<TermId, Array>,
    ) -> Word {
        let (mut array, mut index) = (&arrays[&terms[get][0]], small(&words[&terms[get][1]]));
        let (mask, width) = (u64::MAX >> (64 - terms.width(terms[get][1])), terms.width(get));
        loop {
            if let Some(stored) = array.stored.get(&index) {
                return stored.clone();
            }
            let node = &terms[array.below];
            let operand = |position: usize| small(&words[&node[position]]);
            array = match node.op {
                Op::Repeat => return words[&node[0]].clone(),
                Op::Overlay if index.wrapping_sub(operand(1)) & mask < operand(2) => &arrays[&node[3]],
                Op::Overlay => &arrays[&node[0]],
                Op::Shift => {
                    index = index.wrapping_add(operand(1)) & mask;
                    &arrays[&node[0]]
                }
                _ => {
                    let cell = self.arrays.get(&array.below).and_then(|cells| cells.get(&index));
                    return Word::new(width, cell.cloned().unwrap_or_default());
                }
            };
        }
    }
}

fn small(index: &Word) -> u64 {
    index.to_u64().expect("an index has at most 64 bits")
}

fn literal(sort: Scalar, value: &BigUint) -> String {
    let (value, digits) = (Word::new(sort.width(), value.clone()), sort.width() as usize);
    match sort {
        Scalar::Bool => (!value.is_zero()).to_string(),
        _ if digits % 4 == 0 => format!("#x{:0width$x}", value.unsigned(), width = digits / 4),
        _ => format!("#b{:0digits$b}", value.unsigned()),
    }
}
