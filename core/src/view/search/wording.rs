//! A moment of the search in words.

use super::{Assigned, ShownClause};
use crate::cdcl::{Literal, Problem, State, Step, variable};
use crate::view::dot::counted;
use itertools::Itertools;

pub(super) struct Narrator<'a> {
    pub problem: &'a Problem,
    /// After the step that is told.
    pub state: &'a State,
}

pub(super) fn spell(literal: Literal) -> String {
    format!("{}x{}", if literal < 0 { "¬" } else { "" }, variable(literal))
}

impl Narrator<'_> {
    pub fn meaning(&self, variable: usize) -> String {
        self.problem.names.get(&variable).cloned().unwrap_or_default()
    }

    pub fn variable(&self, variable: usize) -> String {
        self.problem.names.get(&variable).map_or(format!("x{variable}"), |name| format!("x{variable} ({name})"))
    }

    pub fn clause_name(&self, clause: usize) -> String {
        match clause.checked_sub(self.problem.clauses.len()) {
            Some(learnt) => format!("L{}", learnt + 1),
            None => format!("C{}", clause + 1),
        }
    }

    fn shown(&self, name: String, literals: &[Literal]) -> ShownClause {
        let shown = |&it: &Literal| (spell(it), self.meaning(variable(it)), self.state.value(it));
        ShownClause { name, literals: literals.iter().map(shown).collect() }
    }

    pub fn clause(&self, clause: usize) -> ShownClause {
        self.shown(self.clause_name(clause), &self.state.clauses[clause])
    }

    pub fn assigned(&self, literal: Literal) -> Assigned {
        let assignment = self.state.assignment(variable(literal)).expect("it is in the trail");
        let reason = assignment.reason.map(|clause| self.clause_name(clause));
        Assigned { level: assignment.level, literal: spell(literal), meaning: self.meaning(variable(literal)), reason }
    }

    pub fn opening(&self) -> String {
        let (clauses, variables) = (self.problem.clauses.len(), self.problem.variables().len());
        format!("{} over {}. None has a value yet.", counted(clauses, "clause"), counted(variables, "variable"))
    }

    pub fn story(&self, step: &Step) -> String {
        let state = self.state;
        let is = |literal: Literal| format!("{} is {}", self.variable(variable(literal)), literal > 0);
        let written = |clause: &[Literal]| clause.iter().copied().map(spell).join(" ∨ ");
        match *step {
            Step::Decide { literal, is_chosen } => {
                let who = if is_chosen { "You decide" } else { "No clause forces anything, so the solver decides" };
                format!("{who} that {}. Level {} begins.", is(literal), state.level())
            }
            Step::Propagate { literal, clause } => {
                format!("{} has one literal left that can be true, so {}.", self.clause_name(clause), is(literal))
            }
            Step::Conflict { clause } => {
                let blame = state.analyse(clause).map_or("No decision is to blame.".into(), |analysis| {
                    let causes = analysis.learnt.iter().map(|&literal| spell(-literal)).join(" ∧ ");
                    format!("It follows from {causes}, so that must never hold again.")
                });
                format!("Conflict: every literal of {} is false. {blame}", self.clause_name(clause))
            }
            Step::Learn { ref clause, level } => format!(
                "The solver learns {}, {}, and jumps back to level {level}, the lowest at which that forces {}.",
                self.clause_name(state.clauses.len() - 1),
                written(clause),
                spell(clause[0])
            ),
            Step::Satisfied => "Satisfiable: every variable has a value, and no clause is false.".into(),
            Step::Refuted => "Unsatisfiable: the clauses contradict each other, whatever is decided.".into(),
        }
    }

    pub fn cited(&self, step: &Step) -> Vec<ShownClause> {
        match *step {
            Step::Propagate { clause, .. } => vec![self.clause(clause)],
            Step::Conflict { clause } => {
                let lesson = self.state.analyse(clause).map(|it| self.shown("To learn".into(), &it.learnt));
                [self.clause(clause)].into_iter().chain(lesson).collect()
            }
            Step::Learn { .. } => vec![self.clause(self.state.clauses.len() - 1)],
            _ => Vec::new(),
        }
    }
}
