//! The files in tests/programs, and what their comments expect. tests/programs.rs describes the comments.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

#[derive(Default)]
pub struct Expectation {
    pub function: String,
    pub verdict: String,
    pub kind: Option<String>,
    pub options: String,
    pub texts: Vec<String>,
    pub line: Option<usize>,
}

impl Expectation {
    /// The function that a `tgt_` function is to stand for.
    pub fn compared_with(&self) -> Option<String> {
        self.function.strip_prefix("tgt_").map(|name| format!("src_{name}"))
    }

    /// The options that choose what is checked.
    #[allow(dead_code)]
    pub fn subject(&self) -> String {
        let function = &self.function;
        self.compared_with().map_or(format!("--entry {function}"), |first| format!("--compare {first},{function}"))
    }
}

pub fn files() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    let mut files: Vec<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

/// The options of each run of the whole file.
pub fn runs(source: &str) -> Vec<&str> {
    let runs: Vec<&str> = source.lines().filter_map(|line| directive(line, "with:")).collect();
    if runs.is_empty() { vec![""] } else { runs }
}

/// Has rustc print the IR of a file, for a run with these options.
pub fn compile_rust(file: &Path, options: &str, scratch: &Path) -> std::io::Result<Output> {
    let flags = "--edition=2021 --crate-type=lib --emit=llvm-ir -g -Cpanic=abort -Coverflow-checks -o -";
    let optimise = options.split_whitespace().filter(|option| *option == "-O2").map(|_| "-O");
    Command::new("rustc").current_dir(scratch).args(flags.split(' ')).args(optimise).arg(file).output()
}

fn directive<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    Some(line.strip_prefix("// ").or(line.strip_prefix("; "))?.strip_prefix(name)?.trim())
}

pub fn expectations(source: &str) -> Vec<Expectation> {
    let mut all: Vec<Expectation> = Vec::new();
    let mut first_of_function = 0;
    for (index, line) in source.lines().enumerate() {
        let awaits_function = all.last().is_some_and(|last| last.function.is_empty());
        // In IR, an attribute before the name may have parentheses too.
        let after_sign = line.split_once('@').map_or(line, |(_, rest)| rest);
        if let Some(text) = directive(line, "expect:") {
            first_of_function = if awaits_function { first_of_function } else { all.len() };
            let (outcome, options) = text.split_at(text.find(" --").unwrap_or(text.len()));
            let (verdict, kind) = outcome.split_once(' ').map_or((outcome, None), |(one, two)| (one, Some(two.into())));
            all.push(Expectation { verdict: verdict.into(), kind, options: options.into(), ..Default::default() });
        } else if let Some(text) = directive(line, "says:") {
            all.last_mut().expect("`says` follows `expect`").texts.push(text.into());
        } else if let Some((head, _)) = after_sign.split_once('(').filter(|_| awaits_function) {
            let name = head.rsplit([' ', '*', '@']).next().unwrap();
            all[first_of_function..].iter_mut().for_each(|each| each.function = name.into());
        }
        if line.ends_with("// here") || line.ends_with("; here") {
            all[first_of_function..].iter_mut().for_each(|each| each.line = Some(index + 1));
        }
    }
    all
}
