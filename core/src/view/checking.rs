//! The request that starts a session.

use super::{Checked, Request, Session};
use crate::check::{Error, Extent, Report, Run};
use crate::host::Host;
use crate::library::{CONTRACT, UNOPTIMISED};
use crate::options::{Options, Target};
use serde::{Deserialize, Serialize};

/// Checks a module and keeps its stages for the other requests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub ir: String,
    /// By file, what the user wrote. Empty if that is the IR itself.
    pub sources: Vec<String>,
    pub options: Options,
    /// Of IR that has no data layout.
    pub target: Target,
    /// If not, it stops where the SAT solver would start.
    pub solve: bool,
}

/// The same for an SMT-LIB script, which stands in the place of the IR.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckScript(pub Check);

/// The same for a program that is to be proved or explained, or whose goals are to be covered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckFurther(pub Check);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub report: Report,
    /// The program's own functions that have a body.
    pub functions: Vec<String>,
    /// In the formula before it is rewritten.
    pub encoded_terms: usize,
    pub reads: usize,
}

impl Request for Check {
    type Answer = Result<Summary, Error>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(self.run(Run::new, session, host))
    }
}

impl Request for CheckScript {
    type Answer = Result<Summary, Error>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(self.0.run(Run::of_formula, session, host))
    }
}

impl Request for CheckFurther {
    type Answer = Result<Summary, Error>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(self.0.run(Run::with_extras, session, host))
    }
}

type Start = fn(&str, &Options, Extent, &dyn Host) -> Result<Run, Error>;

impl Check {
    fn run(mut self, start: Start, session: &mut Session, host: &dyn Host) -> Result<Summary, Error> {
        (self.options.target, self.options.cites_ir) = (self.target, self.sources.is_empty());
        let run = start(&self.ir, &self.options, Extent { record: true, solve: self.solve }, host)?;
        let functions = run.replayed_program().into_iter().flat_map(|program| &program.module.functions);
        let own = functions
            .filter(|function| function.has_body() && !function.library)
            .filter(|function| !function.name.ends_with(UNOPTIMISED) && !function.name.ends_with(CONTRACT));
        let mut summary = Summary {
            report: run.report.clone(),
            functions: own.map(|function| function.name.clone()).collect(),
            reads: 0,
            encoded_terms: run.encoding.rewriter.terms.cone(run.failures()).len(),
        };
        let checked = Checked::new(run, self.options, self.ir, self.sources);
        summary.reads = checked.raw_reads().len();
        if !self.solve {
            // No solver has counted them.
            let (costs, stats) = (checked.costs(host), &mut summary.report.stats);
            (stats.variables, stats.clauses) = (costs.variables, costs.clauses);
        }
        session.checked = Some(checked);
        Ok(summary)
    }
}
