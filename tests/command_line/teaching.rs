//! `unspool course` and `unspool mark`.

use super::{Desk, Outcome, finish};
use std::process::Command;
use unspool_core::link::{Exercise, File, Link};
use unspool_course::marking::{HandIn, Task};

const STARTER: &str = "#include <assert.h>\n#include \"limit.h\"\nunsigned clamp(const unsigned n) {\n  // begin answer\n  \
    return n;\n  // end answer\n}\nint main(void) {\n  unsigned n = nondet_uint();\n  assert(clamp(n) <= LIMIT);\n}\n";
const LESSON: &str = "+++\ntitle = \"Clamping\"\n[exercise]\nfiles = [\"limit.h\"]\nforbid = [\"assume\"]
solution = \"return n > LIMIT ? LIMIT : n;\"
claims = [{ goal = \"It is right\", kind = \"agrees\", find = \"clamp(n)\", with = \"n < 9 ? n : 9\" }]
+++\nText.\n\n## Exercise\n\nClamp it.\n";

fn desk(lesson: &str) -> Desk {
    Desk::with(&[
        ("term/course.toml", b"title = \"Term\"\n[[weeks]]\ntitle = \"One\"\nlessons = [\"clamp\"]\n"),
        ("term/clamp.md", format!("\u{feff}{}", lesson.replace('\n', "\r\n")).as_bytes()),
        ("term/clamp.c", b"int main(void) {}\n"),
        ("term/clamp.exercise.c", STARTER.as_bytes()),
        ("term/limit.h", b"#define LIMIT 9\n"),
    ])
}

fn unspool(desk: &Desk, arguments: &[&str], stdin: &str) -> Outcome {
    finish(Command::new(env!("CARGO_BIN_EXE_unspool")).args(arguments).current_dir(desk.0.path()), stdin)
}

fn answer(course: &str, lines: &str, change: impl FnOnce(&mut Link)) -> String {
    let Task { file, exercise, .. } = &Task::named_by(course).unwrap()[0];
    let mut link = exercise.link_to(file, &exercise.answered_with(&[lines.into()]));
    change(&mut link);
    format!("https://student.example/#{}", link.pack().unwrap())
}

#[test]
fn a_course_is_made_only_if_its_exercises_work() {
    let refusal = |from: &str, to: &str, text: &str| {
        unspool(&desk(&LESSON.replace(from, to)), &["course", "term"], "").is_refusal(text);
    };
    refusal("? LIMIT : n", "? 0 : n", "the `solution` in clamp.md does not pass. It misses the goal “It is right”");
    refusal("forbid", "forbids", "in clamp.md: unknown field `forbids`");
    refusal("[exercise]", "options = { unwnd = 3 }\n[exercise]", "no option `unwnd`");
    refusal("\"limit.h\"", "\"limit.h\", \"../term/limit.h\"", "two files of clamp.exercise are named limit.h");
    refusal("limit.h", "limits.h", "cannot read term/limits.h");
}

#[test]
fn coverage_tells_two_files_of_one_name_apart() {
    let file = |name: &str, source: &str| File { name: name.into(), source: source.into() };
    let starter = "int pick(void), sign(int);\nint main(void) { sign(pick()); }\n".into();
    let files = vec![
        file("mine/part.c", "int pick(void) {\n// begin answer\nreturn 1;\n// end answer\n}\n"),
        file("theirs/part.c", "int sign(int n) {\nif (n < 0)\nreturn -1;\nreturn 1;\n}\n"),
    ];
    let claims = serde_json::from_str(r#"[{ "goal": "Every line", "kind": "covers" }]"#).unwrap();
    let exercise = Exercise { starter, files, claims, ..Exercise::default() };
    let link = |lines: &str| {
        let link = exercise.link_to("main.c", &exercise.answered_with(&[lines.into()]));
        format!("https://course.example/#{}", link.pack().unwrap())
    };
    let list = format!("Ada {}\nBo {}\n", link("return nondet_int();"), link("return 2;"));
    let marked = unspool(&Desk::with(&[]), &["mark", &link(""), "-"], &list).stdout;
    assert!(marked.starts_with("Ada  passed") && marked.contains("No run reaches line 3, in `sign`"), "{marked}");
}

#[test]
fn each_answer_is_judged_by_the_teachers_exercise_and_costs_only_its_row() {
    let desk = desk(LESSON);
    let course = unspool(&desk, &["course", "term"], "").stdout;
    let factors = "unsigned long a = nondet_uint(), b = nondet_uint(); assert(a * b != 9223372021822390277u - 6);";
    let rows = [
        ("Zoë", answer(&course, "return n >= 9 ? 9 : n;", |_| ()), "passed"),
        ("=1+1", answer(&course, "return 0;", |link| link.exercise.as_mut().unwrap().claims.clear()), "failed"),
        ("Edited", answer(&course, "return n;", |link| link.files[0].source = "#define LIMIT -1u\n".into()), "failed"),
        ("Typo", answer(&course, "return m;", |_| ()), "failed"),
        ("Cut", answer(&course, "", |_| ())[..70].into(), "broken"),
        ("Slow", answer(&course, &format!("{factors} return n > 9 ? 9 : n;"), |_| ()), "undecided"),
    ];
    let list = String::from_iter(rows.iter().map(|(name, link, _)| format!("{name}\t{link}\r\n")));
    let unicode_text =
        Vec::from_iter(format!("\u{feff}Name\tLink\r\n{list}").encode_utf16().flat_map(u16::to_le_bytes));
    std::fs::write(desk.0.path().join("class.txt"), unicode_text).unwrap();
    let marked = unspool(&desk, &["mark", course.trim(), "class.txt", "--timeout", "10", "--csv", "marks.csv"], "");
    assert!(
        marked.stdout.ends_with("1 passed, 3 failed, 1 undecided, 1 broken\n"),
        "{}{}",
        marked.stdout,
        marked.stderr
    );
    let table = std::fs::read_to_string(desk.0.path().join("marks.csv")).unwrap();
    for (line, (name, _, result)) in table.lines().skip(1).zip(rows) {
        assert!(line.starts_with(&format!("\"{}\",\"Clamping\",\"{result}\"", name.replace('=', "'="))), "{line}");
    }
    assert!(table.contains("undeclared identifier 'm' --> clamp.c:5") && !table.contains("student.example"), "{table}");
    unspool(&desk, &["mark", "term", "class.txt", "--csv", "class.txt"], "").is_refusal("would write over");
}

#[test]
fn files_of_answers_are_marked_against_a_courses_file() {
    let desk = desk(LESSON);
    let course = unspool(&desk, &["course", "term", "--file"], "").stdout;
    std::fs::write(desk.0.path().join("term.course.json"), &course).unwrap();
    std::fs::create_dir(desk.0.path().join("in")).unwrap();
    for (name, answers) in [("Ada", vec![answer(&course, "return n > 8 ? 9 : n;", |_| ())]), ("Bo", Vec::new())] {
        let text = HandIn { name: name.into(), answers }.to_text();
        std::fs::write(desk.0.path().join(format!("in/{name}.answers.json")), text).unwrap();
    }
    std::fs::write(desk.0.path().join("in/notes.son"), "no answers").unwrap();
    let marked = unspool(&desk, &["mark", "term.course.json", "in"], "").stdout;
    assert!(
        marked.starts_with("Ada  passed") && marked.contains("\nBo   missing") && !marked.contains("broken"),
        "{marked}"
    );
    unspool(&desk, &["mark", "trem.course.json", "in"], "").is_refusal("there is no file trem.course.json");
}
