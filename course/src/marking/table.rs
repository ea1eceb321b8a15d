//! Marks, and the table of them that a spreadsheet opens.

use super::{Row, Task};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    /// It was not judged to the end, so this says nothing about the answer.
    Undecided,
    Broken,
    Missing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub outcome: Outcome,
    pub reason: String,
}

impl Mark {
    /// The reason becomes one line.
    pub fn new(outcome: Outcome, reason: &str) -> Self {
        Self { outcome, reason: Vec::from_iter(reason.split_whitespace()).join(" ") }
    }

    pub fn of(objection: Option<String>) -> Self {
        objection.map_or(Self::new(Outcome::Passed, ""), |reason| Self::new(Outcome::Failed, &reason))
    }

    pub fn too_slow(seconds: f64) -> Self {
        Self::new(Outcome::Undecided, &format!("The judge did not finish in {seconds} seconds."))
    }

    /// As in "2 passed, 1 failed".
    pub fn totals<'m>(marks: impl Iterator<Item = &'m Self> + Clone) -> String {
        use Outcome::*;
        let count = |outcome| (marks.clone().filter(|mark| mark.outcome == outcome).count(), outcome);
        let counts = [Passed, Failed, Undecided, Broken, Missing].map(count).into_iter().filter(|it| it.0 > 0);
        Vec::from_iter(counts.map(|(count, outcome)| format!("{count} {outcome}"))).join(", ")
    }
}

/// A spreadsheet would take `=1+1` for a formula and `007` for a number, quoted or not.
fn as_text(text: &str) -> String {
    if text.is_empty() || text.starts_with(char::is_alphabetic) { text.into() } else { format!("'{text}") }
}

/// It begins with a byte-order mark, without which Excel does not read it as UTF-8.
pub fn to_csv<'r>(tasks: &[Task], rows: impl Iterator<Item = (&'r Row, &'r Mark)>, page: &str) -> String {
    let mut writer = csv::WriterBuilder::new();
    writer.terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::Always);
    let mut writer = writer.from_writer(Vec::from("\u{feff}"));
    let record = |(row, mark): (&Row, &Mark)| {
        let url = row.url(tasks, page).unwrap_or_default();
        [&row.name, row.title(tasks), &mark.outcome.to_string(), &mark.reason, &url].map(as_text)
    };
    for record in
        [["Name", "Exercise", "Result", "Reason", "Link"].map(String::from)].into_iter().chain(rows.map(record))
    {
        writer.write_record(record).expect("it goes to memory");
    }
    String::from_utf8(writer.into_inner().expect("it goes to memory")).expect("every cell is text")
}
