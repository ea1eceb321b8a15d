//! Conversions between the formats, and to and from integers.

use super::bits::Bits;
use super::format::{Float, Format, Special, Unrounded};

/// Holds any biased exponent plus the width of any integer, with a sign.
const WIDE_EXPONENT: u32 = 18;

impl Format {
    pub fn round_integer(self, integer: Bits, signed: bool) -> Bits {
        let never = integer.constant(1, 0);
        let sign = if signed { integer.high(1) } else { never };
        let (significand, distance) = integer.negate_when(sign).normalise();
        let top = integer.constant(WIDE_EXPONENT, self.bias() + i64::from(integer.width) - 1);
        let number = Unrounded { exponent: top - distance.resize(WIDE_EXPONENT), significand };
        self.round(sign, number, Special { nan: never, infinite: never, zero: integer.equals(0) })
    }
}

impl<'t> Float<'t> {
    pub fn resize(self, to: Format) -> Bits<'t> {
        let widens = to.precision > self.format.precision;
        // What is subnormal in the wider format is far too small for the narrower, normalised or not.
        let number = if widens { self.normalised(WIDE_EXPONENT) } else { self.unpacked() };
        let exponent = number.exponent.resize(WIDE_EXPONENT) + (to.bias() - self.format.bias());
        let number = Unrounded { exponent, ..number };
        let special = Special { nan: self.is_nan(), infinite: !self.is_finite(), zero: self.is_zero() };
        to.round(self.sign, if widens { number } else { to.underflow(number) }, special)
    }

    /// The whole part as an integer, or 0 if it does not fit.
    pub fn cut(self, width: u32, signed: bool) -> Bits<'t> {
        let top = self.sign.constant(WIDE_EXPONENT, self.format.bias() + i64::from(width) - 1);
        let significand = self.sign.constant(1, 1).concat(self.fraction());
        let whole = significand.align(width).shift_right(top - self.exponent().resize(WIDE_EXPONENT));
        (!self.fits(width, signed)).select(0, if signed { whole.negate_when(self.sign) } else { whole })
    }

    pub fn fits(self, width: u32, signed: bool) -> Bits<'t> {
        let (exponent, bias) = (self.exponent().resize(WIDE_EXPONENT), self.format.bias());
        let limit = bias + i64::from(width - u32::from(signed));
        let fits = if signed {
            let is_power = self.sign.constant(1, 0).concat(self.fraction()).align(width).equals(0);
            exponent.below(limit) | self.sign & exponent.equals(limit) & is_power
        } else {
            exponent.below(bias) | !self.sign & exponent.below(limit)
        };
        self.is_finite() & fits
    }
}
