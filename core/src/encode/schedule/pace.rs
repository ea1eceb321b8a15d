//! How many rounds a loop is likely to take, so that one which will not fit can be refused early.

use crate::ilr::TermId;
use crate::ir::InstructionId;

/// What the first branch of a round shows.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub branch: InstructionId,
    pub guard: TermId,
    /// Between the two sides of its comparison, if both are constants.
    pub distance: Option<u64>,
    /// Of the formula.
    pub weight: usize,
}

/// By round.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace([Option<Sighting>; 2]);

impl Pace {
    pub fn wanted(&mut self, round: u32) -> Option<&mut Option<Sighting>> {
        self.0.get_mut(round as usize).filter(|it| it.is_none())
    }

    fn sightings(self) -> Option<(Sighting, Sighting)> {
        self.0[0].zip(self.0[1]).filter(|(first, second)| first.branch == second.branch)
    }

    /// If a counter is closing in on its end.
    pub fn counted_rounds(self) -> Option<u64> {
        let (far, near) = self.sightings().and_then(|(first, second)| first.distance.zip(second.distance))?;
        far.checked_div(far.checked_sub(near)?)
    }

    /// What the loop would weigh in the end, given the formula's weight in this round. `None` if nothing tells.
    pub fn final_weight(self, round: u32, bound: u32, weight: usize) -> Option<u64> {
        let (first, second) = self.sightings()?;
        // If paths leave in each round, only the bound will end it.
        let by_bound = (first.guard != second.guard && bound < u32::MAX).then_some(u64::MAX);
        let rounds = self.counted_rounds().or(by_bound)?.min(bound.into());
        Some((weight - first.weight) as u64 * rounds / (u64::from(round) + 1))
    }
}
