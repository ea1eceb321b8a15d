//! The bounds on loops and calls.

use crate::analysis::LoopId;
use crate::encode::obligations::CutReason;
use crate::encode::path::Execution;
use crate::encode::position::Position;
use crate::encode::task::Task;
use crate::ir::{Function, FunctionId};
use crate::library::{Builtin, CONTRACT, ProofCall};

/// A library loop may run over an object of constant size up to this without a bound.
const LARGEST_SELF_BOUNDING_OBJECT: u64 = 1 << 16;

/// Of a loop in the current function.
pub(super) fn loop_bound(here: &Position, id: LoopId, largest_touched: u64, unwind: u32) -> u32 {
    let options = here.task.options;
    match here.function() {
        _ if counts_its_own_rounds(here, id) => u32::MAX,
        Function { library: true, .. } => unwind.max(largest_touched.min(LARGEST_SELF_BOUNDING_OBJECT) as u32 + 1),
        Function { name, .. } => match here.analysis().loop_numbers[id.index()] {
            Some(number) => {
                let bound = options.unwindset.of_loop(name, number).unwrap_or(unwind);
                bound.saturating_sub(options.cbmc_bounds.into())
            }
            None => u32::MAX,
        },
    }
}

fn counts_its_own_rounds(here: &Position, id: LoopId) -> bool {
    let (task, head) = (here.task, &here.function().blocks[here.analysis().loops.loops[id].head]);
    let first = &task.module.instructions[head.range.start as usize].operation;
    task.program.frames.is_some() && task.program.builtin_called(first) == Some(&Builtin::Proof(ProofCall::Loop))
}

/// The path goes round once more, after `count` times.
pub(super) fn note_round(run: &mut Execution, id: LoopId, count: u32, largest_touched: u64) {
    if count >= loop_bound(&run.here, id, largest_touched, 0) {
        run.note_round(count + 1 + u32::from(run.task.options.cbmc_bounds && !run.here.function().library));
    }
}

/// The calls that are open when a function is called.
pub(super) struct Nesting<'a> {
    pub task: &'a Task<'a>,
    pub function: FunctionId,
    /// Of that function.
    pub open: u32,
    /// Of the user's functions.
    pub user_depth: u32,
}

impl Nesting<'_> {
    fn own_bound(&self) -> Option<u32> {
        self.task.options.unwindset.of_function(&self.task.module.functions[self.function].name)
    }

    /// The least `--unwind` that allows the call, if that matters.
    pub fn least_bound(&self) -> Option<u32> {
        (self.open > 0 && self.own_bound().is_none()).then_some(self.open)
    }

    /// The bound that the call would exceed.
    pub fn exceeded_bound(&self) -> Option<CutReason> {
        let (Task { module, options, unwind, .. }, function) = (self.task, self.function);
        // A contract is left to the bounds on the function that it calls.
        if module.functions[function].name.ends_with(CONTRACT) {
            return None;
        }
        let bound = self.own_bound().unwrap_or(*unwind);
        if self.open > bound {
            return Some(CutReason::Recursion { function, bound });
        }
        // The entry function itself is no call.
        let calls = (self.user_depth + levels_of(self.task, function)).saturating_sub(1);
        let bound = options.depth.filter(|&depth| calls > depth)?;
        Some(CutReason::Depth { function, bound })
    }
}

/// Library code and contracts do not count towards `--depth`.
pub(super) fn levels_of(task: &Task, function: FunctionId) -> u32 {
    let function = &task.module.functions[function];
    u32::from(!function.library && !function.name.ends_with(CONTRACT))
}
