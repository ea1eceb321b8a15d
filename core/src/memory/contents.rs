//! From the memory as a whole to the contents of single objects.

use super::cells::Access;
use super::{Lowered, Lowerer, Lowering, ObjectId};
use crate::ilr::{Node, Op, Sort, TermId};

impl Lowerer<'_> {
    pub fn contents(&mut self, memory: TermId, object: ObjectId) -> TermId {
        let object = object.term(self.terms);
        self.make(Op::ContentsOf, &[memory, object])
    }

    /// The objects in which an access of at least this size could be valid.
    fn candidates(&mut self, pointer: TermId, size: u64, write: bool) -> Vec<ObjectId> {
        let targets = self.targets(pointer);
        let objects = &self.theory.objects;
        let fits = |object, offsets: crate::ilr::Range| offsets.up_to(objects[object].largest.checked_sub(size)?);
        let possible = |&(object, offsets): &_| objects.is_accessible(object, write) && fits(object, offsets).is_some();
        targets.iter().filter(possible).map(|(object, _)| object).collect()
    }

    pub fn zeroes(&mut self) -> TermId {
        let zero = self.terms.number(8, 0);
        self.make(Op::Repeat, &[zero])
    }

    pub fn lower_load(&mut self, load: Node) -> Lowered {
        let (access, memory, pointer) = (Access::of(&load), load[0], load[1]);
        let candidates = self.candidates(pointer, access.size.into(), false);
        let value = self.by_object(pointer, candidates.into_iter(), |step, object| {
            let (contents, offset) = (step.contents(memory, object), step.offset_in(pointer, object));
            step.read(access, contents, offset)
        });
        let value = value.unwrap_or_else(|| {
            let (zeroes, offset) = (self.zeroes(), self.offset(0));
            self.read(access, zeroes, offset)
        });
        (Lowering::Load, value)
    }

    pub fn lower_contents(&mut self, memory: TermId, object: TermId) -> Lowered {
        let (object, node) = (ObjectId::of(self.terms, object), self.terms[memory]);
        match self.last_touch(memory, object) {
            None => (Lowering::ContentsInitial, self.theory.objects[object].initial.unwrap_or_else(|| self.zeroes())),
            Some(touch) if touch != memory => (Lowering::ContentsSkip, self.contents(touch, object)),
            _ if node.op == Op::Create => (Lowering::ContentsInitial, node[2]),
            _ if node.op == Op::Select => {
                (Lowering::ContentsSelect, self.through_select(memory, |step, arm| step.contents(arm, object)))
            }
            _ => self.contents_after_write(node, object),
        }
    }

    pub fn contents_after_write(&mut self, write: Node, object: ObjectId) -> Lowered {
        let (memory, pointer) = (write[0], write[1]);
        let (before, offset) = (self.contents(memory, object), self.offset_in(pointer, object));
        let (lowering, after) = if write.op == Op::Store {
            let written = Node::new(Op::Write, Sort::Contents, write.parameter, &[before, offset, write[2]]);
            (Lowering::ContentsStore, self.terms.intern(written))
        } else {
            let source = self.source_of(write, offset);
            (Lowering::ContentsRange, self.make(Op::Overlay, &[before, offset, write[3], source]))
        };
        let candidates = self.candidates(pointer, write.parameter.into(), true);
        let written = match candidates[..] {
            _ if !candidates.contains(&object) => TermId::FALSE,
            // A range may be empty, and then its pointer can be anything; but it writes nothing either.
            [_] => TermId::TRUE,
            _ => self.points_to(pointer, object),
        };
        (lowering, self.select(written, after, before))
    }

    /// What a set, copy or paste writes, lined up with the offsets that it is written to.
    fn source_of(&mut self, write: Node, to: TermId) -> TermId {
        let shifted = |step: &mut Self, contents, from| {
            let distance = step.make(Op::Sub, &[from, to]);
            step.make(Op::Shift, &[contents, distance])
        };
        match write.op {
            Op::Set => self.make(Op::Repeat, &[write[2]]),
            Op::Paste => {
                let start = self.offset(0);
                shifted(self, write[2], start)
            }
            _ => {
                let sources = self.candidates(write[2], 0, false);
                let source = self.by_object(write[2], sources.into_iter(), |step, source| {
                    let (contents, from) = (step.contents(write[0], source), step.offset_in(write[2], source));
                    shifted(step, contents, from)
                });
                source.unwrap_or_else(|| self.zeroes())
            }
        }
    }
}
