//! The state along a path, and how paths part and meet.

use super::guards::GuardId;
use super::value::{Scalar, Value};
use super::{Builder, Encoder, Ended, Flow};
use crate::ilr::{Op, TermId};
use crate::memory::{FIRST_ADDRESS, ObjectId, Placement};
use crate::passes::witness;
use std::collections::BTreeMap;

#[derive(Clone)]
pub(super) struct Path {
    pub guard: GuardId,
    pub memory: TermId,
    pub heap: TermId,
    /// Where the next object may start.
    pub free_address: Placement,
    /// Whether a resource has run out.
    pub starved: TermId,
    /// The locals that take stack beyond their frames'; some may have ended.
    pub on_stack: Vec<ObjectId>,
    /// The current function's variables, `None` where the value cannot matter. On the way to a block the values of its
    /// phis follow them.
    pub slots: Vec<Option<Value>>,
    /// On the way out of a function.
    pub result: Option<Value>,
    /// By level, whether the witness index is one for which checks count here.
    pub focus: [TermId; witness::MOST_LEVELS],
}

impl Path {
    pub fn initial(build: &mut Builder) -> Self {
        Self {
            guard: GuardId::ALWAYS,
            memory: build.op(Op::InitialMemory, &[]),
            heap: build.op(Op::EmptyHeap, &[]),
            free_address: Placement::at(FIRST_ADDRESS.into()),
            starved: TermId::FALSE,
            on_stack: Vec::new(),
            slots: Vec::new(),
            result: None,
            focus: [TermId::TRUE; witness::MOST_LEVELS],
        }
    }
}

impl Encoder<'_> {
    /// The execution condition.
    pub fn guard(&self) -> TermId {
        self.guards[self.path.guard].term
    }

    pub fn decide(&mut self, condition: TermId) -> Option<bool> {
        self.guards.decide(&mut self.build, self.path.guard, condition)
    }

    pub fn take_path(&mut self) -> Path {
        let slots = std::mem::take(&mut self.path.slots);
        Path { slots, ..self.path.clone() }
    }

    /// Goes on only where the condition holds.
    pub fn restrict(&mut self, condition: TermId) -> Flow {
        match self.decide(condition) {
            Some(true) => {}
            Some(false) => return Err(Ended),
            None => self.path.guard = self.guards.narrow(&mut self.build, self.path.guard, condition),
        }
        Ok(())
    }

    /// Runs `then` on the part of the path where the condition holds, and goes on with the rest.
    pub fn branch_off(&mut self, condition: TermId, then: impl FnOnce(&mut Self)) -> Flow {
        match self.decide(condition) {
            Some(false) => {}
            Some(true) => {
                then(self);
                return Err(Ended);
            }
            None => {
                let [taken, rest] = self.guards.split(&mut self.build, self.path.guard, condition);
                let rest = Path { guard: rest, ..self.path.clone() };
                self.path.guard = taken;
                then(self);
                self.path = rest;
            }
        }
        Ok(())
    }

    /// Makes one path of several that exclude each other, by moving each up the tree of guards until it meets another.
    /// Each choice between them is put down to the branch that parted them.
    pub fn merge(&mut self, mut paths: Vec<Path>) -> Option<Path> {
        if paths.len() <= 1 {
            return paths.pop();
        }
        // Each path with the condition that it is taken, given the guard under which it is listed.
        let mut climbing: BTreeMap<GuardId, (Path, TermId)> = BTreeMap::new();
        for path in paths {
            self.list_under(&mut climbing, path.guard, path, TermId::TRUE);
        }
        loop {
            let (id, (path, taken)) = climbing.pop_last()?;
            if climbing.is_empty() {
                let guard = self.guards.narrow(&mut self.build, id, taken);
                self.note_origin();
                return Some(Path { guard, ..path });
            }
            if let Some(record) = &mut self.build.record {
                record.move_to_branch(id, TermId::new(self.build.rewriter.terms.count()));
            }
            let guard = self.guards[id];
            let (path, taken) = match guard.sibling.and_then(|sibling| Some((sibling, climbing.remove(&sibling)?))) {
                None => (path, self.build.deferred(Op::And, &[guard.literal, taken])),
                Some((sibling, (other, other_taken))) => {
                    let either = match (taken, other_taken) {
                        (TermId::TRUE, rest) => self.build.deferred(Op::Or, &[guard.literal, rest]),
                        (rest, TermId::TRUE) => self.build.deferred(Op::Or, &[self.guards[sibling].literal, rest]),
                        _ => self.build.deferred(Op::Select, &[guard.literal, taken, other_taken]),
                    };
                    (self.choose_path(guard.literal, path, other), either)
                }
            };
            self.list_under(&mut climbing, guard.parent, path, taken);
        }
    }

    fn list_under(&mut self, climbing: &mut BTreeMap<GuardId, (Path, TermId)>, id: GuardId, path: Path, taken: TermId) {
        let entry = match climbing.remove(&id) {
            None => (path, taken),
            Some((other, other_taken)) => {
                (self.choose_path(taken, path, other), self.build.deferred(Op::Or, &[taken, other_taken]))
            }
        };
        climbing.insert(id, entry);
    }

    fn choose_path(&mut self, condition: TermId, mut then: Path, otherwise: Path) -> Path {
        then.memory = self.build.select(condition, then.memory, otherwise.memory);
        then.heap = self.build.select(condition, then.heap, otherwise.heap);
        self.build.name(then.memory, || "mem".into());
        self.build.name(then.heap, || "live".into());
        for (ours, theirs) in then.focus.iter_mut().zip(otherwise.focus) {
            *ours = self.build.deferred(Op::Select, &[condition, *ours, theirs]);
        }
        then.starved = self.build.deferred(Op::Select, &[condition, then.starved, otherwise.starved]);
        then.on_stack.extend(otherwise.on_stack);
        then.on_stack.sort_unstable();
        then.on_stack.dedup();
        then.free_address = self.choose_address(condition, then.free_address, otherwise.free_address);
        for (slot, (ours, theirs)) in then.slots.iter_mut().zip(otherwise.slots).enumerate() {
            if let Some(chosen) = self.choose_value(condition, ours, theirs) {
                self.name_slot(slot, chosen);
            }
        }
        self.choose_value(condition, &mut then.result, otherwise.result);
        then
    }

    /// Gives back the value if it is a new one.
    fn choose_value<'v>(
        &mut self,
        condition: TermId,
        ours: &'v mut Option<Value>,
        theirs: Option<Value>,
    ) -> Option<&'v Value> {
        match (&ours, theirs) {
            (Some(a), Some(b)) if *a != b => {
                let chosen = a.iter().zip(b.iter()).map(|(&a, &b)| self.choose(condition, a, b)).collect();
                return Some(ours.insert(chosen));
            }
            (None, theirs) => *ours = theirs,
            _ => {}
        }
        None
    }

    pub fn choose(&mut self, condition: TermId, then: Scalar, otherwise: Scalar) -> Scalar {
        let origin = (then.origin.is_some() || otherwise.origin.is_some()).then(|| {
            let plain = self.start_of(ObjectId::INTEGER);
            self.build
                .deferred(Op::Select, &[condition, then.origin.unwrap_or(plain), otherwise.origin.unwrap_or(plain)])
        });
        Scalar {
            term: self.build.select(condition, then.term, otherwise.term),
            poison: self.build.select(condition, then.poison, otherwise.poison),
            origin,
        }
    }
}
