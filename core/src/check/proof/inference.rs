//! Finds the largest set of candidates that is inductive (Flanagan and Leino's Houdini).
//!
//! The candidates begin as strong as can be. Runs of the loop refute most of them, and the solver the rest. None of this
//! is trusted: `evidence` checks the result afresh.

use super::algebras::State;
use super::candidates::Candidates;
use super::templates::{Richness, Templates};
use super::timeline::{Event, Invariants, Point, Timeline};
use crate::analysis::Program;
use crate::check::questions::Answer;
use crate::host::{Stage, poll};
use crate::ilr::{Op, TermId};
use crate::solve::Model;
use crate::transform::induction::{Design, Expression, Hints, Induced, Steps};
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// From each model.
const RUNS: usize = 6;
const ROUNDS_IN_A_RUN: usize = 12;
const TERMS_SIMULATED_BETWEEN_POLLS: usize = 200_000;

pub(super) struct Inference<'t, 'a> {
    timeline: &'t mut Timeline<'a>,
    steps: Steps,
    pub candidates: Vec<Candidates>,
    /// Those of `candidates`.
    pub invariants: Invariants,
    random: fastrand::Rng,
    simulated: usize,
}

impl<'t, 'a> Inference<'t, 'a> {
    pub fn new(timeline: &'t mut Timeline<'a>, program: &Program, design: &Design, richness: Richness) -> Self {
        let guess = |(number, induced): (usize, &Induced)| {
            let hints = Hints::of(program, induced.function, induced.id, &induced.variables);
            Candidates::new(&templates(timeline, number, induced, &hints), richness)
        };
        let candidates = design.loops.iter().enumerate().map(guess).collect_vec();
        let invariants = candidates.iter().map(Candidates::all).collect();
        Self {
            timeline,
            steps: Steps::of(design.k),
            candidates,
            invariants,
            random: fastrand::Rng::with_seed(0),
            simulated: 0,
        }
    }

    pub fn run(&mut self) -> Answer<()> {
        let checked = self.timeline.points().filter(|it| !it.1.is_supposed).map(|it| it.0).collect_vec();
        let mut refuted = FxHashSet::default();
        self.explore(&Model::default())?;
        let mut is_stable = false;
        while !std::mem::replace(&mut is_stable, true) {
            for &goal in &checked {
                loop {
                    let question = self.timeline.question(&self.invariants, &|place, _| place == goal)?;
                    let model = if refuted.contains(&question) { None } else { self.timeline.satisfy(&question)? };
                    let Some(model) = model else {
                        refuted.insert(question);
                        break;
                    };
                    is_stable = false;
                    self.admit(goal);
                    self.explore(&model)?;
                }
            }
        }
        Ok(())
    }

    /// The state that the simulation has at a point.
    fn admit(&mut self, place: usize) {
        let Event::Point(point) = &self.timeline.events[place] else { unreachable!("it is a point") };
        self.candidates[point.number].admit(State(&self.timeline.state(point)), point.step == 0);
        self.invariants[point.number] = self.candidates[point.number].all();
    }

    /// Runs each loop on from the model's state, and from its entry with other inputs.
    fn explore(&mut self, model: &Model) -> Answer<()> {
        for run in 0..RUNS {
            self.timeline.load(model);
            let variables = self.timeline.simulation.variables.clone();
            for variable in variables.into_iter().filter(|_| run > 0) {
                if self.random.usize(..RUNS) < run {
                    self.scramble(variable);
                }
            }
            self.simulate()?;
            let leaps = self.timeline.points().filter(|it| it.1.step == self.steps.leap).map(|it| it.0).collect_vec();
            for leap in leaps {
                self.follow(leap, run > 0)?;
            }
        }
        Ok(())
    }

    fn scramble(&mut self, variable: TermId) {
        let value = if self.random.u8(..4) == 0 { self.random.i64(-2..2) } else { self.random.i64(0..12) };
        self.timeline.simulation.set(&self.timeline.questions.encoding.rewriter.terms, variable, value as u64);
    }

