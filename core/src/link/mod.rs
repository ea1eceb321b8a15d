//! A program and everything chosen about it, packed into the fragment of a URL. `docs/links.md` has the format.

mod exercise;
mod migration;
mod settings;

pub use exercise::{Asks, BEGIN_ANSWER, Claim, ClaimKind, END_ANSWER, Exercise, Variant};
pub(crate) use migration::settle;
pub use settings::Settings;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::TINFLStatus;
use serde::{Deserialize, Serialize};

/// The latest. Earlier ones are read too.
pub const FORMAT: u32 = 4;
/// It lacks the later kinds of exercise.
const FORMAT_OF_PROJECTS: u32 = 3;
/// It lacks `files` too. The earliest that will do is written, so that earlier releases can read it.
const FORMAT_OF_ONE_FILE: u32 = 2;
/// Of the unpacked JSON. Packed, that still fits in the 2 MiB that Chromium allows a URL.
const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// Its extension gives the language.
    pub file: String,
    pub source: String,
    /// The other files of the project.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<File>,
    #[serde(default, skip_serializing_if = "Settings::is_empty")]
    pub compile: Settings,
    #[serde(default, skip_serializing_if = "Settings::is_empty")]
    pub options: Settings,
    /// What the page shows. Nothing in it bears on the verdict.
    #[serde(default, skip_serializing_if = "Settings::is_empty")]
    pub view: Settings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exercise: Option<Exercise>,
    /// The options hold the defaults of an earlier format, and no check has yet shown which of them the program needs.
    #[serde(default, rename = "carried-over", skip_serializing_if = "std::ops::Not::not")]
    pub carried_over: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct File {
    /// A path from the project's folder.
    pub name: String,
    pub source: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    #[error("This address is not a link that Unspool made.")]
    Foreign,
    #[error(
        "This link is in format {0}, and this copy of Unspool reads only up to format {FORMAT}. Open it in a newer one."
    )]
    Newer(u32),
    #[error("This link is cut short or damaged. Ask for it again, and copy all of it.")]
    Damaged,
    #[error("A link holds at most 1 MiB of text, and this is more. Send the file instead.")]
    TooLarge,
}

impl Link {
    pub fn new(file: impl Into<String>, source: impl Into<String>) -> Self {
        Self { file: file.into(), source: source.into(), ..Self::default() }
    }

    /// The earliest that holds it.
    pub fn format(&self) -> u32 {
        match &self.exercise {
            Some(exercise) if exercise.needs_format_4() => FORMAT,
            _ if self.files.is_empty() => FORMAT_OF_ONE_FILE,
            _ => FORMAT_OF_PROJECTS,
        }
    }

    /// The fragment, without its `#`.
    pub fn pack(&self) -> Result<String, LinkError> {
        pack(self.format(), &serde_json::to_vec(self).expect("a link is plain data"))
    }

    pub fn unpack(fragment: &str) -> Result<Self, LinkError> {
        let (format, json) = unpack(fragment)?;
        serde_json::from_slice::<Self>(&json).map_err(|_| LinkError::Damaged)?.migrated_from(format)
    }

    /// A link that was stored unpacked, in that format, as the present format has it.
    pub fn migrated_from(self, format: u32) -> Result<Self, LinkError> {
        Ok(migration_from(format)?(self))
    }
}

fn migration_from(format: u32) -> Result<fn(Link) -> Link, LinkError> {
    match format {
        0 => Err(LinkError::Foreign),
        1 => Ok(migration::from_format_1),
        FORMAT_OF_ONE_FILE..=FORMAT => Ok(std::convert::identity),
        newer => Err(LinkError::Newer(newer)),
    }
}

pub fn pack(format: u32, json: &[u8]) -> Result<String, LinkError> {
    if json.len() > MAX_BYTES { Err(LinkError::TooLarge) } else { Ok(wrap(format, json)) }
}

/// The format, which is one that this release reads, and the JSON.
pub fn unpack(fragment: &str) -> Result<(u32, Vec<u8>), LinkError> {
    let (version, body) = fragment.strip_prefix('v').and_then(|it| it.split_once('/')).ok_or(LinkError::Foreign)?;
    let format = version.parse().map_err(|_| LinkError::Foreign)?;
    migration_from(format)?;
    // A link copied out of a sentence often brings the sentence's punctuation along.
    let body = body.trim_end_matches(['.', ',', ';', ':', '!', '?', ')']);
    let packed = URL_SAFE_NO_PAD.decode(body).map_err(|_| LinkError::Damaged)?;
    let json = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, MAX_BYTES).map_err(|error| {
        if error.status == TINFLStatus::HasMoreOutput { LinkError::TooLarge } else { LinkError::Damaged }
    })?;
    Ok((format, json))
}

fn wrap(format: u32, json: &[u8]) -> String {
    format!("v{format}/{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json, 9)))
}

#[cfg(test)]
mod tests;
