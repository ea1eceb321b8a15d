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
}

#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    /// In the first two rounds.
    sightings: [Option<Sighting>; 2],
    /// The last three rounds whose numbers are 0 or a power of two, each with the formula's weight then.
    marks: [(u32, usize); 3],
}

impl Pace {
    pub fn wanted(&mut self, round: u32) -> Option<&mut Option<Sighting>> {
        self.sightings.get_mut(round as usize).filter(|it| it.is_none())
    }

    pub fn mark(&mut self, round: u32, weight: impl FnOnce() -> usize) {
        if round == 0 && self.marks[2].1 == 0 || round.is_power_of_two() && round > self.marks[2].0 {
            self.marks = [self.marks[1], self.marks[2], (round, weight())];
        }
    }

    fn sightings(self) -> Option<(Sighting, Sighting)> {
        self.sightings[0].zip(self.sightings[1]).filter(|(first, second)| first.branch == second.branch)
    }

    /// If a counter is closing in on its end.
    pub fn counted_rounds(self) -> Option<u64> {
        let (far, near) = self.sightings().and_then(|(first, second)| first.distance.zip(second.distance))?;
        far.checked_div(far.checked_sub(near)?)
    }

    /// What the loop would weigh in the end. `None` if nothing tells. It goes by the cheaper of two stretches, since one
    /// round may pay for what all the others use.
    pub fn final_weight(self, bound: u32) -> Option<u64> {
        let (first, second) = self.sightings().filter(|_| self.marks[2].0 >= 2)?;
        // If paths leave in each round, only the bound will end it.
        let by_bound = (first.guard != second.guard && bound < u32::MAX).then_some(u64::MAX);
        let rounds = self.counted_rounds().or(by_bound)?.min(bound.into());
        let forecast = |[from, to]: &[(u32, usize); 2]| {
            (to.1.saturating_sub(from.1) as u64 * rounds).checked_div((to.0 - from.0).into())
        };
        self.marks.array_windows().map(forecast).min()?
    }
}
