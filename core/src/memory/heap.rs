//! The theory of allocation: which objects are alive, and which accesses and frees are valid.

use super::{Lowered, Lowerer, Lowering, ObjectId, ObjectKind};
use crate::ilr::{Node, Op, TermId};

impl Lowerer<'_> {
    fn alive(&mut self, heap: TermId, object: ObjectId) -> TermId {
        if self.theory.objects.is_global(object) {
            return TermId::TRUE;
        }
        let object = object.term(self.terms);
        self.make(Op::Alive, &[heap, object])
    }

    pub fn lower_alive(&mut self, heap: TermId, object: TermId) -> Lowered {
        let (object, node) = (ObjectId::of(self.terms, object), self.terms[heap]);
        match self.last_touch(heap, object) {
            None => (Lowering::AliveInitial, self.terms.number(1, self.theory.objects.is_global(object).into())),
            Some(touch) if touch != heap => (Lowering::AliveSkip, self.alive(touch, object)),
            _ if node.op == Op::Malloc => (Lowering::AliveMalloc, TermId::TRUE),
            _ if node.op == Op::Free => {
                let freed = self.points_to(node[1], object);
                let (spared, before) = (self.not(freed), self.alive(node[0], object));
                (Lowering::AliveFree, self.and(spared, before))
            }
            _ => (Lowering::AliveSelect, self.through_select(heap, |step, arm| step.alive(arm, object))),
        }
    }

    /// Stated as "no target is bad", so that the harmless targets vanish from the formula.
    fn holds_for_all(&mut self, pointer: TermId, mut holds: impl FnMut(&mut Self, ObjectId) -> TermId) -> TermId {
        let targets = self.targets(pointer);
        let fails = self.for_some(pointer, targets.objects(), |step, object| {
            let holds = holds(step, object);
            step.not(holds)
        });
        self.not(fails)
    }

    pub fn lower_valid_access(&mut self, query: Node) -> Lowered {
        let (heap, pointer, length) = (query[0], query[1], query[2]);
        let valid = self.holds_for_all(pointer, |step, object| {
            if !step.theory.objects.is_accessible(object, query.parameter == 1) {
                return TermId::FALSE;
            }
            let (alive, inside) = (step.alive(heap, object), step.lies_inside(pointer, length, object));
            step.and(alive, inside)
        });
        (Lowering::ValidAccess, valid)
    }

    fn lies_inside(&mut self, pointer: TermId, length: TermId, object: ObjectId) -> TermId {
        let (size, offset) = (self.theory.objects[object].size, self.offset_in(pointer, object));
        if let [Some(offset), Some(length), Some(size)] =
            [offset, length, size].map(|term| self.terms.small_value(term))
        {
            return self.terms.number(1, (length <= size && offset <= size - length).into());
        }
        // `offset + length <= size` could wrap.
        let (fits, room) = (self.make(Op::Ule, &[length, size]), self.make(Op::Sub, &[size, length]));
        let starts_in_time = self.make(Op::Ule, &[offset, room]);
        self.and(fits, starts_in_time)
    }

    pub fn lower_valid_free(&mut self, heap: TermId, pointer: TermId) -> Lowered {
        let valid = self.holds_for_all(pointer, |step, object| {
            let alive = match step.theory.objects.get(object).map(|object| object.kind) {
                None => TermId::TRUE,
                Some(ObjectKind::Block) => step.alive(heap, object),
                Some(_) => return TermId::FALSE,
            };
            let (offset, zero) = (step.offset_in(pointer, object), step.offset(0));
            let at_start = step.make(Op::Eq, &[offset, zero]);
            step.and(alive, at_start)
        });
        (Lowering::ValidFree, valid)
    }
}
