//! Finds the few rules that may match a term, from its operator and those of its operands.

use super::language::{Pattern, Rule, Shape};
use crate::ilr::{Node, Op, Terms};

const OPS: usize = Op::ALL.len();

/// A rule, by its place in a list, and one of its commuted variants.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub rule: usize,
    pub variant: u32,
}

/// Up to 64 candidates with one root operator.
struct Page {
    candidates: Vec<Candidate>,
    /// By position and operator: a bit for each candidate that allows such an operand there.
    allowed: [[u64; OPS]; 3],
}

pub(super) struct Index {
    pages: [Vec<Page>; OPS],
}

impl Default for Index {
    fn default() -> Self {
        Self { pages: std::array::from_fn(|_| Vec::new()) }
    }
}

impl Index {
    /// `operands` says which operator each operand must have, if any.
    pub fn add(&mut self, root: Op, operands: [Option<Op>; 3], candidate: Candidate) {
        let pages = &mut self.pages[root as usize];
        if pages.last().is_none_or(|page| page.candidates.len() == 64) {
            pages.push(Page { candidates: Vec::new(), allowed: [[0; OPS]; 3] });
        }
        let page = pages.last_mut().expect("one was just made");
        let bit = 1 << page.candidates.len();
        page.candidates.push(candidate);
        for (allowed, operand) in page.allowed.iter_mut().zip(operands) {
            match operand {
                Some(op) => allowed[op as usize] |= bit,
                None => allowed.iter_mut().for_each(|candidates| *candidates |= bit),
            }
        }
    }

    pub fn add_variants(&mut self, place: usize, rule: &Rule) {
        let Shape::Apply { op, swap, operands, .. } = &rule.left.shape else { return };
        for variant in 0..1 << rule.swaps {
            let mut needed = [None; 3];
            for (position, operand) in operands.iter().enumerate() {
                needed[position ^ usize::from(variant & swap != 0)] = needed_operator(operand, &operands[..position]);
            }
            self.add(*op, needed, Candidate { rule: place, variant });
        }
    }

    /// In the order in which they were added.
    pub fn candidates(&self, terms: &Terms, node: &Node) -> impl Iterator<Item = Candidate> + use<'_> {
        let mut operators = [0; 3];
        operators.iter_mut().zip(node.operands()).for_each(|(slot, &operand)| *slot = terms[operand].op as usize);
        self.pages[node.op as usize].iter().flat_map(move |page| {
            let mut left =
                page.allowed[0][operators[0]] & page.allowed[1][operators[1]] & page.allowed[2][operators[2]];
            std::iter::from_fn(move || {
                let next = page.candidates.get(left.trailing_zeros() as usize)?;
                left &= left - 1;
                Some(*next)
            })
        })
    }
}

fn needed_operator(pattern: &Pattern, earlier: &[Pattern]) -> Option<Op> {
    match &pattern.shape {
        // The opposite of a term that is already bound can have any operator.
        Shape::Apply { op: Op::Not, operands, .. } if earlier.iter().any(|other| contains(other, &operands[0])) => None,
        Shape::Apply { op, .. } => Some(*op),
        _ => pattern.constant.then_some(Op::Constant),
    }
}

fn contains(pattern: &Pattern, variable: &Pattern) -> bool {
    match &pattern.shape {
        Shape::Apply { operands, .. } => operands.iter().any(|operand| contains(operand, variable)),
        shape => *shape == variable.shape,
    }
}
