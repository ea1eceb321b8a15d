//! The outcome of a check, as `--json` prints it.

use super::{
    Coverage, Explanation, Location, Proof, QueryResult, Reason, Remedy, TraceStep, Verdict, Warning, WarningKind,
};
use crate::ir::InstructionId;
use crate::options::{CheckKind, MemoryModel, Options, PoisonMode, Tactic, Unwind};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    pub version: u32,
    pub verdict: Verdict,
    /// The verdict as one sentence.
    pub summary: String,
    /// For `bounded` and `unknown`.
    pub reason: Option<String>,
    /// The same as data. It is written to JSON but not read back.
    #[serde(skip_deserializing)]
    pub cause: Option<Reason>,
    /// What the reason points at.
    pub location: Option<Location>,
    pub violations: Vec<Violation>,
    /// Of the run from which those violations differ that list only changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub common_inputs: Vec<Input>,
    /// Changes to the options that would settle what the verdict leaves open.
    pub remedies: Vec<Remedy>,
    /// For an SMT-LIB script only: if it is satisfiable, a `define-fun` for each constant and function.
    #[serde(default)]
    pub model: Option<Vec<String>>,
    /// For a script, each `check-sat`.
    #[serde(default)]
    pub queries: Vec<QueryResult>,
    pub warnings: Vec<Warning>,
    /// A rule was forced on without a proof, so the verdict may be wrong.
    pub unsound: bool,
    pub certified: bool,
    /// Under `--certify`, what the proof covers.
    pub certificate: Option<String>,
    /// Under `--all`, every check that the bound lets a path come near.
    pub checks: Vec<CheckResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Coverage>,
    /// Under `--prove`, if induction gave the verdict `safe`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
    /// If it was tried and did not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_proof: Option<Proof>,
    /// Under `--explain`, if the bounded check found no bug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// Under `--unwind auto`, the bounds that were tried, rising.
    pub bounds: Vec<BoundResult>,
    pub entry: String,
    /// For a pair, its first function and the one that is to stand for it.
    #[serde(default)]
    pub compared: Option<[String; 2]>,
    pub unwind: u32,
    pub poison: PoisonMode,
    /// If the program starts threads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_model: Option<MemoryModel>,
    pub checked: Vec<CheckKind>,
    /// What the verdict takes for granted, a sentence each.
    pub assumed: Vec<String>,
    /// Whether the program names a function that allocates, so that `--malloc-succeeds` matters to it.
    pub allocates: bool,
    /// How many levels deep the entry function's pointers lead to objects, if they do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pointer_inputs: Option<u32>,
    /// If they were to be listed, the cuts that a run can reach, each once.
    #[serde(skip)]
    pub(crate) cuts: Vec<ReachedCut>,
    /// The program's functions that `--stub` applies to.
    pub stubbed: Vec<String>,
    /// What answered the question whether a check can fail, unless each check was decided by itself.
    pub decided_by: Option<Decider>,
    pub stats: Stats,
}

impl Report {
    /// With no verdict and no reason.
    pub(super) fn blank(options: &Options) -> Self {
        Self {
            version: 1,
            verdict: Verdict::Unknown,
            summary: String::new(),
            reason: None,
            cause: None,
            location: None,
            violations: Vec::new(),
            common_inputs: Vec::new(),
            remedies: Vec::new(),
            model: None,
            queries: Vec::new(),
            warnings: Vec::new(),
            unsound: false,
            certified: false,
            certificate: None,
            checks: Vec::new(),
            coverage: None,
            proof: None,
            failed_proof: None,
            explanation: None,
            bounds: Vec::new(),
            entry: String::new(),
            compared: None,
            unwind: if let Unwind::Times(unwind) = options.unwind { unwind } else { 0 },
            poison: options.poison.unwrap_or(PoisonMode::Eager),
            memory_model: None,
            checked: options.checks.iter().collect(),
            assumed: Vec::new(),
            allocates: false,
            pointer_inputs: None,
            cuts: Vec::new(),
            stubbed: Vec::new(),
            decided_by: None,
            stats: Stats::default(),
        }
    }

