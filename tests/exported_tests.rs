//! `--emit test`: the file, built by the command in its own heading, makes the program fail natively.

use std::process::{Command, Stdio};

const DOUBT: &str = "the native run may";

/// Returns the test, and for gcc and then any installed clang the messages of the native run if that fails.
fn export(program: &str, options: &[&str]) -> (String, Vec<Option<String>>) {
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &[&str]| {
        Command::new(program).args(arguments).current_dir(&folder).stdin(Stdio::null()).output()
    };
    std::fs::write(folder.path().join("program.c"), program).unwrap();
    let emitted = run(env!("CARGO_BIN_EXE_unspool"), &[&["check", "program.c", "--emit", "test"], options].concat());
    let emitted = emitted.unwrap();
    assert!(emitted.status.success(), "{}", String::from_utf8_lossy(&emitted.stderr));
    let test = String::from_utf8(emitted.stdout).unwrap();
    std::fs::write(folder.path().join("test.c"), &test).unwrap();

    let command = test.lines().find(|line| line.ends_with("program.c test.c")).expect("the heading has a command");
    let words: Vec<&str> = command.split_whitespace().skip(1).collect();
    let clangs = ["clang".into()].into_iter().chain((14..=22).rev().map(|version| format!("clang-{version}")));
    // The clang that the test command brings cannot build for this machine.
    let clang = clangs.into_iter().find(|name: &String| run(name, &["--version"]).is_ok());
    let run_built_by = |compiler: &str| {
        let built = run(compiler, &words[1..]).unwrap();
        assert!(built.status.success(), "{test}\n{}", String::from_utf8_lossy(&built.stderr));
        let native = run(folder.path().join("a.out").to_str().unwrap(), &[]).unwrap();
        (!native.status.success()).then(|| String::from_utf8_lossy(&native.stderr).into())
    };
    let messages = ["gcc"].into_iter().chain(clang.as_deref()).map(run_built_by).collect();
    (test, messages)
}

/// The line that must fail ends in `// here`.
#[track_caller]
fn assert_fails_here(program: &str, options: &[&str]) {
    let line = program.lines().position(|line| line.ends_with("// here")).unwrap() + 1;
    let (test, runs) = export(program, options);
    let failures: Option<Vec<String>> = runs.into_iter().collect();
    let Some([messages, ..]) = failures.as_deref() else { panic!("the native run passes:\n{test}") };
    let places = [format!("program.c:{line}"), format!("program.c, line {line}")];
    assert!(places.iter().any(|place| messages.contains(place)), "{test}\n{messages}");
    assert!(!test.contains(DOUBT), "{test}");
}

/// The heading gives this reason why the native run may not fail. Returns whether it fails under gcc.
#[track_caller]
fn assert_doubts(program: &str, reason: &str) -> bool {
    let (test, messages) = export(program, &[]);
    assert!(test.lines().any(|line| line.contains(DOUBT) && line.contains(reason)), "{test}");
    messages[0].is_some()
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
        &["--stub", "log_it"],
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
    assert!(messages.iter().all(|it| it.as_deref() == Some("An assertion fails\n")), "{test}");
    let (test, _) = export("int main(void) { int unset; return 1 / (unset ^ 7) == 0; }", &[]);
    assert!(test.contains("cannot set these inputs") && test.contains("unset = 7"), "{test}");
}

#[test]
fn standard_input_is_typed_for_the_real_library() {
    assert_fails_here(
        r#"#include <assert.h>
        #include <errno.h>
        #include <stdio.h>
        #include <string.h>
        int main(void) {
          int day, n; unsigned mask; double x; char word[4], line[6], c;
          if (scanf("%2d%d,%x %lf %3s%*[^\n]%*c", &day, &n, &mask, &x, word) != 5) return 0;
          if (day != 7 || n != -40 || mask != 0xbeef || x != 0.1 || strcmp(word, "a\"")) return 0;
          if (!fgets(line, sizeof line, stdin) || memcmp(line, "\0?\n", 4)) return 0;
          if (scanf("%d", &n) != 0 || getchar() != 'q' || scanf(" %c", &c) != 1 || c != '\\') return 0;
          if (scanf("%d", &n) != 1 || n != 0 || errno != ERANGE) return 0;
          assert(scanf("%d", &n) != 1 || feof(stdin)); // here
        }"#,
        &[],
    );
    assert_fails_here(
        "#include <stdio.h>\nint main(void) {\n  char line[40];\n  fgets(line, 42, stdin); // here\n}",
        &[],
    );
}

