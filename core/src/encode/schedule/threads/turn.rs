//! One turn: from instruction to instruction, until another thread may have to move first.

use super::Interleaver;
use super::state::{Runner, State};
use crate::encode::costs::Spender;
use crate::encode::path::{Ended, Execution, Flow};
use crate::encode::semantics::Outcome;
use crate::encode::value::Value;
use crate::ilr::TermId;
use crate::inputs::{Move, Site};
use crate::ir::InstructionId;
use crate::library::{Section, ThreadCall};

/// What has become of a runner after an instruction.
pub(super) enum Next<'a> {
    Onward(Runner<'a>),
    /// It has come to where other paths of the turn may come too.
    Meets(Runner<'a>),
    /// It has ended, or has been put aside.
    Gone,
}

impl<'a> Interleaver<'_, 'a> {
    pub(super) fn make_move(&mut self, mut state: State<'a>, made: Move) {
        if let Move::Flush(number) = made {
            return self.flush(state, number.into());
        }
        self.note_overtaking(&mut state, made.thread());
        self.expansion.first_site = Some(state.threads[made.thread()].site);
        let runner = self.take_out(state, made.thread());
        self.follow(runner, true);
        while let Some((_, states)) = self.expansion.waiting.pop_first() {
            let state = self.merge(states);
            let runner = self.take_out(state, made.thread());
            self.follow(runner, false);
        }
    }

    fn follow(&mut self, mut runner: Runner<'a>, mut is_first: bool) {
        while !self.formula.build.is_interrupted() && !self.expansion.is_void {
            self.count_steps(1);
            let here = runner.here();
            here.note_origin(&mut self.formula.build);
            if !is_first && self.leave_if_asleep_again(&mut runner).is_err() {
                return;
            }
            if !is_first && self.must_stop(&mut runner) {
                return self.stop(runner);
            }
            let next = self.step(runner, std::mem::take(&mut is_first));
            self.unrolling.costs.note(self.formula.build.rewriter.terms.count(), || Spender::Instruction(here.blame()));
            runner = match next {
                Next::Meets(runner) if !self.expansion.waiting.is_empty() => return self.put_aside(runner),
                Next::Onward(runner) | Next::Meets(runner) => runner,
                Next::Gone => return,
            };
        }
    }

    fn must_stop(&mut self, runner: &mut Runner<'a>) -> bool {
        if runner.thread.step.is_some() {
            return false;
        }
        if self.must_flush(&runner.thread) || self.can_go_on(runner) != TermId::TRUE {
            return true;
        }
        let (Runner { state, thread }, scopes) = (&*runner, &self.sharing.scopes);
        let can_interfere = |&rival: &_| state.answering_for(rival, scopes).is_some_and(|it| it != state.current);
        runner.has_company()
            && (self.sharing.last_chances.contains(&thread.operation_site())
                || self.sharing.rivals(thread.operation()).iter().any(can_interfere))
    }

    /// Unless the next instruction waits. It is a constant if that is plain to see.
    pub(super) fn can_go_on(&mut self, runner: &mut Runner<'a>) -> TermId {
        let section = match self.task.program.thread_call(&runner.here().instruction().operation) {
            Some(ThreadCall::Begin(section)) if section.waits() => section,
            _ => return TermId::TRUE,
        };
        let mut run = self.formula.at(runner.here(), &mut runner.state.path);
        let is_over = self.semantics.is_wait_over(&mut run).unwrap_or(TermId::TRUE);
        let decided = if section == Section::Nap { Some(true) } else { run.decide(is_over) };
        // A thread that never gets past its wait is a rival all the same.
        for touch in std::mem::take(&mut self.formula.company().touches) {
            self.learn_from(runner, &touch, Some(section));
        }
        decided.map_or(is_over, |it| if it { TermId::TRUE } else { TermId::FALSE })
    }

    fn stop(&mut self, mut runner: Runner<'a>) {
        if runner.state.path.permits.is_empty() {
            runner.thread.has_stumbled = false;
            let state = self.put_back(runner);
            self.expansion.successors.push(state);
        } else {
            _ = self.at(&mut runner).unsupported::<()>("`__CPROVER_assigns` around what another thread may see");
        }
    }

    fn step(&mut self, mut runner: Runner<'a>, is_first: bool) -> Next<'a> {
        let here = runner.here();
        let is_main = runner.state.current == 0 && runner.thread.frames.len() == 2;
        if is_main && runner.thread.step.is_none() && self.task.program.is_leaving(here.at) {
            runner.thread.open_step(None);
        }
        self.doubt_weak_order(&mut runner);
        self.note_allocation(&mut runner);
        let (site, has_company) = (runner.thread.operation_site(), runner.has_company());
        let company = self.formula.company();
        let endings = company.endings;
        company.made_by_instruction = 0;
        let next = self.execute(runner, is_first).unwrap_or(Next::Gone);
        let company = self.formula.company();
        company.touches.clear();
        if company.endings > endings && has_company {
            self.note_last_chance(site);
        }
        next
    }

    pub(super) fn note_last_chance(&mut self, site: Site) {
        self.expansion.is_void |= self.sharing.last_chances.insert(site);
    }

    fn execute(&mut self, mut runner: Runner<'a>, is_first: bool) -> Flow<Next<'a>> {
        let (here, mut jumps) = (runner.here(), Vec::new());
        if self.leaves_its_first_call(&runner) {
            return self.finish(runner);
        }
        let before = self.show_own_stores(&mut runner);
        let mut run = self.formula.at(here, &mut runner.state.path);
        let outcome = self.semantics.execute(&mut run, |run, target| jumps.push((target, run.path.take())));
        self.account_for_touches(&mut runner, before, is_first)?;
        match outcome {
            Ok(Outcome::Onward) => match self.task.program.thread_call(&here.instruction().operation) {
                Some(call) => self.thread_call(runner, call),
                None if runner.thread.may_stumble() => Ok(self.part_at_stumble(runner)),
                None => Ok(Next::Onward(self.complete(runner, None))),
            },
            Ok(Outcome::Invokes(invocation)) => Ok(self.invoke(runner, invocation)),
            Ok(Outcome::Returns(result)) => self.give_back(runner, result),
            Err(Ended) => Ok(self.jump(runner, jumps)),
        }
    }

    /// Moves on to the next instruction.
    pub(super) fn complete(&mut self, mut runner: Runner<'a>, result: Option<Value>) -> Runner<'a> {
        if result.is_some() {
            self.semantics.define(&mut self.formula.at(runner.here(), &mut runner.state.path), result);
        }
        runner.thread.frame_mut().here.at.0 += 1;
        runner
    }

    pub(super) fn at<'e>(&'e mut self, runner: &'e mut Runner<'a>) -> Execution<'e, 'a> {
        self.formula.at(runner.here(), &mut runner.state.path)
    }
}

/// Between running and being parked.
impl<'a> Interleaver<'_, 'a> {
    pub(super) fn take_out(&mut self, state: State<'a>, number: usize) -> Runner<'a> {
        let thread = (*state.threads[number]).clone();
        self.formula.company().own_globals = thread.own_globals.clone();
        let mut runner = Runner { state: State { current: number, ..state }, thread };
        self.wake(&mut runner);
        runner
    }

    pub(super) fn wake(&mut self, runner: &mut Runner<'a>) {
        let frame = runner.thread.frame();
        self.semantics.wake(frame.here.function(), &frame.live.registers, &frame.parked);
        runner.state.path.slots.clone_from(&frame.slots);
    }

    /// Copies into the innermost frame what is live at an instruction. The runner can go on.
    pub(super) fn park(&mut self, runner: &mut Runner<'a>, next: InstructionId) {
        let frame = runner.thread.frame_mut();
        frame.live = self.liveness.at(self.task.program, frame.here.plan, next);
        frame.parked = self.semantics.park(&frame.live.registers);
        let slots = runner.state.path.slots.iter().enumerate();
        frame.slots = slots.map(|(slot, value)| value.clone().filter(|_| frame.live.slots.contains(slot))).collect();
    }

    pub(super) fn put_back(&mut self, mut runner: Runner<'a>) -> State<'a> {
        if !runner.thread.has_finished() {
            let here = runner.here();
            self.park(&mut runner, here.at);
            runner.thread.site = here.site();
        }
        let Runner { mut state, thread } = runner;
        state.path.slots.clear();
        state.threads[state.current] = self.seal(thread);
        state
    }

    /// Until the paths of this turn that are behind it have caught up.
    pub(super) fn put_aside(&mut self, runner: Runner<'a>) {
        let state = self.put_back(runner);
        self.expansion.waiting.entry(state.keys()).or_default().push(state);
    }
}
