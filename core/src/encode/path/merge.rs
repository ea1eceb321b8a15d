//! How paths meet.

use super::guards::{GuardId, Guards};
use super::state::Path;
use crate::encode::builder::Builder;
use crate::encode::placements::choose_address;
use crate::encode::position::Position;
use crate::encode::value::Value;
use crate::ilr::{Op, TermId};
use std::collections::BTreeMap;

/// Each path with the condition that it is taken, given the guard under which it is listed.
type Climbing = BTreeMap<GuardId, (Path, TermId)>;

/// Lent by `Formula::merge`.
pub(super) struct Merger<'e, 'a> {
    pub build: &'e mut Builder<'a>,
    pub guards: &'e mut Guards,
    /// Where they meet.
    pub here: Position<'a>,
}

impl Merger<'_, '_> {
    /// Makes one path of several that exclude each other, by moving each up the tree of guards until it meets another.
    /// Each choice between them is put down to the branch that parted them.
    pub fn merge(&mut self, mut paths: Vec<Path>) -> Option<Path> {
        if paths.len() <= 1 {
            return paths.pop();
        }
        let mut climbing = Climbing::new();
        for path in paths {
            self.list_under(&mut climbing, path.guard, path, TermId::TRUE);
        }
        loop {
            let (id, (path, taken)) = climbing.pop_last()?;
            if climbing.is_empty() {
                let guard = self.guards.narrow(self.build, id, taken);
                self.here.note_origin(self.build);
                return Some(Path { guard, ..path });
            }
            if let Some(record) = &mut self.build.record {
                record.move_to_branch(id.index(), TermId::new(self.build.rewriter.terms.count()));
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

    fn list_under(&mut self, climbing: &mut Climbing, id: GuardId, path: Path, taken: TermId) {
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
        then.unwritten = self.build.select(condition, then.unwritten, otherwise.unwritten);
        self.build.name(then.memory, || "mem".into());
        self.build.name(then.heap, || "live".into());
        for (ours, theirs) in then.focus.iter_mut().zip(otherwise.focus) {
            *ours = self.build.deferred(Op::Select, &[condition, *ours, theirs]);
        }
        then.starved = self.build.deferred(Op::Select, &[condition, then.starved, otherwise.starved]);
        then.supposing = then.supposing.min(otherwise.supposing);
        then.on_stack.extend(otherwise.on_stack);
        then.on_stack.sort_unstable();
        then.on_stack.dedup();
        then.free_address = choose_address(self.build, condition, then.free_address, otherwise.free_address);
        for (slot, (ours, theirs)) in then.slots.iter_mut().zip(otherwise.slots).enumerate() {
            if let Some(chosen) = choose_value(self.build, condition, ours, theirs) {
                self.here.name_slot(self.build, slot, chosen);
            }
        }
        choose_value(self.build, condition, &mut then.result, otherwise.result);
        then
    }
}

/// Gives back the value if it is a new one.
fn choose_value<'v>(
    build: &mut Builder,
    condition: TermId,
    ours: &'v mut Option<Value>,
    theirs: Option<Value>,
) -> Option<&'v Value> {
    match (&ours, theirs) {
        (Some(a), Some(b)) if *a != b => {
            let chosen = a.iter().zip(b.iter()).map(|(&a, &b)| build.choose(condition, a, b)).collect();
            return Some(ours.insert(chosen));
        }
        (None, theirs) => *ours = theirs,
        _ => {}
    }
    None
}
