//! One equation at fixed widths, and its decision.

use super::{EFFORT, Finding};
use crate::host::{Host, Progress, Stage};
use crate::ilr::{Notation, Op, TermId, Terms, Word, apply_small, evaluate, print};
use crate::rewrite::Coded;
use crate::rewrite::language::{Rule, Widths};
use crate::solve::Solver;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::fmt;

const MAX_GATES: u64 = 1 << 20;
/// Three bytes. SAT cannot show in useful time that products of bytes associate, but trying all values can.
const MAX_TRIED_BITS: u32 = 24;
/// What the solver gets before all values are tried instead. With no more effort than this, they are not tried.
pub(super) const EFFORT_BEFORE_TRYING: u64 = 2000;

/// Values for which the sides of a rule differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    pub variables: Vec<Assignment>,
    pub left: Assignment,
    pub right: Assignment,
    /// The widths and the values of the variables, if each fits 64 bits.
    #[serde(skip)]
    pub(crate) case: Option<(Widths, Vec<u64>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assignment {
    pub term: String,
    pub width: u32,
    /// `true` or `false` at width 1. With the top bit set both readings are given, as in `255 (-1)`.
    pub value: String,
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { variables, left, right, .. } = self;
        let mut values = variables.iter().map(|Assignment { term, width, value }| format!("{term}:{width} = {value}"));
        if !variables.is_empty() {
            write!(f, "with {}, ", values.join(", "))?;
        }
        write!(f, "the left side {} is {} but the right side {} is {}", left.term, left.value, right.term, right.value)
    }
}

pub(super) struct Claim {
    terms: Terms,
    widths: Widths,
    variables: Vec<TermId>,
    sides: [TermId; 2],
    /// True where the conditions hold and the sides differ.
    failure: TermId,
}

type Values = Vec<(TermId, Word)>;

impl Claim {
    /// A `#` constant is any value here, and a condition that matching must know is merely true.
    pub fn of_rule(rule: &Rule, widths: Widths) -> Self {
        Self::under_conditions(rule, widths, |terms, sides| terms.make(Op::Ne, sides))
    }

    /// Fails for any values that meet the conditions.
    pub fn that_it_never_applies(rule: &Rule, widths: Widths) -> Self {
        Self::under_conditions(rule, widths, |_, _| TermId::TRUE)
    }

    fn under_conditions(rule: &Rule, widths: Widths, fails: fn(&mut Terms, &[TermId]) -> TermId) -> Self {
        let mut terms = Terms::default();
        let bindings = rule.fresh_bindings(&mut terms, widths);
        let sides = [&rule.left, &rule.right].map(|side| bindings.build_as_written(&mut terms, side));
        let mut failure = fails(&mut terms, &sides);
        for condition in &rule.conditions {
            let condition = bindings.build_as_written(&mut terms, condition);
            failure = terms.make(Op::And, &[failure, condition]);
        }
        Self { terms, widths, variables: bindings.terms[..rule.variables.len()].to_vec(), sides, failure }
    }

    /// `None` if the rule leaves the example alone at these widths.
    pub fn of_example(coded: &Coded, example: &Rule, widths: Widths) -> Option<Self> {
        let mut claim = Self::of_rule(example, widths);
        claim.sides[1] = coded.apply_alone(&mut claim.terms, claim.sides[0])?;
        claim.failure = claim.terms.make(Op::Ne, &claim.sides);
        Some(claim)
    }

    pub fn decide(&self, effort: u64, host: &dyn Host) -> Finding {
        let few_values = effort > EFFORT_BEFORE_TRYING && self.has_few_values();
        let effort = if few_values { EFFORT_BEFORE_TRYING } else { effort };
        let budget = Budget { host, effort, spent: Cell::new(false) };
        let values = match Solver::default().satisfy(&self.terms, &[self.failure], &budget) {
            Ok(model) => model.map(|model| model.variables),
            Err(_) => match few_values.then(|| self.try_all_values(host)).flatten() {
                Some(values) => values,
                None => return Finding::Unfinished,
            },
        };
        values.map_or(Finding::Holds, |values| Finding::Fails(self.counterexample(&values).into()))
    }

