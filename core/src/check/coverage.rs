//! `--cover`: a small set of inputs that reaches every goal that can be reached. Only the replay says that one is.

use super::attempt::Setting;
use super::questions::{Answer, Questions};
use super::subject::blank_report;
use super::{Coverage, Error, GoalResult, GoalStatus, TestCase, locate, wording};
use crate::analysis::{Fact, Goal, Program, Test, goals};
use crate::encode::{Observation, World, encode};
use crate::ilr::{Op, TermId};
use crate::inputs::Inputs;
use crate::memory::MemoryTheory;
use crate::options::{Criterion, Options};
use crate::replay::{Observed, Outcome, observe};
use itertools::Itertools;
use std::collections::BTreeSet;

struct Found {
    inputs: Inputs,
    observed: Observed,
    /// By their places among all.
    goals: BTreeSet<usize>,
}

#[derive(Default)]
struct Search {
    found: Vec<Found>,
    /// Those for which no run has been found or ruled out.
    open: BTreeSet<usize>,
    /// Those that the solver reaches and the replay does not.
    doubtful: BTreeSet<usize>,
}

/// With the inputs of each test.
pub(super) fn cover(
    Setting { options, host, .. }: Setting,
    program: &Program,
    criterion: Criterion,
    unwind: u32,
) -> Result<(Coverage, Vec<Inputs>), Error> {
    let options = &Options { all: false, keep_going: false, property: Vec::new(), ..options.clone() };
    let (goals, world) = (goals(program, criterion), World { mishaps: true, ..World::default() });
    let rules = crate::rules::rule_set(MemoryTheory::lowerings(), options, host).map_err(Error::Options)?;
    let mut encoding = encode((program, &mut Default::default()), options, unwind, world, rules, false, host);
    let mut report = blank_report(program, options, unwind);
    let mut search = Search { open: (0..goals.len()).collect(), ..Search::default() };
    let obstacle = Questions::new(program, options, &mut encoding, &mut report, host).search(&goals, &mut search);
    let obstacle = obstacle.unwrap_or_else(|interrupt| Some(host.explain(interrupt).to_string()));

    let chosen = fewest(search.found);
    let result = |(index, goal): (usize, &Goal)| {
        let test = chosen.iter().position(|it| it.goals.contains(&index));
        let status = match test {
            Some(_) => GoalStatus::Covered,
            None if obstacle.is_some() || search.doubtful.contains(&index) => GoalStatus::Undecided,
            None => GoalStatus::Unreached,
        };
        let (location, debug) = (locate(&program.module, goal.instruction), &program.module.debug);
        let place = program.module.instructions[goal.instruction].location;
        let file = place.and_then(|it| debug.file_of(&debug.locations[it]).own);
        GoalResult { file, description: goal.description.clone(), location, status, test: test.map(|it| it + 1) }
    };
    let test = |Found { observed, .. }: &Found| TestCase {
        inputs: observed.described.iter().map(|(name, value)| wording::input(name, value.as_deref())).collect(),
        failure: match &observed.outcome {
            Outcome::Failed(it) => {
                Some(format!("{} at {}", it.kind.title(), locate(&program.module, it.instruction).in_words()))
            }
            _ => None,
        },
    };
    let (goals, tests) = (Vec::from_iter(goals.iter().enumerate().map(result)), chosen.iter().map(test).collect());
    let reason = obstacle.filter(|_| goals.iter().any(|it| it.status == GoalStatus::Undecided));
    Ok((Coverage { criterion, goals, tests, reason }, chosen.into_iter().map(|it| it.inputs).collect()))
}

/// Drops, from the last, each test that adds nothing to the others. So one that fails goes before one that passes.
fn fewest(mut found: Vec<Found>) -> Vec<Found> {
    for index in (0..found.len()).rev() {
        let is_shared = |goal| found.iter().filter(|it| it.goals.contains(goal)).count() > 1;
        if found[index].goals.iter().all(is_shared) {
            found.remove(index);
        }
    }
    found
}

fn is_met(goal: &Goal, observed: &Observed) -> bool {
    let holds = |fact: &Fact, scope| {
        observed.values.get(&fact.instruction).and_then(|it| it.get(scope)).is_some_and(|&it| fact.test.holds(it))
    };
    goal.ways.iter().any(|facts| {
        let mut scopes = observed.values.get(&facts[0].instruction).into_iter().flat_map(|it| it.keys());
        scopes.any(|scope| facts.iter().all(|fact| holds(fact, scope)))
    })
}

