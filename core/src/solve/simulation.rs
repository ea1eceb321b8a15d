//! Runs the cone of a question on 128 assignments at once.

use super::clauses::Clauses;
use super::gates::{Gate, Gates, Signal};
use std::collections::BTreeSet;

/// 32 MB of values.
const MAX_GATES: usize = 1 << 20;

/// A bit for each assignment.
pub(super) type Lanes = u128;

/// The cone of a question, renumbered, with values in three-valued logic.
pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    /// By number, the index among all gates, ascending.
    indices: Vec<u32>,
    pub required: Clauses,
    /// By gate, where it is known to be true and where to be false.
    pub known: Vec<[Lanes; 2]>,
    /// The gates that are taken for inputs, and all gates below them, by index, ascending.
    free: Vec<(u32, Gate)>,
}

impl Circuit {
    /// With `cuts_free`, a gate over inputs that nothing else uses is itself an input, since it can be given either value.
    /// So `nondet_int() != 0` is one bit. `None` if the circuit is too large.
    pub fn new(all: &Gates, required: &Clauses, cuts_free: bool) -> Option<Self> {
        let mut uses = vec![0u8; all.count()];
        required.iter().flatten().for_each(|literal| uses[literal.index()] = u8::MAX);
        for (index, gate) in all.all().iter().enumerate().rev() {
            if uses[index] > 0 {
                gate.operands().iter().for_each(|it| uses[it.index()] = uses[it.index()].saturating_add(1));
            }
        }
        let (mut is_free, mut free) = (vec![false; all.count()], Vec::new());
        for (index, &gate) in all.all().iter().enumerate().skip(1).filter(|_| cuts_free) {
            if uses[index] > 0 && gate.operands().iter().all(|it| is_free[it.index()] && uses[it.index()] == 1) {
                is_free[index] = true;
                gate.operands().iter().for_each(|operand| uses[operand.index()] = 0);
                free.extend((gate != Gate::Input).then_some((index as u32, gate)));
            }
        }
        let indices: Vec<u32> = (0..all.count() as u32).filter(|&index| uses[index as usize] > 0).collect();
        if indices.len() > MAX_GATES {
            return None;
        }
        let mut numbers = vec![0; all.count()];
        indices.iter().enumerate().for_each(|(number, &index)| numbers[index as usize] = number);
        let renumber = |signal: Signal| signal.moved_to(Signal::new(numbers[signal.index()]));
        let kept = |index: usize| if is_free[index] { Gate::Input } else { all.all()[index].map(renumber) };
        let gates = indices.iter().map(|&index| kept(index as usize)).collect();
        let mut clauses = Clauses::default();
        required.iter().for_each(|clause| clauses.push(clause.iter().copied().map(renumber)));
        Some(Self { gates, known: vec![[0; 2]; indices.len()], indices, required: clauses, free })
    }

    pub fn number(&self, signal: Signal) -> Option<usize> {
        self.indices.binary_search(&(signal.index() as u32)).ok()
    }

    /// After a run: by gate, those of the lanes in which it has no value and the answer waits for it.
    pub fn what_matters(&self, lanes: Lanes) -> Vec<Lanes> {
        let (known, mut matters) = (self.known.as_flattened(), vec![0; self.gates.len()]);
        for clause in self.required.iter() {
            let unsatisfied = clause.iter().fold(lanes, |lanes, literal| lanes & !known[literal.code()]);
            clause.iter().for_each(|literal| matters[literal.index()] |= unsatisfied);
        }
        for (number, gate) in self.gates.iter().enumerate().rev() {
            matters[number] &= !(known[2 * number] | known[2 * number + 1]);
            let lanes = matters[number];
            match *gate {
                Gate::Select([condition, then, otherwise]) => {
                    matters[condition.index()] |= lanes;
                    matters[then.index()] |= lanes & !known[(!condition).code()];
                    matters[otherwise.index()] |= lanes & !known[condition.code()];
                }
                _ => gate.operands().iter().for_each(|operand| matters[operand.index()] |= lanes),
            }
        }
        matters
    }

    /// One of the real inputs that an input of this circuit stands for.
    pub fn source(&self, number: usize) -> Signal {
        let mut index = self.indices[number];
        while let Ok(place) = self.free.binary_search_by_key(&index, |it| it.0) {
            index = self.free[place].1.operands()[0].index() as u32;
        }
        Signal::new(index as usize)
    }

    /// The assignments that leave the question open, or else the gates of a model that are true, ascending.
    pub fn run(&mut self) -> Result<Lanes, Vec<u32>> {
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
        let mut model: BTreeSet<u32> =
            (0..self.gates.len()).filter(is_true).map(|number| self.indices[number]).collect();
        for &(index, gate) in self.free.iter().rev() {
            // Each kind of gate gives the value that all its operands have, but for `xor`.
            let value = model.contains(&index);
            for (place, operand) in gate.operands().iter().enumerate() {
                if (value && (place == 0 || !matches!(gate, Gate::Xor(_)))) != operand.is_negated() {
                    model.insert(operand.index() as u32);
                }
            }
        }
        Err(model.into_iter().collect())
    }
}
