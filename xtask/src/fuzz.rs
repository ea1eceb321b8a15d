//! Runs the fuzz targets, each from the files of its kind in the repository.

use crate::tools::{self, files_under};
use anyhow::Result;
use xshell::{Shell, cmd};

/// Each with the extension of its first inputs.
const TARGETS: [(&str, &str); 4] = [("ir", "ll"), ("rules", "rules"), ("links", "link"), ("formulas", "smt2")];
const FOLDERS_OF_INPUTS: [&str; 3] = ["core", "static", "tests"];

pub fn run(sh: &Shell, seconds: u32) -> Result<()> {
    if tools::on_path("cargo-fuzz").is_none() {
        cmd!(sh, "cargo install cargo-fuzz --locked").run()?;
    }
    let files: Vec<_> =
        FOLDERS_OF_INPUTS.iter().flat_map(|folder| files_under(&sh.current_dir().join(folder))).collect();
    for (target, extension) in TARGETS {
        let corpus = sh.create_dir(tools::target_directory(sh).join("corpus").join(target))?;
        for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == extension)) {
            sh.copy_file(file, &corpus)?;
        }
        // The core has no unsafe code for a sanitizer to watch, and without one stable Rust will do.
        let limits = [format!("-max_total_time={seconds}"), "-timeout=20".into(), "-max_len=8192".into()];
        cmd!(sh, "cargo fuzz run {target} {corpus} --sanitizer none --features libfuzzer -- {limits...}").run()?;
    }
    Ok(())
}
