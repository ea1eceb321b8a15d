//! From gates to clauses: only for the cone of a question, and only in the directions in which it uses each gate.

use super::gates::{Gate, Gates, Signal};
use crate::host::{Host, Interrupt, Stage, poll};
use crate::limit::Limit;
use std::fmt::Write;

/// varisat needs about 1.2 GB for these.
const MAX_CLAUSES: usize = 12_000_000;
const GATES_BETWEEN_POLLS: usize = 1 << 16;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Clauses {
    literals: Vec<Signal>,
    ends: Vec<u32>,
}

impl Clauses {
    pub fn push(&mut self, clause: impl IntoIterator<Item = Signal>) {
        self.literals.extend(clause);
        self.ends.push(self.literals.len() as u32);
    }

    /// Adds a clause over gates, whose literals may be constants.
    pub fn require(&mut self, clause: &[Signal]) {
        if !clause.contains(&Signal::TRUE) {
            self.push(clause.iter().copied().filter(|&literal| literal != Signal::FALSE));
        }
    }

    /// For clauses over gates, which may become constants.
    pub fn renamed(&self, rename: impl Fn(Signal) -> Signal) -> Self {
        let mut renamed = Self::default();
        self.iter().for_each(|clause| renamed.require(&Vec::from_iter(clause.iter().map(|&it| rename(it)))));
        renamed
    }

    pub fn clear(&mut self) {
        self.literals.clear();
        self.ends.clear();
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> &[Signal] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.literals[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Signal]> {
        (0..self.count()).map(|index| self.get(index))
    }

    pub fn check_size(&self) -> Result<(), Interrupt> {
        if self.count() > MAX_CLAUSES {
            return Err(Interrupt::Exceeded(Limit::Clauses(MAX_CLAUSES)));
        }
        Ok(())
    }
}

/// Clauses over variables numbered from 0.
#[derive(Default)]
pub(super) struct Cnf {
    pub clauses: Clauses,
    /// By variable, the index of its gate, ascending.
    pub gates: Vec<u32>,
    /// By variable, how many clauses there are up to the last that defines it. The required ones follow them all.
    pub defined: Vec<u32>,
}

impl Cnf {
    /// Satisfiable exactly when some values of the inputs satisfy `required`, which are clauses over gates.
    pub fn new(gates: &Gates, required: &Clauses, host: &dyn Host) -> Result<Self, Interrupt> {
        Self::encode(gates, required, true, host)
    }

    /// With a variable for every gate of the cone.
    pub fn gate_by_gate(gates: &Gates, required: &Clauses, host: &dyn Host) -> Result<Self, Interrupt> {
        Self::encode(gates, required, false, host)
    }

    /// The places of the clauses that define a variable.
    pub fn definition(&self, variable: usize) -> std::ops::Range<usize> {
        variable.checked_sub(1).map_or(0, |before| self.defined[before] as usize)..self.defined[variable] as usize
    }

    /// Those that state the question, and define no gate.
    pub fn required(&self) -> impl Iterator<Item = &[Signal]> {
        (self.defined.last().map_or(0, |&end| end as usize)..self.clauses.count()).map(|place| self.clauses.get(place))
    }

    pub fn literal(&self, signal: Signal) -> Option<Signal> {
        let variable = self.gates.binary_search(&(signal.index() as u32)).ok()?;
        Some(signal.moved_to(Signal::new(variable)))
    }

    pub fn dimacs(&self) -> String {
        let mut text = format!("p cnf {} {}\n", self.gates.len(), self.clauses.count());
        for clause in self.clauses.iter() {
            for &literal in clause {
                write!(text, "{} ", dimacs_number(literal)).expect("a string takes any text");
            }
            text.push_str("0\n");
        }
        text
    }

