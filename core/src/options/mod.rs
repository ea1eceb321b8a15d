//! The options of a check, and the types of their values.

mod checks;
mod controls;
mod stack_size;
mod table;
mod tactics;
mod target;

pub use checks::{CheckKind, Checks};
#[doc(hidden)]
pub use controls::{Control, Section, Widget};
pub use stack_size::StackSize;
pub use table::Options;
pub use tactics::{Tactic, Tactics};
pub use target::Target;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use strum::{Display, EnumString};

/// Links hold these as they are typed.
macro_rules! stored_as_text {
    ($($option:ty),*) => {$(
        impl Serialize for $option {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $option {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

stored_as_text!(Checks, StackSize, Switches, Tactics, UnwindSet);

/// Bounds for single loops and recursive functions. As text it is a list such as `main.0:5,f:3`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UnwindSet(BTreeMap<String, u32>);

impl UnwindSet {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn of_function(&self, function: &str) -> Option<u32> {
        self.0.get(function).copied()
    }

    pub(crate) fn of_loop(&self, function: &str, number: u32) -> Option<u32> {
        if self.0.is_empty() { None } else { self.0.get(&format!("{function}.{number}")).copied() }
    }
}

impl FromStr for UnwindSet {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let entry = |item: &str| {
            let parsed = item.rsplit_once(':').and_then(|(name, bound)| Some((name.to_owned(), bound.parse().ok()?)));
            parsed.ok_or_else(|| format!("`{item}` is not a loop and its bound, as in `main.0:5`"))
        };
        list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(entry).collect::<Result<_, _>>().map(Self)
    }
}

impl fmt::Display for UnwindSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(|(name, bound)| format!("{name}:{bound}")).collect::<Vec<_>>().join(","))
    }
}

/// The bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Unwind {
    /// Raise the bound until it decides.
    Auto,
    #[serde(untagged)]
    Times(u32),
}

impl Default for Unwind {
    fn default() -> Self {
        Self::Times(10)
    }
}

impl FromStr for Unwind {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "auto" => Ok(Self::Auto),
            number => number.parse().map(Self::Times).map_err(|_| format!("`{text}` is not a whole number or `auto`")),
        }
    }
}

impl fmt::Display for Unwind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Times(times) => times.fmt(f),
        }
    }
}

/// How often a run may switch away from a thread that could go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Switches {
    #[default]
    All,
    AtMost(u32),
}

impl FromStr for Switches {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "all" | "" => Ok(Self::All),
            number => number.parse().map(Self::AtMost).map_err(|_| format!("`{text}` is not a whole number or `all`")),
        }
    }
}

impl fmt::Display for Switches {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::AtMost(most) => most.fmt(f),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum MemoryModel {
    Sc,
    Tso,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum PoisonMode {
    Eager,
    Deferred,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Addresses {
    Fixed,
    Symbolic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Memory {
    List,
    Fas,
    #[default]
    Seam,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Ranges {
    #[default]
    Eager,
    Instantiate,
    Loops,
}

/// What a set of tests is to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Criterion {
    Line,
    Branch,
    Mcdc,
    Assertion,
    Cover,
}
