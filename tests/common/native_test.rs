//! Does what the heading of an exported test says.

use std::path::Path;
use std::process::{Command, Stdio};

/// A paragraph of a heading with these words says why the test may not fail.
pub const DOUBT: &str = "the native run may";

/// An installed one. The clang that `cargo xtask test` brings cannot build for this machine.
pub fn native_clang() -> Option<String> {
    let mut names = ["clang".into()].into_iter().chain((14..=30).rev().map(|version| format!("clang-{version}")));
    names.find(|name: &String| Command::new(name).arg("--version").output().is_ok())
}

fn heading(test: &str) -> impl Iterator<Item = &str> {
    test.lines().map_while(|line| line.strip_prefix("//"))
}

/// The first clause of the first paragraph that gives a reason.
pub fn stated_reason(test: &str) -> Option<&str> {
    heading(test).find(|line| line.contains(DOUBT))?.trim().split(", so ").next()
}

/// Whether the commands name clang, and not `cc`.
pub fn needs_clang(test: &str) -> bool {
    heading(test).any(|line| line.starts_with("     clang "))
}

/// Runs the commands in a folder that has the files, with this compiler. Gives the messages of the run if it fails as
/// a bug does: by a sanitizer's report or a signal. An error is a failure to build. Naming the `places` of a report
/// takes longer than all the rest.
pub fn failure(folder: &Path, test: &str, compiler: &str, places: bool) -> Result<Option<String>, String> {
    let commands: Vec<&str> = heading(test).filter_map(|line| line.strip_prefix("     ")).collect();
    let (run, builds) = commands.split_last().ok_or("the exported test has no commands")?;
    let shell = |script: &str| {
        let mut command = Command::new("sh");
        command.envs(["ASAN_OPTIONS", "UBSAN_OPTIONS"].map(|name| (name, format!("symbolize={}", u8::from(places)))));
        let output = command.args(["-ec", script]).current_dir(folder).stdin(Stdio::null()).output().unwrap();
        (output.status, String::from_utf8_lossy(&output.stderr).into_owned())
    };
    let compilers = ["cc", "clang"].map(|name| format!("{name}() {{ command {compiler} \"$@\"; }}\n"));
    let (built, messages) = shell(&(compilers.concat() + &builds.join("\n")));
    if !built.success() {
        return Err(format!("the test does not build with {compiler}: {messages}"));
    }
    let (ended, messages) = shell(&format!("exec {run}"));
    let is_reported = ["runtime error:", "Sanitizer:"].iter().any(|sign| messages.contains(sign));
    Ok((is_reported || ended.code().is_none()).then_some(messages))
}
