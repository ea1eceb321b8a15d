//! What became of terms, as plain data to show: one term's gates and clauses, and each term's share of a question.

use super::blast::Blaster;
use super::clauses::{Clauses, Cnf, dimacs_number};
use super::gates::{Gate, Signal};
use super::reads::Reads;
use super::{complete_cnf, require};
use crate::host::{Host, Interrupt};
use crate::ilr::{Op, TermId, Terms};
use crate::limit::Limit;
use itertools::Itertools;
use std::collections::BTreeMap;

/// The circuit of one operator. Wires are numbered from 1 as in DIMACS, and a negative number is the wire negated.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Circuit {
    /// Wire `n` is at `n - 1`, after the wires that it reads.
    pub wires: Vec<Wire>,
    /// The bits of the term, lowest first.
    pub outputs: Vec<Output>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Wire {
    Input {
        operand: TermId,
        bit: u32,
    },
    /// `name` is "and", "xor", "select" (if, then, else) or "majority". The clauses say that the wire has that value.
    Gate {
        name: &'static str,
        operands: Vec<i32>,
        clauses: Vec<Vec<i32>>,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Output {
    Constant(bool),
    Wire(i32),
}

/// The circuit of the operator at the root of a term, with the bits of its operands as inputs.
///
/// `None` unless that is an operator on bit-vectors. Past `max_wires` it is an `Interrupt::Exceeded` that gives the size.
pub(crate) fn circuit(
    terms: &Terms,
    term: TermId,
    max_wires: usize,
    host: &dyn Host,
) -> Result<Option<Circuit>, Interrupt> {
    let node = &terms[term];
    if !node.op.is_bit_vector() || node.op.arity() == 0 || node.width() == 0 {
        return Ok(None);
    }
    let (mut blaster, mut inputs) = (Blaster::default(), Vec::new());
    for &operand in node.operands().iter().unique().filter(|&&operand| terms[operand].op != Op::Constant) {
        let bits: Vec<Signal> = (0..terms.width(operand)).map(|_| blaster.gates.input()).collect();
        inputs.extend((0..terms.width(operand)).map(|bit| (operand, bit)));
        blaster.define(operand, &bits);
    }
    let bits = blaster.blast(terms, term, host)?.to_vec();
    let mut both_ways = Clauses::default();
    bits.iter().for_each(|&bit| both_ways.require(&[bit, !bit]));
    let cnf = Cnf::gate_by_gate(&blaster.gates, &both_ways, host)?;
    if cnf.gates.len() > max_wires {
        let clauses = cnf.defined.last().map_or(0, |&count| count as usize);
        return Err(Interrupt::Exceeded(Limit::Wires(cnf.gates.len(), clauses)));
    }
    let number = |signal: Signal| dimacs_number(cnf.literal(signal).expect("it is in the cone"));
    let wire = |(variable, &index): (usize, &u32)| {
        let gate = blaster.gates.all()[index as usize];
        let name = match gate {
            Gate::False | Gate::Input => {
                let (operand, bit) = inputs[index as usize - 1];
                return Wire::Input { operand, bit };
            }
            Gate::And(_) => "and",
            Gate::Xor(_) => "xor",
            Gate::Select(_) => "select",
            Gate::Majority(_) => "majority",
        };
        let clause = |index| cnf.clauses.get(index).iter().copied().map(dimacs_number).collect();
        let operands = gate.operands().iter().copied().map(number).collect();
        Wire::Gate { name, operands, clauses: cnf.definition(variable).map(clause).collect() }
    };
    let output = |&bit: &Signal| match bit.is_constant() {
        true => Output::Constant(bit == Signal::TRUE),
        false => Output::Wire(number(bit)),
    };
    Ok(Some(Circuit {
        wires: cnf.gates.iter().enumerate().map(wire).collect(),
        outputs: bits.iter().map(output).collect(),
    }))
}

/// The size of a question.
#[derive(Default)]
pub(crate) struct Shares {
    /// The clauses that each term adds. A shared gate counts for the first term that needs it.
    pub by_term: BTreeMap<TermId, usize>,
    pub variables: usize,
    pub clauses: usize,
}

pub(crate) fn clauses_by_term(terms: &Terms, conditions: &[TermId], host: &dyn Host) -> Result<Shares, Interrupt> {
    let (mut blaster, mut counts) = (Blaster::default(), BTreeMap::new());
    let mut required = require(&mut blaster, terms, conditions, host)?;
    let mut reads = Reads::new(&blaster, terms, conditions);
    for read in reads.first_to_bind() {
        let before = required.count();
        reads.bind(&[read], &mut blaster, terms, &mut required, host)?;
        counts.insert(reads.term(read), required.count() - before);
    }
    let cnf = Cnf::new(&blaster.gates, &required, host)?;
    for (variable, &gate) in cnf.gates.iter().enumerate() {
        let maker = blaster.maker(gate as usize).expect("every gate is put down to a term");
        *counts.entry(maker).or_default() += cnf.definition(variable).len();
    }
    counts.retain(|_, count| *count > 0);
    let clauses = if cnf.gates.is_empty() { 0 } else { cnf.clauses.count() };
    Ok(Shares { by_term: counts, variables: cnf.gates.len(), clauses })
}

/// What a variable stands for: a bit of a term, or with none, a wire inside its circuit.
#[derive(Clone, Copy)]
pub(crate) struct Role {
    pub term: TermId,
    pub bit: Option<u32>,
}

/// A question's clauses with all axioms of reads, as DIMACS numbers them, and the role of each variable. Of the terms
/// that share a wire, it goes by the first that `has_name`, or else by the first.
pub(crate) fn clauses_with_roles(
    terms: &Terms,
    conditions: &[TermId],
    has_name: impl Fn(TermId) -> bool,
    host: &dyn Host,
) -> Result<(Vec<Vec<i32>>, Vec<Role>), Interrupt> {
    let mut blaster = Blaster::default();
    let cnf = complete_cnf(&mut blaster, terms, conditions, host)?;
    let inside = |&gate: &u32| Role { term: blaster.maker(gate as usize).expect("every gate has a maker"), bit: None };
    let (mut roles, mut is_flipped) = (Vec::from_iter(cnf.gates.iter().map(inside)), vec![false; cnf.gates.len()]);
    let (named, others): (Vec<_>, Vec<_>) =
        terms.cone(conditions.iter().copied()).into_iter().partition(|&it| has_name(it));
    for term in named.into_iter().chain(others) {
        for (&signal, bit) in blaster.bits(terms, term).into_iter().flatten().zip(0..) {
            if let Some(literal) = cnf.literal(signal).filter(|it| roles[it.index()].bit.is_none()) {
                (roles[literal.index()], is_flipped[literal.index()]) =
                    (Role { term, bit: Some(bit) }, literal.is_negated());
            }
        }
    }
    let number = |literal: &Signal| dimacs_number(literal.negate_if(is_flipped[literal.index()]));
    Ok((cnf.clauses.iter().map(|clause| clause.iter().map(number).collect()).collect(), roles))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ilr::Sort;

    #[test]
    fn the_clauses_of_an_adder_allow_exactly_the_sums() {
        let mut terms = Terms::default();
        let [x, y] = ["x", "y"].map(|name| terms.variable(Sort::Bits(3), name));
        let sum = terms.make(Op::Add, &[x, y]);
        let Circuit { wires, outputs } = circuit(&terms, sum, 100, &()).unwrap().unwrap();
        assert_eq!(wires[4], Wire::Input { operand: y, bit: 1 });
        let mut models = 0;
        for values in 0..1u32 << wires.len() {
            let holds = |&wire: &i32| (values >> (wire.abs() - 1) & 1 == 1) == (wire > 0);
            let allows = |wire: &Wire| match wire {
                Wire::Gate { clauses, .. } => clauses.iter().all(|clause| clause.iter().any(holds)),
                Wire::Input { .. } => true,
            };
            if wires.iter().all(allows) {
                let bit = |output: &Output| u32::from(matches!(output, Output::Wire(wire) if holds(wire)));
                assert_eq!(
                    outputs.iter().rev().fold(0, |sum, output| sum << 1 | bit(output)),
                    (values + (values >> 3)) % 8
                );
                models += 1;
            }
        }
        assert_eq!(models, 64);
        assert!(matches!(circuit(&terms, sum, 5, &()), Err(Interrupt::Exceeded(_))));
        assert_eq!(circuit(&terms, x, 100, &()), Ok(None));
    }

    #[test]
    fn every_clause_but_the_question_itself_belongs_to_a_term() {
        let mut terms = Terms::default();
        let [x, y] = ["x", "y"].map(|name| terms.variable(Sort::Bits(8), name));
        let (product, sum) = (terms.make(Op::Mul, &[x, y]), terms.make(Op::Add, &[x, y]));
        let question = [terms.make(Op::Ult, &[product, sum])];
        let counts = clauses_by_term(&terms, &question, &()).unwrap().by_term;
        assert!(counts[&product] > 3 * counts[&sum]);
        let dimacs = crate::solve::dimacs(&terms, &question, &()).unwrap();
        assert_eq!(counts.values().sum::<usize>(), dimacs.lines().count() - 2);
    }
}
