//! The debugger's requests. Each names its run and its step in full, so a link that holds them shows the same thing.

use super::ir_text::tokens;
use super::listing::{Token, shortened};
use super::{Checked, Request, Session};
use crate::analysis::Program;
use crate::host::Host;
use crate::replay::Debugger;
pub use crate::replay::view::*;
use serde::{Deserialize, Serialize};

pub(super) fn each_request(visitor: &mut impl super::Visitor) {
    visitor.visit::<Trace>();
    visitor.visit::<PinTrace>();
    visitor.visit::<TraceInputs>();
    visitor.visit::<ChangeInput>();
    visitor.visit::<ChangeSchedule>();
    visitor.visit::<Timeline>();
    visitor.visit::<TraceStep>();
    visitor.visit::<TraceValues>();
}

const LONGEST_LINE: usize = 300;
const MOST_SAMPLES: usize = 60;

/// Which run. As a request, it is answered with an error if the inputs do not fit the program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Trace {
    /// Its place in the report.
    pub violation: usize,
    /// Instead of the solver's.
    pub inputs: Option<String>,
}

impl Trace {
    pub(super) fn open<'a>(
        &self,
        session: &'a mut Session,
        host: &dyn Host,
    ) -> Option<Result<(&'a mut Debugger, &'a Program), String>> {
        let Checked { run, options, debugger, .. } = session.checked_mut()?;
        let (program, inputs) = run.traced(self.violation)?;
        debugger.take_if(|(violation, _)| *violation != self.violation);
        let options = || if program.frames.is_some() { options.for_a_proof() } else { options.clone() };
        let (_, debugger) =
            debugger.get_or_insert_with(|| (self.violation, Debugger::new(program, inputs(), options(), host)));
        Some(debugger.select(program, self.inputs.as_deref(), host).map(|()| (debugger, program)))
    }
}

impl Request for Trace {
    type Answer = Result<Overview, String>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        Some(self.open(session, host)?.map(|(debugger, program)| debugger.overview(program)))
    }
}

/// The same run with its inputs written out, so that it no longer depends on what the solver finds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PinTrace(pub Trace);

impl Request for PinTrace {
    type Answer = Trace;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Trace> {
        let (debugger, program) = self.0.open(session, host)?.ok()?;
        // A counterexample to induction is more than its inputs, and is found again.
        Some(Trace { inputs: program.frames.is_none().then(|| debugger.link(program)), ..self.0 })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceInputs {
    pub trace: Trace,
    pub first: usize,
    pub count: usize,
}

impl Request for TraceInputs {
    type Answer = Vec<InputRow>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Vec<InputRow>> {
        let (debugger, program) = self.trace.open(session, host)?.ok()?;
        Some(debugger.inputs(program, self.first, self.count))
    }
}

/// Answered with the run that differs in one input, or with what is wrong with the value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeInput {
    pub trace: Trace,
    pub index: u32,
    pub value: String,
}

impl Request for ChangeInput {
    type Answer = Result<Trace, String>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        let (debugger, program) = self.trace.open(session, host)?.ok()?;
        let link = debugger.link_with(program, self.index as usize, &self.value);
        Some(link.map(|link| Trace { inputs: Some(link), ..self.trace }))
    }
}

/// Answered with the run that makes this move before the step, and then lets each thread run for as long as it can.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangeSchedule {
    pub trace: Trace,
    pub step: u32,
    pub made: Move,
}

impl Request for ChangeSchedule {
    type Answer = Trace;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Trace> {
        let (debugger, program) = self.trace.open(session, host)?.ok()?;
        Some(Trace { inputs: Some(debugger.link_with_move(program, self.step as usize, self.made)?), ..self.trace })
    }
}

/// The lines that a run goes through, each with its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline(pub Trace);

impl Request for Timeline {
    type Answer = Vec<(crate::check::TraceStep, String)>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Self::Answer> {
        let (debugger, program) = self.0.open(session, host)?.ok()?;
        let (steps, checked) = (crate::check::trace(program, debugger), session.checked()?);
        let text = |line| checked.source_line(line).map_or_else(|| checked.ir.get(line).into(), |it| it.1);
        Some(
            steps
                .into_iter()
                .map(|step| (shortened(text(step.location.ir_line).trim(), LONGEST_LINE), step))
                .map(|it| (it.1, it.0))
                .collect(),
        )
    }
}

/// A step, as the way to it. Keys can be pressed faster than the worker answers, so there may be several motions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Route {
    pub from: u32,
    pub motions: Vec<Motion>,
    pub stride: Stride,
}

impl Default for Route {
    fn default() -> Self {
        Self { from: 0, motions: vec![Motion::End], stride: Stride::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceStep {
    pub trace: Trace,
    pub route: Route,
    /// The places in long arrays that the user has opened.
    pub opened: Vec<Spot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// The one that was asked for.
    pub route: Route,
    pub snapshot: Snapshot,
    pub instruction: Vec<Token>,
    /// The line of C.
    pub source: Option<String>,
}

impl Request for TraceStep {
    type Answer = Stop;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Stop> {
        let (debugger, program) = self.trace.open(session, host)?.ok()?;
        let Route { from, ref motions, stride } = self.route;
        let (last, earlier) = motions.split_last().map_or((Motion::To(from), &[][..]), |(&last, rest)| (last, rest));
        let from = earlier.iter().fold(from as usize, |from, &motion| debugger.go(program, from, motion, stride));
        let snapshot = debugger.snapshot(program, from, last, stride, &self.opened)?;
        let checked = session.checked()?;
        let source = snapshot.source.filter(|_| checked.has_source());
        Some(Stop {
            instruction: tokens(&shortened(checked.ir.get(snapshot.ir_line).trim(), LONGEST_LINE), true),
            source: source.map(|at| shortened(checked.line_at(at).trim(), LONGEST_LINE)),
            route: self.route,
            snapshot,
        })
    }
}

/// The values that some lines of the IR take in the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceValues {
    pub trace: Trace,
    /// Sorted.
    pub ir_lines: Vec<u32>,
}

impl Request for TraceValues {
    type Answer = Vec<Sample>;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Vec<Sample>> {
        let (debugger, program) = self.trace.open(session, host)?.ok()?;
        Some(debugger.samples(program, &self.ir_lines, MOST_SAMPLES))
    }
}
