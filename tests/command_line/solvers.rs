//! `--solver`, and `unspool search`.

use super::{Desk, Outcome, finish};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const UNSPOOL: &str = env!("CARGO_BIN_EXE_unspool");
const WRAPS: &str = "#include <assert.h>
unsigned char nondet_uchar(void);
int main(void) {
  unsigned char cells[4], low = nondet_uchar(), high = nondet_uchar();
  __CPROVER_assume(low <= high && cells[low % 4] == 7);
  unsigned char middle = SUM;
  assert(middle >= low);
}";
const FAULTY: &str = "-DSUM=(unsigned char)(low + high) / 2";
const MENDED: &str = "-DSUM=low + (high - low) / 2";

/// The script stands for the solver of this name, and is given the file of the question.
fn with_solver(name: &str, script: &str, arguments: &[&str]) -> Outcome {
    let desk = Desk::with(&[("a.c", WRAPS.as_bytes()), (name, format!("#!/bin/sh\n{script}\n").as_bytes())]);
    let folder = desk.0.path();
    std::fs::set_permissions(folder.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    finish(desk.command(&[&["a.c", "--solver", name], arguments].concat()).env("PATH", path), "")
}

#[test]
fn another_solver_gives_the_verdict_and_its_counterexample_is_replayed() {
    for (name, command) in [("kissat", "search"), ("bitwuzla", "check")] {
        let [faulty, mended] = [FAULTY, MENDED]
            .map(|sum| with_solver(name, &format!("exec {UNSPOOL} {command} $1"), &[sum, "--json"]).json());
        assert_eq!((&faulty["violations"][0]["replayed"], &mended["verdict"]), (&true.into(), &"safe".into()));
        assert_eq!([&faulty["decided_by"]["solver"], &mended["decided_by"]["solver"]], [name; 2]);
    }
}

#[test]
fn a_solver_that_is_missing_crashes_or_is_wrong_is_an_error() {
    let desk = Desk::with(&[("a.ll", super::SAFE.as_bytes())]);
    finish(desk.command(&["a.ll", "--solver", "z3"]).env("PATH", ""), "").is_refusal("there is no `z3` on PATH");
    let failures = [
        ("cadical", "kill -SEGV $$", "the solver `cadical` ended with signal: 11"),
        ("z3", "echo out of memory >&2; exit 3", "exit status: 3, saying: out of memory"),
        ("cadical", "echo s UNSATISFIABLE; exit 134", "ended with exit status: 134"),
        ("kissat", "echo s UNKNOWN", "gave no answer, but said: s UNKNOWN"),
        ("z3", "echo unknown", "gave no answer"),
        ("cadical", "echo s SATISFIABLE; echo v 0", "does not satisfy the question"),
        ("bitwuzla", "echo sat", "does not satisfy the question"),
    ];
    for (name, script, message) in failures {
        with_solver(name, script, &[MENDED]).is_refusal(message);
    }
}

#[test]
fn a_certificate_does_not_take_the_word_of_another_solver_and_a_time_limit_ends_it() {
    for (name, answer) in [("cadical", "s UNSATISFIABLE"), ("z3", "unsat")] {
        assert_eq!(with_solver(name, &format!("echo {answer}"), &[FAULTY, "--certify"]).status, 12);
    }
    assert_eq!(with_solver("z3", "exec sleep 600", &[MENDED, "--timeout", "2"]).status, 12);
}

fn search(name: &str, text: &str, arguments: &[&str]) -> Outcome {
    let desk = Desk::with(&[(name, text.as_bytes())]);
    finish(Command::new(UNSPOOL).args(["search", name]).args(arguments).current_dir(desk.0.path()), "")
}

#[test]
fn the_search_is_told_step_by_step_with_the_decisions_that_are_given() {
    let told = search("a.cnf", "c 1 it rains\np cnf 2 2\n-1 2 0\n-1 -2 0\n", &["--decide", "1"]);
    let expected = "\
c You decide that x1 (it rains) is true. Level 1 begins.
c C1 has one literal left that can be true, so x2 is true.
c Conflict: every literal of C2 is false. It follows from x1, so that must never hold again.
c The solver learns L1, ¬x1, and jumps back to level 0, the lowest at which that forces ¬x1.
c L1 has one literal left that can be true, so x1 (it rains) is false.
c No clause forces anything, so the solver decides that x2 is false. Level 1 begins.
c Satisfiable: every variable has a value, and no clause is false.
s SATISFIABLE
v -1 -2 0
";
    assert_eq!((told.status, &*told.stdout), (10, expected));
    search("a.cnf", "1 0\n2 or 3 0", &[]).is_refusal("a.cnf:2:3");
}

#[test]
fn a_variable_of_a_program_is_the_bit_that_it_is_named_after() {
    let source = "#include <assert.h>\nunsigned char nondet_uchar(void);\nint main(void) {\n  unsigned char first = nondet_uchar();\n  \
                  unsigned char flipped = ~first + 3;\n  assert(flipped != 0x5a);\n}";
    let told = search("a.c", source, &[]).stdout;
    for bit in 0..8 {
        let value = !(0x5a_u8 - 3) >> bit & 1 == 1;
        assert!(told.contains(&format!("(bit {bit} of `first#0`, line 4) is {value}")), "{told}");
    }
    assert_eq!(search("a.c", WRAPS, &[MENDED]).status, 0);
    search("a.c", "int main(void) {}", &[]).is_refusal("no clauses to search");
}
