//! What a report says of a proof by induction, or of the attempt at one.

use super::Location;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Proof {
    #[serde(default)]
    pub means: ProofMeans,
    /// Those that the bound does not cover.
    pub loops: Vec<LoopProof>,
    pub contracts: Vec<ContractProof>,
    /// Why there is no proof, as a sentence.
    pub obstacle: Option<String>,
    pub counterexample: Option<CounterexampleToInduction>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ProofMeans {
    #[default]
    Induction,
    WitnessIndex,
    Unrolling,
}

impl ProofMeans {
    /// Of a proof that was found so.
    pub fn account(self) -> &'static str {
        match self {
            Self::Induction => "Every obligation is proved, and was checked again from the invariants alone.",
            Self::WitnessIndex => {
                "No invariant was needed: one arbitrary index stands for all rounds of the loops over arrays."
            }
            Self::Unrolling => "No invariant was needed: every loop ends by itself, and was unrolled to its end.",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LoopProof {
    /// As in `main.0`.
    pub name: String,
    #[serde(flatten)]
    pub location: Location,
    /// How many rounds the step takes together.
    pub k: u32,
    /// In C. The program's own come first.
    pub invariants: Vec<String>,
    /// How many of them are the program's own.
    pub stated: usize,
    /// Whether the others name only what C can name at the loop.
    pub can_be_stated: bool,
    /// Whether a `decreases` clause has been proved, so that the loop goes round finitely often.
    pub terminates: bool,
    pub holds_on_entry: ProofStatus,
    pub is_kept: ProofStatus,
    pub gives_checks: ProofStatus,
    /// Some of the candidates that the search gave up.
    pub dropped: Vec<DroppedCandidate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ProofStatus {
    Proved,
    Failed,
    Undecided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Obligation {
    HoldsOnEntry,
    IsKept,
    GivesChecks,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DroppedCandidate {
    pub candidate: String,
    /// The values that make it false, as in `i = 7`.
    pub state: Vec<String>,
    /// Whether the loop can be entered in that state. If not, a round leads to it from one in which all candidates held.
    pub on_entry: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ContractProof {
    #[serde(flatten)]
    pub location: Location,
    /// Of the body against the contract. Unless it is proved, each call runs the body.
    pub status: ProofStatus,
    pub obstacle: Option<String>,
}

/// A state that satisfies the invariants and leads to a failure. No run of the program may reach it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CounterexampleToInduction {
    /// The loop's name. There is none if the state comes from contracts alone.
    #[serde(rename = "loop")]
    pub in_loop: Option<String>,
    pub obligation: Obligation,
    /// As in `i = 7`.
    pub state: Vec<String>,
    /// One round later, if that is where the invariant fails.
    pub next: Vec<String>,
    /// What fails, as a sentence.
    pub failure: String,
    #[serde(flatten)]
    pub location: Location,
    /// Whether the interpreter has followed it to the failure.
    pub replayed: bool,
}

impl Obligation {
    pub const ALL: [Self; 3] = [Self::HoldsOnEntry, Self::IsKept, Self::GivesChecks];

    pub fn title(self) -> &'static str {
        match self {
            Self::HoldsOnEntry => "holds on entry",
            Self::IsKept => "is kept by a round",
            Self::GivesChecks => "gives the checks",
        }
    }
}

impl LoopProof {
    pub fn status(&self, obligation: Obligation) -> ProofStatus {
        match obligation {
            Obligation::HoldsOnEntry => self.holds_on_entry,
            Obligation::IsKept => self.is_kept,
            Obligation::GivesChecks => self.gives_checks,
        }
    }
}

impl CounterexampleToInduction {
    pub fn sentence(&self) -> String {
        let state =
            if self.state.is_empty() { "A state".into() } else { format!("The state {}", self.state.join(", ")) };
        let next = if self.next.is_empty() { String::new() } else { format!(", with {},", self.next.join(", ")) };
        let course = match (&self.in_loop, self.obligation) {
            (None, _) => "The contracts allow a run that fails".into(),
            (Some(_), Obligation::IsKept) => {
                format!("{state} satisfies the invariants, but the one a round later{next} does not")
            }
            (Some(name), _) => format!("{state} satisfies the invariants of `{name}`, but a check fails after it"),
        };
        format!("{course}. {} It may be that no run gets there.", self.failure)
    }
}
