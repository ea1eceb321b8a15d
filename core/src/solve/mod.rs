//! Bit-blasting to a gate graph, clauses, and varisat.

mod blast;
mod certify;
mod circuits;
mod clauses;
mod decide;
mod forecast;
mod gates;
mod inspect;
mod learned;
mod merging;
mod other;
mod paths;
mod reads;
mod reuse;
mod sat;
mod search;
mod simplify;
mod simulation;
mod smt_lib;
#[cfg(test)]
mod tests;

use crate::host::{Host, Interrupt, SolverInput};
use crate::ilr::{TermId, Terms, Word};
use crate::options::{Tactic, Tactics};
use blast::Blaster;
use clauses::{Clauses, Cnf};
use decide::Turns;
use gates::{Signal, Values};
use reads::Reads;
use reuse::Series;
use search::{Finding, Search};

pub(crate) use certify::Certificate;
pub(crate) use forecast::likely_gates;
pub(crate) use inspect::{Circuit, Output, Role, Wire, circuit, clauses_by_term, clauses_with_roles};
pub(crate) use smt_lib::smt_lib;

/// Answers questions about one growing formula, keeping its gates between them.
///
/// Terms hold only bit-vector operators and `Read`s of `Contents` variables.
#[derive(Default)]
pub(crate) struct Solver<'a> {
    tactics: Tactics,
    blaster: Blaster,
    /// A model is what leads to further questions about the same gates, so that is when a series begins.
    series: Option<Series<'a, Turns<'a>>>,
    /// Of the last answer.
    method: Method,
    stats: SolverStats,
    /// The question in hand is not worth the host's own solver, or must be answered by ours.
    stays_inside: bool,
    /// The last question that could not be satisfied, with the clauses over gates that showed it.
    refuted: Option<(Vec<TermId>, Clauses)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Method {
    /// A condition is false once it is made of gates.
    #[default]
    Gates,
    Solver,
    Tactic(Tactic),
}

/// Values of the variables that the question depends on; the others may be anything.
#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub variables: Vec<(TermId, Word)>,
    /// A `Contents` variable, an offset and the byte there.
    pub bytes: Vec<(TermId, u64, u8)>,
}

/// Variables and clauses are those of the largest question.
#[derive(Clone, Debug, Default)]
pub(crate) struct SolverStats {
    pub gates: usize,
    pub variables: usize,
    pub clauses: usize,
    /// For each set of clauses that a tactic decided, that tactic.
    pub tactics: Vec<Tactic>,
    pub blast_ms: f64,
    pub solve_ms: f64,
}

impl<'a> Solver<'a> {
    pub fn new(tactics: Tactics) -> Self {
        Self { tactics, ..Self::default() }
    }

    /// Whether all of `conditions` can be true at once. They bind this question only.
    pub fn satisfy(
        &mut self,
        terms: &Terms,
        conditions: &[TermId],
        host: &'a dyn Host,
    ) -> Result<Option<Model>, Interrupt> {
        let (start, solving_before) = (host.now_ms(), self.stats.solve_ms);
        let answer = match host.other_solver().filter(|it| it.input() == SolverInput::SmtLib && !self.stays_inside) {
            Some(solver) if conditions.iter().any(|&it| terms.known(it).is_none()) => {
                let answer = other::solve_terms(solver, terms, conditions, host);
                (self.method, self.stats.solve_ms) = (Method::Solver, solving_before + host.now_ms() - start);
                answer
            }
            _ => self.refine(terms, conditions, host),
        };
        self.stats.blast_ms += host.now_ms() - start - (self.stats.solve_ms - solving_before);
        answer
    }

    /// Solves the final clauses of a question afresh, and checks the proof that they cannot be satisfied.
    pub fn certify(
        &mut self,
        terms: &Terms,
        conditions: &[TermId],
        host: &'a dyn Host,
    ) -> Result<Certificate, Interrupt> {
        let is_refuted = self.refuted.as_ref().is_some_and(|(question, _)| question == conditions);
        if !is_refuted && self.satisfy_inside(terms, conditions, host)?.is_some() {
            return Ok(Certificate::Refused("the conditions can be satisfied".into()));
        }
        let (_, required) = self.refuted.as_ref().expect("it has just been refuted");
        if required.iter().any(<[Signal]>::is_empty) {
            return Ok(Certificate::NothingToSolve);
        }
        let start = host.now_ms();
        let certificate = certify::certify(&Cnf::new(&self.blaster.gates, required, host)?.clauses, host);
        self.stats.solve_ms += host.now_ms() - start;
        certificate
    }

    /// Like `satisfy`, for a question on the side: its size is left out of the statistics.
    pub fn satisfy_aside(
        &mut self,
        terms: &Terms,
        conditions: &[TermId],
        host: &'a dyn Host,
    ) -> Result<Option<Model>, Interrupt> {
        let size = (self.stats.variables, self.stats.clauses);
        let answer = self.satisfy_inside(terms, conditions, host);
        (self.stats.variables, self.stats.clauses) = size;
        answer
    }

    fn satisfy_inside(
        &mut self,
        terms: &Terms,
        conditions: &[TermId],
        host: &'a dyn Host,
    ) -> Result<Option<Model>, Interrupt> {
        self.stays_inside = true;
        let answer = self.satisfy(terms, conditions, host);
        self.stays_inside = false;
        answer
    }

    /// Whether the conditions cannot all be true. If they can, nothing more will be asked about them.
    pub fn refutes(&mut self, terms: &Terms, conditions: &[TermId], host: &'a dyn Host) -> Result<bool, Interrupt> {
        let (series, size) = (self.series.take(), (self.stats.variables, self.stats.clauses));
        let is_refuted = self.satisfy(terms, conditions, host).map(|model| model.is_none());
        self.series = series;
        if is_refuted != Ok(true) {
            (self.stats.variables, self.stats.clauses) = size;
        }
        is_refuted
    }

