//! Has varisat write a proof that clauses cannot be satisfied, and has its independent checker check it.

use super::clauses::Clauses;
use super::sat::load;
use crate::host::{Host, Interrupt, Stage, poll};
use crate::limit::Limit;
use std::io;
use varisat::checker::{Checker, ProofTranscriptProcessor, ProofTranscriptStep};
use varisat::{ExtendFormula, ProofFormat};

const MAX_PROOF_BYTES: usize = 1 << 29;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Certificate {
    /// The checker accepted a proof that these clauses cannot be satisfied.
    Checked { clauses: usize, proof_bytes: usize },
    /// A condition is false before there are any clauses, so there is no proof to check.
    NothingToSolve,
    /// Says why. The conditions must not be taken for unsatisfiable.
    Refused(String),
}

pub(super) fn certify(clauses: &Clauses, host: &dyn Host) -> Result<Certificate, Interrupt> {
    match prove(clauses, host)? {
        Some(proof) => check(clauses, &proof, host),
        None => Ok(Certificate::Refused("the clauses can be satisfied".into())),
    }
}

fn prove(clauses: &Clauses, host: &dyn Host) -> Result<Option<Vec<u8>>, Interrupt> {
    let mut proof = Polling { inner: Vec::new(), host };
    let mut solver = varisat::Solver::new();
    solver.write_proof(&mut proof, ProofFormat::Varisat);
    load(clauses, host, |clause| solver.add_clause(clause))?;
    let answer = solver.solve().and_then(|satisfiable| solver.close_proof().map(|()| satisfiable));
    drop(solver);
    match answer {
        Ok(satisfiable) => Ok((!satisfiable).then_some(proof.inner)),
        Err(_) if host.should_stop() => Err(Interrupt::Stopped(Stage::Solve)),
        Err(_) => Err(Interrupt::Exceeded(Limit::ProofMegabytes(MAX_PROOF_BYTES >> 20))),
    }
}

fn check(clauses: &Clauses, proof: &[u8], host: &dyn Host) -> Result<Certificate, Interrupt> {
    let mut conclusion = Conclusion::default();
    let mut checker = Checker::new();
    checker.add_transcript(&mut conclusion);
    let mut loaded = Ok(());
    load(clauses, host, |clause| loaded = std::mem::replace(&mut loaded, Ok(())).and(checker.add_clause(clause)))?;
    let checked = loaded.and_then(|()| checker.check_proof(Polling { inner: proof, host }));
    drop(checker);
    poll(host, Stage::Solve, 0)?;
    Ok(match checked {
        Ok(()) if conclusion.premises > clauses.count() => Certificate::Refused("the proof adds clauses".into()),
        Ok(()) if conclusion.unsatisfiable => {
            Certificate::Checked { clauses: clauses.count(), proof_bytes: proof.len() }
        }
        Ok(()) => Certificate::Refused("the proof does not end in a contradiction".into()),
        Err(error) => Certificate::Refused(format!("the checker refused the proof at {error}")),
    })
}

/// The checker accepts any sound steps, so what they assume and conclude has to be watched.
#[derive(Default)]
struct Conclusion {
    premises: usize,
    unsatisfiable: bool,
}

impl ProofTranscriptProcessor for Conclusion {
    fn process_step(&mut self, step: &ProofTranscriptStep) -> anyhow::Result<()> {
        self.premises += usize::from(matches!(step, ProofTranscriptStep::AddClause { .. }));
        self.unsatisfiable |= matches!(step, ProofTranscriptStep::Unsat);
        Ok(())
    }
}

/// Fails when the host says to stop, which is the only way to interrupt varisat or its checker.
struct Polling<'a, T> {
    inner: T,
    host: &'a dyn Host,
}

impl io::Write for Polling<'_, Vec<u8>> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.host.should_stop() || self.inner.len() + bytes.len() > MAX_PROOF_BYTES {
            return Err(io::ErrorKind::Other.into());
        }
        self.inner.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl io::Read for Polling<'_, &[u8]> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.host.should_stop() { Err(io::ErrorKind::Other.into()) } else { self.inner.read(bytes) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::gates::Signal;

    /// Each of these rules out one assignment of three variables.
    fn ruling_out(assignments: std::ops::Range<usize>) -> Clauses {
        let mut clauses = Clauses::default();
        for values in assignments {
            clauses.push((0..3).map(|variable| Signal::new(variable).negate_if(values >> variable & 1 == 1)));
        }
        clauses
    }

    #[test]
    fn a_proof_is_accepted_only_whole_and_only_for_its_own_clauses() {
        let (all, fewer) = (ruling_out(0..8), ruling_out(1..8));
        let proof = prove(&all, &()).unwrap().unwrap();
        assert_eq!(check(&all, &proof, &()), Ok(Certificate::Checked { clauses: 8, proof_bytes: proof.len() }));
        assert!(matches!(check(&fewer, &proof, &()), Ok(Certificate::Refused(_))));
        assert!(matches!(check(&all, &proof[..proof.len() / 2], &()), Ok(Certificate::Refused(_))));
        assert!(matches!(certify(&fewer, &()), Ok(Certificate::Refused(_))));
    }
}
