//! The tactics `sample` and `enumerate`. They, `paths` and `merge` run the circuit in turns with the SAT solver.
//!
//! Sampling finds what many inputs trigger behind heavy arithmetic. Enumeration settles questions with few inputs, or
//! with inputs that assumptions confine: it sets bits from the top and leaves a branch once the conditions are false.

use super::clauses::Clauses;
use super::gates::{Gate, Gates, Signal};
use super::merging::Merging;
use super::paths::{Paths, Progress};
use super::simulation::{Circuit, Lanes};
use crate::arrange::Arrange;
use crate::host::{Host, Interrupt, Stage, poll};
use crate::ilr::TermId;
use crate::options::{Tactic, Tactics};
use fastrand::Rng;

const BITS_AT_ONCE: usize = Lanes::BITS.ilog2() as usize;
/// Of each kind, before the solver has done anything.
const FIRST_RUNS: usize = 24;
/// A word of which no more bits matter is a choice, such as `nondet_int() % 4`.
const MOST_BITS_OF_A_CHOICE: usize = 4;
const LEARNED_PER_RUN: usize = 4;
/// A run costs what the circuit does, and a learned clause need not. So there is also a share in evaluations of gates.
const FIRST_EVALUATIONS: u64 = 6_000_000;
const FEW_EVALUATIONS_PER_LEARNED: u64 = 2_500;
/// Enumeration ends when it looks like needing more evaluations of gates than this.
const MAX_EVALUATIONS: f64 = 1e10;
/// While it looks like needing fewer than this, it gets about as much time as the solver.
const FEW_EVALUATIONS: f64 = 1e9;
const EVALUATIONS_PER_POLL: usize = 500_000;
const EVALUATIONS_PER_LEARNED: u64 = 20_000;
/// Merging waits for this many learned clauses, and then gets so much of its work for each.
const LEARNED_BEFORE_MERGING: usize = 1000;
const MERGING_PER_LEARNED: usize = 8;
const RUNS_BEFORE_MERGING: u32 = 32;

pub(super) enum Finding {
    /// Ascending indices of gates, among them exactly those inputs that are true.
    Model(Vec<u32>),
    NoModel,
}

pub(super) struct Search {
    circuit: Circuit,
    /// The one that is enumerated.
    reduced: Circuit,
    /// By word, its width, and for each of its inputs the place in the word and the number in the circuit.
    words: Vec<(usize, Vec<(usize, usize)>)>,
    /// Its inputs, most significant first.
    order: Vec<usize>,
    /// For each group of inputs in `order` that is set, the lanes still to try, of which the lowest is the current one,
    /// and how many there were. `None` once enumeration has been given up.
    branches: Option<Vec<(Lanes, u32)>>,
    /// How many evaluations of gates it looks like needing.
    estimate: f64,
    /// `None` once it has been given up.
    paths: Option<Paths>,
    /// `None` until it begins.
    merging: Option<Merging>,
    random: Rng,
    samples: usize,
    steps: usize,
    unpolled: usize,
}

impl Search {
    /// `words` must cover all inputs. `None` if the circuit is too large.
    pub fn new<'a>(
        gates: &Gates,
        required: &Clauses,
        words: impl Iterator<Item = (TermId, &'a [Signal])>,
    ) -> Option<Self> {
        let (ages, words): (Vec<TermId>, Vec<&[Signal]>) = words.unzip();
        let (circuit, reduced) = (Circuit::new(gates, required, false)?, Circuit::new(gates, required, true)?);
        let mut unlisted: Vec<bool> = circuit.gates.iter().map(|&gate| gate == Gate::Input).collect();
        let mut inputs_of = |bits: &[Signal]| {
            let number = |(place, bit): (usize, &Signal)| Some((place, circuit.number(*bit)?));
            bits.iter().enumerate().filter_map(number).filter(|&(_, bit)| std::mem::take(&mut unlisted[bit])).collect()
        };
        let words: Vec<(usize, Vec<_>)> = words.into_iter().map(|bits| (bits.len(), inputs_of(bits))).collect();
        assert!(!unlisted.contains(&true), "an input belongs to no word");
        // By input of the whole circuit, its word and its place there.
        let mut homes = vec![(0, 0); circuit.gates.len()];
        for (word, (_, bits)) in words.iter().enumerate() {
            bits.iter().for_each(|&(place, bit)| homes[bit] = (word, place));
        }
        let home = |input: usize| homes[circuit.number(reduced.source(input)).expect("it is in the cone")];
        let mut order = Vec::from_iter((0..reduced.gates.len()).filter(|&number| reduced.gates[number] == Gate::Input));
        let mut counts = vec![0; words.len()];
        order.iter().for_each(|&input| counts[home(input).0] += 1);
        let is_choice = |input: usize| counts[home(input).0] <= MOST_BITS_OF_A_CHOICE;
        let mut choices = Vec::from_iter(order.iter().copied().filter(|&input| is_choice(input)));
        choices.arrange_by_key(|&input| ages[home(input).0]);
        order.arrange_by_key(|&input| std::cmp::Reverse(if is_choice(input) { usize::MAX } else { home(input).1 }));
        Some(Self {
            circuit,
            reduced,
            estimate: f64::MAX,
            paths: Some(Paths::new(choices)),
            merging: None,
            words,
            order,
            branches: Some(Vec::new()),
            random: Rng::with_seed(0),
            samples: 0,
            steps: 0,
            unpolled: 0,
        })
    }

