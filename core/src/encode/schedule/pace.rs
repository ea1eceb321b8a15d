//! How many rounds a loop is likely to take, so that one which will not fit can be refused early.

use crate::ilr::TermId;
use crate::ir::InstructionId;

/// However many loops around one have yet to show their pace, it is taken to run no more often than this.
const MOST_REPEATS: u64 = 16;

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
    fn final_weight(self, bound: u32) -> Option<u64> {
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

pub(super) struct OpenLoop {
    pub pace: Pace,
    pub round: u32,
    pub bound: u32,
}

impl OpenLoop {
    /// One that is in its first round is taken to have a second, unless its counter says otherwise.
    fn will_likely_repeat(&self) -> bool {
        let distance = self.pace.sightings[0].and_then(|it| it.distance);
        self.round == 0 && self.bound > 1 && distance.is_none_or(|distance| distance > 1)
    }
}

/// The most that one of these loops, outermost first, looks like weighing in the end.
pub(super) fn forecast(loops: impl Iterator<Item = OpenLoop>) -> u64 {
    let (mut most, mut repeats) = (0, 1);
    for open in loops {
        most = most.max(open.pace.final_weight(open.bound).unwrap_or(0).saturating_mul(repeats));
        if open.will_likely_repeat() {
            repeats = MOST_REPEATS.min(2 * repeats);
        }
    }
    most
}
