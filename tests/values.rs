//! The inputs of a counterexample are told as C has them, in the verdict and on the command line.

use serde_json::Value;
use std::process::Command;

const PRELUDE: &str = "#include <assert.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>
#include <string.h>\nint nondet_int(void); char nondet_char(void); void klee_make_symbolic(void *, size_t, const char *);\n";

/// A program's IR. Its own text begins on line 7.
struct Program(tempfile::TempDir);

impl Program {
    fn new(source: &str, level: &str) -> Self {
        let program = Self(tempfile::tempdir().unwrap());
        std::fs::write(program.0.path().join("program.c"), format!("{PRELUDE}{source}")).unwrap();
        let ir = program.run(&["program.c", level, "--emit=ir"]);
        std::fs::write(program.0.path().join("program.ll"), ir).unwrap();
        program
    }

    fn run(&self, arguments: &[&str]) -> String {
        let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
        let output = command.current_dir(&self.0).arg("check").args(arguments).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 10)), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn printed(&self, entry: &str) -> String {
        self.run(&["program.ll", "--entry", entry])
    }

    fn violation(&self, entry: &str) -> Value {
        let mut report: Value = serde_json::from_str(&self.run(&["program.ll", "--json", "--entry", entry])).unwrap();
        report["violations"][0].take()
    }

    /// Each function's counterexample has these inputs, and maybe more.
    #[track_caller]
    fn has_inputs(&self, cases: &[(&str, &[&str])]) {
        for (entry, wanted) in cases {
            let described = self.violation(entry)["described"].take();
            let is_there = |input: &&str| described.as_array().is_some_and(|all| all.contains(&(*input).into()));
            assert!(wanted.iter().all(is_there), "`{entry}` has {described}, not {wanted:?}");
        }
    }

    #[track_caller]
    fn says(&self, entry: &str, wanted: &str) {
        let printed = self.printed(entry);
        assert!(printed.contains(wanted), "`{wanted}` is not in\n{printed}");
    }
}

