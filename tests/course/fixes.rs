//! Whoever mends a bug in an example or a lesson in an obvious way sees `safe` at once, with the options as they are.

use crate::check;
use std::cell::Cell;
use unspool_core::link::Link;
use unspool_core::{Host, Verdict};
use unspool_course::{EXAMPLES, EXERCISE, lessons};

/// Work is counted in polls of the host, which are the same on every machine.
const MOST_POLLS: u32 = 1_000;

#[derive(Default)]
struct Budget(Cell<u32>);

impl Host for Budget {
    fn now_ms(&self) -> f64 {
        0.0
    }

    fn should_stop(&self) -> bool {
        self.0.update(|polls| polls + 1);
        self.0.get() > MOST_POLLS
    }
}

/// By their addresses in the page.
fn programs() -> Vec<(String, Link)> {
    let examples = EXAMPLES.iter().filter(|example| !example.file.ends_with(".smt2"));
    let examples = examples.map(|it| (format!("example/{}", it.file.split('.').next().unwrap()), it.link()));
    let steps = lessons().flat_map(|lesson| {
        let steps = lesson.steps.iter().filter(|(name, _)| *name != EXERCISE);
        steps.map(|(name, step)| {
            (format!("lesson/{}/{name}", lesson.name).trim_end_matches('/').into(), step.link.clone())
        })
    });
    examples.chain(steps).collect()
}

/// An address, and changes to its text. There are none if the failure is the point, and no bug.
fn fixes() -> Vec<(&'static str, Vec<(String, String)>)> {
    let change = |text: &str| text.replace("\\n", "\n").split_once(" => ").map(|(old, new)| (old.into(), new.into()));
    let (mut addresses, mut fixes) = ("", Vec::new());
    for line in include_str!("fixes.txt").lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
        match line.strip_prefix("# ") {
            Some(heading) => addresses = heading,
            None => fixes.extend(addresses.split(' ').map(|it| (it, line.split(" ## ").filter_map(change).collect()))),
        }
    }
    fixes
}

#[test]
fn each_obvious_fix_is_proved_with_little_work() {
    let (programs, mut faults) = (programs(), Vec::new());
    for (address, changes) in fixes().into_iter().filter(|(_, changes)| !changes.is_empty()) {
        let (_, link) = programs.iter().find(|(known, _)| known == address).expect(address);
        let mut link = link.clone();
        for (old, new) in &changes {
            let mut sources = [&mut link.source].into_iter().chain(link.files.iter_mut().map(|it| &mut it.source));
            let source = sources.find(|it| it.contains(old)).unwrap_or_else(|| panic!("{address} has no `{old}`"));
            *source = source.replace(old, new);
        }
        let report = check(&link, &Budget::default());
        if report.verdict != Verdict::Safe || !report.warnings.is_empty() {
            faults.push(format!("{address}, {changes:?}: {} {:?}", report.summary, report.warnings));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_program_that_fails_has_its_fixes_listed() {
    let fixes = fixes();
    let unlisted = programs().into_iter().filter(|(address, _)| fixes.iter().all(|(known, _)| known != address));
    let failing = unlisted.filter(|(_, link)| check(link, &Budget::default()).verdict == Verdict::Unsafe);
    assert_eq!(failing.map(|(address, _)| address).collect::<Vec<_>>(), [""; 0]);
}