    fn has_few_values(&self) -> bool {
        let width = |term| self.terms.width(term);
        self.variables.iter().copied().map(width).sum::<u32>() <= MAX_TRIED_BITS
            && (0..self.terms.count()).all(|term| width(TermId::new(term)) <= 64)
    }

    /// The first values that make the claim fail, if any; the outer `None` if the host stopped the search.
    pub fn try_all_values(&self, host: &dyn Host) -> Option<Option<Values>> {
        let terms = &self.terms;
        let all = (0..terms.count()).map(TermId::new);
        let mut values: Vec<u64> = all.map(|term| terms.small_value(term).unwrap_or(0)).collect();
        let operations: Vec<_> = (terms.cone([self.failure]).into_iter())
            .filter_map(|term| Some((term, terms[term], terms.width(*terms[term].operands().last()?))))
            .collect();
        let bits: u32 = self.variables.iter().map(|&variable| terms.width(variable)).sum();
        for count in 0..1u64 << bits {
            if count % (1 << 16) == 0 && host.should_stop() {
                return None;
            }
            let mut rest = count;
            for &variable in &self.variables {
                values[variable.index()] = rest % (1 << terms.width(variable));
                rest >>= terms.width(variable);
            }
            for (term, node, width) in &operations {
                let operands = [0, 1, 2].map(|at| node.operands().get(at).map_or(0, |operand| values[operand.index()]));
                values[term.index()] = apply_small(node, *width, operands);
            }
            if values[self.failure.index()] == 1 {
                let value = |&term: &TermId| (term, Word::from_u64(terms.width(term), values[term.index()]));
                return Some(Some(self.variables.iter().map(value).collect()));
            }
        }
        Some(None)
    }

    fn counterexample(&self, values: &Values) -> Counterexample {
        let terms = &self.terms;
        let leaf = |leaf| match values.iter().find(|(variable, _)| *variable == leaf) {
            Some((_, value)) => value.clone(),
            None => Word::from_u64(terms.width(leaf), 0),
        };
        assert!(!evaluate(terms, self.failure, leaf).is_zero(), "the solver and the evaluator disagree");
        let assignment = |term: TermId| {
            let word = evaluate(terms, term, leaf);
            let value = match (word.width(), word.is_negative()) {
                (1, holds) => holds.to_string(),
                (_, true) => format!("{} ({})", word.unsigned(), word.signed()),
                (_, false) => word.unsigned().to_string(),
            };
            Assignment { term: print(terms, term, Notation::Ilr, |_, _| None).text, width: word.width(), value }
        };
        let [left, right] = self.sides.map(assignment);
        let numbers: Option<Vec<u64>> = self.variables.iter().map(|&variable| leaf(variable).to_u64()).collect();
        let case = numbers.map(|numbers| (self.widths, numbers));
        Counterexample { variables: self.variables.iter().copied().map(assignment).collect(), left, right, case }
    }
}

/// Whether the conditions can all be true; `None` if the solver gives up.
pub(crate) fn can_hold(terms: &Terms, conditions: &[TermId], host: &dyn Host) -> Option<bool> {
    let budget = Budget { host, effort: EFFORT, spent: Cell::new(false) };
    Solver::default().satisfy(terms, conditions, &budget).ok().map(|model| model.is_some())
}

/// Stops the solver once it has built or learned too much.
struct Budget<'h> {
    host: &'h dyn Host,
    effort: u64,
    spent: Cell<bool>,
}

impl Host for Budget<'_> {
    fn now_ms(&self) -> f64 {
        self.host.now_ms()
    }

    fn should_stop(&self) -> bool {
        self.spent.get() || self.host.should_stop()
    }

    fn progress(&self, Progress { stage, done }: Progress) {
        if done > if stage == Stage::Solve { self.effort } else { MAX_GATES } {
            self.spent.set(true);
        }
    }
}
