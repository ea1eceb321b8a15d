//! What a run does on its way, as far as a test must repeat it.

use super::declarations::Declarations;
use super::order::Order;
use super::turns::Turns;
use crate::host::Host;
use crate::inputs::Site;
use crate::ir::{InstructionId, Operand, Operation};
use crate::library::{Builtin, FloatIntrinsic};
use crate::replay::machine::{Machine, Running};
use crate::replay::memory::{Life, Memory};
use crate::replay::outcome::Outcome;
use crate::replay::value::{ObjectId, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Seen<'a> {
    /// The instructions of the user's code that run.
    pub instructions: FxHashSet<InstructionId>,
    /// The calls of models from the user's code.
    pub calls: FxHashMap<&'a str, Vec<ModelCall>>,
    /// The model that the user's code called last.
    pub model: &'a str,
    /// The calls that made memory symbolic, with their steps.
    pub made_symbolic: Vec<(Site, usize)>,
    /// The objects to which a pointer was compared after their end.
    pub compared_when_dead: FxHashSet<ObjectId>,
    /// Whether `fmin` or `fmax` had to choose between 0 and -0.
    pub chose_zero: bool,
    pub entry: Option<EntryCall>,
    pub declarations: Declarations<'a>,
    pub order: Order,
    pub turns: Turns,
}

pub(super) struct ModelCall {
    pub step: usize,
    /// In the machine's list.
    pub reads: Range<usize>,
    /// Of the heap block that it made.
    pub block: Option<Site>,
}

pub(super) struct EntryCall {
    pub arguments: Vec<Value>,
    /// Just before it.
    pub memory: Memory,
    /// How many inputs the start-up code has read.
    pub reads: usize,
    /// How many of the arguments point into a global or to what another does.
    pub aliases: usize,
}

impl<'a> Seen<'a> {
    pub fn watch(&mut self, machine: &mut Machine<'a>, host: &dyn Host) -> Outcome {
        self.declarations = Declarations::of(machine);
        loop {
            if let Err(outcome) = self.step(machine, host) {
                self.order.finish(machine);
                return *outcome;
            }
        }
    }

    fn step(&mut self, machine: &mut Machine<'a>, host: &dyn Host) -> Running {
        if machine.code.program.has_threads {
            self.turns.watch(machine);
        }
        if machine.state().threads.all.len() == 1 {
            self.order.watch(machine);
        }
        let (in_library, depth, at) = (machine.in_library(), machine.state().stack.depth(), machine.frame().at);
        let in_model = in_library && machine.frame().user_call.is_some();
        let (blocks, symbolic, mishaps) =
            (machine.state().memory.blocks_made(), machine.reads().made_symbolic().len(), machine.mishaps().count());
        if !in_library {
            self.instructions.insert(at);
            self.declarations.watch(machine);
            self.note_comparison(machine);
        }
        self.chose_zero |= chooses_zero(machine);
        let entry = entry_call(machine);

        let stepped = machine.may_go_on(host).and_then(|()| machine.step());

        let (step, reads) = (machine.state().stack.steps(), machine.reads().list().len());
        if let Some(entry) = entry {
            self.entry = Some(EntryCall { aliases: machine.mishaps().count() - mishaps, ..entry });
        }
        self.made_symbolic.extend(machine.reads().made_symbolic()[symbolic..].iter().map(|&site| (site, step)));
        if in_model && let Some(call) = self.calls.get_mut(self.model).and_then(|calls| calls.last_mut()) {
            call.reads.end = reads;
            if machine.state().memory.blocks_made() > blocks {
                call.block = Some(Site::At(machine.position().scope, at));
            }
        }
        if !in_library && machine.in_library() && machine.state().stack.depth() > depth {
            self.model = &machine.code.module.functions[machine.frame().function].name;
            self.calls.entry(self.model).or_default().push(ModelCall { step, reads: reads..reads, block: None });
        }
        stepped
    }

    fn note_comparison(&mut self, machine: &Machine) {
        let Operation::Compare { left, right, .. } = machine.instruction().operation else { return };
        let objects = [left, right].into_iter().filter_map(|it| value_of(machine, it)?.first()?.object());
        self.compared_when_dead.extend(objects.filter(|&it| machine.state().memory[it].life != Life::Alive));
    }

    pub fn calls_of(&self, model: &str) -> &[ModelCall] {
        self.calls.get(model).map_or(&[], Vec::as_slice)
    }
}

fn chooses_zero(machine: &mut Machine) -> bool {
    let instruction = machine.instruction();
    let Operation::Call(call) = &instruction.operation else { return false };
    let builtin = machine.code.module.direct_callee(call.callee).and_then(|it| machine.code.program.builtin(it));
    let (Some(Builtin::Float(FloatIntrinsic::Min | FloatIntrinsic::Max)), [(a, _), (b, _)]) =
        (builtin, &call.arguments[..])
    else {
        return false;
    };
    let (Ok(a), Ok(b)) = (machine.evaluator().scalar(*a, 1), machine.evaluator().scalar(*b, 2)) else { return false };
    a.bits != b.bits && (&a.bits | &b.bits).wrap(machine.code.width(instruction.ty) - 1).is_zero()
}

/// If the start-up code is about to make it.
fn entry_call(machine: &Machine) -> Option<EntryCall> {
    let Operation::Call(call) = &machine.instruction().operation else { return None };
    let is_entry = machine.code.module.direct_callee(call.callee) == Some(machine.code.program.entry);
    (is_entry && machine.state().stack.depth() == 0).then(|| EntryCall {
        arguments: call.arguments.iter().map(|&(it, _)| value_of(machine, it).cloned().unwrap_or_default()).collect(),
        memory: machine.state().memory.clone(),
        reads: machine.reads().list().len(),
        aliases: 0,
    })
}

fn value_of<'m>(machine: &'m Machine, operand: Operand) -> Option<&'m Value> {
    let Operand::Register(register) = operand else { return None };
    Some(&machine.frame().registers[register.index()])
}
