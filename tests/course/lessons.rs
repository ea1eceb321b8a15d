//! Every verdict that a lesson states is the checker's.

use crate::{Clock, check};
use pulldown_cmark::{Event, Parser, Tag};
use std::collections::BTreeSet;
use std::time::Instant;
use unspool_course::{COURSE, EXERCISE, Lesson, START, lesson, lessons};

const VERDICTS: [&str; 4] = ["safe", "unsafe", "bounded", "unknown"];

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
        let report = check(&step.link, &Clock(Instant::now()));
        let right = report.verdict.to_string() == verdict
            && step.says.iter().all(|part| report.summary.contains(part))
            && report.warnings.iter().map(|warning| &warning.kind).eq(&step.warns);
        (!right).then(|| format!("{}/{name} is not {verdict}: {} {:?}", lesson.name, report.summary, report.warnings))
    };
    claims(lesson).into_iter().filter_map(wrong).collect()
}

fn check_part(place: usize) {
    let lessons = COURSE.weeks[place].lessons.iter();
    let faults: Vec<String> = lessons.flat_map(false_claims).collect();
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
fn the_later_weeks() {
    (4..COURSE.weeks.len()).for_each(check_part);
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
        if file == "course.toml" || !file.contains('.') {
            continue;
        }
        let lesson = lesson(file.split('.').next().unwrap()).unwrap_or_else(|| panic!("{file} is not listed"));
        assert!(!file.contains(".exercise.") || lesson.solution.is_some(), "{file} is not used");
    }
}

/// A browser test shows that the editor has room for this many beside a lesson.
#[test]
fn no_line_is_wider_than_the_editor() {
    let links = lessons().flat_map(|lesson| lesson.steps.values()).map(|step| &step.link);
    let lines =
        links.flat_map(|link| link.files.iter().map(|it| &it.source).chain([&link.source])).flat_map(|it| it.lines());
    assert_eq!(lines.filter(|line| line.chars().count() > 60).collect::<Vec<_>>(), [""; 0]);
}
