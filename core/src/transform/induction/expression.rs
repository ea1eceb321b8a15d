//! Invariants about a loop's variables, and their meaning in any algebra: numbers, terms or instructions.

use crate::ir::{BinaryOp, Predicate};
use std::rc::Rc;

/// The type of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Int {
    pub width: u32,
    pub signed: bool,
}

impl Int {
    pub const INT: Self = Self { width: 32, signed: true };
    pub const LONG: Self = Self { width: 64, signed: true };

    pub fn range(self) -> std::ops::RangeInclusive<i128> {
        let least = if self.signed { -(1 << (self.width - 1)) } else { 0 };
        least..=least + (1 << self.width) - 1
    }

    pub fn wrap(self, value: i128) -> i128 {
        let least = *self.range().start();
        value.wrapping_sub(least).rem_euclid(1 << self.width) + least
    }

    pub fn holds(self, other: Self) -> bool {
        self.range().contains(other.range().start()) && self.range().contains(other.range().end())
    }

    /// What C converts two operands to.
    pub fn usual(self, other: Self) -> Self {
        let [one, other] = [self, other].map(|it| if it.width < 32 { Self::INT } else { it });
        std::cmp::max_by_key(one, other, |it| (it.width, !it.signed))
    }

    /// One that holds the values of both, if there is one.
    pub fn common(self, other: Self) -> Self {
        let holds_both = |it: &Self| it.holds(self) && it.holds(other);
        [self.usual(other), Self::LONG].into_iter().find(holds_both).unwrap_or(self.usual(other))
    }
}

/// Arithmetic wraps. The operands of an operator have one type, of 32 or 64 bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Expression {
    Number(i128, Int),
    /// By its place in the vocabulary.
    Variable {
        index: usize,
        on_entry: bool,
        ty: Int,
    },
    Cast(Int, Rc<Self>),
    Binary(BinaryOp, Rc<Self>, Rc<Self>),
}

/// The predicate has the sign of the operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Comparison {
    pub predicate: Predicate,
    pub left: Expression,
    pub right: Expression,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Invariant {
    pub premise: Option<Comparison>,
    pub claim: Comparison,
}

pub(crate) trait Algebra {
    type Value: Copy;

    fn number(&mut self, value: i128, ty: Int) -> Self::Value;
    fn variable(&mut self, index: usize, on_entry: bool, ty: Int) -> Self::Value;
    fn convert(&mut self, value: Self::Value, from: Int, to: Int) -> Self::Value;
    fn binary(&mut self, op: BinaryOp, left: Self::Value, right: Self::Value, ty: Int) -> Self::Value;
    fn compare(&mut self, predicate: Predicate, left: Self::Value, right: Self::Value) -> Self::Value;
}

impl Expression {
    pub fn ty(&self) -> Int {
        match self {
            &Self::Number(_, ty) | &Self::Variable { ty, .. } | &Self::Cast(ty, _) => ty,
            Self::Binary(_, left, _) => left.ty(),
        }
    }

    pub fn to(&self, ty: Int) -> Self {
        match self {
            _ if self.ty() == ty => self.clone(),
            &Self::Number(value, _) => Self::Number(ty.wrap(value), ty),
            Self::Cast(wider, inner) if wider.holds(inner.ty()) => inner.to(ty),
            _ => Self::Cast(ty, Rc::new(self.clone())),
        }
    }

    /// `other` is converted to this one's type.
    pub fn with(&self, op: BinaryOp, other: &Self) -> Self {
        use BinaryOp::{Add, Mul, Sub};
        let ty = self.ty();
        match (op, self, other.to(ty)) {
            (Add | Sub, _, Self::Number(0, _)) | (Mul, _, Self::Number(1, _)) => self.clone(),
            (Add, Self::Number(0, _), other) | (Mul, Self::Number(1, _), other) => other,
            (Add | Sub, _, Self::Number(value @ ..0, _)) if ty.range().contains(&-value) => {
                self.with(if op == Add { Sub } else { Add }, &Self::Number(-value, ty))
            }
            (_, _, other) => Self::Binary(op, Rc::new(self.clone()), Rc::new(other)),
        }
    }

    /// They are compared in a type that holds both. The predicate's sign does not matter.
    pub fn is(&self, predicate: Predicate, other: &Self) -> Comparison {
        use Predicate::*;
        let own = self.ty().usual(self.ty());
        let ty = match other {
            Self::Number(value, _) if own.range().contains(value) => own,
            _ => self.ty().common(other.ty()),
        };
        let pair = [[Ult, Slt], [Ule, Sle], [Ugt, Sgt], [Uge, Sge]].into_iter().find(|pair| pair.contains(&predicate));
        let predicate = pair.map_or(predicate, |pair| pair[usize::from(ty.signed)]);
        Comparison { predicate, left: self.to(ty), right: other.to(ty) }
    }

    pub fn value<A: Algebra>(&self, algebra: &mut A) -> A::Value {
        match *self {
            Self::Number(value, ty) => algebra.number(value, ty),
            Self::Variable { index, on_entry, ty } => algebra.variable(index, on_entry, ty),
            Self::Cast(to, ref inner) => {
                let value = inner.value(algebra);
                algebra.convert(value, inner.ty(), to)
            }
            Self::Binary(op, ref left, ref right) => {
                let (a, b) = (left.value(algebra), right.value(algebra));
                algebra.binary(op, a, b, left.ty())
            }
        }
    }

    /// This one first.
    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Cast(_, inner) => [vec![self], inner.parts()].concat(),
            Self::Binary(_, left, right) => [vec![self], left.parts(), right.parts()].concat(),
            _ => vec![self],
        }
    }
}

impl Comparison {
    pub fn negated(&self) -> Self {
        use Predicate::*;
        let pairs = [[Eq, Ne], [Ult, Uge], [Ule, Ugt], [Slt, Sge], [Sle, Sgt]];
        let opposite = pairs.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&it| it == self.predicate)?]));
        Self { predicate: opposite.expect("each is listed"), ..self.clone() }
    }

    pub fn value<A: Algebra>(&self, algebra: &mut A) -> A::Value {
        let (left, right) = (self.left.value(algebra), self.right.value(algebra));
        algebra.compare(self.predicate, left, right)
    }

    /// Each with whether it is the value on entry.
    pub fn variables(&self) -> impl Iterator<Item = (usize, bool)> {
        [self.left.parts(), self.right.parts()].into_iter().flatten().filter_map(|part| match *part {
            Expression::Variable { index, on_entry, .. } => Some((index, on_entry)),
            _ => None,
        })
    }
}

impl Invariant {
    pub fn comparisons(&self) -> impl Iterator<Item = &Comparison> {
        self.premise.iter().chain([&self.claim])
    }

    pub fn value<A: Algebra>(&self, algebra: &mut A) -> A::Value {
        let claim = self.claim.value(algebra);
        let Some(premise) = &self.premise else { return claim };
        let excuse = premise.negated().value(algebra);
        algebra.binary(BinaryOp::Or, excuse, claim, Int { width: 1, signed: false })
    }

    /// How hard it is to read.
    pub fn weight(&self) -> usize {
        let weight = |part: &Expression| match part {
            Expression::Cast(..) => 0,
            Expression::Variable { on_entry: true, .. } => 3,
            _ => 1,
        };
        self.comparisons().flat_map(|it| [it.left.parts(), it.right.parts()]).flatten().map(weight).sum()
    }
}
