//! The exported tests of the unsafe functions in tests/programs, built and run.

use crate::native_test;
use crate::programs::{self, expectations};
use crate::tools::{Finding, compare, emit, folder};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// What a compiler says of a program that it cannot build whatever the test is: gcc of `case 1 << 31`, and clang of the
/// IR of a newer rustc.
const REFUSALS: [&str; 2] = ["case label does not reduce to an integer constant", ": program.ll:"];

/// One expectation, in one run of its file.
struct Case {
    number: u64,
    file: PathBuf,
    options: String,
    check: String,
}

impl std::fmt::Debug for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}, {} in {} {}", self.number, self.check, self.file.file_name().unwrap().display(), self.options)
    }
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for file in programs::files() {
        let source = std::fs::read_to_string(&file).unwrap();
        for run in programs::runs(&source) {
            for expected in
                expectations(&source).into_iter().filter(|it| it.verdict == "unsafe" && it.compared_with().is_none())
            {
                let options = format!("{run} --entry {} {}", expected.function, expected.options);
                cases.push(Case {
                    number: cases.len() as u64,
                    file: file.clone(),
                    options,
                    check: expected.kind.unwrap_or_default(),
                });
            }
        }
    }
    cases
}

/// A case that disagrees is left in its folder.
pub fn compare_cases(numbers: Range<u64>) {
    let clang = native_test::native_clang().expect("clang is installed");
    compare(cases().into_iter().filter(|case| numbers.contains(&case.number)), |case| {
        let folder = folder(&format!("native-{}", case.number));
        let finding = export(&folder, case).map_or_else(Finding::Disagrees, |test| {
            judge_test(&folder, &test, &["gcc", &clang][usize::from(native_test::needs_clang(&test))..])
        });
        if !finding.disagrees() {
            std::fs::remove_dir_all(folder).unwrap();
        }
        vec![finding]
    });
}

fn export(folder: &Path, case: &Case) -> Result<String, String> {
    let (name, contents) = match case.file.extension().is_some_and(|it| it == "rs") {
        true => ("program.ll", programs::compile_rust(&case.file, &case.options, folder).unwrap().stdout),
        false => (case.file.file_name().unwrap().to_str().unwrap(), std::fs::read(&case.file).unwrap()),
    };
    std::fs::write(folder.join(name), contents).unwrap();
    emit(folder, name, "test", &Vec::from_iter(case.options.split_whitespace()))
}

/// A test must build with each compiler, and fail or say why it may not.
pub fn judge_test(folder: &Path, test: &str, compilers: &[&str]) -> Finding {
    std::fs::write(folder.join("test.c"), test).unwrap();
    let (mut passes_under, mut refused_by, reason) = (Vec::new(), Vec::new(), native_test::stated_reason(test));
    for &compiler in compilers {
        match native_test::failure(folder, test, compiler, false) {
            Err(problem) if REFUSALS.iter().any(|it| problem.contains(it)) => refused_by.push(compiler),
            Err(problem) => return Finding::Disagrees(problem),
            Ok(None) => passes_under.push(compiler),
            Ok(Some(_)) => {}
        }
    }
    match (passes_under.join(" and "), reason) {
        _ if refused_by == compilers => Finding::Skipped("no compiler takes the program".into()),
        (names, _) if names.is_empty() => Finding::Agrees(match refused_by[..] {
            [] => "export fails natively".into(),
            _ => format!("export fails natively, but {} does not take the program", refused_by.join(" and ")),
        }),
        (names, Some(reason)) => Finding::Counted(format!("export passes under {names}, and says why: {reason}")),
        (names, None) => {
            let claim = test.lines().next().unwrap_or_default();
            Finding::Disagrees(format!("test.c passes under {names} and gives no reason {claim}"))
        }
    }
}
