//! Which parts of the unrolled program a run goes through.

use super::Outcome;
use super::machine::Machine;
use crate::host::Host;
use crate::inputs::{Inputs, ScopeId};
use crate::ir::{BlockId, InstructionId};
use crate::library::Program;
use crate::options::Options;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(crate) struct Visits {
    /// A scope belongs to one function, so it tells whose block is meant.
    pub blocks: FxHashSet<(ScopeId, BlockId)>,
    pub failure: Option<(ScopeId, InstructionId)>,
}

pub(crate) fn visits(program: &Program, inputs: &mut Inputs, options: &Options, host: &dyn Host) -> Visits {
    let (mut machine, mut blocks) = (Machine::new(program, inputs, options), FxHashSet::default());
    loop {
        blocks.insert((machine.position().scope, machine.instruction().block));
        if let Err(outcome) = machine.may_go_on(host).and_then(|()| machine.step()) {
            let failure = if let Outcome::Failed(it) = *outcome { Some((it.scope, it.instruction)) } else { None };
            return Visits { blocks, failure };
        }
    }
}
