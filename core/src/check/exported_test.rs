//! A check that ends in a native test.

use super::{Error, ExportedTest, Extent, NativeBuild, Run};
use crate::host::Host;
use crate::options::Options;

/// Checks a module, and writes its first counterexample as a test for these files.
pub fn export_test(ir: &str, build: &NativeBuild, options: &Options, host: &dyn Host) -> Result<ExportedTest, Error> {
    let run = Run::new(ir, options, Extent { record: false, solve: true }, host)?;
    let Some((program, inputs)) = run.replayed_program().zip(run.counterexamples.first()) else {
        let why = match &run.report.reason {
            Some(reason) if run.formula.is_empty() => reason.clone(),
            _ => format!("a test needs a counterexample, and the verdict is `{}`", run.report.verdict),
        };
        return Err(super::nothing_to_print(&why));
    };
    if program.pair.is_some() {
        return Err(super::nothing_to_print("a pair has no native test"));
    }
    Ok(ExportedTest::write(program, inputs, options, build, host))
}
