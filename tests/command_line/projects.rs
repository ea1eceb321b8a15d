//! Several files, C++, and what can be listed, traced and covered.

use super::Desk;

const STACK_H: &[u8] = b"void push(int);\nextern int pushes;\n";
const STACK: &[u8] =
    b"#include \"stack.h\"\nint pushes;\nstatic int cells[2], top;\nvoid push(int n) { pushes++; cells[top++] = n; }\n";
const MAIN: &[u8] = b"#include \"stack.h\"\nint pushes;\nstatic int top = 9;\nint twice(int);
int main(void) {\n  for (int i = 0; i < N; i++) push(twice(i));\n  assert(top == 9 && pushes == N);\n}\n";
const TWICE: &[u8] = b"define i32 @twice(i32 %n) {\n  %sum = add nsw i32 %n, %n\n  ret i32 %sum\n}\n";
pub const GRADES: &[u8] = b"int nondet_int(void);
int main(void) {
  int a = nondet_int(), b = nondet_int();
  if (a > 5 && (b == 1 || a == 9)) return 1;
  if (a > 3 && a < 2)
    return 2;
  return 0;
}\n";

fn desk() -> Desk {
    Desk::with(&[("main.c", MAIN), ("stack.c", STACK), ("stack.h", STACK_H), ("twice.ll", TWICE), ("grades.c", GRADES)])
}

#[test]
fn files_are_linked_as_c_links_them() {
    let run = |count| desk().check(&["main.c", "stack.c", "twice.ll", count, "--json"]).json();
    assert_eq!(run("-DN=2")["verdict"], "safe");
    let summary = run("-DN=3")["summary"].to_string();
    assert!(summary.contains("in `push` at line 4 of stack.c"), "{summary}");
}

#[test]
fn a_weak_definition_gives_way_and_a_clash_names_both_places() {
    let weak = b"__attribute__((weak)) int f(void) { return 1; }\nint main(void) { assert(f() == 2); }";
    let desk =
        Desk::with(&[("a.c", weak), ("b.c", b"int f(void) { return 2; }"), ("c.c", b"\nint f(void) { return 3; }")]);
    assert_eq!([desk.check(&["a.c"]).status, desk.check(&["a.c", "b.c"]).status], [10, 0]);
    desk.check(&["a.c", "b.c", "c.c"]).is_refusal("`f` is defined twice: at b.c:1 and at c.c:2");
}

#[test]
fn a_cast_counts_in_a_header_and_in_a_file_that_is_not_utf_8() {
    let program = b"#include <low.h>\r\n// caf\xe9\r\nint f(int n) { assert(n > 1 ==> n > 0); return n < 0 || n > N ? 0 : LOW(n); }\r\n";
    let desk = Desk::with(&[
        ("a.c", program),
        ("include/low.h", b"typedef unsigned char byte;\n#define LOW(n) ((byte)(n))\n"),
    ]);
    let status = |limit| desk.check(&["a.c", "-Iinclude", "--checks", "default,conversion", limit]).status;
    assert_eq!(["-DN=255", "-DN=256"].map(status), [0, 10]);
}

#[test]
fn cxx_runs_constructors_and_virtual_calls_and_a_throw_is_unknown() {
    let program = b"#include <cassert>\n#include <stdlib.h>\nint nondet_int();
static int alive;
struct Shape { Shape() { alive++; } virtual int corners() const = 0; virtual ~Shape() { alive--; } };
template <int N> struct Polygon : Shape { int corners() const override { return N; } };
Polygon<3> triangle;
int main() {
  static Polygon<5> pentagon;
  Shape *shape = new Polygon<4>;
  assert(shape->corners() == abs(-4) && alive == 3);
  delete shape;
  LAST;
}";
    let run = |last| Desk::with(&[("a.cpp", program)]).check(&["a.cpp", last]);
    assert_eq!(
        ["-DLAST=assert(alive == 2)", "-DLAST=delete shape", "-DLAST=throw 1"].map(|it| run(it).status),
        [0, 10, 12]
    );
}

#[test]
fn one_property_is_checked_by_the_name_that_is_listed() {
    let desk = Desk::with(&[(
        "a.c",
        b"#include <assert.h>\nvoid f(int n) {\n  assert(n > 0);\n  while (n < 0) n++;\n  assert(n >= 0);\n}",
    )]);
    let listed = desk.check(&["a.c", "--list-properties", "--list-loops"]).stdout;
    assert!(listed.contains("f.assertion.2  a.c:5  assertion n >= 0\n") && listed.contains("f.0 "), "{listed}");
    let status = |id| desk.check(&["a.c", "--property", id]).status;
    assert_eq!([status("f.assertion.1"), status("f.assertion.2")], [10, 11]);
    desk.check(&["a.c", "--property", "f.assertion.3"]).is_refusal("there is no property `f.assertion.3`");
}

#[test]
fn a_trace_tells_what_each_line_changes() {
    let trace = desk().check(&["main.c", "stack.c", "twice.ll", "-DN=3", "--trace"]).stdout;
    assert!(trace.lines().any(|line| line.starts_with("stack.c:4") && line.contains("cells[1] = 2")), "{trace}");
}

#[test]
fn coverage_names_the_goals_that_no_input_reaches() {
    let missed = |criterion| {
        let coverage = desk().check(&["grades.c", "--cover", criterion, "--json"]).json()["coverage"].clone();
        let goals = coverage["goals"].as_array().unwrap();
        let missed = goals.iter().filter(|it| it["status"] != "covered");
        (
            goals.len(),
            Vec::from_iter(
                missed.map(|it| format!("{} {} {}", it["location"]["line"], it["status"], it["description"])),
            ),
        )
    };
    assert_eq!(missed("line").1, [r#"6 "unreached" "the line is run""#]);
    assert_eq!(missed("branch"), (11, vec![r#"5 "unreached" "the condition is true""#.into()]));
    // Where `a > 3` is true, `a < 2` is false and masks it.
    assert_eq!(missed("mcdc"), (11, vec![r#"5 "unreached" "the condition is true, and that decides""#.into(); 2]));
}

#[test]
fn the_exported_suite_takes_both_ways_natively() {
    let program = b"#include <stdio.h>\nint nondet_int(void);\nint main(void) { if (nondet_int() == 7) puts(\"seven\"); else puts(\"other\"); }";
    let desk = Desk::with(&[("a.c", program)]);
    let suite = desk.check(&["a.c", "--cover", "branch", "--emit", "test"]).stdout;
    std::fs::write(desk.0.path().join("test.c"), &suite).unwrap();
    let commands =
        suite.lines().map_while(|line| line.strip_prefix("//")).filter_map(|line| line.strip_prefix("     "));
    let output = std::process::Command::new("sh")
        .args(["-ec", &Vec::from_iter(commands).join("\n")])
        .current_dir(desk.0.path())
        .output();
    let output = output.unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && ["seven\nother\n", "other\nseven\n"].contains(&&*printed), "{output:?}");
}
