//! The value of an invariant in one state, and as a term.

use crate::ilr::{Op, TermId, Terms};
use crate::ir::{BinaryOp, Predicate};
use crate::transform::induction::{Algebra, Int, Invariant, Variable};

/// The bits of a loop's variables, and then of the same when it was entered.
#[derive(Clone, Copy)]
pub(super) struct State<'a>(pub &'a [u64]);

fn place(index: usize, on_entry: bool, count: usize) -> usize {
    index + if on_entry { count / 2 } else { 0 }
}

impl State<'_> {
    pub fn satisfies(mut self, invariant: &Invariant) -> bool {
        invariant.value(&mut self) == 1
    }

    /// As in `i = 7`.
    pub fn spell(mut self, variables: &[Variable], (index, on_entry): (usize, bool)) -> String {
        let value = self.variable(index, on_entry, variables[index].ty);
        match variables[index].tested_pointer(on_entry) {
            Some(pointer) => format!("{pointer} {} 0", if value == 0 { "=" } else { "!=" }),
            None => format!("{} = {value}", variables[index].spell(on_entry)),
        }
    }
}

/// A value is the number that it stands for in its type.
impl Algebra for State<'_> {
    type Value = i128;

    fn number(&mut self, value: i128, _: Int) -> i128 {
        value
    }

    fn variable(&mut self, index: usize, on_entry: bool, ty: Int) -> i128 {
        ty.wrap(self.0[place(index, on_entry, self.0.len())].into())
    }

    fn convert(&mut self, value: i128, _: Int, to: Int) -> i128 {
        to.wrap(value)
    }

    fn binary(&mut self, op: BinaryOp, left: i128, right: i128, ty: Int) -> i128 {
        ty.wrap(match op {
            BinaryOp::Add => left + right,
            BinaryOp::Sub => left - right,
            BinaryOp::Mul => left.wrapping_mul(right),
            BinaryOp::UDiv | BinaryOp::SDiv => left / right,
            BinaryOp::URem | BinaryOp::SRem => left % right,
            BinaryOp::And => left & right,
            BinaryOp::Xor => left ^ right,
            _ => left | right,
        })
    }

    fn compare(&mut self, predicate: Predicate, left: i128, right: i128) -> i128 {
        use Predicate::*;
        i128::from(match predicate {
            Eq => left == right,
            Ne => left != right,
            Ult | Slt => left < right,
            Ule | Sle => left <= right,
            Ugt | Sgt => left > right,
            Uge | Sge => left >= right,
        })
    }
}

/// The values are in the order of a `State`'s.
pub(super) struct Symbolic<'a> {
    pub terms: &'a mut Terms,
    pub values: &'a [TermId],
}

impl Algebra for Symbolic<'_> {
    type Value = TermId;

    fn number(&mut self, value: i128, ty: Int) -> TermId {
        self.terms.number(ty.width, value as u64)
    }

    fn variable(&mut self, index: usize, on_entry: bool, _: Int) -> TermId {
        self.values[place(index, on_entry, self.values.len())]
    }

    fn convert(&mut self, value: TermId, from: Int, to: Int) -> TermId {
        match to.width.cmp(&from.width) {
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Less => self.terms.extract(value, 0, to.width),
            std::cmp::Ordering::Greater => {
                self.terms.convert(if from.signed { Op::SExt } else { Op::ZExt }, to.width, value)
            }
        }
    }

    fn binary(&mut self, op: BinaryOp, left: TermId, right: TermId, _: Int) -> TermId {
        self.terms.make(named(&op.to_string()), &[left, right])
    }

    fn compare(&mut self, predicate: Predicate, left: TermId, right: TermId) -> TermId {
        self.terms.make(named(&predicate.to_string()), &[left, right])
    }
}

/// ILR has LLVM's names.
fn named(name: &str) -> Op {
    Op::ALL.iter().copied().find(|op| op.name() == name).expect("it is an operator on integers")
}
