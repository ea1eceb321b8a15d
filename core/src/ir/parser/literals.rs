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
    let Some(digits) = text.strip_prefix("0x") else {
        return from_double(text.parse::<f64>().map_err(|_| wrong_form())?.to_bits(), kind);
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
