//! Integer and float literals as bit patterns.

use crate::ir::FloatKind;
use num_bigint::{BigInt, BigUint, Sign};

/// The literal in two's complement, if it fits the width as a signed or an unsigned number.
pub(super) fn integer_bits(text: &str, width: u32) -> Option<BigUint> {
    if width <= 64
        && let Ok(value) = text.parse::<i128>()
    {
        let modulus = 1i128 << width;
        return (-modulus / 2..modulus).contains(&value).then(|| ((value & (modulus - 1)) as u64).into());
    }
    // Converting takes quadratic time, and so many digits cannot fit.
    if text.len() > width as usize + 64 {
        return None;
    }
    let value: BigInt = match text.split_once("0x") {
        Some((signedness, digits)) => {
            let value = BigInt::parse_bytes(digits.as_bytes(), 16)?;
            // LLVM takes the highest set bit of an `s0x` literal for its sign.
            if signedness == "s" && value.bits() > 0 { &value - (BigInt::from(1) << value.bits()) } else { value }
        }
        None => text.parse().ok()?,
    };
    let modulus = BigInt::from(1) << width;
    if value >= modulus || &value * 2 < -&modulus {
        return None;
    }
    if value.sign() == Sign::Minus { value + modulus } else { value }.to_biguint()
}

/// The error completes a sentence about the literal.
pub(super) fn float_bits(text: &str, kind: FloatKind) -> Result<u128, String> {
    let wrong_form = || format!("is not a literal of the type `{kind}`");
    if let Some(digits) = text.strip_prefix("f0x") {
        let fits = |bits: &u128| bits.unbounded_shr(kind.width()) == 0;
        return u128::from_str_radix(digits, 16).ok().filter(fits).ok_or_else(wrong_form);
    }
    let Some(digits) = text.strip_prefix("0x").filter(|it| !it.contains('.')) else {
        return from_value(text, kind).ok_or_else(|| format!("is no value that a `{kind}` can have"));
    };
    let (written_kind, exact_length) = match digits.as_bytes()[0] {
        b'H' => (FloatKind::Half, None),
        b'R' => (FloatKind::BFloat, None),
        b'K' => (FloatKind::X86Fp80, Some(20)),
        b'L' => (FloatKind::Fp128, Some(32)),
        b'M' => (FloatKind::PpcFp128, Some(32)),
        _ => return from_double(u64::from_str_radix(digits, 16).map_err(|_| wrong_form())?, kind),
    };
    let digits = &digits[1..];
    let bits = u128::from_str_radix(digits, 16).map_err(|_| wrong_form())?;
    let fits = exact_length.map_or(bits <= 0xffff, |length| digits.len() == length);
    if written_kind != kind || !fits {
        return Err(wrong_form());
    }
    // The 128-bit forms are written with their low half first.
    Ok(if kind.width() == 128 { bits.rotate_left(64) } else { bits })
}

/// A number, rounded to the nearest even as from LLVM 23 on, an infinity or a NaN.
fn from_value(text: &str, kind: FloatKind) -> Option<u128> {
    let (exponent_bits, fraction_bits) = match kind {
        FloatKind::Half => (5, 10),
        FloatKind::BFloat => (8, 7),
        FloatKind::Float => (8, 23),
        FloatKind::Double | FloatKind::PpcFp128 => (11, 52),
        FloatKind::X86Fp80 => (15, 63),
        FloatKind::Fp128 => (15, 112),
    };
    let (magnitude, top, quiet) =
        (text.trim_start_matches(['+', '-']), (1u128 << exponent_bits) - 1, 1 << (fraction_bits - 1));
    let (exponent, fraction) = match magnitude.trim_end_matches(')').split_once("(0x") {
        _ if magnitude == "inf" => (top, 0),
        _ if magnitude == "qnan" => (top, quiet),
        Some((name, payload)) => {
            let payload =
                u128::from_str_radix(payload, 16).ok().filter(|&it| it < quiet && (it > 0 || name == "nan"))?;
            (top, if name == "nan" { quiet | payload } else { payload })
        }
        None => {
            let (bits, is_exact) = round(magnitude, exponent_bits, fraction_bits)?;
            // The rest would go into the second of its two doubles.
            (is_exact || kind != FloatKind::PpcFp128).then_some((bits >> fraction_bits, bits & (2 * quiet - 1)))?
        }
    };
    let head = u128::from(text.starts_with('-')) << exponent_bits | exponent;
    // This format alone stores the bit before the point.
    let head = if kind == FloatKind::X86Fp80 { head << 1 | u128::from(exponent > 0) } else { head };
    Some(head << fraction_bits | fraction)
}

