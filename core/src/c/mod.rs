//! How C becomes IR, the same for the page and the command line: headers, clang's arguments, and its messages.
//!
//! Whoever calls this runs clang: put [`C_HEADERS`] in a folder, and do what a [`Compilation`] asks.

mod arguments;
mod compilation;
mod diagnostics;
mod headers;
mod marks;
mod native;
mod plain;
mod undeclared;
mod unoptimised;

pub use compilation::{ClangOutput, ClangRun, Compilation, CompileStep};
pub use diagnostics::{Diagnostic, Severity};
pub use headers::C_HEADERS;
pub(crate) use native::is_library_function;
pub use native::{ExportedTest, NativeBuild};

use crate::options::{Options, Target};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct CompileOptions {
    /// The machine to compile for, and that of IR with no data layout
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME", default_value_t))]
    pub target: Target,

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
