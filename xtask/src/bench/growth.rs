//! Ordinary programs that can be written at any size, and whose cost should grow with it and no faster.
//!
//! In a `.template`, a line that begins with `*` is written N times, with its number for each `@`.

use anyhow::Result;
use std::path::{Path, PathBuf};
use xshell::Shell;

pub const SIZES: [u32; 2] = [400, 4000];
/// The template in which every check fails. It is its own verdict.
pub const ALL_FAIL: &str = "all-fail";

/// Writes each at each size, as the other programs in bench/ are written.
pub fn write_all(sh: &Shell, folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, harness) = (Vec::new(), sh.read_file("bench/harness.h")?);
    for template in sh.read_dir("bench")?.iter().filter(|it| it.extension().is_some_and(|it| it == "template")) {
        let name = template.file_stem().unwrap_or_default();
        for size in SIZES {
            let expand = |line: &str| match line.strip_prefix('*') {
                Some(line) => (0..size).map(|number| line.replace('@', &number.to_string()) + "\n").collect(),
                None => format!("{line}\n"),
            };
            let body = String::from_iter(sh.read_file(template)?.lines().map(expand));
            let verdict = if name == ALL_FAIL { ALL_FAIL } else { "safe" };
            let file = folder.join(size.to_string()).join(name).with_extension("c");
            sh.write_file(&file, format!("// run: N={size} bound={} {verdict}\n{harness}{body}", size + 1))?;
            files.push(file);
        }
    }
    Ok(files)
}
