//! The machines that a program can be checked for.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum), value(rename_all = "lower"))]
#[non_exhaustive]
pub enum Target {
    #[default]
    #[cfg_attr(feature = "clap", value(name = "x86_64"))]
    X86_64,
    I386,
    Aarch64,
    Powerpc,
    Powerpc64,
    Wasm32,
}

impl Target {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub(crate) fn of_triple(triple: &str) -> Option<Self> {
        match triple.split('-').next()? {
            "amd64" => Some(Self::X86_64),
            "i486" | "i586" | "i686" => Some(Self::I386),
            "arm64" => Some(Self::Aarch64),
            architecture => architecture.parse().ok(),
        }
    }

    /// The parts of LLVM's that bear on sizes.
    pub(crate) fn data_layout(self) -> &'static str {
        match self {
            Self::X86_64 => "e-i64:64-i128:128-f80:128",
            Self::I386 => "e-p:32:32-i128:128-f64:32:64-f80:32",
            Self::Aarch64 => "e-i64:64-i128:128",
            Self::Powerpc => "E-p:32:32-i64:64",
            Self::Powerpc64 => "E-i64:64-i128:128",
            Self::Wasm32 => "e-p:32:32-i64:64-i128:128",
        }
    }

    /// For a menu.
    pub fn title(self) -> &'static str {
        match self {
            Self::X86_64 => "x86-64",
            Self::I386 => "i386 (32 bits)",
            Self::Aarch64 => "AArch64",
            Self::Powerpc => "PowerPC (32 bits, big-endian)",
            Self::Powerpc64 => "PowerPC 64 (big-endian)",
            Self::Wasm32 => "WebAssembly (32 bits)",
        }
    }
}