    /// Does its share of the work, given how many clauses the solver has learned. Sampling gets less and less.
    pub fn catch_up(
        &mut self,
        learned: usize,
        tactics: Tactics,
        host: &dyn Host,
    ) -> Result<Option<(Finding, Tactic)>, Interrupt> {
        // The same in a browser, where `usize` has 32 bits.
        let runs_for = |evaluations: u64| (evaluations / self.reduced.gates.len().max(1) as u64).min(1 << 30) as usize;
        let affordable = runs_for(FIRST_EVALUATIONS + learned as u64 * FEW_EVALUATIONS_PER_LEARNED);
        let runs = affordable.min(learned / LEARNED_PER_RUN);
        let many_runs = runs_for(learned as u64 * EVALUATIONS_PER_LEARNED).max(learned / LEARNED_PER_RUN);
        loop {
            let steps = FIRST_RUNS + if self.estimate < FEW_EVALUATIONS { many_runs } else { runs };
            let finding =
                if tactics.contains(Tactic::Sample) && self.samples < FIRST_RUNS + runs.min(4 * learned.isqrt()) {
                    self.sample().map(|finding| (finding, Tactic::Sample))
                } else if tactics.contains(Tactic::Enumerate) && self.branches.is_some() && self.steps < steps {
                    self.enumerate().map(|finding| (finding, Tactic::Enumerate))
                } else if tactics.contains(Tactic::Paths) && self.paths.as_ref().is_some_and(|it| it.is_due(runs / 2)) {
                    self.follow_paths().map(|finding| (finding, Tactic::Paths))
                } else if tactics.contains(Tactic::Merge) && self.is_merging_due(learned) {
                    self.merge().map(|finding| (finding, Tactic::Merge))
                } else {
                    return Ok(None);
                };
            if finding.is_some() {
                return Ok(finding);
            }
            // A poll stands for about as much work whatever the size of the circuit.
            self.unpolled += self.reduced.gates.len();
            if self.steps <= FIRST_RUNS + runs || self.unpolled >= EVALUATIONS_PER_POLL {
                self.unpolled = 0;
                poll(host, Stage::Solve, learned)?;
            }
        }
    }

    fn sample(&mut self) -> Option<Finding> {
        self.samples += 1;
        self.run_on_random_inputs(None)
    }

    fn run_on_random_inputs(&mut self, shape: Option<Shape>) -> Option<Finding> {
        // Assumptions tend to ask the same of all inputs, so those often share a shape.
        let common = shape.or(Some(Shape::pick(&mut self.random)).filter(|_| self.random.bool()));
        for (width, bits) in &self.words {
            let shape = common.unwrap_or_else(|| Shape::pick(&mut self.random));
            let sign = if shape.signed { self.random.u128(..) } else { 0 };
            for &(place, bit) in bits {
                let lanes = shape.bit(*width, place, sign).unwrap_or_else(|| self.random.u128(..));
                self.circuit.known[bit] = [lanes, !lanes];
            }
        }
        self.circuit.run().err().map(Finding::Model)
    }

