//! What one round of a loop has changed. This is what makes a proof by induction sound: each difference between two
//! states of the path goes into the loop's frame, or else cuts the path.

use super::cells::Cells;
use super::objects::is_alive;
use crate::analysis::{Frame, Pointee, Pointees};
use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Scalar, Value};
use crate::ilr::{Node, Op, Range, Sort, TermId};
use crate::memory::{ObjectId, ObjectKind};
use crate::options::CheckKind;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

const LASTING_OBJECT: &str = "a loop that hands an object which it has made on to its next round";
const LASTING_POISON: &str = "a loop that hands poison on to its next round";
const LASTING_UNWRITTEN: &str = "a loop that hands bits which were never written on to its next round";

/// All of a path's state that an instruction can read back.
#[derive(Clone)]
pub(super) struct Snapshot {
    memory: TermId,
    heap: TermId,
    unwritten: TermId,
    starved: TermId,
    slots: Vec<Option<Value>>,
    /// By object, the condition under which it has become a constant.
    sealed: Vec<TermId>,
    /// The first object that did not exist yet.
    pub first_new: ObjectId,
}

impl Snapshot {
    pub fn of(run: &mut Execution) -> Self {
        let (path, objects) = (&*run.path, run.build.objects());
        Self {
            memory: path.memory,
            heap: path.heap,
            unwritten: path.unwritten,
            starved: path.starved,
            slots: path.slots.clone(),
            sealed: objects.iter().map(|(_, object)| object.sealed).collect(),
            first_new: ObjectId::nth(objects.count()),
        }
    }

    pub fn restore(&self, run: &mut Execution) {
        let path = &mut *run.path;
        (path.memory, path.heap, path.unwritten) = (self.memory, self.heap, self.unwritten);
        (path.starved, path.slots) = (self.starved, self.slots.clone());
    }
}

pub(super) struct Round<'a> {
    pub entry: &'a Snapshot,
    pub previous: &'a Snapshot,
    pub frame: Frame,
}

/// The operations that lead from one memory or heap to another, on any path.
fn operations_between(run: &mut Execution, earlier: TermId, later: TermId) -> Vec<Node> {
    let [earlier, later] = [earlier, later].map(|state| run.build.normal(state));
    let (mut seen, mut pending, mut operations) = (FxHashSet::from_iter([earlier]), vec![later], Vec::new());
    while let Some(state) = pending.pop() {
        let node = run.build.rewriter.terms[state];
        match node.op {
            _ if !seen.insert(state) => {}
            Op::InitialMemory | Op::EmptyHeap => {}
            Op::Select => pending.extend([node[1], node[2]]),
            _ => {
                pending.push(node[0]);
                operations.push(node);
            }
        }
    }
    operations
}

pub(super) fn pointee(run: &mut Execution, object: ObjectId) -> Pointee {
    match run.build.objects().get(object) {
        Some(object) => Pointee::Object(object.lineage),
        None if object == ObjectId::INPUT => Pointee::Input,
        None => Pointee::Nothing,
    }
}

