//! `shapes.ll` is `clang -S -emit-llvm -g -fno-discard-value-names -Xclang -fsanitize-address-use-after-scope shapes.c`.

use super::Debugger;
use super::view::Motion::*;
use super::view::{Cell, Content, Motion, Snapshot, Stride};
use crate::analysis::Program;
use crate::inputs::Inputs;
use crate::options::Options;
use itertools::Itertools;

struct Session {
    program: Program,
    debugger: Debugger,
}

impl Session {
    fn of(ir: &str) -> Self {
        let program = Program::link(crate::ir::parse(ir, &()).unwrap(), &Options::default()).unwrap();
        Self { debugger: Debugger::new(&program, Inputs::default(), Options::default(), &()), program }
    }

    fn shapes(choice: &str) -> Self {
        let mut session = Self::of(include_str!("fixtures/shapes.ll"));
        session.set(0, choice);
        session
    }

    fn set(&mut self, index: usize, value: &str) -> String {
        let link = self.debugger.link_with(&self.program, index, value).unwrap();
        self.debugger.select(&self.program, Some(&link), &()).unwrap();
        link
    }

    fn go(&mut self, from: u32, motion: Motion) -> Snapshot {
        self.debugger.snapshot(&self.program, from as usize, motion, Stride::Line, &[]).unwrap()
    }

    /// The lines that motions lead to from the start, and the last stop.
    fn walk(&mut self, motions: &[Motion]) -> (Vec<u32>, Snapshot) {
        let (mut lines, mut stop) = (vec![], self.go(0, To(0)));
        for &motion in motions {
            stop = self.go(stop.step, motion);
            lines.push(stop.source.unwrap().line);
        }
        (lines, stop)
    }

    fn ending(&self) -> String {
        self.debugger.overview(&self.program).ending
    }
}

/// `*` marks a change and `!` the failure; an arrow is followed by the name of the cell that it points to.
fn describe(snapshot: &Snapshot) -> Vec<String> {
    fn name_of<'a>(cells: &[&'a Cell], id: u32) -> Option<&'a str> {
        cells
            .iter()
            .find_map(|it| if it.id == id { Some(&*it.name) } else { name_of(&it.parts().iter().collect_vec(), id) })
    }
    fn text(cell: &Cell, roots: &[&Cell]) -> String {
        let value = match &cell.content {
            Content::Value(text) | Content::Absent(text) => text.clone(),
            Content::Uninitialised(found) => format!("{}?", found.as_deref().unwrap_or_default()),
            Content::Pointer { text, target, dangling } => {
                let target = target.and_then(|id| name_of(roots, id)).unwrap_or("nothing");
                format!("{text} -> {}{target}", if *dangling { "dead " } else { "" })
            }
            Content::Elements(parts) | Content::Members(parts) => {
                format!("{{{}}}", parts.iter().map(|part| text(part, roots)).join(" "))
            }
            Content::Gap { count, .. } => return format!("({count} more)"),
            Content::Outside => "outside".into(),
            Content::End => "end".into(),
        };
        format!("{}={value}{}{}", cell.name, if cell.changed { "*" } else { "" }, if cell.offending { "!" } else { "" })
    }
    let variables = snapshot.frames.iter().flat_map(|frame| &frame.variables);
    let roots = variables.chain(&snapshot.globals).chain(snapshot.blocks.iter().map(|it| &it.cell)).collect_vec();
    roots.iter().map(|cell| format!("{} {}", cell.ty, text(cell, &roots)).trim().into()).collect()
}

#[track_caller]
fn assert_shows(snapshot: &Snapshot, wanted: &str) {
    let shown = describe(snapshot);
    assert!(shown.iter().any(|line| line.contains(wanted)), "`{wanted}` is not in {shown:#?}");
}

