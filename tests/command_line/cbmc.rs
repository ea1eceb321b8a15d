//! `unspool cbmc`. The statuses and ids are those that CBMC 6.6 gives.

use super::{Desk, Outcome, finish};
use std::process::Command;

const SUM: &[u8] = b"#include <assert.h>
int main(void) {
  int n, sum = 0, cells[2];
  for (int i = 0; i < 3; i++) sum++;
  assert(n != sum);
  assert(n != 3);
  assert(sum == 3);
  cells[n] = 0;
}\n";

fn cbmc(program: &[u8], arguments: &str) -> Outcome {
    let desk = Desk::with(&[("a.c", program)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
    finish(command.args(["cbmc", "a.c"]).args(arguments.split_whitespace()).current_dir(desk.0.path()), "")
}

#[track_caller]
fn prints(outcome: Outcome, status: i32, parts: &[&str]) {
    let text = outcome.stdout + &outcome.stderr;
    assert!(outcome.status == status && parts.iter().all(|it| text.contains(it)), "exit {}: {text}", outcome.status);
}

#[test]
fn every_property_is_reported_and_a_failure_hides_no_other() {
    let lines = [
        "a.c function main\n",
        "[main.assertion.1] line 5 assertion n != sum: FAILURE\n",
        "[main.assertion.2] line 6 assertion n != 3: FAILURE\n",
        "[main.assertion.3] line 7 assertion sum == 3: SUCCESS\n",
        "[main.array_bounds.1] line 8 invalid memory access: FAILURE\n",
        "** 3 of 6 failed\nVERIFICATION FAILED\n",
    ];
    prints(cbmc(SUM, ""), 10, &lines);
}

#[test]
fn the_bound_counts_visits_of_the_head() {
    let quiet = "--no-assertions --no-bounds-check";
    prints(
        cbmc(SUM, &format!("{quiet} --unwind 3")),
        10,
        &["[main.unwind.0] line 4 unwinding assertion loop 0: FAILURE"],
    );
    prints(cbmc(SUM, &format!("{quiet} --unwind 1 --unwindset main.0:4")), 0, &["VERIFICATION SUCCESSFUL"]);
    prints(
        cbmc(SUM, "--unwind 3 --no-unwinding-assertions"),
        0,
        &["note: runs beyond the bound are not checked: the loop `main.0`"],
    );
    prints(cbmc(b"int main(void) { int i = 0; while (i < 100) i++; assert(i != 100); }", ""), 10, &[]);
}

#[test]
fn an_inner_loop_is_numbered_first() {
    let nested = b"int main(void) {\n  for (int i = 0; i < 2; i++)\n    for (int j = 0; j < 2; j++);\n}";
    prints(cbmc(nested, "--show-loops"), 0, &["Loop main.0:\n  file a.c line 3", "Loop main.1:\n  file a.c line 2"]);
}

#[test]
fn properties_are_shown_chosen_and_traced() {
    prints(cbmc(SUM, "--show-properties"), 0, &["Property main.assertion.3:\n  file a.c line 7 function main\n"]);
    prints(cbmc(SUM, "--property main.assertion.3"), 0, &["** 0 of 1 failed"]);
    prints(cbmc(SUM, "--property main.assertion.3 --unwind 2"), 10, &["loop 0: FAILURE", "** 1 of 2 failed"]);
    prints(
        cbmc(SUM, "--property main.assertion.2 --trace"),
        10,
        &["Trace for main.assertion.2:", "  sum=3\n", "Violated property:"],
    );
    let json = cbmc(SUM, "--json-ui --property main.assertion.2").json();
    assert_eq!([&json[1]["result"][0]["status"], &json[2]["cProverStatus"]], ["FAILURE", "failure"]);
    prints(
        cbmc(super::projects::GRADES, "--cover branch"),
        0,
        &["line 5 function main the condition is true: FAILED", "** 10 of 11 covered"],
    );
}

#[test]
fn what_is_not_supported_is_named() {
    prints(cbmc(SUM, "--depth 5"), 64, &["CBMC's --depth is not supported: bound the loops"]);
    prints(cbmc(SUM, "--unwind"), 64, &["--unwind needs a value"]);
    prints(cbmc(SUM, "--z3 --object-bits 12"), 10, &["no effect here: --z3, --object-bits 12"]);
    prints(cbmc(b"int fork(void); int main(void) { fork(); }", ""), 5, &["`fork`", "VERIFICATION INCONCLUSIVE"]);
    let frees = b"void drop(int *p)\n  __CPROVER_frees(p) {}\nint main(void) {}";
    prints(cbmc(frees, ""), 6, &["`__CPROVER_frees` is not supported here"]);
    Desk::with(&[]).check(&["a.c", "--bounds-check"]).is_refusal("`unspool cbmc` takes its command lines");
}
