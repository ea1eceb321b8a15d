//! The exported test.

use super::{Request, Session, Trace};
use crate::host::Host;
use serde::{Deserialize, Serialize};

/// The run as a C file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NativeTest(pub Trace);

impl Request for NativeTest {
    type Answer = String;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<String> {
        let (debugger, program) = self.0.open(session, host)?.ok()?;
        Some(debugger.native_test(program, host))
    }
}
