//! The tactics `sample` and `enumerate`. They run the circuit, 128 assignments at a time, in turns with the SAT solver.
//!
//! Sampling finds what many inputs trigger behind heavy arithmetic. Enumeration settles questions with few inputs, or
//! with inputs that assumptions confine: it sets bits from the top and leaves a branch once the conditions are false.

use super::clauses::Clauses;
use super::gates::{Gate, Gates, Signal};
use crate::arrange::Arrange;
use crate::host::{Host, Interrupt, Stage, poll};
use crate::options::{Tactic, Tactics};
use fastrand::Rng;

const BITS_AT_ONCE: usize = Lanes::BITS.ilog2() as usize;
/// Of each kind, before the solver has done anything.
const FIRST_RUNS: usize = 24;
const LEARNED_PER_RUN: usize = 4;
/// 32 MB of values.
const MAX_GATES: usize = 1 << 20;
/// Enumeration ends when it looks like needing more evaluations of gates than this.
const MAX_EVALUATIONS: f64 = 1e10;

/// A bit for each assignment.
type Lanes = u128;

pub(super) enum Finding {
    /// Ascending indices of gates, among them exactly those inputs that are true.
    Model(Vec<u32>),
    NoModel,
}

pub(super) struct Search {
    circuit: Circuit,
    /// By word, its width, and for each of its inputs the place in the word and the number in the circuit.
    words: Vec<(usize, Vec<(usize, usize)>)>,
    /// The inputs, most significant first.
    order: Vec<usize>,
    /// For each group of inputs in `order` that is set, the lanes still to try, of which the lowest is the current one,
    /// and how many there were. `None` once enumeration has been given up.
    branches: Option<Vec<(Lanes, u32)>>,
    random: Rng,
    samples: usize,
    steps: usize,
}

