//! Circuits for arithmetic, comparisons and shifts. Bits are listed from the lowest up.

use super::gates::{Gates, Signal};
use crate::host::{Host, Interrupt};
use crate::ilr::Word;
use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

pub(super) type Bits = Vec<Signal>;

pub(super) fn constant(word: &Word) -> Bits {
    (0..word.width()).map(|index| Signal::constant(word.bit(index))).collect()
}

pub(super) fn word(bits: &[Signal], holds: impl Fn(Signal) -> bool) -> Word {
    let byte = |bits: &[Signal]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(holds(bit)));
    Word::new(bits.len() as u32, BigUint::from_bytes_le(&bits.chunks(8).map(byte).collect::<Vec<_>>()))
}

fn is_constant(bits: &[Signal]) -> bool {
    bits.iter().all(|bit| bit.is_constant())
}

pub(super) fn sign(bits: &[Signal]) -> Signal {
    bits[bits.len() - 1]
}

pub(super) fn resized(bits: &[Signal], width: usize, fill: Signal) -> Bits {
    bits.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

pub(super) fn inverted(bits: &[Signal]) -> Bits {
    bits.iter().map(|&bit| !bit).collect()
}

/// How many bits there are below the leading zeros.
fn unsigned_width(bits: &[Signal]) -> usize {
    bits.iter().rposition(|&bit| bit != Signal::FALSE).map_or(0, |top| top + 1)
}

/// How many bits there are without the copies of the sign.
fn signed_width(bits: &[Signal]) -> usize {
    bits.iter().rposition(|&bit| bit != sign(bits)).map_or(1, |top| top + 2)
}

impl Gates {
    pub fn bitwise(&mut self, a: &[Signal], b: &[Signal], gate: fn(&mut Self, Signal, Signal) -> Signal) -> Bits {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    pub fn choose(&mut self, condition: Signal, then: &[Signal], otherwise: &[Signal]) -> Bits {
        then.iter().zip(otherwise).map(|(&then, &otherwise)| self.select(condition, then, otherwise)).collect()
    }

    /// From the top down, so that comparisons of one word with nearby constants share most of their gates.
    pub fn equal(&mut self, a: &[Signal], b: &[Signal]) -> Signal {
        if a.iter().zip(b).any(|(&a, &b)| a == !b) {
            return Signal::FALSE;
        }
        a.iter().zip(b).rev().fold(Signal::TRUE, |equal, (&a, &b)| {
            let differ = self.xor(a, b);
            self.and(equal, !differ)
        })
    }

    /// The borrow of `a - b`, so it shares its gates with that difference.
    pub fn less(&mut self, a: &[Signal], b: &[Signal]) -> Signal {
        a.iter().zip(b).fold(Signal::FALSE, |borrow, (&a, &b)| self.majority(!a, b, borrow))
    }

    pub fn signed_less(&mut self, a: &[Signal], b: &[Signal]) -> Signal {
        let top = signed_width(a).max(signed_width(b)) - 1;
        let borrow = self.less(&a[..top], &b[..top]);
        self.majority(a[top], !b[top], borrow)
    }

    /// Adds or subtracts in place, and returns the carry.
    fn accumulate(&mut self, sum: &mut [Signal], addend: &[Signal], subtract: bool) -> Signal {
        let mut carry = Signal::constant(subtract);
        for (bit, addend) in sum.iter_mut().zip(addend) {
            let addend = addend.negate_if(subtract);
            let half = self.xor(*bit, addend);
            (*bit, carry) = (self.xor(half, carry), self.majority(*bit, addend, carry));
        }
        carry
    }

    pub fn add(&mut self, a: &[Signal], b: &[Signal], subtract: bool) -> Bits {
        let mut sum = a.to_vec();
        self.accumulate(&mut sum, b, subtract);
        sum
    }

    pub fn signed_add_overflows(&mut self, a: &[Signal], b: &[Signal], subtract: bool) -> Signal {
        if signed_width(a).max(signed_width(b)) < a.len() {
            return Signal::FALSE;
        }
        let (sum, a, b) = (sign(&self.add(a, b, subtract)), sign(a), sign(b).negate_if(subtract));
        let (negative, positive) = (self.and(a, b), self.and(!a, !b));
        self.select(sum, positive, negative)
    }

    fn negate_when(&mut self, condition: Signal, bits: &[Signal]) -> Bits {
        let mut any_below = Signal::FALSE;
        let negate = |&bit| {
            let flip = self.and(condition, any_below);
            any_below = self.or(any_below, bit);
            self.xor(bit, flip)
        };
        bits.iter().map(negate).collect()
    }

    pub fn multiply(&mut self, a: &[Signal], b: &[Signal], host: &dyn Host) -> Result<Bits, Interrupt> {
        // The order depends on the low bits, so a product shares gates with its mirror image and with a wider copy.
        let (rows, row) = if (!is_constant(a), a) <= (!is_constant(b), b) { (a, b) } else { (b, a) };
        self.multiply_in_order(rows, row, host)
    }

    /// Adds up a shifted copy of `row` for each digit of `rows`.
    pub fn multiply_in_order(&mut self, rows: &[Signal], row: &[Signal], host: &dyn Host) -> Result<Bits, Interrupt> {
        let mut product = vec![Signal::FALSE; row.len()];
        for (place, digit, subtract) in digits(rows) {
            self.poll(host)?;
            let partial: Bits = row[..row.len() - place].iter().map(|&bit| self.and(digit, bit)).collect();
            self.accumulate(&mut product[place..], &partial, subtract);
        }
        Ok(product)
    }

    /// Either the leading bits of the factors are too high together, or a product with one more bit tells.
    pub fn multiply_overflows(
        &mut self,
        a: &[Signal],
        b: &[Signal],
        signed: bool,
        host: &dyn Host,
    ) -> Result<Signal, Interrupt> {
        let width = a.len();
        let needed = if signed { signed_width } else { unsigned_width };
        if needed(a) + needed(b) <= width {
            return Ok(Signal::FALSE);
        }
        if let Some((factor, other)) = [(a, b), (b, a)].into_iter().find(|(factor, _)| is_constant(factor)) {
            return Ok(self.scaling_overflows(other, &word(factor, |bit| bit == Signal::TRUE), signed));
        }
        let (a, b) = (a.min(b), a.max(b));
        let [fill_a, fill_b] = [a, b].map(|bits| if signed { sign(bits) } else { Signal::FALSE });
        let digits = width - usize::from(signed);
        let (mut high, mut too_high) = (Signal::FALSE, Signal::FALSE);
        for place in 1..digits {
            let (from_a, from_b) = (self.xor(a[digits - place], fill_a), self.xor(b[place], fill_b));
            high = self.or(high, from_a);
            let both = self.and(high, from_b);
            too_high = self.or(too_high, both);
        }
        let product = self.multiply(&resized(a, width + 1, fill_a), &resized(b, width + 1, fill_b), host)?;
        let spills = if signed { self.xor(product[width], product[width - 1]) } else { product[width] };
        Ok(self.or(too_high, spills))
    }

    /// A product with a constant overflows when the other factor lies outside an interval.
    fn scaling_overflows(&mut self, bits: &[Signal], factor: &Word, signed: bool) -> Signal {
        let width = factor.width();
        if factor.is_zero() {
            return Signal::FALSE;
        }
        if !signed {
            return self.less(&constant(&Word::new(width, Word::ones(width).unsigned() / factor.unsigned())), bits);
        }
        let (least, most, factor) =
            (Word::signed_min(width).signed(), Word::signed_max(width).signed(), factor.signed());
        let (low, high) = if factor.is_negative() { (&most, &least) } else { (&least, &most) };
        let bound = |limit: &BigInt| constant(&Word::from_signed(width, (limit / &factor).min(most.clone())));
        let (below, above) = (self.signed_less(bits, &bound(low)), self.signed_less(&bound(high), bits));
        self.or(below, above)
    }

    /// Quotient and remainder by long division, each step only as wide as the remainder can be.
    pub fn divide(&mut self, a: &[Signal], b: &[Signal], host: &dyn Host) -> Result<[Bits; 2], Interrupt> {
        let (width, divisor_width) = (a.len(), unsigned_width(b));
        let mut any_from = vec![Signal::FALSE; width + 1];
        for place in (0..width).rev() {
            any_from[place] = self.or(any_from[place + 1], b[place]);
        }
        let mut quotient = vec![!any_from[0]; width];
        let mut remainder = Bits::new();
        for place in (0..unsigned_width(a)).rev() {
            self.poll(host)?;
            remainder.insert(0, a[place]);
            let mut difference = remainder.clone();
            let no_borrow = self.accumulate(&mut difference, b, true);
            quotient[place] = self.and(no_borrow, !any_from[remainder.len()]);
            remainder.truncate(divisor_width);
            remainder = self.choose(quotient[place], &difference, &remainder);
        }
        remainder.resize(width, Signal::FALSE);
        // Only a division by zero leaves a remainder that is wider than the divisor.
        for place in divisor_width..width {
            remainder[place] = self.and(!any_from[0], a[place]);
        }
        Ok([quotient, remainder])
    }

    pub fn signed_divide(&mut self, a: &[Signal], b: &[Signal], host: &dyn Host) -> Result<[Bits; 2], Interrupt> {
        let [dividend, divisor] = [a, b].map(|bits| {
            let magnitude = self.negate_when(sign(bits), &bits[..signed_width(bits)]);
            resized(&magnitude, bits.len(), Signal::FALSE)
        });
        let [quotient, remainder] = self.divide(&dividend, &divisor, host)?;
        let signs_differ = self.xor(sign(a), sign(b));
        Ok([self.negate_when(signs_differ, &quotient), self.negate_when(sign(a), &remainder)])
    }

    pub fn shift_right(&mut self, bits: &[Signal], distance: &[Signal], fill: Signal) -> Bits {
        let stages = bits.len().next_power_of_two().ilog2() as usize;
        let mut bits = bits.to_vec();
        for (stage, &moves) in distance[..stages].iter().enumerate().filter(|&(_, &moves)| moves != Signal::FALSE) {
            bits = self.choose(moves, &resized(&bits[1 << stage..], bits.len(), fill), &bits);
        }
        let too_far = self.any(&distance[stages..]);
        self.choose(too_far, &vec![fill; bits.len()], &bits)
    }

    pub fn shift_left(&mut self, bits: &[Signal], distance: &[Signal]) -> Bits {
        let mirrored: Bits = bits.iter().rev().copied().collect();
        self.shift_right(&mirrored, distance, Signal::FALSE).into_iter().rev().collect()
    }
}

/// A factor as few digits as possible: each with its place, and whether it counts negatively.
fn digits(factor: &[Signal]) -> Vec<(usize, Signal, bool)> {
    if !is_constant(factor) {
        let top = signed_width(factor) - 1;
        let places = (0..=top).filter(|&place| factor[place] != Signal::FALSE);
        return places.map(|place| (place, factor[place], place == top)).collect();
    }
    // A run of ones is its end less its start.
    let one = |place: usize| factor.get(place) == Some(&Signal::TRUE);
    let (mut digits, mut carry) = (Vec::new(), false);
    for place in 0..factor.len() {
        if one(place) != carry {
            carry = one(place + 1) && (carry || one(place + 2));
            digits.push((place, Signal::TRUE, carry));
        }
    }
    digits
}
