//! What a report says beyond its verdict.

use super::{expect, report};
use crate::check::{CheckStatus, Error, Verdict, check, poison_mode_of};
use crate::host::{Host, Progress, Stage};
use crate::options::{CheckKind, Options, PoisonMode, Target, Unwind};
use std::cell::Cell;

/// Counts to 12 in two loops, then fails if `BUG` is true.
const TWO_LOOPS: &str = "define void @main() {
start:
  br label %first
first:
  %i = phi i32 [0, %start], [%i.next, %first]
  %i.next = add i32 %i, 1
  %i.more = icmp ult i32 %i, 2
  br i1 %i.more, label %first, label %second
second:
  %j = phi i32 [0, %first], [%j.next, %second]
  %j.next = add i32 %j, 1
  %j.more = icmp ult i32 %j, 12
  br i1 %j.more, label %second, label %end
end:
  %ok = xor i1 BUG, true
  call void @demand(i1 %ok)
  ret void
}";

#[test]
fn the_search_finds_the_smallest_bound_that_decides() {
    for (bug, verdict) in [("true", Verdict::Unsafe), ("false", Verdict::Safe)] {
        let report =
            expect(verdict, &TWO_LOOPS.replace("BUG", bug), &Options { unwind: Unwind::Auto, ..Options::default() });
        assert_eq!(report.unwind, 12);
        assert!(
            report
                .bounds
                .iter()
                .all(|tried| tried.verdict == if tried.unwind < 12 { Verdict::Bounded } else { verdict })
        );
        assert!(report.bounds.iter().any(|tried| tried.unwind == 12));
        expect(
            Verdict::Bounded,
            &TWO_LOOPS.replace("BUG", bug),
            &Options { unwind: Unwind::Times(11), ..Options::default() },
        );
    }
}

#[test]
fn a_loop_can_have_a_bound_of_its_own() {
    let ir = TWO_LOOPS.replace("BUG", "false");
    let with = |set: &str| Options { unwindset: set.parse().unwrap(), ..Options::default() };
    expect(Verdict::Safe, &ir, &with("main.1:12"));
    let reason = expect(Verdict::Bounded, &ir, &with("main.0:1,main.1:12")).reason;
    assert_eq!(reason.unwrap(), "the loop `main.0` at line 8 can go round more than once");
    let refusal = check("define void @main() {\nret void\n}", &with("main.0:3"), &());
    assert_eq!(refusal, Err(Error::Options("a bound is set for `main.0`, but `main` has no loop".into())));
    expect(Verdict::Bounded, &ir, &Options { unwind: Unwind::Auto, ..with("main.1:3") });
}

#[test]
fn depth_counts_calls_below_the_entry() {
    let ir = "define void @main() {\ncall void @f()\nret void\n}\ndefine void @f() {\ncall void @demand(i1 true)\nret void\n}";
    expect(Verdict::Bounded, ir, &Options { depth: Some(1), ..Options::default() });
    expect(Verdict::Safe, ir, &Options { depth: Some(2), ..Options::default() });
}

#[test]
fn every_check_gets_a_status() {
    let ir = "define void @main(i8 %x) {
      %first = add nsw i8 %x, 1
      %again = add nsw i8 %x, 1
      %is_largest = icmp eq i8 %x, 127
      br i1 %is_largest, label %after_the_fault, label %end
    after_the_fault:
      %quotient = udiv i8 1, %x
      br label %end
    end:
      ret void
    }";
    let statuses =
        |options| -> Vec<_> { report(ir, &options).checks.iter().map(|it| (it.location.line, it.status)).collect() };
    let eager = Options { poison: Some(PoisonMode::Eager), ..Options::default() };
    let (all, keep_going) = (Options { all: true, ..eager.clone() }, Options { keep_going: true, ..eager });
    assert_eq!(statuses(all), [(2, CheckStatus::Fails), (3, CheckStatus::Holds), (7, CheckStatus::Unreachable)]);
    assert_eq!(statuses(keep_going), [(2, CheckStatus::Fails), (3, CheckStatus::Fails), (7, CheckStatus::Holds)]);
}

#[test]
fn a_vacuous_verdict_points_at_the_assumptions_that_clash() {
    let ir = "define void @main(i32 %x, i32 %y) {
      %large = icmp sgt i32 %x, 5\n%a = zext i1 %large to i32\ncall void @__VERIFIER_assume(i32 %a)
      call void @__VERIFIER_assume(i32 %y)
      %small = icmp slt i32 %x, LIMIT\n%b = zext i1 %small to i32\ncall void @__VERIFIER_assume(i32 %b)
      call void @demand(i1 %large)
      ret void
    }";
    let warnings = expect(Verdict::Safe, &ir.replace("LIMIT", "3"), &Options::default()).warnings;
    assert_eq!(warnings[0].kind, crate::WarningKind::Vacuous);
    assert_eq!(warnings[0].locations.iter().map(|it| it.line).collect::<Vec<_>>(), [4, 8]);
    assert_eq!(expect(Verdict::Safe, &ir.replace("LIMIT", "9"), &Options::default()).warnings, []);
}

