//! Calls and returns within a thread, and the first call of each.

use super::Interleaver;
use super::state::{Frame, Runner, State, Thread};
use super::turn::Next;
use crate::encode::path::{Ended, Flow, Path};
use crate::encode::position::Position;
use crate::encode::schedule::bounds::{Nesting, levels_of};
use crate::encode::schedule::{DEEPEST_STACK, record_context};
use crate::encode::semantics::{Invocation, ParkedFrame, accept_arguments};
use crate::encode::value::Value;
use crate::host::Interrupt;
use crate::inputs::{ScopeId, ScopeStep};
use crate::ir::{FunctionId, InstructionId, Operation};
use crate::library::{Builtin, Section};
use crate::limit::Limit;

impl<'a> Thread<'a> {
    /// It holds nothing.
    pub fn starting(frame: Frame<'a>) -> Self {
        let (locks, clock, own_globals, ancestry, buffer, key) = Default::default();
        let (name, site, frames) = (frame.scope, frame.here.site(), vec![frame]);
        Self {
            name,
            frames,
            site,
            step: None,
            locks,
            clock,
            own_globals,
            ancestry,
            buffer,
            has_stumbled: false,
            key,
            print: 0,
        }
    }
}

impl<'a> Interleaver<'_, 'a> {
    pub(super) fn first_state(&mut self, mut path: Path) -> State<'a> {
        let context = self.context(None, self.start.function, self.start.scope, false);
        let thread = Thread::starting(new_frame(self.start, context));
        path.slots = vec![None; self.start.plan.registers.len()];
        let state =
            State { path, threads: vec![thread.clone().into()], current: 0, spent: 0, constants: Default::default() };
        let mut runner = Runner { state, thread };
        self.record_block(&mut runner, None);
        self.put_back(runner)
    }

    /// Its number in the record.
    pub(super) fn context(
        &mut self,
        caller: Option<&Frame>,
        function: FunctionId,
        scope: ScopeId,
        is_cut: bool,
    ) -> usize {
        *self.contexts.entry((scope, function)).or_insert_with(|| {
            if !is_cut && !self.task.module.functions[function].library {
                self.unrolling.context_count += 1;
                self.unrolling.called.insert(function);
            }
            record_context(&mut self.formula.build, caller.map(|it| (it.context, it.here.at)), function, scope, is_cut)
        })
    }

    pub(super) fn invoke(&mut self, mut runner: Runner<'a>, invocation: Invocation) -> Next<'a> {
        let (Invocation { arguments, slots, mut callees }, here) = (invocation, runner.here());
        runner.state.path.slots = slots;
        self.park(&mut runner, InstructionId(here.at.0 + 1));
        // In a loop the result still has its value from the last round.
        let frame = runner.thread.frame_mut();
        let stale = frame.live.registers.iter().position(|&register| Some(register) == here.instruction().result);
        stale.into_iter().for_each(|place| frame.parked.values[place] = None);
        if callees.len() == 1 {
            let (callee, path) = callees.remove(0);
            return self.enter(runner, path, callee, &arguments).map_or(Next::Gone, Next::Onward);
        }
        for (callee, path) in callees {
            self.wake(&mut runner);
            if let Ok(entered) = self.enter(runner.clone(), path, callee, &arguments) {
                self.put_aside(entered);
            }
        }
        Next::Gone
    }

    /// The caller is parked, and still the current frame.
    fn enter(
        &mut self,
        mut runner: Runner<'a>,
        path: Path,
        callee: FunctionId,
        arguments: &[Value],
    ) -> Flow<Runner<'a>> {
        let (here, program) = (runner.here(), self.task.program);
        runner.state.path = path;
        let before = self.show_own_stores(&mut runner);
        if let Some(builtin) = program.builtin(callee) {
            runner.state.path.slots = runner.thread.frame().slots.clone();
            let mut run = self.formula.at(here, &mut runner.state.path);
            if let Builtin::Thread(_) = builtin {
                return run.unsupported("an atomic section that is begun or ended through a pointer");
            }
            let result = self.semantics.call_builtin(&mut run, callee, arguments)?;
            self.account_for_touches(&mut runner, before, false)?;
            return Ok(self.complete(runner, result));
        }
        let arguments = accept_arguments(&mut self.at(&mut runner), callee, arguments)?;
        let scope = self.sharing.scopes.child(here.scope, ScopeStep::Call(here.at));
        let nesting = self.nesting(&runner.thread, callee);
        if let Some(reason) = nesting.exceeded_bound() {
            self.context(Some(runner.thread.frame()), callee, scope, true);
            self.at(&mut runner).cut(reason);
            return Err(Ended);
        }
        if runner.thread.frames.len() >= DEEPEST_STACK {
            self.formula.build.interrupt(Interrupt::Exceeded(Limit::NestedCalls(DEEPEST_STACK)));
            return Err(Ended);
        }
        let ends_step = program.is_one_step(here.instruction(), callee);
        if ends_step {
            runner.thread.open_step(Some(Section::Atomic));
        }
        let mut run = self.formula.at(here, &mut runner.state.path);
        nesting.least_bound().into_iter().for_each(|bound| run.note_round(bound));
        self.semantics.enter(&mut run, callee, &arguments)?;
        self.account_for_touches(&mut runner, before, false)?;
        let (entry, context) =
            (here.entering(callee, scope), self.context(Some(runner.thread.frame()), callee, scope, false));
        runner.state.path.slots = vec![None; entry.plan.registers.len()];
        runner.thread.frames.push(Frame { ends_step, ..new_frame(entry, context) });
        self.record_block(&mut runner, None);
        Ok(runner)
    }

    /// A thread that starts another like itself recurses.
    fn nesting(&self, thread: &Thread, function: FunctionId) -> Nesting<'a> {
        let own = || thread.frames.iter().map(|frame| frame.here.function);
        let open = own().chain(thread.ancestry.iter().copied()).filter(|&it| it == function).count() as u32;
        Nesting { task: self.task, function, open, user_depth: own().map(|it| levels_of(self.task, it)).sum() }
    }

    /// A thread that was forked within one of the user's functions has no caller to return to.
    pub(super) fn leaves_its_first_call(&self, runner: &Runner) -> bool {
        let is_first = runner.state.current > 0 && runner.thread.frames.len() == 1;
        is_first && matches!(runner.here().instruction().operation, Operation::Return(_))
    }

    pub(super) fn give_back(&mut self, mut runner: Runner<'a>, result: Option<Value>) -> Flow<Next<'a>> {
        let before = self.show_own_stores(&mut runner);
        self.semantics.end_locals(&mut self.formula.at(runner.here(), &mut runner.state.path));
        self.account_for_touches(&mut runner, before, false)?;
        if runner.thread.frames.pop().is_some_and(|frame| frame.ends_step) {
            runner.thread.close_step();
        }
        runner.thread.frame_mut().parked.note_touched(self.semantics.largest_touched());
        self.wake(&mut runner);
        runner.here().note_origin(&mut self.formula.build);
        Ok(Next::Meets(self.complete(runner, result)))
    }
}

pub(super) fn new_frame(here: Position, context: usize) -> Frame {
    let ((rounds, live, slots), parked) = (Default::default(), ParkedFrame::empty(here.function));
    Frame { here, scope: here.scope, rounds, context, ends_step: false, live, slots, parked }
}
