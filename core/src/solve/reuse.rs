//! The tactic `reuse`: one solver for a series of questions, so that each finds the clauses of the earlier ones loaded,
//! and what was learned from them.
//!
//! Clauses that define gates hold for every question. A question's own clauses are assumed: a single literal as it is,
//! and the longer ones under one *selector*.

use super::clauses::{Clauses, Cnf};
use super::gates::Signal;
use super::sat::{Outcome, Sat, Watch};
use crate::host::{Host, Interrupt};

/// A model gives a value to every variable, so a much smaller question is better off alone.
const MOST_VARIABLES_PER_NEEDED: usize = 4;

pub(super) struct Series<'a, W> {
    sat: Sat<'a, W>,
    /// By gate.
    variables: Vec<Option<Signal>>,
    variable_count: usize,
    /// By the code of a literal, whether what follows from it has been loaded.
    defined: Vec<bool>,
    selector: Option<Signal>,
    /// The clauses that it selects.
    selected: Clauses,
}

impl<'a, W: Watch + 'a> Series<'a, W> {
    pub fn new() -> Self {
        let (variables, defined, selected) = Default::default();
        Self { sat: Sat::incremental(), variables, variable_count: 0, defined, selector: None, selected }
    }

    pub fn is_fresh(&self) -> bool {
        self.variable_count == 0
    }

    pub fn suits(&self, cnf: &Cnf) -> bool {
        self.variable_count <= MOST_VARIABLES_PER_NEEDED * cnf.gates.len()
    }

    /// A model is by the variables of `cnf`. After an error or a stop, the series is over.
    pub fn solve(&mut self, cnf: &Cnf, watch: W, host: &dyn Host) -> Result<(Outcome, W), Interrupt> {
        let own: Vec<Signal> = cnf.gates.iter().map(|&gate| self.variable_of(gate as usize)).collect();
        let renamed = |literal: &Signal| literal.moved_to(own[literal.index()]);
        let mut new = Clauses::default();
        for (variable, output) in own.iter().enumerate() {
            let was_defined = [*output, !*output].map(|literal| self.defined[literal.code()]);
            for clause in cnf.definition(variable).map(|place| cnf.clauses.get(place)) {
                let premise = !*clause.iter().find(|literal| literal.index() == variable).expect("it is being defined");
                if !was_defined[usize::from(premise.is_negated())] {
                    self.defined[renamed(&premise).code()] = true;
                    new.push(clause.iter().map(renamed));
                }
            }
        }
        let (mut assumptions, mut longer) = (Vec::new(), Clauses::default());
        for clause in cnf.required() {
            match clause {
                [literal] => assumptions.push(renamed(literal)),
                _ => longer.push(clause.iter().map(renamed)),
            }
        }
        assumptions.insert(0, self.select(longer, &mut new));
        self.sat.add(&new, host)?;
        let (mut outcome, watch, _) = self.sat.solve(&assumptions, watch);
        if let Outcome::Model(values) = &mut outcome {
            *values = own.iter().map(|variable| values.get(variable.index()) == Some(&true)).collect();
        }
        Ok((outcome, watch))
    }

    /// A question that only adds to the last one keeps its selector, and with it all that was learned.
    fn select(&mut self, clauses: Clauses, new: &mut Clauses) -> Signal {
        if !clauses.iter().take(self.selected.count()).eq(self.selected.iter()) {
            self.selected.clear();
            self.selector.take().into_iter().for_each(|retired| new.push([!retired]));
        }
        let selector = self.selector.unwrap_or_else(|| self.fresh_variable());
        for clause in clauses.iter().skip(self.selected.count()) {
            new.push(clause.iter().copied().chain([!selector]));
        }
        (self.selector, self.selected) = (Some(selector), clauses);
        selector
    }

    fn variable_of(&mut self, gate: usize) -> Signal {
        self.variables.resize(self.variables.len().max(gate + 1), None);
        let variable = self.variables[gate].unwrap_or_else(|| self.fresh_variable());
        *self.variables[gate].insert(variable)
    }

    fn fresh_variable(&mut self) -> Signal {
        self.variable_count += 1;
        self.defined.extend([false; 2]);
        Signal::new(self.variable_count - 1)
    }
}
