//! The value of a bit-vector of any width.

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{One, ToPrimitive, Zero};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    width: u32,
    value: BigUint,
}

/// The lowest `width` bits, for widths from 1 to 64.
pub(super) fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

impl Word {
    /// Keeps the low bits.
    pub fn new(width: u32, value: BigUint) -> Self {
        if value.bits() <= u64::from(width) {
            return Self { width, value };
        }
        Self { width, value: value & Self::ones(width).value }
    }

    pub fn from_u64(width: u32, value: u64) -> Self {
        Self { width, value: (value & mask(width.min(64))).into() }
    }

    pub fn from_signed(width: u32, value: impl Into<BigInt>) -> Self {
        let (sign, magnitude) = value.into().into_parts();
        let word = Self::new(width, magnitude);
        if sign == Sign::Minus { Self::new(width, Self::ones(width).value - word.value + 1u32) } else { word }
    }

    pub fn from_bool(value: bool) -> Self {
        Self::from_u64(1, value.into())
    }

    pub fn ones(width: u32) -> Self {
        if width <= 64 {
            Self::from_u64(width, u64::MAX)
        } else {
            Self { width, value: (BigUint::one() << width) - 1u32 }
        }
    }

    pub fn signed_min(width: u32) -> Self {
        Self { width, value: BigUint::one() << (width - 1) }
    }

    pub fn signed_max(width: u32) -> Self {
        Self { width, value: Self::signed_min(width).value - 1u32 }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn unsigned(&self) -> &BigUint {
        &self.value
    }

    pub fn signed(&self) -> BigInt {
        let unsigned = BigInt::from(self.value.clone());
        if self.is_negative() { unsigned - (BigInt::one() << self.width) } else { unsigned }
    }

    pub fn to_u64(&self) -> Option<u64> {
        self.value.to_u64()
    }

    pub fn bit(&self, index: u32) -> bool {
        self.value.bit(index.into())
    }

    pub fn is_zero(&self) -> bool {
        self.value.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.bit(self.width - 1)
    }
}