impl Questions<'_> {
    /// Says why the goals that stay open may be reachable all the same.
    fn search(&mut self, goals: &[Goal], search: &mut Search) -> Answer<Option<String>> {
        self.encoding.interrupt.clone().map_or(Ok(()), Err)?;
        // By how many checks have been passed, that none of them fails.
        let mut unharmed = vec![TermId::TRUE];
        for check in self.encoding.obligations.checks.clone() {
            let passes = self.terms().make(Op::Not, &[check.failure]);
            unharmed.push(self.terms().make(Op::And, &[unharmed[unharmed.len() - 1], passes]));
        }
        let conditions = self.conditions(goals, &unharmed)?;

        // The best test runs to its end with nothing going wrong.
        let ends = self.any(self.encoding.obligations.ends.clone())?;
        let passes = self.terms().make(Op::And, &[ends, unharmed[unharmed.len() - 1]]);
        let mishap = self.any(self.encoding.sensitivity.mishap_variables.clone())?;
        let calm = self.terms().make(Op::Not, &[mishap]);
        for wish in [[passes, calm], [passes, TermId::TRUE], [TermId::TRUE; 2]].into_iter().dedup() {
            let wish = self.terms().make(Op::And, &wish);
            while self.find_test(goals, &conditions, wish, search)? {}
        }

        let unsupported =
            Vec::from_iter(self.encoding.obligations.cuts.iter().filter(|it| !it.reason.is_bound()).cloned());
        let cut = self.reachable(&unsupported)?.map(|cut| wording::cut(self.program, &cut).to_string());
        let found = &self.encoding.sensitivity;
        let is_narrow =
            self.encoding.rewriter.theory.objects.looks_at_addresses() || found.makes_nans && found.sees_float_signs;
        Ok(cut.or(is_narrow
            .then(|| "the program looks at addresses or at the sign of a NaN, of which one choice was tried".into())))
    }

    /// By goal, that a run meets it before any check fails.
    fn conditions(&mut self, goals: &[Goal], unharmed: &[TermId]) -> Answer<Vec<TermId>> {
        let observations =
            self.encoding.obligations.observations.iter().copied().into_group_map_by(|it| it.instruction);
        let at = |fact: &Fact| observations.get(&fact.instruction).into_iter().flatten();
        let mut conditions = Vec::new();
        for goal in goals {
            let mut ways = Vec::new();
            for (facts, scope) in goal.ways.iter().flat_map(|facts| at(&facts[0]).map(move |it| (facts, it.scope))) {
                let mut all = TermId::TRUE;
                for fact in facts {
                    let seen = at(fact).filter(|it| it.scope == scope);
                    let copies = Vec::from_iter(seen.map(|it| self.holds(&fact.test, it, unharmed[it.checks_before])));
                    let any = self.any(copies)?;
                    all = self.terms().make(Op::And, &[all, any]);
                }
                ways.push(all);
            }
            conditions.push(self.any(ways)?);
        }
        Ok(conditions)
    }

    fn holds(&mut self, test: &Test, observation: &Observation, unharmed: TermId) -> TermId {
        let terms = self.terms();
        let reached = terms.make(Op::And, &[unharmed, observation.guard]);
        let (op, numbers) = match test {
            Test::Is(number) => (Op::Eq, std::slice::from_ref(number)),
            Test::IsNoneOf(numbers) => (Op::Ne, &numbers[..]),
        };
        numbers.iter().cartesian_product(observation.value).fold(reached, |all, (&number, value)| {
            let number = terms.number(terms.width(value), number);
            let passes = terms.make(op, &[value, number]);
            terms.make(Op::And, &[all, passes])
        })
    }

    /// False if no run of the wished kind meets an open goal.
    fn find_test(&mut self, goals: &[Goal], conditions: &[TermId], wish: TermId, search: &mut Search) -> Answer<bool> {
        let open = Vec::from_iter(search.open.iter().map(|&goal| conditions[goal]));
        let any = self.any(open.iter().copied())?;
        let wanted = self.terms().make(Op::And, &[wish, any]);
        let wanted = self.normal(wanted)?;
        let question = self.in_address_space(wanted)?;
        let Some(model) = self.satisfy(&question)? else { return Ok(false) };
        let model = self.with_smaller_inputs(model, question);
        let values = self.inputs_in(&model)?;
        let mut inputs = Inputs { scopes: self.encoding.scopes.clone(), values, ..Inputs::default() };
        let observed = observe(self.program, &mut inputs, self.options, self.host);
        let met = BTreeSet::from_iter((0..goals.len()).filter(|&goal| is_met(&goals[goal], &observed)));
        let claimed = self.truth_in(&model, &open)?;
        search.doubtful.extend(search.open.iter().zip(claimed).filter(|it| it.1).map(|it| *it.0));
        search.open.retain(|goal| !met.contains(goal) && !search.doubtful.contains(goal));
        search.found.push(Found { inputs, observed, goals: met });
        Ok(search.open.len() < open.len())
    }
}