    fn encode(gates: &Gates, required: &Clauses, merge: bool, host: &dyn Host) -> Result<Self, Interrupt> {
        let mut encoder = Encoder::new(gates.all(), required, merge);
        let mut cnf = Self::default();
        let mut variables = vec![0; gates.count()];
        for (index, variable) in variables.iter_mut().enumerate().skip(1) {
            if index % GATES_BETWEEN_POLLS == 0 {
                cnf.clauses.check_size()?;
                poll(host, Stage::BitBlast, gates.count())?;
            }
            let output = Signal::new(index);
            if encoder.needed[output.code()] || encoder.needed[(!output).code()] {
                *variable = cnf.gates.len();
                cnf.gates.push(index as u32);
                encoder.define(output, &mut cnf.clauses);
                encoder.define(!output, &mut cnf.clauses);
                cnf.defined.push(cnf.clauses.count() as u32);
            }
        }
        required.iter().for_each(|clause| cnf.clauses.push(clause.iter().copied()));
        cnf.clauses.check_size()?;
        for literal in &mut cnf.clauses.literals {
            *literal = literal.moved_to(Signal::new(variables[literal.index()]));
        }
        Ok(cnf)
    }
}

/// A literal as DIMACS numbers it.
pub(super) fn dimacs_number(literal: Signal) -> i32 {
    (literal.index() as i32 + 1) * if literal.is_negated() { -1 } else { 1 }
}

struct Encoder<'a> {
    gates: &'a [Gate],
    /// By gate, how often the cone uses it.
    uses: Vec<u8>,
    /// By signal, whether a clause holds it, so that it must imply what its gate says.
    needed: Vec<bool>,
    operands: Vec<Signal>,
}

impl<'a> Encoder<'a> {
    fn new(gates: &'a [Gate], required: &Clauses, merge: bool) -> Self {
        let (uses, needed) = (vec![0; gates.len()], vec![false; 2 * gates.len()]);
        let mut encoder = Self { gates, uses, needed, operands: Vec::new() };
        for literal in &required.literals {
            encoder.uses[literal.index()] = u8::MAX;
            encoder.needed[literal.code()] = true;
        }
        for (index, gate) in gates.iter().enumerate().rev() {
            if encoder.uses[index] > 0 {
                for operand in gate.operands() {
                    encoder.uses[operand.index()] =
                        encoder.uses[operand.index()].saturating_add(if merge { 1 } else { 2 });
                }
            }
        }
        for index in (1..gates.len()).rev() {
            encoder.pass_down(Signal::new(index));
            encoder.pass_down(!Signal::new(index));
        }
        encoder
    }

    /// Lists a gate's operands, taking in the gates of its own kind that nothing else uses.
    fn gather(&mut self, gate: Gate) {
        self.operands.clear();
        self.operands.extend(gate.operands());
        let mut next = 0;
        while let Some(&operand) = self.operands.get(next) {
            let [first, second] = match (gate, self.gates[operand.index()]) {
                (Gate::And(_), Gate::And(below)) if self.uses[operand.index()] == 1 && !operand.is_negated() => below,
                (Gate::Xor(_), Gate::Xor(below)) if self.uses[operand.index()] == 1 && self.operands.len() == 2 => {
                    below
                }
                _ => {
                    next += 1;
                    continue;
                }
            };
            self.operands[next] = first;
            self.operands.push(second);
        }
    }

    fn pass_down(&mut self, output: Signal) {
        if !self.needed[output.code()] {
            return;
        }
        let gate = self.gates[output.index()];
        self.gather(gate);
        for (position, operand) in self.operands.iter().enumerate() {
            self.needed[operand.negate_if(output.is_negated()).code()] = true;
            if matches!((gate, position), (Gate::Xor(_), _) | (Gate::Select(_), 0)) {
                self.needed[operand.negate_if(!output.is_negated()).code()] = true;
            }
        }
    }

    /// Says what follows from a signal being true.
    fn define(&mut self, output: Signal, clauses: &mut Clauses) {
        if !self.needed[output.code()] {
            return;
        }
        let gate = self.gates[output.index()];
        self.gather(gate);
        let alike = |operand: Signal| operand.negate_if(output.is_negated());
        let operands = self.operands.iter().copied();
        match gate {
            Gate::False | Gate::Input => {}
            Gate::And(_) if output.is_negated() => clauses.push(operands.map(alike).chain([!output])),
            Gate::And(_) => operands.for_each(|operand| clauses.push([!output, operand])),
            Gate::Xor(_) => {
                let wrong = |values: &u32| (values.count_ones() % 2 == 1) == output.is_negated();
                for values in (0..1 << operands.len()).filter(wrong) {
                    let differs = |(place, operand): (usize, Signal)| operand.negate_if(values >> place & 1 == 1);
                    clauses.push(operands.clone().enumerate().map(differs).chain([!output]));
                }
            }
            Gate::Select([condition, then, otherwise]) => {
                clauses.push([!output, !condition, alike(then)]);
                clauses.push([!output, condition, alike(otherwise)]);
            }
            Gate::Majority([a, b, c]) => {
                [(a, b), (a, c), (b, c)].into_iter().for_each(|(x, y)| clauses.push([!output, alike(x), alike(y)]));
            }
        }
    }
}
