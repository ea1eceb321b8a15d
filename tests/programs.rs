//! Checks the programs in tests/programs against the verdicts written in them.
//!
//! | Comment | Meaning |
//! |---|---|
//! | `expect: VERDICT [CHECK] [OPTION...]` | The verdict of the function that follows; a function may have several |
//! | `says: TEXT` | The report of the expectation before has this text |
//! | `here`, at the end of a line | That function's violation, bound or unsupported construct is on this line |
//! | `with: [OPTION...]` | The whole file is run with these options, once for each such comment |
//!
//! A function named `tgt_NAME` is not run by itself, but compared with `src_NAME`.
//!
//! Options that tune must not change a verdict, so each expectation is also run with one of `TUNINGS` and a subset of
//! the rewrite rules, both drawn from `UNSPOOL_SEED` and the file's name; under `EVERY_TUNING`, with all and two. Each file's IR must also be the
//! same module after it has been printed and parsed again.

#[path = "common/programs.rs"]
mod programs;

use libtest_mimic::{Arguments, Failed, Trial};
use programs::{Expectation, expectations};
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use unspool_core::rules::{Catalogue, Form};

const TUNINGS: [&str; 2] = ["--rules none", "--no-promote"];

fn main() {
    let mut trials = Vec::new();
    for file in programs::files() {
        let source = fs::read_to_string(&file).unwrap();
        for options in programs::runs(&source) {
            let name = format!("{} {options}", file.file_name().unwrap().display());
            let (file, options, expectations) = (file.clone(), options.to_owned(), expectations(&source));
            trials.push(Trial::test(name.trim_end(), move || run(&file, &options, &expectations)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn unspool(file: &Path, options: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
    command.arg("check").arg(file).args(options.split_whitespace()).output().unwrap()
}

/// The file is compiled once, and its IR checked many times.
fn run(file: &Path, options: &str, expectations: &[Expectation]) -> Result<(), Failed> {
    assert!(!expectations.is_empty(), "the file expects nothing");
    let scratch = tempfile::tempdir()?;
    let mut ir = scratch.path().join("program.ll");
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("c" | "i") => {
            let options = options.replace("--abstract-arrays", "").replace("--prove", "");
            fs::write(&ir, succeeded(unspool(file, &format!("{options} --emit ir")))?)?;
        }
        Some("rs") => fs::write(&ir, succeeded(programs::compile_rust(file, options, scratch.path())?)?)?,
        _ => ir = file.into(),
    }
    unspool_core::check_round_trip(&fs::read_to_string(&ir)?)?;

    let seed = std::env::var("UNSPOOL_SEED").map_or(Ok(0), |seed| seed.parse())?;
    let name = file.file_name().unwrap().as_encoded_bytes().iter().chain(options.as_bytes());
    let mut random =
        fastrand::Rng::with_seed(name.fold(seed, |seed: u64, &byte| seed.rotate_left(7) ^ u64::from(byte)));
    let mut complaints = Vec::new();
    for expected in expectations {
        let subsets = [0.1, 0.5].map(|share| without_some_rules(&mut random, share));
        // A proof is not tuned.
        let drawn = match std::env::var_os("EVERY_TUNING") {
            _ if options.contains("--prove") => Vec::new(),
            Some(_) => vec![0, 1],
            None => vec![random.usize(..2)],
        };
        let tunings = drawn.into_iter().flat_map(|place| [TUNINGS[place], &subsets[place]]);
        let complaint = [""].into_iter().chain(tunings).find_map(|tuning| {
            let options = format!("{options} {} {tuning} {}", expected.subject(), expected.options);
            let output = unspool(&ir, &format!("--json --timeout 120 {options}"));
            compare(expected, &output).err().map(|problem| format!("{}: {problem}", options.trim()))
        });
        complaints.extend(complaint);
    }
    if complaints.is_empty() { Ok(()) } else { Err(complaints.join("\n").into()) }
}

fn without_some_rules(random: &mut fastrand::Rng, share: f64) -> String {
    let rules = Catalogue::built_in();
    let left_out = rules.entries().filter(|rule| rule.form != Form::Lowering && random.f64() < share);
    left_out.fold("--rules all".into(), |list, rule| list + ",-" + &rule.name)
}

fn succeeded(output: Output) -> Result<Vec<u8>, Failed> {
    if output.status.success() { Ok(output.stdout) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

fn compare(expected: &Expectation, output: &Output) -> Result<(), String> {
    let report: Value =
        serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
    let violation = &report["violations"][0];
    let require = |holds: bool, what: &str| {
        holds.then_some(()).ok_or_else(|| format!("expected {what}, got {} {}", report["summary"], violation["detail"]))
    };
    require(report["verdict"] == *expected.verdict, &expected.verdict)?;
    if expected.verdict == "unsafe" {
        let kind = expected.kind.as_deref().ok_or("`expect: unsafe` needs the name of a check")?;
        require(violation["kind"] == kind && violation["replayed"] == true, kind)?;
    }
    if let Some(line) = expected.line.filter(|_| expected.verdict != "safe") {
        let place = if violation.is_null() { &report["location"] } else { violation };
        require(place["line"] == line, &format!("line {line}"))?;
    }
    expected.texts.iter().try_for_each(|text| require(report.to_string().contains(text), &format!("`{text}`")))
}
