//! Clauses as text. A comment such as `c 3 it rains` names a variable.

use super::{Literal, variable};
use crate::ir::ParseError;
use itertools::Itertools;
use std::collections::BTreeMap;

pub(crate) const MOST_CLAUSES: usize = 5_000;
const MOST_VARIABLES: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Problem {
    /// No literal is repeated within one.
    pub clauses: Vec<Vec<Literal>>,
    pub names: BTreeMap<usize, String>,
}

impl Problem {
    /// The counts of the header are not held against the clauses, since they are seldom kept up by hand.
    pub fn read(text: &str) -> Result<Self, ParseError> {
        let (mut problem, mut open, mut has_header) = (Self::default(), Vec::new(), false);
        let error = |word: &str, message: String| {
            let start = word.as_ptr() as usize - text.as_ptr() as usize;
            ParseError::new(text, start..start + word.len(), message)
        };
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
        // The files of SATLIB end so.
        for line in lines.take_while(|line| *line != "%") {
            if let Some(comment) = line.strip_prefix('c') {
                let named = comment.trim().split_once(char::is_whitespace);
                problem.names.extend(named.and_then(|(number, name)| Some((number.parse().ok()?, name.trim().into()))));
                continue;
            }
            if line.split_whitespace().take(2).eq(["p", "cnf"]) {
                has_header = true;
                continue;
            }
            for word in line.split_whitespace() {
                let unreadable = |_| error(word, format!("`{word}` is no literal; a clause is written as in `1 -2 0`"));
                match word.parse().map_err(unreadable)? {
                    _ if problem.clauses.len() == MOST_CLAUSES => {
                        return Err(error(word, format!("this solver takes at most {MOST_CLAUSES} clauses")));
                    }
                    0 => problem.clauses.push(open.drain(..).unique().collect()),
                    literal if variable(literal) <= MOST_VARIABLES => open.push(literal),
                    _ => return Err(error(word, format!("variables are numbered up to {MOST_VARIABLES}"))),
                }
            }
        }
        problem.clauses.extend((!open.is_empty()).then(|| open.into_iter().unique().collect()));
        if problem.clauses.is_empty() && !has_header {
            return Err(error(&text[..0], "there are no clauses; one is written as in `1 -2 0`".into()));
        }
        Ok(problem)
    }

    /// Those that some clause has, rising.
    pub fn variables(&self) -> Vec<usize> {
        let mut variables = Vec::from_iter(self.clauses.iter().flatten().copied().map(variable));
        variables.sort_unstable();
        variables.dedup();
        variables
    }
}
