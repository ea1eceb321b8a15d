//! A stage as a file.

use super::{Request, Session};
use crate::check::{Emit, Error};
use crate::host::Host;
use crate::options::Options;
use serde::{Deserialize, Serialize};

/// What `--emit` prints. It needs no check before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub ir: String,
    /// `ir` is an SMT-LIB script instead.
    pub is_formula: bool,
    pub options: Options,
    pub what: Emit,
}

impl Request for Export {
    type Answer = Result<String, Error>;

    fn answer(self, _: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        let emit = if self.is_formula { crate::emit_formula } else { crate::emit };
        Some(emit(&self.ir, self.what, &self.options, host))
    }
}
