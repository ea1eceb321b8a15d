//! The data layout string: byte order, and the sizes and alignments of scalars.

use std::collections::BTreeMap;

/// The size of a type, and its alignment in bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub bits: u64,
    pub alignment: u64,
}

impl Extent {
    pub fn store_size(self) -> u64 {
        self.bits.div_ceil(8)
    }

    pub fn allocation_size(self) -> u64 {
        self.store_size().next_multiple_of(self.alignment)
    }
}

#[derive(Clone, Debug)]
pub(super) struct DataLayout {
    /// As it was written.
    pub text: String,
    pub big_endian: bool,
    pub aggregate_alignment: u64,
    /// By address space.
    pointers: BTreeMap<u64, Extent>,
    /// Alignments in bytes, by width in bits.
    integers: BTreeMap<u64, u64>,
    floats: BTreeMap<u64, u64>,
    vectors: BTreeMap<u64, u64>,
}

impl Default for DataLayout {
    /// The defaults of LLVM's language reference, in which `i64` is aligned to only four bytes.
    fn default() -> Self {
        Self {
            text: String::new(),
            big_endian: false,
            aggregate_alignment: 1,
            pointers: [(0, Extent { bits: 64, alignment: 8 })].into(),
            integers: [(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
        }
    }
}

impl DataLayout {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut layout = Self { text: text.into(), ..Self::default() };
        for part in text.split_terminator('-') {
            layout.apply(part).map_err(|reason| format!("`{part}` in the data layout {reason}"))?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Result<(), &'static str> {
        const MALFORMED: &str = "is malformed";
        let mut characters = part.chars();
        let letter = characters.next().ok_or(MALFORMED)?;
        let fields: Vec<&str> = characters.as_str().split(':').collect();
        let number = |text: &str| text.parse::<u64>().ok().filter(|&number| number < 1 << 24).ok_or(MALFORMED);
        let field = |index: usize| number(fields.get(index).ok_or(MALFORMED)?);
        let alignment = |index: usize| match field(index)? {
            bits if bits >= 8 && bits.is_power_of_two() => Ok(bits / 8),
            _ => Err("has an alignment that is not a power of two of bytes"),
        };
        match letter {
            'e' | 'E' if part.len() == 1 => self.big_endian = letter == 'E',
            'i' => _ = self.integers.insert(field(0)?, alignment(1)?),
            'f' => _ = self.floats.insert(field(0)?, alignment(1)?),
            'v' => _ = self.vectors.insert(field(0)?, alignment(1)?),
            'a' => self.aggregate_alignment = if field(1)? == 0 { 1 } else { alignment(1)? },
            'p' => {
                let space = fields[0].trim_start_matches(char::is_alphabetic);
                let space = if space.is_empty() { 0 } else { number(space)? };
                let bits = field(1)?;
                if space == 0 && ![16, 32, 64].contains(&bits) {
                    return Err("is not supported: pointers must have 16, 32 or 64 bits");
                }
                if space == 0 && fields.len() > 4 && field(4)? != bits {
                    return Err("is not supported: indices must be as wide as pointers");
                }
                self.pointers.insert(space, Extent { bits, alignment: alignment(2)? });
            }
            // Mangling, native widths, the stack, function pointers and default address spaces change no size.
            'm' | 'n' | 's' | 'S' | 'F' | 'P' | 'A' | 'G' => {}
            _ => return Err(MALFORMED),
        }
        Ok(())
    }

    pub fn pointer(&self, address_space: u64) -> Extent {
        *self.pointers.get(&address_space).unwrap_or_else(|| &self.pointers[&0])
    }

    /// A width that is not listed is aligned like the next wider one, or else like the widest.
    pub fn integer(&self, width: u32) -> Extent {
        let bits = u64::from(width);
        let listed = self.integers.range(bits..).next().or(self.integers.last_key_value());
        Extent { bits, alignment: listed.map_or(1, |(_, &alignment)| alignment) }
    }

    pub fn float(&self, width: u32) -> Extent {
        listed_or_natural(&self.floats, width.into())
    }

    pub fn vector(&self, bits: u64) -> Extent {
        listed_or_natural(&self.vectors, bits)
    }
}

fn listed_or_natural(alignments: &BTreeMap<u64, u64>, bits: u64) -> Extent {
    Extent { bits, alignment: alignments.get(&bits).copied().unwrap_or(bits.div_ceil(8).next_power_of_two()) }
}
