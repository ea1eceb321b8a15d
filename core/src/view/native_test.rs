//! The exported test. The check gives a specimen, and the workshop writes it out.

use super::{Request, Session, Trace};
use crate::check::{ExportedTest, NativeBuild, Subject};
use crate::host::Host;
use crate::inputs::Inputs;
use crate::ir::InstructionId;
use crate::options::{CheckKind, Options, Target};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpecimenOf(pub Trace);

/// A run, with all that it takes to make it again without the solver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Specimen {
    ir: String,
    options: Options,
    target: Target,
    cites_ir: bool,
    inputs: String,
    focus: Option<(u32, CheckKind)>,
}

/// The run as a C file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NativeTest {
    pub specimen: Specimen,
    pub build: NativeBuild,
}

/// The tests that cover the goals, as one C file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NativeSuite(pub NativeBuild);

impl Request for NativeSuite {
    type Answer = ExportedTest;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<ExportedTest> {
        let checked = session.checked()?;
        checked.run.suite(&self.0, &checked.options, host)
    }
}

impl Request for SpecimenOf {
    type Answer = Specimen;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Specimen> {
        let checked = session.checked()?;
        let (program, found) = checked.run.counterexample(self.0.violation)?;
        Some(Specimen {
            ir: checked.ir.text().into(),
            options: checked.options.clone(),
            target: checked.options.target,
            cites_ir: checked.options.cites_ir,
            inputs: self.0.inputs.unwrap_or_else(|| found.to_text(program)),
            focus: found.focus.map(|(instruction, kind)| (instruction.0, kind)),
        })
    }
}

impl Request for NativeTest {
    type Answer = ExportedTest;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<ExportedTest> {
        let Specimen { ir, options, target, cites_ir, inputs, focus } = self.specimen;
        let options = Options { target, cites_ir, ..options };
        let (subject, _) = Subject::new(&ir, &options, host).ok()?;
        let focus = focus.map(|(instruction, kind)| (InstructionId(instruction), kind));
        let inputs = Inputs { focus, ..Inputs::from_text(subject.given(), &inputs).ok()? };
        Some(ExportedTest::write(subject.given(), &inputs, &options, &self.build, host))
    }
}
