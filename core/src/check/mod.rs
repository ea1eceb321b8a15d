//! The driver and its report: the crate's public face.

mod abstraction;
mod attempt;
mod bounds;
mod choices;
mod counterexamples;
mod coverage;
mod coverage_report;
mod emit;
mod every_check;
mod explanation;
mod explanation_report;
mod exported_test;
mod extras;
mod formula;
mod inquiry;
mod interleavings;
mod least_bound;
mod limits;
mod location;
mod nudging;
mod outline;
mod own_rules;
mod proof;
mod proof_report;
pub(crate) mod properties;
mod proving;
mod queries;
mod questions;
mod reason;
mod remedy;
mod repairs;
mod report;
mod run;
mod schedules;
mod subject;
#[cfg(test)]
mod tests;
mod trace;
mod vacuity;
mod verdict;
mod wording;
mod worlds;

pub use crate::c::{ExportedTest, NativeBuild};
pub(crate) use attempt::Extent;
pub use coverage_report::{Coverage, GoalResult, GoalStatus, TestCase};
pub use emit::{Emit, emit};
pub use explanation_report::Explanation;
pub use exported_test::export_test;
pub use formula::{check_formula, emit_formula};
pub use location::Location;
pub(crate) use location::locate;
pub use outline::{NamedLoop, Outline, outline};
pub use proof_report::*;
pub use properties::Property;
pub use queries::{QueryResult, TermValue};
pub use reason::{Reason, Verdict, Warning, WarningKind};
pub use remedy::Remedy;
pub use repairs::{Repair, repairs};
pub use report::*;
pub(crate) use run::{Problem, Run};
pub(crate) use subject::Subject;
pub use trace::TraceStep;
pub(crate) use trace::trace;

use crate::host::Host;
use crate::ir::ParseError;
use crate::options::{Options, PoisonMode};
use serde::{Deserialize, Serialize};

/// Why a check could not begin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Parse(#[from] ParseError),
    #[error("{message}")]
    NoEntry { message: String, candidates: Vec<String> },
    /// The files do not fit together.
    #[error("{0}")]
    Link(String),
    #[error("{0}")]
    Options(String),
}

fn nothing_to_print(why: &str) -> Error {
    Error::Options(format!("there is nothing to print: {why}"))
}

/// Checks a module of LLVM text.
pub fn check(ir: &str, options: &Options, host: &dyn Host) -> Result<Report, Error> {
    Ok(Run::with_extras(ir, options, Extent { record: false, solve: true }, host)?.report)
}

/// The poison mode that a module's text calls for. `None` if that is unclear, or the text is no module.
pub fn poison_mode_of(ir: &str) -> Option<PoisonMode> {
    crate::analysis::poison_mode(&crate::ir::parse(ir, &()).ok()?)
}
