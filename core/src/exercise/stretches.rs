//! A program as its locked lines and its answers.

use crate::link::{BEGIN_ANSWER, END_ANSWER};
use crate::source::with_plain_line_ends;
use std::ops::Range;

/// Locked stretches and answers in turn, the first and last locked. The markers are locked.
#[derive(Clone)]
pub(super) struct Stretches(pub Vec<String>);

fn is_marker(line: &str, marker: &str) -> bool {
    let comment = line.trim().strip_prefix("//").or_else(|| line.trim().strip_prefix(';'));
    comment.is_some_and(|comment| comment.trim() == marker)
}

impl Stretches {
    pub fn of(source: &str) -> Self {
        let mut stretches = vec![String::new()];
        for line in with_plain_line_ends(source).lines() {
            let open = stretches.len() % 2 == 0;
            if open && is_marker(line, END_ANSWER) {
                stretches.push(String::new());
            }
            stretches.last_mut().expect("there is always one").extend([line, "\n"]);
            if !open && is_marker(line, BEGIN_ANSWER) {
                stretches.push(String::new());
            }
        }
        Self(stretches)
    }

    pub fn is_well_marked(&self) -> bool {
        self.0.len() >= 3 && self.0.len() % 2 == 1 && !self.0.iter().any(String::is_empty)
    }

    /// Going by the kind of comment that the first marker is.
    pub fn is_c(&self) -> bool {
        self.0[0].lines().last().is_some_and(|marker| marker.trim_start().starts_with("//"))
    }

    pub fn locked(&self) -> impl Iterator<Item = &String> {
        self.0.iter().step_by(2)
    }

    /// The places of the answers among the stretches.
    pub fn answers(&self) -> impl Iterator<Item = usize> + use<> {
        (1..self.0.len()).step_by(2)
    }

    pub fn with_locked(&self, change: &dyn Fn(&str) -> String) -> Self {
        let stretch = |(place, text): (usize, &String)| if place % 2 == 0 { change(text) } else { text.clone() };
        Self(self.0.iter().enumerate().map(stretch).collect())
    }

    /// Puts code on the lines of the markers around an answer, so that no line moves.
    pub fn surround(&mut self, answer: usize, before: &str, after: &str) {
        let marker = self.0[answer - 1].rfind("//").expect("the stretch ends with its marker");
        self.0[answer - 1].insert_str(marker, &format!("{before} "));
        self.0[answer + 1].insert_str(0, &format!("{after} "));
    }

    /// Counted from 1.
    pub fn answer_lines(&self) -> Vec<Range<u32>> {
        let mut next = 1;
        let lines = self.0.iter().map(|text| {
            let first = next;
            next += text.matches('\n').count() as u32;
            first..next
        });
        lines.enumerate().filter(|(place, _)| place % 2 == 1).map(|(_, lines)| lines).collect()
    }

    pub fn text(&self) -> String {
        self.0.concat()
    }
}

/// The text of each stretch that a student may edit.
pub fn answers_in(source: &str) -> Vec<String> {
    let stretches = Stretches::of(source);
    stretches.answers().map(|place| stretches.0[place].clone()).collect()
}

/// The program with these lines between its markers. A stretch that is given none becomes one blank line.
pub fn with_answers(source: &str, answers: &[String]) -> String {
    let mut stretches = Stretches::of(source);
    for (count, place) in stretches.answers().enumerate() {
        stretches.0[place] = format!("{}\n", answers.get(count).map_or("", |lines| lines.trim_end()));
    }
    stretches.text()
}
