//! The `unspool check` command, as a user meets it.

mod cbmc;
mod explanations;
mod growth;
mod projects;
mod proofs;
#[cfg(unix)]
mod solvers;
mod teaching;

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use tempfile::TempDir;

const OVERFLOW: &str = "define i8 @next(i8 %n) {\n  %sum = add nsw i8 %n, 1\n  ret i8 %sum\n}\n";
const SAFE: &str = "define i8 @next(i8 %n) {\n  %sum = add i8 %n, 1\n  ret i8 %sum\n}\n";
const ENDLESS: &str = "define void @spin() {\n  br label %again\nagain:\n  br label %again\n}\n";
const UNMODELLED: &str = "declare i32 @fork()\ndefine void @split() {\n  call i32 @fork()\n  ret void\n}\n";

struct Outcome {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Outcome {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    fn is_refusal(&self, text: &str) {
        assert!(self.stderr.contains(text), "{}", self.stderr);
        assert_eq!((self.status, &*self.stdout), (2, ""));
    }
}

/// A folder to run the command in.
struct Desk(TempDir);

impl Desk {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, contents) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        Self(folder)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
        command.arg("check").args(arguments).current_dir(self.0.path());
        command
    }

    fn check(&self, arguments: &[&str]) -> Outcome {
        finish(&mut self.command(arguments), "")
    }
}

fn finish(command: &mut Command, stdin: &str) -> Outcome {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that refuses its arguments never reads this.
    _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().unwrap(), stdout, stderr }
}

fn check_ir(ir: &str, options: &[&str]) -> Outcome {
    finish(Desk::with(&[]).command(&["-"]).args(options), ir)
}

#[test]
fn each_verdict_has_its_exit_status() {
    for (ir, verdict, status) in
        [(SAFE, "safe", 0), (OVERFLOW, "unsafe", 10), (ENDLESS, "bounded", 11), (UNMODELLED, "unknown", 12)]
    {
        let (readable, json) = (check_ir(ir, &[]), check_ir(ir, &["--json"]));
        assert_eq!((readable.status, json.status), (status, status));
        assert!(readable.stdout.starts_with(&format!("{verdict}: ")), "{}", readable.stdout);
        assert_eq!(json.json()["verdict"], verdict);
        assert_eq!(json.json()["reason"].is_string(), status > 10);
    }
}

#[test]
fn json_has_the_promised_fields() {
    let report = check_ir(OVERFLOW, &["--json"]).json();
    let violation = &report["violations"][0];
    assert_eq!((&report["version"], &report["certified"]), (&1.into(), &false.into()));
    assert_eq!((&violation["kind"], &violation["function"]), (&"signed-overflow".into(), &"next".into()));
    assert_eq!((&violation["line"], &violation["replayed"]), (&2.into(), &true.into()));
    assert_eq!(violation["inputs"][0]["value"], "127");
    assert!(report["warnings"].is_array() && report["stats"]["terms"].is_u64() && report["stats"]["clauses"].is_u64());
    assert!(["compile", "parse", "encode", "solve"].iter().all(|stage| report["stats"]["ms"][stage].is_f64()));
}

#[test]
fn the_mark_is_under_the_operator_however_the_file_was_saved() {
    let source = b"\xef\xbb\xbf// Gr\xfc\xdfe\r\nint next(int n) {\r\n\treturn /* \xe9\xe9 */ n + 1;\r\n}\r\n";
    let outcome = Desk::with(&[("mes exos/d\u{e9}j\u{e0} vu.c", source)]).check(&["mes exos/d\u{e9}j\u{e0} vu.c"]);
    assert_eq!(outcome.status, 10, "{}", outcome.stderr);
    let mut lines = outcome.stdout.lines().skip_while(|line| !line.starts_with("3 |"));
    let mut column_of = |sign| lines.next().and_then(|line| line.chars().position(|letter| letter == sign));
    assert_eq!(column_of('+').expect(&outcome.stdout), column_of('^').unwrap());
    assert!(outcome.stdout.contains("n = 2147483647"));
}

#[test]
fn ir_may_have_a_byte_order_mark_any_line_break_and_no_break_spaces() {
    for line_break in ["\r\n", "\r"] {
        let saved = format!("\u{feff}; saved\n{OVERFLOW}").replace('\n', line_break).replace(' ', "\u{a0}");
        assert_eq!(check_ir(&saved, &["--json"]).json()["violations"][0]["line"], 3);
    }
}

#[test]
fn target_macros_and_include_folders_reach_clang() {
    let source = b"#include <assert.h>\n#include <size.h>\nint main(void) { assert(sizeof(long) == SIZE); }";
    let desk = Desk::with(&[("size.i", source), ("more/size.h", b"#define SIZE (BITS / 8)")]);
    assert_eq!(desk.check(&["size.i", "-I", "more", "-DBITS=32", "--target", "i386"]).status, 0);
    assert_eq!(desk.check(&["size.i", "-Imore", "-D", "BITS=32"]).status, 10);
}

#[test]
fn a_static_function_can_be_the_entry() {
    let desk = Desk::with(&[("lone.c", b"static int inverse(int n) { return 1 / n; }")]);
    assert_eq!(desk.check(&["lone.c", "--entry", "inverse"]).status, 10);
}

