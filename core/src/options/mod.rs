//! The options of a check, declared once for the command line, the page and links.

mod checks;
mod stack_size;
mod tactics;
mod target;

pub use checks::{CheckKind, Checks};
pub use stack_size::StackSize;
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

stored_as_text!(Checks, StackSize, Tactics, UnwindSet);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Options {
    /// The function to start from [default: main, or the only function that nothing calls]
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub entry: Option<String>,

    /// How often a loop may go round, and a function re-enter itself
    #[cfg_attr(feature = "clap", arg(long, value_name = "N|auto", default_value_t))]
    pub unwind: Unwind,

    /// Bounds of their own: `main.0:5` for the first loop in `main`, `f:3` for recursion of `f`
    #[cfg_attr(feature = "clap", arg(long, value_name = "LOOP:N,...", default_value_t, hide_default_value = true))]
    pub unwindset: UnwindSet,

    /// How deeply calls may nest below the entry function
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub depth: Option<u32>,

    /// Give up with `unknown` after this long
    #[cfg_attr(feature = "clap", arg(long, value_name = "SECONDS"))]
    pub timeout: Option<f64>,

    /// What to check: `default`, `all`, `none` and names of checks, with `-` before one to leave it out
    #[cfg_attr(feature = "clap", arg(long, value_name = "LIST", default_value_t, allow_hyphen_values = true))]
    pub checks: Checks,

    /// Decide every check, and give a counterexample for each that can be the first to fail
    #[cfg_attr(feature = "clap", arg(long))]
    pub all: bool,

    /// Like --all, but go on after a failed check as if it were off, so that one fault does not hide the next
    #[cfg_attr(feature = "clap", arg(long))]
    pub keep_going: bool,

    /// Have the solver's proof of a `safe` or `bounded` verdict checked
    #[cfg_attr(feature = "clap", arg(long))]
    pub certify: bool,

    /// Take these functions to return anything and change nothing; `all` is each of the program's that has no body
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME,...", value_delimiter = ','))]
    pub stub: Vec<String>,

    /// Take allocation to succeed, unless the size is above PTRDIFF_MAX
    #[cfg_attr(feature = "clap", arg(long))]
    pub malloc_succeeds: bool,

    /// How many bytes the live locals may take, as in 64K or 8M
    #[cfg_attr(feature = "clap", arg(long, value_name = "SIZE", default_value_t))]
    pub stack_size: StackSize,

    /// Report poison where it is made, or where it is used [default: deferred if the IR shows an optimiser, eager if it
    /// shows none, and both if that is unclear]
    #[cfg_attr(feature = "clap", arg(long, value_name = "eager|deferred"))]
    pub poison: Option<PoisonMode>,

    /// The rewrite rules to use: `all`, `none` and names of rules or groups, with `-` before one to leave it out
    #[cfg_attr(feature = "clap", arg(long, value_name = "LIST", default_value = "all", allow_hyphen_values = true))]
    pub rules: String,

    /// Rules of your own, in the rule language. Each fires only at widths where it is proved.
    #[cfg_attr(feature = "clap", arg(skip))]
    pub own_rules: String,

    /// Apply these rules of your own without a proof, to see what a wrong rule does; the verdict is marked unsound
    #[cfg_attr(feature = "clap", arg(long, value_name = "LIST", value_delimiter = ','))]
    pub force_rules: Vec<String>,

    /// How the solver may search: `all`, `none`, `sample`, `enumerate`, `simplify`, `reuse`, with `-` before one to leave it out
    #[cfg_attr(feature = "clap", arg(long, value_name = "LIST", default_value_t, allow_hyphen_values = true))]
    pub tactics: Tactics,

    /// Keep every local variable in memory
    #[cfg_attr(feature = "clap", arg(long))]
    pub no_promote: bool,

    /// Place objects one after another, or wherever they could be [default: the first, and then if it matters the second]
    #[cfg_attr(feature = "clap", arg(long, value_name = "fixed|symbolic"))]
    pub addresses: Option<Addresses>,

    /// Resolve reads by a list of stores, by lists of maps, or by a store map for each object
    #[cfg_attr(feature = "clap", arg(long, value_name = "list|fas|seam", default_value_t, help_heading = "Arrays"))]
    pub memory: Memory,

    /// With `fas` or `seam`, compare a read with one store at a time
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Arrays"))]
    pub no_store_maps: bool,

    /// With `list` or `fas`, compare indices whole, not as a base and a constant
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Arrays"))]
    pub no_base_normalisation: bool,

    /// With `fas` or `seam`, do not tell indices apart by the intervals that they lie in
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Arrays"))]
    pub no_intervals: bool,

    /// Encode sets and copies as selects at each read, as instances of their axioms, or as loops under the bound
    #[cfg_attr(
        feature = "clap",
        arg(long, value_name = "eager|instantiate|loops", default_value_t, help_heading = "Arrays")
    )]
    pub ranges: Ranges,

    /// Run loops over arrays for one arbitrary index only, which can prove them safe at any size
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Arrays"))]
    pub abstract_arrays: bool,

    /// The machine of IR that has no data layout. Links and the command line have it among the options for C.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub target: Target,

    /// Set where the IR is what the user sees, although it may have debug info.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub(crate) cites_ir: bool,

    /// Set for `--emit smt2-quantified`, whose formula is never solved here.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub(crate) quantify_ranges: bool,

    /// Set for the second reading of IR whose poison mode is unclear: poison that the entry returns counts as used.
    #[serde(skip)]
    #[cfg_attr(feature = "clap", arg(skip))]
    pub(crate) uses_result: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            entry: None,
            unwind: Unwind::default(),
            unwindset: UnwindSet::default(),
            depth: None,
            timeout: None,
            checks: Checks::default(),
            all: false,
            keep_going: false,
            certify: false,
            stub: Vec::new(),
            malloc_succeeds: false,
            stack_size: StackSize::default(),
            poison: None,
            rules: "all".into(),
            own_rules: String::new(),
            force_rules: Vec::new(),
            tactics: Tactics::default(),
            no_promote: false,
            addresses: None,
            memory: Memory::default(),
            no_store_maps: false,
            no_base_normalisation: false,
            no_intervals: false,
            ranges: Ranges::default(),
            abstract_arrays: false,
            target: Target::default(),
            cites_ir: false,
            quantify_ranges: false,
            uses_result: false,
        }
    }
}

impl Options {
    pub(crate) fn decides_every_check(&self) -> bool {
        self.all || self.keep_going
    }
}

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
