//! `--emit test`: the file, built by the command in its own heading, makes the program fail natively.

#[path = "common/native_test.rs"]
mod native_test;

use native_test::{DOUBT, failure, native_clang, needs_clang, stated_reason};
use std::process::Command;

/// Checks the first file. Returns the test, and for gcc and then any installed clang the messages of the native run if
/// that fails. Whatever the heading doubts must be on standard error too.
fn export_files(files: &[(&str, &str)], options: &[&str]) -> (String, Vec<Option<String>>) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
    command.args(["check", "--emit", "test"]).args(options).args(["--", files[0].0]);
    let emitted = command.current_dir(&folder).output().unwrap();
    let (test, warnings) = (String::from_utf8(emitted.stdout).unwrap(), String::from_utf8_lossy(&emitted.stderr));
    assert!(emitted.status.success(), "{warnings}");
    assert!(stated_reason(&test).map_or(warnings.is_empty(), |reason| warnings.contains(reason)), "{warnings}");

    let name = test.lines().find_map(|line| line.strip_prefix("// With this file saved as ")?.strip_suffix(':'));
    std::fs::write(folder.path().join(name.expect("the heading names the test")), &test).unwrap();
    let compilers = (!needs_clang(&test)).then(|| "gcc".into()).into_iter().chain(native_clang());
    let run = |compiler: String| {
        failure(folder.path(), &test, &compiler, compiler == "gcc").unwrap_or_else(|why| panic!("{test}\n{why}"))
    };
    let messages = compilers.map(run).collect();
    (test, messages)
}

fn export(program: &str, options: &[&str]) -> (String, Vec<Option<String>>) {
    export_files(&[("program.c", program)], options)
}

