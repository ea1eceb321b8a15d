//! `unspool link`, and the links that each format has left behind.

use std::process::{Command, Output};
use unspool_core::link::Link;
use unspool_core::view::{Check, Request, Session, Settle, Trace, TraceInputs};
use unspool_core::{CompileOptions, Options, PoisonMode, Report, Unwind, Verdict};

const PROGRAM: &str = "// Größe\nint f(int n) {\n  // begin answer\n  n++;\n  // end answer\n  return n / 2;\n}\n";

fn run(source: &str, exercise: &str, arguments: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my file.c"), source).unwrap();
    std::fs::write(folder.path().join("task.json"), exercise).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
    command.current_dir(&folder).args(["link", "my file.c", "--site=https://example.org/a/"]).args(arguments);
    command.output().unwrap()
}

fn link(output: Output) -> Link {
    let url = String::from_utf8(output.stdout).unwrap();
    assert!(url.starts_with("https://example.org/a/#v2/"), "{url}");
    Link::unpack(url.trim_end().split_once('#').unwrap().1).unwrap()
}

#[test]
fn it_holds_the_program_and_the_options_however_the_file_was_saved() {
    let saved = format!("\u{feff}{}", PROGRAM.replace('\n', "\r\n"));
    let link = link(run(&saved, "", &["--unwind=3", "-DN=4"]));
    assert_eq!((&*link.file, &*link.source), ("my file.c", PROGRAM));
    assert_eq!(link.options.read::<Options>().0.unwind, Unwind::Times(3));
    assert_eq!(link.compile.read::<CompileOptions>().0.defines, ["N=4"]);
}

#[test]
fn an_exercise_takes_its_starter_and_options_from_the_command() {
    let task = r#"{"task": "Mend it.", "variants": [{"goal": "Zero", "find": "/ 2", "replace": "/ 0"}]}"#;
    let link = link(run(PROGRAM, task, &["--exercise=task.json", "--unwind=3"]));
    let exercise = link.exercise.unwrap();
    assert_eq!((&*exercise.starter, &exercise.options), (PROGRAM, &link.options));
    assert_eq!(exercise.goals().len(), 2);
}

