//! Runs varisat so that it can be stopped.

use super::clauses::Clauses;
use super::gates::Signal;
use crate::host::{Host, Interrupt, Stage, poll};
use std::io;
use varisat::{ExtendFormula, Lit, ProofFormat};

const CLAUSES_BETWEEN_POLLS: usize = 1 << 15;

/// What is kept of the proofs that varisat writes.
#[derive(Default)]
pub(super) struct Learned {
    /// Of the clauses with several literals that came from conflicts.
    pub count: usize,
    /// Consequences with one or two literals.
    pub short: Clauses,
}

/// varisat has no interrupt, but it gives up when its proof cannot be written.
struct Watchdog<'a, F> {
    /// Told how many clauses have been learned, it says whether to go on.
    watch: F,
    learned: &'a mut Learned,
    /// A step of a DRAT proof is a line with a space after each literal. It begins with `d` if it deletes a clause.
    line: Vec<u8>,
    /// Whether the last step added a clause of several literals. If a deletion follows, that only shortened a clause.
    added: bool,
}

impl<F> Watchdog<'_, F> {
    fn read_line(&mut self) {
        let (deletes, length) = (self.line[0] == b'd', self.line.iter().filter(|&&byte| byte == b' ').count());
        self.learned.count += usize::from(self.added && !deletes);
        self.added = !deletes && length > 1;
        if !deletes && length <= 2 {
            self.learned.short.push(String::from_utf8_lossy(&self.line).split(' ').take(length).map(|number| {
                let literal = Lit::from_dimacs(number.parse().expect("a literal is a number"));
                Signal::new(literal.index()).negate_if(literal.is_negative())
            }));
        }
        self.line.clear();
    }
}

impl<F: FnMut(usize) -> bool> io::Write for Watchdog<'_, F> {
    fn write(&mut self, proof: &[u8]) -> io::Result<usize> {
        // After a failure the same bytes are offered again, so it has to come before they are read.
        if !(self.watch)(self.learned.count) {
            return Err(io::ErrorKind::Other.into());
        }
        for piece in proof.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            if piece.ends_with(b"\n") {
                self.read_line();
            }
        }
        Ok(proof.len())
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
    learned: &mut Learned,
    host: &dyn Host,
    mut watch: impl FnMut(usize) -> Option<T>,
) -> Result<Outcome<T>, Interrupt> {
    let mut left = None;
    let watch = |count| {
        left = left.take().or_else(|| watch(count));
        left.is_none()
    };
    let mut solver = varisat::Solver::new();
    // Text fills varisat's buffer sooner than binary does, so the watchdog wakes more often.
    solver.write_proof(Watchdog { watch, learned, line: Vec::new(), added: false }, ProofFormat::Drat);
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
