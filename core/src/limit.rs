//! The limits that end a stage, and their wording.

use serde::Serialize;
use std::fmt;

/// Each holds how many there may be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Limit {
    NestedCalls(usize),
    Instructions(usize),
    /// Of the unrolled program, with all else that the encoder keeps.
    EncodedTerms(usize),
    Terms(usize),
    Bits(usize),
    Gates(usize),
    Clauses(usize),
    ProofMegabytes(usize),
    /// Ways in which the first function of a pair may choose, tried one after another.
    Choices(usize),
    CallsOfRun(usize),
    StepsOfRun(usize),
    ObjectsOfRun(usize),
    /// Of a circuit that is to be drawn, with its clauses: how many it has.
    Wires(usize, usize),
    /// The user's rules, of which these were under way, come to no end.
    Rewriting {
        rules: Vec<String>,
        grows: bool,
    },
}

impl Limit {
    pub(crate) fn advice(&self) -> Option<&'static str> {
        match self {
            Self::CallsOfRun(_) | Self::StepsOfRun(_) | Self::ObjectsOfRun(_) => None,
            Self::Choices(_) => Some("try a narrower type"),
            Self::Rewriting { .. } => Some("change or switch off your rule"),
            Self::ProofMegabytes(_) => Some("lower the bound or do not certify"),
            _ => Some("lower the bound"),
        }
    }

    /// Without the advice.
    pub(crate) fn fact(&self) -> String {
        match self {
            Self::NestedCalls(most) => format!("calls nest more than {most} deep"),
            Self::Instructions(most) => format!("the unrolled program has more than {most} instructions"),
            Self::EncodedTerms(most) => format!("the unrolled program would take more than {most} terms"),
            Self::Terms(most) => format!("the formula has more than {most} terms"),
            Self::Bits(most) => format!("the formula has more than {most} bits"),
            Self::Gates(most) => format!("the circuit would have more than {most} gates"),
            Self::Clauses(most) => format!("the formula has more than {most} clauses"),
            Self::ProofMegabytes(most) => format!("the proof is longer than {most} MB"),
            Self::Choices(most) => {
                format!("{most} ways for the first function to choose were tried, and none always matches")
            }
            Self::CallsOfRun(most) => format!("the run nests more than {most} calls"),
            Self::StepsOfRun(most) => format!("the run takes more than {most} steps"),
            Self::ObjectsOfRun(most) => format!("the run makes more than {most} objects"),
            Self::Wires(wires, clauses) => {
                format!("its circuit has {wires} wires and {clauses} clauses, too many to show")
            }
            Self::Rewriting { rules, grows } => {
                let fault = if *grows { "the term keeps growing" } else { "it goes round in a loop" };
                format!("rewriting was stopped because {fault} under `{}`", rules.join("`, `"))
            }
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.fact())?;
        self.advice().map_or(Ok(()), |advice| write!(f, "; {advice}"))
    }
}
