//! Generated functions beside their mutants, which are run on every input, and beside what InstCombine makes of them.

mod function;
mod meaning;

use crate::tools::{Finding, check, folder, output};
use fastrand::Rng;
use function::{Function, declarations};
use meaning::{WIDTH, may_stand_for};
use std::fs;
use std::path::Path;

/// The folder stays if they disagree.
fn judge(folder: &Path, pair: &str, expected: &str, what: &str) -> Finding {
    fs::write(folder.join("pair.ll"), pair).unwrap();
    let finding = Finding::of(&check(folder, "pair.ll", &[]), expected);
    if !finding.disagrees() {
        fs::remove_dir_all(folder).unwrap();
    }
    match finding {
        Finding::Agrees(verdict) => Finding::Agrees(format!("{verdict}, beside {what}")),
        other => other,
    }
}

pub fn beside_a_mutant(seed: u64) -> Finding {
    let rng = &mut Rng::with_seed(seed);
    let first = Function::random(rng);
    let second = first.mutant(rng);
    let pair = first.text("src", WIDTH, false) + &second.text("tgt", WIDTH, false);
    let expected = if may_stand_for(&second, &first) { "safe" } else { "unsafe" };
    judge(&folder(&format!("mutant-{seed}")), &pair, expected, "a mutant")
}

pub fn beside_instcombine(seed: u64) -> Finding {
    let (folder, function) = (folder(&format!("instcombine-{seed}")), Function::random(&mut Rng::with_seed(seed)));
    let (width, in_memory) = match seed % 4 {
        0 => (WIDTH, false),
        1 if function.is_cheap() => (32, false),
        rest => (8, rest == 2),
    };
    fs::write(folder.join("given.ll"), function.text("tgt", width, in_memory) + &declarations(width)).unwrap();
    match output(&folder, "opt", &["-S", "-passes=instcombine", "given.ll"]) {
        Ok(combined) => judge(&folder, &(combined + &function.text("src", width, in_memory)), "safe", "InstCombine's"),
        // It insists on reaching a fixed point in one pass.
        Err(message) if message.contains("fixpoint") => Finding::Skipped("`opt` gave up".into()),
        Err(message) => Finding::Disagrees(message),
    }
}
