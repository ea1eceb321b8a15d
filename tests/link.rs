//! `unspool link`.

use std::process::{Command, Output};
use unspool_core::link::Link;
use unspool_core::{CompileOptions, Options, Unwind};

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
    Link::unpack(url.trim_end().strip_prefix("https://example.org/a/#").unwrap()).unwrap()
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
    assert_eq!(exercise.trials(PROGRAM).unwrap().len(), 2);
}

#[test]
fn what_cannot_be_linked_is_refused_with_the_cause() {
    for (output, cause) in [
        (run(&PROGRAM.repeat(20_000), "", &[]), "1 MiB"),
        (run("int n;", r#"{"task": "Mend it."}"#, &["--exercise=task.json"]), "begin answer"),
        (run(PROGRAM, "{}", &["--exercise=task.json"]), "no `task`"),
        (run(PROGRAM, "{\n,", &["--exercise=task.json"]), "line 2"),
    ] {
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
