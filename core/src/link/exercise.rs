//! A task that travels with a program. The `exercise` module judges answers to it.

use super::{File, Settings};
use serde::{Deserialize, Serialize};

/// The lines between a comment that says this and one that says [`END_ANSWER`] are the student's. The rest is locked.
pub const BEGIN_ANSWER: &str = "begin answer";
pub const END_ANSWER: &str = "end answer";

/// An answer passes if the program is `safe`, not vacuously, each claim is proved, and each variant is `unsafe`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exercise {
    /// In Markdown.
    pub task: String,
    /// The program that students begin with.
    pub starter: String,
    /// The other files of its project. One with no markers is locked as a whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<File>,
    #[serde(skip_serializing_if = "Asks::is_code")]
    pub asks: Asks,
    /// Answers are judged under these, whatever the student has chosen since.
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub compile: Settings,
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub options: Settings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<Claim>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    /// What the answer may not do, such as `assume` or `loop`, and words and operators that it may not use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forbid: Vec<String>,
    /// As for a [`Link`](super::Link), but for good: each answer and variant is another program.
    #[serde(rename = "carried-over", skip_serializing_if = "std::ops::Not::not")]
    pub carried_over: bool,
}

/// What the student's answer is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Asks {
    /// The lines between the markers.
    #[default]
    Code,
    /// The same, but only invariants, measures and contracts.
    Annotations,
    /// The inputs and the schedule of a run that fails.
    Run,
    /// Rules with which rewriting alone proves the program.
    Rule,
}

impl Asks {
    fn is_code(&self) -> bool {
        *self == Self::Code
    }

    /// If not, the whole program is locked.
    pub fn has_markers(self) -> bool {
        matches!(self, Self::Code | Self::Annotations)
    }
}

impl Exercise {
    /// A release that knows only format 3 would judge it wrongly, or not read it.
    pub(super) fn needs_format_4(&self) -> bool {
        let is_new = |claim: &Claim| matches!(claim.kind, ClaimKind::Fails | ClaimKind::Covers | ClaimKind::Terminates);
        !self.files.is_empty() || self.asks != Asks::Code || self.claims.iter().any(is_new)
    }
}

/// A fault planted in the locked lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// What catching it shows, as a line of the checklist.
    pub goal: String,
    /// Occurs once in the locked lines.
    pub find: String,
    pub replace: String,
}

/// Something about the answer that is proved for all inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// A line of the checklist.
    pub goal: String,
    pub kind: ClaimKind,
    /// Occurs once in the locked lines, if the kind replaces something.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub find: String,
    #[serde(default)]
    pub with: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimKind {
    /// The expression `find` has the value of the expression `with`, whenever it is evaluated.
    #[default]
    Agrees,
    /// Every run that comes to the answer with the condition `with` true gets to the answer's end.
    Possible,
    /// With `find` replaced by `with`, every run fails.
    Caught,
    /// With `find` replaced by `with`, no run fails.
    Safe,
    /// With `find` replaced by `with`, the student's run still fails.
    Fails,
    /// Some run reaches each locked line.
    Covers,
    /// The proof shows that each loop ends.
    Terminates,
}

impl ClaimKind {
    pub fn replaces(self) -> bool {
        matches!(self, Self::Agrees | Self::Caught | Self::Safe | Self::Fails)
    }
}
