//! A stage as a file.

use super::{Request, Session};
use crate::check::{Emit, Error};
use crate::host::Host;
use crate::options::{Options, Target};
use serde::{Deserialize, Serialize};

/// What `--emit` prints. It needs no check before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub ir: String,
    /// `ir` is an SMT-LIB script instead.
    pub is_formula: bool,
    pub options: Options,
    /// Of IR that has no data layout.
    pub target: Target,
    pub what: Emit,
}

impl Request for Export {
    type Answer = Result<String, Error>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        let emit = if self.is_formula { crate::emit_formula } else { crate::emit };
        Some(emit(&self.ir, self.what, &Options { target: self.target, ..self.options }, host))
    }
}