    /// Admits each state that the run comes to before anything else goes wrong, and says how far it gets.
    fn simulate(&mut self) -> Answer<usize> {
        self.timeline.simulation.run(&self.timeline.questions.encoding.rewriter.terms);
        self.simulated += self.timeline.simulation.size() + 20 * self.invariants.iter().map(Vec::len).sum::<usize>();
        if self.simulated > TERMS_SIMULATED_BETWEEN_POLLS {
            self.simulated = 0;
            poll(self.timeline.questions.host, Stage::Solve, 0)?;
        }
        let mut admitted = None;
        while self.timeline.is_possible() {
            match self.timeline.first_fault(&self.invariants) {
                Some(place)
                    if admitted != Some(place)
                        && matches!(self.timeline.events[place], Event::Point(Point { is_supposed: false, .. })) =>
                {
                    self.admit(*admitted.insert(place));
                }
                fault => return Ok(fault.unwrap_or(usize::MAX)),
            }
        }
        Ok(0)
    }

    /// Makes the state after a round the state before the next, again and again.
    fn follow(&mut self, leap: usize, from_entry: bool) -> Answer<()> {
        let Event::Point(start) = &self.timeline.events[leap] else { unreachable!("it is a point") };
        let own = || self.timeline.points().filter(|it| it.1.number == start.number);
        let Some((end, last)) = own().find(|it| it.0 > leap && it.1.step == self.steps.last) else { return Ok(()) };
        let (start, last) = (start.clone(), last.clone());
        let terms = &self.timeline.questions.encoding.rewriter.terms;
        let carried = start.values[..start.values.len() / 2]
            .iter()
            .copied()
            .enumerate()
            .filter(|it| terms[it.1].op == Op::Variable)
            .collect_vec();
        let newest = carried.iter().map(|it| it.1).max().unwrap_or(start.guard);
        let inputs = self.timeline.simulation.variables.iter().copied().filter(|&it| it > newest).collect_vec();

        let entry = self.timeline.state(&start)[start.values.len() / 2..].into();
        let mut state: Vec<u64> = if from_entry { entry } else { self.timeline.state(&start) };
        for round in 0..ROUNDS_IN_A_RUN {
            for &(index, variable) in &carried {
                self.timeline.simulation.set(&self.timeline.questions.encoding.rewriter.terms, variable, state[index]);
            }
            for &input in &inputs {
                if round > 0 && self.random.u8(..4) == 0 {
                    self.scramble(input);
                }
            }
            if self.simulate()? > end && self.timeline.simulation.holds(last.guard) {
                state = self.timeline.state(&last);
            }
        }
        Ok(())
    }
}

fn templates<'a>(timeline: &Timeline, number: usize, induced: &'a Induced, hints: &'a Hints) -> Templates<'a> {
    let (terms, count) = (&timeline.questions.encoding.rewriter.terms, induced.variables.len());
    let points = timeline.points().map(|it| it.1).filter(|it| it.number == number).collect_vec();
    let variable = |index: usize, on_entry| Expression::Variable { index, on_entry, ty: induced.variables[index].ty };
    let (unchanging, changing): (Vec<usize>, Vec<usize>) =
        (0..count).partition(|&index| points.iter().all(|it| it.values[index] == it.values[count + index]));
    let constant = |index: usize| {
        points.iter().map(|it| terms.small_value(it.values[count + index])).all_equal_value().ok().flatten()
    };
    let start = |index: usize| {
        let ty = induced.variables[index].ty;
        let is_same = |&&other: &&usize| {
            induced.variables[other].ty == ty && points.iter().all(|it| it.values[other] == it.values[count + index])
        };
        let named = unchanging.iter().find(is_same).map(|&other| variable(other, false));
        constant(index)
            .map(|bits| Expression::Number(ty.wrap(bits.into()), ty))
            .or(named)
            .unwrap_or(variable(index, true))
    };
    Templates {
        variables: &induced.variables,
        hints,
        changing: changing.iter().map(|&index| (variable(index, false), start(index))).collect(),
        unchanging: unchanging.iter().map(|&index| variable(index, false)).collect(),
    }
}
