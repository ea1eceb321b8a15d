//! `--prove`, and annotations that cannot be read.

use super::Desk;
use unspool_core::with_invariants;

const COUNTERS: &str = "int nondet_int(void);
int main(void) {
  int n = nondet_int(), left = n, done = 0;
  if (n < 0 || n > 1000000) return 0;
  while (left > 0) {
    left--, done += 2;
  }
  __CPROVER_assert(done == 2 * n, \"twice\");
}
";

fn desk(source: &str) -> Desk {
    Desk::with(&[("a.c", source.as_bytes())])
}

#[test]
fn a_bounded_verdict_offers_a_proof_whose_certificate_is_checked() {
    let desk = desk(COUNTERS);
    assert!(desk.check(&["a.c"]).stdout.contains("Prove for every bound: --prove"));
    let outcome = desk.check(&["a.c", "--prove", "--certify", "--json"]);
    let report = outcome.json();
    assert_eq!((outcome.status, &report["certified"], &report["proof"]["loops"][0]["k"]), (0, &true.into(), &1.into()));
    assert!(
        report["certificate"].as_str().unwrap().contains("For the induction on the program: An independent checker")
    );
}

#[test]
fn inferred_invariants_are_c_that_proves_the_program_by_itself() {
    let bodies = [
        "unsigned char n = any(), i = 0; int sum = 0;\n while (i < n) { sum += (unsigned char)any(); i++; }\n assert(sum <= 65025);",
        "long x = any(), y = x + 5L;\n do { x++; y++; } while (x < 1000);\n assert(y - x == 5);",
        "int n = any(), i;\n for (i = 0; i < n; i++) ;\n assert(n < 0 || i == n);",
        "static char text[5000]; char *p = text;\n while (p < text + 5000 && any()) *p++ = 1;",
        "unsigned x = 1;\n while (any()) x += 4;\n assert(x != 7);",
    ];
    for body in bodies {
        let source = format!(
            "#include <assert.h>\nint nondet_int(void);\n#define any nondet_int\nint main(void) {{ {body}\n}}\n"
        );
        let found = &desk(&source).check(&["a.c", "--prove", "--unwind", "1", "--json"]).json()["proof"]["loops"][0];
        let invariants: Vec<String> = serde_json::from_value(found["invariants"].clone()).expect(body);
        let [line, column] = ["line", "column"].map(|field| found[field].as_u64().unwrap() as u32);
        let annotated = with_invariants(&source, (line, column), &invariants).unwrap();
        let verdicts = [source, annotated.clone()]
            .map(|it| desk(&it).check(&["a.c", "--prove", "--no-inference", "--unwind", "1"]).status);
        assert_eq!(verdicts, [11, 0], "{annotated}");
    }
}

#[test]
fn the_exported_obligations_are_unsatisfiable_exactly_when_the_proof_holds() {
    for (source, status) in [(COUNTERS.to_owned(), 0), (COUNTERS.replace(" || n > 1000000", ""), 10)] {
        let script =
            desk(&source.replace("done == 2 * n", "done >= n")).check(&["a.c", "--prove", "--emit", "smt2"]).stdout;
        assert!(script.starts_with("; The obligations of the program"), "{script}");
        assert_eq!(Desk::with(&[("a.smt2", script.as_bytes())]).check(&["a.smt2"]).status, status);
    }
    assert!(
        desk(COUNTERS).check(&["a.c", "--prove", "--emit", "ir"]).stdout.contains("call void @proof-forget(i32 0)")
    );
}

#[test]
fn a_time_limit_leaves_the_bounded_verdict() {
    let source = "_Bool nondet_bool(void);\nint main(void) {\n  unsigned long a = 3, b = 5;\n  while (nondet_bool()) a += 2, b *= a;\n  \
                  __CPROVER_assert(a * b != 0x7fffffff00000005 || a < 100, \"\");\n}";
    let report = desk(source).check(&["a.c", "--prove", "--unwind", "1", "--timeout", "3", "--json"]).json();
    assert_eq!((&report["verdict"], report["failed_proof"].is_object()), (&"bounded".into(), true));
}

#[test]
fn an_annotation_that_cannot_be_read_is_an_error_at_its_place() {
    let in_loop = |clause: &str| format!("int main(void) {{\n  for (int i = 0; i < 3; i++)\n    {clause}\n  {{}}\n}}");
    let of_function = |clause: &str| format!("int f(int n)\n  __CPROVER_requires(n > 0)\n  {clause}\n{{ return n; }}");
    let cases = [
        (in_loop("__CPROVER_loop_invariant(j <= 3)"), "undeclared identifier 'j'"),
        (in_loop("__CPROVER_loop_invariant(i > 0 ==> i <= )"), "expected expression"),
        (in_loop("__CPROVER_loop_invariant(i >= __CPROVER_old(i))"), "it belongs in the `__CPROVER_ensures`"),
        (in_loop("__CPROVER_requires(i >= 0)"), "it belongs between a function's heading and its body"),
        (of_function("__CPROVER_ensures(__CPROVER_return_value == m)"), "undeclared identifier 'm'"),
        (of_function("__CPROVER_assigns(n + 1)"), "cannot take the address"),
    ];
    for (source, message) in cases {
        let outcome = desk(&source).check(&["a.c"]);
        outcome.is_refusal(message);
        outcome.is_refusal("a.c:3");
    }
    let stray = "int main(void) {\n  int i = 0;\n  __CPROVER_loop_invariant(i < 3)\n  while (i < 3) i++;\n}";
    desk(stray).check(&["a.c"]).is_refusal("the annotation at line 3 must stand between a loop's heading and its body");
    desk(&in_loop("__CPROVER_loop_invariant(i <= 3)")).check(&["a.c", "-O1"]).is_refusal("only in C, at -O0");
}
