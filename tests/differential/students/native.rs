//! What a program, and the test exported for it, do under a compiler's sanitizers.

use crate::tools::{folder, output};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SANITIZERS: [&str; 2] = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
/// The functions that `driver.c` stands in for.
const DRIVEN: [&str; 6] = ["main", "malloc", "calloc", "realloc", "strdup", "abort"];
/// A paragraph of a heading with either of these says why the test may pass.
const REASONS: [&str; 2] = ["the native run may", "cannot set"];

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

    /// Follows the commands in the heading of `test.c`, with this compiler for `cc`.
    pub fn export_fails(&self, folder: &Path, test: &str) -> Result<bool, String> {
        let commands = heading(test).map(|line| line.strip_prefix("     ")).skip_while(Option::is_none);
        let commands: Vec<&str> = commands.map_while(|command| command).collect();
        let (run, builds) = commands.split_last().ok_or("the exported test has no commands")?;
        for build in builds {
            output(folder, "sh", &["-c", &format!("cc() {{ command {} \"$@\"; }}; {build}", self.name)])?;
        }
        let mut command = Command::new("sh");
        command.args(["-c", run]).current_dir(folder).stdin(Stdio::null());
        // Naming the frames of a report takes longer than all the rest.
        let ended = command.envs(["ASAN_OPTIONS", "UBSAN_OPTIONS"].map(|name| (name, "symbolize=0"))).output().unwrap();
        let messages = String::from_utf8_lossy(&ended.stderr);
        let is_reported = messages.contains("runtime error:")
            || messages.contains("ERROR: AddressSanitizer")
            || messages.contains("MemorySanitizer");
        Ok(is_reported || ended.status.code().is_none_or(|status| status > 128 && status < 160))
    }
}

fn heading(test: &str) -> impl Iterator<Item = &str> {
    test.lines().map_while(|line| line.strip_prefix("//"))
}

/// The first clause of the first paragraph that gives a reason.
pub fn stated_reason(test: &str) -> Option<String> {
    let heading = heading(test).map(str::trim).collect::<Vec<_>>().join("\n");
    let mut paragraphs = heading.split("\n\n").map(|paragraph| paragraph.replace('\n', " "));
    let paragraph = paragraphs.find(|paragraph| REASONS.iter().any(|reason| paragraph.contains(reason)))?;
    paragraph.split(", so ").next().map(String::from)
}
