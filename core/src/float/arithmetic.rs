//! The operations on floats of one format.

use super::bits::Bits;
use super::format::{Float, Special, Unrounded};
use crate::ilr::Op;

impl<'t> Float<'t> {
    pub fn add(self, other: Self) -> Bits<'t> {
        let (format, swap) = (self.format, self.magnitude.below(other.magnitude));
        let [larger, smaller] = [(other, self), (self, other)]
            .map(|(then, otherwise)| Self { magnitude: swap.select(then.magnitude, otherwise.magnitude), ..self });
        let ([large, small], subtract) = ([larger, smaller].map(Self::unpacked), self.sign ^ other.sign);

        // A carry above; guard, round and sticky bits below.
        let width = format.precision + 4;
        let addend = small.significand.align(width - 1).shift_right_sticky(large.exponent - small.exponent);
        let addend = addend.resize(width) ^ subtract.sign_extend(width);
        let augend = large.significand.align(width - 1).resize(width);
        let mut sum = (augend.concat(subtract) + addend.concat(subtract)).high(width);

        // Leading zeros go as far as the exponent allows: what stays subnormal is exact.
        let mut room = large.exponent;
        for step in (0..width.next_power_of_two().ilog2()).rev().map(|stage| 1 << stage) {
            let moves = sum.high(step).equals(0) & !room.below(i64::from(step));
            sum = moves.select(sum.low(width - step).align(width), sum);
            room = room - moves.align(step.ilog2() + 1).resize(room.width);
        }
        let number = Unrounded { exponent: room.resize(room.width + 2) + 1, significand: sum };

