//! Integers of any size, so that each operation can be worked out exactly and then compared with what fits.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};
use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Small(i128),
    /// Only for what `Small` cannot hold.
    Big(Rc<BigInt>),
}

impl Number {
    pub const ZERO: Self = Self::Small(0);
    pub const ONE: Self = Self::Small(1);
    pub const MINUS_ONE: Self = Self::Small(-1);

    pub fn big(&self) -> BigInt {
        match self {
            Self::Small(small) => (*small).into(),
            Self::Big(big) => (**big).clone(),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Small(0))
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Self::Small(small) => *small < 0,
            Self::Big(big) => big.is_negative(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { &Self::ZERO - self } else { self.clone() }
    }

    /// The lowest 64 bits in two's complement.
    pub fn low(&self) -> u64 {
        match self {
            Self::Small(small) => *small as u64,
            Self::Big(_) => self.wrap(64).low(),
        }
    }

    /// Of a number that is not negative.
    pub fn at_most(&self, limit: u64) -> u64 {
        self.min(&limit.into()).low()
    }

    pub fn bit(&self, position: u32) -> bool {
        (self >> position).low() & 1 == 1
    }

    /// The lowest `width` bits, read as unsigned.
    pub fn wrap(&self, width: u32) -> Self {
        match self {
            Self::Small(small) if width < 127 => Self::Small(small & ((1 << width) - 1)),
            _ => self & &Self::largest(width, false),
        }
    }

    /// The lowest `width` bits, read as signed or unsigned.
    pub fn read(&self, width: u32, signed: bool) -> Self {
        match self {
            _ if !signed => self.wrap(width),
            Self::Small(small) if width <= 128 => Self::Small(small << (128 - width) >> (128 - width)),
            _ if self.bit(width - 1) => &self.wrap(width) - &(&Self::ONE << width),
            _ => self.wrap(width),
        }
    }

    pub fn fits(&self, width: u32, signed: bool) -> bool {
        self.read(width, signed) == *self
    }

    pub fn largest(width: u32, signed: bool) -> Self {
        &(&Self::ONE << (width - u32::from(signed))) - &Self::ONE
    }

    pub fn smallest(width: u32, signed: bool) -> Self {
        if signed { &Self::MINUS_ONE << (width - 1) } else { Self::ZERO }
    }

    pub fn saturate(self, width: u32, signed: bool) -> Self {
        self.clamp(Self::smallest(width, signed), Self::largest(width, signed))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $checked:expr;)*) => {$(
        impl std::ops::$name for &Number {
            type Output = Number;

            #[inline]
            fn $method(self, other: Self) -> Number {
                if let (Number::Small(left), Number::Small(right)) = (self, other)
                    && let Some(result) = $checked(*left, *right)
                {
                    return Number::Small(result);
                }
                self.big().$method(other.big()).into()
            }
        }
    )*};
}

operators! {
    Add add i128::checked_add;
    Sub sub i128::checked_sub;
    Mul mul i128::checked_mul;
    Div div i128::checked_div;
    Rem rem i128::checked_rem;
    BitAnd bitand |left, right| Some(left & right);
    BitOr bitor |left, right| Some(left | right);
    BitXor bitxor |left, right| Some(left ^ right);
}

impl std::ops::Shl<u32> for &Number {
    type Output = Number;

    fn shl(self, distance: u32) -> Number {
        match *self {
            Number::Small(small) if distance < 128 && small << distance >> distance == small => {
                Number::Small(small << distance)
            }
            _ => (self.big() << distance).into(),
        }
    }
}

/// Rounds down.
impl std::ops::Shr<u32> for &Number {
    type Output = Number;

    fn shr(self, distance: u32) -> Number {
        match self {
            Number::Small(small) => Number::Small(small >> distance.min(127)),
            Number::Big(big) => (&**big >> distance).into(),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(left), Self::Small(right)) => left.cmp(right),
            _ => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<BigInt> for Number {
    fn from(big: BigInt) -> Self {
        big.to_i128().map_or_else(|| Self::Big(Rc::new(big)), Self::Small)
    }
}

impl From<&BigUint> for Number {
    fn from(big: &BigUint) -> Self {
        big.to_i128().map_or_else(|| Self::Big(Rc::new(big.clone().into())), Self::Small)
    }
}

impl From<u64> for Number {
    fn from(small: u64) -> Self {
        Self::Small(small.into())
    }
}

impl From<bool> for Number {
    fn from(truth: bool) -> Self {
        Self::Small(truth.into())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Small(small) => small.fmt(f),
            Self::Big(big) => big.fmt(f),
        }
    }
}
