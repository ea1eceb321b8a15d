//! Bit-blasting to a gate graph, clauses, and varisat.

use crate::host::{Host, Interrupt};
use crate::ilr::{TermId, Terms, Word};

/// Answers questions about one growing formula, keeping gates and what it has learned between them.
///
/// Terms hold only bit-vector operators and `Read`s of `Contents` variables.
#[derive(Default)]
pub(crate) struct Solver {}

/// Values of the variables that the question depends on; the others may be anything.
#[derive(Debug, Default)]
pub(crate) struct Model {
    pub variables: Vec<(TermId, Word)>,
    /// A `Contents` variable, an offset and the byte there.
    pub bytes: Vec<(TermId, u64, u8)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SolverStats {
    pub gates: usize,
    pub variables: usize,
    pub clauses: usize,
    pub blast_ms: f64,
    pub solve_ms: f64,
}

impl Solver {
    /// Whether all of `conditions` can be true at once. They bind this question only.
    pub fn satisfy(
        &mut self,
        _terms: &Terms,
        _conditions: &[TermId],
        _host: &dyn Host,
    ) -> Result<Option<Model>, Interrupt> {
        todo!()
    }

    pub fn stats(&self) -> SolverStats {
        todo!()
    }
}

/// Clauses that are satisfiable exactly when all of `conditions` can be true.
pub(crate) fn dimacs(_terms: &Terms, _conditions: &[TermId], _host: &dyn Host) -> Result<String, Interrupt> {
    todo!()
}

/// A script that is satisfiable exactly when all of `conditions` can be true.
pub(crate) fn smt_lib(_terms: &Terms, _conditions: &[TermId]) -> String {
    todo!()
}
