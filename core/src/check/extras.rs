//! What the options may ask for besides a bounded check. The page's first module leaves it out.

use super::attempt::{Extent, Setting};
use super::limits::Deadline;
use super::proving::with_proof;
use super::run::{Problem, Run};
use super::{Error, Verdict, coverage, explanation, trace};
use crate::host::Host;
use crate::options::Options;
use crate::replay::Debugger;

impl Run {
    /// With the proof, explanation, coverage and traces that the options ask for.
    pub fn with_extras(ir: &str, options: &Options, extent: Extent, host: &dyn Host) -> Result<Self, Error> {
        let host = &Deadline::new(host, options.timeout);
        let mut run = match options.prove && extent.solve {
            true => with_proof(ir, options, extent, false, host)?,
            false => Self::new(ir, options, extent, host)?,
        };
        let Problem::Program(subject, _) = &run.problem else { return Ok(run) };
        if options.explain
            && matches!(run.report.verdict, Verdict::Safe | Verdict::Bounded)
            && run.report.proof.is_none()
        {
            let verdict = (&subject.program, &run.encoding, &run.report);
            run.report.explanation = Some(explanation::explain(ir, verdict, options, host)?);
        }
        if let Some(criterion) = options.cover.filter(|_| extent.solve) {
            let setting = Setting { options, extent, host };
            let (coverage, tests) = coverage::cover(setting, &subject.program, criterion, run.report.unwind)?;
            (run.report.coverage, run.tests) = (Some(coverage), tests);
        }
        for (violation, found) in run.report.violations.iter_mut().zip(&run.counterexamples) {
            // A schedule is an input that cannot be told in any shorter way.
            if options.trace || violation.preemptions.is_some() {
                let program = subject.given();
                violation.trace = trace::trace(
                    program,
                    &mut Debugger::new(program, found.inputs().into_owned(), options.clone(), host),
                );
            }
        }
        Ok(run)
    }
}
