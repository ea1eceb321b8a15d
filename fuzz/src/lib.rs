//! What the fuzz targets share.

use std::cell::Cell;
use unspool_core::Host;

/// Stops a check early, so that a hard problem is not taken for a hang, but a stage that never polls is.
#[derive(Default)]
pub struct Impatient {
    polls: Cell<u32>,
}

impl Host for Impatient {
    fn now_ms(&self) -> f64 {
        0.0
    }

    fn should_stop(&self) -> bool {
        self.polls.set(self.polls.get() + 1);
        self.polls.get() > 40
    }
}
