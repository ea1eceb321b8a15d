//! Runs varisat so that it can be stopped.

use super::clauses::Clauses;
use crate::host::{Host, Interrupt, Stage, poll};
use std::io;
use varisat::{ExtendFormula, Lit, ProofFormat};

const CLAUSES_BETWEEN_POLLS: usize = 1 << 15;

/// varisat has no interrupt, but it gives up when its proof cannot be written. This sink keeps none of the proof.
struct Watchdog<'a> {
    host: &'a dyn Host,
    learned: usize,
    /// A step of a binary DRAT proof begins with `a` or `d` and ends with its only zero.
    between_steps: bool,
}

impl io::Write for Watchdog<'_> {
    fn write(&mut self, proof: &[u8]) -> io::Result<usize> {
        for &byte in proof {
            self.learned += usize::from(self.between_steps && byte == b'a');
            self.between_steps = byte == 0;
        }
        poll(self.host, Stage::Solve, self.learned).map(|()| proof.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn load(clauses: &Clauses, host: &dyn Host, mut add: impl FnMut(&[Lit])) -> Result<(), Interrupt> {
    let mut literals = Vec::new();
    for (index, clause) in clauses.iter().enumerate() {
        if index % CLAUSES_BETWEEN_POLLS == 0 {
            poll(host, Stage::Solve, 0)?;
        }
        literals.clear();
        literals.extend(clause.iter().map(|literal| Lit::from_index(literal.index(), !literal.is_negated())));
        add(&literals);
    }
    Ok(())
}

/// A value for each variable, if some satisfy the clauses.
pub(super) fn solve(clauses: &Clauses, variables: usize, host: &dyn Host) -> Result<Option<Vec<bool>>, Interrupt> {
    let mut solver = varisat::Solver::new();
    solver.write_proof(Watchdog { host, learned: 0, between_steps: true }, ProofFormat::BinaryDrat);
    load(clauses, host, |clause| solver.add_clause(clause))?;
    solver.solve().map_err(|_| Interrupt::Stopped(Stage::Solve))?;
    Ok(solver.model().map(|model| {
        let mut values = vec![false; variables];
        model.iter().for_each(|literal| values[literal.index()] = literal.is_positive());
        values
    }))
}
