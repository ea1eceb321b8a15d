//! Running the checker and the tools that it is compared with, and counting what comes of it.

use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Mutex;

/// For one check.
const TIMEOUT_SECONDS: &str = "20";

/// An empty folder, which stays for a look after a failure.
pub fn folder(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential").join(name);
    if path.exists() {
        std::fs::remove_dir_all(&path).unwrap();
    }
    std::fs::create_dir_all(&path).unwrap();
    path
}

pub fn run(folder: &Path, program: &str, arguments: &[&str]) -> Output {
    let output = Command::new(program).args(arguments).current_dir(folder).output();
    output.unwrap_or_else(|error| panic!("`{program}` could not be run: {error}"))
}

/// The standard output of a command, or its messages if it fails.
pub fn output(folder: &Path, program: &str, arguments: &[&str]) -> Result<String, String> {
    let Output { status, stdout, stderr } = run(folder, program, arguments);
    match status.success() {
        true => Ok(String::from_utf8_lossy(&stdout).into()),
        false => Err(format!("`{program} {}`: {status}\n{}", arguments.join(" "), String::from_utf8_lossy(&stderr))),
    }
}

/// `$CLANG`, or else the newest on the path.
pub fn clang() -> String {
    let names = ["clang".into()].into_iter().chain((14..=30).rev().map(|version| format!("clang-{version}")));
    let mut names = std::env::var("CLANG").into_iter().chain(names);
    names.find(|name| Command::new(name).arg("--version").output().is_ok()).expect("clang is installed")
}

pub fn emit(folder: &Path, file: &str, what: &str, options: &[&str]) -> Result<String, String> {
    output(folder, env!("CARGO_BIN_EXE_unspool"), &[&["check", file, "--emit", what], options].concat())
}

/// The report as JSON.
pub fn check(folder: &Path, file: &str, options: &[&str]) -> Result<Value, String> {
    let arguments = [&["check", file, "--json", "--timeout", TIMEOUT_SECONDS], options].concat();
    let Output { status, stdout, stderr } = run(folder, env!("CARGO_BIN_EXE_unspool"), &arguments);
    serde_json::from_slice(&stdout)
        .map_err(|_| format!("`unspool {}`: {status}\n{}", arguments.join(" "), String::from_utf8_lossy(&stderr)))
}

/// How one comparison came out.
#[derive(Clone, Debug)]
pub enum Finding {
    /// On this answer.
    Agrees(String),
    Undecided(String),
    /// There is no truth to compare with.
    Skipped(String),
    Disagrees(String),
    /// No comparison, but worth a line in the totals.
    Counted(String),
}

impl Finding {
    /// Only running into a limit excuses `unknown`: these programs use nothing that is not modelled.
    pub fn of(report: &Result<Value, String>, expected: &str) -> Self {
        let report = match report {
            Ok(report) => report,
            Err(crash) => return Self::Disagrees(crash.clone()),
        };
        let reason = report["reason"].as_str().unwrap_or_default();
        match report["verdict"].as_str() {
            Some(verdict) if verdict == expected => Self::Agrees(expected.into()),
            Some("unknown")
                if ["timeout", "limit", "too-many-placements"].iter().any(|kind| report["cause"]["kind"] == *kind) =>
            {
                Self::Undecided(format!("expected {expected}"))
            }
            _ => Self::Disagrees(format!("expected {expected}, but: {} {reason}", report["summary"])),
        }
    }

    pub fn disagrees(&self) -> bool {
        matches!(self, Self::Disagrees(_))
    }
}

/// The seeds in `$SEEDS`, as in `100..200`, or the default ones.
pub fn seeds(default: std::ops::Range<u64>) -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("SEEDS") else { return default };
    let bounds = text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    bounds.expect("SEEDS is a range such as 100..200")
}

/// Compares the cases on every core, prints the counts, and fails on any disagreement or if nothing agrees.
pub fn compare<T: std::fmt::Debug>(cases: impl Iterator<Item = T> + Send, judge: impl Fn(&T) -> Vec<Finding> + Sync) {
    let (cases, counts) = (Mutex::new(cases), Mutex::new(BTreeMap::<String, u32>::new()));
    let count = |what: String| *counts.lock().unwrap().entry(what).or_default() += 1;
    let work = || {
        while let Some(case) = { cases.lock().unwrap().next() } {
            count("programs".into());
            for finding in judge(&case) {
                count(match finding {
                    Finding::Agrees(answer) => format!("agree: {answer}"),
                    Finding::Undecided(what) => format!("undecided: {what}"),
                    Finding::Skipped(why) => format!("skipped: {why}"),
                    Finding::Counted(what) => what,
                    Finding::Disagrees(how) => {
                        eprintln!("{case:?}: {how}");
                        "DISAGREE".into()
                    }
                });
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let counts = counts.into_inner().unwrap();
    counts.iter().for_each(|(what, count)| println!("{count:6} {what}"));
    assert!(!counts.contains_key("DISAGREE"));
    assert!(counts.keys().any(|what| what.starts_with("agree")));
}
