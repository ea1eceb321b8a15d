//! Bit patterns as integer and float literals.

use crate::ir::{FloatKind, Type};
use num_bigint::BigUint;

pub(super) fn literal(ty: &Type, bits: &BigUint) -> String {
    match *ty {
        Type::Int(1) => bits.bit(0).to_string(),
        Type::Int(width) if bits.bit(u64::from(width) - 1) => format!("-{}", (BigUint::from(1u8) << width) - bits),
        Type::Float(kind) => {
            let mut words = bits.iter_u64_digits();
            float(kind, words.next().unwrap_or(0), words.next().unwrap_or(0))
        }
        _ => bits.to_string(),
    }
}

/// Always in hexadecimal, which is exact.
fn float(kind: FloatKind, low: u64, high: u64) -> String {
    match kind {
        FloatKind::Half => format!("0xH{low:04X}"),
        FloatKind::BFloat => format!("0xR{low:04X}"),
        FloatKind::Float => format!("0x{:016X}", widen(low as u32)),
        FloatKind::Double => format!("0x{low:016X}"),
        FloatKind::X86Fp80 => format!("0xK{high:04X}{low:016X}"),
        FloatKind::Fp128 => format!("0xL{low:016X}{high:016X}"),
        FloatKind::PpcFp128 => format!("0xM{low:016X}{high:016X}"),
    }
}

/// A `float` is written as the `double` with the same value. Converting a NaN could change its payload.
fn widen(single: u32) -> u64 {
    match f32::from_bits(single) {
        value if value.is_nan() => u64::from(single >> 31) << 63 | 0x7ff << 52 | u64::from(single & 0x7f_ffff) << 29,
        value => f64::from(value).to_bits(),
    }
}
