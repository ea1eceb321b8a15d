//! Decimal text for the float formats that the hardware lacks, such as `long double`.

use super::number::Number;
use num_bigint::BigInt;

/// Enough to tell any two values of the widest format apart.
const MOST_DIGITS: usize = 36;
/// Beyond this power of ten, every format gives zero or infinity.
const LARGEST_EXPONENT: i64 = 6000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RareFloat {
    exponent_bits: u32,
    /// The leading bit counts.
    precision: u32,
    stores_leading_bit: bool,
}

impl RareFloat {
    pub const HALF: Self = Self { exponent_bits: 5, precision: 11, stores_leading_bit: false };
    pub const BRAIN: Self = Self { exponent_bits: 8, precision: 8, stores_leading_bit: false };
    pub const X87: Self = Self { exponent_bits: 15, precision: 64, stores_leading_bit: true };
    pub const QUAD: Self = Self { exponent_bits: 15, precision: 113, stores_leading_bit: false };

    fn fraction_bits(self) -> u32 {
        self.precision - u32::from(!self.stores_leading_bit)
    }

    pub fn width(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits()
    }

    /// That of infinity.
    fn top_exponent(self) -> i64 {
        (1 << self.exponent_bits) - 1
    }

    /// The smallest value is two to this power.
    fn least_power(self) -> i64 {
        2 - self.top_exponent() / 2 - i64::from(self.precision)
    }

    /// The fewest digits that read back as the same value.
    pub fn spell(self, bits: &Number) -> String {
        let (sign, magnitude) = (if bits.bit(self.width() - 1) { "-" } else { "" }, bits.wrap(self.width() - 1));
        let (exponent, mut fraction) =
            ((&magnitude >> self.fraction_bits()).low() as i64, bits.wrap(self.fraction_bits()));
        if exponent == self.top_exponent() {
            return if bits.wrap(self.precision - 1).is_zero() { format!("{sign}inf") } else { "NaN".into() };
        }
        if exponent > 0 && !self.stores_leading_bit {
            fraction = &fraction | &(&Number::ONE << self.fraction_bits());
        }
        if fraction.is_zero() {
            return format!("{sign}0.0");
        }
        // 2^-n is 5^n / 10^n.
        let power = self.least_power() + exponent.max(1) - 1;
        let exact = (fraction.big() * power_of(if power < 0 { 5 } else { 2 }, power.abs())).to_string();
        let rounded = |count: usize| {
            let (kept, dropped) = exact.split_at(count.min(exact.len()));
            let digits = kept.parse::<BigInt>().unwrap_or_default() + u32::from(dropped >= "5");
            (digits, power.min(0) + dropped.len() as i64)
        };
        let shortest = (1..MOST_DIGITS).map(rounded).find(|(digits, tens)| self.nearest(digits, *tens) == magnitude);
        let (digits, tens) = shortest.unwrap_or_else(|| rounded(MOST_DIGITS));
        format!("{sign}{}", decimal(&digits.to_string(), tens))
    }

    pub fn parse(self, text: &str) -> Option<Number> {
        let rough: f64 = text.parse().ok()?;
        let unsigned = text.trim_start_matches(['+', '-']);
        let magnitude = if unsigned.starts_with(char::is_alphabetic) {
            self.assemble(self.top_exponent(), &Number::from(2 + u64::from(rough.is_nan())) << (self.precision - 2))
        } else {
            let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
            let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
            let tens = exponent.parse::<i64>().ok()?.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT) - fraction.len() as i64;
            self.nearest(&format!("{whole}{fraction}").parse().ok()?, tens)
        };
        Some(&magnitude | &(&Number::from(text.starts_with('-')) << (self.width() - 1)))
    }

    /// To `digits` times ten to the power of `tens`; a tie goes to the even one.
    fn nearest(self, digits: &BigInt, tens: i64) -> Number {
        let (above, below) = (digits * power_of(10, tens.max(0)), power_of(10, (-tens).max(0)));
        let precision = u64::from(self.precision);
        let mut power = (above.bits() as i64 - below.bits() as i64 - precision as i64).max(self.least_power());
        loop {
            let (above, below) = (&above * power_of(2, (-power).max(0)), &below * power_of(2, power.max(0)));
            let quotient = &above / &below;
            let twice_rest = (&above % &below) << 1u32;
            let rounds_up = twice_rest > below || twice_rest == below && quotient.bit(0);
            let fraction = quotient + u32::from(rounds_up);
            if fraction.bits() <= precision {
                let exponent = if fraction.bits() == precision { power - self.least_power() + 1 } else { 0 };
                let fraction =
                    if exponent < self.top_exponent() { fraction } else { power_of(2, precision as i64 - 1) };
                return self.assemble(exponent.min(self.top_exponent()), fraction.into());
            }
            power += 1;
        }
    }

    fn assemble(self, exponent: i64, fraction: Number) -> Number {
        &(&Number::from(exponent as u64) << self.fraction_bits()) | &fraction.wrap(self.fraction_bits())
    }
}

fn power_of(base: u32, exponent: i64) -> BigInt {
    BigInt::from(base).pow(exponent as u32)
}

/// In the style of the other floats: with an exponent only if it is very large or small.
fn decimal(digits: &str, tens: i64) -> String {
    let (before_point, digits) = (digits.len() as i64 + tens, digits.trim_end_matches('0'));
    match before_point {
        -3..=0 => format!("0.{}{digits}", "0".repeat(-before_point as usize)),
        1..=16 => {
            let padded = format!("{digits:0<0$}", before_point as usize + 1);
            format!("{}.{}", &padded[..before_point as usize], &padded[before_point as usize..])
        }
        _ => {
            format!("{}{}{}e{}", &digits[..1], if digits.len() > 1 { "." } else { "" }, &digits[1..], before_point - 1)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values_are_written_and_read() {
        for (format, bits, text) in [
            (RareFloat::X87, 0x4000_8000_0000_0000_0000, "2.0"),
            (RareFloat::X87, 0xbffb_cccc_cccc_cccc_cccd, "-0.1"),
            (RareFloat::X87, 0x7ffe_ffff_ffff_ffff_ffff, "1.189731495357231765e4932"),
            (RareFloat::X87, 0x7fff_8000_0000_0000_0000, "inf"),
            (RareFloat::X87, 0x7fff_c000_0000_0000_0000, "NaN"),
            (RareFloat::QUAD, 0x3fff_8000 << 96, "1.5"),
            (RareFloat::HALF, 1, "6e-8"),
        ] {
            assert_eq!(format.spell(&Number::Small(bits)), text);
            assert_eq!(format.parse(text), Some(Number::Small(bits)), "{text}");
        }
        assert_eq!(RareFloat::HALF.parse("1e9"), RareFloat::HALF.parse("inf"));
    }

    #[test]
    fn the_same_code_agrees_with_the_hardware_on_doubles() {
        let double = RareFloat { exponent_bits: 11, precision: 53, stores_leading_bit: false };
        let mut random = fastrand::Rng::with_seed(1);
        let values = (0..500).flat_map(|_| [f64::from_bits(random.u64(..)), random.f64() * 1000.0]);
        for value in values.chain([0.0, -0.0, 5e-324, 1e22, 0.0001]).filter(|value| !value.is_nan()) {
            let bits = Number::from(value.to_bits());
            assert_eq!(double.spell(&bits).parse::<f64>().unwrap().to_bits(), value.to_bits());
            assert_eq!(double.parse(&format!("{value:?}")), Some(bits));
        }
    }
}
