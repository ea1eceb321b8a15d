//! The exported test.

use super::{Request, Session, Trace};
use crate::check::{ExportedTest, NativeBuild};
use crate::host::Host;
use crate::inputs::Inputs;
use serde::{Deserialize, Serialize};

/// The run as a C file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NativeTest {
    pub trace: Trace,
    pub build: NativeBuild,
}

impl Request for NativeTest {
    type Answer = ExportedTest;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<ExportedTest> {
        let checked = session.checked()?;
        let (program, found) =
            (checked.run.replayed_program()?, checked.run.counterexamples.get(self.trace.violation)?);
        let inputs = match &self.trace.inputs {
            Some(link) => Inputs { focus: found.focus, ..Inputs::from_text(program, link).ok()? },
            None => found.clone(),
        };
        Some(ExportedTest::write(program, &inputs, &checked.options, &self.build, host))
    }
}