impl Round<'_> {
    /// `starved` is left out: it only ever excuses, and a proof begins from the entry's.
    pub fn account_for(&mut self, run: &mut Execution, cells: &Cells) -> Flow {
        self.locals(run)?;
        self.lives(run)?;
        self.memory(run, cells)?;
        self.unwritten(run)?;
        let sealed = self.entry.sealed.iter().zip(0..).map(|(&before, index)| (before, ObjectId::nth(index)));
        for (before, object) in sealed {
            if run.build.objects()[object].sealed != before && self.matters(run, object) {
                return run.unsupported("a loop that makes a constant of an object which outlasts a round");
            }
        }
        Ok(())
    }

    /// Whether the object was there before the loop, and may be alive at its head.
    fn matters(&self, run: &mut Execution, object: ObjectId) -> bool {
        let term = object.term(run.build.terms());
        object.is_real()
            && object < self.entry.first_new
            && [self.previous.heap, run.path.heap].into_iter().any(|heap| {
                let alive = run.build.op(Op::Alive, &[heap, term]);
                run.build.decided(alive) != Some(false)
            })
    }

    fn note_pointer(&self, run: &mut Execution, pointer: TermId, pointees: &mut Pointees) -> Flow {
        for (object, offsets) in run.build.targets(pointer).iter() {
            let is_it = run.build.points_to(pointer, object);
            if object >= self.entry.first_new {
                run.unsupported_if(is_it, LASTING_OBJECT)?;
            } else if run.decide(is_it) != Some(false) {
                *pointees.entry(pointee(run, object)).or_default() |= offsets.single() != Some(0);
            }
        }
        Ok(())
    }

    fn locals(&mut self, run: &mut Execution) -> Flow {
        for (slot, now) in run.path.slots.clone().into_iter().enumerate() {
            let Some(now) = now.filter(|now| self.previous.slots[slot].as_ref() != Some(now)) else { continue };
            let (Value::One(now), Some(Value::One(first))) = (now, &self.entry.slots[slot]) else {
                return run.unsupported("a loop that hands on a value which it did not have when it was entered");
            };
            let register = run.here.plan.registers[slot];
            let mut pointees = self.frame.locals.entry(register).or_default().clone();
            if run.build.width(now.term) == 0 {
                self.note_pointer(run, now.term, &mut pointees)?;
            }
            self.frame.locals.insert(register, pointees);
            no_worse(run, now, *first)?;
        }
        Ok(())
    }

    fn lives(&mut self, run: &mut Execution) -> Flow {
        let mut touched = BTreeSet::new();
        for node in operations_between(run, self.previous.heap, run.path.heap) {
            match node.op {
                Op::Malloc => _ = touched.insert(ObjectId::of(&run.build.rewriter.terms, node[1])),
                _ => touched.extend(run.build.targets(node[1]).objects().filter(|it| it.is_real())),
            }
        }
        for id in touched {
            let (now, object) = (is_alive(run, id), &run.build.objects()[id]);
            let (is_block, born, lineage) = (object.kind == ObjectKind::Block, object.born, object.lineage);
            if id >= self.entry.first_new {
                // Nothing can point to such a block, so it matters only as a leak.
                if !is_block || run.task.is_on(CheckKind::MemoryLeak) {
                    let lasts = run.build.and(now, born);
                    run.unsupported_if(lasts, LASTING_OBJECT)?;
                }
                continue;
            }
            let term = id.term(run.build.terms());
            let before = run.build.op(Op::Alive, &[self.previous.heap, term]);
            let differs = run.build.op(Op::Ne, &[before, now]);
            if !is_block {
                run.unsupported_if(differs, "a loop that begins or ends the life of a variable outside it")?;
            } else if run.decide(differs) != Some(false) {
                self.frame.freed.insert(lineage);
            }
        }
        Ok(())
    }

    /// The objects that matter which an operation on memory may write, each with the offsets at which it may begin.
    fn written_by(&self, run: &mut Execution, node: Node) -> Vec<(ObjectId, Range)> {
        let mut targets = match node.op {
            Op::Create => {
                vec![(ObjectId::of(&run.build.rewriter.terms, node[1]), Range::any(run.build.pointer_width()))]
            }
            _ => run.build.targets(node[1]).iter().collect(),
        };
        targets.retain(|&(object, _)| run.build.objects().is_accessible(object, true) && self.matters(run, object));
        targets
    }

    fn memory(&mut self, run: &mut Execution, cells: &Cells) -> Flow {
        for node in operations_between(run, self.previous.memory, run.path.memory) {
            for (object, offsets) in self.written_by(run, node) {
                if cells.may_hold_poison() {
                    return run.unsupported(LASTING_POISON);
                }
                let (lineage, largest) = (run.build.objects()[object].lineage, run.build.objects()[object].largest);
                let mut written = self.frame.objects.entry(lineage).or_default().clone();
                let length = match node.op {
                    Op::Store => node.parameter.into(),
                    Op::Create => largest,
                    _ => run.build.bounds(node[3]).1,
                };
                let (first, last) = offsets.unsigned();
                let span = first as u64..(last as u64).saturating_add(length).min(largest);
                if node.op == Op::Store && first == last && span.end.checked_sub(span.start) == Some(length) {
                    let pointees = written.cells.entry((span.start, node.parameter)).or_default();
                    if run.build.rewriter.terms[node[2]].sort == Sort::Pointer {
                        self.note_pointer(run, node[2], pointees)?;
                    } else if !pointees.is_empty() {
                        // If the pointer is met later, the frame grows, and so this is met again.
                        pointees.insert(Pointee::Nothing, true);
                    }
                } else if !span.is_empty() {
                    let known = written.span.unwrap_or(span.clone());
                    written.span = Some(known.start.min(span.start)..known.end.max(span.end));
                }
                self.frame.objects.insert(lineage, written);
            }
        }
        Ok(())
    }

    /// A proof keeps the bits that were unwritten when the loop was entered, so a round may only have written some.
    fn unwritten(&self, run: &mut Execution) -> Flow {
        for node in operations_between(run, self.previous.unwritten, run.path.unwritten) {
            if !self.written_by(run, node).is_empty() {
                let has_mask = matches!(node.op, Op::Store | Op::Set);
                let spoils = if has_mask { run.build.against(Op::Ne, node[2], 0) } else { TermId::TRUE };
                run.unsupported_if(spoils, LASTING_UNWRITTEN)?;
            }
        }
        Ok(())
    }
}

/// An arbitrary value is poison or unwritten where the first was.
fn no_worse(run: &mut Execution, now: Scalar, first: Scalar) -> Flow {
    let was_defined = run.build.not(first.poison);
    let is_spoilt = run.build.and(now.poison, was_defined);
    run.unsupported_if(is_spoilt, LASTING_POISON)?;
    let Some(mut mask) = now.unwritten else { return Ok(()) };
    if let Some(before) = first.unwritten {
        let written = run.build.not(before);
        mask = run.build.op(Op::And, &[mask, written]);
    }
    let is_spoilt = run.build.against(Op::Ne, mask, 0);
    run.unsupported_if(is_spoilt, LASTING_UNWRITTEN)
}
