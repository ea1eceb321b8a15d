//! Which parts of the unrolled program a run goes through, and what its calls are given and give back.

mod signature;

use super::machine::{Machine, Running};
use super::outcome::Outcome;
use crate::analysis::Program;
use crate::host::Host;
use crate::inputs::{Inputs, ScopeId, Scopes};
use crate::ir::{FunctionId, InstructionId, Operation};
use crate::options::{CheckKind, Options};
use rustc_hash::FxHashSet;

/// A run with other inputs than the solver's is followed for this many calls and turns more than the unrolling has.
const BEYOND_THE_UNROLLING: usize = 100_000;

#[derive(Clone, Default)]
pub(crate) struct Visits {
    /// Each block by its first instruction, since the callees of a call through a pointer share a scope.
    pub blocks: FxHashSet<(ScopeId, InstructionId)>,
    /// Of the program's own functions, in the order in which they begin.
    pub calls: Vec<CallVisit>,
    pub failure: Option<(ScopeId, InstructionId, CheckKind)>,
}

#[derive(Clone)]
pub(crate) struct CallVisit {
    pub scope: ScopeId,
    pub function: FunctionId,
    /// As in "n = 3", each with its place among the parameters.
    pub arguments: Vec<(u32, String)>,
    pub returns: bool,
    /// `None` unless it returns a value.
    pub result: Option<String>,
}

/// For inputs that have the encoder's scopes.
pub(crate) fn visits(program: &Program, inputs: &mut Inputs, options: &Options, host: &dyn Host) -> Visits {
    Visits::follow(Machine::new(program, inputs, options), usize::MAX, host)
}

impl Visits {
    /// For inputs that number their scopes in their own way. The visits have the numbers of `known`.
    pub fn among(known: &Scopes, program: &Program, mut inputs: Inputs, options: &Options, host: &dyn Host) -> Self {
        let machine = Machine::new(program, &mut inputs, options);
        let mut visits = Self::follow(machine, known.count() + BEYOND_THE_UNROLLING, host);
        let (mut known, mut renumbered) = (known.clone(), vec![ScopeId::ROOT]);
        for (parent, step) in (1..=inputs.scopes.count()).filter_map(|it| inputs.scopes.last_step(ScopeId::new(it))) {
            renumbered.push(known.child(renumbered[parent.index()], step));
        }
        visits.blocks = visits.blocks.iter().map(|&(scope, block)| (renumbered[scope.index()], block)).collect();
        let scopes = visits.calls.iter_mut().map(|call| &mut call.scope);
        scopes.chain(visits.failure.as_mut().map(|it| &mut it.0)).for_each(|scope| *scope = renumbered[scope.index()]);
        visits
    }

    fn follow(mut machine: Machine, most_scopes: usize, host: &dyn Host) -> Self {
        let (mut visits, mut running) = (Self::default(), Vec::new());
        while machine.reads().inputs().scopes.count() <= most_scopes {
            if let Err(outcome) = machine.may_go_on(host).and_then(|()| visits.step(&mut machine, &mut running)) {
                if let Outcome::Failed(failure) = *outcome {
                    visits.failure = Some((failure.scope, failure.instruction, failure.kind));
                }
                break;
            }
        }
        visits
    }

    /// `running` holds the places in `calls` of those that have not returned.
    fn step(&mut self, machine: &mut Machine, running: &mut Vec<usize>) -> Running {
        if machine.in_library() {
            return machine.step();
        }
        let (position, instruction) = (machine.position(), machine.instruction());
        let function = &machine.code.module.functions[instruction.function];
        if position.instruction.0 == function.blocks[instruction.block].range.start {
            self.blocks.insert((position.scope, position.instruction));
        }
        let scope = machine.frame().scope;
        // Another thread's calls may lie on top.
        let within = if machine.code.program.has_threads { running.len() } else { 1 };
        if let Some(depth) = running.iter().rev().take(within).position(|&call| self.calls[call].scope == scope) {
            let place = running.len() - 1 - depth;
            running[place..].rotate_left(1);
        } else {
            running.push(self.calls.len());
            let arguments = signature::arguments_without_source(machine.speller(), machine.frame());
            self.calls.push(CallVisit {
                scope,
                function: instruction.function,
                arguments,
                returns: false,
                result: None,
            });
        }
        let call = &mut self.calls[*running.last().expect("a call is running")];
        signature::note_arguments(machine, &mut call.arguments);
        let Operation::Return(operand) = instruction.operation else { return machine.step() };
        // The callee's locals, which the result may point to or lie in, end with the step.
        let result = signature::spell_result(machine, operand);
        machine.step()?;
        (call.returns, call.result) = (true, result);
        running.pop();
        Ok(())
    }
}
