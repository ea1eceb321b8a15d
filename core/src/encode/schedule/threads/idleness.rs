//! Waiting needs no bound: a run in which a thread comes back to a place with nothing changed has a shorter one that does
//! the same, so it is not followed.
//!
//! The place is the head of a loop, or a wait on a condition variable. A round of a loop around such a wait cannot be left
//! out, since it lets go of the mutex, but the way from a wake with no signal to the next wait can.

use super::Interleaver;
use super::state::{Anchor, Runner, State};
use crate::encode::builder::Builder;
use crate::encode::company::{Touch, TouchKind};
use crate::encode::path::{Flow, Path};
use crate::encode::plan::phis;
use crate::encode::position::Position;
use crate::encode::value::{Scalar, Value};
use crate::ilr::{Op, TermId};
use crate::inputs::Site;
use crate::ir::{BlockId, Operation};
use crate::library::{Builtin, Section, ThreadCall};
use crate::memory::ObjectKind;

fn differ(build: &mut Builder, one: &[Scalar], other: &[Scalar]) -> TermId {
    one.iter().zip(other).fold(TermId::FALSE, |any, (a, b)| {
        let is_same = match build.width(a.term) {
            _ if a.poison != b.poison => TermId::FALSE,
            _ if a.term == b.term => TermId::TRUE,
            0 => {
                let offsets = [a, b].map(|pointer| build.offset_of(pointer.term));
                let parts = [build.op(Op::SameObject, &[a.term, b.term]), build.op(Op::Eq, &offsets)];
                build.and(parts[0], parts[1])
            }
            _ => build.op(Op::Eq, &[a.term, b.term]),
        };
        let differs = build.not(is_same);
        either(build, any, differs)
    })
}

/// A constant, if it is one.
fn either(build: &mut Builder, left: TermId, right: TermId) -> TermId {
    let any = build.or(left, right);
    build.decided(any).map_or(any, |it| if it { TermId::TRUE } else { TermId::FALSE })
}

