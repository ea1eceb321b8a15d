//! A check that ends in a native test.

use super::{Error, ExportedTest, Extent, NativeBuild, Run};
use crate::host::Host;
use crate::options::Options;
use itertools::Itertools;

/// Checks a module, and writes its first counterexample as a test for these files, or the tests that cover its goals.
pub fn export_test(ir: &str, build: &NativeBuild, options: &Options, host: &dyn Host) -> Result<ExportedTest, Error> {
    let run = Run::with_extras(ir, options, Extent { record: false, solve: true }, host)?;
    if options.cover.is_some() {
        return run.suite(build, options, host).ok_or_else(|| super::nothing_to_print("no goal is covered"));
    }
    let Some((program, inputs)) = run.counterexample(0) else {
        let why = match &run.report.reason {
            Some(reason) if run.formula.is_empty() => reason.clone(),
            _ => format!("a test needs a counterexample, and the verdict is `{}`", run.report.verdict),
        };
        return Err(super::nothing_to_print(&why));
    };
    if program.pair.is_some() {
        return Err(super::nothing_to_print("a pair has no native test"));
    }
    Ok(ExportedTest::write(program, &inputs, options, build, host))
}

impl Run {
    /// One file, from which a command cuts out each test.
    pub(crate) fn suite(&self, build: &NativeBuild, options: &Options, host: &dyn Host) -> Option<ExportedTest> {
        let (program, coverage) =
            (self.replayed_program()?, self.report.coverage.as_ref().filter(|it| !it.tests.is_empty())?);
        let (mut commands, mut caveats, mut tests) = (Vec::new(), Vec::new(), String::new());
        let single = NativeBuild { test_file: "unspool-case.c".into(), ..build.clone() };
        for (inputs, number) in self.tests.iter().zip(1..) {
            let test = ExportedTest::write(program, inputs, options, &single, host);
            tests += &format!("\n#if TEST == {number}\n{}#endif // TEST\n", test.text);
            commands.push(format!(
                "sed '1,/^#if TEST == {number}$/d; /^#endif .. TEST/,$d' {} > {}",
                build.test_file, single.test_file
            ));
            commands.extend(test.commands);
            caveats.extend(test.caveats);
        }
        let heading = format!(
            "// {} of {} goals in {} tests. With this file saved as {}, these commands run them all:\n//\n",
            coverage.covered(),
            coverage.goals.len(),
            self.tests.len(),
            build.test_file
        );
        let text = commands.iter().fold(heading, |text, command| text + &format!("//     {command}\n")) + &tests;
        Some(ExportedTest { text, commands, caveats: caveats.into_iter().unique().collect() })
    }
}
