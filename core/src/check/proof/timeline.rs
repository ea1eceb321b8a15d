//! A step that observes its loops, as a list of events. Any invariants can be tried on it without encoding it again.

use super::algebras::{State, Symbolic};
use super::lemmas::Lemmas;
use super::simulation::Simulation;
use crate::check::questions::{Answer, Questions};
use crate::encode::Mark;
use crate::ilr::{Op, TermId};
use crate::solve::Model;
use crate::transform::induction::Invariant;
use itertools::Itertools;

/// By loop.
pub(super) type Invariants = Vec<Vec<Invariant>>;

/// Where a loop's invariants are checked or supposed. The terms are in normal form.
#[derive(Clone)]
pub(super) struct Point {
    pub number: usize,
    pub step: u32,
    pub is_supposed: bool,
    pub guard: TermId,
    pub values: Vec<TermId>,
    pub mark: Mark,
}

/// What must not be true, by its place among the encoding's checks or cuts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Duty {
    Check(usize),
    Cut(usize),
}

pub(super) enum Event {
    Point(Point),
    Duty(Duty, TermId),
}

pub(super) struct Timeline<'a> {
    pub questions: Questions<'a>,
    /// Along any one path, in the order in which they happen.
    pub events: Vec<Event>,
    pub simulation: Simulation,
    /// What binds every question.
    background: Vec<TermId>,
    lemmas: Lemmas,
}

impl<'a> Timeline<'a> {
    pub fn new(mut questions: Questions<'a>) -> Answer<Self> {
        let (mut events, mut done) = (Vec::new(), Mark::default());
        let obligations = &questions.encoding.obligations;
        let end = Mark { checks: obligations.checks.len(), cuts: obligations.cuts.len() };
        let sightings =
            questions.encoding.trail.sightings.iter().filter(|it| it.values.is_some()).cloned().collect_vec();
        for sighting in sightings.into_iter().map(Some).chain([None]) {
            let mark = sighting.as_ref().map_or(end, |it| it.mark);
            for duty in (done.checks..mark.checks).map(Duty::Check).chain((done.cuts..mark.cuts).map(Duty::Cut)) {
                let term = questions.normal(match duty {
                    Duty::Check(place) => questions.encoding.obligations.checks[place].failure,
                    Duty::Cut(place) => questions.encoding.obligations.cuts[place].guard,
                })?;
                events.extend((term != TermId::FALSE).then_some(Event::Duty(duty, term)));
            }
            done = mark;
            let Some(sighting) = sighting else { break };
            let values = sighting.values.into_iter().flatten().map(|value| questions.normal(value)).try_collect()?;
            let (number, guard) = (sighting.number as usize, questions.normal(sighting.guard)?);
            events.push(Event::Point(Point {
                number,
                step: sighting.step,
                is_supposed: sighting.is_supposed,
                guard,
                values,
                mark,
            }));
        }
        let background = questions.in_layout(TermId::TRUE)?;
        let roots = events.iter().flat_map(|event| match event {
            Event::Point(point) => [&point.values[..], &[point.guard]].concat(),
            Event::Duty(_, term) => vec![*term],
        });
        let simulation = Simulation::new(&questions.encoding.rewriter.terms, roots.chain(background.iter().copied()));
        Ok(Self { questions, events, simulation, background, lemmas: Lemmas::default() })
    }

    pub fn points(&self) -> impl Iterator<Item = (usize, &Point)> + Clone {
        self.events
            .iter()
            .enumerate()
            .filter_map(|(place, it)| if let Event::Point(point) = it { Some((place, point)) } else { None })
    }

    /// The condition that a run comes to the point, and one of the invariants is false there.
    fn breach(&mut self, point: &Point, invariants: &[Invariant]) -> Answer<TermId> {
        let mut algebra = Symbolic { terms: self.questions.terms(), values: &point.values };
        let holding = invariants.iter().map(|it| it.value(&mut algebra)).collect_vec();
        let broken = holding.into_iter().map(|it| self.questions.terms().make(Op::Not, &[it])).collect_vec();
        let any = self.questions.any(broken)?;
        Ok(self.join(Op::And, point.guard, any))
    }

    fn join(&mut self, op: Op, left: TermId, right: TermId) -> TermId {
        let (neutral, decisive) =
            if op == Op::And { (TermId::TRUE, TermId::FALSE) } else { (TermId::FALSE, TermId::TRUE) };
        match () {
            () if left == decisive || right == neutral => left,
            () if right == decisive || left == neutral => right,
            () => self.questions.terms().make(op, &[left, right]),
        }
    }

    /// The conditions under which one of the events that count goes wrong, and no other does before it.
    pub fn question(&mut self, invariants: &Invariants, counts: &dyn Fn(usize, &Event) -> bool) -> Answer<Vec<TermId>> {
        let (events, mut wrong) = (std::mem::take(&mut self.events), Ok(TermId::FALSE));
        for (place, event) in events.iter().enumerate().rev() {
            let is_goal = counts(place, event) && !matches!(event, Event::Point(Point { is_supposed: true, .. }));
            wrong = wrong.and_then(|later| {
                let here = match event {
                    _ if !is_goal && later == TermId::FALSE => return Ok(later),
                    // What is checked before follows from what is supposed.
                    Event::Point(point) if !is_goal && !point.is_supposed => return Ok(later),
                    Event::Point(point) => self.breach(point, &invariants[point.number])?,
                    Event::Duty(_, term) => *term,
                };
                let passes = self.questions.terms().make(Op::Not, &[here]);
                Ok(if is_goal { self.join(Op::Or, here, later) } else { self.join(Op::And, passes, later) })
            });
        }
        self.events = events;
        Ok([&[wrong?], &self.background[1..]].concat())
    }

    /// Leaves the simulation in the model.
    pub fn satisfy(&mut self, question: &[TermId]) -> Answer<Option<Model>> {
        let lemmas = self.lemmas.about(self.questions.terms(), question);
        let model = self.questions.satisfy(&[question, &lemmas].concat())?;
        model.iter().for_each(|model| self.load(model));
        Ok(model)
    }

    pub fn load(&mut self, model: &Model) {
        self.simulation.load(model);
        self.simulation.run(&self.questions.encoding.rewriter.terms);
    }

    pub fn state(&self, point: &Point) -> Vec<u64> {
        point.values.iter().map(|&value| self.simulation.get(value)).collect()
    }

    /// In the simulation, the first event that goes wrong.
    pub fn first_fault(&self, invariants: &Invariants) -> Option<usize> {
        self.events.iter().position(|event| match event {
            Event::Duty(_, term) => self.simulation.holds(*term),
            Event::Point(point) => {
                self.simulation.holds(point.guard)
                    && !invariants[point.number].iter().all(|it| State(&self.state(point)).satisfies(it))
            }
        })
    }

    pub fn is_possible(&self) -> bool {
        self.background.iter().all(|&condition| self.simulation.holds(condition))
    }
}