#[test]
fn a_finished_program_is_handed_out_without_its_answer() {
    let finished = PROGRAM.replace("n++;", "n = 7 * (n > 0);").replace("n / 2", "2 / (n + 1)");
    let link = link(run(&finished, r#"{"task": "Mend it."}"#, &["--exercise=task.json"]));
    assert_eq!(link.source, finished.replace("  n = 7 * (n > 0);", ""));
    assert_eq!(link.exercise.unwrap().starter, link.source);
}

#[test]
fn a_solution_is_judged_and_stays_out_of_the_link() {
    let output = run(PROGRAM, r#"{"task": "Mend it.", "solution": "n += n < 77;"}"#, &["--exercise=task.json"]);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(!format!("{:?}", link(output)).contains("77"));
}

#[test]
fn what_cannot_be_linked_is_refused_with_the_cause() {
    for (output, cause) in [
        (run(&PROGRAM.repeat(20_000), "", &[]), "1 MiB"),
        (run("int n;", r#"{"task": "Mend it."}"#, &["--exercise=task.json"]), "begin answer"),
        (run(PROGRAM, r#"{"task": "Mend it.", "solution": "n--;"}"#, &["--exercise=task.json"]), "Signed overflow"),
        (run(PROGRAM, r#"{"task": "Mend it.", "solution": ["m++;"]}"#, &["--exercise=task.json"]), "my file.c:4:1"),
        (run(&PROGRAM.replace("n++", "n = 0"), r#"{"task": "Do."}"#, &["--exercise=task.json"]), "empty answer passes"),
        (run(PROGRAM, "{}", &["--exercise=task.json"]), "no `task`"),
        (run(PROGRAM, "{\n,", &["--exercise=task.json"]), "line 2"),
    ] {
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

/// A link as the page opens it.
struct Opened {
    link: Link,
    options: Options,
    report: Report,
    session: Session,
}

fn fixture(name: &str) -> Opened {
    let path = format!("{}/tests/browser/links/{name}.link", env!("CARGO_MANIFEST_DIR"));
    open(Link::unpack(std::fs::read_to_string(path).unwrap().trim()).unwrap())
}

fn open(link: Link) -> Opened {
    let (mut options, unknown) = link.options.read::<Options>();
    assert_eq!(unknown, [""; 0]);
    let target = link.compile.read::<CompileOptions>().0.target;
    let ir = if link.file.ends_with(".c") { compile(&link) } else { link.source.clone() };
    let (source, mut session) = (link.file.ends_with(".c").then(|| link.source.clone()), Session::default());
    loop {
        let check = Check {
            ir: ir.clone(),
            sources: Vec::from_iter(source.clone()),
            options: options.clone(),
            target,
            solve: true,
        };
        let report = check.answer(&mut session, &()).unwrap().unwrap().report;
        if link.carried_over {
            let settled = Settle(options).answer(&mut session, &()).unwrap();
            options = settled.options;
            if settled.check_again {
                continue;
            }
        }
        return Opened { link, options, report, session };
    }
}

fn compile(link: &Link) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(&link.file), &link.source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_unspool"));
    let output = command.current_dir(&folder).args(["check", &link.file, "--emit=ir"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn in_format_1(file: &str, source: &str) -> Opened {
    open(Link::new(file, source).migrated_from(1).unwrap())
}

/// What is wrong with the run that a link has pinned, which is to fail on this line.
fn fault_of_pinned_run(name: &str, line: u32) -> Option<String> {
    let Opened { link, report, mut session, .. } = fixture(name);
    let trace: Trace = serde_json::from_value(serde_json::to_value(link.view).unwrap()["trace"]["run"].take()).unwrap();
    assert!(trace.inputs.is_some() && report.verdict == Verdict::Unsafe, "{name}: {}", report.summary);
    match trace.clone().answer(&mut session, &()).unwrap() {
        Ok(run) if run.failed && run.ending.contains(&format!("`main` at line {line}:")) => None,
        Ok(run) => {
            let inputs = TraceInputs { trace, first: 0, count: 9 }.answer(&mut session, &());
            Some(format!("{name}: {} {inputs:?}", run.ending))
        }
        Err(problem) => Some(format!("{name}: {problem}")),
    }
}

#[test]
fn pinned_inputs_of_format_1_still_lead_to_their_failure() {
    let lines = [
        ("heap", 10),
        ("null", 6),
        ("realloc", 10),
        ("arguments", 3),
        ("getchar", 9),
        ("getc", 8),
        ("fgets", 7),
        ("scanf", 7),
    ];
    let faults = lines.into_iter().filter_map(|(name, line)| fault_of_pinned_run(&format!("v1-{name}"), line));
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn pinned_inputs_of_format_2_still_lead_to_their_failure() {
    assert_eq!(fault_of_pinned_run("v2-trace", 7), None);
}

#[test]
fn an_old_default_stays_only_where_it_matters() {
    let kept = |opened: Opened| (opened.options.malloc_succeeds, opened.options.stub.join(","), opened.report.verdict);
    assert_eq!(kept(fixture("v1-heap")), (true, "all".into(), Verdict::Unsafe));
    assert_eq!(kept(fixture("v1-answer")), (true, String::new(), Verdict::Safe));
    assert_eq!(kept(fixture("v1-null")), (false, String::new(), Verdict::Unsafe));
    assert_eq!(fixture("v1-arguments").options, Options::default());
    assert_eq!(fixture("v1-scanf").options, Options::default());
    let logs = "void log_it(char *text);\nint main(void) { log_it(\"hello\"); }\n";
    assert_eq!(kept(in_format_1("a.c", logs)), (false, "all".into(), Verdict::Safe));
}

#[test]
fn unclear_ir_keeps_its_poison_mode_where_the_verdict_needs_one() {
    let ident = "!llvm.ident = !{!0}\n!0 = !{!\"clang version 19\"}\n";
    let adding = |flag, ident| {
        let source = format!("define i32 @f(i32 %n) {{\n  %unused = add {flag} i32 %n, 1\n  ret i32 0\n}}\n{ident}");
        let Opened { options, report, .. } = in_format_1("a.ll", &source);
        (options.poison, report.verdict)
    };
    assert_eq!(adding("nsw", ident), (Some(PoisonMode::Deferred), Verdict::Safe));
    assert_eq!(adding("nsw", "").1, Verdict::Unsafe);
    assert_eq!(adding("", ident), (None, Verdict::Safe));
}
