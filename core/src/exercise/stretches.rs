//! A program as its locked lines and its answers.

use crate::link::{BEGIN_ANSWER, END_ANSWER, File};
use crate::source::{FileId, with_plain_line_ends};
use std::ops::Range;

/// Begins the line that names each further file.
pub(super) const NEXT_FILE: char = '\u{1c}';

/// Locked stretches and answers in turn, the first and last locked. The markers are locked. Files follow each other.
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

    pub fn of_files(source: &str, files: &[File]) -> Self {
        let ended = |text: &str| String::from_iter(with_plain_line_ends(text).lines().flat_map(|line| [line, "\n"]));
        let others = files.iter().map(|file| format!("{NEXT_FILE}{}\n{}", file.name, ended(&file.source)));
        Self::of(&(ended(source) + &String::from_iter(others)))
    }

    /// The first, and the others.
    pub fn files(&self) -> (String, Vec<File>) {
        let text = self.0.concat();
        let mut parts = text.split(NEXT_FILE);
        let file = |(name, source): (&str, &str)| File { name: name.into(), source: source.into() };
        (parts.next().unwrap_or_default().into(), parts.filter_map(|part| part.split_once('\n')).map(file).collect())
    }

    /// A stretch that is given no lines becomes one blank line.
    pub fn with_answers(mut self, answers: &[String]) -> Self {
        for (count, place) in self.answers().enumerate() {
            self.0[place] = format!("{}\n", answers.get(count).map_or("", |lines| lines.trim_end()));
        }
        self
    }

    pub fn is_well_marked(&self) -> bool {
        let stays_in_its_file = |place: usize| !self.0[place].contains(NEXT_FILE);
        self.0.len() >= 3
            && self.0.len() % 2 == 1
            && !self.0.iter().any(String::is_empty)
            && self.answers().all(stays_in_its_file)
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

    /// Counted from 1 in each file.
    pub fn answer_lines(&self) -> AnswerLines {
        let (mut file, mut next, mut answers) = (0, 1, Vec::new());
        for (place, text) in self.0.iter().enumerate() {
            let first = next;
            for line in text.lines() {
                (file, next) = if line.starts_with(NEXT_FILE) { (file + 1, 1) } else { (file, next + 1) };
            }
            answers.extend((place % 2 == 1).then(|| (FileId::nth(file), first..next)));
        }
        answers
    }
}

pub(super) type AnswerLines = Vec<(FileId, Range<u32>)>;

/// The text of each stretch that a student may edit.
pub fn answers_in(source: &str) -> Vec<String> {
    let stretches = Stretches::of(source);
    stretches.answers().map(|place| stretches.0[place].clone()).collect()
}
