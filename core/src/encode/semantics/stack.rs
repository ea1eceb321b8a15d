//! Whether the live locals fit the stack.

use super::mishaps::mishap;
use super::objects::is_alive;
use crate::encode::path::{Execution, Flow};
use crate::encode::placements::{wide, widen};
use crate::ilr::{Op, TermId};
use crate::library::Mishap;
use crate::memory::ObjectId;
use crate::options::CheckKind;

#[derive(Clone, Copy, Default)]
pub(super) struct Stack {
    /// The bytes that a frame and its callers hold.
    reserved: u64,
}

impl Stack {
    /// Takes room without asking whether it fits.
    pub fn add(&mut self, bytes: u64) {
        self.reserved = self.reserved.saturating_add(bytes);
    }

    /// Takes room until the function returns.
    pub fn reserve(&mut self, run: &mut Execution, bytes: u64) -> Flow {
        if !watches_stack(run) {
            return Ok(());
        }
        self.add(bytes);
        self.check(run)
    }

    /// Takes room for as long as the object is alive.
    pub fn put(self, run: &mut Execution, object: ObjectId) -> Flow {
        if !watches_stack(run) {
            return Ok(());
        }
        let mut objects = std::mem::take(&mut run.path.on_stack);
        objects.retain(|&other| {
            let alive = is_alive(run, other);
            other != object && run.build.decided(alive) != Some(false)
        });
        objects.push(object);
        run.path.on_stack = objects;
        self.check(run)
    }

    fn check(self, run: &mut Execution) -> Flow {
        let (objects, limit) = (run.build.objects(), run.task.options.stack_size.0);
        let most = run.path.on_stack.iter().fold(self.reserved, |sum, &id| sum.saturating_add(objects[id].largest));
        if most <= limit {
            return Ok(());
        }
        let counts = mishap(run, Mishap::Stack);
        if counts == TermId::FALSE {
            return Ok(());
        }
        let (mut used, zero) = (wide(run.build, self.reserved.into()), wide(run.build, 0));
        for object in run.path.on_stack.clone() {
            let (alive, size) = (is_alive(run, object), run.build.objects()[object].size);
            let size = widen(run.build, size);
            let taken = run.build.select(alive, size, zero);
            used = run.build.op(Op::Add, &[used, taken]);
        }
        let limit = wide(run.build, limit.into());
        let exceeds = run.build.op(Op::Ugt, &[used, limit]);
        let fails = run.build.and(counts, exceeds);
        run.check(CheckKind::StackOverflow, fails)
    }
}

fn watches_stack(run: &Execution) -> bool {
    run.task.is_on(CheckKind::StackOverflow) && !run.here.function().library
}
