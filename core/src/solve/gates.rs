//! The gate graph: structurally hashed, with constants propagated and rules that look two levels deep.

use crate::host::{Host, Interrupt, Stage, poll};
use crate::limit::Limit;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// About 250 MB with their table.
pub(super) const MAX_GATES: usize = 10_000_000;

/// The output of a gate, or a variable of a clause, possibly negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Signal(u32);

impl Signal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn new(index: usize) -> Self {
        Self((index as u32) << 1)
    }

    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    pub fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Indexes a table with a place for each sign.
    pub fn code(self) -> usize {
        self.0 as usize
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn is_constant(self) -> bool {
        self.index() == 0
    }

    pub fn negate_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }

    /// The same literal, once its gate or variable has become `other`.
    pub fn moved_to(self, other: Self) -> Self {
        other.negate_if(self.is_negated())
    }

    pub fn positive(self) -> Self {
        Self(self.0 & !1)
    }
}

impl std::ops::Not for Signal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A gate's operands come before it in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Gate {
    False,
    Input,
    And([Signal; 2]),
    Xor([Signal; 2]),
    /// If, then, else.
    Select([Signal; 3]),
    Majority([Signal; 3]),
}

impl Gate {
    pub fn map(self, replace: impl Fn(Signal) -> Signal) -> Self {
        match self {
            Self::False | Self::Input => self,
            Self::And(operands) => Self::And(operands.map(replace)),
            Self::Xor(operands) => Self::Xor(operands.map(replace)),
            Self::Select(operands) => Self::Select(operands.map(replace)),
            Self::Majority(operands) => Self::Majority(operands.map(replace)),
        }
    }

    pub fn operands(&self) -> &[Signal] {
        match self {
            Self::False | Self::Input => &[],
            Self::And(operands) | Self::Xor(operands) => operands,
            Self::Select(operands) | Self::Majority(operands) => operands,
        }
    }
}

pub(super) struct Gates {
    gates: Vec<Gate>,
    table: HashTable<u32>,
}

impl Default for Gates {
    fn default() -> Self {
        Self { gates: vec![Gate::False], table: HashTable::new() }
    }
}

impl Gates {
    pub fn all(&self) -> &[Gate] {
        &self.gates
    }

    pub fn count(&self) -> usize {
        self.gates.len()
    }

    /// Asks whether there is room and time for more.
    pub fn poll(&self, host: &dyn Host) -> Result<(), Interrupt> {
        if self.count() > MAX_GATES {
            return Err(Interrupt::Exceeded(Limit::Gates(MAX_GATES)));
        }
        poll(host, Stage::BitBlast, self.count())
    }

    pub fn input(&mut self) -> Signal {
        self.gates.push(Gate::Input);
        Signal::new(self.count() - 1)
    }

    /// The gate, or something simpler that equals it.
    pub fn make(&mut self, gate: Gate) -> Signal {
        match gate {
            Gate::False => Signal::FALSE,
            Gate::Input => self.input(),
            Gate::And([a, b]) => self.and(a, b),
            Gate::Xor([a, b]) => self.xor(a, b),
            Gate::Select([a, b, c]) => self.select(a, b, c),
            Gate::Majority([a, b, c]) => self.majority(a, b, c),
        }
    }

    fn intern(&mut self, gate: Gate) -> Signal {
        let gates = &mut self.gates;
        let entry = self.table.entry(
            FxBuildHasher.hash_one(gate),
            |&index| gates[index as usize] == gate,
            |&index| FxBuildHasher.hash_one(gates[index as usize]),
        );
        let index = *entry.or_insert(gates.len() as u32).get() as usize;
        if index == gates.len() {
            gates.push(gate);
        }
        Signal::new(index)
    }

    /// The operands of the signal's gate, whatever its sign, if that is an and-gate.
    fn conjuncts(&self, signal: Signal) -> Option<[Signal; 2]> {
        if let Gate::And(operands) = self.gates[signal.index()] { Some(operands) } else { None }
    }

    pub fn and(&mut self, mut a: Signal, mut b: Signal) -> Signal {
        loop {
            (a, b) = (a.min(b), a.max(b));
            if a == Signal::FALSE || a == !b {
                return Signal::FALSE;
            }
            if a == Signal::TRUE || a == b {
                return b;
            }
            match self.simpler_conjuncts(a, b).or_else(|| self.simpler_conjuncts(b, a)) {
                Some(simpler) => [a, b] = simpler,
                None => return self.intern(Gate::And([a, b])),
            }
        }
    }

    /// Brummayer and Biere's rules that never add a gate.
    fn simpler_conjuncts(&self, other: Signal, gate: Signal) -> Option<[Signal; 2]> {
        let [x, y] = self.conjuncts(gate)?;
        let below = self.conjuncts(other);
        let implied =
            |signal: Signal| signal == other || !other.is_negated() && below.is_some_and(|both| both.contains(&signal));
        let just = |signal| Some([Signal::TRUE, signal]);
        if implied(!x) || implied(!y) {
            return just(if gate.is_negated() { other } else { Signal::FALSE });
        }
        if !gate.is_negated() {
            return if other == x || other == y { just(gate) } else { None };
        }
        for (first, second) in [(x, y), (y, x)] {
            if implied(first) {
                return Some([other, !second]);
            }
            if other.is_negated() && below.is_some_and(|both| both.contains(&first) && both.contains(&!second)) {
                return just(!first);
            }
        }
        None
    }

    pub fn or(&mut self, a: Signal, b: Signal) -> Signal {
        !self.and(!a, !b)
    }

    pub fn any(&mut self, signals: &[Signal]) -> Signal {
        signals.iter().rev().fold(Signal::FALSE, |any, &signal| self.or(any, signal))
    }

