//! A hash for where it stands for the value, or decides an order. It has 64 bits and is the same on every machine. That
//! of the hash maps has 32 in a browser.

use std::hash::{Hash, Hasher};

pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    let mut mixer = Mixer(0);
    value.hash(&mut mixer);
    mixer.finish()
}

struct Mixer(u64);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0
    }

    /// The constants are SplitMix64's.
    fn write_u64(&mut self, word: u64) {
        let mixed = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = mixed ^ mixed >> 31;
    }

    /// Lengths and the variants of an enum come this way.
    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_width_of_a_length_does_not_show() {
        assert_eq!(fingerprint(vec![7u64, 9]), fingerprint((2u32, 7u64, 9u64)));
        assert_ne!(fingerprint(vec![7u64, 9]), fingerprint(vec![9u64, 7]));
    }
}