/// The bits of a decimal or hexadecimal number with no sign, and whether they are exact. `None` if it is out of range.
fn round(text: &str, exponent_bits: u32, fraction_bits: u32) -> Option<(u128, bool)> {
    let (text, radix, base, marks) =
        text.strip_prefix("0x").map_or((text, 10, 10u8, ['e', 'E']), |it| (it, 16, 2, ['p', 'P']));
    let (digits, power) = text.split_once(marks).unwrap_or((text, "0"));
    let places = digits.split_once('.')?.1.len() as i64 * if radix == 16 { 4 } else { 1 };
    let power =
        Some(i64::from(power.parse::<i32>().ok()?) - places).filter(|it| it.abs() < 1 << 15 && text.len() < 1 << 15)?;
    let scale = |power: i64| BigUint::from(base).pow(power.max(0) as u32);
    let (over, under) =
        (BigUint::parse_bytes(digits.replace('.', "").as_bytes(), radix)? * scale(power), scale(-power));
    if over == BigUint::ZERO {
        return Some((0, true));
    }
    let scaled = |shift: i64| (&over << shift.max(0), &under << (-shift).max(0));
    let (estimate, least) = (over.bits() as i64 - under.bits() as i64, 2 - (1 << (exponent_bits - 1)));
    let (above, below) = scaled(-estimate);
    let exponent = (estimate - i64::from(above < below)).max(least);
    let (above, below) = scaled(i64::from(fraction_bits) - exponent);
    let (whole, twice_the_rest) = (u128::try_from(&above / &below).ok()?, (above % &below) << 1);
    let up = twice_the_rest > below || twice_the_rest == below && whole % 2 == 1;
    // The bit before the point adds the last 1 to the exponent.
    let biased = u128::try_from(exponent - least).ok().filter(|it| it >> exponent_bits == 0)?;
    let bits = (biased << fraction_bits) + whole + u128::from(up);
    (bits > 0 && bits >> fraction_bits < (1 << exponent_bits) - 1).then_some((bits, twice_the_rest == BigUint::ZERO))
}

/// Narrow floats are written as the `double` with the same value.
fn from_double(bits: u64, kind: FloatKind) -> Result<u128, String> {
    let narrowed = match kind {
        FloatKind::Double => Some(bits),
        FloatKind::Float => narrow(bits, 8, 23),
        FloatKind::Half => narrow(bits, 5, 10),
        FloatKind::BFloat => narrow(bits, 8, 7),
        _ => return Err(format!("is not a literal of the type `{kind}`, which is written with 0xK, 0xL or 0xM")),
    };
    narrowed.map(u128::from).ok_or_else(|| match kind {
        FloatKind::Float => {
            let nearest = f64::from(f64::from_bits(bits) as f32).to_bits();
            format!("is not exactly a `float`; the nearest one is written 0x{nearest:016X}")
        }
        _ => format!("is not exactly a `{kind}`"),
    })
}

/// Converts a double to a smaller format if no bit is lost, a NaN's payload included.
fn narrow(double: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let sign = double >> 63 << (exponent_bits + fraction_bits);
    let exponent = (double >> 52 & 0x7ff) as i64 - 1023;
    let fraction = double & ((1 << 52) - 1);
    let bias = (1i64 << (exponent_bits - 1)) - 1;
    let (biased, significand, extra_shift) = match exponent {
        -1023 if fraction == 0 => return Some(sign),
        1024 => (2 * bias + 1, fraction, 0),
        _ if exponent > bias => return None,
        _ if exponent > -bias => (exponent + bias, fraction, 0),
        _ => (0, fraction | 1 << 52, (1 - bias - exponent) as u32),
    };
    let shift = 52 - fraction_bits + extra_shift;
    (significand.trailing_zeros() >= shift).then(|| sign | (biased as u64) << fraction_bits | significand >> shift)
}
