//! The last step in opening work of an earlier format.

use super::{Request, Session};
use crate::host::Host;
use crate::options::Options;
use serde::{Deserialize, Serialize};

/// Fits the carried-over options of the session's check to its program. No answer comes if time ran out before the
/// program was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settle(pub Options);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settled {
    pub options: Options,
    /// If not, the check holds under these options too.
    pub check_again: bool,
}

impl Request for Settle {
    type Answer = Settled;

    fn answer(self, session: &mut Session, _: &dyn Host) -> Option<Settled> {
        let (run, Self(mut options)) = (&session.checked()?.run, self);
        let check_again = crate::link::settle(&mut options, &run.report, &run.replayed_program()?.module);
        Some(Settled { options, check_again })
    }
}
