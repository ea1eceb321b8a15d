//! The program that the witness index makes, as `--emit ir` and the Arrays tab show it.

use unspool_core::view::{Check, FindWitnessRow, Request, Session, WitnessRow, WitnessRows};
use unspool_core::{Emit, Options, Target, Verdict};

const FILL: &str = "define void @main() {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %at = load i32, ptr %i
  %more = icmp ult i32 %at, 1000
  br i1 %more, label %body, label %end
body:
  %cell = getelementptr [1000 x i8], ptr @cells, i32 0, i32 %at
  store i8 1, ptr %cell
  %next = add i32 %at, 1
  store i32 %next, ptr %i
  br label %head
end:
  ret void
}
@cells = global [1000 x i8] zeroinitializer
";

fn options() -> Options {
    let mut options = Options::default();
    options.abstract_arrays = true;
    options
}

fn emit(ir: &str) -> String {
    unspool_core::emit(ir, Emit::Ir, &options(), &()).unwrap()
}

fn verdict(ir: &str) -> Verdict {
    unspool_core::check(ir, &Options::default(), &()).unwrap().verdict
}

#[test]
fn the_printed_program_needs_no_bound() {
    let printed = emit(FILL);
    assert!(printed.contains("\nloop-1.again: ; only the witness's iteration goes round\n"), "{printed}");
    assert_eq!([verdict(FILL), verdict(&printed)], [Verdict::Bounded, Verdict::Safe]);
}

#[test]
fn the_library_is_not_printed_so_a_call_to_it_is_unknown() {
    let ir = FILL.replace("  ret void", "  %block = call ptr @malloc(i64 1)\n  ret void") + "declare ptr @malloc(i64)";
    let printed = emit(&ir);
    assert!(printed.contains("call ptr @__library.malloc"), "{printed}");
    assert_eq!(verdict(&printed), Verdict::Unknown);
}

#[test]
fn rows_are_marked_if_new_and_lead_to_lines_of_the_original() {
    let (mut session, target) = (Session::default(), Target::default());
    let check = Check { ir: FILL.into(), sources: Vec::new(), options: options(), target, solve: true };
    check.answer(&mut session, &()).unwrap().unwrap();
    let rows = WitnessRows { rows: 0..usize::MAX }.answer(&mut session, &()).unwrap().rows;
    let text = |row: &WitnessRow| row.tokens.iter().map(|token| token.text.as_str()).collect::<String>();

    for row in rows.iter().filter(|row| !text(row).is_empty()) {
        let is_old = FILL.lines().any(|line| text(row).starts_with(line));
        assert!(row.is_changed || is_old, "`{}` is not marked", text(row));
    }
    for (start, line, is_changed) in [
        ("  store i32 0", 4, false),
        ("  br label %loop-1.enter", 5, true),
        ("loop-1.choose:", 7, true),
        ("  %loop-1.hit", 7, true),
        ("  store i8 1", 12, false),
        ("  br label %loop-1.again", 15, true),
    ] {
        let row = rows.iter().find(|row| text(row).starts_with(start)).expect(start);
        assert_eq!((row.ir_line, row.is_changed), (line, is_changed), "{start}");
    }
    for (ir_line, start) in [(1, "define void @main"), (12, "  store i8 1"), (19, "@cells")] {
        let row = FindWitnessRow { ir_line }.answer(&mut session, &()).unwrap();
        assert!(text(&rows[row]).starts_with(start), "line {ir_line} leads to `{}`", text(&rows[row]));
    }
}
