//! Every exercise is passed by right answers, and by no cheat, no mutant of its solution, and not as it is set.

use crate::{Clock, ir_of};
use std::time::Instant;
use unspool_core::exercise::{Answer, Judge};
use unspool_core::link::{Exercise, Link};
use unspool_course::{EXERCISE, lesson, lessons};

fn judge_answer(file: &str, exercise: &Exercise, answer: &Answer) -> Result<(), String> {
    let trials = exercise.trials(answer)?;
    std::iter::once(trials.conduct).chain(trials.goals).try_for_each(|trial| {
        let (goal, ir) =
            (trial.goal.clone(), ir_of(file, &trial.source, &trial.files, &trial.compile, &trial.options)?);
        let outcome = Judge { trial, ir, is_formula: false }.run(&Clock(Instant::now()));
        outcome.map_err(|miss| format!("{goal}: {}", miss.reason))
    })
}

fn judge(link: &Link, lines: &str) -> Result<(), String> {
    let exercise = link.exercise.as_ref().unwrap();
    judge_answer(&link.file, exercise, &exercise.answered_with(&Vec::from_iter(lines.split(" ## ").map(String::from))))
}

fn exercise(name: &str) -> &'static Link {
    &lesson(name).unwrap().steps[EXERCISE].link
}

/// A lesson, an answer, and a part of what the judge says against it; nothing if it is right.
fn answers() -> Vec<(&'static str, &'static str, Option<&'static str>)> {
    let (mut name, mut answers) = ("", Vec::new());
    for line in include_str!("answers.txt").lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
        match line.split_once(' ').unwrap() {
            ("#", lesson) => name = lesson,
            ("right", lines) => answers.push((name, lines, None)),
            (_, rest) => {
                answers.extend([rest.rsplit_once(" => ").map(|(lines, why)| (name, lines, Some(why))).unwrap()])
            }
        }
    }
    answers
}

/// Each has one operator or number changed, or one statement left out.
fn mutants(solution: &str) -> Vec<String> {
    const SLIPS: [(&str, &str); 13] = [
        (" && ", " || "),
        (" || ", " && "),
        (" <= ", " < "),
        (" >= ", " > "),
        (" < ", " <= "),
        (" > ", " >= "),
        (" == ", " != "),
        (" != ", " == "),
        (" + ", " - "),
        (" - ", " + "),
        (" / 2", " / 3"),
        ("++", "--"),
        ("16", "17"),
    ];
    let changed = |at: usize, old: &str, new: &str| format!("{}{new}{}", &solution[..at], &solution[at + old.len()..]);
    let slips = SLIPS.iter().flat_map(|&(old, new)| solution.match_indices(old).map(move |(at, _)| (at, old, new)));
    let statements = solution.split_inclusive([';', '{']).filter(|it| it.ends_with(';') && !it.contains("int "));
    let statements = statements.filter(|it| !it.contains("struct ")).map(|it| (solution.find(it).unwrap(), it, ""));
    slips.chain(statements).map(|(at, old, new)| changed(at, old, new)).collect()
}

fn assert_no_faults(faults: impl Iterator<Item = String>) {
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn solutions() -> impl Iterator<Item = (&'static str, String)> {
    lessons().filter_map(|lesson| Some((&*lesson.name, lesson.solution.as_ref()?.join(" ## "))))
}

#[test]
fn each_is_unsolved_and_has_a_solution_and_cheats() {
    for (name, solution) in solutions() {
        let link = exercise(name);
        assert_eq!(judge(link, &solution), Ok(()), "{name}");
        let exercise = link.exercise.as_ref().unwrap();
        assert!(judge_answer(&link.file, exercise, &exercise.answer_in(link)).is_err(), "{name}");
        assert!(answers().iter().any(|answer| answer.0 == name && answer.2.is_some()), "{name}");
    }
}

#[test]
fn cheats_are_turned_down_for_their_fault_and_other_right_answers_pass() {
    assert_no_faults(answers().into_iter().filter_map(|(name, lines, why)| {
        match (judge(exercise(name), lines), why) {
            (Ok(()), None) => None,
            (Err(said), Some(why)) if said.contains(why) => None,
            (outcome, _) => Some(format!("{name}, {lines}: {outcome:?}")),
        }
    }));
}

#[test]
#[ignore = "takes long"]
fn soak_course_a_mutant_of_a_solution_passes_only_if_it_is_right_too() {
    let answers = answers();
    let mutants = solutions().flat_map(|(name, solution)| mutants(&solution).into_iter().map(move |it| (name, it)));
    let wrong = mutants.filter(|(name, mutant)| !answers.contains(&(name, mutant, None)));
    assert_no_faults(wrong.filter(|(name, it)| judge(exercise(name), it).is_ok()).map(|it| format!("{it:?} passes")));
}

#[test]
fn an_exercise_with_only_forbidden_words_is_judged_by_what_the_answer_does() {
    let starter = "#include <assert.h>\n#include <stdlib.h>\nint main(void) {\n  int n = nondet_int();\n\
                   // begin answer\n\n// end answer\n  assert(n > 0);\n}\n";
    let forbid = ["assume", "abort", "exit", "for", "alloc"].map(String::from).into();
    let exercise = Exercise { starter: starter.into(), forbid, ..Exercise::default() };
    let mut link = Link::new("old.c", starter);
    link.exercise = Some(exercise);
    assert_eq!(judge(&link, "int before = n; if (before <= 0) n = 1;"), Ok(()));
    for (lines, why) in [
        ("if (n <= 0) _Exit(0);", "ending the program"),
        ("if (n <= 0) return 0;", "No run skips"),
        ("if (n > 0)", "No run skips"),
        ("free(calloc(1, 1)); n = 1;", "without `alloc`. See line 6"),
    ] {
        let outcome = judge(&link, lines);
        assert!(outcome.as_ref().is_err_and(|said| said.contains(why)), "{lines}: {outcome:?}");
    }
}
