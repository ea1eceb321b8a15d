//! `--explain`.

use super::Desk;
use serde_json::Value;

fn lines(list: &Value) -> Vec<usize> {
    list.as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap() as usize).collect()
}

/// Lines that end in `needed` or `spare` say what is expected of them.
#[track_caller]
fn explains(name: &str, source: &str, options: &[&str]) {
    let report =
        Desk::with(&[(name, source.as_bytes())]).check(&[&[name, "--explain", "--json"], options].concat()).json();
    let marked = |word| Vec::from_iter(source.lines().zip(1..).filter(|it| it.0.ends_with(word)).map(|it| it.1));
    let found = ["needed", "unneeded_assumptions", "undecided"].map(|list| lines(&report["explanation"][list]));
    assert_eq!(found, [marked("needed"), marked("spare"), vec![]]);
}

const AVERAGE: &str = "#include <assert.h>
#include <stdio.h>
int nondet_int(void);
static int half(int n) {
  return n / 2; // needed
}
int main(void) {
  int low = nondet_int(), high = nondet_int(), other = nondet_int();
  __CPROVER_assume(0 <= low && low <= high); // needed
  __CPROVER_assume(other > 5); // spare
  __CPROVER_assume(high < 1000); // spare
  unsigned noise = other * 3u;
  int middle = low + half(high - low); // needed
  if (noise > 7)
    printf(\"%u\\n\", noise);
  assert(middle <= high); // needed
}";

#[test]
fn the_lines_and_assumptions_that_a_proof_needs_are_told_from_the_rest() {
    explains("a.c", AVERAGE, &[]);
    let text = Desk::with(&[("a.c", AVERAGE.as_bytes())]).check(&["a.c", "--explain"]);
    assert!(text.stdout.contains("line 9  assumed  __CPROVER_assume(0 <= low"), "{}", text.stdout);
    assert_eq!((text.stdout.matches("This assumption is not needed.").count(), text.status), (2, 0));
}

#[test]
fn every_check_counts_and_so_does_the_end_of_a_loop() {
    let source = "#include <string.h>
int nondet_int(void);
struct pair { int a, b; };
int main(void) {
  int table[8], n = nondet_int(), unused[4] = {1, 2, 3, 4};
  __CPROVER_assume(n < 8); // needed
  __CPROVER_assume(n < 10); // spare
  struct pair one = {1, 2}; // needed
  struct pair copy = one; // needed
  memset(table, 0, sizeof table);
  for (int i = 0; i < n; i++) // needed
    table[i] = 7;
  return 10 / copy.b;
}";
    explains("a.c", source, &[]);
}

#[test]
fn in_ir_each_instruction_is_a_line() {
    let source = "define i8 @f(i8 %x, i8 %y) {
  %small = and i8 %x, 15 ; needed
  %other = xor i8 %y, 3
  %sum = add nuw i8 %small, 100
  %result = or i8 %sum, %other
  ret i8 %result
}";
    explains("a.ll", source, &["--poison", "eager"]);
}

#[test]
fn a_bug_has_no_explanation() {
    let report = Desk::with(&[("a.ll", super::OVERFLOW.as_bytes())]).check(&["a.ll", "--explain", "--json"]).json();
    assert_eq!((&report["verdict"], &report["explanation"]), (&"unsafe".into(), &Value::Null));
}