    pub fn xor(&mut self, a: Signal, b: Signal) -> Signal {
        let negate = a.is_negated() != b.is_negated();
        let (a, b) = (a.min(b).positive(), a.max(b).positive());
        let result = match self.gates[b.index()] {
            _ if a == Signal::FALSE => b,
            _ if a == b => Signal::FALSE,
            Gate::Xor([x, y]) if x == a => y,
            Gate::Xor([x, y]) if y == a => x,
            _ => self.intern(Gate::Xor([a, b])),
        };
        result.negate_if(negate)
    }

    pub fn select(&mut self, condition: Signal, then: Signal, otherwise: Signal) -> Signal {
        let (then, otherwise) = if condition.is_negated() { (otherwise, then) } else { (then, otherwise) };
        let condition = condition.positive();
        if condition == Signal::FALSE || then == otherwise {
            return otherwise;
        }
        match (self.given(condition, then), self.given(!condition, otherwise)) {
            (then, otherwise) if then == otherwise => then,
            (Signal::TRUE, otherwise) => self.or(condition, otherwise),
            (Signal::FALSE, otherwise) => self.and(!condition, otherwise),
            (then, Signal::TRUE) => self.or(!condition, then),
            (then, Signal::FALSE) => self.and(condition, then),
            (then, otherwise) if then == !otherwise => self.xor(condition, otherwise),
            (then, otherwise) => {
                let negate = then.is_negated();
                self.intern(Gate::Select([condition, then.positive(), otherwise.negate_if(negate)])).negate_if(negate)
            }
        }
    }

    /// A signal that equals `signal` whenever `fact` is true.
    fn given(&self, fact: Signal, signal: Signal) -> Signal {
        let positive = match self.gates[signal.index()] {
            _ if signal.index() == fact.index() => Signal::constant(!fact.is_negated()),
            Gate::Select([condition, then, _]) if condition == fact => then,
            Gate::Select([condition, _, otherwise]) if condition == !fact => otherwise,
            Gate::And(both) if both.contains(&!fact) => Signal::FALSE,
            Gate::And([x, y]) if x == fact => y,
            Gate::And([x, y]) if y == fact => x,
            _ => return signal,
        };
        signal.moved_to(positive)
    }

    pub fn majority(&mut self, a: Signal, b: Signal, c: Signal) -> Signal {
        let mut operands = [a, b, c];
        operands.sort_unstable();
        let [a, b, c] = operands;
        match a {
            Signal::FALSE => return self.and(b, c),
            Signal::TRUE => return self.or(b, c),
            _ if a == b || b == c => return b,
            _ if a == !b => return c,
            _ if b == !c => return a,
            _ => {}
        }
        // The carry stops changing where both addends only repeat their signs.
        if let Gate::Majority(below) = self.gates[c.index()]
            && [a, b].iter().all(|operand| below.contains(&operand.negate_if(c.is_negated())))
        {
            return c;
        }
        let negate = a.is_negated();
        self.intern(Gate::Majority(operands.map(|operand| operand.negate_if(negate)))).negate_if(negate)
    }

    /// Runs the circuit on 64 assignments at once. `input` is given a gate's index and the values before it.
    pub fn simulate(&self, mut input: impl FnMut(usize, &Values) -> u64) -> Values {
        let mut values = Values(Vec::with_capacity(self.count()));
        for (index, gate) in self.gates.iter().enumerate() {
            let value = match *gate {
                Gate::False => 0,
                Gate::Input => input(index, &values),
                Gate::And([a, b]) => values.of(a) & values.of(b),
                Gate::Xor([a, b]) => values.of(a) ^ values.of(b),
                Gate::Select([a, b, c]) => values.of(a) & values.of(b) | !values.of(a) & values.of(c),
                Gate::Majority([a, b, c]) => values.of(a) & values.of(b) | (values.of(a) | values.of(b)) & values.of(c),
            };
            values.0.push(value);
        }
        values
    }
}

/// The value of each gate under 64 assignments, one in each bit.
pub(super) struct Values(Vec<u64>);

impl Values {
    pub fn of(&self, signal: Signal) -> u64 {
        self.0[signal.index()] ^ u64::from(signal.is_negated()).wrapping_neg()
    }

    /// Under the first assignment.
    pub fn holds(&self, signal: Signal) -> bool {
        self.of(signal) & 1 == 1
    }

    /// Of at most 64 signals, lowest first, under the first assignment.
    pub fn number(&self, signals: &[Signal]) -> u64 {
        signals.iter().rev().fold(0, |number, &signal| number << 1 | u64::from(self.holds(signal)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gate_has_the_truth_table_that_was_asked_for() {
        let mut random = fastrand::Rng::with_seed(1);
        let columns = [0, 0xaaaa, 0xcccc, 0xf0f0, 0xff00];
        for _ in 0..20_000 {
            let mut gates = Gates::default();
            let mut made = vec![(Signal::FALSE, 0u16)];
            made.extend(columns[1..].iter().map(|&column| (gates.input(), column)));
            for _ in 0..12 {
                let [(a, x), (b, y), (c, z)] = std::array::from_fn(|_| {
                    let (signal, table) = made[random.usize(..made.len())];
                    if random.bool() { (!signal, !table) } else { (signal, table) }
                });
                made.push(match random.u8(..6) {
                    0 => (gates.xor(a, b), x ^ y),
                    1 => (gates.select(a, b, c), x & y | !x & z),
                    2 => (gates.majority(a, b, c), x & y | x & z | y & z),
                    _ => (gates.and(a, b), x & y),
                });
            }
            let values = gates.simulate(|index, _| columns[index].into());
            for (signal, table) in made {
                assert_eq!(values.of(signal) as u16, table, "{signal:?} in {:?}", gates.all());
            }
        }
    }
}
