//! Which block, round and call comes next.
//!
//! Blocks are taken in weak topological order, one loop iteration after another, and the paths that meet in a block are
//! merged. So along any one path, checks are met in the order in which they run. Each call is encoded afresh, in a
//! context of its own. A program with threads has a scheduler of its own, in `threads`.

mod activation;
mod bounds;
mod call_stack;
mod pace;
mod threads;
mod worklist;

pub(super) use threads::interleave;

use super::builder::Builder;
use super::costs::Costs;
use super::path::{Ended, Flow, Formula, Path};
use super::position::Position;
use super::record::Context;
use super::semantics::{Semantics, SuspendedFrame, accept_arguments};
use super::turns::Turn;
use super::value::Value;
use crate::host::Interrupt;
use crate::inputs::{ScopeId, ScopeStep, Scopes};
use crate::ir::{FunctionId, InstructionId};
use crate::limit::Limit;
use crate::rewrite::MAX_TERMS;
use activation::Activation;
use call_stack::{CallInProgress, CallStack, Caller};
use std::collections::BTreeSet;

const MOST_STEPS: usize = 200_000_000;
const STEPS_BETWEEN_POLLS: usize = 1 << 12;
/// An access through a pointer that may name thousands of objects makes as many terms in one step.
const TERMS_BETWEEN_CHECKS: usize = 1 << 16;
/// From this weight on, the formula is refused if a loop looks like weighing well over the limit. Its first rounds may be
/// its dearest.
const WEIGHT_BEFORE_A_FORECAST: usize = MAX_TERMS / 8;
const MOST_FORECAST: u64 = 2 * MAX_TERMS as u64;
/// Calls that are deeper in the stack are left out of a forecast.
const FORECAST_CALLS: usize = 64;
const DEEPEST_STACK: usize = 200_000;

#[derive(Default)]
pub(super) struct Unrolling {
    pub scopes: Scopes,
    pub costs: Costs,
    pub called: BTreeSet<FunctionId>,
    /// Calls of the user's functions.
    pub context_count: usize,
    pub turns: Vec<Turn>,
}

/// Follows a path, and all that part from it, until each has ended or the builder is interrupted.
pub(super) fn unroll<'a>(
    formula: &mut Formula<'a>,
    semantics: &mut Semantics,
    start: Position<'a>,
    path: Path,
) -> Unrolling {
    let context = record_context(&mut formula.build, None, start.function, start.scope, false);
    let mut schedule = Schedule {
        formula,
        semantics,
        current: Activation::new(start, context, path, None),
        call: None,
        callers: CallStack::new(start.task),
        unrolling: Unrolling::default(),
    };
    schedule.run();
    schedule.unrolling
}

struct Schedule<'e, 'a> {
    formula: &'e mut Formula<'a>,
    semantics: &'e mut Semantics,
    current: Activation<'a>,
    /// The one that `current` waits at.
    call: Option<CallInProgress>,
    callers: CallStack<'a>,
    unrolling: Unrolling,
}

