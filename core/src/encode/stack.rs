//! Whether the live locals fit the stack.

use super::{Encoder, Flow};
use crate::ilr::{Op, TermId};
use crate::library::Mishap;
use crate::memory::ObjectId;
use crate::options::CheckKind;

impl Encoder<'_> {
    fn watches_stack(&self) -> bool {
        self.is_on(CheckKind::StackOverflow) && !self.function().library
    }

    /// Takes room until the function returns.
    pub fn reserve_stack(&mut self, bytes: u64) -> Flow {
        if !self.watches_stack() {
            return Ok(());
        }
        self.frame.reserved = self.frame.reserved.saturating_add(bytes);
        self.check_stack()
    }

    /// Takes room for as long as the object is alive.
    pub fn put_on_stack(&mut self, object: ObjectId) -> Flow {
        if !self.watches_stack() {
            return Ok(());
        }
        let mut objects = std::mem::take(&mut self.path.on_stack);
        objects.retain(|&other| {
            let alive = self.is_alive(other);
            other != object && self.build.decided(alive) != Some(false)
        });
        objects.push(object);
        self.path.on_stack = objects;
        self.check_stack()
    }

    fn check_stack(&mut self) -> Flow {
        let (objects, limit) = (self.build.objects(), self.options.stack_size.0);
        let most =
            self.path.on_stack.iter().fold(self.frame.reserved, |sum, &id| sum.saturating_add(objects[id].largest));
        if most <= limit {
            return Ok(());
        }
        let counts = self.mishap(Mishap::Stack);
        if counts == TermId::FALSE {
            return Ok(());
        }
        let (mut used, zero) = (self.wide(self.frame.reserved.into()), self.wide(0));
        for object in self.path.on_stack.clone() {
            let (alive, size) = (self.is_alive(object), self.build.objects()[object].size);
            let size = self.widen(size);
            let taken = self.build.select(alive, size, zero);
            used = self.build.op(Op::Add, &[used, taken]);
        }
        let limit = self.wide(limit.into());
        let exceeds = self.build.op(Op::Ugt, &[used, limit]);
        let fails = self.build.and(counts, exceeds);
        self.check(CheckKind::StackOverflow, fails)
    }
}
