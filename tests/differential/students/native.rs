//! What a program, and the test exported for it, do under a compiler's sanitizers.

use crate::tools::{folder, output};
use std::path::{Path, PathBuf};

const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
/// The functions that `driver.c` stands in for.
const DRIVEN: [&str; 6] = ["main", "malloc", "calloc", "realloc", "strdup", "abort"];

pub struct Compiler {
    pub name: String,
    driver: PathBuf,
}

impl Compiler {
    /// Compiles the driver, once for all programs.
    pub fn new(name: &str, part: &str) -> Self {
        let folder = folder(&format!("{part}-driver-{}", name.replace('/', "-")));
        std::fs::write(folder.join("driver.c"), include_str!("driver.c")).unwrap();
        output(&folder, name, &["-c", "driver.c"]).unwrap();
        Self { name: name.into(), driver: folder.join("driver.o") }
    }

    /// How `program.c` fails on one of the input files, if it does.
    pub fn failure(&self, folder: &Path, inputs: &[&str]) -> Result<Option<String>, String> {
        let renames = DRIVEN.map(|name| format!("-D{name}=driven_{name}"));
        // The pattern keeps what was never written from being zero by luck.
        let mut arguments = vec!["-w", "-ftrivial-auto-var-init=pattern", "program.c", "-o", "native"];
        arguments.extend(SANITIZERS.into_iter().chain(renames.iter().map(String::as_str)).chain(self.driver.to_str()));
        output(folder, &self.name, &arguments)?;
        let how = output(folder, "./native", inputs)?;
        Ok((!how.is_empty()).then(|| format!("under {} {how}", self.name)))
    }
}
