//! How much the live locals may take.

use std::fmt;
use std::str::FromStr;

const UNITS: [(&str, u64); 4] = [("G", 1 << 30), ("M", 1 << 20), ("K", 1 << 10), ("", 1)];

/// In bytes. As text it may end in `K`, `M` or `G`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackSize(pub u64);

impl Default for StackSize {
    /// Linux's usual limit.
    fn default() -> Self {
        Self(8 << 20)
    }
}

impl FromStr for StackSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let upper = text.trim().to_ascii_uppercase();
        let size = upper.strip_suffix("IB").or(upper.strip_suffix('B')).unwrap_or(&upper);
        let bytes =
            |(unit, factor): (&str, u64)| size.strip_suffix(unit)?.trim().parse::<u64>().ok()?.checked_mul(factor);
        UNITS.into_iter().find_map(bytes).map(Self).ok_or_else(|| format!("`{text}` is not a size such as 64K or 8M"))
    }
}

impl fmt::Display for StackSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (unit, factor) = UNITS.into_iter().find(|it| self.0.is_multiple_of(it.1)).expect("1 divides it");
        write!(f, "{}{unit}", self.0 / factor)
    }
}

#[test]
fn sizes_are_read_in_any_unit_and_written_in_the_largest() {
    let written = ["8M", "8 MB", "8mib", "8192k", "8388608"].map(|text| text.parse::<StackSize>().unwrap().to_string());
    assert_eq!(written, ["8M"; 5]);
    assert_eq!(StackSize(1025).to_string(), "1025");
    assert!(["", "M", "-1", "1.5M", "99999999999G"].iter().all(|text| text.parse::<StackSize>().is_err()));
}
