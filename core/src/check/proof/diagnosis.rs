//! Which obligations of a step fail, and a counterexample to induction for the first.

use super::algebras::State;
use super::choice::needed;
use super::step::Goal;
use super::timeline::{Duty, Event, Invariants, Timeline};
use crate::check::questions::{Answer, Questions};
use crate::check::{CounterexampleToInduction, Location, Obligation, locate, wording};
use crate::encode::{Change, Fresh, Leap, Mark};
use crate::ilr::TermId;
use crate::inputs::{Content, Inputs, Leaps, Patch, Site};
use crate::options::CheckKind;
use crate::replay::{Outcome, replay};
use crate::solve::Model;
use crate::transform::induction::{Design, Steps};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Past so many places that fail, the rest is left undecided.
const MOST_FAULTS: usize = 6;
const MOST_VALUES: usize = 8;

#[derive(Default)]
pub(super) struct Diagnosis {
    /// Each with the number of its loop.
    pub failed: Vec<(Option<usize>, Obligation)>,
    /// Whether all other obligations are proved.
    pub is_complete: bool,
    /// Those that the obligations which are proved need.
    pub invariants: Option<Invariants>,
    /// What the first cut that can be reached says.
    pub cut: Option<String>,
    /// With the number of its loop in the place of a name, and its inputs if they replay.
    pub counterexample: Option<(CounterexampleToInduction, Option<usize>, Option<Inputs>)>,
}

struct Fault {
    number: Option<usize>,
    obligation: Obligation,
    /// Its place in the trail.
    leap: Option<usize>,
}

impl Diagnosis {
    /// What has been found stands if time runs out.
    pub fn make(
        &mut self,
        timeline: &mut Timeline,
        goal: Goal,
        design: &Design,
        invariants: &Invariants,
    ) -> Answer<()> {
        let mut excused = Vec::new();
        for _ in 0..MOST_FAULTS {
            let counts = |place, event: &Event| matches!(event, Event::Duty(..)) && !excused.contains(&place);
            let question = timeline.question(invariants, &counts)?;
            let Some(model) = timeline.satisfy(&question)? else {
                self.is_complete = true;
                self.invariants = needed(timeline, invariants, &counts)?;
                break;
            };
            let model = timeline.questions.with_smaller_inputs(model, question);
            timeline.load(&model);
            let Some(&Event::Duty(duty, _)) = timeline.first_fault(invariants).map(|place| &timeline.events[place])
            else {
                break;
            };
            let (fault, questions) = (Fault::of(timeline, design, duty), &timeline.questions);
            let place_of = |duty| match duty {
                Duty::Check(place) => {
                    (questions.encoding.obligations.checks[place].instruction, head_before(questions, duty))
                }
                Duty::Cut(place) => (questions.encoding.obligations.cuts[place].instruction, None),
            };
            excused.extend(
                timeline
                    .events
                    .iter()
                    .positions(|it| matches!(*it, Event::Duty(other, _) if place_of(other) == place_of(duty))),
            );
            self.failed.push((fault.number, fault.obligation));
            match duty {
                Duty::Cut(place) => {
                    let reason = wording::cut(questions.program, &questions.encoding.obligations.cuts[place]);
                    self.cut.get_or_insert(reason.in_a_proof());
                }
                Duty::Check(_)
                    if self.counterexample.as_ref().is_some_and(|it| it.0.obligation <= fault.obligation) => {}
                Duty::Check(place) => {
                    self.counterexample = Some(fault.counterexample(timeline, goal, design, place, &model))
                }
            }
        }
        Ok(())
    }
}

fn is_before(mark: Mark, duty: Duty) -> bool {
    match duty {
        Duty::Check(place) => mark.checks <= place,
        Duty::Cut(place) => mark.cuts <= place,
    }
}

/// For the check of an invariant or a frame, its loop and step.
fn head_before(questions: &Questions, duty: Duty) -> Option<(usize, u32)> {
    let is_invariant = !matches!(duty, Duty::Check(place) if questions.encoding.obligations.checks[place].kind != CheckKind::Invariant);
    let latest = questions.encoding.trail.sightings.iter().rfind(|it| is_before(it.mark, duty))?;
    (is_invariant && latest.values.is_none()).then_some((latest.number as usize, latest.step))
}

impl Fault {
    fn of(timeline: &Timeline, design: &Design, duty: Duty) -> Self {
        let (trail, head) = (&timeline.questions.encoding.trail, head_before(&timeline.questions, duty));
        let obligation = match head {
            Some((_, step)) if step < Steps::of(design.k).leap => Obligation::HoldsOnEntry,
            Some(_) => Obligation::IsKept,
            None => Obligation::GivesChecks,
        };
        let is_taken = |leap: &Leap| {
            let next = timeline.points().map(|it| it.1).find(|it| {
                it.mark.checks >= leap.mark.checks && it.step == design.k && it.number == leap.number as usize
            });
            next.is_some_and(|it| timeline.simulation.holds(it.guard))
        };
        let is_own =
            |leap: &Leap| obligation != Obligation::IsKept || head.is_some_and(|it| it.0 == leap.number as usize);
        let leap = trail.leaps.iter().rposition(|it| is_before(it.mark, duty) && is_own(it) && is_taken(it));
        let number = head.map(|it| it.0).or(leap.map(|it| trail.leaps[it].number as usize));
        Self { number, obligation, leap }
    }

