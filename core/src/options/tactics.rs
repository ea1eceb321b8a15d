//! The ways in which the solver may look for an answer, besides running varisat on the clauses as they are.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Tactic {
    Sample,
    Enumerate,
    Simplify,
    Reuse,
    Paths,
    Merge,
}

impl Tactic {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Sample => "Try random inputs",
            Self::Enumerate => "Try all inputs",
            Self::Simplify => "Simplify hard clauses",
            Self::Paths => "Follow each path",
            Self::Merge => "Merge equal gates",
            Self::Reuse => "Reuse the solver's work",
        }
    }
}

/// A set of tactics, all by default. As text it is a list such as `all,-sample`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tactics {
    off: u32,
}

impl Tactics {
    pub fn contains(self, tactic: Tactic) -> bool {
        self.off >> tactic as u32 & 1 == 0
    }

    pub fn with(self, tactic: Tactic, on: bool) -> Self {
        Self { off: self.off & !(1 << tactic as u32) | u32::from(!on) << tactic as u32 }
    }

    fn with_all(self, on: bool) -> Self {
        Tactic::all().fold(self, |tactics, tactic| tactics.with(tactic, on))
    }
}

impl FromStr for Tactics {
    type Err = String;

    /// A list that opens by taking something away starts from all tactics, any other from none.
    fn from_str(list: &str) -> Result<Self, String> {
        let start = Self::default().with_all(list.trim_start().starts_with('-'));
        list.split(',').map(str::trim).try_fold(start, |tactics, item| {
            match item.strip_prefix('-').map_or((item, true), |name| (name, false)) {
                ("all", on) => Ok(tactics.with_all(on)),
                ("none", true) => Ok(tactics.with_all(false)),
                (name, on) => name.parse().map(|tactic| tactics.with(tactic, on)).map_err(|_| {
                    let known: Vec<String> = Tactic::all().map(|tactic| tactic.to_string()).collect();
                    format!("there is no tactic `{name}`; the tactics are {}", known.join(", "))
                }),
            }
        })
    }
}

/// By what is off, so that a link also gets the tactics that a later release adds.
impl fmt::Display for Tactics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("all")?;
        Tactic::all().filter(|&tactic| !self.contains(tactic)).try_for_each(|tactic| write!(f, ",-{tactic}"))
    }
}
