//! Runs a step's formula on concrete values.

use crate::ilr::{Op, TermId, Terms, Word, apply, apply_small};
use crate::solve::Model;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

pub(super) struct Simulation {
    cone: Vec<TermId>,
    /// By term, for those of at most 64 bits.
    small: Vec<u64>,
    wide: FxHashMap<TermId, Word>,
    bytes: FxHashMap<(TermId, u64), u8>,
    /// Of at most 64 bits.
    pub variables: Vec<TermId>,
}

impl Simulation {
    /// The roots are in normal form.
    pub fn new(terms: &Terms, roots: impl IntoIterator<Item = TermId>) -> Self {
        let cone = terms.cone(roots);
        let is_variable = |&&term: &&TermId| terms[term].op == Op::Variable && (1..=64).contains(&terms.width(term));
        let variables = cone.iter().filter(is_variable).copied().collect();
        let small = vec![0; cone.last().map_or(0, |last| last.index() + 1)];
        Self { cone, small, wide: FxHashMap::default(), bytes: FxHashMap::default(), variables }
    }

    pub fn size(&self) -> usize {
        self.cone.len()
    }

    /// What it leaves open is zero.
    pub fn load(&mut self, model: &Model) {
        self.small.fill(0);
        self.wide.clear();
        self.bytes = model.bytes.iter().map(|&(contents, offset, byte)| ((contents, offset), byte)).collect();
        for (variable, word) in &model.variables {
            self.put(*variable, word.clone());
        }
    }

    fn put(&mut self, term: TermId, word: Word) {
        match self.small.get_mut(term.index()) {
            Some(small) if word.width() <= 64 => *small = word.to_u64().expect("it fits"),
            _ => _ = self.wide.insert(term, word),
        }
    }

    pub fn set(&mut self, terms: &Terms, variable: TermId, value: u64) {
        self.small[variable.index()] = value & u64::MAX >> (64 - terms.width(variable));
    }

    pub fn get(&self, term: TermId) -> u64 {
        self.small[term.index()]
    }

    pub fn holds(&self, condition: TermId) -> bool {
        self.get(condition) == 1
    }

    fn word(&self, terms: &Terms, term: TermId) -> Word {
        self.wide.get(&term).cloned().unwrap_or_else(|| Word::from_u64(terms.width(term), self.get(term)))
    }

    pub fn run(&mut self, terms: &Terms) {
        for place in 0..self.cone.len() {
            let (term, node) = (self.cone[place], &terms[self.cone[place]]);
            let operands = node.operands();
            let is_small = node.width() <= 64 && operands.iter().all(|&it| terms.width(it) <= 64);
            match node.op {
                Op::Variable => {}
                Op::Constant if is_small => self.small[term.index()] = terms.small_value(term).expect("it is small"),
                Op::Constant => self.put(term, terms.value(term).expect("it is a constant")),
                Op::Read => {
                    let byte =
                        |index| self.bytes.get(&(node[0], self.get(node[1]).wrapping_add(index))).copied().unwrap_or(0);
                    let bytes = Vec::from_iter((0..node.parameter.into()).map(byte));
                    self.put(term, Word::new(node.width(), BigUint::from_bytes_le(&bytes)));
                }
                _ if is_small => {
                    let values = [0, 1, 2].map(|position| operands.get(position).map_or(0, |&it| self.get(it)));
                    self.small[term.index()] = apply_small(node, terms.width(operands[operands.len() - 1]), values);
                }
                _ => self.put(term, apply(node, &Vec::from_iter(operands.iter().map(|&it| self.word(terms, it))))),
            }
        }
    }
}
