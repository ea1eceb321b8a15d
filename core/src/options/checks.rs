//! The kinds of failure, and sets of them.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, Display, EnumString, EnumIter,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum CheckKind {
    Assertion,
    SignedOverflow,
    DivisionByZero,
    Shift,
    Poison,
    InvalidAccess,
    InvalidFree,
    Overlap,
    FloatConversion,
    Unreachable,
    MemoryLeak,
    UnsignedOverflow,
    Abort,
    StackOverflow,
    ArgumentType,
    Undefined,
    Mismatch,
    Uninitialised,
    PointerArithmetic,
    Alignment,
    Conversion,
    Nan,
    FloatOverflow,
    FloatDivisionByZero,
    NoBody,
    Invariant,
    Contract,
    Deadlock,
    ThreadMisuse,
    DataRace,
}

impl CheckKind {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    /// How a sentence about a failure of this check begins.
    pub fn title(self) -> &'static str {
        match self {
            Self::Assertion => "Failed assertion",
            Self::SignedOverflow => "Signed overflow",
            Self::DivisionByZero => "Division by zero",
            Self::Shift => "Shift out of range",
            Self::Poison => "Poison value",
            Self::InvalidAccess => "Invalid memory access",
            Self::InvalidFree => "Invalid free",
            Self::Overlap => "Overlapping copy",
            Self::FloatConversion => "Float out of the integer's range",
            Self::Unreachable => "Unreachable code reached",
            Self::MemoryLeak => "Memory leak",
            Self::UnsignedOverflow => "Unsigned overflow",
            Self::Abort => "Call of abort",
            Self::StackOverflow => "Stack overflow",
            Self::ArgumentType => "Argument of the wrong type",
            Self::Undefined => "Undefined behaviour",
            Self::Mismatch => "Mismatch",
            Self::Uninitialised => "Uninitialised value",
            Self::PointerArithmetic => "Invalid pointer arithmetic",
            Self::Alignment => "Misaligned access",
            Self::Conversion => "Conversion changes the value",
            Self::Nan => "Not a number",
            Self::FloatOverflow => "Float overflow",
            Self::FloatDivisionByZero => "Float division by zero",
            Self::NoBody => "Call of a function with no body",
            Self::Invariant => "Broken invariant",
            Self::Contract => "Broken contract",
            Self::Deadlock => "Deadlock",
            Self::ThreadMisuse => "Misuse of a thread or lock",
            Self::DataRace => "Data race",
        }
    }
}

/// A set of checks. As text it is a list such as `default,memory-leak,-shift`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checks(u32);

impl Checks {
    pub fn contains(self, kind: CheckKind) -> bool {
        self.0 >> kind as u32 & 1 == 1
    }

    pub fn with(self, kind: CheckKind, on: bool) -> Self {
        Self(self.0 & !(1 << kind as u32) | u32::from(on) << kind as u32)
    }

    pub fn iter(self) -> impl Iterator<Item = CheckKind> {
        CheckKind::all().filter(move |&kind| self.contains(kind))
    }

    /// What `all` names. It is no promise of every check there is.
    fn extended() -> Self {
        Self::default().with(CheckKind::MemoryLeak, true).with(CheckKind::UnsignedOverflow, true)
    }
}

impl Default for Checks {
    fn default() -> Self {
        use CheckKind::*;
        let usual = [
            Assertion,
            SignedOverflow,
            DivisionByZero,
            Shift,
            Poison,
            InvalidAccess,
            InvalidFree,
            Overlap,
            FloatConversion,
            Unreachable,
            Abort,
            StackOverflow,
            ArgumentType,
            Undefined,
            Mismatch,
            Invariant,
            Contract,
            Deadlock,
            ThreadMisuse,
        ];
        usual.into_iter().fold(Self(0), |checks, kind| checks.with(kind, true))
    }
}

impl FromStr for Checks {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        // A list that opens by taking something away starts from the default.
        let start = if list.trim_start().starts_with('-') { Self::default() } else { Self(0) };
        list.split(',').map(str::trim).try_fold(start, |checks, item| {
            let name = item.strip_prefix('-').unwrap_or(item);
            let named = match name {
                "default" => Self::default(),
                "all" => Self::extended(),
                "strict" => CheckKind::all().fold(Self(0), |checks, kind| checks.with(kind, true)),
                "none" => Self(0),
                _ => name.parse().map(|kind| Self(0).with(kind, true)).map_err(|_| {
                    let known: Vec<String> = CheckKind::all().map(|kind| kind.to_string()).collect();
                    format!("there is no check `{name}`; the checks are {}", known.join(", "))
                })?,
            };
            Ok(Self(if name == item { checks.0 | named.0 } else { checks.0 & !named.0 }))
        })
    }
}

impl fmt::Display for Checks {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self(0) => f.write_str("none"),
            checks if checks == Self::default() => f.write_str("default"),
            checks => f.write_str(&checks.iter().map(|kind| kind.to_string()).collect::<Vec<_>>().join(",")),
        }
    }
}