#[test]
fn variables_have_their_c_names_and_types() {
    let snapshot = Session::shapes("-7").go(0, End);
    let zeros = |range: std::ops::Range<u32>| range.map(|index| format!("{index}=0")).join(" ");
    let table = format!(
        "long[100] table={{{} (40 more) 48=0 49=0 50=2 51=4 {} (8 more) {} (27 more) 99=0}}",
        zeros(0..8),
        zeros(52..56),
        zeros(64..72)
    );
    let (_, before_return) = Session::shapes("-7").walk(&[Over; 14]);
    assert_eq!(
        describe(&before_return),
        [
            "int choice=-7",
            "int unset=?",
            "enum colour colour=GREEN",
            "float ratio=0.5",
            "char[3] word={0=104 'h' 1=105 'i' 2=0}",
            "struct node * head=&block1 -> block1",
            "long * cursor=&table[71] -> 71",
            &table,
            "struct node block1={tag=200 low=-2 next=&block1 -> block1}",
        ]
    );
    assert!(snapshot.frames[0].variables.is_empty(), "at the last instruction every scope has ended");
}

#[test]
fn steps_go_into_over_and_out_of_calls_and_back() {
    let mut session = Session::shapes("0");
    assert_eq!(session.walk(&[Over; 9]).0, [13, 14, 15, 16, 17, 18, 18, 18, 19]);
    let to_loop = [Over; 6];
    let after = |session: &mut Session, motions: &[Motion]| session.walk(&[&to_loop, motions].concat()).0.split_off(6);
    assert_eq!(after(&mut session, &[Into, Into, Back, Back]), [8, 18, 8, 18]);
    assert_eq!(after(&mut session, &[Into, Out, Over, BackOver, BackOver]), [8, 18, 18, 18, 17]);

    let (_, inside) = session.walk(&[&to_loop[..], &[Into]].concat());
    let stack = inside.frames.iter().map(|frame| format!("{} {}", frame.function, frame.line)).collect_vec();
    assert_eq!(stack, ["main line 18", "twice line 8"]);
    assert_shows(&inside, "int n=1");
}

#[test]
fn only_what_the_last_step_changed_is_marked() {
    let (_, stop) = Session::shapes("0").walk(&[Over; 7]);
    let marked = describe(&stop).join(" ").split(' ').filter(|word| word.contains("*") && word.contains('=')).join(" ");
    assert_eq!(marked, "i=1* 50=2*");
}

#[test]
fn the_offending_access_is_marked() {
    let mut freed = Session::shapes("1");
    let stop = freed.go(0, End);
    assert_shows(&stop, "head=&block1 -> dead block1");
    assert_shows(&stop, "block1=gone!");
    assert_eq!(stop.blocks[0].dead.as_deref(), Some("freed at line 20"));
    assert!(freed.ending().starts_with("Invalid memory access in `main` at line 24"), "{}", freed.ending());

    assert_shows(&Session::shapes("2").go(0, End), "2=0 3=outside!}");
}

#[test]
fn a_changed_input_gives_another_run_and_a_bad_one_is_refused() {
    let mut session = Session::shapes("3");
    assert_eq!(session.ending(), "No check fails: the program ends.");
    let link = session.set(1, "-1");
    assert!(session.ending().starts_with("Division by zero"), "{}", session.ending());
    assert_shows(&session.go(0, End), "unset=-1?");
    let inputs = session.debugger.inputs(&session.program, 0, 9);
    let inputs = inputs.iter().map(|row| format!("{} = {}, {}", row.name, row.value, row.origin)).collect_vec();
    assert_eq!(inputs, ["choice = 3, nondet_int() at line 12", "unset = -1, uninitialised, read at line 22"]);
    assert_eq!(
        link,
        "program.start:main(1)/main:llvm.lifetime.start.p0(2)=b0:ff,b1:ff,b2:ff,b3:ff;\
         program.start:main(1)/main:nondet_int(1)=r0:3"
    );

    let refusal = session.debugger.link_with(&session.program, 0, "2147483648").unwrap_err();
    assert_eq!(refusal, "2147483648 is not from -2147483648 to 2147483647");
    for bad in ["main:nondet_int(2)=r0:1", "main:nondet_int(1)=r0:x", "main:for.cond*1/twice:add=r0:1", "=", "a"] {
        assert!(session.debugger.select(&session.program, Some(bad), &()).unwrap_err().contains(bad));
    }
    assert!(session.ending().starts_with("Division by zero"));
}

