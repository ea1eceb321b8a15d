//! How C becomes IR, the same for the page and the command line: headers, clang's arguments, and its messages.
//!
//! Whoever calls this runs clang: put [`C_HEADERS`] in a folder, and do what a [`Compilation`] asks.

mod annotations;
mod arguments;
mod compilation;
mod diagnostics;
mod dialect;
mod headers;
mod marks;
mod native;
mod plain;
mod tokens;
mod undeclared;
mod unoptimised;

pub use annotations::with_invariants;
pub use compilation::{ClangOutput, ClangRun, Compilation, CompileStep};
pub use diagnostics::{Diagnostic, Severity};
pub use headers::{C_HEADERS, headers_within_reach};
pub(crate) use native::is_library_function;
pub use native::{ExportedTest, NativeBuild};

use crate::options::{Options, Target};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Standard {
    C89,
    C99,
    C11,
    C17,
    C23,
}

impl Standard {
    fn flag(self) -> &'static str {
        match self {
            Self::C89 => "-std=gnu89",
            Self::C99 => "-std=gnu99",
            Self::C11 => "-std=gnu11",
            Self::C17 => "-std=gnu17",
            Self::C23 => "-std=gnu2x",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct CompileOptions {
    /// The machine to compile for, and that of IR with no data layout
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", default_value_t))]
    pub target: Target,

    /// The version of C, with GNU's extensions [default: c17]
    #[cfg_attr(feature = "clap", arg(long, value_name = "VERSION"))]
    pub std: Option<Standard>,

    /// Then a variable with no initialiser may be defined in several.
    #[cfg_attr(feature = "clap", arg(skip))]
    #[serde(skip)]
    pub has_several_files: bool,

    /// Define a macro
    #[cfg_attr(feature = "clap", arg(short = 'D', value_name = "NAME[=VALUE]"))]
    pub defines: Vec<String>,

    /// How much clang optimises before the check
    #[cfg_attr(feature = "clap", arg(short = 'O', value_name = "0|1|2", default_value_t))]
    #[cfg_attr(feature = "clap", arg(value_parser = clap::value_parser!(u8).range(..=3)))]
    pub optimise: u8,

    /// Have clang insert checks for undefined behaviour before it optimises [default: on from -O1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "on|off", hide_possible_values = true))]
    #[cfg_attr(feature = "clap", arg(value_parser = clap::builder::BoolishValueParser::new()))]
    pub instrument: Option<bool>,
}

impl CompileOptions {
    /// The function that is to be compared with itself, optimised.
    fn optimiser_to_check<'a>(&self, options: &'a Options) -> Option<&'a String> {
        options.compare.first().filter(|_| options.compare.len() == 1 && self.optimise > 0)
    }

    /// An optimiser that is being checked gets the program with no checks in it.
    fn suited_to(&self, options: &Options) -> Self {
        Self { instrument: self.optimiser_to_check(options).map_or(self.instrument, |_| Some(false)), ..self.clone() }
    }

    pub fn is_instrumented(&self) -> bool {
        self.instrument.unwrap_or(self.optimise > 0)
    }

    /// Otherwise the optimiser has the program as clang alone would give it.
    fn keeps_faults(&self) -> bool {
        self.optimise == 0 || self.is_instrumented()
    }
}
