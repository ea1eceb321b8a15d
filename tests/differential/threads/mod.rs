//! Programs with threads against a plain enumeration: the same outcomes, deadlocks and races.

mod enumerate;
mod program;

use crate::tools::{Finding, check, emit, folder};
use enumerate::{Truth, enumerate};
use program::Program;

/// Each of so many outcomes has an assertion of its own, which must fail.
const MOST_SOUGHT: usize = 12;

/// Those that only store buffers allow come first.
fn sought(truth: &Truth, plain: &Truth, seed: u64) -> Vec<u32> {
    let mut sought = Vec::from_iter(truth.outcomes.iter().copied());
    fastrand::Rng::with_seed(seed).shuffle(&mut sought);
    sought.sort_by_key(|outcome| plain.outcomes.contains(outcome));
    sought.into_iter().take(MOST_SOUGHT).collect()
}

/// One in which any other outcome fails, and one in which each that is sought does.
fn entries(model: &str, truth: &Truth, sought: &[u32]) -> String {
    let cases = String::from_iter(truth.outcomes.iter().map(|outcome| format!("case {outcome}u: ")));
    let assertions = String::from_iter(sought.iter().map(|outcome| format!("  assert(outcome != {outcome}u);\n")));
    format!(
        "void others_{model}(void) {{ switch (run()) {{ default: assert(0); {cases}; }} }}
void outcomes_{model}(void) {{\n  unsigned outcome = run();\n{assertions}}}\n"
    )
}

pub fn judge(seed: u64) -> Vec<Finding> {
    let (folder, program) = (folder(&format!("threads-{seed}")), Program::new(seed));
    let (plain, buffered) = (enumerate(&program, false), enumerate(&program, true));
    let models = [("sc", &plain), ("tso", &buffered)].map(|(model, truth)| (model, truth, sought(truth, &plain, seed)));
    let entries = String::from_iter(models.iter().map(|(model, truth, sought)| entries(model, truth, sought)));
    std::fs::write(folder.join("program.c"), program.text() + &entries).unwrap();
    std::fs::write(folder.join("program.ll"), emit(&folder, "program.c", "ir", &["--entry", "run"]).unwrap()).unwrap();

    let mut findings = Vec::new();
    for (model, truth, sought) in models {
        let mut ask = |question: &str, entry: &str, more: &[&str], failures: usize| {
            let options =
                [&["--entry", entry, "--memory-model", model, "--malloc-succeeds", "--checks"], more].concat();
            let report = check(&folder, "program.ll", &options);
            let found = report.iter().flat_map(|report| report["violations"].as_array()).flatten().count();
            findings.push(match Finding::of(&report, if failures > 0 { "unsafe" } else { "safe" }) {
                Finding::Agrees(_) if found != failures => {
                    Finding::Disagrees(format!("{options:?}: {found} of {failures} fail"))
                }
                Finding::Agrees(answer) => Finding::Agrees(format!("{question} under {model}, {answer}")),
                Finding::Disagrees(how) => Finding::Disagrees(format!("{options:?}: {how}")),
                other => other,
            });
        };
        ask("no other outcome", &format!("others_{model}"), &["assertion"], 0);
        ask("deadlock", "run", &["deadlock"], truth.deadlocks.into());
        if !sought.is_empty() {
            ask("each outcome", &format!("outcomes_{model}"), &["assertion", "--all"], sought.len());
        }
        if model == "sc" {
            ask("race", "run", &["data-race"], truth.races.into());
        }
    }
    findings.extend((plain.outcomes != buffered.outcomes).then(|| Finding::Counted("buffers add outcomes".into())));
    if !findings.iter().any(Finding::disagrees) {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    findings
}
