//! `--emit test`: the file, built by the command in its own heading, makes the program fail natively.

use std::process::Command;

/// Returns the test, and the messages of the native run if that fails.
fn export(program: &str, options: &[&str]) -> (String, Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &[&str]| Command::new(program).args(arguments).current_dir(&folder).output();
    std::fs::write(folder.path().join("program.c"), program).unwrap();
    let emitted = run(env!("CARGO_BIN_EXE_unspool"), &[&["check", "program.c", "--emit", "test"], options].concat());
    let emitted = emitted.unwrap();
    assert!(emitted.status.success(), "{}", String::from_utf8_lossy(&emitted.stderr));
    let test = String::from_utf8(emitted.stdout).unwrap();
    std::fs::write(folder.path().join("test.c"), &test).unwrap();

    let command = test.lines().find(|line| line.ends_with("program.c test.c")).expect("the heading has a command");
    let words: Vec<&str> = command.split_whitespace().skip(1).collect();
    let built = run(words[0], &words[1..]).unwrap();
    assert!(built.status.success(), "{test}\n{}", String::from_utf8_lossy(&built.stderr));
    let native = run(folder.path().join("a.out").to_str().unwrap(), &[]).unwrap();
    (test, (!native.status.success()).then(|| String::from_utf8_lossy(&native.stderr).into()))
}

/// The line that must fail ends in `// here`.
#[track_caller]
fn assert_fails_here(program: &str, options: &[&str]) {
    let line = program.lines().position(|line| line.ends_with("// here")).unwrap() + 1;
    let (test, messages) = export(program, options);
    let messages = messages.unwrap_or_else(|| panic!("the native run passes:\n{test}"));
    let places = [format!("program.c:{line}"), format!("program.c, line {line}")];
    assert!(places.iter().any(|place| messages.contains(place)), "{test}\n{messages}");
    assert!(!test.contains("cannot set"), "{test}");
}

#[test]
fn inputs_of_every_type_come_in_the_order_of_the_calls() {
    assert_fails_here(
        r#"#include <assert.h>
        struct pair { long long a; int b; };
        char nondet_char(void); unsigned nondet_uint(void); long long nondet_long(void); _Bool nondet_bool(void);
        float nondet_float(void); double nondet_double(void); struct pair nondet_pair(void);
        int never_called(void); void log_it(int); void __CPROVER_assume(_Bool);
        extern short setting[3];
        int main(void) {
          int found = 1;
          for (int i = 0; i < 3; i++) found &= nondet_char() == 'a' - 100 * i;
          log_it(found);
          __CPROVER_assume(nondet_uint() == 4000000000u);
          if (!nondet_bool()) return never_called();
          found &= nondet_long() == -9223372036854775807 - 1;
          float small = nondet_float(), odd = nondet_float();
          found &= small == 1e-42f && odd != odd && nondet_double() == -1 / 0.0;
          struct pair pair = nondet_pair();
          assert(!(found && pair.a == -5 && pair.b == 6 && setting[2] == -300)); // here
        }"#,
        &[],
    );
}

#[test]
fn an_entry_other_than_main_gets_its_arguments() {
    let middle = "int middle(int low, int high) {\n  if (low < 0 || high < low) return 0;\n  \
                  return (low + high) / 2; // here\n}\n";
    assert_fails_here(middle, &[]);
    assert_fails_here(&format!("{middle}int main(void) {{ return 0; }}"), &["--entry", "middle"]);
}

#[test]
fn symbolic_memory_is_filled_call_by_call() {
    assert_fails_here(
        r#"void klee_make_symbolic(void *, __SIZE_TYPE__, const char *);
        int main(void) {
          int unread, cells[4];
          klee_make_symbolic(&unread, sizeof unread, "unread");
          klee_make_symbolic(cells, sizeof cells, "cells");
          return cells[1] == 77777 ? 100 / (cells[3] ^ 12345) == 0 : 0; // here
        }"#,
        &[],
    );
}

#[test]
fn a_use_after_free_is_caught_by_the_sanitizer_that_the_heading_names() {
    assert_fails_here(
        "#include <stdlib.h>
        int main(void) {
          int *p = calloc(1, sizeof *p);
          if (rand() == 4242) free(p);
          return *p; // here
        }",
        &[],
    );
}

#[test]
fn what_cannot_be_set_is_named_and_messages_stay_in_the_comment() {
    let (test, messages) = export(
        r#"void __CPROVER_assert(_Bool, const char *); int nondet_int(void);
        int main(void) {
          int unset;
          __CPROVER_assert(nondet_int() != 3 && unset == unset, "*/\n#error out \\");
          return 0;
        }"#,
        &[],
    );
    assert_eq!(messages.as_deref(), Some("An assertion fails\n"), "{test}");
    let (test, _) = export("int main(void) { int unset; return 1 / (unset ^ 7) == 0; }", &[]);
    assert!(test.contains("cannot set these inputs") && test.contains("unset = 7"), "{test}");
}
