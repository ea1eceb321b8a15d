//! What the models of threads and locks are made of.

use super::Interleaver;
use super::calls::new_frame;
use super::state::{Frame, Runner, Thread};
use super::turn::Next;
use crate::encode::obligations::CutReason;
use crate::encode::path::{Flow, Path};
use crate::encode::position::Position;
use crate::encode::value::Value;
use crate::ilr::TermId;
use crate::inputs::ScopeStep;
use crate::ir::{AtomicAction, InstructionId, MemoryOrdering, Operation};
use crate::library::{Section, ThreadCall};
use crate::options::CheckKind;

const WAIT_IN_A_STEP: &str = "a wait for another thread inside an atomic section, or while the program exits";

impl<'a> Interleaver<'_, 'a> {
    pub(super) fn thread_call(&mut self, mut runner: Runner<'a>, call: ThreadCall) -> Flow<Next<'a>> {
        let mut result = None;
        match call {
            ThreadCall::Handle => result = Some(self.number(runner.state.current + 1)),
            ThreadCall::Count => result = Some(self.number(runner.state.threads.len())),
            ThreadCall::Fork => self.fork(&mut runner)?,
            ThreadCall::Finish => return self.finish(runner),
            ThreadCall::Begin(section) => result = self.begin(&mut runner, section)?.map(Value::from),
            ThreadCall::End => runner.thread.close_step(),
            ThreadCall::Hold => {
                let (lock, is_shared) = (self.argument(&mut runner, 0)?, self.argument(&mut runner, 1)?);
                runner.thread.locks.push((lock, is_shared != TermId::FALSE));
            }
            ThreadCall::Drop => {
                let lock = self.argument(&mut runner, 0)?;
                runner.thread.drop_lock(lock);
            }
        }
        Ok(Next::Onward(self.complete(runner, result)))
    }

    fn number(&mut self, number: usize) -> Value {
        self.formula.build.number(32, number as u64).into()
    }

    /// In normal form.
    fn argument(&mut self, runner: &mut Runner<'a>, index: usize) -> Flow<TermId> {
        let term = self.semantics.argument(&mut self.formula.at(runner.here(), &mut runner.state.path), index)?;
        Ok(self.formula.build.normal(term))
    }

    /// For a wait that may end by itself, gives whether it has.
    fn begin(&mut self, runner: &mut Runner<'a>, section: Section) -> Flow<Option<TermId>> {
        let mut is_unsignalled = None;
        if runner.thread.step.is_some() && section.waits() {
            let can_go_on = self.can_go_on(runner);
            let must_wait = self.formula.build.not(can_go_on);
            self.at(runner).unsupported_if(must_wait, WAIT_IN_A_STEP)?;
        }
        match section {
            Section::Sleep | Section::Nap => {
                let mut run = self.formula.at(runner.here(), &mut runner.state.path);
                let is_over = self.semantics.is_wait_over(&mut run)?;
                let is_over = run.decide(is_over).map_or(is_over, |it| run.build.number(1, it.into()));
                is_unsignalled = Some(run.build.not(is_over));
                self.anchor_wake(runner, is_over);
            }
            Section::Join => {
                let handle = self.argument(runner, 2)?;
                let joined = self.formula.build.known(handle).and_then(|it| runner.state.threads.get(it as usize - 1));
                if let Some(joined) = joined.filter(|it| it.has_finished()) {
                    runner.thread.clock.note_join(joined.name, &joined.clock);
                }
            }
            // Someone can tell that the lock was held.
            Section::Release if !self.sharing.rivals(runner.thread.operation()).is_empty() => {
                runner.thread.anchors().filter(|it| it.is_overtaken).for_each(|it| it.changed = TermId::TRUE)
            }
            _ => {}
        }
        runner.thread.open_step(Some(section));
        Ok(is_unsignalled)
    }

    fn fork(&mut self, runner: &mut Runner<'a>) -> Flow {
        let here = runner.here();
        if runner.state.threads.len() > u8::MAX.into() {
            return self.at(runner).unsupported("more than 256 threads");
        }
        let (scope, next) =
            (self.sharing.scopes.child(here.scope, ScopeStep::Call(here.at)), InstructionId(here.at.0 + 1));
        let own_globals = self.semantics.make_own_globals(&mut self.formula.at(here, &mut runner.state.path));
        let [in_child, in_parent] = [1, 0].map(|result| Some(self.number(result)));
        self.semantics.define(&mut self.formula.at(here, &mut runner.state.path), in_child);
        self.park(runner, next);
        self.semantics.define(&mut self.formula.at(here, &mut runner.state.path), in_parent);

        let parent = &mut runner.thread;
        parent.note_change();
        parent.clock.note_start(parent.name);
        let mut start: Position = here.entering(here.function, scope);
        start.at = next;
        let Frame { live, slots, parked, .. } = parent.frame().clone();
        let context = self.context(Some(parent.frame()), here.function, scope, false);
        let mut frame = Frame { live, slots, parked: parked.forked(here.function), ..new_frame(start, context) };
        frame.follow_loops(&mut self.sharing.scopes, here.instruction().block);
        let callers =
            parent.frames.iter().map(|it| it.here.function).filter(|&it| !self.task.module.functions[it].library);
        let ancestry = parent.ancestry.iter().copied().chain(callers).collect();
        let thread = Thread { clock: parent.clock.clone(), own_globals, ancestry, ..Thread::starting(frame) };
        let mut child = Runner { state: runner.state.clone(), thread };
        self.record_block(&mut child, None);
        runner.state.threads.push(self.seal(child.thread));
        Ok(())
    }

    pub(super) fn finish(&mut self, mut runner: Runner<'a>) -> Flow<Next<'a>> {
        let (here, before) = (runner.here(), self.show_own_stores(&mut runner));
        let mut run = self.formula.at(here, &mut runner.state.path);
        if !runner.thread.buffer.is_empty() {
            return run.unsupported("a thread that returns from the function in which it was forked, under `tso`");
        }
        self.semantics.end_locals(&mut run);
        runner.thread.frames.iter().rev().skip(1).for_each(|caller| caller.parked.end_locals(&mut run));
        self.semantics.end_own_globals(&mut run, &runner.thread.own_globals);
        self.account_for_touches(&mut runner, before, false)?;
        if !runner.has_company() {
            return self.semantics.exit(&mut self.formula.at(here, &mut runner.state.path));
        }
        let thread = &mut runner.thread;
        (thread.frames, thread.locks, thread.step, thread.site) = (Vec::new(), Vec::new(), None, here.site());
        thread.has_stumbled = false;
        let state = self.put_back(runner);
        self.expansion.successors.push(state);
        Ok(Next::Gone)
    }

    /// A weak exchange has just chosen whether to fail for no reason. Each way is a path of its own, so that on one the
    /// exchange is as plain as a strong one, and on the other a loop around it plainly only waits.
    pub(super) fn part_at_stumble(&mut self, mut runner: Runner<'a>) -> Next<'a> {
        let chosen = self.semantics.park(runner.here().instruction().result.as_slice()).values.pop().flatten();
        let (stumbles, mut stumbling) = (chosen.expect("it has just been defined")[0].term, None);
        let rest = self.at(&mut runner).branch_off(stumbles, |taken| stumbling = Some(taken.path.clone()));
        for (path, has_stumbled) in [(stumbling, true), (rest.ok().map(|()| runner.state.path.clone()), false)] {
            let (Some(path), mut parted) = (path, runner.clone()) else { continue };
            (parted.state.path, parted.thread.has_stumbled) = (path, has_stumbled);
            let known = self.formula.build.number(1, has_stumbled.into());
            let parted = self.complete(parted, Some(known.into()));
            self.put_aside(parted);
        }
        Next::Gone
    }

    /// A bug that follows is a bug, since a weaker order only allows more. But nothing that follows supports `safe`.
    pub(super) fn doubt_weak_order(&mut self, runner: &mut Runner<'a>) {
        use MemoryOrdering::{AcqRel, Acquire, Release, SeqCst};
        let instruction = runner.here().instruction();
        let Some(atomic) = instruction.atomic.filter(|_| runner.has_company()) else { return };
        let on_failure =
            if let AtomicAction::Exchange { on_failure, .. } = atomic.action { on_failure } else { SeqCst };
        let synchronises = match (&instruction.operation, atomic.ordering) {
            (Operation::Nothing, _) => return,
            (_, SeqCst | AcqRel) | (Operation::Load { .. }, Acquire) | (Operation::Store { .. }, Release) => {
                matches!(on_failure, SeqCst | Acquire)
            }
            _ => false,
        };
        let is_weak = atomic.ordering != SeqCst || on_failure != SeqCst || atomic.narrow_scope;
        let doubt = match self.task.options.memory_model {
            None if is_weak => "an atomic with an order weaker than `seq_cst`; choose a memory model by name",
            Some(_) if (!synchronises || atomic.narrow_scope) && self.task.is_on(CheckKind::DataRace) => {
                "an atomic that does not both acquire what it reads and release what it writes, under `data-race`"
            }
            _ => return,
        };
        self.doubt(runner.here(), &runner.state.path, TermId::TRUE, doubt);
    }

    /// Cuts the part of the path where the condition holds, which goes on all the same.
    pub(super) fn doubt(&mut self, here: Position<'a>, path: &Path, condition: TermId, construct: &str) {
        let (mut path, endings) = (path.clone(), self.formula.company().endings);
        let mut run = self.formula.at(here, &mut path);
        if run.restrict(condition).is_ok() {
            run.cut(CutReason::Unsupported(construct.into()));
        }
        self.formula.company().endings = endings;
    }
}

impl Thread<'_> {
    /// The model of a weak exchange makes that choice by its one `freeze`.
    pub fn may_stumble(&self) -> bool {
        let [.., caller, model] = &self.frames[..] else { return false };
        matches!(model.here.instruction().operation, Operation::Freeze { .. })
            && caller
                .here
                .instruction()
                .atomic
                .is_some_and(|it| matches!(it.action, AtomicAction::Exchange { weak: true, .. }))
    }

    /// If it goes by another term, any of the thread's locks may be the one.
    fn drop_lock(&mut self, lock: TermId) {
        let Some(place) = self.locks.iter().rposition(|held| held.0 == lock) else {
            self.locks.clear();
            return self.note_change();
        };
        self.locks.remove(place);
        self.anchors().filter(|anchor| place < anchor.locks).for_each(|anchor| anchor.changed = TermId::TRUE);
    }
}
