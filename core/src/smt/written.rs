//! The terms of a script as it has them, which are more than the solver takes.
//!
//! An array may hold arrays and be compared with `eq`, whose parameter is then its sort. The parameter of `get` and `put`
//! says how many more indices the element takes. A function is an array that is read once for each argument; there the
//! parameter is the sort of an argument that is an array. `forall` is written with `exists`.

use super::sorts::Sorts;
use super::{Problem, Unsupported};
use crate::host::{self, Host, Stage};
use crate::ilr::{Node, Op, TermId, Terms};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// `(variable, body)`. ILR has no quantifier, so this borrows an operator that no script has.
pub(super) const EXISTS: Op = Op::Given;

/// Functions that call each other can double the formula at each step.
const MOST_TERMS: usize = 1 << 23;

#[derive(Default)]
pub(super) struct Written {
    pub terms: Terms,
    pub sorts: Sorts,
    /// Where each term was first written.
    pub lines: FxHashMap<TermId, u32>,
    /// What `define-fun` calls terms.
    pub names: Vec<(TermId, String)>,
}

/// Ends work that the host has stopped, or that has made too many terms.
pub(super) struct Pace<'a> {
    host: &'a dyn Host,
    /// Of the command at hand.
    pub line: u32,
    steps: usize,
}

impl<'a> Pace<'a> {
    pub fn new(host: &'a dyn Host, line: u32) -> Self {
        Self { host, line, steps: 0 }
    }

    pub fn step(&mut self, terms: usize) -> Result<(), Problem> {
        self.steps += 1;
        if terms > MOST_TERMS {
            let construct = format!("a formula of more than {MOST_TERMS} terms");
            return Err(Problem::Unsupported(Unsupported { line: self.line, construct }));
        }
        if self.steps.is_multiple_of(1 << 14) {
            host::poll(self.host, Stage::Encode, terms)?;
        }
        Ok(())
    }
}

/// Whether it helps a formula to hold if a part of it is true, or if it is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Polarity {
    Positive,
    Negative,
    Both,
}

impl Polarity {
    pub fn of_operand(self, op: Op, position: usize) -> Self {
        match (op, position, self) {
            (Op::Not, _, Self::Positive) => Self::Negative,
            (Op::Not, _, Self::Negative) => Self::Positive,
            (Op::And | Op::Or, ..) | (Op::Select, 1.., _) => self,
            _ => Self::Both,
        }
    }
}

impl Written {
    /// Makes a term that stands where `old` was written.
    pub fn remake(&mut self, old: TermId, node: Node) -> TermId {
        let new = self.terms.intern(node);
        if let Some(&line) = self.lines.get(&old) {
            self.lines.entry(new).or_insert(line);
        }
        new
    }

    /// `body` with terms in the place of variables, the oldest variable first.
    pub fn replace(&mut self, body: TermId, pairs: &[(TermId, TermId)], pace: &mut Pace) -> Result<TermId, Problem> {
        let mut copies: FxHashMap<TermId, TermId> = pairs.iter().copied().collect();
        // A variable is older than any term that mentions it.
        let copy =
            |copies: &FxHashMap<_, _>, term| if term < pairs[0].0 { Some(term) } else { copies.get(&term).copied() };
        let mut stack = vec![body];
        while let Some(&term) = stack.last() {
            pace.step(self.terms.count())?;
            let node = self.terms[term];
            if copy(&copies, term).is_some() {
                stack.pop();
            } else if node.op == EXISTS && node[0] == pairs[0].0 {
                // Another call of the function that has this quantifier binds the same variable.
                copies.insert(term, term);
            } else if let Some(&missing) = node.operands().iter().find(|&&it| copy(&copies, it).is_none()) {
                stack.push(missing);
            } else {
                let node = node.map_operands(|it| copy(&copies, it).expect("its operands are done"));
                copies.insert(term, self.remake(term, node));
            }
        }
        Ok(copy(&copies, body).expect("the body is done last"))
    }
}

/// The parts of a conjunction, each once, in the order written.
pub(super) fn conjuncts(terms: &Terms, roots: &[TermId]) -> Vec<TermId> {
    let (mut pending, mut seen, mut found) =
        (Vec::from_iter(roots.iter().rev().copied()), FxHashSet::default(), Vec::new());
    while let Some(term) = pending.pop() {
        match terms[term] {
            _ if !seen.insert(term) => {}
            node if node.op == Op::And => pending.extend([node[1], node[0]]),
            _ => found.push(term),
        }
    }
    found
}

/// Whether it says that two arrays are equal.
pub(super) fn is_equation(terms: &Terms, node: &Node) -> bool {
    node.op == Op::Eq && terms.width(node[0]) == 0
}

pub(super) fn implication(terms: &mut Terms, premise: TermId, conclusion: TermId) -> TermId {
    let fails = terms.make(Op::Not, &[premise]);
    terms.make(Op::Or, &[fails, conclusion])
}

pub(super) fn all_of(terms: &mut Terms, conditions: Vec<TermId>) -> TermId {
    conditions.into_iter().tree_reduce(|a, b| terms.make(Op::And, &[a, b])).unwrap_or(TermId::TRUE)
}
