//! Runs that differ from a common one in a few inputs.

use super::{InputKey, Inputs};
use crate::ir::InstructionId;
use crate::options::CheckKind;
use num_bigint::BigUint;
use std::borrow::Cow;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(crate) struct Variation {
    pub values: Vec<(InputKey, BigUint)>,
    pub focus: Option<(InstructionId, CheckKind)>,
}

/// The inputs of a run that fails. Thousands may share most of theirs.
#[derive(Clone, Debug)]
pub(crate) struct Counterexample {
    pub common: Rc<Inputs>,
    pub variation: Option<Variation>,
}

impl Counterexample {
    pub fn inputs(&self) -> Cow<'_, Inputs> {
        let Some(Variation { values, focus }) = &self.variation else { return Cow::Borrowed(&self.common) };
        let mut inputs = Inputs { focus: *focus, ..Inputs::clone(&self.common) };
        inputs.values.extend(values.iter().cloned());
        Cow::Owned(inputs)
    }
}

impl From<Inputs> for Counterexample {
    fn from(inputs: Inputs) -> Self {
        Self { common: inputs.into(), variation: None }
    }
}
