//! Makes a loop's frame arbitrary.

use super::cells::Cells;
use super::changes::pointee;
use super::objects::{end_life, is_alive};
use crate::analysis::{Frame, Pointee, Pointees, Written};
use crate::encode::path::{Execution, Flow};
use crate::encode::trail::{Change, Fresh};
use crate::encode::value::{Scalar, Value};
use crate::ilr::{Lane, Node, Op, Sort, TermId};
use crate::memory::ObjectId;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ops::Range;

/// Arbitrary bytes may stand for a pointer to any object, but read as one that points to none. So no proof goes on
/// after such a pointer has been loaded.
pub(super) fn refuse_forgotten_pointer(run: &mut Execution, loaded: TermId) -> Flow {
    let offsets = (run.build.width(loaded) == 0).then(|| run.build.targets(loaded).offsets(ObjectId::NOWHERE));
    if offsets.flatten().is_none_or(|offsets| offsets.single().is_some()) {
        return Ok(());
    }
    let (is_stray, offset) =
        (run.build.points_to(loaded, ObjectId::NOWHERE), run.build.offset_in(loaded, ObjectId::NOWHERE));
    let is_set = run.build.against(Op::Ne, offset, 0);
    let is_forgotten = run.build.and(is_stray, is_set);
    run.unsupported_if(is_forgotten, "a pointer whose object the proof has lost track of")
}

/// Of the objects, only those before `first_new` are meant.
pub(super) fn forget(run: &mut Execution, cells: &mut Cells, frame: &Frame, first_new: ObjectId) -> Vec<Change> {
    let mut forgetter = Forgetter { run, cells, first_new, changes: Vec::new() };
    forgetter.locals(frame);
    for id in forgetter.old_objects() {
        let (alive, lineage) = (is_alive(forgetter.run, id), forgetter.run.build.objects()[id].lineage);
        if let Some(written) = frame.objects.get(&lineage)
            && forgetter.run.build.objects().is_accessible(id, true)
        {
            forgetter.contents(id, written);
        }
        if frame.freed.contains(&lineage) && forgetter.run.build.decided(alive) != Some(false) {
            forgetter.life(id);
        }
    }
    forgetter.changes
}

struct Forgetter<'r, 'e, 'a> {
    run: &'r mut Execution<'e, 'a>,
    cells: &'r mut Cells,
    first_new: ObjectId,
    changes: Vec<Change>,
}

