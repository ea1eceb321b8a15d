//! Taking floats apart, and rounding them back together.

use super::bits::Bits;
use crate::ilr::Op;

#[derive(Clone, Copy)]
pub(super) struct Format {
    pub exponent_width: u32,
    /// Of the significand, with its hidden bit.
    pub precision: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Float<'t> {
    pub format: Format,
    pub sign: Bits<'t>,
    /// All bits but the sign.
    pub magnitude: Bits<'t>,
}

/// A magnitude on its way to being rounded. The significand's top bit is the one before the point, and its lowest bit
/// may stand for all that were dropped. The exponent is biased and signed.
#[derive(Clone, Copy)]
pub(super) struct Unrounded<'t> {
    pub exponent: Bits<'t>,
    pub significand: Bits<'t>,
}

/// When a result is not the rounded number. An earlier field wins.
pub(super) struct Special<'t> {
    pub nan: Bits<'t>,
    pub infinite: Bits<'t>,
    pub zero: Bits<'t>,
}

impl Format {
    pub const BFLOAT: Self = Self { exponent_width: 8, precision: 8 };

    pub fn of(width: u32) -> Self {
        match width {
            16 => Self { exponent_width: 5, precision: 11 },
            32 => Self { exponent_width: 8, precision: 24 },
            64 => Self { exponent_width: 11, precision: 53 },
            _ => unreachable!("only binary16, binary32 and binary64 are encoded"),
        }
    }

    pub fn bias(self) -> i64 {
        (1 << (self.exponent_width - 1)) - 1
    }

    /// The magnitude with this biased exponent and no fraction.
    pub fn power(self, exponent: i64) -> i64 {
        exponent << (self.precision - 1)
    }

    pub fn infinity(self) -> i64 {
        self.power(2 * self.bias() + 1)
    }

    pub fn nan(self) -> i64 {
        self.infinity() | 1 << (self.precision - 2)
    }

    /// Moves a number that is too small to be normal to the least exponent.
    pub fn underflow(self, number: Unrounded) -> Unrounded {
        let (exponent, significand) = (number.exponent, number.significand.align_sticky(self.precision + 2));
        let distance = exponent.constant(exponent.width, 1) - exponent;
        let distance = distance.high(1).select(0, distance.without_top());
        Unrounded { exponent, significand: significand.shift_right_sticky(distance) }
    }

    /// To nearest even. A significand whose top bit is clear is subnormal, whatever the exponent.
    pub fn round<'t>(self, sign: Bits<'t>, number: Unrounded<'t>, special: Special<'t>) -> Bits<'t> {
        let (exponent, significand) = (number.exponent, number.significand.align_sticky(self.precision + 2));
        let [sticky, half, odd] = [0, 1, 2].map(|place| significand.slice(place, 1));
        let field = (!significand.high(1)).select(0, exponent.low(self.exponent_width));
        let cut = field.concat(significand.slice(2, self.precision - 1));
        // A carry out of the fraction raises the exponent, up to infinity.
        let rounded = cut + (half & (sticky | odd)).resize(cut.width);
        let overflows = !special.zero & exponent.apply(Op::Sgt, 2 * self.bias());
        let magnitude = (special.infinite | overflows).select(self.infinity(), special.zero.select(0, rounded));
        special.nan.select(self.nan(), sign.concat(magnitude))
    }
}

impl<'t> Float<'t> {
    pub fn new(bits: Bits<'t>) -> Self {
        Self { format: Format::of(bits.width), sign: bits.high(1), magnitude: bits.without_top() }
    }

    pub fn negated(self) -> Self {
        Self { sign: !self.sign, ..self }
    }

    pub fn exponent(self) -> Bits<'t> {
        self.magnitude.high(self.format.exponent_width)
    }

    pub fn fraction(self) -> Bits<'t> {
        self.magnitude.low(self.format.precision - 1)
    }

    pub fn is_finite(self) -> Bits<'t> {
        !self.exponent().equals(-1)
    }

    pub fn is_nan(self) -> Bits<'t> {
        !self.is_finite() & self.fraction().any()
    }

    pub fn is_zero(self) -> Bits<'t> {
        !self.exponent().any() & !self.fraction().any()
    }

    /// A subnormal number has the exponent 1 and no hidden bit.
    pub fn unpacked(self) -> Unrounded<'t> {
        let normal = self.exponent().any();
        Unrounded { exponent: (!normal).select(1, self.exponent()), significand: normal.concat(self.fraction()) }
    }

    /// With the top bit set, and an exponent of this width. Of zero it gives some other number.
    pub fn normalised(self, width: u32) -> Unrounded<'t> {
        let Unrounded { exponent, significand } = self.unpacked();
        let (significand, distance) = significand.normalise();
        Unrounded {
            exponent: exponent.resize(width) - distance.resize(width),
            significand: self.sign.constant(1, 1).concat(significand.without_top()),
        }
    }
}

impl Unrounded<'_> {
    /// Normalises a significand that has at most one leading zero.
    pub fn settled(self) -> Self {
        let (short, width) = (!self.significand.high(1), self.significand.width);
        let rest = short.select(self.significand.low(width - 2).align(width - 1), self.significand.without_top());
        Self {
            exponent: self.exponent - short.resize(self.exponent.width),
            significand: short.constant(1, 1).concat(rest),
        }
    }
}