        let zero = subtract & self.magnitude.equals(other.magnitude);
        let (infinite, other_infinite) = (!self.is_finite(), !other.is_finite());
        let nan = self.is_nan() | other.is_nan() | infinite & other_infinite & subtract;
        let sign = !zero & swap.select(other.sign, self.sign);
        format.round(sign, number, Special { nan, infinite: infinite | other_infinite, zero })
    }

    pub fn multiply(self, other: Self) -> Bits<'t> {
        let format = self.format;
        let [a, b] = [self, other].map(|factor| factor.normalised(format.exponent_width + 2));
        let product = a.significand.resize(2 * format.precision) * b.significand.resize(2 * format.precision);
        let number = Unrounded {
            exponent: a.exponent + b.exponent - (format.bias() - 1),
            significand: product.align_sticky(format.precision + 3),
        };
        let (infinite, zero) = (!self.is_finite() | !other.is_finite(), self.is_zero() | other.is_zero());
        let nan = self.is_nan() | other.is_nan() | infinite & zero;
        format.round(self.sign ^ other.sign, format.underflow(number.settled()), Special { nan, infinite, zero })
    }

    pub fn divide(self, other: Self) -> Bits<'t> {
        let format = self.format;
        let [a, b] = [self, other].map(|operand| operand.normalised(format.exponent_width + 2));
        let width = 2 * format.precision + 1;
        let (dividend, divisor) = (a.significand.align(width), b.significand.resize(width));
        let inexact = (dividend % divisor).low(format.precision).any();
        let number = Unrounded {
            exponent: a.exponent - b.exponent + format.bias(),
            significand: (dividend / divisor).low(format.precision + 2).concat(inexact),
        };
        let (infinite, zero) = (!self.is_finite() | other.is_zero(), self.is_zero() | !other.is_finite());
        let nan = self.is_nan() | other.is_nan() | infinite & zero;
        format.round(self.sign ^ other.sign, format.underflow(number.settled()), Special { nan, infinite, zero })
    }

    pub fn remainder(self, other: Self) -> Bits<'t> {
        let (format, precision) = (self.format, self.format.precision);
        let [a, b] = [self, other].map(|operand| operand.normalised(format.exponent_width + 2));
        let (distance, width) = (a.exponent - b.exponent, 2 * precision + 1);
        let reduced = |product: Bits<'t>| (product % b.significand.resize(width)).low(precision).resize(width);
        let power = (0..=format.exponent_width).rev().fold(distance.constant(width, 1), |power, place| {
            reduced((power * power).apply(Op::Shl, distance.slice(place, 1).resize(width)))
        });
        let rest = reduced(power * a.significand.resize(width)).low(precision);
        let (significand, zeros) = rest.normalise();
        let number = Unrounded { exponent: b.exponent - zeros.resize(distance.width), significand };
        let (nan, never) = (!self.is_finite() | other.is_nan() | other.is_zero(), distance.constant(1, 0));
        let special = Special { nan, infinite: never, zero: rest.equals(0) };
        let result = format.round(self.sign, format.underflow(number), special);
        (!nan & self.magnitude.below(other.magnitude)).select(self.sign.concat(self.magnitude), result)
    }

    pub fn multiply_add(self, factor: Self, addend: Self) -> Bits<'t> {
        let (format, exact) = (self.format, 2 * self.format.precision);
        let [a, b, c] = [self, factor, addend].map(|operand| operand.normalised(format.exponent_width + 4));
        let significand = a.significand.resize(exact) * b.significand.resize(exact);
        let product = Unrounded { exponent: a.exponent + b.exponent - (format.bias() - 1), significand }.settled();
        // Each as one number that orders as the magnitudes do. The offset makes every exponent positive.
        let offset = 4 * format.bias();
        let key = |is_zero: Bits<'t>, it: Unrounded<'t>| {
            is_zero.select(0, (it.exponent + offset).concat(it.significand.align(exact)))
        };
        let (sign, vanishes) = (self.sign ^ factor.sign, self.is_zero() | factor.is_zero());
        let (first, second) = (key(vanishes, product), key(addend.is_zero(), c));
        let (swap, subtract) = (first.below(second), sign ^ addend.sign);
        let (large, small) = (swap.select(second, first), swap.select(first, second));
        let exponent = |key: Bits<'t>| key.high(key.width - exact);
        let moved = small.low(exact).align(exact + 3).shift_right_sticky(exponent(large) - exponent(small));
        let sum = large.low(exact).align(exact + 3).resize(exact + 4) + moved.resize(exact + 4).negate_when(subtract);
        let (significand, zeros) = sum.normalise();
        let number =
            Unrounded { exponent: exponent(large) - zeros.resize(c.exponent.width) - (offset - 1), significand };

        let (endless, endless_addend) = (!self.is_finite() | !factor.is_finite(), !addend.is_finite());
        let clashes = endless & (vanishes | endless_addend & subtract);
        let nan = self.is_nan() | factor.is_nan() | addend.is_nan() | clashes;
        let (infinite, zero) = (endless | endless_addend, sum.equals(0));
        let finite_sign = zero.select(sign & addend.sign, swap.select(addend.sign, sign));
        let sign = endless.select(sign, endless_addend.select(addend.sign, finite_sign));
        format.round(sign, format.underflow(number), Special { nan, infinite, zero })
    }

    pub fn square_root(self) -> Bits<'t> {
        let format = self.format;
        let Unrounded { exponent, significand } = self.normalised(format.exponent_width + 2);
        let (doubled, digits) = (exponent + format.bias(), format.precision + 1);
        let radicand = doubled.low(1).select(significand.align(digits), significand.resize(digits)).align(2 * digits);
        let (mut root, mut remainder) = (self.sign.constant(1, 1), radicand.high(2) - 1);
        for place in (0..digits - 1).rev() {
            let brought_down = remainder.concat(radicand.slice(2 * place, 2));
            let trial = root.concat(root.constant(2, 1)).resize(brought_down.width);
            let digit = !brought_down.below(trial);
            root = root.concat(digit);
            remainder = digit.select(brought_down - trial, brought_down).low(root.width + 1);
        }
        let number = Unrounded { exponent: doubled.apply(Op::LShr, 1), significand: root.concat(remainder.any()) };
        let nan = self.is_nan() | self.sign & !self.is_zero();
        format.round(self.sign, number, Special { nan, infinite: !self.is_finite(), zero: self.is_zero() })
    }

    /// Rounds to a whole number in the direction that `op` names.
    pub fn whole(self, op: Op) -> Bits<'t> {
        let (format, magnitude) = (self.format, self.magnitude);
        let (one, half) = (format.power(format.bias()), format.power(format.bias() - 1));
        let ones = magnitude.constant(format.precision - 1, -1);
        let fraction = ones.shift_right(self.exponent() - format.bias()).resize(magnitude.width);
        let under_half = fraction.apply(Op::LShr, 1);
        let (increment, reaches_one) = match op {
            Op::FRound => (fraction ^ under_half, !magnitude.below(half)),
            Op::FRoundEven => {
                let odd = (magnitude & !fraction & fraction.apply(Op::Shl, 1)).any();
                (odd.select(fraction ^ under_half, under_half), !magnitude.below(half + 1))
            }
            Op::FTrunc => (magnitude.constant(magnitude.width, 0), magnitude.constant(1, 0)),
            _ => {
                let inward = if op == Op::FCeil { self.sign } else { !self.sign };
                (inward.select(0, fraction), !inward & !self.is_zero())
            }
        };
        let small = reaches_one.select(one, magnitude.constant(magnitude.width, 0));
        let rounded = self.exponent().below(format.bias()).select(small, (magnitude + increment) & !fraction);
        self.is_nan().select(format.nan(), self.sign.concat(rounded))
    }

    pub fn compare(self, op: Op, other: Self) -> Bits<'t> {
        let key = |float: Self| (!float.sign).concat(float.magnitude ^ float.sign.sign_extend(float.magnitude.width));
        let zeros = self.is_zero() & other.is_zero();
        let holds = match op {
            Op::FLt => !zeros & key(self).below(key(other)),
            Op::FLe => zeros | !key(other).below(key(self)),
            _ => zeros | self.sign.equals(other.sign) & self.magnitude.equals(other.magnitude),
        };
        !self.is_nan() & !other.is_nan() & holds
    }
}