impl Forgetter<'_, '_, '_> {
    fn old_objects(&self) -> impl Iterator<Item = ObjectId> + use<> {
        let first_new = self.first_new;
        (0..).map(ObjectId::nth).take_while(move |&id| id < first_new)
    }

    fn number(&mut self, width: u32, name: &str) -> TermId {
        let variable = self.run.build.terms().variable(Sort::bits(width), name);
        self.run.note_integer(variable);
        variable
    }

    fn bits(&mut self, width: u32, name: &str) -> (TermId, Fresh) {
        let variable = self.number(width, name);
        (variable, Fresh::Bits(variable))
    }

    /// One that points where `first` may, or into any of the pointees.
    fn pointer(&mut self, first: TermId, pointees: &Pointees, name: &str) -> (TermId, Fresh) {
        let mut targets = BTreeMap::new();
        for id in [ObjectId::NOWHERE, ObjectId::INPUT].into_iter().chain(self.old_objects()) {
            targets.extend(pointees.get(&pointee(self.run, id)).map(|&has_moved| (id, has_moved)));
        }
        for (id, offsets) in self.run.build.targets(first).iter() {
            let is_it = self.run.build.points_to(first, id);
            if self.run.decide(is_it) != Some(false) {
                let id = if pointee(self.run, id) == Pointee::Nothing { ObjectId::NOWHERE } else { id };
                *targets.entry(id).or_default() |= offsets.single() != Some(0);
            }
        }
        let (anywhere, start) = (self.number(self.run.build.pointer_width(), name), self.run.build.offset(0));
        let (mut choices, mut pointer) = (Vec::new(), None);
        for (id, has_moved) in targets {
            let is_it = if pointer.is_none() { TermId::TRUE } else { self.number(1, name) };
            let offset = if has_moved { anywhere } else { start };
            let there = self.run.build.pointer(id, offset);
            pointer = Some(self.run.build.select(is_it, there, pointer.unwrap_or(there)));
            choices.insert(0, (is_it, id, offset));
        }
        (pointer.unwrap_or(first), Fresh::Pointer(choices))
    }

    fn locals(&mut self, frame: &Frame) {
        let here = self.run.here;
        for (slot, &register) in here.plan.registers.iter().enumerate() {
            let (Some(pointees), Some(Value::One(first))) =
                (frame.locals.get(&register), self.run.path.slots[slot].clone())
            else {
                continue;
            };
            let name = here.plan.name(here.function(), register).unwrap_or_else(|| "temporary".into());
            let (term, fresh) = match self.run.build.width(first.term) {
                0 => self.pointer(first.term, pointees, &name),
                width => self.bits(width, &name),
            };
            self.run.path.slots[slot] = Some(Value::One(Scalar { term, origin: None, ..first }));
            self.changes.push(Change::Local(register, fresh));
        }
    }

    fn contents(&mut self, object: ObjectId, written: &Written) {
        let (name, largest) = (self.run.build.objects()[object].name.clone(), self.run.build.objects()[object].largest);
        let (before, span) = (self.run.path.memory, written.span.clone().unwrap_or(0..0));
        if span.start < span.end.min(largest) {
            self.bytes(object, span.start..span.end.min(largest), &name);
        }
        let cells =
            written.cells.iter().map(|(&(offset, size), pointees)| (offset..offset + u64::from(size), pointees));
        let ranges = cells.clone().map(|cell| cell.0).chain([span.clone()]).collect_vec();
        for (range, pointees) in
            cells.filter(|it| it.0.end <= largest && !(span.start <= it.0.start && it.0.end <= span.end))
        {
            let (offset, size) = (range.start, (range.end - range.start) as u16);
            let place = self.run.build.offset(offset);
            let place = self.run.build.pointer(object, place);
            // A pointer that other writes overlap is just bits, and whoever loads it has to find its object.
            let is_alone =
                || ranges.iter().filter(|other| other.start < range.end && range.start < other.end).count() == 1;
            let (term, value) = if !pointees.is_empty() && is_alone() {
                let first = self.run.build.node(Node::new(Lane::Pointer.load(), Sort::Pointer, size, &[before, place]));
                self.pointer(first, pointees, &name)
            } else {
                self.bits(8 * u32::from(size), &name)
            };
            let cell = self.cells.cell(self.run.build, term.into(), size);
            self.run.path.memory = self.run.build.with_parameter(Op::Store, size, &[self.run.path.memory, place, cell]);
            self.changes.push(Change::Cell { object, offset, size, value });
        }
    }

    fn bytes(&mut self, object: ObjectId, span: Range<u64>, name: &str) {
        let (build, length) = (&mut *self.run.build, span.end - span.start);
        let contents = build.terms().variable(Sort::Contents, name);
        build.objects().extents.insert(contents, length);
        self.run.path.memory = if length == build.objects()[object].largest {
            let object = object.term(build.terms());
            build.op(Op::Create, &[self.run.path.memory, object, contents])
        } else {
            let [start, length] = [span.start, length].map(|bytes| build.offset(bytes));
            let start = build.pointer(object, start);
            build.op(Op::Paste, &[self.run.path.memory, start, contents, length])
        };
        self.changes.push(Change::Bytes { object, span, contents });
    }

    fn life(&mut self, object: ObjectId) {
        let (condition, start) = (self.number(1, "freed"), self.run.build.start_of(object));
        let before = self.run.path.heap;
        end_life(self.run, start);
        self.run.path.heap = self.run.build.select(condition, self.run.path.heap, before);
        self.changes.push(Change::Freed { object, condition });
    }
}