#[test]
fn a_conversion_that_fails_to_store_still_gets_its_text() {
    for conversion in ["%d", "%lf", "%c", "%s", "%[^,]"] {
        let program =
            format!("#include <stdio.h>\nint main(void) {{ void *p = 0; p += 8; scanf(\"{conversion}\", p); }}");
        let (test, messages) = export(&program, &[]);
        assert!(messages.iter().all(Option::is_some), "{test}");
    }
}

#[test]
fn just_the_allocations_that_failed_fail() {
    assert_fails_here(
        "#include <assert.h>
        #include <errno.h>
        #include <stdlib.h>
        #include <string.h>
        int main(void) {
          char *a = malloc(1), *b = malloc(1), *c = calloc(1, 1), *d = strdup(\"d\"), *e = realloc(a, 2);
          assert(!(a && !b && !c && !d && !e && errno == ENOMEM && malloc(1))); // here
        }",
        &[],
    );
}

#[test]
fn just_the_output_that_failed_fails() {
    assert_fails_here(
        r#"#include <assert.h>
        #include <errno.h>
        #include <stdio.h>
        int main(void) {
          if (printf("%d\n", 12) != 3 || ferror(stdout) || printf("a") >= 0 || errno != EPIPE) return 0;
          if (putc('a', stdout) < 0 || fputc('a', stdout) >= 0 || fflush(NULL) == 0 || ferror(stderr)) return 0;
          assert(fwrite("abc", 1, 3, stderr) != 2 || !ferror(stderr) || puts("a") < 0); // here
        }"#,
        &[],
    );
}

#[test]
fn main_gets_its_arguments_and_the_time() {
    assert_fails_here(
        r#"#include <assert.h>
        #include <math.h>
        #include <string.h>
        #include <time.h>
        int main(int argc, char **argv) {
          assert(argc != 6 || strcmp(argv[2], "-v") || time(0) != 49 || sqrt(argc + 3) != 3); // here
        }"#,
        &[],
    );
}

#[test]
fn a_failure_that_a_sanitizer_may_miss_says_why() {
    let main = |body: &str| {
        format!("#include <stdio.h>\n#include <string.h>\nint nondet_int(void);\nint main(void) {{ {body} }}")
    };
    let member = main("struct { char name[4]; int mark; } it; strcpy(it.name, \"Anna\"); puts(it.name);");
    assert!(assert_doubts(&member, "member array"));
    assert_doubts("void f(int a[static 1], int b[static 1]) { *a = 1; *b = 0; *b = 1 / *a; }", "these conditions");
    assert_doubts(&main("char *word = 0; scanf(\"%s\", word);"), "null for a string");
    assert_doubts(&main("printf(\"%d\", 1.5);"), "types of arguments");
    assert_doubts(&main("char text[4] = {0}, *p = text; return p[4000];"), "misses the bytes");
    assert_doubts(&main("return 1 / puts(\"a\") == 5;"), "musl");
    assert_doubts(&main("return nondet_int() + 1 < 0;"), "simplify");
}

#[test]
fn the_stack_is_as_small_as_it_was_checked_with() {
    let program = "int main(void) { char cells[1 << 20]; cells[0] = 0; return cells[0]; }";
    let (test, messages) = export(program, &["--stack-size", "512K"]);
    assert!(messages.iter().all(Option::is_some), "{test}");
}

#[test]
fn a_program_in_the_lenient_dialect_builds_and_aborts() {
    let (test, messages) = export("inline one() { return 1; }\nmain() { if (nondet_int() == one()) abort(); }", &[]);
    assert!(messages.iter().all(Option::is_some) && !test.contains(DOUBT), "{test}");
}
