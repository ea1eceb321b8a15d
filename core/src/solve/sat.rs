//! Runs varisat so that it can be stopped.

use super::clauses::Clauses;
use crate::host::{Host, Interrupt, Stage, poll};
use std::io;
use varisat::{ExtendFormula, Lit, ProofFormat};

const CLAUSES_BETWEEN_POLLS: usize = 1 << 15;

/// varisat has no interrupt, but it gives up when its proof cannot be written. This sink keeps none of the proof.
struct Watchdog<F> {
    /// Told how many clauses have been learned, it says whether to go on.
    watch: F,
    learned: usize,
    /// A step of a DRAT proof is a line, which begins with `d` if it deletes a clause.
    between_steps: bool,
}

impl<F: FnMut(usize) -> bool> io::Write for Watchdog<F> {
    fn write(&mut self, proof: &[u8]) -> io::Result<usize> {
        for &byte in proof {
            self.learned += usize::from(self.between_steps && byte != b'd');
            self.between_steps = byte == b'\n';
        }
        if (self.watch)(self.learned) { Ok(proof.len()) } else { Err(io::ErrorKind::Other.into()) }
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

pub(super) enum Outcome<T> {
    /// A value for each variable.
    Model(Vec<bool>),
    NoModel,
    /// With what `watch` returned.
    Left(T),
}

/// Now and then `watch` is told how many clauses have been learned, and may end the search.
pub(super) fn solve<T>(
    clauses: &Clauses,
    variables: usize,
    host: &dyn Host,
    mut watch: impl FnMut(usize) -> Option<T>,
) -> Result<Outcome<T>, Interrupt> {
    let mut left = None;
    let watch = |learned| {
        left = left.take().or_else(|| watch(learned));
        left.is_none()
    };
    let mut solver = varisat::Solver::new();
    // Text fills varisat's buffer sooner than binary does, so the watchdog wakes more often.
    solver.write_proof(Watchdog { watch, learned: 0, between_steps: true }, ProofFormat::Drat);
    load(clauses, host, |clause| solver.add_clause(clause))?;
    let answer = solver.solve().map(|_| solver.model());
    drop(solver);
    Ok(match answer {
        Ok(Some(model)) => {
            let mut values = vec![false; variables];
            model.iter().for_each(|literal| values[literal.index()] = literal.is_positive());
            Outcome::Model(values)
        }
        Ok(None) => Outcome::NoModel,
        Err(_) => Outcome::Left(left.expect("only the watchdog makes the solver fail")),
    })
}
