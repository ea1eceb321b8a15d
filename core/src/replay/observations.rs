//! A run, as far as the program's probes see it.

use super::description::described_inputs;
use super::machine::Machine;
use super::outcome::{Outcome, Position};
use crate::analysis::Program;
use crate::host::Host;
use crate::inputs::{Inputs, ScopeId};
use crate::ir::InstructionId;
use crate::options::Options;
use rustc_hash::FxHashMap;

pub(crate) struct Observed {
    /// By probe and then by scope, the value that it had; 0 if it has none.
    pub values: FxHashMap<InstructionId, FxHashMap<ScopeId, u64>>,
    pub outcome: Outcome,
    /// As in `Replay`.
    pub described: Vec<(String, Option<String>)>,
}

pub(crate) fn observe(program: &Program, inputs: &mut Inputs, options: &Options, host: &dyn Host) -> Observed {
    let mut machine = Machine::new(program, inputs, options);
    let mut values = FxHashMap::<_, FxHashMap<_, _>>::default();
    let outcome = loop {
        if let Some(probe) = program.probes.get(&machine.frame().at) {
            let Position { scope, instruction } = machine.position();
            if let Ok(value) = probe.map(|operand| machine.evaluator().scalar(operand, 0)).transpose() {
                values.entry(instruction).or_default().insert(scope, value.map_or(0, |it| it.bits.low()));
            }
        }
        if !machine.in_library() {
            machine.count_user_step();
        }
        if let Err(outcome) = machine.may_go_on(host).and_then(|()| machine.step()) {
            break *outcome;
        }
    };
    let described = described_inputs(&machine.code, machine.reads());
    Observed { values, outcome, described: described.into_iter().map(|input| (input.name, input.value)).collect() }
}
