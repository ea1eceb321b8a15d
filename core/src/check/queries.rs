//! The answer to each `check-sat` of a script, as the report has it.

use super::Verdict;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct QueryResult {
    pub line: u32,
    /// `unsafe` for sat, `safe` for unsat.
    pub verdict: Verdict,
    /// For `unknown`.
    pub reason: Option<String>,
    /// If it is sat and `get-model` follows. Also for the first that is sat, unless `get-value` follows.
    pub model: Option<Vec<String>>,
    /// If it is sat, the terms of each `get-value` that follows.
    pub values: Vec<Vec<TermValue>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TermValue {
    /// As written.
    pub term: String,
    pub value: Option<String>,
    /// Why it has no value.
    pub reason: Option<String>,
}

impl QueryResult {
    /// `sat`, `unsat` or `unknown`.
    pub fn answer(&self) -> &'static str {
        match self.verdict {
            Verdict::Unsafe => "sat",
            Verdict::Safe => "unsat",
            Verdict::Bounded | Verdict::Unknown => "unknown",
        }
    }

    /// What a solver prints after the answer: the model, and a line for each `get-value`.
    pub fn responses(&self) -> String {
        let mut text = String::new();
        if let Some(model) = &self.model {
            text += &format!("(\n{})\n", String::from_iter(model.iter().map(|line| format!("  {line}\n"))));
        }
        for terms in &self.values {
            let pairs =
                Vec::from_iter(terms.iter().filter_map(|it| Some(format!("({} {})", it.term, it.value.as_ref()?))));
            text += &match terms.iter().find_map(|it| it.reason.as_ref()) {
                Some(reason) => format!("(error \"{}\")\n", reason.replace('"', "\"\"")),
                None => format!("({})\n", pairs.join("\n ")),
            };
        }
        text
    }
}