    fn is_merging_due(&self, learned: usize) -> bool {
        let share = MERGING_PER_LEARNED * learned.saturating_sub(LEARNED_BEFORE_MERGING);
        self.merging.as_ref().map_or(share > 0, |merging| merging.work < share && !merging.has_given_up())
    }

    fn merge(&mut self) -> Option<Finding> {
        let mut merging = self.merging.take().unwrap_or_else(|| Merging::new(&self.circuit));
        let finding = if merging.runs < RUNS_BEFORE_MERGING {
            let found = self.run_on_random_inputs(merging.runs.is_multiple_of(2).then_some(Shape::ANY));
            merging.observe(&self.circuit);
            found
        } else {
            merging.step(&self.circuit).then_some(Finding::NoModel)
        };
        self.merging = Some(merging);
        finding
    }

    fn follow_paths(&mut self) -> Option<Finding> {
        match self.paths.as_mut()?.step(&mut self.reduced) {
            Progress::GoingOn => {}
            Progress::GivenUp => self.paths = None,
            Progress::NoModel => return Some(Finding::NoModel),
            Progress::Model(model) => return Some(Finding::Model(model)),
        }
        None
    }

    fn enumerate(&mut self) -> Option<Finding> {
        self.steps += 1;
        let branches = self.branches.as_mut()?;
        let depth = branches.len();
        // The first group is the short one, since most runs are of the last.
        let missing = self.order.len().next_multiple_of(BITS_AT_ONCE) - self.order.len();
        for (position, &input) in (missing..).zip(&self.order) {
            let (group, place) = (position / BITS_AT_ONCE, BITS_AT_ONCE - 1 - position % BITS_AT_ONCE);
            let lanes = match branches.get(group) {
                Some((values, _)) => everywhere(values.trailing_zeros() >> place & 1 == 1),
                // This bit of each lane's own number.
                None => !(Lanes::MAX / ((1 << (1 << place)) + 1)),
            };
            self.reduced.known[input] = if group <= depth { [lanes, !lanes] } else { [0, 0] };
        }
        let open = match self.reduced.run() {
            Ok(open) if depth == 0 => open & Lanes::MAX >> (Lanes::BITS - (Lanes::BITS >> missing)),
            Ok(open) => open,
            Err(model) => return Some(Finding::Model(model)),
        };
        branches.push((open, open.count_ones()));
        while branches.pop_if(|(values, _)| *values == 0).is_some() {
            let Some((above, _)) = branches.last_mut() else { return Some(Finding::NoModel) };
            *above &= *above - 1;
        }
        // Knuth's estimate: every branch is like this one.
        let runs: f64 = branches.iter().map(|&(_, count)| f64::from(count)).product();
        self.estimate = runs.max((self.order.len() / BITS_AT_ONCE) as f64) * self.reduced.gates.len() as f64;
        if self.estimate > MAX_EVALUATIONS {
            self.branches = None;
        }
        None
    }
}

fn everywhere(value: bool) -> Lanes {
    if value { Lanes::MAX } else { 0 }
}

/// What the samples of a word are like. Its type is not known here.
#[derive(Clone, Copy)]
struct Shape {
    signed: bool,
    /// How many low bits of an integer are random.
    length: usize,
    /// If the word may be a float, that it is one of about this exponent.
    exponent: Option<i32>,
}

impl Shape {
    const ANY: Self = Self { signed: true, length: usize::MAX, exponent: None };

    fn pick(random: &mut Rng) -> Self {
        let length = [random.u8(1..5), random.u8(1..12), random.u8(1..64), u8::MAX][usize::from(random.u8(..4))];
        let exponent = [random.i32(-2..2), random.i32(-8..12)][usize::from(random.bool())];
        Self { signed: random.bool(), length: length.into(), exponent: (random.u8(..3) == 0).then_some(exponent) }
    }

    /// `None` for a random bit.
    fn bit(self, width: usize, place: usize, sign: Lanes) -> Option<Lanes> {
        let (fraction, biased) = match (self.exponent, width) {
            (Some(exponent), 32) => (23, 127 + exponent),
            (Some(exponent), 64) => (52, 1023 + exponent),
            _ => return (place >= self.length.min(width - 1)).then_some(sign),
        };
        let place_in_exponent = place.checked_sub(fraction)?;
        Some(if place == width - 1 { sign } else { everywhere(biased >> place_in_exponent & 1 == 1) })
    }
}
