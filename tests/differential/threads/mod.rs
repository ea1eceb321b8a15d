//! Programs with threads against a plain enumeration: the same outcomes, deadlocks and races.

mod enumerate;
mod program;

use crate::tools::{Finding, check, folder};
use enumerate::enumerate;
use program::Program;
use std::collections::BTreeSet;
use std::path::Path;

/// Each of so many outcomes has an assertion of its own, which must fail.
const MOST_SOUGHT: usize = 12;

pub fn judge(seed: u64) -> Vec<Finding> {
    let (folder, program) = (folder(&format!("threads-{seed}")), Program::new(seed));
    let (plain, buffered) = (enumerate(&program, false), enumerate(&program, true));
    let mut findings = Vec::new();
    for (model, truth) in [("sc", &plain), ("tso", &buffered)] {
        let verdict = |name: &str, ending: &str, checks: &str, fails: bool| {
            let file = format!("{name}-{model}.c");
            std::fs::write(folder.join(&file), program.text(ending)).unwrap();
            let report = check(&folder, &file, &["--memory-model", model, "--malloc-succeeds", "--checks", checks]);
            labelled(Finding::of(&report, if fails { "unsafe" } else { "safe" }), name, model)
        };
        let cases: String = truth.outcomes.iter().map(|outcome| format!("case {outcome}u: ")).collect();
        findings.push(verdict(
            "others",
            &format!("  switch (outcome) {{ default: assert(0); {cases}; }}\n"),
            "assertion",
            false,
        ));
        findings.push(verdict("deadlock", "", "deadlock", truth.deadlocks));
        findings.extend((model == "sc").then(|| verdict("race", "", "data-race", truth.races)));
        let mut sought = Vec::from_iter(truth.outcomes.iter().copied());
        fastrand::Rng::with_seed(seed).shuffle(&mut sought);
        sought.sort_by_key(|outcome| plain.outcomes.contains(outcome));
        sought.truncate(MOST_SOUGHT);
        findings.extend(
            (!sought.is_empty()).then(|| labelled(reaches(&folder, &program, model, &sought), "outcomes", model)),
        );
    }
    findings.extend((plain.outcomes != buffered.outcomes).then(|| Finding::Counted("buffers add outcomes".into())));
    if !findings.iter().any(Finding::disagrees) {
        std::fs::remove_dir_all(&folder).unwrap();
    }
    findings
}

fn labelled(finding: Finding, question: &str, model: &str) -> Finding {
    match finding {
        Finding::Agrees(answer) => Finding::Agrees(format!("{question} under {model}, {answer}")),
        Finding::Disagrees(how) => Finding::Disagrees(format!("{question}-{model}.c: {how}")),
        other => other,
    }
}

fn reaches(folder: &Path, program: &Program, model: &str, outcomes: &[u32]) -> Finding {
    let ending: String = outcomes.iter().map(|outcome| format!("  assert(outcome != {outcome}u);\n")).collect();
    let file = format!("outcomes-{model}.c");
    std::fs::write(folder.join(&file), program.text(&ending)).unwrap();
    let report =
        check(folder, &file, &["--memory-model", model, "--malloc-succeeds", "--checks", "assertion", "--all"]);
    let violations = report.iter().flat_map(|report| report["violations"].as_array()).flatten();
    let lines = BTreeSet::from_iter(violations.map(|it| it["line"].as_u64()));
    match Finding::of(&report, "unsafe") {
        Finding::Agrees(_) if lines.len() != outcomes.len() => {
            Finding::Disagrees(format!("{} of {} are reached", lines.len(), outcomes.len()))
        }
        Finding::Agrees(_) => Finding::Agrees("all reached".into()),
        other => other,
    }
}
