//! What `--cover` adds to a report.

use super::Location;
use crate::options::Criterion;
use crate::source::FileId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    pub criterion: Criterion,
    pub goals: Vec<GoalResult>,
    pub tests: Vec<TestCase>,
    /// Why some goals are undecided.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GoalResult {
    /// As in "the condition is true".
    pub description: String,
    pub location: Location,
    pub status: GoalStatus,
    /// The first that meets it, from 1.
    pub test: Option<usize>,
    /// Unless it lies outside the project.
    #[serde(skip)]
    pub(crate) file: Option<FileId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum GoalStatus {
    Covered,
    /// By any input within the bound, unless a check fails first.
    Unreached,
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestCase {
    /// As in `Violation::described`.
    pub inputs: Vec<String>,
    /// The check that the run ends by failing.
    pub failure: Option<String>,
}

impl Coverage {
    pub fn covered(&self) -> usize {
        self.goals.iter().filter(|it| it.status == GoalStatus::Covered).count()
    }

    pub fn summary(&self) -> String {
        let tests =
            if self.tests.len() == 1 { "1 test covers".into() } else { format!("{} tests cover", self.tests.len()) };
        let reason = self.reason.as_ref().map(|it| format!(" The others are undecided: {it}.")).unwrap_or_default();
        format!("{tests} {} of {} goals.{reason}", self.covered(), self.goals.len())
    }
}

impl TestCase {
    pub fn in_words(&self) -> String {
        let inputs = if self.inputs.is_empty() { "any inputs".into() } else { self.inputs.join(", ") };
        inputs + &self.failure.as_ref().map(|it| format!(" ({it})")).unwrap_or_default()
    }
}
