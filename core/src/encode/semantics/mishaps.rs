//! What may go wrong around the program, if the world allows it.

use crate::encode::inputs::Meaning;
use crate::encode::path::{Execution, Flow};
use crate::ilr::{Sort, TermId};
use crate::inputs::InputKey;
use crate::library::Mishap;
use crate::options::CheckKind;

/// The condition that it happens at the current instruction.
pub(super) fn mishap(run: &mut Execution, mishap: Mishap) -> TermId {
    let (is_possible, name) = match mishap {
        Mishap::Allocation => (run.task.world.mishaps, "malloc_fails"),
        Mishap::Output => (run.task.world.mishaps, "output_fails"),
        Mishap::Stack if run.task.program.pair.is_some() => return TermId::FALSE,
        Mishap::Stack => (run.task.world.mishaps, "stack_ends"),
        Mishap::Aliasing => (run.task.world.mishaps, "aliases"),
        Mishap::NegativeNan => (run.task.world.negative_nans, "negative_nan"),
    };
    run.sensitivity().mishaps |= mishap != Mishap::NegativeNan;
    if !is_possible {
        return TermId::FALSE;
    }
    let happens = run.variable(Meaning::Value(InputKey::Mishap(run.here.site())), Sort::BOOL, name);
    let happens = match mishap {
        Mishap::NegativeNan => happens,
        Mishap::Allocation if run.task.program.is_pair_in_ir() => chosen_failure(run, happens),
        _ => run.draw(name, happens),
    };
    run.sensitivity().mishap_variables.push(happens);
    if mishap == Mishap::Output {
        run_out_if(run, happens);
    }
    happens
}

/// An optimiser may take an allocation to succeed, so a failure is a choice. But a run with no such choice counts too,
/// or a function that does not test for null could choose to be undefined.
fn chosen_failure(run: &mut Execution, choice: TermId) -> TermId {
    let is_tight = run.pairing().memory_is_tight.unwrap_or_else(|| {
        let meaning = Meaning::Value(InputKey::of_pair(run.task.program.first_instruction(), 1));
        run.variable(meaning, Sort::BOOL, "memory_is_tight")
    });
    run.disown(is_tight);
    let happens = run.build.and(is_tight, choice);
    run.pairing().memory_is_tight = Some(is_tight);
    run.pairing().copies.push((choice, happens));
    happens
}

pub(super) fn run_out_if(run: &mut Execution, condition: TermId) {
    run.path.starved = run.build.or(run.path.starved, condition);
}

/// Giving up once a resource has run out is no bug.
pub(super) fn abort<T>(run: &mut Execution) -> Flow<T> {
    if run.task.program.abort_is_assumption {
        run.sensitivity().abort |= run.task.is_on(CheckKind::Abort);
    } else {
        let unprovoked = run.build.not(run.path.starved);
        run.check(CheckKind::Abort, unprovoked)?;
    }
    run.end_program()
}
