//! Values as the cells that memory holds. Whether an access is valid is not asked here.

use super::addresses::{real_origin, settle};
use crate::encode::builder::Builder;
use crate::encode::path::Execution;
use crate::encode::task::Task;
use crate::encode::value::{Scalar, Value, lane_count, parts};
use crate::ilr::{Lane, Node, Op, TermId};
use crate::ir::{Type, TypeId};
use crate::memory::ObjectId;
use smallvec::SmallVec;

/// What is loaded or stored in one go: its offset, its size in bytes, and the value.
type Pieces = SmallVec<[(u64, u16, TermId); 1]>;

#[derive(Default)]
pub(super) struct Cells {
    /// Until one has been stored, no load needs to ask for it.
    pointer_stored: bool,
    poison_stored: bool,
}

impl Cells {
    /// For pointers that get into memory other than by a cell.
    pub fn note_pointers(&mut self) {
        self.pointer_stored = true;
    }

    pub fn may_hold_poison(&self) -> bool {
        self.poison_stored
    }

    pub fn note_poison(&mut self) {
        self.poison_stored = true;
    }

    /// Padding is left out. The lanes of a vector are packed into bytes unless they are whole bytes already.
    pub fn split(&mut self, run: &mut Execution, ty: TypeId, mut leaves: &[Scalar]) -> Pieces {
        let (types, mut cells) = (&run.task.module.types, Pieces::new());
        for (ty, offset) in parts(types, ty) {
            let own;
            (own, leaves) = leaves.split_at(lane_count(types, ty));
            let (count, size) = units(run.task, ty);
            let packed = (types.lane(ty) != ty && !run.task.width(ty).is_multiple_of(8))
                .then(|| run.build.repack(own, count, 8, types.big_endian()));
            for (&scalar, index) in packed.as_deref().unwrap_or(own).iter().zip(0..) {
                cells.push((offset + index * u64::from(size), size, self.cell(run.build, scalar, size)));
            }
        }
        cells
    }

    pub fn cell(&mut self, build: &mut Builder, scalar: Scalar, size: u16) -> TermId {
        let mut cell = scalar.term;
        if build.width(cell) == 0 {
            self.pointer_stored = true;
        } else {
            cell = build.resize(cell, u32::from(size) * 8, false);
            if let Some(origin) = real_origin(build, scalar.origin) {
                cell = build.op(Op::Tagged, &[cell, origin]);
                self.pointer_stored = true;
            }
        }
        if scalar.poison != TermId::FALSE {
            cell = build.op(Op::Poisoned, &[cell, scalar.poison]);
            self.poison_stored = true;
        }
        cell
    }

    pub fn read(&self, run: &mut Execution, pointer: TermId, ty: TypeId) -> Value {
        let (types, mut leaves) = (&run.task.module.types, SmallVec::<[Scalar; 1]>::new());
        for (ty, offset) in parts(types, ty) {
            let ((count, size), width) = (units(run.task, ty), run.task.width(ty));
            let is_pointer = types[types.lane(ty)] == Type::Pointer;
            let places = (0..count as u64).map(|index| offset + index * u64::from(size));
            let cells: Value = places.map(|offset| self.read_cell(run, pointer, offset, size, is_pointer)).collect();
            match width.is_multiple_of(8) {
                true => leaves.extend_from_slice(&cells),
                false => leaves.extend_from_slice(&run.build.repack(
                    &cells,
                    lane_count(types, ty),
                    width,
                    types.big_endian(),
                )),
            }
        }
        leaves.into_iter().collect()
    }

    pub fn read_cell(&self, run: &mut Execution, pointer: TermId, offset: u64, size: u16, is_pointer: bool) -> Scalar {
        let pointer = run.build.advance(pointer, offset);
        let operands = [memory_with_facts(run, pointer), pointer];
        let load = |lane: Lane| Node::new(lane.load(), lane.sort(size), size, &operands);
        let poison = if self.poison_stored { run.build.node(load(Lane::Poison)) } else { TermId::FALSE };
        if is_pointer {
            let loaded = run.build.node(load(Lane::Pointer));
            return Scalar { poison, ..settle(run.build, loaded, ObjectId::INTEGER).into() };
        }
        let origin = self.pointer_stored.then(|| run.build.terms().intern(load(Lane::Provenance)));
        Scalar { term: run.build.node(load(Lane::Bits)), poison, origin, unwritten: None }
    }
}

/// How many cells a scalar or vector takes, and the size of each.
fn units(task: &Task, ty: TypeId) -> (usize, u16) {
    let (types, width) = (&task.module.types, task.width(ty));
    match types.lane(ty) == ty || width.is_multiple_of(8) {
        true => (lane_count(types, ty), width.div_ceil(8) as u16),
        false => (types.store_size(ty) as usize, 1),
    }
}

/// The memory for a load, with whatever of the execution condition could help to resolve it.
fn memory_with_facts(run: &mut Execution, pointer: TermId) -> TermId {
    let pointer = run.build.normal(pointer);
    if !run.build.rewriter.theory.wants_facts(&run.build.rewriter.terms, pointer) {
        return run.path.memory;
    }
    let guard = run.build.normal(run.guard());
    match run.build.rewriter.theory.facts_for(&run.build.rewriter.terms, pointer, guard) {
        TermId::TRUE => run.path.memory,
        facts => run.build.op(Op::Given, &[run.path.memory, facts]),
    }
}
