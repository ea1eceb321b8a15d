//! The memory that the entry function is called with.

use super::cells::Cells;
use super::promises::keeps;
use crate::encode::path::{Execution, Flow};
use crate::ilr::TermId;
use crate::inputs::Site;
use crate::ir::{Attributes, TypeId};
use crate::memory::{ObjectId, ObjectKind};

pub(super) struct Given {
    memory: TermId,
    object_count: usize,
}

impl Given {
    pub fn now(run: &mut Execution) -> Self {
        Self { memory: run.path.memory, object_count: run.build.objects().count() }
    }

    /// What the entry function is given in memory is as the loads of it promise.
    pub fn keep_promises(
        &self,
        run: &mut Execution,
        cells: &Cells,
        pointer: TermId,
        ty: TypeId,
        promises: &Attributes,
    ) -> Flow {
        if *promises == (Attributes { noundef: promises.noundef, ..Attributes::default() }) {
            return Ok(());
        }
        let is_given = run.build.points_to_any(pointer, |objects, id| {
            objects.get(id).filter(|_| id < ObjectId::nth(self.object_count)).is_some_and(|object| match object.site {
                Site::Global(global) => run.task.module.globals[global].initialiser.is_none(),
                _ => object.kind == ObjectKind::Local,
            })
        });
        if is_given == TermId::FALSE {
            return Ok(());
        }
        let now = std::mem::replace(&mut run.path.memory, self.memory);
        let value = cells.read(run, pointer, ty);
        run.path.memory = now;
        value.iter().try_for_each(|leaf| {
            let kept = keeps(run.build, leaf.term, promises, promises.alignment);
            let holds = run.build.select(is_given, kept, TermId::TRUE);
            run.restrict(holds)
        })
    }
}
