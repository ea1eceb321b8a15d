//! Every verdict that a lesson states is the checker's, and every exercise is unsolved but can be solved.

use pulldown_cmark::{Event, Parser, Tag};
use std::collections::BTreeSet;
use std::process::Command;
use std::time::Instant;
use unspool_core::link::{END_ANSWER, Exercise, Link};
use unspool_core::{CompileOptions, Host, Options, Report};
use unspool_course::{COURSE, EXERCISE, Lesson, START, lesson, lessons};

const VERDICTS: [&str; 4] = ["safe", "unsafe", "bounded", "unknown"];

struct Clock {
    started: Instant,
    seconds: f64,
}

impl Host for Clock {
    fn now_ms(&self) -> f64 {
        self.started.elapsed().as_secs_f64() * 1000.0
    }

    fn should_stop(&self) -> bool {
        self.started.elapsed().as_secs_f64() > self.seconds
    }
}

fn compile(link: &Link, source: &str, options: &Options) -> String {
    let (compile, unknown) = link.compile.read::<CompileOptions>();
    assert_eq!(unknown, [""; 0]);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(&link.file), source).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_unspool"))
        .current_dir(&folder)
        .args(["check", &link.file, "--emit=ir", &format!("--checks={}", options.checks)])
        .args([format!("-O{}", compile.optimise), format!("--instrument={}", compile.is_instrumented())])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn check(link: &Link, source: &str) -> Report {
    let (options, unknown) = link.options.read::<Options>();
    assert_eq!(unknown, [""; 0]);
    let ir = if link.file.ends_with(".c") { compile(link, source, &options) } else { source.into() };
    let clock = Clock { started: Instant::now(), seconds: options.timeout.unwrap_or(300.0) };
    unspool_core::check(&ir, &options, &clock).unwrap_or_else(|error| panic!("{}: {error}", link.file))
}

/// Each verdict in bold, with the step that was last linked before it.
fn claims(lesson: &Lesson) -> BTreeSet<(String, String)> {
    let (mut step, mut claims) = (START.to_owned(), BTreeSet::new());
    let events: Vec<Event> = Parser::new(&lesson.text).collect();
    for pair in events.windows(2) {
        match pair {
            [Event::Start(Tag::Link { dest_url, .. }), _] if dest_url.starts_with('#') => step = dest_url[1..].into(),
            [Event::Start(Tag::Strong), Event::Text(word)] => {
                assert!(VERDICTS.contains(&&**word), "{}: bold is for verdicts, not `{word}`", lesson.name);
                claims.insert((step.clone(), word.to_string()));
            }
            _ => {}
        }
    }
    claims
}

fn false_claims(lesson: &Lesson) -> Vec<String> {
    let wrong = |(name, verdict): (String, String)| {
        let step = &lesson.steps[&name];
        let report = check(&step.link, &step.link.source);
        let right = report.verdict.to_string() == verdict
            && step.says.iter().all(|part| report.summary.contains(part))
            && report.warnings.iter().map(|warning| &warning.kind).eq(&step.warns);
        (!right).then(|| format!("{}/{name} is not {verdict}: {} {:?}", lesson.name, report.summary, report.warnings))
    };
    claims(lesson).into_iter().filter_map(wrong).collect()
}

fn answered(exercise: &Exercise, lines: &str) -> String {
    let (begin, end) = (exercise.starter.find("begin answer\n").unwrap(), exercise.starter.find(END_ANSWER).unwrap());
    let end = exercise.starter[..end].rfind('\n').unwrap();
    format!("{}begin answer\n{lines}{}", &exercise.starter[..begin], &exercise.starter[end..])
}

fn judge(link: &Link, answer: &str) -> Result<(), String> {
    let trials = link.exercise.as_ref().unwrap().trials(answer)?;
    trials
        .iter()
        .try_for_each(|trial| trial.judge(&check(link, &trial.source)).map_err(|why| format!("{}: {why}", trial.goal)))
}

fn exercise_faults(lesson: &Lesson) -> Vec<String> {
    let Some((step, solution)) = lesson.steps.get(EXERCISE).zip(lesson.solution.as_ref()) else { return Vec::new() };
    let solved = judge(&step.link, &answered(step.link.exercise.as_ref().unwrap(), solution)).err();
    let trivial = judge(&step.link, &step.link.source).ok().map(|()| "it passes untouched".to_owned());
    solved.into_iter().chain(trivial).map(|fault| format!("{}/{EXERCISE}: {fault}", lesson.name)).collect()
}

fn check_part(place: usize) {
    let lessons = COURSE[place].lessons.iter();
    let faults: Vec<String> =
        lessons.flat_map(|lesson| [false_claims(lesson), exercise_faults(lesson)].concat()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn specify() {
    check_part(0);
}

#[test]
fn bounds() {
    check_part(1);
}

#[test]
fn encode() {
    check_part(2);
}

#[test]
fn memory() {
    check_part(3);
}

#[test]
fn apply() {
    (4..COURSE.len()).for_each(check_part);
}

#[test]
fn every_step_is_linked_and_has_one_verdict() {
    for lesson in lessons() {
        let stated: Vec<String> = claims(lesson).into_iter().map(|(step, _)| step).collect();
        let steps: Vec<String> = lesson.steps.keys().filter(|&step| step != EXERCISE).cloned().collect();
        assert_eq!(stated, steps, "{}", lesson.name);
        assert!(lesson.text.contains("## Try it"), "{}", lesson.name);
    }
}

#[test]
fn every_lesson_file_is_in_the_course() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/static/lessons")).unwrap() {
        let file = file.unwrap().file_name().into_string().unwrap();
        let lesson = lesson(file.split('.').next().unwrap()).unwrap_or_else(|| panic!("{file} is not listed"));
        assert!(!file.contains(".exercise.") || lesson.solution.is_some(), "{file} is not used");
    }
}

#[test]
fn vacuous_narrow_and_bounded_answers_do_not_pass() {
    for (name, lines, why) in [
        ("vacuous", "assume(0);", "vacuous."),
        ("leap-year", "return 0;", "still reached"),
        ("vacuous", "assume(n == 2);", "may still be 46340"),
        ("absolute", "assume(0);", "vacuous."),
        ("leap-year", "while (day > 365) if (day > length(year)) day -= length(year++);", "not a proof"),
        ("inputs", "assert(0);", "Failed assertion"),
    ] {
        let link = &lesson(name).unwrap().steps[EXERCISE].link;
        let outcome = judge(link, &answered(link.exercise.as_ref().unwrap(), lines));
        assert!(outcome.as_ref().is_err_and(|said| said.contains(why)), "{name}, {lines}: {outcome:?}");
    }
}
