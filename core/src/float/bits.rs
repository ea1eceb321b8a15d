//! Terms with Rust's operators, so that the lowerings read like the arithmetic that they do.

use crate::ilr::{Op, TermId, Terms, Word};
use std::cell::RefCell;

/// Lets `Bits` hold the terms with a single lifetime.
pub(super) trait Maker {
    fn make(&self, build: &dyn Fn(&mut Terms) -> TermId) -> (TermId, u32);
}

impl Maker for RefCell<&mut Terms> {
    fn make(&self, build: &dyn Fn(&mut Terms) -> TermId) -> (TermId, u32) {
        let terms = &mut self.borrow_mut();
        let term = build(terms);
        (term, terms.width(term))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Bits<'t> {
    maker: &'t dyn Maker,
    pub term: TermId,
    pub width: u32,
}

/// A term, or a number that takes the width of the term beside it.
pub(super) trait Operand<'t> {
    fn beside(self, other: Bits<'t>) -> Bits<'t>;
}

impl<'t> Operand<'t> for Bits<'t> {
    fn beside(self, _: Self) -> Self {
        self
    }
}

impl<'t> Operand<'t> for i64 {
    fn beside(self, other: Bits<'t>) -> Bits<'t> {
        other.constant(other.width, self)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident,)*) => {$(
        impl<'t, T: Operand<'t>> std::ops::$trait<T> for Bits<'t> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.apply(Op::$op, other)
            }
        }
    )*};
}

operators! {
    Add add Add, Sub sub Sub, Mul mul Mul, Div div UDiv, Rem rem URem,
    BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor,
}

impl std::ops::Not for Bits<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.build(|terms| terms.make(Op::Not, &[self.term]))
    }
}

impl<'t> Bits<'t> {
    pub fn new(maker: &'t dyn Maker, term: TermId) -> Self {
        Self { maker, term, width: maker.make(&|_| term).1 }
    }

    fn build(self, build: impl Fn(&mut Terms) -> TermId) -> Self {
        let (term, width) = self.maker.make(&build);
        Self { term, width, ..self }
    }

    /// A constant among the same terms.
    pub fn constant(self, width: u32, value: i64) -> Self {
        self.build(|terms| terms.constant(&Word::from_signed(width, value)))
    }

    pub fn apply(self, op: Op, other: impl Operand<'t>) -> Self {
        let other = other.beside(self);
        self.build(|terms| terms.make(op, &[self.term, other.term]))
    }

    pub fn equals(self, other: impl Operand<'t>) -> Self {
        self.apply(Op::Eq, other)
    }

    pub fn below(self, other: impl Operand<'t>) -> Self {
        self.apply(Op::Ult, other)
    }

    pub fn any(self) -> Self {
        !self.equals(0)
    }

    pub fn select(self, then: impl Operand<'t>, otherwise: Self) -> Self {
        let then = then.beside(otherwise);
        self.build(|terms| terms.make(Op::Select, &[self.term, then.term, otherwise.term]))
    }

    pub fn concat(self, low: Self) -> Self {
        self.apply(Op::Concat, low)
    }

    pub fn slice(self, low: u32, width: u32) -> Self {
        if width == self.width { self } else { self.build(|terms| terms.extract(self.term, low, width)) }
    }

    pub fn low(self, width: u32) -> Self {
        self.slice(0, width)
    }

    pub fn high(self, width: u32) -> Self {
        self.slice(self.width - width, width)
    }

    pub fn without_top(self) -> Self {
        self.low(self.width - 1)
    }

    /// The same unsigned number, or its low bits.
    pub fn resize(self, width: u32) -> Self {
        if width <= self.width {
            self.low(width)
        } else {
            self.build(|terms| terms.convert(Op::ZExt, width, self.term))
        }
    }

    pub fn sign_extend(self, width: u32) -> Self {
        self.build(|terms| terms.convert(Op::SExt, width, self.term))
    }

    /// The same high bits: zeros are added below, or low bits dropped.
    pub fn align(self, width: u32) -> Self {
        if width <= self.width { self.high(width) } else { self.concat(self.constant(width - self.width, 0)) }
    }

    /// Like `align`, but the lowest bit says whether anything from there down was set.
    pub fn align_sticky(self, width: u32) -> Self {
        if width >= self.width {
            return self.align(width);
        }
        self.high(width - 1).concat(self.low(self.width - width + 1).any())
    }

    /// By a distance of any width.
    pub fn shift_right(self, distance: Self) -> Self {
        let width = self.width.max(distance.width);
        self.resize(width).apply(Op::LShr, distance.resize(width)).low(self.width)
    }

    /// Sets the lowest bit if anything was shifted out.
    pub fn shift_right_sticky(self, distance: Self) -> Self {
        let stages = self.width.next_power_of_two().ilog2();
        let shifted = (0..stages).fold(self, |bits, stage| {
            let moved = bits.align_sticky(self.width - (1 << stage)).resize(self.width);
            distance.slice(stage, 1).select(moved, bits)
        });
        distance.high(distance.width - stages).any().select(self.any().resize(self.width), shifted)
    }

    /// Shifts left until the top bit is set, and says how far. A zero goes any distance.
    pub fn normalise(self) -> (Self, Self) {
        let (mut bits, mut distance) = (self, self.constant(1, 0));
        for stage in (0..self.width.next_power_of_two().ilog2()).rev() {
            let moves = bits.high(1 << stage).equals(0);
            bits = moves.select(bits.low(self.width - (1 << stage)).align(self.width), bits);
            distance = distance.concat(moves);
        }
        (bits, distance)
    }

    pub fn negate_when(self, condition: Self) -> Self {
        (self ^ condition.sign_extend(self.width)) + condition.resize(self.width)
    }
}