#[test]
fn counterexamples_prefer_small_inputs() {
    let ir = "define void @main(i32 %x, i32 %y) {
      %sum = add i32 %x, %y\n%ok = icmp ne i32 %sum, 29\ncall void @demand(i1 %ok)\nret void
    }";
    let violation = expect(Verdict::Unsafe, ir, &Options::default()).violations.remove(0);
    assert_eq!(violation.kind, CheckKind::Assertion);
    assert!(violation.inputs.iter().all(|input| ["14", "15"].contains(&input.value.as_str())), "{violation:?}");
}

#[test]
fn a_certificate_says_whether_there_was_anything_to_prove() {
    let ir = "define void @main(i4 %x, i4 %y) {
      %xy = mul i4 %x, %y\n%yx = mul i4 %y, %x\n%ok = icmp eq i4 %xy, %yx\ncall void @demand(i1 %ok)\nret void
    }";
    let with =
        |rules: &str| expect(Verdict::Safe, ir, &Options { certify: true, rules: rules.into(), ..Options::default() });
    assert!(with("none").certified);
    assert!(with("all").certificate.unwrap().contains("nothing to solve"));
}

/// Stops whatever polls it in this stage.
struct StopsIn(Stage, Cell<bool>);

impl Host for StopsIn {
    fn now_ms(&self) -> f64 {
        0.0
    }

    fn should_stop(&self) -> bool {
        self.1.get()
    }

    fn progress(&self, progress: Progress) {
        self.1.set(self.1.get() || progress.stage == self.0);
    }
}

#[test]
fn a_stop_while_parsing_is_no_parse_error() {
    let ir = format!("define void @main() {{\n{}ret void\n}}", "fence seq_cst\n".repeat(50_000));
    let report = check(&ir, &Options::default(), &StopsIn(Stage::Parse, Cell::new(false))).unwrap();
    assert_eq!(report.summary, "No verdict: the check was stopped while reading the IR.");
}

#[test]
fn the_search_does_not_hide_a_counterexample_that_it_could_not_replay() {
    // The forced rule makes the solver see a bug in the twelfth round, where there is none.
    let ir = TWO_LOOPS
        .replace("@main()", "@main(i8 %x)")
        .replace("%ok = xor i1 BUG, true", "%same = udiv i8 %x, 3\n%ok = icmp ne i8 %same, 100");
    let (own_rules, force_rules) = ("rule wrong: udiv(x, 3) => x \"It is not.\"".into(), vec!["wrong".into()]);
    let report =
        expect(Verdict::Unknown, &ir, &Options { unwind: Unwind::Auto, own_rules, force_rules, ..Options::default() });
    assert!(report.reason.unwrap().contains("no check fails when it is replayed"));
}

#[test]
fn the_poison_mode_follows_the_signs_of_an_optimiser() {
    let (marked, spills) = ("local_unnamed_addr", "%slot = alloca i8\nstore i8 %x, ptr %slot");
    let mode =
        |mark: &str, body: &str| poison_mode_of(&format!("define void @f(i8 %x) {mark} {{\n{body}\nret void\n}}"));
    assert_eq!(
        [mode(marked, ""), mode("nofree", ""), mode("", "tail call void @f(i8 0)")],
        [Some(PoisonMode::Deferred); 3]
    );
    assert_eq!([mode("", spills), mode("noinline optnone", "")], [Some(PoisonMode::Eager); 2]);
    assert_eq!([mode("", ""), mode(marked, spills)], [None; 2]);
}

#[test]
fn ir_with_no_data_layout_has_that_of_its_triple_or_the_target() {
    let has_size = |header: &str, target, size: u32| {
        let ir = format!(
            "{header}\ndefine void @main() {{\n%end = getelementptr {{ i8, i64 }}, ptr null, i32 1
            %size = ptrtoint ptr %end to i32\n%ok = icmp eq i32 %size, {size}\ncall void @demand(i1 %ok)\nret void\n}}"
        );
        expect(Verdict::Safe, &ir, &Options { target, ..Options::default() });
    };
    has_size("", Target::X86_64, 16);
    has_size("", Target::I386, 12);
    has_size("target triple = \"i686-pc-linux-gnu\"", Target::X86_64, 12);
    has_size("target datalayout = \"e\"", Target::X86_64, 12);
}

#[test]
fn a_multiply_add_that_may_be_fused_is_unknown() {
    let ir = |header: &str, features: &str| {
        format!(
            "{header}\ndeclare float @llvm.fmuladd.f32(float, float, float)\ndefine void @main(float %x) {features} {{
            call float @llvm.fmuladd.f32(float %x, float %x, float %x)\nret void\n}}"
        )
    };
    expect(Verdict::Safe, &ir("", "\"target-features\"=\"+sse2\""), &Options::default());
    expect(Verdict::Unknown, &ir("", "\"target-features\"=\"+avx,+fma\""), &Options::default());
    expect(Verdict::Unknown, &ir("target triple = \"arm64-apple-macosx\"", ""), &Options::default());
}
