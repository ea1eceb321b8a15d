//! Whether each extra argument of a variadic call is read as what it is.

use super::cells::Cells;
use super::objects::is_alive;
use crate::encode::path::{Execution, Flow};
use crate::ilr::{Op, TermId};
use crate::library::variadic::{COUNT_OFFSET, Layout, Read};
use crate::memory::ObjectId;
use crate::options::CheckKind;
use rustc_hash::FxHashMap;

/// By the object that holds the extra arguments of a call, how they lie in it.
#[derive(Default)]
pub(super) struct VariadicAreas(FxHashMap<ObjectId, Layout>);

impl VariadicAreas {
    pub fn add(&mut self, area: ObjectId, layout: Layout) {
        self.0.insert(area, layout);
    }

    /// For a load or copy that may be a `va_arg`: it must fit its argument, and skip none.
    pub fn take_argument(&self, run: &mut Execution, cells: &Cells, pointer: TermId, read: Read) -> Flow {
        if self.0.is_empty() || run.here.function().library {
            return Ok(());
        }
        for area in run.build.targets(pointer).objects() {
            let Some(layout) = self.0.get(&area) else { continue };
            let (start, alive) = (run.build.start_of(area), is_alive(run, area));
            let count = cells.read_cell(run, start, COUNT_OFFSET, 4, false).term;
            let (is_it, offset) = (run.build.points_to(pointer, area), run.build.offset_in(pointer, area));
            let is_past = run.build.against(Op::Uge, offset, layout.size);
            let skips = run.build.against(Op::Ult, count, layout.due_before(layout.slots.len()) as u64);
            let (mut misfit, mut reached) = (run.build.and(is_past, skips), count);
            for (index, slot) in layout.slots.iter().enumerate() {
                let is_there = run.build.against(Op::Eq, offset, slot.offset);
                let mut is_wrong = TermId::TRUE;
                if let Some(taken) = layout.taken_by(run.task.module, index, read) {
                    is_wrong = run.build.against(Op::Ult, count, layout.due_before(index) as u64);
                    let next = run.build.number(32, (index + taken) as u64);
                    reached = run.build.select(is_there, next, reached);
                }
                misfit = run.build.select(is_there, is_wrong, misfit);
            }
            let is_read = run.build.and(is_it, alive);
            let fails = run.build.and(is_read, misfit);
            run.check(CheckKind::ArgumentType, fails)?;
            // A copy of the list may read earlier arguments again.
            let is_further = run.build.op(Op::Ugt, &[reached, count]);
            let advances = run.build.and(is_it, is_further);
            let count = run.build.select(advances, reached, count);
            write_header(run, area, COUNT_OFFSET, count);
        }
        Ok(())
    }
}

pub(super) fn write_header(run: &mut Execution, area: ObjectId, offset: u64, number: TermId) {
    let offset = run.build.offset(offset);
    let place = run.build.pointer(area, offset);
    run.path.memory = run.build.with_parameter(Op::Store, 4, &[run.path.memory, place, number]);
}