    pub(super) fn explain(&mut self, reason: Option<Reason>, location: Option<Location>) {
        (self.reason, self.cause, self.location) = (reason.as_ref().map(Reason::to_string), reason, location);
    }

    pub fn warning(&self, kind: WarningKind) -> Option<&Warning> {
        self.warnings.iter().find(|warning| warning.kind == kind)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReachedCut {
    pub reason: Reason,
    pub location: Location,
    /// Whether a greater `--unwind` would change it.
    pub is_by_unwind: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decider {
    /// The rules that weakened the question before it was refuted.
    pub rules: Vec<String>,
    pub method: Method,
    /// If the method is a tactic.
    pub tactic: Option<Tactic>,
    /// If the solver is not the one that is built in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solver: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    Rewriting,
    /// A condition is false once it is made of gates.
    Gates,
    Solver,
    Tactic,
}

/// Follows "decided by".
impl fmt::Display for Decider {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.tactic, self.method) {
            (Some(tactic), _) => write!(f, "the tactic `{tactic}`")?,
            _ if let Some(solver) = &self.solver => write!(f, "`{solver}`")?,
            (_, Method::Rewriting) => f.write_str("rewriting alone")?,
            (_, Method::Gates) => f.write_str("simplifying the gates")?,
            _ => f.write_str("the SAT solver")?,
        }
        if self.rules.is_empty() { Ok(()) } else { write!(f, ", after `{}`", self.rules.join("` and `")) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Violation {
    pub kind: CheckKind,
    #[serde(flatten)]
    pub location: Location,
    /// The particulars, as in "2147483647 + 1 does not fit in 32 bits".
    pub detail: String,
    /// What must go wrong around the program first, as in "`malloc` at line 7 fails".
    pub conditions: Vec<String>,
    pub replayed: bool,
    /// One for each number that the run reads.
    pub inputs: Vec<Input>,
    /// Whether `inputs` and `described` leave out what is as in the report's `common_inputs`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lists_only_changes: bool,
    /// The same as a person would give them, as in `name = "Ada"` or "malloc() at line 7 fails".
    #[serde(default)]
    pub described: Vec<String>,
    /// All that the run takes from standard input, as a string literal of C.
    #[serde(default)]
    pub stdin: Option<String>,
    /// How far the loops around the failure have got, as in `i = 7`.
    #[serde(default)]
    pub counters: Vec<String>,
    /// If the run starts a thread: how often it switches away from one that could go on, or wakes one with no signal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preemptions: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<TraceStep>,
    #[serde(skip)]
    pub(crate) instruction: Option<InstructionId>,
    /// The first few inputs, to end a sentence.
    #[serde(skip)]
    pub(super) when: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckResult {
    pub kind: CheckKind,
    #[serde(flatten)]
    pub location: Location,
    pub status: CheckStatus,
    #[serde(skip)]
    pub(crate) instruction: Option<InstructionId>,
}

/// Within the bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum CheckStatus {
    Holds,
    Fails,
    Unreachable,
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BoundResult {
    pub unwind: u32,
    pub verdict: Verdict,
    pub terms: usize,
    pub clauses: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    pub instructions: usize,
    /// Nodes of the call graph.
    pub contexts: usize,
    /// In the rewritten formula.
    pub terms: usize,
    pub gates: usize,
    pub variables: usize,
    pub clauses: usize,
    /// By tactic, how many sets of clauses it decided.
    pub tactics: BTreeMap<String, u32>,
    /// Of the counterexample.
    pub steps: usize,
    pub ms: Timings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timings {
    /// Filled in by whoever ran the C compiler.
    pub compile: f64,
    pub parse: f64,
    /// Rewriting included: the two take turns.
    pub encode: f64,
    pub blast: f64,
    pub solve: f64,
    pub replay: f64,
    /// All of `--prove` that follows the bounded check.
    #[serde(default)]
    pub prove: f64,
}

impl Timings {
    /// With the stages that each attempt goes through added.
    pub(super) fn plus(self, more: Self) -> Self {
        let (encode, blast) = (self.encode + more.encode, self.blast + more.blast);
        Self { encode, blast, solve: self.solve + more.solve, replay: self.replay + more.replay, ..self }
    }
}
