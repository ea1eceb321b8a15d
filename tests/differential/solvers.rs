//! The exported formulas of generated programs, solved by Z3 and CaDiCaL and compared with the native runs.

use crate::exhaustive::{AS_NATIVELY, Question, SETTINGS, questions};
use crate::generate;
use crate::tools::{Finding, emit, folder, run};

/// With the format that it reads, and what it prints for a satisfiable and an unsatisfiable formula.
const SOLVERS: [(&str, &[&str], &str, [&str; 2]); 3] = [
    ("z3", &["-T:20", "-smt2"], "smt2", ["sat", "unsat"]),
    ("z3", &["-T:20", "-smt2"], "smt2-quantified", ["sat", "unsat"]),
    ("cadical", &["-t", "20", "-q", "-n"], "dimacs", ["s SATISFIABLE", "s UNSATISFIABLE"]),
];
const GIVING_UP: [&str; 3] = ["timeout", "unknown", "c UNKNOWN"];

pub fn judge(seed: u64) -> Vec<Finding> {
    let (folder, setting) = (folder(&format!("solvers-{seed}")), SETTINGS[seed as usize % SETTINGS.len()]);
    let mut findings = vec![];
    for Question { entry, bound, verdict, .. } in questions(&folder, &generate::program(seed), setting, seed).unwrap() {
        for (solver, flags, format, answers) in SOLVERS {
            let (file, bound) = (format!("{entry}-{bound}.{format}"), bound.to_string());
            let options = [&["--entry", entry, "--unwind", &bound, AS_NATIVELY], setting.check].concat();
            std::fs::write(folder.join(&file), emit(&folder, "questions.ll", format, &options).unwrap()).unwrap();
            let printed = String::from_utf8(run(&folder, solver, &[flags, &[&file]].concat()).stdout).unwrap();
            let expected = answers[usize::from(verdict != "unsafe")];
            findings.push(match printed.lines().next().unwrap_or_default() {
                answer if answer == expected => Finding::Agrees(format!("{format} {expected}")),
                answer if GIVING_UP.contains(&answer) => Finding::Undecided(format.into()),
                answer => Finding::Disagrees(format!("{solver} says `{answer}` of {file}, not `{expected}`")),
            });
        }
    }
    if !findings.iter().any(Finding::disagrees) {
        std::fs::remove_dir_all(folder).unwrap();
    }
    findings
}
