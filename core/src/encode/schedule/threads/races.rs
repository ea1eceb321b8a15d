//! Data races. If a run has one, another has a state in which one thread makes the first access while a second stands at
//! the other (Boehm and Adve), so no clocks are needed.

use super::Interleaver;
use super::state::{Runner, State, Thread};
use crate::encode::builder::Builder;
use crate::encode::company::{Touch, TouchKind};
use crate::encode::path::Flow;
use crate::ilr::{Op, TermId};
use crate::inputs::Site;
use crate::ir::{Instruction, Operation};
use crate::library::Builtin;
use crate::memory::{ObjectId, Objects};
use crate::options::CheckKind;

/// In bytes. A machine makes a longer access in pieces, and another thread could come between them.
const LONGEST_WHOLE_ACCESS: u64 = 8;
const TORN: &str = "a copy or fill of several words while another thread accesses them, which is a data race";

/// Whether they have a byte in common.
pub(super) fn overlap(build: &mut Builder, one: (TermId, TermId), other: (TermId, TermId)) -> TermId {
    let (ours, theirs) = (build.targets(one.0), build.targets(other.0));
    if !ours.objects().any(|id| id.is_real() && theirs.contains(id)) {
        return TermId::FALSE;
    }
    let mut all = build.op(Op::SameObject, &[one.0, other.0]);
    let mut any = TermId::FALSE;
    for ((start, length), (later, _)) in [(one, other), (other, one)] {
        let offsets = [later, start].map(|pointer| build.offset_of(pointer));
        let distance = build.op(Op::Sub, &offsets);
        let (starts_within, touches) = (build.op(Op::Ult, &[distance, length]), build.against(Op::Ne, length, 0));
        (any, all) = (build.or(any, starts_within), build.and(all, touches));
    }
    build.and(all, any)
}

impl<'a> Interleaver<'_, 'a> {
    fn is_ranged(&self, thread: &Thread) -> bool {
        let builtin =
            thread.frames.last().and_then(|it| self.task.program.builtin_called(&it.here.instruction().operation));
        matches!(builtin, Some(Builtin::Copy { .. } | Builtin::Set))
    }

    /// Runs each thread's next instruction on the side, if it accesses memory and a race matters.
    pub(super) fn note_pending_accesses(&mut self, state: &State<'a>) {
        if !self.task.is_on(CheckKind::DataRace) && !state.threads.iter().any(|thread| self.is_ranged(thread)) {
            return;
        }
        for (number, thread) in state.threads.iter().enumerate() {
            let instruction = thread.frames.last().map(|frame| frame.here.instruction());
            let accesses =
                |it: &&_| matches!(it, Instruction { operation: Operation::Load { .. } | Operation::Store { .. }, .. });
            if instruction.filter(accesses).is_some() || self.is_ranged(thread) {
                let mut runner = self.take_out(state.clone(), number);
                let mut run = self.formula.at(runner.here(), &mut runner.state.path);
                _ = run.aside(|run| self.semantics.execute(run, |_, _| {}));
            }
            let (touches, is_atomic) =
                (self.formula.company().touches.drain(..), instruction.is_some_and(|it| it.atomic.is_some()));
            self.expansion.pending.push(touches.map(|touch| (touch, is_atomic)).collect());
        }
    }

    /// Between the runner's access and those that the others stand at.
    pub(super) fn check_for_race(&mut self, runner: &mut Runner<'a>, touch: &Touch) -> Flow {
        let (here, module) = (runner.here(), self.task.module);
        let Some(length) = touch.length.filter(|_| !self.expansion.pending.is_empty()) else { return Ok(()) };
        let is_atomic = here.instruction().atomic.is_some() || runner.thread.step.is_some();
        let is_programs = |objects: &Objects, id: ObjectId| {
            objects.get(id).is_some_and(|it| !matches!(it.site, Site::Global(global) if module.globals[global].library))
        };
        let (build, mut races, mut tears) = (&mut self.formula.build, TermId::FALSE, TermId::FALSE);
        let others = self.expansion.pending.iter().enumerate().filter(|it| it.0 != runner.state.current);
        for (other, other_is_atomic) in others.flat_map(|it| it.1) {
            let writes = [touch.kind, other.kind].contains(&TouchKind::Writes);
            let Some(other_length) = other.length.filter(|_| writes && !(is_atomic && *other_is_atomic)) else {
                continue;
            };
            let meet = overlap(build, (touch.pointer, length), (other.pointer, other_length));
            let counts = if meet == TermId::FALSE { meet } else { build.points_to_any(touch.pointer, is_programs) };
            let race = build.and(meet, counts);
            races = build.or(races, race);
            if !other_is_atomic && build.bounds(other_length).1 > LONGEST_WHOLE_ACCESS
                || !is_atomic && build.bounds(length).1 > LONGEST_WHOLE_ACCESS
            {
                tears = build.or(tears, race);
            }
        }
        if !self.task.is_on(CheckKind::DataRace) && tears != TermId::FALSE {
            self.doubt(here, &runner.state.path, tears, TORN);
        }
        if races == TermId::FALSE { Ok(()) } else { self.at(runner).check(CheckKind::DataRace, races) }
    }
}
