//! The SAT solver's interface: add clauses, solve under assumptions, and be stopped. varisat is behind it.

use super::clauses::Clauses;
use super::gates::Signal;
use super::learned::{Learned, ProofReader};
use crate::host::{Host, Interrupt, Stage, poll};
use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use varisat::{ExtendFormula, Lit};

const CLAUSES_BETWEEN_POLLS: usize = 1 << 15;

pub(super) trait Watch {
    /// Asked now and then during a search. Once it has said no, it must go on saying so.
    fn goes_on(&mut self, learned: usize) -> bool;
}

pub(super) enum Outcome {
    /// By variable; one that no clause holds may be missing at the end.
    Model(Vec<bool>),
    NoModel,
    /// The watch ended the search. The solver is of no further use.
    Stopped,
}

pub(super) struct Sat<'a, W> {
    solver: varisat::Solver<'a>,
    watchdog: Rc<RefCell<Watchdog<W>>>,
}

impl<'a, W: Watch + 'a> Sat<'a, W> {
    /// For one search, without assumptions. That is the faster kind.
    pub fn for_one_question() -> Self {
        Self::reading(ProofReader::drat())
    }

    pub fn incremental() -> Self {
        Self::reading(ProofReader::native())
    }

    fn reading(reader: ProofReader) -> Self {
        let (mut solver, format) = (varisat::Solver::new(), reader.format());
        let watchdog = Rc::new(RefCell::new(Watchdog { watch: None, reader, learned: Learned::default() }));
        solver.write_proof(Shared(watchdog.clone()), format);
        Self { solver, watchdog }
    }

    pub fn add(&mut self, clauses: &Clauses, host: &dyn Host) -> Result<(), Interrupt> {
        load(clauses, host, |clause| self.solver.add_clause(clause))
    }

    /// Gives back the watch, and what this search has learned.
    pub fn solve(&mut self, assumptions: &[Signal], watch: W) -> (Outcome, W, Learned) {
        if self.watchdog.borrow().reader.is_incremental() {
            self.solver.assume(&Vec::from_iter(assumptions.iter().map(literal)));
        } else {
            assert!(assumptions.is_empty(), "only an incremental solver takes assumptions");
        }
        self.watchdog.borrow_mut().watch = Some(watch);
        let outcome = match self.solver.solve().map(|_| self.solver.model()) {
            Ok(Some(model)) => {
                let mut values = vec![false; model.iter().map(|literal| literal.index() + 1).max().unwrap_or(0)];
                model.iter().for_each(|literal| values[literal.index()] = literal.is_positive());
                Outcome::Model(values)
            }
            Ok(None) => Outcome::NoModel,
            Err(_) => Outcome::Stopped,
        };
        let mut watchdog = self.watchdog.borrow_mut();
        (outcome, watchdog.watch.take().expect("it was just set"), std::mem::take(&mut watchdog.learned))
    }
}

/// varisat has no interrupt, but it gives up when its proof cannot be written.
struct Watchdog<W> {
    watch: Option<W>,
    reader: ProofReader,
    learned: Learned,
}

struct Shared<W>(Rc<RefCell<Watchdog<W>>>);

impl<W: Watch> io::Write for Shared<W> {
    fn write(&mut self, proof: &[u8]) -> io::Result<usize> {
        let Watchdog { watch, reader, learned } = &mut *self.0.borrow_mut();
        // After a failure the same bytes are offered again, so it has to come before they are read.
        if reader.is_searching() && watch.as_mut().is_some_and(|watch| !watch.goes_on(learned.count)) {
            return Err(io::ErrorKind::Other.into());
        }
        reader.read(proof, learned);
        Ok(proof.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn literal(signal: &Signal) -> Lit {
    Lit::from_index(signal.index(), !signal.is_negated())
}

pub(super) fn load(clauses: &Clauses, host: &dyn Host, mut add: impl FnMut(&[Lit])) -> Result<(), Interrupt> {
    let mut literals = Vec::new();
    for (index, clause) in clauses.iter().enumerate() {
        if index % CLAUSES_BETWEEN_POLLS == 0 {
            poll(host, Stage::Solve, 0)?;
        }
        literals.clear();
        literals.extend(clause.iter().map(literal));
        add(&literals);
    }
    Ok(())
}
