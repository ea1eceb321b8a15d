//! The tests that take too long, or need too many tools, for every run.

use crate::tools;
use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// Each by a word of its test's name, with the programs that it runs.
const PARTS: [(&str, &[&str]); 13] = [
    ("threads", &[]),
    ("proofs", &["cc"]),
    ("library", &["cc"]),
    ("generated", &["cc"]),
    ("students", &["gcc"]),
    ("native", &["gcc"]),
    ("strategies", &["cc"]),
    ("tactics", &[]),
    ("csmith", &["cc", "csmith", "timeout"]),
    ("exported", &["cc", "z3", "cadical"]),
    ("pairs", &["opt"]),
    ("scripts", &["z3"]),
    ("core", &["z3"]),
];

/// The part that runs the browser tests.
pub const FIREFOX: &str = "firefox";

/// Runs one of the other parts, or all. `seeds` is a range such as `100..200`.
pub fn run(sh: &Shell, part: Option<&str>, seeds: Option<&str>) -> Result<()> {
    let parts: Vec<_> = PARTS.iter().filter(|(name, _)| part.is_none_or(|part| part == *name)).collect();
    ensure!(!parts.is_empty(), "the parts are {}, {FIREFOX}", PARTS.map(|(name, _)| name).join(", "));
    for program in parts.iter().flat_map(|(_, programs)| *programs) {
        ensure!(
            tools::on_path(program).is_some(),
            "`{program}` is missing; on Debian: apt-get install clang llvm libclang-rt-dev gcc-multilib csmith libcsmith-dev z3 cadical"
        );
    }
    let filter = format!("soak_{}", part.unwrap_or_default());
    let targets = if part == Some("core") { &[][..] } else { &["--package=unspool", "--test=differential"] };
    let unit_tests = if matches!(part, None | Some("core")) { &["--package=unspool-core", "--lib"][..] } else { &[] };
    cmd!(sh, "cargo test --release {targets...} {unit_tests...} -- --ignored --nocapture --test-threads=1 {filter}")
        .envs(seeds.map(|seeds| ("SEEDS", seeds)))
        .run()?;
    Ok(())
}
