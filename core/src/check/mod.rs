//! The driver and its report: the crate's public face.

mod report;

pub use report::*;

use crate::host::Host;
use crate::ir::ParseError;
use crate::options::Options;
use serde::{Deserialize, Serialize};

/// Why a check could not begin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error("{message}")]
    NoEntry { message: String, candidates: Vec<String> },
    #[error("{0}")]
    Options(String),
}

/// Checks a module of LLVM text.
pub fn check(_ir: &str, _options: &Options, _host: &dyn Host) -> Result<Report, Error> {
    todo!()
}

/// What can be printed instead of a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Emit {
    Ir,
    Callgraph,
    Formula,
    Smt2,
    Dimacs,
    Test,
}

/// Takes a module as far as needed to print one stage.
pub fn emit(_ir: &str, _what: Emit, _options: &Options, _host: &dyn Host) -> Result<String, Error> {
    todo!()
}
