//! What a report says under `--explain`.

use super::Location;
use serde::{Deserialize, Serialize};

/// Each list is in the order of the text, with one location for a line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Explanation {
    /// If all other lines did anything at all, the verdict would stand.
    pub needed: Vec<Location>,
    /// Those of them that are kept only because it took too long to do without.
    pub undecided: Vec<Location>,
    /// The other lines that call, jump or return, and so decide what runs next.
    pub kept: Vec<Location>,
    pub needed_assumptions: Vec<Location>,
    /// All of them can go together.
    pub unneeded_assumptions: Vec<Location>,
    /// Of the lines that do something.
    pub line_count: usize,
}

impl Explanation {
    pub fn summary(&self) -> String {
        let (needed, all) = (self.needed.len(), self.line_count);
        let doubt = match self.undecided.len() {
            0 => String::new(),
            count => format!(" It took too long to do without {count} of those, so fewer may be enough."),
        };
        match needed {
            0 => "The verdict needs none of the lines: no check could fail whatever they computed.".into(),
            _ if needed == all => format!("The verdict needs every line that computes something.{doubt}"),
            _ => format!(
                "The verdict needs {needed} of the {all} lines that compute something. The others could do anything.{doubt}"
            ),
        }
    }
}
