//! The verdicts, why one is `bounded` or `unknown`, and what a report warns of. All their wording is here.

use super::Location;
use crate::host::Stage;
use crate::limit::Limit;
use crate::options::CheckKind;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    Safe,
    Unsafe,
    Bounded,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// `name` is the one that a bound of its own would go by.
    Loop {
        name: String,
        line: u32,
        bound: u32,
    },
    LibraryLoop {
        function: String,
        caller: String,
        line: u32,
        bound: u32,
    },
    /// The loop that stands for a set or copy.
    ByteLoop {
        line: u32,
        bound: u32,
    },
    Recursion {
        function: String,
        line: u32,
        bound: u32,
    },
    CallDepth {
        function: String,
        line: u32,
        bound: u32,
    },

    /// A run can switch more often than this away from a thread that could go on.
    Switches {
        bound: u32,
    },
    NoBody {
        function: String,
        caller: String,
        line: u32,
        similar: Option<String>,
    },
    Unsupported {
        function: String,
        line: u32,
        construct: String,
    },
    UnsupportedInFormula {
        line: u32,
        construct: String,
    },
    UnclearPoison {
        eager: Verdict,
        deferred: Verdict,
    },
    AddressSpace,

    Timeout {
        stage: Stage,
    },
    Stopped {
        stage: Stage,
    },
    Limit {
        limit: Limit,
        /// What costs most, as in "the loop at line 7".
        dearest: Option<String>,
    },
    SolverFailed {
        solver: String,
        how: String,
    },
    TooManyPlacements,
    NotSolved,

    NotReplayed {
        how: String,
    },
    UnconfirmedAlarm {
        check: CheckKind,
        line: u32,
    },
    WrongModel,
    ProofRefused {
        why: String,
    },
}

fn times(count: u32) -> String {
    if count == 1 { "once".into() } else { format!("{count} times") }
}

fn activity(stage: Stage) -> &'static str {
    match stage {
        Stage::Compile => "compiling",
        Stage::Parse => "reading the IR",
        Stage::Encode => "encoding",
        Stage::BitBlast => "making clauses",
        Stage::Solve => "solving",
        Stage::Replay => "replaying a counterexample",
    }
}

impl Reason {
    /// What is the case, without what to do about it.
    pub(super) fn fact(&self) -> String {
        match self {
            Self::Loop { name, line, bound } => {
                format!("the loop `{name}` at line {line} can go round more than {}", times(*bound))
            }
            Self::LibraryLoop { function, caller, line, bound } => format!(
                "the loop inside `{function}`, called in `{caller}` at line {line}, can go round more than {}",
                times(*bound)
            ),
            Self::ByteLoop { line, bound } => format!(
                "the loop over the bytes that line {line} sets or copies can go round more than {}",
                times(*bound)
            ),
            Self::Recursion { function, line, bound } => {
                format!("`{function}` can re-enter itself more than {}, at line {line}", times(*bound))
            }
            Self::CallDepth { function, line, bound } => {
                format!("the call of `{function}` at line {line} can be more than {bound} deep")
            }
            Self::Switches { bound: 0 } => "the threads can be pre-empted".into(),
            Self::Switches { bound } => format!("the threads can be pre-empted more than {}", times(*bound)),
            Self::NoBody { function, caller, line, .. } => {
                format!("`{function}`, which `{caller}` calls at line {line}, has no body and could do anything")
            }
            Self::Unsupported { function, line, construct } => {
                format!("line {line} in `{function}` reaches what Unspool cannot check: {construct}")
            }
            Self::UnsupportedInFormula { line, construct } => {
                format!("line {line} has what Unspool cannot solve: {construct}")
            }
            Self::UnclearPoison { eager, deferred } => format!(
                "this IR does not show whether it has been optimised, and that matters: as it stands it is {eager}, but \
                 if an optimiser wrote it, so that poison counts only where it is used, it is {deferred}"
            ),
            Self::AddressSpace => {
                "the program looks at addresses, and its objects may not all fit in the address space".into()
            }
            Self::Timeout { stage } => format!("the time limit was reached while {}", activity(*stage)),
            Self::Stopped { stage } => format!("the check was stopped while {}", activity(*stage)),
            Self::Limit { limit, dearest: None } => limit.fact(),
            Self::Limit { limit, dearest: Some(dearest) } => format!("{}, and {dearest} costs most", limit.fact()),
            Self::SolverFailed { solver, how } => format!("the solver `{solver}` {how}"),
            Self::TooManyPlacements => "the program looks at addresses, and although no check fails when its objects \
                lie one after another, it is too hard to cover every place where they could lie"
                .into(),
            Self::NotSolved => "the formula was not solved".into(),
            Self::NotReplayed { how } => {
                format!("the solver found a counterexample, but no check fails when it is replayed ({how})")
            }
            Self::UnconfirmedAlarm { check, line } => format!(
                "the witness index raised an alarm ({} at line {line}) that could not be confirmed on the original \
                 program",
                check.title().to_lowercase()
            ),
            Self::WrongModel => "the solver found a model, but the formula as written is false in it".into(),
            Self::ProofRefused { why } => format!("the solver's proof was refused, which is a fault in Unspool: {why}"),
        }
    }

