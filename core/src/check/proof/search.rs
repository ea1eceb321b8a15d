//! Tries ever richer invariants and longer steps on one program, until one of them is a proof.

use super::choice::needed;
use super::diagnosis::Diagnosis;
use super::evidence;
use super::inference::Inference;
use super::step::{Goal, Step};
use super::templates::Richness::{self, *};
use super::timeline::{Event, Invariants, Timeline};
use crate::analysis::Program;
use crate::check::questions::Answer;
use crate::check::{CounterexampleToInduction, DroppedCandidate, LoopProof, Obligation, ProofStatus, locate};
use crate::host::{Host, Interrupt};
use crate::inputs::Inputs;
use crate::transform::induction::{Design, Invariant};
use itertools::Itertools;

/// Each with its k. A longer step is harder to read, so plainer means come first.
const RECIPES: [(u32, Option<Richness>); 9] = [
    (1, None),
    (1, Some(Plain)),
    (1, Some(Moved)),
    (2, Some(Plain)),
    (3, Some(Plain)),
    (1, Some(Cases)),
    (1, Some(Rates)),
    (1, Some(Products)),
    (2, Some(Cases)),
];
/// For each recipe, and then for those that needed more.
const WORK: [u64; 2] = [1_200, 8_000];
const MAKES_POINTERS: &str = "the program makes a pointer from a number, which a proof cannot follow";
/// No recipe is begun after this much.
const MOST_WORK: u64 = 20_000;

pub(super) struct Outcome {
    pub is_proved: bool,
    /// With the invariants that are shown.
    pub design: Design,
    /// The one that is the evidence, if there is any.
    pub step: Option<Step>,
    pub loops: Vec<LoopProof>,
    pub obstacle: Option<String>,
    pub counterexample: Option<CounterexampleToInduction>,
    /// The program that the counterexample runs, and its inputs.
    pub witness: Option<(Program, Inputs)>,
}

/// What the search has learned about each loop with k = 1.
#[derive(Default)]
struct Knowledge {
    invariants: Invariants,
    dropped: Vec<Vec<DroppedCandidate>>,
}

struct Search<'a> {
    goal: Goal<'a>,
    design: Design,
    known: Knowledge,
}

pub(super) fn search(goal: Goal, design: Design) -> Outcome {
    let mut search = Search { goal, design: Design { observes: true, k: 1, ..design }, known: Knowledge::default() };
    let plain = Step::new(goal, &mut Design { observes: false, ..search.design.clone() });
    match plain.map(|step| step.finds_objects_by_address()) {
        Ok(false) => {}
        Ok(true) => return search.give_up(MAKES_POINTERS),
        Err(interrupt) => return search.interrupted(interrupt),
    }
    // The bound limits the rounds that are supposed.
    let longest = goal.unwind.saturating_add(1);
    let mut recipes = match goal.options.no_inference {
        true => vec![RECIPES[0]],
        false => {
            RECIPES.into_iter().filter(|it| it.0 <= longest).chain((longest > 3).then_some((longest, None))).collect()
        }
    };
    // A diagnosis comes early, so that there is one if time runs out.
    let (mut failure, end) = (None, goal.host.work_done() + MOST_WORK);
    for work in WORK {
        let mut unfinished = Vec::new();
        for (place, &recipe) in recipes.iter().enumerate().take_while(|_| goal.host.work_done() < end) {
            match search.attempt(recipe, work) {
                Ok(Some(outcome)) => return outcome,
                Ok(None) => {}
                Err(Interrupt::Stopped(_)) if !goal.host.should_stop() => unfinished.push(recipe),
                Err(interrupt) => return failure.unwrap_or_else(|| search.interrupted(interrupt)),
            }
            if search.design.loops.is_empty() && unfinished.is_empty() {
                break;
            }
            if place == 2 && failure.is_none() {
                failure = Some(search.diagnose(work));
            }
        }
        recipes = unfinished;
    }
    failure.filter(|it| it.counterexample.is_some()).unwrap_or_else(|| search.diagnose(WORK[1]))
}

