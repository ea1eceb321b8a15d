//! The tests that take too long, or need too many tools, for every run.

use crate::tools;
use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// Each by a word of its test's name, with the programs that it runs.
const PARTS: [(&str, &[&str]); 15] = [
    (COURSE, &[]),
    ("tunings", &[]),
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

/// It goes on in Chromium.
pub const COURSE: &str = "course";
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
    if matches!(part, None | Some("tunings")) {
        cmd!(sh, "cargo test --release --test programs").env("EVERY_TUNING", "1").run()?;
    }
    let filter = format!("soak_{}", part.unwrap_or_default());
    let (tests, unit_tests) =
        (["--package=unspool", "--test=differential", "--test=course"], ["--package=unspool-core", "--lib"]);
    let targets = match part {
        Some("tunings") => return Ok(()),
        Some("core") => unit_tests.to_vec(),
        Some(_) => tests.to_vec(),
        None => [&tests[..], &unit_tests].concat(),
    };
    cmd!(sh, "cargo test --release {targets...} -- --ignored --nocapture --test-threads=1 {filter}")
        .envs(seeds.map(|seeds| ("SEEDS", seeds)))
        .run()?;
    Ok(())
}