    /// Why a proof does not get past it.
    pub(super) fn in_a_proof(&self) -> String {
        match self {
            Self::Recursion { function, line, .. } => {
                format!("`{function}` calls itself at line {line}, and recursion is proved only by a contract")
            }
            Self::LibraryLoop { function, line, .. } => {
                format!("the loop inside `{function}`, called at line {line}, has no invariant")
            }
            Self::Unsupported { function, line, construct } => {
                format!("line {line} in `{function}` may reach {construct}")
            }
            _ => self.fact(),
        }
    }

    fn advice(&self) -> Option<String> {
        Some(match self {
            Self::NoBody { similar: Some(similar), .. } => {
                format!("did you mean `{similar}`? If not, define it, or make it a stub")
            }
            Self::NoBody { .. } => "define it, or make it a stub".into(),
            Self::AddressSpace => "limit the sizes that it allocates".into(),
            Self::Timeout { stage: Stage::Compile } => "raise it".into(),
            Self::Timeout { .. } => "raise it or lower the bound".into(),
            Self::Limit { limit, .. } => limit.advice()?.into(),
            _ => return None,
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.fact())?;
        self.advice().map_or(Ok(()), |advice| write!(f, "; {advice}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum WarningKind {
    Vacuous,
    MaybeVacuous,
    Unsound,
    RuleNotApplied,
    LoopNotAbstracted,
    BoundNotFound,
    SwitchesNotCovered,
    NotProved,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
    pub locations: Vec<Location>,
}

/// What a warning is made from.
pub(super) enum Caveat<'a> {
    AssumptionsBlock,
    NoAssertionReached,
    /// Of a pair, by its name.
    FirstAlwaysFails(&'a str),
    VacuityUndecided,
    /// By their names.
    RulesForced(&'a [&'a str]),
    /// As the rule's judge has put it.
    RuleHeldBack(&'a str),
    LoopLeft {
        line: u32,
        obstacle: &'a str,
    },
    SwitchesGivenUp {
        covered: u32,
        reason: &'a Reason,
    },
    ThreadsNotProved,
    SearchGivenUp {
        unwind: u32,
        reason: &'a Reason,
    },
}

impl Caveat<'_> {
    pub fn at(self, locations: Vec<Location>) -> Warning {
        let (kind, message) = match self {
            Self::AssumptionsBlock => (
                WarningKind::Vacuous,
                "No run gets past the assumptions, so the verdict says nothing about what follows them.".into(),
            ),
            Self::NoAssertionReached => (
                WarningKind::Vacuous,
                "No run reaches an assertion within the bound, so the verdict says nothing about them.".into(),
            ),
            Self::FirstAlwaysFails(first) => (
                WarningKind::Vacuous,
                format!("No run of `{first}` gets past its checks and assumptions, so anything may stand for it."),
            ),
            Self::VacuityUndecided => (
                WarningKind::MaybeVacuous,
                "It took too long to find out whether any run gets past the assumptions to an assertion.".into(),
            ),
            Self::RulesForced(rules) => (
                WarningKind::Unsound,
                format!(
                    "This verdict is unsound and may be wrong. Forced on without a proof: `{}`.",
                    rules.join("`, `")
                ),
            ),
            Self::RuleHeldBack(why) => (WarningKind::RuleNotApplied, why.into()),
            Self::LoopLeft { line, obstacle } => (
                WarningKind::LoopNotAbstracted,
                format!("The loop at line {line} is left to the bound: it {obstacle}."),
            ),
            Self::SwitchesGivenUp { covered, reason } => (
                WarningKind::SwitchesNotCovered,
                match covered {
                    0 => format!("Runs with no pre-emption were covered. For the others, {}.", reason.fact()),
                    1 => format!("Runs with up to one pre-emption were covered. For more, {}.", reason.fact()),
                    _ => format!("Runs with up to {covered} pre-emptions were covered. For more, {}.", reason.fact()),
                },
            ),
            Self::ThreadsNotProved => {
                (WarningKind::NotProved, "A program with threads or locks is not proved by induction.".into())
            }
            Self::SearchGivenUp { unwind, reason } => (
                WarningKind::BoundNotFound,
                format!("The search for a bound was given up: at bound {unwind}, {}.", reason.fact()),
            ),
        };
        Warning { kind, message, locations }
    }
}
