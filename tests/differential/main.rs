//! The checker against native runs and other solvers. docs/trust.md describes the method.
//!
//! The ignored tests take long or need more tools: `cargo xtask soak` runs them.

mod csmith;
mod exhaustive;
mod exports;
mod generate;
mod libc;
#[path = "../common/native_test.rs"]
mod native_test;
mod pairs;
#[path = "../common/programs.rs"]
mod programs;
mod proofs;
mod scripts;
mod solvers;
mod students;
mod tactics;
mod threads;
mod tools;

use exhaustive::{SETTINGS, STRATEGIES, Setting};
use std::sync::atomic::{AtomicBool, Ordering};
use tools::{Finding, compare, folder, seeds};

/// Shrinking is slow, and one fault tends to show in many programs.
static HAS_SHRUNK: AtomicBool = AtomicBool::new(false);

/// On the first disagreement, leaves a shrunken program to be mended and then added to `tests/programs`.
fn judge_generated(name: &str, seed: u64, settings: &[Setting]) -> Vec<Finding> {
    let (folder, setting) = (folder(&format!("{name}-{seed}")), settings[seed as usize % settings.len()]);
    let judge = |program: &str| exhaustive::judge(&folder, program, setting, seed);
    let program = generate::program(seed);
    let findings = judge(&program).unwrap_or_else(|error| vec![Finding::Disagrees(error)]);
    if !findings.iter().any(Finding::disagrees) {
        std::fs::remove_dir_all(&folder).unwrap();
    } else if !HAS_SHRUNK.swap(true, Ordering::Relaxed) {
        let disagrees = |program: &str| judge(program).is_ok_and(|findings| findings.iter().any(Finding::disagrees));
        let shrunk = exhaustive::shrink(&program, disagrees);
        eprintln!("{} with {setting:?}: {:?}", folder.join("program.c").display(), judge(&shrunk));
    }
    findings
}

#[test]
fn a_few_generated_programs_agree_with_native_runs() {
    compare(0..16, |&seed| judge_generated("quick", seed, &SETTINGS));
}

#[test]
fn so_do_a_few_under_the_other_strategies() {
    compare(16..21, |&seed| judge_generated("quick", seed, &STRATEGIES));
}

#[test]
fn a_few_programs_of_students_agree_with_native_runs() {
    students::compare_seeds("quick-students", 0..8, &["cc"]);
}

#[test]
fn a_few_calls_of_the_library_give_what_glibc_gives() {
    libc::compare("quick-libc", 0, 60);
}

#[test]
#[ignore = "takes minutes"]
fn soak_library_models_give_what_glibc_gives() {
    seeds(1..41).for_each(|seed| libc::compare("libc", seed, 100));
}

#[test]
fn a_few_mutants_get_the_verdict_that_running_them_gives() {
    compare(0..60, |&seed| vec![pairs::beside_a_mutant(seed)]);
}

#[test]
fn a_few_loops_are_proved_only_if_no_state_fails() {
    compare(0..8, |&seed| proofs::judge(seed));
}

#[test]
fn a_few_threads_do_what_some_interleaving_does() {
    compare(0..6, |&seed| threads::judge(seed));
}

#[test]
#[ignore = "takes long"]
fn soak_threads() {
    compare(seeds(0..2000), |&seed| threads::judge(seed));
}

#[test]
#[ignore = "takes long"]
fn soak_proofs() {
    compare(seeds(0..2000), |&seed| proofs::judge(seed));
}

#[test]
#[ignore = "needs opt"]
fn soak_pairs() {
    compare(seeds(0..2000), |&seed| vec![pairs::beside_a_mutant(seed), pairs::beside_instcombine(seed)]);
}

#[test]
#[ignore = "needs gcc, and clang with its sanitizers"]
fn soak_students_programs() {
    students::compare_seeds("students", seeds(0..2000), &["gcc", &tools::clang()]);
}

#[test]
#[ignore = "needs gcc, and clang with its sanitizers, both for 32 bits too"]
fn soak_native_runs_of_exported_tests() {
    exports::compare_cases(seeds(0..u64::MAX));
}

#[test]
#[ignore = "takes long"]
fn soak_strategies() {
    compare(seeds(2000..2200), |&seed| judge_generated("strategies", seed, &STRATEGIES));
}

#[test]
#[ignore = "takes long"]
fn soak_generated_programs() {
    compare(seeds(0..2000), |&seed| judge_generated("generated", seed, &SETTINGS));
}

#[test]
#[ignore = "needs csmith"]
fn soak_csmith_programs() {
    compare(seeds(0..340), |&seed| csmith::judge(seed));
}

#[test]
#[ignore = "needs z3"]
fn soak_scripts() {
    compare(seeds(0..2000), |&seed| scripts::judge(seed));
}

#[test]
#[ignore = "needs z3 and cadical"]
fn soak_exported_formulas() {
    compare(seeds(0..100), |&seed| solvers::judge(seed));
}

#[test]
#[ignore = "needs gcc, and clang with its sanitizers, both for 32 bits too"]
fn soak_tactics_change_no_verdict() {
    tactics::compare_programs();
}