const SUM: &str = r#"
declare i8 @"next; = /"()
define i8 @main() {
entry:
  br label %loop
loop:
  %sum = phi i8 [0, %entry], [%more, %loop]
  %item = call i8 @"next; = /"()
  %more = add nsw i8 %sum, %item
  %done = icmp eq i8 %item, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %more
}"#;

#[test]
fn a_link_outlives_renumbering() {
    let mut session = Session::of(SUM);
    session.set(0, "100");
    let link = session.set(1, "28");
    let mut other = Session::of(&format!("declare void @unused()\ndefine void @first() {{\nret void\n}}{SUM}"));
    other.debugger.select(&other.program, Some(&link), &()).unwrap();
    assert!(other.ending().contains("100 + 28"), "{}", other.ending());

    let samples = session.debugger.samples(&session.program, &[7, 9], 9);
    let samples = samples.iter().map(|it| format!("{} {}={}", it.step, it.name, it.value)).collect_vec();
    assert_eq!(samples, ["1 %sum=0", "3 %more=100", "6 %sum=100"]);
}

#[test]
fn any_step_of_a_long_run_can_be_visited_and_long_arrays_open() {
    let mut session = Session::shapes("20003");
    let steps = session.debugger.overview(&session.program).steps;
    assert!(steps > 200_000);
    for step in [1000, 77_777, steps - 50] {
        let stop = session.go(0, To(step));
        let stop = session.go(stop.step, Over);
        let counter = describe(&stop).into_iter().find_map(|line| Some(line.strip_prefix("int i=")?.replace('*', "")));
        assert_shows(&stop, &format!(" 71={}", counter.unwrap()));
    }
    let Content::Gap { start, .. } = session.go(0, End).globals[0].parts()[8].content else { panic!("no gap") };
    let opened = session.debugger.snapshot(&session.program, 0, End, Stride::Line, &[start]).unwrap();
    assert_shows(&opened, " 15=0 (48 more)");
}

#[test]
fn motions_cross_any_number_of_pages() {
    let mut session = Session::of(
        "define i32 @count(i32 %to) {\nentry:\nbr label %loop\nloop:\n%i = phi i32 [0, %entry], [%next, %loop]
        %next = add i32 %i, 1\n%more = icmp ult i32 %next, %to\nbr i1 %more, label %loop, label %done\ndone:\nret i32 %next\n}
        define i32 @main() {\n%first = call i32 @count(i32 600000)\n%second = call i32 @count(i32 5000)
        %bad = udiv i32 %first, 0\nret i32 %bad\n}",
    );
    let (second, last) = (1 + 1 + 4 * 600_000 + 1, session.debugger.overview(&session.program).steps - 1);
    assert_eq!(last, second + 1 + 1 + 4 * 5000 + 1);
    assert!(session.ending().contains("600000 is divided by 0"), "{}", session.ending());
    let motions =
        [(0, Over), (second, Over), (last, BackOver), (second, BackOver), (9, Out), (8192, Back), (8191, Into)];
    assert_eq!(
        motions.map(|(from, motion)| session.go(from, motion).step),
        [second, last, second, 0, second, 8191, 8192]
    );
    let registers = session.go(0, To(2 + 4 * 543_210 + 1)).registers;
    assert!(
        registers.iter().any(|it| it.name == "%i" && it.content == Content::Value("543210".into())),
        "{registers:?}"
    );

    let samples = session.debugger.samples(&session.program, &[6], 4);
    let samples = samples.iter().map(|it| (&*it.value, it.follows_gap)).collect_vec();
    assert_eq!(samples, [("1", false), ("2", false), ("4999", true), ("5000", false)]);
}

#[test]
fn a_run_that_never_ends_is_cut_at_the_limit() {
    let session = Session::of("define void @main() {\nbr label %l\nl:\nbr label %l\n}");
    assert!(session.ending().contains("more than 50000000 steps"), "{}", session.ending());
}
