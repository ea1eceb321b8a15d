//! Allocating and freeing blocks, and leaks.

use super::mishaps::{mishap, run_out_if};
use super::objects::{add_object, bequeath, bring_to_life_uninitialised, end_life, is_alive};
use super::operands::Operands;
use crate::encode::company::TouchKind;
use crate::encode::path::{Execution, Flow};
use crate::encode::placements::choose_address;
use crate::ilr::{Op, TermId};
use crate::library::Mishap;
use crate::memory::{ObjectId, ObjectKind};
use crate::options::CheckKind;

#[derive(Default)]
pub(super) struct Heap {
    /// Blocks are named by their numbers.
    block_count: usize,
}

impl Heap {
    pub fn allocate(
        &mut self,
        run: &mut Execution,
        operands: &mut Operands,
        size: TermId,
        alignment: u64,
        replaces: Option<TermId>,
    ) -> TermId {
        let is_absurd = run.build.against(Op::Slt, size, 0);
        // The block is the same in every interleaving, so nothing of it may rest on this one's guard.
        let decided = if run.company().is_some() { None } else { run.decide(is_absurd) };
        let is_absurd = decided.map_or(is_absurd, |it| run.build.number(1, it.into()));
        let succeeds = run.task.options.malloc_succeeds || run.here.function == run.task.program.start;
        let runs_out = if succeeds { TermId::FALSE } else { mishap(run, Mishap::Allocation) };
        let fails = run.build.or(is_absurd, runs_out);
        run_out_if(run, fails);
        if fails == TermId::TRUE {
            return run.build.null();
        }
        replaces.into_iter().for_each(|old| bequeath(run, old));
        let (free_address, succeeds) = (run.path.free_address, run.build.not(fails));
        let known = run.build.objects().count();
        let object = add_object(
            run,
            ObjectKind::Block,
            format!("block{}", self.block_count + 1),
            run.here.site(),
            size,
            Some(alignment),
        );
        self.block_count += run.build.objects().count() - known;
        let (born, replaced) = (run.build.objects()[object].born, run.build.objects()[object].replaces);
        run.build.objects()[object].born = run.build.deferred(Op::And, &[born, succeeds]);
        run.build.objects()[object].replaces =
            replaces.map(|now| run.build.deferred(Op::Select, &[run.guard(), now, replaced.unwrap_or(now)]));
        // One that only runs out still takes its addresses, so that later ones stay constant.
        run.path.free_address = choose_address(run.build, is_absurd, free_address, run.path.free_address);
        bring_to_life_uninitialised(run, object);
        let (start, null) = (run.build.start_of(object), run.build.null());
        let result = run.build.select(fails, null, start);
        if run.build.decided(fails).is_none() {
            run.build.objects()[object].stillborn = Some(run.build.normal(fails));
            operands.note_fallible(run.build.normal(result), fails, start);
        }
        result
    }
}

/// Checks that the pointer is null or starts a live block, and gives the condition under which freeing it has effect.
fn validate_free(run: &mut Execution, pointer: TermId, allows_null: bool) -> Flow<TermId> {
    let (is_null, is_input) =
        (run.build.is_null(pointer), run.build.points_to_any(pointer, |_, id| id == ObjectId::INPUT));
    let is_real = run.build.not(is_null);
    let frees_input = run.build.and(is_input, is_real);
    run.unsupported_if(frees_input, "freeing a pointer that is an input; write a harness")?;
    run.touch(TouchKind::Reads, pointer, None);
    let mut valid = run.build.op(Op::ValidFree, &[run.path.heap, pointer]);
    if !allows_null {
        valid = run.build.and(valid, is_real);
    }
    let invalid = run.build.not(valid);
    run.check(CheckKind::InvalidFree, invalid)?;
    Ok(if run.task.is_fatal(CheckKind::InvalidFree) { TermId::TRUE } else { valid })
}

pub(super) fn free(run: &mut Execution, pointer: TermId) -> Flow {
    let (valid, before) = (validate_free(run, pointer, true)?, run.path.heap);
    end_life(run, pointer);
    run.path.heap = run.build.select(valid, run.path.heap, before);
    Ok(())
}

pub(super) fn block_size(run: &mut Execution, pointer: TermId) -> Flow<TermId> {
    let (valid, zero) = (validate_free(run, pointer, false)?, run.build.offset(0));
    let blocks = run.build.targets(pointer);
    let mut size = None;
    for block in blocks.objects().filter(|block| block.is_real()) {
        let (own, is_it) = (run.build.objects()[block].size, run.build.points_to(pointer, block));
        size = Some(size.map_or(own, |others| run.build.select(is_it, own, others)));
    }
    Ok(run.build.select(valid, size.unwrap_or(zero), zero))
}

/// Checks for leaks and ends the path.
pub(super) fn exit<T>(run: &mut Execution) -> Flow<T> {
    if run.task.is_on(CheckKind::MemoryLeak) {
        let blocks = run.build.objects().iter().filter(|(_, object)| object.kind == ObjectKind::Block);
        for (id, born, made_by) in blocks.map(|(id, object)| (id, object.born, object.made_by)).collect::<Vec<_>>() {
            let alive = is_alive(run, id);
            let leaks = run.build.and(alive, born);
            run.oblige(CheckKind::MemoryLeak, made_by, leaks)?;
        }
    }
    run.end_program()
}
