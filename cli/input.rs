//! Reads the file that a command is given.

use anyhow::{Context, Result, bail, ensure};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use unspool_core::{is_header, with_plain_line_ends};

pub use unspool_core::Language;

const LIMIT_MB: u64 = 256;

#[derive(Clone)]
pub struct Input {
    /// The path as it was given, or `<stdin>`.
    pub name: String,
    pub language: Language,
    /// Clang counts columns in these, whatever their encoding.
    pub bytes: Vec<u8>,
}

/// The name and bytes of a file, or for `-` of standard input. The limit keeps a device or a pipe from filling the memory.
pub fn read_at_most(megabytes: u64, path: &Path) -> Result<(String, Vec<u8>)> {
    let is_stdin = path == Path::new("-");
    let (name, mut bytes) = (if is_stdin { "<stdin>".into() } else { path.display().to_string() }, Vec::new());
    let source: io::Result<Box<dyn Read>> =
        if is_stdin { Ok(Box::new(io::stdin())) } else { File::open(path).map(|file| Box::new(file) as _) };
    source
        .and_then(|source| source.take((megabytes << 20) + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= megabytes << 20, "{name} is larger than the limit of {megabytes} MB");
    Ok((name, bytes))
}

impl Input {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, bytes) = read_at_most(LIMIT_MB, path)?;
        match bytes[..] {
            [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
                bail!("{name} is LLVM bitcode, not text; turn it into text with `llvm-dis`, or compile with `-S`")
            }
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => bail!("{name} is UTF-16 text; save it as UTF-8"),
            _ if bytes.contains(&0) => bail!("{name} is not a text file"),
            _ => {}
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let language = match &*extension {
            "rs" => bail!("{name} is Rust; check the IR from `rustc --emit=llvm-ir -g` instead"),
            _ if is_header(&name) => Language::C,
            other => Language::of_extension(other).unwrap_or(Language::Ir),
        };
        Ok(Self { name, language, bytes })
    }

    /// With the line breaks that the page's editor would give it.
    pub fn text(&self) -> String {
        with_plain_line_ends(&String::from_utf8_lossy(&self.bytes)).into_owned()
    }

    /// As the page's editor holds it.
    pub fn edited_text(&self) -> String {
        self.text().trim_start_matches('\u{feff}').into()
    }
}
