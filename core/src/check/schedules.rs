//! From a model to a schedule, and to one with fewer switches.

use super::questions::{Answer, Questions};
use crate::arrange::Arranged;
use crate::encode::schedule;
use crate::inputs::{InputKey, Inputs};
use crate::replay::{Replay, replay};
use crate::solve::Model;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// In steps of the user's code, for all replays together.
const WORK_TO_SIMPLIFY: usize = 300_000;

impl Questions<'_> {
    /// Those that a model chooses, with the schedule among them.
    pub fn inputs_in(&mut self, model: &Model) -> Answer<FxHashMap<InputKey, BigUint>> {
        let mut values = self.encoding.inputs.values(model, self.program.module.types.big_endian());
        if !self.encoding.turns.is_empty() {
            let are_taken = self.truth_in(model, &Vec::from_iter(self.encoding.turns.iter().map(|turn| turn.guard)))?;
            values.extend(schedule(self.encoding.turns.iter().zip(are_taken).filter(|it| it.1).map(|it| it.0)));
        }
        Ok(values)
    }

    /// Leaves out each switch that the same failure can do without.
    pub fn with_fewer_switches(&self, mut inputs: Inputs, mut run: Replay) -> (Inputs, Replay) {
        let switches = inputs.values.keys().copied().filter(|key| matches!(key, InputKey::Switch(_))).arranged();
        for key in switches.rev().take(WORK_TO_SIMPLIFY / (run.steps + 1)) {
            let mut fewer = inputs.clone();
            fewer.values.remove(&key);
            // Without it, a thread may go on for very long.
            let other = self
                .host
                .within(4 + run.steps as u64 / 1000, || replay(self.program, &mut fewer, self.options, self.host));
            if other.fails_like(&run) && other.preemptions <= run.preemptions {
                (inputs, run) = (fewer, other);
            }
        }
        (inputs, run)
    }
}