impl Search<'_> {
    fn attempt(&mut self, (k, richness): (u32, Option<Richness>), work: u64) -> Answer<Option<Outcome>> {
        let host = self.goal.host;
        let Some(mut found) = host.within(work, || self.invariants_for(k, richness))? else { return Ok(None) };
        for shorter in (4..k).filter(|_| richness.is_none()) {
            if let Ok(Some(plainer)) = host.within(work, || self.invariants_for(shorter, None)) {
                found = plainer;
                break;
            }
        }
        let (step, holds) = evidence::check(self.goal, &found)?;
        Ok(holds.then(|| Outcome {
            is_proved: true,
            step: Some(step),
            ..self.outcome(found, &|_, _| ProofStatus::Proved)
        }))
    }

    /// A design that seems to be a proof.
    fn invariants_for(&mut self, k: u32, richness: Option<Richness>) -> Answer<Option<Design>> {
        let (goal, known) = (self.goal, &mut self.known);
        self.design.k = k;
        let mut step = Step::new(goal, &mut self.design)?;
        let (mut timeline, design) = (Timeline::new(step.questions(goal))?, &self.design);
        known.invariants.resize(design.loops.len(), Vec::new());
        known.dropped.resize(design.loops.len(), Vec::new());
        let mut all = known.invariants.clone();
        if let Some(richness) = richness {
            let mut inference = Inference::new(&mut timeline, goal.program, design, richness);
            inference.run()?;
            if (k, richness) == (1, Plain) {
                known.dropped = inference
                    .candidates
                    .iter()
                    .zip(&design.loops)
                    .map(|(it, induced)| it.dropped(&induced.variables))
                    .collect();
            }
            all = inference.invariants;
            if k == 1 && matches!(richness, Plain | Moved) {
                known.invariants.clone_from(&all);
            }
        }
        let is_duty = |_, event: &Event| matches!(event, Event::Duty(..));
        Ok(needed(&mut timeline, &all, &is_duty)?.map(|invariants| with_invariants(design, invariants)))
    }

    fn interrupted(&self, interrupt: Interrupt) -> Outcome {
        self.give_up(&self.goal.host.explain(interrupt).fact())
    }

    fn give_up(&self, why: &str) -> Outcome {
        let obstacle = Some(format!("No proof was found: {why}."));
        Outcome { obstacle, ..self.outcome(Design { k: 1, ..self.design.clone() }, &|_, _| ProofStatus::Undecided) }
    }

    fn diagnose(&mut self, work: u64) -> Outcome {
        let (goal, mut diagnosis) = (self.goal, Diagnosis::default());
        self.design.k = 1;
        let mut step = match Step::new(goal, &mut self.design) {
            Ok(step) => step,
            Err(interrupt) => return self.interrupted(interrupt),
        };
        self.known.invariants.resize(self.design.loops.len(), Vec::new());
        _ = goal.host.within(work, || {
            diagnosis.make(&mut Timeline::new(step.questions(goal))?, goal, &self.design, &self.known.invariants)
        });
        let Diagnosis { failed, is_complete, invariants, cut, counterexample } = diagnosis;
        let status = |number, obligation| match () {
            () if failed.contains(&(Some(number), obligation)) => ProofStatus::Failed,
            () if is_complete && (!failed.is_empty() || obligation != Obligation::GivesChecks) => ProofStatus::Proved,
            () => ProofStatus::Undecided,
        };
        let mut outcome = self.outcome(with_invariants(&self.design, invariants.unwrap_or_default()), &status);
        let why = match counterexample {
            Some(_) => "the invariants and contracts are too weak, or there is a bug beyond the bound",
            None => "the solver gave up",
        };
        outcome.obstacle = Some(format!("No proof was found: {}.", cut.as_deref().unwrap_or(why)));
        if let Some((counterexample, number, inputs)) = counterexample {
            let in_loop = number.map(|number| outcome.loops[number].name.clone());
            outcome.counterexample = Some(CounterexampleToInduction { in_loop, ..counterexample });
            outcome.witness = inputs.map(|inputs| (step.program, inputs));
        }
        outcome
    }

    fn outcome(&self, design: Design, status: &dyn Fn(usize, Obligation) -> ProofStatus) -> Outcome {
        let program = self.goal.program;
        let loops = design.loops.iter().enumerate().map(|(number, induced)| {
            let (function, analysis) =
                (&program.module.functions[induced.function], program.analysis(induced.function));
            let [holds_on_entry, is_kept, gives_checks] = Obligation::ALL.map(|obligation| status(number, obligation));
            let mut mentioned =
                induced.invariants.iter().flat_map(Invariant::comparisons).flat_map(|it| it.variables());
            let inferred =
                induced.invariants.iter().sorted_by_key(|it| it.weight()).map(|it| it.spell(&induced.variables));
            LoopProof {
                name: format!(
                    "{}.{}",
                    function.name,
                    analysis.loop_numbers[induced.id.index()].unwrap_or(induced.id.0)
                ),
                location: locate(&program.module, analysis.loops.statement(&program.module, function, induced.id)),
                k: design.k,
                invariants: induced.stated.invariants.iter().cloned().chain(inferred).collect(),
                stated: induced.stated.invariants.len(),
                can_be_stated: mentioned.all(|it| induced.variables[it.0].is_in_scope),
                terminates: induced.stated.has_measure
                    && [holds_on_entry, is_kept, gives_checks] == [ProofStatus::Proved; 3],
                holds_on_entry,
                is_kept,
                gives_checks,
                dropped: self.known.dropped.get(number).cloned().unwrap_or_default(),
            }
        });
        Outcome {
            is_proved: false,
            loops: loops.collect(),
            design,
            step: None,
            obstacle: None,
            counterexample: None,
            witness: None,
        }
    }
}

fn with_invariants(design: &Design, invariants: Invariants) -> Design {
    let mut design = design.clone();
    design.loops.iter_mut().zip(invariants).for_each(|(induced, invariants)| induced.invariants = invariants);
    design
}