#[test]
fn a_number_has_the_sign_and_the_value_that_c_gives_it() {
    let program = Program::new(
        "typedef uint32_t word; word nondet_word(void); float nondet_float(void);
        void direct(void) { assert(nondet_word() != 4000000000u); }
        void widened(void) { long n = nondet_word(); assert(n != 4000000000); }
        void negative(void) { size_t n = nondet_int(); assert(n != SIZE_MAX); }
        void narrowed(void) { uint8_t n = nondet_int(); assert(n != 200); }
        void to_float(void) { float f = nondet_int(); assert(f != 3); }
        void letter(char c, uint8_t n) { assert(c != 'x' || n != 'x'); }
        int relay(int first) { if (first) return nondet_int(); return 0; }
        void returned(void) { int n = relay(1); assert(n != 5); }
        extern int table[4]; void external(void) { assert(table[2] != 5); }
        void wide(long double x) { unsigned char b[16]; memcpy(b, &x, 10); assert(memcmp(b, \"\\0\\0\\0\\0\\0\\0\\0\\xa0\\0\\x40\", 10)); }
        void behind(unsigned a[restrict static 2]) { assert(a[1] != 4000000000u); }
        unsigned shifted(unsigned by) { return by == 4000000000u ? 1u << by : 0; }",
        "-O0",
    );
    program.has_inputs(&[
        ("direct", &["nondet_word() = 4000000000"]),
        ("widened", &["n = 4000000000"]),
        ("negative", &["nondet_int() = -1"]),
        ("narrowed", &["n = 200"]),
        ("to_float", &["f = 3"]),
        ("letter", &["c = 'x'", "n = 120"]),
        ("returned", &["n = 5"]),
        ("external", &["table[2] = 5"]),
        ("behind", &["a[1] = 4000000000"]),
        ("wide", &["x = 2.5"]),
    ]);
    program.says("shifted", "shifted by 4000000000");
    let optimised =
        Program::new("unsigned nondet_u(void);\nvoid f(void) { assert(nondet_u() != 4000000000u); }", "-O1");
    optimised.has_inputs(&[("f", &["nondet_u() = 4000000000"])]);
}

#[test]
fn a_struct_is_given_by_its_members_however_it_travels() {
    let source = "struct point { int x, y; }; struct mixed { long a; unsigned b; short c; };
        struct floats { float x, y; }; struct odd { int a, b, c; }; struct flags { unsigned a : 3; int b : 5; };
        struct large { int a[3]; char name[8]; long z; };
        struct point nondet_point(void); struct mixed nondet_mixed(void);
        void in_one(struct point p) { assert(p.x != 3 || p.y != -4); }
        void in_two(struct mixed m, int k) { assert(m.a != 3 || m.b != 4000000000u || k != 2); }
        void in_lanes(struct floats f) { assert(f.x != 1.5f || f.y != 2); }
        void through_a_copy(struct odd o) { assert(o.b != 1 || o.c != 2); }
        void in_bits(struct flags f) { assert(f.a != 3 || f.b != -4); }
        void in_memory(struct large l) { assert(l.a[1] != 3 || l.name[0] != 'h' || l.name[1] != 'i' || l.name[2]); }
        void result(void) { struct point p = nondet_point(); assert(p.x != 3 || p.y != 4); }
        void two_results(void) { struct mixed m = nondet_mixed(); assert(m.a != 3 || m.c != -4); }
        void symbolic(void) { struct point p; klee_make_symbolic(&p, sizeof p, \"q\"); in_one(p); }";
    for level in ["-O0", "-O1"] {
        Program::new(source, level).has_inputs(&[
            ("in_one", &["p.x = 3", "p.y = -4"]),
            ("in_two", &["m.a = 3", "m.b = 4000000000", "k = 2"]),
            ("in_lanes", &["f.x = 1.5", "f.y = 2.0"]),
            ("through_a_copy", &["o.b = 1", "o.c = 2"]),
            ("in_bits", &["f.a = 3", "f.b = -4"]),
            ("in_memory", &["l.a[1] = 3", "l.name = \"hi\""]),
            ("result", &["p.x = 3", "p.y = 4"]),
            ("two_results", &["m.a = 3", "m.c = -4"]),
            ("symbolic", &["q.x = 3", "q.y = -4"]),
        ]);
    }
}

#[test]
fn a_bit_field_is_an_input_only_if_it_is_read_unset() {
    let program = Program::new(
        "struct flags { unsigned a : 3; int b : 5; };
        void half(void) { struct flags f; f.a = 1; assert(f.b != -4); }
        void whole(void) { struct flags f; f.a = 1; f.b = 2; assert(f.b != 2); }",
        "-O0",
    );
    assert_eq!(program.violation("half")["described"], serde_json::json!(["f.b = -4"]));
    assert_eq!(program.violation("whole")["described"], serde_json::json!([]));
}

#[test]
fn text_is_given_as_a_string() {
    let program = Program::new(
        r#"void line(void) { char s[8]; if (fgets(s, 8, stdin)) assert(strcmp(s, "hi\n")); }
        void word(void) { char s[8]; if (scanf("%7s", s) == 1) assert(strcmp(s, "h\xe9y")); }
        void letters(void) { assert(getchar() != 'o' || getchar() != 'k' || getchar() != EOF); }
        void filled(void) { char s[4]; for (int i = 0; i < 3; i++) s[i] = nondet_char(); s[3] = 0; assert(strcmp(s, "a`z")); }
        void backwards(void) { char s[3]; assert(s[2] || s[1] != 'b' || s[0] != 'a'); }
        void on_the_heap(void) { char *s = calloc(6, 1); if (s) klee_make_symbolic(s, 5, "text"), assert(strcmp(s, "abc")); }
        void twice(void) { char s[2]; int n = 0;
          for (int k = 0; k < 2; k++) { s[0] = nondet_char(); s[1] = nondet_char(); n += s[0] == 'a' + k && s[1] == 'z'; }
          assert(n != 2); }
        void bytes(void) { uint8_t b[2]; assert(b[0] != 200 || b[1] != 1); }
        void numbers(void) { int a; unsigned b; if (scanf("%d,%u", &a, &b) == 2) assert(a != -3 || b != 4000000000u); }
        int main(int count, char **words) { if (count == 3 && !strcmp(words[1], "-v")) assert(!words[2][0]); }"#,
        "-O0",
    );
    program.has_inputs(&[
        ("line", &[r#"s = "hi\n""#]),
        ("word", &[r#"s = "h\xe9y""#]),
        ("letters", &[r#"stdin = "ok""#]),
        ("filled", &[r#"s[0..2] = "a\x60z""#]),
        ("backwards", &[r#"s = "ab""#]),
        ("on_the_heap", &[r#"text = "abc""#]),
        ("twice", &[r#"s#1 = "az""#, r#"s#2 = "bz""#]),
        ("bytes", &["b[0] = 200", "b[1] = 1"]),
        ("main", &["count = 3", r#"words[1] = "-v""#]),
    ]);
    program.says("line", r#"at line 7 when s = "hi\n"."#);
    program.says("numbers", "-3,");
    assert_eq!(program.violation("line")["inputs"][1], serde_json::json!({"name": "s[1]", "value": "105"}));
}

#[test]
fn a_failed_allocation_is_told_in_words() {
    let program = Program::new(
        "void once(void) { *(int *)malloc(4) = 1; }
        void later(void) { for (int i = 0; i < 3; i++) { int *p = malloc(4); if (i == 1) *p = 1; if (!p) return; } }",
        "-O0",
    );
    program.says("once", "inputs: malloc() at line 7 fails\n");
    program.has_inputs(&[("later", &["malloc() at line 8 fails the 2nd time"])]);
}

#[test]
fn a_negation_reads_as_one() {
    for level in ["-O0", "-O1"] {
        let program =
            Program::new("int negate(int n) { return -n; }\nint less(int n) { return 5 - n % 2 * INT32_MAX; }", level);
        let detail = program.violation("negate")["detail"].take();
        assert!(!detail.as_str().unwrap().contains("0 -"), "{detail}");
        if level == "-O0" {
            assert_eq!(detail, "-(-2147483648) does not fit in 32 bits");
            program.says("less", "5 - (-2147483647) does not fit");
        }
    }
}

#[test]
fn the_verdict_says_how_far_the_loops_have_got() {
    let program = Program::new(
        "void nested(void) { int sum = 0; for (int i = 0; i < 4; i++) for (char j = 5; j > 0; j--) assert(sum++ != 7); }
        void check(int n) { assert(n != 2); }
        void calling(void) { for (unsigned k = 0; k < 4; k++) check(k); }
        void aborting(void) { int i = 0; while (i < 4) { if (i == 3) __builtin_unreachable(); i++; } }
        void after(void) { int i = 0; while (i < 4) i++; __builtin_unreachable(); }",
        "-O0",
    );
    program.says("nested", "at line 7. It fails at i = 1, j = 3.");
    program.says("calling", "It fails at k = 2 in `calling`.");
    program.says("aborting", "It fails at i = 3.");
    assert_eq!(program.violation("after")["counters"], serde_json::json!([]));
}

#[test]
fn a_witness_index_names_the_cell_that_fails() {
    let program = Program::new(
        "unsigned cells[100000];
        int main(void) {
          for (unsigned i = 0; i < 100000; i++) cells[i] = i;
          cells[54321] = 7;
          for (unsigned i = 0; i < 100000; i++) assert(cells[i] == i);
        }",
        "-O0",
    );
    let printed = program.run(&["program.ll", "--abstract-arrays"]);
    assert!(printed.contains("fails at i = 54321"), "{printed}");
}