impl<'a> Interleaver<'_, 'a> {
    fn anchor(&self, runner: &Runner, values: Vec<Option<Value>>, changed: TermId) -> Anchor {
        let (locks, turns) = (runner.thread.locks.len(), self.unrolling.turns.len());
        Anchor { values, changed, locks, is_overtaken: !self.watches_overtaking, turns }
    }

    /// One thread is about to move, and may find held what the others have locked within a round.
    pub(super) fn note_overtaking(&mut self, state: &mut State<'a>, mover: usize) {
        for number in (0..state.threads.len()).filter(|&it| self.watches_overtaking && it != mover).collect::<Vec<_>>()
        {
            let (mut thread, mut is_news) = ((*state.threads[number]).clone(), false);
            let held = thread.locks.len();
            for anchor in thread.anchors().filter(|it| it.locks < held && it.changed != TermId::TRUE) {
                is_news |= !std::mem::replace(&mut anchor.is_overtaken, true);
            }
            if is_news {
                state.threads[number] = self.seal(thread);
            }
        }
    }

    /// The runner has come to a block. The loops of the library all count.
    pub(super) fn anchor_round(&mut self, runner: &mut Runner<'a>, block: BlockId) {
        let here = runner.here();
        let rounds = runner.thread.frame().rounds.len();
        for place in (0..rounds).filter(|_| !here.function().library) {
            let round = &runner.thread.frame().rounds[place];
            if round.head.is_none() {
                let (head, slots) = (here.analysis().loops.loops[round.id].head, &runner.state.path.slots);
                // A round that is entered elsewhere has no start to come back to, but it has as many values.
                let count = here.plan.registers.len() + phis(self.task.module, here.function(), head).count();
                let (values, changed) =
                    if head == block { (slots.clone(), TermId::FALSE) } else { (vec![None; count], TermId::TRUE) };
                runner.thread.frame_mut().rounds[place].head = Some(self.anchor(runner, values, changed));
            }
        }
    }

    /// The runner is about to go on from a wait on a condition variable.
    pub(super) fn anchor_wake(&mut self, runner: &mut Runner<'a>, is_signalled: TermId) {
        for anchor in runner.thread.anchors() {
            anchor.changed = either(&mut self.formula.build, anchor.changed, is_signalled);
        }
        let values = self.values_of(runner);
        let wake = (runner.thread.operation().1, self.anchor(runner, values, is_signalled));
        if let Some(round) = runner.thread.frames.iter_mut().flat_map(|frame| &mut frame.rounds).last() {
            round.wake = (is_signalled != TermId::TRUE).then_some(wake);
        }
    }

    fn values_of(&mut self, runner: &mut Runner<'a>) -> Vec<Option<Value>> {
        self.park(runner, runner.here().at);
        runner.thread.values().cloned().collect()
    }

    pub(super) fn leave_if_asleep_again(&mut self, runner: &mut Runner<'a>) -> Flow {
        let here = runner.here();
        let call = self.task.program.thread_call(&here.instruction().operation);
        if !matches!(call, Some(ThreadCall::Begin(Section::Sleep | Section::Nap))) {
            return Ok(());
        }
        let (lineage, site) = (runner.thread.operation().1, runner.thread.operation_site());
        let round = runner.thread.frames.iter_mut().flat_map(|frame| &mut frame.rounds).last();
        let Some((_, anchor)) = round.and_then(|round| round.wake.take()).filter(|it| it.0 == lineage) else {
            return Ok(());
        };
        let values = self.values_of(runner);
        self.leave_if_idle(runner, (here, site), &anchor, &values)
    }

    /// The runner is back at an anchor, in the operation that begins at `site`.
    pub(super) fn leave_if_idle(
        &mut self,
        runner: &mut Runner<'a>,
        (here, site): (Position<'a>, Site),
        anchor: &Anchor,
        values: &[Option<Value>],
    ) -> Flow {
        let mut changed = if anchor.locks == runner.thread.locks.len() { anchor.changed } else { TermId::TRUE };
        for pair in anchor.values.iter().zip(values) {
            let differs = match pair {
                _ if changed == TermId::TRUE => return Ok(()),
                (Some(before), Some(now)) => differ(&mut self.formula.build, before, now),
                (None, None) => TermId::FALSE,
                _ => TermId::TRUE,
            };
            changed = either(&mut self.formula.build, changed, differs);
        }
        let (has_company, endings) = (runner.has_company(), self.formula.company().endings);
        let mut run = self.formula.at(here, &mut runner.state.path);
        let (is_idle, mut may_be_idle) = (run.build.not(changed), false);
        let rest = run.branch_off(is_idle, |idle| may_be_idle = idle.end_program::<()>().is_err());
        self.formula.company().endings = endings;
        // What this turn did before the anchor must be there for the others to see.
        if may_be_idle && has_company {
            let is_within_turn = anchor.turns == self.unrolling.turns.len();
            self.note_last_chance(self.expansion.first_site.filter(|_| !is_within_turn).unwrap_or(site));
        }
        rest
    }

    /// What the next instruction allocates may outlast a round.
    pub(super) fn note_allocation(&self, runner: &mut Runner<'a>) {
        let allocates = match &runner.here().instruction().operation {
            Operation::Alloca { .. } => !runner.thread.frame().rounds.is_empty(),
            operation => self.task.program.builtin_called(operation) == Some(&Builtin::Allocate),
        };
        if allocates {
            runner.thread.note_change();
        }
    }

    /// Takes note of a write, given the path before it.
    pub(super) fn note_write(&mut self, runner: &mut Runner<'a>, touch: &Touch, before: &Path) {
        let section = runner.thread.step.and_then(|step| step.section);
        let is_undone =
            matches!(section, Some(Section::Lock | Section::Release | Section::Doze | Section::Sleep | Section::Nap));
        if touch.kind == TouchKind::Reads || is_undone || runner.thread.anchors().all(|it| it.changed == TermId::TRUE) {
            return;
        }
        let (here, targets) = (runner.here(), self.formula.build.targets(touch.pointer));
        let local = targets
            .only()
            .and_then(|id| self.formula.build.objects().get(id))
            .filter(|it| it.kind == ObjectKind::Local);
        let made_in = local.and_then(|it| if let Site::At(scope, _) = it.site { Some(scope) } else { None });
        let differs = touch.stored.as_ref().map_or(TermId::TRUE, |stored| {
            let old = self.semantics.peek(&mut self.formula.at(here, &mut before.clone()), touch.pointer, stored.ty);
            differ(&mut self.formula.build, &old, &stored.value)
        });
        for round in runner.thread.frames.iter_mut().flat_map(|frame| &mut frame.rounds) {
            // A local of the round is gone by its end. One that is still there at a wait is among the values.
            if made_in.is_none_or(|scope| !self.sharing.scopes.lies_within(scope, round.scope)) {
                for anchor in round.head.iter_mut().chain(round.wake.iter_mut().map(|it| &mut it.1)) {
                    anchor.changed = either(&mut self.formula.build, anchor.changed, differs);
                }
            }
        }
    }
}