#[test]
fn ordinary_c_gives_plain_ir_that_can_be_checked_again() {
    let source = b"int mix(int a, int b, float f) { return (a + b) * -a / (b << 2) % (1 << 3) + (int)f + (a >> b); }";
    let emitted = Desk::with(&[("mix.c", source)]).check(&["mix.c", "--emit", "ir"]);
    assert_eq!(emitted.status, 0, "{}", emitted.stderr);
    for clutter in ["ubsan", "with.overflow", "nosanitize", " br "] {
        assert!(!emitted.stdout.contains(clutter), "{}", emitted.stdout);
    }
    assert_eq!(check_ir(&emitted.stdout, &[]).status, 10);
}

#[test]
fn each_stage_can_be_printed() {
    for (stage, text) in [
        ("ir", "add nsw"),
        ("callgraph", "digraph"),
        ("formula", "n"),
        ("smt2", "(check-sat)"),
        ("dimacs", "p cnf"),
        ("test", "127"),
    ] {
        let outcome = check_ir(OVERFLOW, &["--emit", stage]);
        assert!(outcome.status == 0 && outcome.stdout.contains(text), "{stage}: {}{}", outcome.stdout, outcome.stderr);
    }
}

#[test]
fn the_time_limit_stops_the_solver() {
    // The product of two primes of 61 and 89 bits.
    let factoring = "declare void @reach_error()
define void @factor(i96 %p, i96 %q) {
  %wide_p = zext i96 %p to i192
  %wide_q = zext i96 %q to i192
  %product = mul i192 %wide_p, %wide_q
  %found = icmp eq i192 %product, 1427247692705959880439315947500961989719490561
  br i1 %found, label %error, label %done
error:
  call void @reach_error()
  unreachable
done:
  ret void
}";
    let outcome = check_ir(factoring, &["--json", "--timeout", "1"]);
    assert_eq!(outcome.status, 12);
    assert!(outcome.json()["reason"].as_str().unwrap().contains("time limit"), "{}", outcome.stdout);
}

#[test]
fn errors_in_the_input_are_marked() {
    check_ir("define i8 @f() {\n  ret i8 %missing\n}", &[]).is_refusal("2 |   ret i8 %missing\n  |          ^^^^^^^^");
    let desk = Desk::with(&[("typo.c", b"int main(void) {\n  return count;\n}")]);
    desk.check(&["typo.c", "--json"]).is_refusal("2 |   return count;\n  |          ^^^^^");
}

#[test]
fn what_cannot_be_checked_is_refused_with_the_cause() {
    let desk = Desk::with(&[
        ("photo.c", b"\x89PNG\r\n\x1a\n\0\0"),
        ("module.ll", b"BC\xc0\xde\x35\x14\0\0"),
        ("wide.ll", b"\xff\xfed\0e\0"),
        ("empty.ll", b""),
        ("main.c", b"int main(void) {}"),
    ]);
    desk.check(&["photo.c"]).is_refusal("photo.c is not a text file");
    desk.check(&["module.ll"]).is_refusal("bitcode");
    desk.check(&["wide.ll"]).is_refusal("UTF-16");
    desk.check(&["empty.ll"]).is_refusal("is empty");
    desk.check(&["absent.ll"]).is_refusal("cannot read absent.ll");
    finish(desk.command(&["main.c"]).env_remove("CLANG").env("PATH", ""), "").is_refusal("$CLANG");
    check_ir(SAFE, &["--entry", "previous"]).is_refusal("`next`");
    check_ir(SAFE, &["--checks", "typo"]).is_refusal("no check `typo`");
    check_ir(SAFE, &["--timeout", "0"]).is_refusal("--timeout");
}

#[test]
fn every_check_and_every_bound_can_be_listed() {
    let two_faults =
        "define i8 @f(i8 %n) {\n  %half = sdiv i8 %n, 2\n  %a = udiv i8 1, %n\n  %b = shl i8 1, %n\n  ret i8 %b\n}";
    let listed = check_ir(two_faults, &["--all"]).stdout;
    let rows = |start: &str| listed.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!((rows("unsafe: "), rows("fails ")), (2, 2), "{listed}");

    let three_rounds =
        "define void @f() {\nentry:\n  br label %again\nagain:\n  %i = phi i8 [0, %entry], [%next, %again]
  %next = add i8 %i, 1\n  %more = icmp ult i8 %i, 3\n  br i1 %more, label %again, label %done\ndone:\n  ret void\n}";
    let searched = check_ir(three_rounds, &["--unwind", "auto"]).stdout;
    assert!(searched.contains("2  bounded") && searched.contains("3  safe"), "{searched}");
}

#[test]
fn a_fault_that_leaves_no_trace_in_the_ir_is_warned_of() {
    let outcome = Desk::with(&[("limit.c", b"int limit = 1 ? 1 << 31 : 0;\nint main(void) {}")]).check(&["limit.c"]);
    assert!(outcome.stderr.starts_with("warning: signed shift result"), "{}", outcome.stderr);
}

#[test]
fn a_weaker_question_gets_all_the_time_when_the_witness_index_leaves_no_other_way() {
    let squares =
        b"#include <assert.h>\n#define N 100000\nstruct { unsigned root, square; } cells[N];\nint main(void) {
  for (int i = 0; i < N; i++) { unsigned k = i; cells[i].root = k; cells[i].square = k * k; }
  for (int i = 0; i < N; i++) assert(cells[i].square == cells[i].root * cells[i].root);\n}\n";
    let outcome = Desk::with(&[("a.c", squares)]).check(&["a.c", "--abstract-arrays", "--timeout", "60", "--json"]);
    assert_eq!(outcome.json()["verdict"], "safe");
}