impl Search {
    /// `words` must cover all inputs. `None` if the circuit is too large.
    pub fn new<'a>(gates: &Gates, required: &Clauses, words: impl Iterator<Item = &'a [Signal]>) -> Option<Self> {
        let circuit = Circuit::new(gates, required)?;
        let mut unlisted: Vec<bool> = circuit.gates.iter().map(|&gate| gate == Gate::Input).collect();
        let mut inputs_of = |bits: &[Signal]| {
            let number = |(place, bit): (usize, &Signal)| Some((place, circuit.number(*bit)?));
            bits.iter().enumerate().filter_map(number).filter(|&(_, bit)| std::mem::take(&mut unlisted[bit])).collect()
        };
        let words: Vec<(usize, Vec<_>)> = words.map(|bits| (bits.len(), inputs_of(bits))).collect();
        assert!(!unlisted.contains(&true), "an input belongs to no word");
        let mut order: Vec<(usize, usize)> = words.iter().flat_map(|(_, bits)| bits).copied().collect();
        order.arrange_by_key(|&(place, _)| std::cmp::Reverse(place));
        let order = order.into_iter().map(|(_, bit)| bit).collect();
        Some(Self {
            circuit,
            words,
            order,
            branches: Some(Vec::new()),
            random: Rng::with_seed(0),
            samples: 0,
            steps: 0,
        })
    }

    /// Does its share of the work, given how many clauses the solver has learned. Sampling gets less and less.
    pub fn catch_up(
        &mut self,
        learned: usize,
        tactics: Tactics,
        host: &dyn Host,
    ) -> Result<Option<(Finding, Tactic)>, Interrupt> {
        let runs = learned / LEARNED_PER_RUN;
        loop {
            let finding = if tactics.contains(Tactic::Sample)
                && self.samples < FIRST_RUNS + runs.min(4 * learned.isqrt())
            {
                self.sample().map(|finding| (finding, Tactic::Sample))
            } else if tactics.contains(Tactic::Enumerate) && self.branches.is_some() && self.steps < FIRST_RUNS + runs {
                self.enumerate().map(|finding| (finding, Tactic::Enumerate))
            } else {
                return Ok(None);
            };
            if finding.is_some() {
                return Ok(finding);
            }
            poll(host, Stage::Solve, learned)?;
        }
    }

    fn sample(&mut self) -> Option<Finding> {
        self.samples += 1;
        // Assumptions tend to ask the same of all inputs, so those often share a shape.
        let common = Some(Shape::pick(&mut self.random)).filter(|_| self.random.bool());
        for (width, bits) in &self.words {
            let shape = common.unwrap_or_else(|| Shape::pick(&mut self.random));
            let sign = if shape.signed { self.random.u128(..) } else { 0 };
            for &(place, bit) in bits {
                let lanes = shape.bit(*width, place, sign).unwrap_or_else(|| self.random.u128(..));
                self.circuit.known[bit] = [lanes, !lanes];
            }
        }
        self.circuit.run().err()
    }

    fn enumerate(&mut self) -> Option<Finding> {
        self.steps += 1;
        let branches = self.branches.as_mut()?;
        let depth = branches.len();
        for (position, &input) in self.order.iter().enumerate() {
            let (group, place) = (position / BITS_AT_ONCE, BITS_AT_ONCE - 1 - position % BITS_AT_ONCE);
            let lanes = match branches.get(group) {
                Some((values, _)) => everywhere(values.trailing_zeros() >> place & 1 == 1),
                // This bit of each lane's own number.
                None => !(Lanes::MAX / ((1 << (1 << place)) + 1)),
            };
            self.circuit.known[input] = if group <= depth { [lanes, !lanes] } else { [0, 0] };
        }
        let open = match self.circuit.run() {
            Ok(open) => open,
            Err(model) => return Some(model),
        };
        branches.push((open, open.count_ones()));
        while branches.pop_if(|(values, _)| *values == 0).is_some() {
            let Some((above, _)) = branches.last_mut() else { return Some(Finding::NoModel) };
            *above &= *above - 1;
        }
        // Knuth's estimate: every branch is like this one.
        let runs: f64 = branches.iter().map(|&(_, count)| f64::from(count)).product();
        if runs.max((self.order.len() / BITS_AT_ONCE) as f64) * self.circuit.gates.len() as f64 > MAX_EVALUATIONS {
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

/// The cone of a question, renumbered, with values in three-valued logic.
struct Circuit {
    gates: Vec<Gate>,
    /// By number, the index among all gates, ascending.
    indices: Vec<u32>,
    required: Clauses,
    /// By gate, where it is known to be true and where to be false.
    known: Vec<[Lanes; 2]>,
}

impl Circuit {
    fn new(all: &Gates, required: &Clauses) -> Option<Self> {
        let mut used = vec![false; all.count()];
        required.iter().flatten().for_each(|literal| used[literal.index()] = true);
        for (index, gate) in all.all().iter().enumerate().rev() {
            if used[index] {
                gate.operands().iter().for_each(|operand| used[operand.index()] = true);
            }
        }
        let indices: Vec<u32> = (0..all.count() as u32).filter(|&index| used[index as usize]).collect();
        if indices.len() > MAX_GATES {
            return None;
        }
        let mut numbers = vec![0; all.count()];
        indices.iter().enumerate().for_each(|(number, &index)| numbers[index as usize] = number);
        let renumber = |signal: Signal| Signal::new(numbers[signal.index()]).negate_if(signal.is_negated());
        let gates = indices.iter().map(|&index| all.all()[index as usize].map(renumber)).collect();
        let mut clauses = Clauses::default();
        required.iter().for_each(|clause| clauses.push(clause.iter().copied().map(renumber)));
        Some(Self { gates, known: vec![[0; 2]; indices.len()], indices, required: clauses })
    }

    fn number(&self, signal: Signal) -> Option<usize> {
        self.indices.binary_search(&(signal.index() as u32)).ok()
    }

    /// The assignments that leave the question open, or else a model.
    fn run(&mut self) -> Result<Lanes, Finding> {
        let known = self.known.as_flattened_mut();
        for (number, &gate) in self.gates.iter().enumerate() {
            let both = |signal: Signal| (known[signal.code()], known[signal.code() ^ 1]);
            (known[2 * number], known[2 * number + 1]) = match gate {
                Gate::Input => continue,
                Gate::False => (0, Lanes::MAX),
                Gate::And([a, b]) => {
                    let ((a, not_a), (b, not_b)) = (both(a), both(b));
                    (a & b, not_a | not_b)
                }
                Gate::Xor([a, b]) => {
                    let ((a, not_a), (b, not_b)) = (both(a), both(b));
                    (a & not_b | not_a & b, a & b | not_a & not_b)
                }
                Gate::Select([a, b, c]) => {
                    let ((a, not_a), (b, not_b), (c, not_c)) = (both(a), both(b), both(c));
                    ((a | c) & b | not_a & c, (a | not_c) & not_b | not_a & not_c)
                }
                Gate::Majority([a, b, c]) => {
                    let ((a, not_a), (b, not_b), (c, not_c)) = (both(a), both(b), both(c));
                    ((a | c) & b | a & c, (not_a | not_c) & not_b | not_a & not_c)
                }
            };
        }
        let (mut satisfied, mut open) = (Lanes::MAX, Lanes::MAX);
        for clause in self.required.iter() {
            satisfied &= clause.iter().fold(0, |any, literal| any | known[literal.code()]);
            open &= clause.iter().fold(0, |any, &literal| any | !known[(!literal).code()]);
        }
        if satisfied == 0 {
            return Ok(open);
        }
        let is_true = |&number: &usize| known[2 * number] >> satisfied.trailing_zeros() & 1 == 1;
        Err(Finding::Model((0..self.gates.len()).filter(is_true).map(|number| self.indices[number]).collect()))
    }
}