impl<'a> Schedule<'_, 'a> {
    fn run(&mut self) {
        let Some(mut path) = self.enter_next_block() else { return };
        let mut last_checked = 0;
        for steps in 1..=MOST_STEPS {
            let terms = self.formula.build.rewriter.terms.count();
            let is_due = steps.is_multiple_of(STEPS_BETWEEN_POLLS) || terms > last_checked + TERMS_BETWEEN_CHECKS;
            if is_due && !self.formula.build.is_interrupted() {
                last_checked = terms;
                self.check_limits();
            }
            if self.formula.build.is_interrupted() {
                return;
            }
            let outcome = self.current.step(self.formula, self.semantics, &mut path);
            self.unrolling.costs.note(self.formula.build.rewriter.terms.count(), || self.current.spender());
            match outcome {
                Ok(None) => continue,
                Ok(Some(invocation)) => self.call = Some(CallInProgress { invocation, returned: Vec::new() }),
                Err(Ended) => {}
            }
            let Some(next) = self.next_path() else { return };
            path = next;
        }
        self.formula.build.interrupt(Interrupt::Exceeded(Limit::Instructions(MOST_STEPS)));
    }

    fn check_limits(&mut self) {
        let weight = self.formula.weight();
        let activations = self.callers.activations().take(FORECAST_CALLS).chain([&self.current]);
        let will_not_fit = weight > WEIGHT_BEFORE_A_FORECAST
            && pace::forecast(activations.flat_map(Activation::open_loops)) > MOST_FORECAST;
        if will_not_fit || weight + self.unrolling.scopes.count() / 2 > MAX_TERMS {
            self.formula.build.interrupt(Interrupt::Exceeded(Limit::EncodedTerms(MAX_TERMS)));
        } else {
            self.formula.build.poll();
        }
    }

    /// `None` once the whole program is encoded.
    fn next_path(&mut self) -> Option<Path> {
        while !self.formula.build.is_interrupted() {
            if let Some(call) = self.call.take() {
                if let Some(path) = self.continue_call(call) {
                    return Some(path);
                }
            } else if let Some(path) = self.enter_next_block() {
                return Some(path);
            } else {
                let caller = self.callers.pop(self.current.here().function)?;
                self.return_to(caller);
            }
        }
        None
    }

    fn enter_next_block(&mut self) -> Option<Path> {
        self.current.enter_next_block(self.formula, self.semantics, &mut self.unrolling.scopes)
    }

    /// Enters the next callee, or goes on after the call.
    fn continue_call(&mut self, mut call: CallInProgress) -> Option<Path> {
        let here = self.current.here();
        here.note_origin(&mut self.formula.build);
        let Some((callee, mut path)) = call.invocation.callees.pop() else {
            let mut path = self.formula.merge(here, call.returned)?;
            path.slots = call.invocation.slots;
            let result = path.result.take();
            self.current.complete_instruction(self.formula, self.semantics, &mut path, result);
            return Some(path);
        };
        let arguments = &call.invocation.arguments;
        if here.task.program.builtin(callee).is_some() {
            if let Ok(result) = self.semantics.call_builtin(&mut self.formula.at(here, &mut path), callee, arguments) {
                path.result = result;
                call.returned.push(path);
            }
        } else if let Ok((callee, frame)) = self.activate(callee, arguments, path) {
            let function = callee.here().function;
            let activation = std::mem::replace(&mut self.current, callee);
            self.callers.push(Caller { activation, call, frame }, function);
            return self.enter_next_block();
        }
        self.call = Some(call);
        None
    }

    /// Passes the arguments, if the bounds allow the call.
    fn activate(
        &mut self,
        callee: FunctionId,
        arguments: &[Value],
        mut path: Path,
    ) -> Flow<(Activation<'a>, SuspendedFrame)> {
        let here = self.current.here();
        let (run, caller) = (&mut self.formula.at(here, &mut path), Some((self.current.context(), here.at)));
        let arguments = accept_arguments(run, callee, arguments)?;
        let scope = self.unrolling.scopes.child(here.scope, ScopeStep::Call(here.at));
        let nesting = self.callers.nesting(callee);
        if let Some(reason) = nesting.exceeded_bound() {
            record_context(run.build, caller, callee, scope, true);
            run.cut(reason);
            return Err(Ended);
        }
        if self.callers.depth() >= DEEPEST_STACK {
            run.build.interrupt(Interrupt::Exceeded(Limit::NestedCalls(DEEPEST_STACK)));
            return Err(Ended);
        }
        nesting.least_bound().into_iter().for_each(|bound| run.note_round(bound));
        let frame = self.semantics.enter(run, callee, &arguments)?;
        let context = record_context(run.build, caller, callee, scope, false);
        if !here.task.module.functions[callee].library {
            self.unrolling.context_count += 1;
            self.unrolling.called.insert(callee);
        }
        Ok((Activation::new(here.entering(callee, scope), context, path, Some(&self.current)), frame))
    }

    /// Hands the caller the paths that have returned, as one.
    fn return_to(&mut self, Caller { activation, mut call, frame }: Caller<'a>) {
        let callee = std::mem::replace(&mut self.current, activation);
        call.returned.extend(callee.finish(self.formula, self.semantics));
        self.semantics.resume(frame);
        self.call = Some(call);
    }
}

/// Gives its number in the record, if there is one.
fn record_context(
    build: &mut Builder,
    caller: Option<(usize, InstructionId)>,
    function: FunctionId,
    scope: ScopeId,
    cut: bool,
) -> usize {
    let Some(record) = &mut build.record else { return 0 };
    record.contexts.push(Context { caller, function, scope, cut });
    record.contexts.len() - 1
}