/// Every compiler's run fails with one of these texts, and the heading has no doubt.
#[track_caller]
fn assert_fails_saying((test, runs): (String, Vec<Option<String>>), texts: &[&str]) {
    for run in runs {
        let Some(messages) = run else { panic!("the native run passes:\n{test}") };
        assert!(texts.iter().any(|text| messages.contains(text)), "{test}\n{messages}");
    }
    assert!(!test.contains(DOUBT), "{test}");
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
    let (test, _) = export("int main(void) { register int unset; return 1 / (unset ^ 7) == 0; }", &[]);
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

#[test]
fn new_heap_blocks_hold_the_bytes_of_the_run() {
    assert_fails_here(
        r#"#include <assert.h>
        #include <stdlib.h>
        #include <string.h>
        int main(void) {
          char *unread = malloc(3), *text = malloc(5); int *far = malloc(400000), *line = aligned_alloc(64, 64); void *page;
          if (!text || !far || !line || posix_memalign(&page, 64, 1) || memcmp(text, "a\"\0?", 5)) return 0;
          if (!(text = realloc(text, 9)) || text[0] != 'a' || text[8] != -7) return 0;
          assert(far[99999] != 123456 || line[3] != 0 || *(char *)page != 'p'); // here
        }"#,
        &[],
    );
}

#[test]
fn operands_get_their_inputs_in_the_order_of_each_compiler() {
    assert_fails_here(
        "#include <assert.h>
        #include <stdlib.h>
        int nondet_int(void); void __VERIFIER_assume(int);
        struct pair { long a, b; }; struct big { int cells[9]; } nondet_big(void);
        static int small(void) { int n = nondet_int(); __VERIFIER_assume(n >= 0 && n < 99); return n; }
        static struct pair pair(void) { return (struct pair){small(), small()}; }
        static int are(int a, int b, int first) { return a == first && b == first + 1; }
        static int mixed(struct pair p, int n, struct big q, struct big r) {
          return are(p.a, p.b, 20) && n == 22 && are(q.cells[8], r.cells[8], 23);
        }
        static int differ(char *a, char *b) { return a && b && are(*a, *b, 30); }
        int main(void) {
          int found = are(nondet_int(), nondet_int(), 1);
          for (int i = 0; i < 2; i++) found &= are(are(small(), small(), 3 + i) ? small() : 0, small(), 10 + i);
          found &= mixed(pair(), nondet_int() == 40 && nondet_int() == 41 ? 22 : 0, nondet_big(), nondet_big());
          found &= differ(malloc(1), malloc(1));
          found &= small() / (small() + 1) == 98 && (unsigned)small() << (small() & 1) == 194;
          assert(!found); // here
        }",
        &[],
    );
}

#[test]
fn operands_that_share_more_than_inputs_are_a_doubt() {
    let program = "int count; int next(void) { return ++count; } int ratio(int a, int b) { return 1 / (a + 1 - b); }
        int main(void) { return ratio(next(), next()); }";
    assert_doubts(program, "order in which operands");
}

#[test]
fn a_pointer_to_a_local_fails_though_gcc_returns_null_for_it() {
    let name = "#include <stdio.h>\nchar *name(void) { char text[4] = \"Ada\"; return text; }\n";
    let printed = export(&format!("{name}int main(void) {{ printf(\"%.1f %d %s\", 0.5, 0, name()); }}"), &[]);
    assert_fails_saying(printed, &["A string to print is null", "stack-use-after-return"]);
    let read = export("int *f(void) { int n = 1, *p = &n; return p; }\nint main(void) { return *f() == 7; }", &[]);
    assert_fails_saying(read, &["stack-use-after-return"]);
    assert_doubts(&format!("{name}int main(void) {{ char *p = name(); return p && *p == 7; }}"), "gcc may return null");
}

#[test]
fn the_test_brings_the_headers_and_declarations_that_only_unspool_has() {
    let harness = "#include <klee/klee.h>\n#include <llbmc.h>\n#include \"seahorn/seahorn.h\"\n#include \"smack.h\"\n";
    let program = "#include \"harness.h\"
        int main(void) {
          __CPROVER_bool wide = __llbmc_nondef_uint64_t() == 1ull << 40 && __VERIFIER_nondet_float() == 0.5;
          __CPROVER_assume(nondet_double());
          __CPROVER_assume(nondet_long() == 1L << 33);
          assume(klee_range(3, 9, \"n\") == values);
          klee_assert(!wide);
        }";
    let exported = export_files(&[("program.c", program), ("harness.h", harness)], &["-Dvalues=(2 + 5)"]);
    assert_fails_saying(exported, &["An assertion fails"]);
}

#[test]
fn large_structs_are_inputs_as_results_and_as_parameters() {
    assert_fails_here(
        "#include <assert.h>
        struct big { char tag; long cells[20000]; } nondet_big(void);
        struct linked { long a, b, c; int *next; } nondet_linked(void);
        struct point { float x, y; };
        static struct linked f(struct big given, struct linked other, struct point p, int last) {
          struct big first = nondet_big(), second = nondet_big();
          int found = given.cells[19999] == -1 && other.c == 2 && other.next && p.y == 1.5 && last == 3;
          assert(!(found && first.tag == 4 && second.cells[19999] == 5 && nondet_linked().b == 6)); // here
          return other;
        }",
        &["--entry", "f"],
    );
}

#[test]
fn pointer_parameters_have_their_contents_and_alias_as_in_the_run() {
    assert_fails_here(
        "static int total[2];
        void f(int a[static 2], int b[static 1], int c[static 1]) {
          if (a[0] != 77) return;
          a[1] = total[1] = 1, *b = *c = 0;
          *c = 1 / (a[1] | total[1]) + (b == c); // here
        }",
        &[],
    );
}

#[test]
fn calling_an_error_function_fails_whatever_its_body_does() {
    let program = "static void reach_error(void) {}\nint main(void) { if (nondet_int() == 5) reach_error(); }";
    assert_fails_saying(export(program, &[]), &["reach_error is called"]);
}

#[test]
fn the_commands_name_the_program_whatever_it_is_called() {
    let program = "int main(void) { return 1 / nondet_int(); }";
    for name in ["test.c", "-it's $(a) b.h"] {
        assert_fails_saying(export_files(&[(name, program)], &[]), &["division by zero"]);
    }
}

#[test]
fn library_functions_mean_what_they_did_in_the_check() {
    let program = "int abs(int unix) { return unix; }
        int main(void) { char *text = malloc(2); return text && 1 / (abs(text[1]) + 5) == 7; }";
    assert_fails_saying(export(program, &[]), &["division by zero"]);
}

#[test]
fn uninitialised_locals_get_their_bytes_each_time_they_are_declared() {
    assert_fails_here(
        r#"#include <assert.h>
        #include <string.h>
        static int any(int wanted) { if (!wanted) return 1; int n; return n == wanted; }
        int main(void) {
          char word[4], unread, (*f)(int, int), last; int found = any(0) && any(5) && any(-6);
          for (int i = 1, start; i < 3; i++) {
            const struct { short a; double b; } pair;
            long cells[i + 1];
            found &= pair.b == i && cells[i] == 7 * i && start == 9;
          }
          assert(!found || memcmp(word, "a;,", 4) || last != 'z' || f); // here
        }"#,
        &[],
    );
}

/// `main` and one other thread both run the statements.
fn in_two_threads(declarations: &str, statements: &str, ending: &str) -> String {
    format!(
        "#include <assert.h>\n#include <pthread.h>\n#include <stdatomic.h>\n#include <stdlib.h>\n{declarations}
        void *work(void *given) {{ int *local = given; {statements} return 0; }}
        int main(void) {{
          int cells[2] = {{0, 0}};
          pthread_t other;
          pthread_create(&other, 0, work, cells + 1), work(cells + 1), pthread_join(other, 0);
          {ending}
        }}"
    )
}

#[test]
fn threads_switch_within_an_expression() {
    let rounds = "for (int i = 0; i < 3; i++) count++;";
    assert_fails_here(&in_two_threads("static int count;", rounds, "assert(count > 2); // here"), &[]);
    assert_fails_here(&in_two_threads("", "++*local;", "assert(cells[1] == 2); // here"), &[]);
    let claim = "if (!taken) taken = 1, owners++;";
    assert_fails_here(&in_two_threads("atomic_int taken, owners;", claim, "assert(owners == 1); // here"), &[]);
}

#[test]
fn threads_deadlock_race_and_free_on_schedule() {
    let locks = "pthread_mutex_t locks[2]; pthread_cond_t changed; atomic_int first;";
    let crossed = "int own = first++; for (int i = 0; i < 2; i++) pthread_mutex_lock(&locks[own ^ i]);
        for (int i = 0; i < 2; i++) pthread_mutex_unlock(&locks[i]);";
    assert_fails_saying(export(&in_two_threads(locks, crossed, ""), &[]), &["a deadlock"]);
    let missed = "pthread_mutex_lock(locks); if (local[0]++) pthread_cond_wait(&changed, locks);
        else pthread_cond_signal(&changed); pthread_mutex_unlock(locks);";
    assert_fails_saying(export(&in_two_threads(locks, missed, ""), &[]), &["a deadlock"]);
    assert_fails_saying(export(&in_two_threads("", "*local = 1;", ""), &["--checks", "data-race"]), &["a data race"]);
    let freed = "int *seen = block; if (seen) block = 0, free(seen); else if (!local[0]++) block = malloc(4);";
    let twice = format!("for (int i = 0; i < 2; i++) {{ {freed} }}");
    assert_fails_saying(export(&in_two_threads("int *block;", &twice, ""), &[]), &["after it was freed"]);
}