    /// Like `satisfy`, for a question that is asked in another form if this is interrupted.
    pub fn try_to_satisfy(
        &mut self,
        terms: &Terms,
        conditions: &[TermId],
        host: &'a dyn Host,
    ) -> Result<Option<Model>, Interrupt> {
        let size = (self.stats.variables, self.stats.clauses);
        self.satisfy(terms, conditions, host).inspect_err(|_| (self.stats.variables, self.stats.clauses) = size)
    }

    pub fn stats(&self) -> SolverStats {
        SolverStats { gates: self.blaster.gates.count() - 1, ..self.stats.clone() }
    }

    pub fn method(&self) -> Method {
        self.method
    }

    /// Solves with more and more axioms of reads, until a model needs no others.
    fn refine(&mut self, terms: &Terms, conditions: &[TermId], host: &'a dyn Host) -> Result<Option<Model>, Interrupt> {
        let mut required = require(&mut self.blaster, terms, conditions, host)?;
        if required.iter().any(<[Signal]>::is_empty) {
            self.method = Method::Gates;
            self.refuted = Some((conditions.to_vec(), required));
            return Ok(None);
        }
        let mut reads = Reads::new(&self.blaster, terms, conditions);
        let mut to_bind = reads.first_to_bind();
        loop {
            reads.bind(&to_bind, &mut self.blaster, terms, &mut required, host)?;
            let Some(values) = self.solve(terms, &required, host)? else {
                self.refuted = Some((conditions.to_vec(), required));
                return Ok(None);
            };
            match reads.bytes(&self.blaster, terms, &values) {
                Ok(bytes) => {
                    let value =
                        |variable| circuits::word(self.blaster.blasted(terms, variable), |bit| values.holds(bit));
                    let variables = self.blaster.variables.iter().map(|&variable| (variable, value(variable)));
                    return Ok(Some(Model { variables: variables.collect(), bytes }));
                }
                Err(disagreeing) => to_bind = disagreeing,
            }
        }
    }

    /// Values of all gates that satisfy these clauses over them.
    fn solve(&mut self, terms: &Terms, required: &Clauses, host: &'a dyn Host) -> Result<Option<Values>, Interrupt> {
        let gates = &self.blaster.gates;
        let cnf = Cnf::new(gates, required, host)?;
        if cnf.clauses.count() > self.stats.clauses {
            (self.stats.variables, self.stats.clauses) = (cnf.gates.len(), cnf.clauses.count());
        }
        let start = host.now_ms();
        let search = || self.blaster.search(terms, required);
        let other = host.other_solver().filter(|it| it.input() == SolverInput::Dimacs && !self.stays_inside);
        let decision = if let Some(solver) = other {
            other::solve_clauses(solver, &cnf, host).map(|finding| (finding, None))
        } else if self.series.as_ref().is_some_and(|series| series.suits(&cnf)) {
            // The series outlives this question, so its watch can borrow nothing from it.
            let search = search();
            Turns::new(&cnf, Box::new(|| search), self.tactics, host).decide(&cnf, &mut self.series)
        } else {
            Turns::new(&cnf, Box::new(search), self.tactics, host).decide(&cnf, &mut None)
        };
        self.stats.solve_ms += host.now_ms() - start;
        let (finding, tactic) = decision?;
        self.stats.tactics.extend(tactic);
        self.method = tactic.map_or(Method::Solver, Method::Tactic);
        let Finding::Model(true_inputs) = finding else { return Ok(None) };
        if self.tactics.contains(Tactic::Reuse) {
            self.series.get_or_insert_with(Series::new);
        }
        let values = gates.simulate(|gate, _| true_inputs.binary_search(&(gate as u32)).is_ok().into());
        let satisfied = |clause: &[Signal]| clause.iter().any(|&literal| values.holds(literal));
        if !required.iter().all(satisfied) {
            return Err(other::wrong_model(other.expect("a model of our own satisfies the circuit")));
        }
        Ok(Some(values))
    }
}

impl Blaster {
    fn search(&self, terms: &Terms, required: &Clauses) -> Option<Search> {
        let words = self.variables.iter().chain(&self.reads);
        Search::new(&self.gates, required, words.map(|&word| (word, self.blasted(terms, word))))
    }
}

/// The conditions as clauses over gates.
fn require(blaster: &mut Blaster, terms: &Terms, conditions: &[TermId], host: &dyn Host) -> Result<Clauses, Interrupt> {
    let mut required = Clauses::default();
    for &condition in conditions {
        required.require(blaster.blast(terms, condition, host)?);
    }
    Ok(required)
}

/// The clauses of a question with all axioms of its reads.
fn complete_cnf(
    blaster: &mut Blaster,
    terms: &Terms,
    conditions: &[TermId],
    host: &dyn Host,
) -> Result<Cnf, Interrupt> {
    let mut required = require(blaster, terms, conditions, host)?;
    let mut reads = Reads::new(blaster, terms, conditions);
    reads.bind(&reads.unbound(), blaster, terms, &mut required, host)?;
    Cnf::new(&blaster.gates, &required, host)
}

/// Clauses that are satisfiable exactly when all of `conditions` can be true.
pub(crate) fn dimacs(terms: &Terms, conditions: &[TermId], host: &dyn Host) -> Result<String, Interrupt> {
    Ok(complete_cnf(&mut Blaster::default(), terms, conditions, host)?.dimacs())
}
