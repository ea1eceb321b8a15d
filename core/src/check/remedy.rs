//! The one change to the options that gets past an open verdict.

use crate::options::{Addresses, Options, PoisonMode};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Remedy {
    Stub { function: String },
    Poison { mode: PoisonMode },
    FixedAddresses,
    MallocSucceeds,
    Prove,
}

impl Remedy {
    /// For a button.
    pub fn label(&self) -> String {
        match self {
            Self::Stub { function } => format!("Treat `{function}` as a stub"),
            Self::Poison { mode: PoisonMode::Eager } => "Read it as unoptimised".into(),
            Self::Poison { mode: PoisonMode::Deferred } => "Read it as optimised".into(),
            Self::FixedAddresses => "Check one layout only".into(),
            Self::MallocSucceeds => "Assume that allocation succeeds".into(),
            Self::Prove => "Prove for every bound".into(),
        }
    }

    /// The words to add to a command line.
    pub fn flags(&self) -> Vec<String> {
        match self {
            Self::Stub { function } => vec!["--stub".into(), function.clone()],
            Self::Poison { mode } => vec!["--poison".into(), mode.to_string()],
            Self::FixedAddresses => vec!["--addresses".into(), Addresses::Fixed.to_string()],
            Self::MallocSucceeds => vec!["--malloc-succeeds".into()],
            Self::Prove => vec!["--prove".into()],
        }
    }

    pub fn apply(&self, options: &mut Options) {
        match self {
            Self::Stub { function } => options.stub.push(function.clone()),
            Self::Poison { mode } => options.poison = Some(*mode),
            Self::FixedAddresses => options.addresses = Some(Addresses::Fixed),
            Self::MallocSucceeds => options.malloc_succeeds = true,
            Self::Prove => options.prove = true,
        }
    }
}