    fn counterexample(
        &self,
        timeline: &Timeline,
        goal: Goal,
        design: &Design,
        check: usize,
        model: &Model,
    ) -> (CounterexampleToInduction, Option<usize>, Option<Inputs>) {
        let trail = &timeline.questions.encoding.trail;
        let (leap, steps) = (self.leap.map(|it| &trail.leaps[it]), Steps::of(design.k));
        let state = |step| {
            let (number, mark) = leap.map(|it| (it.number as usize, it.mark))?;
            let mut points =
                timeline.points().map(|it| it.1).filter(|it| it.number == number && it.mark.checks >= mark.checks);
            let point =
                points.find(|it| it.step == step && (step == steps.last || timeline.simulation.holds(it.guard)))?;
            let (variables, values) = (&design.loops[number].variables, timeline.state(point));
            let changes = |&index: &usize| point.values[index] != point.values[variables.len() + index];
            let (changing, others): (Vec<usize>, Vec<usize>) = (0..variables.len()).partition(changes);
            let others = others.into_iter().filter(|&index| variables[index].is_integer() && step == steps.leap);
            Some(
                changing
                    .into_iter()
                    .chain(others)
                    .take(MOST_VALUES)
                    .map(|it| State(&values).spell(variables, (it, false)))
                    .collect(),
            )
        };
        let next = state(steps.last).filter(|_| self.obligation == Obligation::IsKept);
        let (state, next) = (state(steps.leap).unwrap_or_default(), next.unwrap_or_default());
        let (number, shown) = (leap.map(|it| it.number as usize), leap.map(|it| it.site));

        let questions = &timeline.questions;
        let (program, check) = (questions.program, questions.encoding.obligations.checks[check]);
        let values = questions.encoding.inputs.values(model, program.module.types.big_endian());
        let leaps = Leaps { patches: patches(questions, model), shown };
        let mut inputs = Inputs { scopes: questions.encoding.scopes.clone(), values, leaps, ..Inputs::default() };
        let detail = match replay(program, &mut inputs, goal.options, goal.host).outcome {
            Outcome::Failed(failure) if failure.instruction == check.instruction => Some(failure.detail),
            _ => None,
        };
        let location: Location = locate(&program.module, check.instruction);
        let heading = format!("{} in `{}` at {}", check.kind.title(), location.function, location.in_words());
        let failure = detail.as_ref().map_or(format!("{heading}."), |detail| format!("{heading}: {detail}."));
        let (obligation, replayed) = (self.obligation, detail.is_some());
        let counterexample =
            CounterexampleToInduction { in_loop: None, obligation, state, next, failure, location, replayed };
        (counterexample, number, replayed.then_some(inputs))
    }
}

/// What each leap makes of the state, in the model.
fn patches(questions: &Questions, model: &Model) -> FxHashMap<Site, Vec<Patch>> {
    let values: FxHashMap<_, _> = model.variables.iter().map(|(variable, word)| (*variable, word.unsigned())).collect();
    let (terms, objects) = (&questions.encoding.rewriter.terms, &questions.encoding.rewriter.theory.objects);
    let bits = |term: TermId| {
        terms
            .small_value(term)
            .map_or_else(|| values.get(&term).map_or_else(Default::default, |&it| it.clone()), Into::into)
    };
    let small = |term| u64::try_from(bits(term)).unwrap_or(0);
    let content = |fresh: &Fresh| match fresh {
        Fresh::Bits(variable) => Some(Content::Bits(bits(*variable))),
        Fresh::Pointer(choices) => {
            let &(_, object, offset) = choices.iter().find(|it| small(it.0) == 1)?;
            Some(Content::Pointer(objects.get(object).map(|it| it.site), small(offset)))
        }
    };
    let patch = |change: &Change| match *change {
        Change::Local(alloca, ref value) => Some(Patch::Local(alloca, content(value)?)),
        Change::Cell { object, offset, size, ref value } => {
            Some(Patch::Cell { object: objects[object].site, offset, size, content: content(value)? })
        }
        Change::Bytes { object, ref span, contents } => {
            let bytes = model.bytes.iter().filter(|it| it.0 == contents && it.1 < span.end - span.start);
            Some(Patch::Bytes {
                object: objects[object].site,
                span: span.clone(),
                bytes: bytes.map(|it| (span.start + it.1, it.2)).collect(),
            })
        }
        Change::Freed { object, condition } => (small(condition) == 1).then(|| Patch::Free(objects[object].site)),
    };
    questions
        .encoding
        .trail
        .leaps
        .iter()
        .map(|leap| (leap.site, leap.changes.iter().filter_map(patch).collect()))
        .collect()
}
